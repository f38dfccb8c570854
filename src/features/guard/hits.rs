//! The record of every evaluation.

use serde_json::{Value, json};

use super::folder::Folder;
use super::question;
use crate::agent::{Call, SessionContext, ToolAction};
use crate::system;
use crate::system::capped_log::CappedLog;
use crate::system::failure::{Failure, Result};
use crate::text::secrets::mask;
use crate::text::{clip, first_chars};

const MAX_BYTES: u64 = 2 << 20;
const MAX_CHARS: usize = 600;

pub struct Hit<'a> {
    pub rules: Vec<&'a str>,
    pub judges: Vec<&'a str>,
    pub decision: &'static str,
    pub reason: String,
}

fn log_in(folder: &Folder) -> CappedLog {
    CappedLog { path: folder.path.join("hits.jsonl"), max_bytes: MAX_BYTES }
}

pub fn record(folder: &Folder, session: &SessionContext, call: &Call, hit: &Hit) -> Result<()> {
    // Masked before the last cut, which could leave half a secret that no longer looks like one.
    let safe = |text: &str| clip(&mask(first_chars(text, MAX_CHARS * 8)), MAX_CHARS);
    let line = json!({
        "time": system::now(),
        "decision": hit.decision,
        "rules": hit.rules,
        "judges": hit.judges,
        "reason": safe(&hit.reason),
        "tool": call.tool.tool,
        "call": safe(&subject(call)),
        "cwd": session.cwd.to_string_lossy(),
        "host": session.host.abilities().name,
        "session": session.state.id,
    });
    let log = log_in(folder);
    log.append(&format!("{line}\n")).map_err(|error| Failure::file("write", &log.path, error))
}

/// Of an edit, or a command that writes credentials, only its paths.
fn subject(call: &Call) -> String {
    match &call.tool.action {
        ToolAction::Shell { command, .. } if !question::writes_credentials(call) => command.clone(),
        ToolAction::Other => question::masked("", &call.tool.input).to_string(),
        _ => call.effects().iter().map(|effect| effect.path.to_string_lossy()).collect::<Vec<_>>().join(" "),
    }
}

/// Oldest first. Lines that are not JSON objects are left out.
pub fn latest(folder: &Folder, most: usize, wanted: impl Fn(&Value) -> bool) -> Result<Vec<Value>> {
    let log = log_in(folder);
    let bytes = log.read().map_err(|error| Failure::file("read", &log.path, error))?;
    let parsed = bytes.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let mut hits: Vec<Value> = parsed.filter(|hit| hit.is_object() && wanted(hit)).take(most).collect();
    hits.reverse();
    Ok(hits)
}

/// Also reads the lines that opencode-tamer-judge left in the file.
pub fn describe(hit: &Value) -> String {
    let first = |names: &[&str]| names.iter().find_map(|name| hit[name].as_str()).unwrap_or_default();
    let (time, decision) = (first(&["time", "timestamp"]), first(&["decision", "action"]));
    let line = format!("{time}  {decision:<9}  {}  {}", first(&["tool"]), first(&["call"]));
    match first(&["reason", "rule_name"]) {
        "" => line,
        reason => format!("{line}  ({reason})"),
    }
}
