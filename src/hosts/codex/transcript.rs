//! Codex's transcript.

use serde_json::Value;

use crate::hosts::hook::transcript::text_of;
use crate::session::Speaker;

pub fn read_entry(entry: &Value) -> Option<(Speaker, String)> {
    if entry["type"] != "event_msg" {
        return None;
    }
    let event = &entry["payload"];
    let item = if event["type"] == "item_completed" { &event["item"] } else { event };
    let speaker = match item["type"].as_str()? {
        "user_message" | "UserMessage" => Speaker::User,
        "agent_message" | "AgentMessage" => Speaker::Agent,
        _ => return None,
    };
    Some((speaker, text_of(item.get("message").unwrap_or(&item["content"]), speaker)))
}
