//! A hook's input. Our names for its fields are Claude Code's, to which each codec brings its host's.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use strum::AsRefStr;

use super::HostProfile;
use crate::text::without_bom;

/// How the names begin of the events that a denial cannot answer.
const OTHER_EVENTS: &str =
    "post after permission userprompt beforeagent beforesubmit stop subagent session notification precompact";

#[derive(Debug, Clone, Copy, PartialEq, Eq, AsRefStr)]
pub enum EventName {
    Start,
    Prompt,
    Before,
    After,
    Failed,
    Stop,
}

pub type Fields = Map<String, Value>;

/// A field of the wrong type counts as missing, so that one odd field cannot hide a call from the guard.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HookInput {
    #[serde(skip)]
    pub name: Option<EventName>,
    pub session_id: String,
    pub cwd: PathBuf,
    pub workspace_cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    /// The agent's own.
    pub model: Option<String>,
    /// Empty outside a subagent.
    pub agent_id: String,
    /// Only Codex gives it.
    pub turn_id: String,
    pub stop_hook_active: bool,
    pub prompt: String,
    pub tool_name: Option<String>,
    pub tool_use_id: String,
    pub tool_input: Value,
    pub tool_target_is_remote: bool,
    /// For a host that has one event for the end of any call.
    pub has_failed: bool,
}

/// The session whose provider and account a judge must use.
pub struct JudgedSession {
    pub transcript: Option<PathBuf>,
    pub call_id: String,
    pub model: Option<String>,
    /// Whether `backend` names the host's back end, which then judges even where the session's account is unknown.
    pub is_backend_chosen: bool,
}

impl HookInput {
    /// Here and in `read`, the error completes "it could not be checked: …".
    pub fn fields(input: &[u8]) -> Result<Fields, String> {
        let text = String::from_utf8_lossy(input);
        let json = without_bom(&text);
        serde_json::from_str(json)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
            .map_err(|error| format!("its event is not JSON that we can read ({error})"))
    }

    /// An event that we do not handle has no `name`.
    pub fn read(mut fields: Fields, host: &HostProfile) -> Result<Self, String> {
        let has_a_tool = fields.contains_key("tool_name") || fields.contains_key("tool_input");
        let spelled = fields.get("hook_event_name").and_then(Value::as_str).unwrap_or_default();
        let (name, is_at_another_time) = (host.event_spelled(spelled), is_another_event(spelled));
        fields.retain(|name, value| name == "tool_input" || Self::deserialize(json!({name: value})).is_ok());
        let event = Self { name, ..serde_json::from_value(fields.into()).map_err(|error| error.to_string())? };
        match event.name {
            None if has_a_tool && !is_at_another_time => Err("its event has no name that we know".to_owned()),
            Some(EventName::Before) if event.tool().is_empty() => Err("its event names no tool".to_owned()),
            _ => Ok(event),
        }
    }

    /// For input that cannot be read: false only where it still shows itself to be no call that is about to run.
    pub fn may_announce_a_call(input: &[u8]) -> bool {
        let text = String::from_utf8_lossy(input);
        let mut names = text.split("\"hook_event_name\"").skip(1).peekable();
        let is_another = |rest: &str| is_another_event(rest.trim_start_matches([':', '"', ' ', '\t', '\r', '\n']));
        names.peek().is_none() || !names.all(is_another)
    }

    pub fn session(&self, is_backend_chosen: bool) -> JudgedSession {
        let (transcript, call_id) = (self.transcript_path.clone(), self.tool_use_id.clone());
        JudgedSession { transcript, call_id, model: self.model.clone(), is_backend_chosen }
    }

    pub fn tool(&self) -> &str {
        self.tool_name.as_deref().unwrap_or_default()
    }

    pub fn is_from_subagent(&self) -> bool {
        !self.agent_id.is_empty()
    }
}

fn is_another_event(name: &str) -> bool {
    let opens = |opening: &str| name.get(..opening.len()).is_some_and(|own| own.eq_ignore_ascii_case(opening));
    OTHER_EVENTS.split(' ').any(opens)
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
    use super::{HookInput, HostProfile};

    #[test]
    fn half_a_surrogate_pair_or_an_odd_field_hides_no_call() {
        let event = HookInput::fields(
            r#"{"hook_event_name":"Stop","cwd":7,"tool_input":"\né \ud83d \ud83d\ude00 \\ud83d \udc00"}"#.as_bytes(),
        )
        .and_then(|fields| HookInput::read(fields, &HostProfile::BASELINE))
        .unwrap();
        assert_eq!(event.tool_input, "\né \0 😀 \\ud83d \0");
    }
}
