//! Codex's transcript.

use std::path::Path;

use serde_json::Value;

use crate::agent::Speaker;
use crate::hosts::hook::transcript::{entries_with, text_of};
use crate::project::path_patterns::covers_from;
use crate::system::paths;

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

/// Whether the permissions of the latest turn deny `file`: by a pattern, or by the nearest path above it.
pub fn denies(path: &Path, file: &Path) -> bool {
    let turns = entries_with(path, &["\"turn_context\""]);
    let Some(turn) = turns.iter().rfind(|entry| entry["type"] == "turn_context") else { return false };
    let rules =
        turn["payload"]["permission_profile"]["file_system"]["entries"].as_array().map_or(&[][..], Vec::as_slice);
    let is_denial = |rule: &Value| rule["access"] == "deny";
    let rule_for = |path: &Path| {
        let is_for_path = |rule: &&Value| rule["path"]["path"].as_str().is_some_and(|named| Path::new(named) == path);
        rules.iter().filter(is_for_path).map(is_denial).max()
    };
    let patterns = rules.iter().filter(|rule| is_denial(rule)).filter_map(|rule| rule["path"]["pattern"].as_str());

    [file, &paths::real(file)].iter().any(|file| {
        file.ancestors().find_map(rule_for) == Some(true)
            || file
                .ancestors()
                .last()
                .is_some_and(|top| patterns.clone().any(|pattern| covers_from(top, pattern, file)))
    })
}
