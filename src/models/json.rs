//! Finding the JSON in a model's text, and trimming the JSON that we send.

use std::collections::HashSet;

use jsonc_parser::ast;
use serde_json::Value;

use crate::system::failure::{Failure, Result};
use crate::text::{clip, escape::printable_line, secrets};

const MAX_TRIES: usize = 16;
/// How models open and close their reasoning.
const REASONING_MARKS: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis", "<|channel|>final"),
];

/// Looks past reasoning, prose and code fences. Of a list that was cut off, keeps the items that are whole.
pub fn json_in(text: &str) -> Result<Value> {
    let answer = after_reasoning(text);
    let mut starts = answer.match_indices(['{', '[']).map(|(at, _)| &answer[at..]).take(MAX_TRIES);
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

/// A verdict that a model only weighs while it reasons is not its answer, also when no answer follows.
pub fn after_reasoning(text: &str) -> &str {
    // A whole answer may quote such a tag from the code that it is about.
    if serde_json::from_str::<Value>(text).is_ok() {
        return text;
    }
    let ends = REASONING_MARKS.iter().filter_map(|(_, end)| Some(text.rfind(end)? + end.len()));
    let answer = &text[ends.max().unwrap_or(0)..];
    let starts = REASONING_MARKS.iter().filter_map(|(start, _)| answer.find(start));
    &answer[..starts.min().unwrap_or(answer.len())]
}

/// For a text that hit the token limit. Some servers drop the mark that opens the reasoning, so prose may be all reasoning.
pub fn json_in_cut_off(text: &str) -> Result<Value> {
    let opens_with_json = after_reasoning(text).trim_start().starts_with(['{', '[', '`']);
    json_in(if opens_with_json { text } else { "" })
}

fn whole_items(json: &str) -> Option<Value> {
    let closer = if json.starts_with('{') { "]}" } else { "]" };
    let mut closed = json.rmatch_indices('}').take(MAX_TRIES).map(|(at, _)| format!("{}{closer}", &json[..=at]));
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

pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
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
    fn what_a_model_only_thinks_is_no_answer() {
        for text in [
            r#"<think>I could say {"allow": true}. But wait, it"#,
            r#"<think>{"allow": true}</think>I cannot help with that."#,
            r#"Perhaps {"allow": true}</think>"#,
            r#"<think>No.</think><thinking>Or {"allow": true}"#,
            r#"[THINK]{"allow": true}"#,
            r#"<|channel|>analysis<|message|>{"allow": true}"#,
        ] {
            assert!(json_in(text).is_err(), "{text}");
        }
        assert!(json_in_cut_off(r#"I could say {"allow": true}. But wait, it"#).is_err());
        assert_eq!(json_in(r#"{"reason": "It explains </think>."}"#).unwrap()["reason"], "It explains </think>.");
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
