//! Which of a call's changes the guard's conditions count.

use std::path::{Path, PathBuf};

use crate::agent::tracker::{Claim, existing_files};
use crate::agent::{Call, SessionContext};
use crate::shell::{Access, FileEffect};
use crate::system::failure::Result;
use crate::system::paths;

/// Without a command's scratch files, such as a log sent to `/tmp`.
pub fn changes<'a>(session: &'a SessionContext, call: &'a Call) -> impl Iterator<Item = &'a FileEffect> {
    let is_scratch = |path: &Path| {
        (path.starts_with(std::env::temp_dir()) || path.starts_with("/tmp"))
            && !path.starts_with(&session.root)
            && paths::repository_top(path).is_none()
            && !paths::home().is_some_and(|home| path.starts_with(home))
    };
    call.effects()
        .iter()
        .filter(move |effect| effect.changes() && !(call.shell().is_some() && is_scratch(&effect.path)))
}

pub fn first_unread(session: &SessionContext, call: &Call) -> Option<PathBuf> {
    let mut files = changes(session, call).flat_map(existing_files).peekable();
    files.peek()?;
    let known = &session.state.read().known_files;
    files.find(|file| !known.contains(&paths::real(file)))
}

pub fn claim(session: &SessionContext, call: &Call) -> Result<Claim> {
    let paths: Vec<&Path> = changes(session, call).map(|effect| effect.path.as_path()).collect();
    if paths.is_empty() {
        return Ok(Claim::default());
    }
    session.state.claim(&paths, session.turn())
}

/// Counts the files that a command is about to make as known, since a host may not report a command that fails.
pub fn note_new_files(session: &SessionContext, call: &Call) -> Result<()> {
    if call.shell().is_none() {
        return Ok(());
    }
    let makes_a_file = |effect: &&FileEffect| {
        matches!(effect.access, Access::Write | Access::MoveTo)
            && !effect.glob
            && !effect.unresolved
            && !effect.path.exists()
    };
    session.state.note_files(changes(session, call).filter(makes_a_file).map(|effect| effect.path.clone()))
}
