//! Which of a call's changes the guard's conditions count.

use std::path::{Path, PathBuf};

use crate::analysis::shell::FileEffect;
use crate::session::{Call, SessionContext};
use crate::system::failure::Result;
use crate::system::paths;
use crate::system::tracker::{Claim, FileTracker, existing_files};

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

pub fn first_unread(session: &SessionContext, call: &Call) -> Option<PathBuf> {
    let mut files = changes(session, call).flat_map(existing_files).peekable();
    files.peek()?;
    let known = FileTracker(&session.state).known();
    files.find(|file| !known.contains(&paths::real(file)))
}

pub fn claim(session: &SessionContext, call: &Call) -> Result<Claim> {
    let paths: Vec<&Path> = changes(session, call).map(|effect| effect.path.as_path()).collect();
    if paths.is_empty() {
        return Ok(Claim::default());
    }
    FileTracker(&session.state).claim(&paths, session.prompts().pop().map(|prompt| prompt.id))
}
