//! Which messages an agent wrote. It outlives the session, so that a later one does not take them for the user's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::marked_file::{MarkedFile, MessageOrigin};
use super::marked_text::MarkedText;
use super::message::MessageKind;
use crate::agent::state::Fingerprint;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::lines::is_blank;
use crate::text::words::Wording;

const FILE: &str = "agent-messages.json";

pub fn prints(page: &MarkedText) -> Vec<Fingerprint> {
    let written = |number| Some(page.lines.text(&page.text, number)).filter(|line| !is_blank(line));
    let prints = page.messages.iter().map(|message| {
        let above = (0..message.line - 1).rev().find_map(written).unwrap_or("");
        let below = (message.end_line..page.lines.count()).find_map(written).unwrap_or("");
        Fingerprint {
            wording: message.wording(),
            place: Wording::new(above).then(below),
            approves: message.approved().filter(|_| message.kind == MessageKind::Approval).map(Wording::new).collect(),
        }
    });
    prints.collect()
}

/// For each of `after`, whether it is new. An approval is new when it approves a line that none did before.
pub fn added(before: &[Fingerprint], after: &[Fingerprint]) -> Vec<bool> {
    let is_new = |(index, print): (usize, &Fingerprint)| {
        let twins = |among: &[Fingerprint]| among.iter().filter(|other| other.wording == print.wording).count();
        let copies = |among: &[Fingerprint]| among.iter().filter(|other| *other == print).count();
        twins(after) > twins(before) && copies(&after[..=index]) > copies(before)
            || print.approves.iter().any(|line| !before.iter().any(|old| old.approves.contains(line)))
    };
    after.iter().enumerate().map(is_new).collect()
}

/// By each file's real path.
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, Vec<Fingerprint>>);

impl Ledger {
    pub fn read() -> Self {
        let bytes = paths::state_folder().and_then(|folder| fs::read(folder.join(FILE))).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn update(change: impl FnOnce(&mut Self)) -> Result<()> {
        let write = || {
            let path = paths::state_folder()?.join(FILE);
            let _turn = files::open_locked(&path.with_extension("lock"))?;
            let mut ledger = Self::read();
            change(&mut ledger);
            ledger.0.retain(|_, prints| !prints.is_empty());
            files::write_private(&path, &serde_json::to_vec(&ledger)?)
        };
        write().map_err(|error| {
            Failure::new(format!("cannot record which messages the agent wrote: {error}"))
                .help("set XDG_STATE_HOME to a folder you can write")
        })
    }

    pub fn record(&mut self, path: &Path, print: Fingerprint) {
        let recorded = self.0.entry(key(path)).or_default();
        if !recorded.contains(&print) {
            recorded.push(print);
        }
    }

    pub fn holds(&self, path: &Path, wording: Wording) -> bool {
        self.0.get(&key(path)).is_some_and(|prints| prints.iter().any(|print| print.wording == wording))
    }

    /// Where the agent's message has moved, all with its words are taken for the agent's.
    pub fn note_authors(&self, file: &mut MarkedFile) {
        let Some(recorded) = self.0.get(&key(&file.path)) else { return };
        let present = prints(&file.page);
        let is_same = |a: &Fingerprint, b: &Fingerprint| (a.wording, a.place) == (b.wording, b.place);
        for (origin, print) in file.origins.iter_mut().zip(&present) {
            let mut twins = recorded.iter().filter(|own| own.wording == print.wording);
            if twins.any(|own| is_same(own, print) || !present.iter().any(|other| is_same(own, other))) {
                *origin = MessageOrigin::Agent;
            }
        }
    }

    /// Forgets the messages under `root` that are gone, so that the user can type the same words.
    pub fn forget_deleted(root: &Path) {
        let (root, mut gone) = (paths::real(root), Vec::new());
        for (path, recorded) in Self::read().0.into_iter().filter(|(path, _)| Path::new(path).starts_with(&root)) {
            let file = Some(PathBuf::from(&path)).filter(|path| path.is_file());
            let Ok(file) = file.map_or(Ok(None), |path| MarkedFile::read(&path)) else { continue };
            let present = file.map(|file| prints(&file.page)).unwrap_or_default();
            let absent = recorded.into_iter().filter(|own| present.iter().all(|print| print.wording != own.wording));
            gone.extend(absent.map(|print| (path.clone(), print)));
        }
        if !gone.is_empty() {
            let _ = Self::update(|ledger| {
                for (path, print) in gone {
                    ledger.0.entry(path).or_default().retain(|own| *own != print);
                }
            });
        }
    }
}

fn key(path: &Path) -> String {
    paths::real(path).to_string_lossy().into_owned()
}
