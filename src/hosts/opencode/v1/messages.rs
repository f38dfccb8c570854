//! A session's messages in opencode 1: reading them, and marking a call that we changed.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::{Message, Speaker, ToolCall};
use crate::hosts::opencode::version::{NAME, Sdk};
use crate::system::failure::Result;

/// Ends the id of a part that we added. It follows the id of the call's own part, so the two sort together.
const MARK_SUFFIX: &str = "_comment_judge";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredPart {
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    /// Added by opencode or a plugin.
    pub synthetic: bool,
    /// For the person alone.
    pub ignored: bool,
}

pub fn text_of(parts: &[StoredPart], synthetic: bool) -> String {
    let wanted = parts.iter().filter(|part| part.kind == "text" && !part.ignored && part.synthetic == synthetic);
    wanted.map(|part| part.text.as_str()).collect::<Vec<_>>().join("\n")
}

pub fn latest(sdk: &dyn Sdk, session: &str, limit: usize) -> Vec<Value> {
    match sdk.call_briefly("session.messages", json!({"path": {"id": session}, "query": {"limit": limit}})) {
        Ok(Value::Array(messages)) => messages,
        _ => Vec::new(),
    }
}

pub fn read(message: &Value) -> Message {
    let parts = Vec::<StoredPart>::deserialize(&message["parts"]).unwrap_or_default();
    let written = text_of(&parts, false);
    let (speaker, text) = if message["info"]["role"] == "assistant" {
        (Speaker::Agent, written)
    } else if written.trim().is_empty() {
        (Speaker::Host, text_of(&parts, true))
    } else {
        (Speaker::User, written)
    };
    Message { id: message["info"]["id"].to_string(), speaker, text }
}

fn last_part(sdk: &dyn Sdk, session: &str, is_meant: impl Fn(&Value) -> bool) -> Option<Value> {
    // Messages that the user has queued meanwhile come after the call's own.
    let messages = latest(sdk, session, 5);
    messages.iter().filter_map(|message| message["parts"].as_array()).flatten().rfind(|part| is_meant(part)).cloned()
}

/// Makes the "Wrote" panel show what was written. The other tools' panels show a diff of the file itself.
pub fn show_as_written(sdk: &dyn Sdk, session: &str, call: &ToolCall) -> Result<()> {
    let part =
        call.input["content"].is_string().then(|| last_part(sdk, session, |part| part["callID"] == call.id.as_str()));
    let Some(mut part) = part.flatten().filter(|part| part["state"]["input"] != call.input) else { return Ok(()) };
    part["state"]["input"] = call.input.clone();
    save(sdk, part)
}

/// Puts `notices` under the turn's last call. After its last text, they would be taken for the agent's answer.
pub fn mark_turn(sdk: &dyn Sdk, session: &str, notices: &[String]) -> Result<()> {
    let Some(part) = last_part(sdk, session, |part| part["type"] == "tool") else { return Ok(()) };
    let mark = json!({
        "id": format!("{}{MARK_SUFFIX}", part["id"].as_str().unwrap_or_default()),
        "sessionID": session,
        "messageID": part["messageID"],
        "type": "text",
        "text": format!("{NAME}: {}", notices.join("; ")),
        "ignored": true,
    });
    save(sdk, mark)
}

/// opencode would send such a part to the model as the agent's own words.
pub fn is_mark(part_id: &str) -> bool {
    part_id.ends_with(MARK_SUFFIX)
}

/// The client that plugins get has no method for this route.
fn save(sdk: &dyn Sdk, part: Value) -> Result<()> {
    let request = json!({
        "url": "/session/{sessionID}/message/{messageID}/part/{id}",
        "path": {"sessionID": part["sessionID"], "messageID": part["messageID"], "id": part["id"]},
        "headers": {"Content-Type": "application/json"},
        "body": part,
    });
    sdk.call_briefly("_client.patch", request).map(drop)
}
