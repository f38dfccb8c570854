//! All that a session remembers, and how much of each.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{ChatMode, MAX_STATE_BYTES, MAX_TEXT_BYTES, Memory, PendingNote, SavedText, Snapshot, TurnNews};
use crate::agent::confirmation::IssuedCode;
use crate::agent::conversation::{Prompt, ShownMessages};
use crate::rules::upkeep::Deleted;
use crate::text::words::Wording;

/// Each list has its latest item last, and its limit in [`Session::lists`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub prompts: Vec<Prompt>,
    pub(in crate::agent) shown_messages: Vec<ShownMessages>,
    pub(in crate::agent) confirmations: Vec<IssuedCode>,
    /// The warnings and reminders that are given only once.
    pub said: Vec<Wording>,
    /// Notes for the agent, which gets them with its next prompt or call.
    pub untold: Vec<String>,
    /// Lines that the person could see only in a subagent's view.
    pub subagent_lines: Vec<String>,

    /// The real paths of the files that the agent has read or written.
    pub known_files: Vec<PathBuf>,
    /// Those that it reached through a link that git ignores, which their real paths do not show.
    pub private_files: BTreeSet<PathBuf>,
    /// Texts that these files may have lost since.
    pub copies: Vec<(PathBuf, SavedText)>,
    /// By their keys, the calls that have not ended.
    pub running: Vec<(String, Snapshot)>,
    /// By the keys of edits, what to say once they have run.
    pub notes: Vec<(String, PendingNote)>,
    /// The files whose comments wait for the turn's end. It outlasts an interrupted turn.
    pub backlog: Snapshot,
    pub memory: Memory,
    pub news: TurnNews,
    /// The reasons that earlier edits took away with their code.
    pub departed: Vec<Deleted>,

    pub chat: ChatMode,
    /// Marked lines that the agent has written anywhere, such as in a script that it may run later.
    pub chat_quotes: Vec<String>,

    /// The id of the prompt that began the turn, and the files that the turn has changed.
    pub turn: Option<String>,
    pub changed_in_turn: Vec<PathBuf>,
    /// The projects with guard rules in which the session has stood. A checkout may take their rules away later.
    pub guarded_roots: BTreeSet<PathBuf>,
    /// The other projects with guard rules that its calls have reached.
    pub guarded_visits: BTreeSet<PathBuf>,
    /// Changes to the guard that the user has confirmed. The hook before our tool leaves them as proof for the tool.
    pub guard_consents: Vec<String>,

    /// Whether hooks from the host's settings have run, beside which those of our plugin stay silent.
    pub settings_hooks_run: bool,
    /// Patches that have been checked as part of a shell command, each with its turn.
    pub checked_patches: Vec<(String, Option<String>)>,
    /// By call id, notes for the agent that the host can deliver only after the call.
    pub held_notes: Vec<(String, Vec<String>)>,
}

/// A collection that can give up items.
trait List {
    fn count(&self) -> usize;

    fn shorten_to(&mut self, count: usize);

    fn bytes(&self) -> usize;
}

impl<T: Serialize> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn shorten_to(&mut self, count: usize) {
        self.drain(..self.len().saturating_sub(count));
    }

    fn bytes(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }
}

impl<K: Ord + Serialize, V: Serialize> List for BTreeMap<K, V> {
    fn count(&self) -> usize {
        self.len()
    }

    fn shorten_to(&mut self, count: usize) {
        while self.len() > count {
            self.pop_first();
        }
    }

    fn bytes(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }
}

impl Session {
    /// Each with the number of items that it may hold.
    fn lists(&mut self) -> Vec<(&mut dyn List, usize)> {
        vec![
            (&mut self.prompts, 20),
            (&mut self.shown_messages, 20),
            (&mut self.confirmations, 50),
            (&mut self.said, 1000),
            (&mut self.untold, 50),
            (&mut self.subagent_lines, 1000),
            (&mut self.known_files, 20_000),
            (&mut self.copies, 64),
            (&mut self.running, 50),
            (&mut self.notes, 100),
            (&mut self.backlog.files, 1000),
            (&mut self.memory.settled, 5000),
            (&mut self.memory.written, 500),
            (&mut self.memory.waiting, 500),
            (&mut self.memory.rejected, 5000),
            (&mut self.memory.revisions, 200),
            (&mut self.news.files, 1000),
            (&mut self.news.open, 50),
            (&mut self.news.marked, 50),
            (&mut self.departed, 40),
            (&mut self.chat.sightings, 5000),
            (&mut self.chat_quotes, 100),
            (&mut self.changed_in_turn, 20_000),
            (&mut self.guard_consents, 50),
            (&mut self.checked_patches, 50),
            (&mut self.held_notes, 50),
        ]
    }

    /// The snapshot of the call with this key, or with `None`, those of all calls that have not ended.
    pub fn snapshots(&self, key: Option<&str>) -> impl Iterator<Item = &Snapshot> {
        self.running.iter().filter(move |(own, _)| key.is_none_or(|key| key == own)).map(|(_, snapshot)| snapshot)
    }

    /// Each stage adds what it needs to the call's one snapshot.
    pub fn snapshot_mut(&mut self, key: &str) -> &mut Snapshot {
        let index = self.running.iter().position(|(own, _)| own == key).unwrap_or_else(|| {
            self.running.push((key.to_owned(), Snapshot::default()));
            self.running.len() - 1
        });
        &mut self.running[index].1
    }

    pub(super) fn saved_texts(&self) -> BTreeSet<SavedText> {
        let of_snapshots = self.snapshots(None).chain([&self.backlog]).flat_map(Snapshot::saved_texts);
        self.copies.iter().map(|(_, text)| text).chain(of_snapshots).cloned().collect()
    }

    /// Drops the oldest items until all fits, and gives it as JSON.
    pub(super) fn fit_to_limits(&mut self) -> io::Result<Vec<u8>> {
        let full = || io::Error::other("the session's state is full");
        for (list, limit) in self.lists() {
            list.shorten_to(limit);
        }
        while self.saved_texts().iter().map(|text| text.bytes).sum::<usize>() > MAX_TEXT_BYTES {
            self.copies.shorten_to(self.copies.len().checked_sub(1).ok_or_else(full)?);
        }
        loop {
            let json = serde_json::to_vec(self)?;
            if json.len() <= MAX_STATE_BYTES {
                return Ok(json);
            }
            let lists = self.lists().into_iter().map(|(list, _)| list).filter(|list| list.count() > 0);
            let largest = lists.max_by_key(|list| list.bytes()).ok_or_else(full)?;
            largest.shorten_to(largest.count() * 3 / 4);
        }
    }
}
