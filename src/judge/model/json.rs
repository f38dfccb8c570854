//! Finding the JSON in a model's text.

use std::collections::HashSet;

use jsonc_parser::ast;
use serde_json::Value;

use crate::analysis::text::{clip, escape::printable_line, secrets};
use crate::system::failure::{Failure, Result};

const MOST_TRIES: usize = 16;

/// Looks past reasoning, prose and code fences. Of a list that was cut off, keeps the items that are whole.
pub fn json_in(text: &str) -> Result<Value> {
    let answer = text.rsplit_once("</think>").filter(|(_, after)| after.contains('{')).map_or(text, |(_, after)| after);
    let mut starts = answer.match_indices(['{', '[']).map(|(at, _)| &answer[at..]).take(MOST_TRIES);
    let is_answer = |value: &Value| {
        value.as_object().is_some_and(|fields| !fields.is_empty()) || value.get(0).is_some_and(Value::is_object)
    };
    let found = starts.find_map(|json| {
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
        match values.next()? {
            Ok(value) => Some(value)
                .filter(is_answer)
                .map(|value| Some(value).filter(|_| !repeats_a_key(&json[..values.byte_offset()]))),
            Err(error) if error.is_eof() => Some(whole_items(json.trim_end())),
            Err(_) => None,
        }
    });
    found.flatten().ok_or_else(|| {
        let said = if text.trim().is_empty() {
            "nothing".to_owned()
        } else {
            format!("\"{}\"", printable_line(&clip(&secrets::mask(text.trim()), 120)))
        };
        Failure::new(format!("the judge answered {said}, which is not the JSON asked for"))
            .help("choose a `model` that follows a schema")
    })
}

fn whole_items(json: &str) -> Option<Value> {
    let closer = if json.starts_with('{') { "]}" } else { "]" };
    let mut closed = json.rmatch_indices('}').take(MOST_TRIES).map(|(at, _)| format!("{}{closer}", &json[..=at]));
    closed.find_map(|json| serde_json::from_str(&json).ok().filter(|_| !repeats_a_key(&json)))
}

/// Two items run together read as one, with the first one's id and the second one's verdict.
fn repeats_a_key(json: &str) -> bool {
    fn repeats(value: &ast::Value) -> bool {
        match value {
            ast::Value::Array(array) => array.elements.iter().any(repeats),
            ast::Value::Object(object) => {
                let mut names = HashSet::new();
                object
                    .properties
                    .iter()
                    .any(|property| !names.insert(property.name.as_str()) || repeats(&property.value))
            }
            _ => false,
        }
    }
    let parsed = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default());
    parsed.is_ok_and(|parsed| parsed.value.as_ref().is_some_and(repeats))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_is_found_in_fences_prose_and_after_reasoning() {
        for text in ["```json\n{\"a\":1}\n```", "Sure [1] {here}: {\"a\":1} Done.", "<think>{\"a\":2}</think>{\"a\":1}"]
        {
            assert_eq!(json_in(text).unwrap(), json!({"a": 1}), "{text}");
        }
    }

    #[test]
    fn a_cut_off_list_keeps_its_whole_items() {
        let text = r#"{"verdicts":[{"id":"c1","reason":"a }"},{"id":"c2","reason":"b }"#;
        assert_eq!(json_in(text).unwrap(), json!({"verdicts": [{"id": "c1", "reason": "a }"}]}));
    }

    #[test]
    fn prose_and_a_cut_off_object_are_failures() {
        assert!(json_in("I cannot help with that.").unwrap_err().cause.contains("I cannot help"));
        assert!(json_in(r#"{"allow": true, "reason": "cut"#).is_err());
    }
}
