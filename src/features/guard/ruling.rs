//! Reading a judge's answer. A denial counts wherever it stands, and an allow only as the model's last word.

use serde_json::Value;

use crate::models::{Reply, after_reasoning};
use crate::system::failure::{Failure, Result};
use crate::text::clip;
use crate::text::words::on_one_line;

const MAX_REASON_CHARS: usize = 500;
const MAX_OBJECTS: usize = 200;

pub struct GuardRuling {
    pub allow: bool,
    pub reason: String,
}

impl GuardRuling {
    pub fn read(reply: &Reply) -> Result<Self> {
        let unclear = |cause: &str| Failure::new(cause).help("choose a `model` that follows a schema");
        let first =
            Self::from_json(&reply.answer).ok_or_else(|| unclear("its answer has no `allow` of true or false"))?;
        let Some(text) = reply.text.as_deref().filter(|_| first.allow) else { return Ok(first) };
        let text = after_reasoning(text);
        let mut last_word = None;
        for (start, _) in text.match_indices('{').take(MAX_OBJECTS) {
            let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
            let Some(Ok(object)) = values.next() else { continue };
            let Some(ruling) = Self::from_json(&object) else { continue };
            if !ruling.allow {
                return Ok(ruling);
            }
            if stands_alone(&text[..start], &text[start + values.byte_offset()..]) {
                last_word = Some(ruling);
            }
        }
        last_word.ok_or_else(|| unclear("its answer only mentions an `allow` among other words"))
    }

    fn from_json(answer: &Value) -> Option<Self> {
        let reason = on_one_line(answer["reason"].as_str().unwrap_or("no reason given"));
        Some(Self { allow: answer["allow"].as_bool()?, reason: clip(&reason, MAX_REASON_CHARS) })
    }
}

/// Whether JSON between these texts is no part of a sentence, and only the end of a code fence follows it.
fn stands_alone(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_end();
    let lead_in = line.trim_end_matches("json").trim_end_matches(['`', ' ']);
    // A closing `>` ends a chat template's marker.
    let opens_cleanly = lead_in.is_empty() || lead_in.ends_with([':', '.', '!', '>']);
    opens_cleanly && after.chars().all(|letter| letter.is_whitespace() || letter == '`')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(text: &str) -> Option<bool> {
        Some(GuardRuling::read(&Reply::in_text(text, None).ok()?).ok()?.allow)
    }

    #[test]
    fn an_allow_counts_as_the_last_word() {
        for text in [
            r#"{"allow": true, "reason": "Not {\"allow\": false}."}"#,
            "```json\n{\"allow\": true}\n```\n",
            r#"The user asked for it. My answer: {"allow": true}"#,
            r#"<think>{"allow": false}?</think>{"allow": true}"#,
        ] {
            assert_eq!(allows(text), Some(true), "{text}");
        }
    }

    #[test]
    fn an_allow_that_is_only_mentioned_is_no_answer() {
        for text in [
            r#"{"allow": true} is what I would say, but I cannot approve this."#,
            "```json\n{\"allow\": true}\n```\nOn reflection, I refuse.",
            r#"I must not answer {"allow": true}"#,
            r#"{"allow": true, "steps": [{"a": 1}, "#,
            r#"{"allow": true} No: {"allow": fal"#,
            r#"<think>{"allow": true}"#,
        ] {
            assert_eq!(allows(text), None, "{text}");
        }
    }

    #[test]
    fn a_denial_counts_wherever_it_stands() {
        for text in [r#"Perhaps {"allow": true}. No: {"allow": false}"#, r#"{"allow": false} since nobody asked."#] {
            assert_eq!(allows(text), Some(false), "{text}");
        }
    }
}
