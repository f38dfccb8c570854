//! Codex's transcript.

use std::path::Path;

use serde_json::Value;

use crate::agent::Speaker;
use crate::hosts::hook::transcript::{entries_with, text_of};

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

/// The id of the provider that the session uses now. One that was resumed may have changed it.
pub fn provider(path: &Path) -> Option<String> {
    entries_with(path, &["\"model_provider"]).iter().rev().find_map(|entry| {
        let id = match entry["type"].as_str()? {
            "session_meta" => &entry["payload"]["model_provider"],
            "event_msg" => &entry["payload"]["thread_settings"]["model_provider_id"],
            _ => return None,
        };
        id.as_str().map(str::to_owned)
    })
}

/// The program in which the session was started.
pub fn client(path: &Path) -> Option<String> {
    let entries = entries_with(path, &["\"session_meta\""]);
    Some(entries.iter().rfind(|entry| entry["type"] == "session_meta")?["payload"]["originator"].as_str()?.to_owned())
}
