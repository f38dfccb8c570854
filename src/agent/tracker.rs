//! The files that one agent session has read or changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::state::{COPY_PREFIX, SessionState};
use crate::shell::{Access, FileEffect};
use crate::system::failure::Result;
use crate::system::{files, paths};
use crate::text::words::digest;

const KNOWN: &str = "files-known.json";
const COPIES: &str = "files-copied.json";
const TURN: &str = "files-of-turn.json";
const MAX_KNOWN: usize = 20_000;
const MAX_MATCHES_OF_PATTERN: usize = 5000;
const MAX_COPIES: usize = 64;
const MAX_COPY_BYTES: usize = 512 << 10;
const MAX_RUNNING: usize = 50;

pub struct FileTracker<'a>(pub &'a SessionState);

#[derive(Default, Serialize, Deserialize)]
struct Turn {
    prompt: Option<String>,
    changed: Vec<String>,
}

/// A call's part in the turn's changes.
#[derive(Default)]
pub struct Claim {
    /// The files that it is the first to change.
    pub added: Vec<String>,
    /// Every file of the turn, these last.
    pub all: Vec<String>,
}

/// The files that exist and that the effect names. Of a pattern, only the last part is expanded.
pub fn existing_files(effect: &FileEffect) -> Vec<PathBuf> {
    if effect.unresolved {
        return Vec::new();
    }
    let mut files = vec![effect.path.clone()];
    if effect.glob {
        let entries = effect.path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        files = entries.take(MAX_MATCHES_OF_PATTERN).map(|entry| entry.path()).collect();
        files.retain(|path| effect.covers(path));
    }
    files.retain(|file| file.is_file());
    files
}

fn key(path: &Path) -> String {
    paths::real(path).to_string_lossy().into_owned()
}

fn keep_latest<T>(items: &mut Vec<T>, most: usize) -> Vec<T> {
    items.drain(..items.len().saturating_sub(most)).collect()
}

impl FileTracker<'_> {
    /// For a call that has run: the agent now knows what these files hold.
    pub fn note(&self, effects: &[FileEffect]) -> Result<()> {
        let seen = effects.iter().filter(|effect| !matches!(effect.access, Access::Delete | Access::MoveFrom));
        self.note_files(seen.flat_map(existing_files))
    }

    /// The agent knows what these files hold, or will once it has made them.
    pub fn note_files(&self, files: impl Iterator<Item = PathBuf>) -> Result<()> {
        let files: HashSet<String> = files.map(|file| key(&file)).collect();
        if files.is_empty() {
            return Ok(());
        }
        self.0.update(KNOWN, |known: &mut Vec<String>| {
            known.retain(|file| !files.contains(file));
            known.extend(files);
            keep_latest(known, MAX_KNOWN);
        })
    }

    /// Real paths, the latest last.
    pub fn known(&self) -> Vec<PathBuf> {
        self.0.read(KNOWN)
    }

    /// Keeps a text that its file may be about to lose.
    pub fn keep_copy(&self, path: &Path, text: &str) -> Result<()> {
        if text.len() > MAX_COPY_BYTES {
            return Ok(());
        }
        let (folder, name) = (self.0.folder()?, format!("{COPY_PREFIX}{}", digest(&[text])));
        self.0.update(COPIES, |copies: &mut Vec<(String, String)>| {
            copies.retain(|(_, known)| *known != name || folder.join(known).exists());
            let is_new = copies.iter().all(|(_, known)| *known != name);
            if is_new && files::write_private(&folder.join(&name), text.as_bytes()).is_ok() {
                copies.push((key(path), name));
            }
            for (_, oldest) in keep_latest(copies, MAX_COPIES) {
                let _ = std::fs::remove_file(folder.join(oldest));
            }
        })
    }

    /// Each file's real path, with where its copy is.
    pub fn copies(&self) -> Vec<(PathBuf, PathBuf)> {
        let Ok(folder) = self.0.folder() else { return Vec::new() };
        let copies: Vec<(PathBuf, String)> = self.0.read(COPIES);
        copies.into_iter().map(|(path, name)| (path, folder.join(name))).collect()
    }

    /// Counts changes to `paths` before they happen, so that of two parallel calls one is the second.
    /// `prompt` is the id of the user's latest, with which the turn began.
    pub fn claim(&self, paths: &[&Path], prompt: Option<String>) -> Result<Claim> {
        self.0.update(TURN, |turn: &mut Turn| {
            if turn.prompt != prompt {
                *turn = Turn { prompt, changed: Vec::new() };
            }
            let mut listed: HashSet<String> = turn.changed.iter().cloned().collect();
            let mut added = Vec::new();
            for file in paths.iter().map(|path| key(path)) {
                if listed.insert(file.clone()) {
                    added.push(file);
                }
            }
            turn.changed.extend(added.iter().cloned());
            Claim { added, all: turn.changed.clone() }
        })
    }

    /// For a call that was blocked, and so changed nothing.
    pub fn release(&self, claim: &Claim) {
        let added: HashSet<&String> = claim.added.iter().collect();
        if !added.is_empty() {
            let _ = self.0.update(TURN, |turn: &mut Turn| turn.changed.retain(|file| !added.contains(file)));
        }
    }

    /// Keeps what a feature saw of the files before the call `id`, to compare with afterwards.
    pub fn begin_call<S: Snapshot>(&self, id: &str, snapshot: S) -> Result<()> {
        self.0.update(S::PART, |running: &mut Vec<(String, S)>| {
            // A call that is sent again has not run yet. Without an id, it cannot be told from another.
            running.retain(|(call, _)| call != id || id.is_empty());
            running.push((id.to_owned(), snapshot));
            keep_latest(running, MAX_RUNNING);
        })
    }

    /// The snapshots of the call `id`, or with `None`, of every call that has not ended.
    pub fn snapshots<S: Snapshot>(&self, id: Option<&str>) -> Vec<S> {
        let running: Vec<(String, S)> = self.0.read(S::PART);
        running.into_iter().filter(|(call, _)| id.is_none_or(|id| id == call)).map(|(_, snapshot)| snapshot).collect()
    }

    /// `None` ends every call, for use between turns: hosts do not report the end of a call that failed.
    pub fn end_call<S: Snapshot>(&self, id: Option<&str>) -> Result<()> {
        self.0.update(S::PART, |running: &mut Vec<(String, S)>| {
            running.retain(|(call, _)| id.is_some_and(|id| id != call));
        })
    }
}

pub trait Snapshot: Serialize + DeserializeOwned {
    /// The part of the session's state that holds this kind.
    const PART: &'static str;
}
