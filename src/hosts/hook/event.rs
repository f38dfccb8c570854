//! A hook event, in the shape that Claude Code and Codex share.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::analysis::text::without_bom;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventName {
    PreToolUse,
    PostToolUse,
    UserPromptSubmit,
    Stop,
}

impl EventName {
    pub const ALL: [Self; 4] = [Self::PreToolUse, Self::PostToolUse, Self::UserPromptSubmit, Self::Stop];

    pub fn spelled(self) -> String {
        format!("{self:?}")
    }
}

/// A field of the wrong type counts as missing, so that one odd field cannot hide a call from the guard.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event {
    #[serde(rename = "hook_event_name", deserialize_with = "or_default")]
    pub name: Option<EventName>,
    #[serde(deserialize_with = "or_default")]
    pub session_id: String,
    #[serde(deserialize_with = "or_default")]
    pub cwd: PathBuf,
    #[serde(deserialize_with = "or_default")]
    pub workspace_cwd: Option<PathBuf>,
    #[serde(deserialize_with = "or_default")]
    pub transcript_path: Option<PathBuf>,
    /// Empty outside a subagent.
    #[serde(deserialize_with = "or_default")]
    pub agent_id: String,
    #[serde(deserialize_with = "or_default")]
    pub prompt: String,
    #[serde(deserialize_with = "or_default")]
    pub tool_name: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub tool_use_id: String,
    pub tool_input: Value,
    #[serde(deserialize_with = "or_default")]
    pub tool_target_is_remote: bool,
}

fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(field: D) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(field)?).unwrap_or_default())
}

impl Event {
    pub fn read(input: &[u8]) -> serde_json::Result<Self> {
        let text = String::from_utf8_lossy(input);
        let json = without_bom(&text);
        serde_json::from_str::<Value>(json)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
            .and_then(serde_json::from_value)
    }

    pub fn is_from_subagent(&self) -> bool {
        !self.agent_id.is_empty()
    }
}

/// JavaScript can write half a surrogate pair, which is not valid JSON to us. A NUL in its place makes the text
/// binary, so that the guard still sees the call and no amended copy of it is sent back.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut valid, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let (plain, escape) = rest.split_at(at);
        let (kept, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (&escape[..12], 12),
            (Some(0xd800..=0xdfff), _) => ("\\u0000", 6),
            _ if escape.starts_with("\\\\") => (&escape[..2], 2),
            _ => (&escape[..1], 1),
        };
        valid.extend([plain, kept]);
        rest = &escape[length..];
    }
    valid + rest
}

#[cfg(test)]
mod tests {
    use super::Event;

    #[test]
    fn half_a_surrogate_pair_or_an_odd_field_hides_no_call() {
        let event =
            Event::read(r#"{"cwd":7,"tool_input":"\né \ud83d \ud83d\ude00 \\ud83d \udc00"}"#.as_bytes()).unwrap();
        assert_eq!(event.tool_input, "\né \0 😀 \\ud83d \0");
    }
}
