//! Putting back what the journal recorded.

use crate::analysis::edit::notebook;
use crate::analysis::text::escape::printable_line;
use crate::system::failure::{Failure, Result};
use crate::system::journal::{self, JournalEntry};
use crate::system::{decisions, files};

pub fn entry(id: &str) -> Result<JournalEntry> {
    journal::entries()?.into_iter().rfind(|entry| entry.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
        Failure::new(format!("the journal has no change with the id {id:?}"))
            .help("`comment-judge last --all` lists the ids")
    })
}

/// False when the comment is in its file already. Either way it stays from now on, on this machine.
pub fn put_back(entry: &JournalEntry) -> Result<bool> {
    let file = entry.root.join(&entry.revision.path);
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot undo {} in {}: {cause}", entry.id, printable_line(&entry.revision.path)))
            .help(format!("put it back by hand; the lines were:\n{}", entry.revision.sent.trim_end()))
    };
    decisions::note_restored(&entry.root, &entry.revision);
    let text = files::read_source(&file).map_err(|skip| refuse(&skip))?.ok_or_else(|| refuse(&"the file has gone"))?;
    let undone = if notebook::is_notebook(&entry.revision.path) {
        notebook::undone(&entry.revision, &text)
    } else {
        entry.revision.undone(&text)
    };
    let Some(restored) = undone.map_err(|cause| refuse(&cause))? else { return Ok(false) };
    files::replace_unchanged(&file, &text, &restored).map(|()| true)
}
