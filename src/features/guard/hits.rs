//! The record of every evaluation.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::folder::Folder;
use super::question;
use crate::analysis::text::secrets::mask;
use crate::analysis::text::{clip, first_chars};
use crate::session::{Call, SessionContext, ToolAction};
use crate::system::failure::{Failure, Result};
use crate::system::{self, files};

const MOST_BYTES: u64 = 2 << 20;
const MOST_CHARS: usize = 600;

pub struct Hit<'a> {
    pub rules: Vec<&'a str>,
    pub judges: Vec<&'a str>,
    pub decision: &'static str,
    pub reason: String,
}

/// The older one first.
fn files_of(folder: &Folder) -> [PathBuf; 2] {
    ["hits.1.jsonl", "hits.jsonl"].map(|name| folder.path.join(name))
}

pub fn record(folder: &Folder, session: &SessionContext, call: &Call, hit: &Hit) -> Result<()> {
    // Masked before the last cut, which could leave half a secret that no longer looks like one.
    let safe = |text: &str| clip(&mask(first_chars(text, MOST_CHARS * 8)), MOST_CHARS);
    let line = json!({
        "time": system::now(),
        "decision": hit.decision,
        "rules": hit.rules,
        "judges": hit.judges,
        "reason": safe(&hit.reason),
        "tool": call.tool.tool,
        "call": safe(&subject(call)),
        "cwd": session.cwd.to_string_lossy(),
        "host": session.host.name(),
        "session": session.state.id,
    });
    let [older, current] = files_of(folder);
    let append = || {
        if let Ok(metadata) = fs::metadata(&current) {
            make_private(&current, &metadata)?;
            if metadata.len() > MOST_BYTES {
                rotate(&current, &older)?;
            }
        }
        files::append_lines(&current, &format!("{line}\n"))
    };
    append().map(drop).map_err(|error| Failure::file("write", &current, error))
}

fn rotate(current: &Path, older: &Path) -> io::Result<()> {
    let _turn = files::open_locked(&current.with_extension("lock"))?;
    // Another hook may have rotated it while this one waited.
    if fs::metadata(current).is_ok_and(|metadata| metadata.len() > MOST_BYTES) {
        fs::rename(current, older)
    } else {
        Ok(())
    }
}

#[cfg(unix)]
fn make_private(path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let is_shared = metadata.is_file() && metadata.permissions().mode() & 0o077 != 0;
    if is_shared { fs::set_permissions(path, fs::Permissions::from_mode(0o600)) } else { Ok(()) }
}

#[cfg(not(unix))]
fn make_private(_: &Path, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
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
    let mut hits = Vec::new();
    for path in files_of(folder).iter().rev().filter(|path| path.exists()) {
        let bytes = fs::read(path).map_err(|error| Failure::file("read", path, error))?;
        let lines =
            bytes.strip_prefix(crate::analysis::text::BOM.as_bytes()).unwrap_or(&bytes).rsplit(|&byte| byte == b'\n');
        let parsed = lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok());
        hits.extend(parsed.filter(|hit| hit.is_object() && wanted(hit)).take(most - hits.len()));
    }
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
