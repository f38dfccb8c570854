//! Chat mode: whether it is on, and which message goes to the agent next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::ledger::Ledger;
use super::marked_file::MarkedFile;
use super::message::{ChatMessage, MessageKind};
use super::scan::ChatScan;
use crate::agent::SessionContext;
pub use crate::agent::state::ChatMode;
use crate::agent::state::MessageSighting;
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::words::{digest, without_whitespace};

/// Longer than an editor's autosave delay and a pause between words.
const STILL_TIME: Duration = Duration::from_secs(3);

pub enum Next<'a> {
    Hand { file: &'a MarkedFile, message: &'a ChatMessage, others: usize },
    StillBeingTyped,
    Clean,
}

impl ChatMode {
    pub fn read(session: &SessionContext) -> Self {
        session.state.read().chat.clone()
    }

    pub fn update<R>(session: &SessionContext, change: impl FnOnce(&mut Self) -> R) -> Result<R> {
        session.state.update(|state| change(&mut state.chat))
    }

    pub fn names(&self, path: &Path) -> bool {
        self.on && self.targets.iter().any(|target| paths::real(path).starts_with(paths::real(target)))
    }

    pub fn scan(&self, session: &SessionContext) -> Result<ChatScan> {
        Ledger::forget_deleted(&session.root);
        let existing: Vec<PathBuf> = self.targets.iter().filter(|target| target.exists()).cloned().collect();
        if existing.is_empty() && !self.targets.is_empty() {
            return Ok(ChatScan::default());
        }
        ChatScan::run(&session.root, &existing, &|path| self.names(path))
    }

    /// Takes in that `files` are all there is among the paths that `was_scanned`.
    pub fn observe(&mut self, files: &[MarkedFile], was_scanned: impl Fn(&Path) -> bool) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (file, message) in files.iter().flat_map(|file| file.messages().map(move |message| (file, message))) {
            let key = key(file, message);
            *counts.entry(key.clone()).or_default() += 1;
            self.sightings.entry(key).or_insert_with(|| {
                let (now, saved) = (SystemTime::now(), file.path.metadata().and_then(|metadata| metadata.modified()));
                MessageSighting {
                    path: paths::real(&file.path),
                    count: 0,
                    handed: 0,
                    is_discussion: message.kind == MessageKind::Chat,
                    still_since: saved.map_or(now, |saved| saved.min(now)),
                }
            });
        }
        self.sightings.retain(|key, sighting| {
            let count =
                counts.get(key).copied().unwrap_or(if was_scanned(&sighting.path) { 0 } else { sighting.count });
            if !sighting.is_discussion {
                sighting.handed = sighting.handed.saturating_sub(sighting.count.saturating_sub(count));
            }
            sighting.count = count;
            count > 0 || sighting.handed > 0
        });
    }

    /// The user has left the editor to write a prompt, so what they typed there is finished.
    pub fn take_all_for_finished(&mut self) {
        self.sightings.values_mut().for_each(|sighting| sighting.still_since = SystemTime::UNIX_EPOCH);
    }

    /// Counts the message as handed over, and says whether it already was.
    pub fn hand(&mut self, file: &MarkedFile, message: &ChatMessage) -> bool {
        let Some(sighting) = self.sightings.get_mut(&key(file, message)) else { return false };
        let was_handed = sighting.handed >= sighting.count;
        sighting.handed += usize::from(!was_handed);
        was_handed
    }

    /// The first message not yet handed over, which then counts as handed over.
    pub fn next<'a>(&mut self, scan: &'a ChatScan, waits_for_typing: bool) -> Next<'a> {
        self.observe(&scan.files, |_| true);
        let mut met: BTreeMap<String, usize> = BTreeMap::new();
        let mut waiting = Vec::new();
        for (file, message) in scan.messages() {
            let key = key(file, message);
            let Some(sighting) = self.sightings.get(&key) else { continue };
            let number = met.entry(key).and_modify(|number| *number += 1).or_insert(1);
            let is_still = sighting.still_since.elapsed().map_or(true, |still| still >= STILL_TIME);
            if *number > sighting.handed && !(waits_for_typing && message.is_bare_marker()) {
                waiting.push((file, message, is_still || !waits_for_typing));
            }
        }
        match waiting.iter().find(|(_, _, is_ready)| *is_ready) {
            Some(&(file, message, _)) => {
                self.hand(file, message);
                Next::Hand { file, message, others: waiting.len() - 1 }
            }
            None if waiting.is_empty() => {
                self.on &= !self.single_pass;
                Next::Clean
            }
            None => Next::StillBeingTyped,
        }
    }
}

/// The approved lines are part of it, so approving others makes a new message.
fn key(file: &MarkedFile, message: &ChatMessage) -> String {
    let approved: String = message.approved().collect();
    digest(&[&paths::real(&file.path).to_string_lossy(), &without_whitespace(&message.text), &approved])
}
