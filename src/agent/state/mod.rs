//! What lasts between the calls of one agent session: one JSON file, and the texts that it names.
//!
//! A session's hooks run in parallel and may be killed at any moment, so each file is replaced whole, under one lock.

mod chat;
mod judging;
mod session;
mod snapshot;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

pub use self::chat::{ChatMode, Fingerprint, MessageSighting};
pub use self::judging::{Advice, Memory, Note, OpenFinding, PendingNote, TurnNews, UpkeepNote};
pub use self::session::Session;
pub use self::snapshot::{Before, Elsewhere, FileSnapshot, MessageScope, Snapshot};
use crate::project::journal;
use crate::system::failure::{Failure, Result};
use crate::system::files::is_older_than;
use crate::system::{files, paths, threads};
use crate::text::words::{Wording, digest};

const STATE_FILE: &str = "state.json";
const TEXT_PREFIX: &str = "text-";
const MAX_STATE_BYTES: usize = 2 << 20;
pub const MAX_TEXT_BYTES: usize = 6 << 20;
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const SWEEP_EVERY: Duration = Duration::from_secs(60 * 60);

pub struct SessionState {
    pub id: String,
    parent: Option<PathBuf>,
    folder: OnceLock<io::Result<PathBuf>>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    session: Option<Arc<Session>>,
    texts: HashMap<SavedText, String>,
}

/// Names a text that has a file of its own, so that most events need not read it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SavedText {
    name: String,
    bytes: usize,
}

impl SessionState {
    /// Touches no file until it is used.
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), parent: None, folder: OnceLock::new(), cache: Mutex::default() }
    }

    /// Kept under `parent` in place of the user's state folder.
    pub fn under(parent: &Path, id: &str) -> Self {
        Self { parent: Some(parent.to_owned()), ..Self::new(id) }
    }

    pub fn folder(&self) -> Result<&Path> {
        let open = || {
            let sessions = self.parent.clone().map_or_else(paths::state_folder, Ok)?.join("sessions");
            let folder = sessions.join(digest(&[&self.id]));
            files::create_private_folder(&folder)?;
            if is_older_than(&folder, SWEEP_EVERY) {
                files::write_private(&folder.join("used"), b"")?;
            }
            sweep(&sessions);
            journal::expire();
            Ok(folder)
        };
        self.folder.get_or_init(open).as_deref().map_err(|error| {
            Failure::new(format!("cannot keep session state: {error}"))
                .help("set XDG_STATE_HOME to a folder you can write")
        })
    }

    /// The state as this event first read it or last updated it. It is empty when its file is missing or damaged.
    pub fn read(&self) -> Arc<Session> {
        let load = || serde_json::from_slice(&fs::read(self.folder().ok()?.join(STATE_FILE)).ok()?).ok();
        Arc::clone(self.cache().session.get_or_insert_with(|| Arc::new(load().unwrap_or_default())))
    }

    /// Keep `change` short: the session's other calls wait for it.
    pub fn update<R>(&self, change: impl FnOnce(&mut Session) -> R) -> Result<R> {
        let folder = self.folder()?;
        let path = folder.join(STATE_FILE);
        let failed = |error| Failure::file("write", &path, error);
        let _turn = files::open_locked(&folder.join("lock")).map_err(failed)?;
        let stored = fs::read(&path).unwrap_or_default();
        let mut session: Session = serde_json::from_slice(&stored).unwrap_or_default();
        let earlier_texts = session.saved_texts();
        let result = change(&mut session);
        let json = session.fit_to_limits().map_err(failed)?;
        let (texts, mut cache) = (session.saved_texts(), self.cache());
        if texts != earlier_texts {
            delete_other_texts(folder, &texts);
        }
        for (saved, text) in &cache.texts {
            if texts.contains(saved) && !folder.join(&saved.name).exists() {
                write(folder, &saved.name, text.as_bytes()).map_err(failed)?;
            }
        }
        if json != stored {
            write(folder, STATE_FILE, &json).map_err(failed)?;
        }
        cache.session = Some(Arc::new(session));
        Ok(result)
    }

    /// `text` is written by the update that puts the result into the state.
    pub fn save(&self, text: &str) -> SavedText {
        let saved = SavedText { name: format!("{TEXT_PREFIX}{}", digest(&[text])), bytes: text.len() };
        self.cache().texts.entry(saved.clone()).or_insert_with(|| text.to_owned());
        saved
    }

    /// `None` once it has expired.
    pub fn text(&self, saved: &SavedText) -> Option<String> {
        let stored = || fs::read_to_string(self.file_of(saved)?).ok();
        self.cache().texts.get(saved).cloned().or_else(stored).filter(|text| text.len() == saved.bytes)
    }

    pub fn file_of(&self, saved: &SavedText) -> Option<PathBuf> {
        Some(self.folder().ok()?.join(&saved.name))
    }

    /// Whether `file` has not been written since `saved` was copied from it.
    pub fn is_unchanged(&self, file: &Path, saved: &SavedText) -> bool {
        let stamp = |path: &Path| path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok();
        let copied = self.file_of(saved).and_then(|copy| stamp(&copy));
        stamp(file).zip(copied).is_some_and(|(file, copy)| file.0 < copy.0 && file.1 == copy.1)
    }

    /// True the first time that this session is asked about `message`, and when that cannot be recorded.
    pub fn first_time(&self, message: &str) -> bool {
        let wording = Wording::new(message);
        let record = |session: &mut Session| {
            let is_new = !session.said.contains(&wording);
            session.said.extend(is_new.then_some(wording));
            is_new
        };
        !self.read().said.contains(&wording) && self.update(record).unwrap_or(true)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        threads::lock(&self.cache)
    }
}

