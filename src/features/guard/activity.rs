//! What a session has done to files: those it knows, and those it has changed since the user last spoke.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::analysis::shell::{Access, FileEffect};
use crate::analysis::text::words::digest;
use crate::session::{Call, SessionContext};
use crate::system::failure::Result;
use crate::system::paths;

const KNOWN: &str = "guard-known.json";
const TURN: &str = "guard-turn.json";
const MOST_LISTED: usize = 5000;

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
fn existing_files(effect: &FileEffect) -> Vec<PathBuf> {
    let mut files = vec![effect.path.clone()];
    if effect.glob {
        let entries = effect.path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        files = entries.take(MOST_LISTED).map(|entry| entry.path()).filter(|path| effect.covers(path)).collect();
    }
    files.retain(|file| !effect.unresolved && file.is_file());
    files
}

fn key(file: &Path) -> String {
    digest(&[&paths::real(file).to_string_lossy()])
}

/// Without a command's scratch files, such as a log sent to `/tmp`.
pub fn changes<'a>(session: &'a SessionContext, call: &'a Call) -> impl Iterator<Item = &'a FileEffect> {
    let is_scratch = |path: &Path| {
        (path.starts_with(std::env::temp_dir()) || path.starts_with("/tmp"))
            && !path.starts_with(&session.root)
            && !paths::home().is_some_and(|home| path.starts_with(home))
    };
    call.effects()
        .iter()
        .filter(move |effect| effect.changes() && !(call.shell().is_some() && is_scratch(&effect.path)))
}

/// For a call that has run.
pub fn remember_files(session: &SessionContext, call: &Call) -> Result<()> {
    let seen = call.effects().iter().filter(|effect| !matches!(effect.access, Access::Delete | Access::MoveFrom));
    let keys: Vec<String> = seen.flat_map(existing_files).map(|file| key(&file)).collect();
    if keys.is_empty() {
        return Ok(());
    }
    session.state.update(KNOWN, |known: &mut BTreeSet<String>| known.extend(keys))
}

pub fn first_unread(session: &SessionContext, call: &Call) -> Option<PathBuf> {
    let mut files = changes(session, call).flat_map(existing_files).peekable();
    files.peek()?;
    let known: BTreeSet<String> = session.state.read(KNOWN);
    files.find(|file| !known.contains(&key(file)))
}

/// Counts the call's changes before it runs, so that of two parallel calls one is the second.
pub fn claim(session: &SessionContext, call: &Call) -> Result<Claim> {
    let files: Vec<String> =
        changes(session, call).map(|effect| paths::real(&effect.path).to_string_lossy().into_owned()).collect();
    if files.is_empty() {
        return Ok(Claim::default());
    }
    let prompt = session.prompts().pop().map(|prompt| prompt.id);
    session.state.update(TURN, |turn: &mut Turn| {
        if turn.prompt != prompt {
            *turn = Turn { prompt, changed: Vec::new() };
        }
        let mut listed: BTreeSet<String> = turn.changed.iter().cloned().collect();
        let added: Vec<String> = files.into_iter().filter(|file| listed.insert(file.clone())).collect();
        turn.changed.extend(added.iter().cloned());
        Claim { added, all: turn.changed.clone() }
    })
}

/// For a call that was blocked, and so changed nothing.
pub fn release(session: &SessionContext, claim: &Claim) {
    let added: BTreeSet<&String> = claim.added.iter().collect();
    if !added.is_empty() {
        let _ = session.state.update(TURN, |turn: &mut Turn| turn.changed.retain(|file| !added.contains(file)));
    }
}
