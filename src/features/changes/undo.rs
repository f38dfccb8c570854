//! Putting the journal's changes back.

use std::path::Path;

use super::history::Filter;
use crate::edit::notebook;
use crate::project::decisions;
use crate::project::journal::{self, JournalEntry};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::escape::printable_line;

#[derive(Default)]
pub struct Undone {
    /// One for each change that did not fail.
    pub lines: Vec<String>,
    pub restored: Vec<JournalEntry>,
    pub failures: Vec<Failure>,
}

pub fn entry(id: &str) -> Result<JournalEntry> {
    find(&journal::entries()?, id).cloned()
}

fn find<'a>(entries: &'a [JournalEntry], id: &str) -> Result<&'a JournalEntry> {
    entries.iter().rfind(|entry| entry.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
        Failure::new(format!("the journal has no change with the id {id:?}"))
            .help("`comment-judge last --all` lists the ids")
    })
}

/// With `whole_edits`, also the changes that were made together with `ids`, or without ids with the latest change
/// in the project and the `session`. An unknown id undoes nothing; a change that cannot be undone does not stop the others.
pub fn undo(ids: &[String], whole_edits: bool, here: &Path, session: Option<&str>) -> Result<Undone> {
    let entries = journal::entries()?;
    let mut named = ids.iter().map(|id| find(&entries, id)).collect::<Result<Vec<_>>>()?;
    if named.is_empty() {
        let root = paths::project_root(here);
        let filter = Filter { project: Some(&root), paths: Vec::new(), session: session.map(str::to_owned) };
        let (latest, scope) = (filter.choose(&entries).next(), if session.is_some() { "session" } else { "project" });
        named.push(latest.ok_or_else(|| Failure::new(format!("no comment has been changed in this {scope}")))?);
    }
    let is_chosen = |entry: &&JournalEntry| {
        named.iter().any(|named| std::ptr::eq(*named, *entry) || whole_edits && named.was_made_with(entry))
    };
    let mut undone = Undone::default();
    // Newest first, so that each change finds its file as it left it.
    for entry in entries.iter().rev().filter(is_chosen) {
        let shown = printable_line(&paths::relative(here, &entry.file()));
        match put_back(entry) {
            Ok(true) => {
                undone.lines.push(format!("Put the comment back in {shown} ({}).", entry.id));
                undone.restored.push(entry.clone());
            }
            Ok(false) => {
                undone.lines.push(format!("The comment is already in {shown}; nothing changed ({}).", entry.id))
            }
            Err(failure) => undone.failures.push(failure),
        }
    }
    Ok(undone)
}

/// False when the comment is in its file already. Either way it stays from now on, on this machine.
pub fn put_back(entry: &JournalEntry) -> Result<bool> {
    let file = entry.file();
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