/// Needs the lock. All writers use one temporary name, so that killed ones cannot fill the folder.
fn write(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let staged = folder.join("staged");
    let _ = fs::remove_file(&staged);
    io::Write::write_all(&mut files::open_private(&staged)?, bytes)?;
    fs::rename(staged, folder.join(name))
}

fn text_files(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(TEXT_PREFIX))
}

fn delete_other_texts(folder: &Path, wanted: &BTreeSet<SavedText>) {
    for file in text_files(folder) {
        let name = file.file_name();
        if wanted.iter().all(|saved| name != *saved.name) {
            let _ = fs::remove_file(file.path());
        }
    }
}

/// Every write renames a file into the session's folder, so the folder's own time is that of its last use.
fn sweep(sessions: &Path) {
    let stamp = sessions.join("swept");
    if stamp.exists() && !is_older_than(&stamp, SWEEP_EVERY) || files::write_private(&stamp, b"").is_err() {
        return;
    }
    for session in fs::read_dir(sessions).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if is_older_than(&session, LIFETIME) {
            let _ = fs::remove_dir_all(&session);
        }
        // A session that is resumed day after day would otherwise keep its copies for ever.
        for file in text_files(&session).filter(|file| is_older_than(&file.path(), LIFETIME)) {
            let _ = fs::remove_file(file.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_stays_within_its_limit_and_the_latest_items_stay() {
        let scratch = tempfile::tempdir().unwrap();
        let state = SessionState::under(scratch.path(), "");
        state.update(|session| session.known_files.push("a.js".into())).unwrap();
        for number in 0..10 {
            let text = number.to_string().repeat(1 << 20);
            let saved = state.save(&text);
            let add = |session: &mut Session| {
                session.copies.push(("a.js".into(), saved.clone()));
                session.untold.push(text[..300_000].to_owned());
            };
            state.update(add).unwrap();
            let files = fs::read_dir(state.folder().unwrap()).unwrap();
            let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
            assert!(bytes <= 8 << 20, "{bytes}");
            assert_eq!(state.text(&saved).as_ref(), Some(&text));
            assert!(text.starts_with(state.read().untold.last().unwrap()));
        }
        assert_eq!(SessionState::under(scratch.path(), "").read().known_files, [Path::new("a.js")]);
    }

    #[test]
    fn parallel_updates_lose_nothing() {
        let scratch = tempfile::tempdir().unwrap();
        let state = || SessionState::under(scratch.path(), "");
        std::thread::scope(|scope| {
            for number in 0..16 {
                scope.spawn(move || state().update(|session| session.untold.push(number.to_string())).unwrap());
            }
        });
        assert_eq!(state().read().untold.len(), 16);
    }
}
