//! Reading a model's verdicts.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rules::Rule;
use crate::system::failure::{Failure, Result};
use crate::text::{clip, escape::printable_line};

const MAX_REASON_CHARS: usize = 300;

/// What a model said of one comment.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opinion<Action> {
    pub action: Action,
    pub reason: Option<String>,
    pub rewrite: Option<String>,
    #[serde(default)]
    pub rule: Option<Rule>,
}

/// One for each of the ids `c1` to `c<count>`. An id with no verdict, or with two that disagree, is unjudged.
pub fn opinions<Action: DeserializeOwned + PartialEq>(
    answer: &Value,
    count: usize,
) -> Result<Vec<Option<Opinion<Action>>>> {
    // Some models send a tool's array argument as a string of JSON.
    let quoted: Option<Value> = answer["verdicts"].as_str().and_then(|json| serde_json::from_str(json).ok());
    let list = quoted.as_ref().or(answer.get("verdicts")).unwrap_or(answer);
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    let opinions: Vec<_> = (1..=count).map(|number| agreed_on(&format!("c{number}"), items)).collect();
    if opinions.iter().all(Option::is_none) {
        return Err(Failure::new("the judge's answer holds no verdict on these comments")
            .help("choose a `model` that follows a schema"));
    }
    Ok(opinions)
}

fn agreed_on<Action: DeserializeOwned + PartialEq>(id: &str, items: &[Value]) -> Option<Opinion<Action>> {
    let mut given = items.iter().filter(|item| text(item, "id") == Some(id)).filter_map(read::<Action>);
    let first = given.next()?;
    if given.all(|other| other.action == first.action) { Some(first) } else { None }
}

fn read<Action: DeserializeOwned>(item: &Value) -> Option<Opinion<Action>> {
    Some(Opinion {
        action: serde_json::from_value(text(item, "action")?.to_lowercase().into()).ok()?,
        reason: text(item, "reason").map(|reason| clip(&printable_line(reason), MAX_REASON_CHARS)),
        rewrite: text(item, "rewrite").map(str::to_owned),
        rule: text(item, "rule").and_then(rule_named),
    })
}

fn rule_named(name: &str) -> Option<Rule> {
    Rule::named(&name.to_lowercase().replace(['_', ' '], "-"))
}

fn text<'a>(item: &'a Value, name: &str) -> Option<&'a str> {
    item[name].as_str().map(str::trim).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fix::Action;

    #[test]
    fn unknown_missing_and_contradicted_ids_are_unjudged() {
        let answer = json!({"verdicts": [
            {"id": "c1", "action": "Remove"}, {"id": "c9", "action": "remove"}, {"id": "c0", "action": "remove"},
            {"id": "c3", "action": "remove"}, {"id": "c3", "action": "keep"}, {"id": "c4", "action": "burn"},
        ]});
        let actions: Vec<_> =
            opinions::<Action>(&answer, 4).unwrap().into_iter().map(|verdict| Some(verdict?.action)).collect();
        assert_eq!(actions, [Some(Action::Remove), None, None, None]);
    }

    #[test]
    fn an_answer_without_any_verdict_is_a_failure() {
        for answer in [json!({"verdicts": []}), json!({"ok": true}), json!("remove"), json!(null)] {
            assert!(opinions::<Action>(&answer, 1).is_err());
        }
    }
}
