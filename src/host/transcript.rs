//! The tail of a Claude Code or Codex transcript.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Message, Speaker};
use crate::text::words::digest;

/// The first is read first, and the second only if that shows too little.
const TAIL_BYTES: [u64; 2] = [256 << 10, 8 << 20];

const LONGEST_LAG: Duration = Duration::from_millis(500);

/// How the hosts open what they write in the user's name.
const HOST_OPENINGS: &[&str] = &[
    "<task-notification",
    "<system-reminder",
    "<local-command",
    "<bash-stdout",
    "<bash-stderr",
    "<teammate-message",
    "<channel",
    "<hook_prompt",
    "<heartbeat",
    "<environment_context",
    "<user_instructions",
    "<subagent_notification",
    "<turn_aborted",
    "<tick",
    "<user-prompt-submit-hook",
    "<ide_",
    "Stop hook feedback",
    "[Request interrupted",
    "# AGENTS.md instructions",
    "This session is being continued from",
    "comment-judge:",
];

pub fn is_typed_by_a_person(text: &str) -> bool {
    !text.trim().is_empty() && !HOST_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
}

/// Oldest first. A file that is missing or in an unknown format gives none.
pub fn last_messages(path: &Path, most: usize) -> Vec<Message> {
    let mut messages = Vec::new();
    for bytes in TAIL_BYTES {
        let Ok(tail) = tail(path, bytes) else { break };
        let lines = tail.split(|&byte| byte == b'\n').rev();
        messages = lines.filter_map(|line| message(str::from_utf8(line).ok()?)).take(most).collect();
        if (tail.len() as u64) < bytes
            || messages.len() == most
            || messages.iter().any(|message| message.speaker == Speaker::User)
        {
            break;
        }
    }
    messages.reverse();
    messages
}

/// Returns once the transcript's tail holds `id`, or after a moment.
pub fn wait_for(path: &Path, id: &str) {
    let (deadline, quoted) = (Instant::now() + LONGEST_LAG, format!("\"{id}\""));
    let is_there =
        || tail(path, TAIL_BYTES[0]).is_ok_and(|tail| memchr::memmem::find(&tail, quoted.as_bytes()).is_some());
    while !is_there() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn tail(path: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let length = path.metadata().map(|metadata| if metadata.is_file() { metadata.len() } else { 0 })?;
    let mut bytes = Vec::new();
    if length > 0 {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::Start(length.saturating_sub(most)))?;
        file.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn message(line: &str) -> Option<Message> {
    let entry: Value = serde_json::from_str(crate::text::without_bom(line)).ok()?;
    let (speaker, text) =
        if entry["type"] == "event_msg" { from_codex(&entry["payload"]) } else { from_claude(&entry) }?;
    let speaker = if speaker == Speaker::User && !is_typed_by_a_person(&text) { Speaker::Host } else { speaker };
    let id = entry["uuid"].as_str().map_or_else(|| digest(&[line.trim_end()]), str::to_owned);
    (!text.trim().is_empty()).then_some(Message { id, speaker, text })
}

fn from_claude(entry: &Value) -> Option<(Speaker, String)> {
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

fn from_codex(event: &Value) -> Option<(Speaker, String)> {
    let item = if event["type"] == "item_completed" { &event["item"] } else { event };
    let speaker = match item["type"].as_str()? {
        "user_message" | "UserMessage" => Speaker::User,
        "agent_message" | "AgentMessage" => Speaker::Agent,
        _ => return None,
    };
    Some((speaker, text_of(item.get("message").unwrap_or(&item["content"]), speaker)))
}

/// Without tools' results, and without blocks that the host added to a person's message.
fn text_of(content: &Value, speaker: Speaker) -> String {
    let Some(blocks) = content.as_array() else { return content.as_str().unwrap_or_default().to_owned() };
    if blocks.iter().any(|block| block["type"] == "tool_result") {
        return String::new();
    }
    let texts = blocks.iter().filter_map(|block| block["text"].as_str());
    texts.filter(|text| speaker != Speaker::User || is_typed_by_a_person(text)).collect::<Vec<_>>().join("\n")
}
