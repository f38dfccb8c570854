//! Reading a model's verdicts.

use serde_json::Value;

use crate::analysis::rewrite::{Action, Verdict};
use crate::analysis::text::{clip, escape::printable_line};
use crate::system::failure::{Failure, Result};

const MOST_REASON_CHARS: usize = 300;

/// One for each of the ids `c1` to `c<count>`. An id with no verdict, or with two that disagree, is unjudged.
pub fn verdicts(answer: &Value, count: usize) -> Result<Vec<Option<Verdict>>> {
    let nonsense = || {
        Failure::new("the judge's answer holds no verdict on these comments")
            .help("choose a `model` that follows a schema")
    };
    // Some models send a tool's array argument as a string of JSON.
    let quoted: Option<Value> = answer["verdicts"].as_str().and_then(|json| serde_json::from_str(json).ok());
    let items = quoted.as_ref().or(answer.get("verdicts")).unwrap_or(answer).as_array().ok_or_else(nonsense)?;
    let mut found: Vec<Vec<Verdict>> = vec![Vec::new(); count];
    for (index, verdict) in items.iter().filter_map(read) {
        if let Some(slot) = found.get_mut(index) {
            slot.push(verdict);
        }
    }
    let agreed =
        |all: Vec<Verdict>| all.first().filter(|first| all.iter().all(|other| other.action == first.action)).cloned();
    let verdicts: Vec<Option<Verdict>> = found.into_iter().map(agreed).collect();
    if count > 0 && verdicts.iter().all(Option::is_none) { Err(nonsense()) } else { Ok(verdicts) }
}

fn read(item: &Value) -> Option<(usize, Verdict)> {
    let id = item["id"].as_str()?.trim();
    let number: usize = id.strip_prefix('c')?.parse().ok().filter(|number| format!("c{number}") == id)?;
    let action: Action = serde_json::from_value(item["action"].as_str()?.trim().to_lowercase().into()).ok()?;
    let text = |name: &str| item[name].as_str().map(str::trim).filter(|text| !text.is_empty());
    let verdict = Verdict {
        id: id.to_owned(),
        action,
        reason: text("reason").map(|reason| clip(&printable_line(reason), MOST_REASON_CHARS)),
        rewrite: text("rewrite").filter(|_| action == Action::Rewrite).map(str::to_owned),
    };
    Some((number.checked_sub(1)?, verdict))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn unknown_missing_and_contradicted_ids_are_unjudged() {
        let answer = json!({"verdicts": [
            {"id": "c1", "action": "Remove"}, {"id": "c9", "action": "remove"}, {"id": "c0", "action": "remove"},
            {"id": "c3", "action": "remove"}, {"id": "c3", "action": "keep"}, {"id": "c4", "action": "burn"},
        ]});
        let actions: Vec<_> = verdicts(&answer, 4).unwrap().into_iter().map(|verdict| Some(verdict?.action)).collect();
        assert_eq!(actions, [Some(Action::Remove), None, None, None]);
    }

    #[test]
    fn an_answer_without_any_verdict_is_a_failure() {
        for answer in [json!({"verdicts": []}), json!({"ok": true}), json!("remove"), json!(null)] {
            assert!(verdicts(&answer, 1).is_err());
        }
    }
}
