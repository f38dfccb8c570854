//! Claude Code's transcript.

use std::path::Path;

use serde_json::Value;

use crate::agent::Speaker;
use crate::hosts::hook::transcript::{entries_with, text_of, wait_until};

pub fn read_entry(entry: &Value) -> Option<(Speaker, String)> {
    let origin = entry["origin"]["kind"].as_str();
    let is_synthetic = ["isMeta", "isCompactSummary", "isSynthetic"].iter().any(|flag| entry[flag] == true)
        || origin.is_some_and(|kind| kind != "human");
    let speaker = match entry["type"].as_str()? {
        _ if entry["isSidechain"] == true => return None,
        "assistant" => Speaker::Agent,
        "user" if is_synthetic => Speaker::Host,
        "user" => Speaker::User,
        _ => return None,
    };
    Some((speaker, text_of(&entry["message"]["content"], speaker)))
}

pub fn wait_for(path: Option<&Path>, call_id: &str) {
    if !call_id.is_empty() {
        wait_until(path, |tail| tail.contains(&format!("\"{call_id}\"")));
    }
}

/// What a session's requests are sent with.
pub enum Credential {
    /// The account that `/login` stored.
    StoredLogin,
    OauthToken,
    /// `ANTHROPIC_AUTH_TOKEN`, or what `apiKeyHelper` gives.
    Token,
    Other,
}

/// That of the latest request. Older versions of Claude Code do not record it.
pub fn credential(path: &Path) -> Option<Credential> {
    let (route, owner, organisation) = ("api-request-route", "session-owner", "credential_org");
    let entries = entries_with(path, &[route, owner, organisation]);
    let latest =
        |kind: &str| entries.iter().rfind(|entry| entry["type"] == kind || entry["attachment"]["type"] == kind);
    // A session keeps its owner when it is resumed under a token, which names no organisation.
    let has_left_its_owner = latest(organisation).is_some_and(|entry| entry["attachment"]["thenUnnamed"] == true);
    let is_owned = latest(owner).is_some_and(|entry| entry["accountUuid"].is_string()) && !has_left_its_owner;
    Some(match latest(route)?["credential"].as_str()? {
        "login" if is_owned => Credential::StoredLogin,
        "login" => Credential::OauthToken,
        "token" => Credential::Token,
        _ => Credential::Other,
    })
}
