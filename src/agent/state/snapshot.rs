//! Files as they were before a call or a turn. Compared with them afterwards, it shows what the agent wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, SavedText};
use crate::shell::FileEffect;
use crate::text::words::Wording;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// By their real paths.
    pub files: BTreeMap<PathBuf, FileSnapshot>,
    /// A repository in which the call may also write comments to files that it does not name, and what it would
    /// write there. Those that `files` lacks were as git has them.
    pub unnamed_files: Option<(PathBuf, FileSnapshot)>,
    /// `None` unless the call may write `@agent` messages.
    pub message_scope: Option<MessageScope>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileSnapshot {
    pub before: Before,
    /// The `@agent` messages that it held.
    pub messages: Option<Vec<Fingerprint>>,
    /// What the agent writes to it. A comment that is not in here came from somewhere else.
    pub written: Vec<SavedText>,
    /// Its whole text in a call that may write it somewhere else, as to a server.
    pub sent_whole: Option<SavedText>,
    /// What the user had asked for at the time.
    pub tasks: Vec<SavedText>,
    /// A command has put its bytes into a checksum, an archive or a copy.
    pub is_recorded: bool,
    /// The command that writes it goes on in the background.
    pub has_background_writer: bool,
    /// Its letters after the agent's latest call. If they differ later, someone else changed it.
    pub after: Option<Wording>,
    /// How often judging it at a turn's end was started.
    pub attempts: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Before {
    /// None of its comments is judged.
    #[default]
    Unknown,
    Absent,
    Text(SavedText),
}

/// Which new `@agent` messages are the call's work.
#[derive(Clone, Serialize, Deserialize)]
pub struct MessageScope {
    pub changes: Vec<FileEffect>,
    /// What an edit will write. The user may save a message of their own while the edit waits for its turn.
    pub expected: Option<Vec<Wording>>,
    pub elsewhere: Elsewhere,
}

/// Which new messages are the agent's in files that the call does not name. The user keeps typing while tests run.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Elsewhere {
    None,
    Quoted,
    All,
}

impl Snapshot {
    pub(super) fn saved_texts(&self) -> impl Iterator<Item = &SavedText> {
        let files = self.files.values().chain(self.unnamed_files.iter().map(|(_, file)| file));
        files.flat_map(|file| {
            let before = if let Before::Text(text) = &file.before { Some(text) } else { None };
            before.into_iter().chain(&file.written).chain(&file.sent_whole).chain(&file.tasks)
        })
    }
}

impl FileSnapshot {
    /// Takes in the snapshot of a later call, and keeps the earlier text.
    pub fn extend(&mut self, later: Self) {
        self.written.extend(later.written);
        self.tasks.extend(later.tasks);
        self.tasks.dedup();
        self.is_recorded |= later.is_recorded;
        self.has_background_writer |= later.has_background_writer;
        self.after = later.after;
    }
}
