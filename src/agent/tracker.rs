//! The files that one agent session has read or changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::state::SessionState;
use crate::shell::{Access, FileEffect};
use crate::system::failure::Result;
use crate::system::paths;

const MAX_MATCHES_OF_PATTERN: usize = 5000;
const MAX_COPY_BYTES: usize = 512 << 10;

/// A call's part in the turn's changes.
#[derive(Default)]
pub struct Claim {
    /// The files that it is the first to change.
    pub added: Vec<PathBuf>,
    /// Every file of the turn, these last.
    pub all: Vec<PathBuf>,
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

/// The real path, in a form that JSON can hold.
pub fn key(path: &Path) -> PathBuf {
    paths::real(path).to_string_lossy().into_owned().into()
}

impl SessionState {
    /// For a call that has run: the agent now knows what these files hold.
    pub fn note_effects(&self, effects: &[FileEffect]) -> Result<()> {
        let seen = effects.iter().filter(|effect| !matches!(effect.access, Access::Delete | Access::MoveFrom));
        self.note_files(seen.flat_map(existing_files))
    }

    /// The agent knows what these files hold, or will once it has made them.
    pub fn note_files(&self, files: impl Iterator<Item = PathBuf>) -> Result<()> {
        let files: HashSet<PathBuf> = files.map(|file| key(&file)).collect();
        if files.is_empty() {
            return Ok(());
        }
        self.update(|session| {
            session.known_files.retain(|file| !files.contains(file));
            session.known_files.extend(files);
        })
    }

    /// Keeps a text that its file may be about to lose.
    pub fn keep_copy(&self, path: &Path, text: &str) -> Result<()> {
        if text.len() > MAX_COPY_BYTES {
            return Ok(());
        }
        let saved = self.save(text);
        self.update(|session| {
            if session.copies.iter().all(|(_, known)| *known != saved) {
                session.copies.push((key(path), saved));
            }
        })
    }

    /// Counts changes to `paths` before they happen, so that of two parallel calls one is the second.
    /// `prompt` is the id of the user's latest, with which the turn began.
    pub fn claim(&self, paths: &[&Path], prompt: Option<String>) -> Result<Claim> {
        self.update(|session| {
            if session.turn != prompt {
                (session.turn, session.changed_in_turn) = (prompt, Vec::new());
            }
            let mut listed: HashSet<PathBuf> = session.changed_in_turn.iter().cloned().collect();
            let added: Vec<PathBuf> =
                paths.iter().map(|path| key(path)).filter(|file| listed.insert(file.clone())).collect();
            session.changed_in_turn.extend(added.iter().cloned());
            Claim { added, all: session.changed_in_turn.clone() }
        })
    }

    /// For a call that was blocked, and so changed nothing.
    pub fn release(&self, claim: &Claim) {
        let added: HashSet<&PathBuf> = claim.added.iter().collect();
        if !added.is_empty() {
            let _ = self.update(|session| session.changed_in_turn.retain(|file| !added.contains(file)));
        }
    }

    /// Drops the snapshots that [`Session::snapshots`](super::state::Session::snapshots) gives for `key`.
    pub fn end_calls(&self, key: Option<&str>) {
        if self.read().snapshots(key).next().is_some() {
            let _ = self.update(|session| session.running.retain(|(own, _)| key.is_some_and(|key| key != own)));
        }
    }
}
