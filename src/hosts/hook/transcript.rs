//! The tail of a host's transcript, which holds one JSON entry a line.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::HookInput;
use crate::agent::{Message, Speaker};
use crate::text::words::digest;

/// The first is read first, and the second only if that shows too little.
const TAIL_BYTES: [u64; 2] = [256 << 10, 8 << 20];
const MAX_LAG: Duration = Duration::from_millis(500);

/// The speaker and text of one line of a transcript, if it holds a message.
pub type ReadEntry = fn(&Value) -> Option<(Speaker, String)>;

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
    "<session_context",
    "<system_notification",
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
pub fn last_messages(input: &HookInput, limit: usize, read: ReadEntry) -> Vec<Message> {
    let Some(path) = &input.transcript_path else { return Vec::new() };
    let mut messages = Vec::new();
    for bytes in TAIL_BYTES {
        let Ok(tail) = tail(path, bytes) else { break };
        let lines = tail.split(|&byte| byte == b'\n').rev();
        messages = lines.filter_map(|line| message(str::from_utf8(line).ok()?, read)).take(limit).collect();
        if (tail.len() as u64) < bytes
            || messages.len() == limit
            || messages.iter().any(|message| message.speaker == Speaker::User)
        {
            break;
        }
    }
    // A host may write a message again when it grows.
    messages.dedup_by(|earlier, later| earlier.id == later.id);
    messages.reverse();
    messages
}

/// A host may write its transcript only about every 100 ms, so a hook starts before the message that led to it is there.
pub fn wait_until(path: Option<&Path>, has_caught_up: impl Fn(&str) -> bool) {
    let Some(path) = path else { return };
    let deadline = Instant::now() + MAX_LAG;
    let is_there = || tail(path, TAIL_BYTES[0]).is_ok_and(|tail| has_caught_up(&String::from_utf8_lossy(&tail)));
    while !is_there() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// From the whole file, oldest first: the entries that hold any of `words`.
pub fn entries_with(path: &Path, words: &[&str]) -> Vec<Value> {
    let Some(file) = path.is_file().then(|| std::fs::File::open(path).ok()).flatten() else { return Vec::new() };
    let finders: Vec<_> = words.iter().map(memchr::memmem::Finder::new).collect();
    let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
    let wanted = lines.filter(|line| finders.iter().any(|finder| finder.find(line).is_some()));
    wanted.filter_map(|line| serde_json::from_slice(&line).ok()).collect()
}

fn tail(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let length = path.metadata().map(|metadata| if metadata.is_file() { metadata.len() } else { 0 })?;
    let mut bytes = Vec::new();
    if length > 0 {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::Start(length.saturating_sub(limit)))?;
        file.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn message(line: &str, read: ReadEntry) -> Option<Message> {
    let entry: Value = serde_json::from_str(crate::text::without_bom(line)).ok()?;
    let (speaker, text) = read(&entry)?;
    let speaker = if speaker == Speaker::User && !is_typed_by_a_person(&text) { Speaker::Host } else { speaker };
    let id = entry["uuid"].as_str().or(entry["id"].as_str()).map_or_else(|| digest(&[line.trim_end()]), str::to_owned);
    (!text.trim().is_empty()).then_some(Message { id, speaker, text })
}

/// Without tools' results, and without blocks that the host added to a person's message.
pub fn text_of(content: &Value, speaker: Speaker) -> String {
    let Some(blocks) = content.as_array() else { return content.as_str().unwrap_or_default().to_owned() };
    if blocks.iter().any(|block| block["type"] == "tool_result") {
        return String::new();
    }
    let texts = blocks.iter().filter_map(|block| block["text"].as_str());
    texts.filter(|text| speaker != Speaker::User || is_typed_by_a_person(text)).collect::<Vec<_>>().join("\n")
}
