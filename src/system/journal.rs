//! Every comment that we changed, kept privately outside the repository for `last`, `undo` and `eval add`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{files, paths};
use crate::analysis::rewrite::Revision;
use crate::analysis::text::words::digest;
use crate::system::failure::{Failure, Result};

pub const VERSION: u32 = 1;
const MOST_BYTES: usize = 8 << 20;
const ID_DIGITS: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub id: String,
    pub time: String,
    /// The project's folder, to which the revision's path is relative.
    pub root: PathBuf,
    /// `opencode`, `claude`, `codex`, `check` or `audit`.
    pub by: String,
    #[serde(flatten)]
    pub revision: Revision,
}

fn file() -> Result<PathBuf> {
    let folder = paths::state_folder().map_err(|error| Failure::new(format!("cannot open the journal: {error}")))?;
    Ok(folder.join("journal.jsonl"))
}

pub fn record(root: &Path, by: &str, revisions: &[Revision]) -> Result<()> {
    if revisions.is_empty() {
        return Ok(());
    }
    let time = super::now();
    let mut lines = String::new();
    for revision in revisions {
        let id = digest(&[&time, &revision.path, &revision.line.to_string(), &revision.sent])[..ID_DIGITS].to_owned();
        let entry = Entry {
            version: VERSION,
            id,
            time: time.clone(),
            root: root.to_owned(),
            by: by.to_owned(),
            revision: revision.clone(),
        };
        lines += &(serde_json::to_string(&entry).map_err(|error| Failure::file("journal", root, error))? + "\n");
    }
    let file = file()?;
    files::append_bounded(&file, &lines, MOST_BYTES).map_err(|error| Failure::file("write", &file, error))
}

/// Oldest first, without lines that are damaged.
pub fn entries() -> Result<Vec<Entry>> {
    let bytes = std::fs::read(file()?).unwrap_or_default();
    Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
}
