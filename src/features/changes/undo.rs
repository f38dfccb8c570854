//! Putting the journal's changes back.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::history::Filter;
use crate::edit::notebook;
use crate::fix::undo::Outcome;
use crate::fix::{CannotUndo, Revision, UndoTarget};
use crate::project::decisions;
use crate::project::journal::{self, JournalEntry};
use crate::syntax::{Policy, Source};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::escape::printable_line;
use crate::text::splice;

#[derive(Default)]
pub struct Undone {
    /// One for each change that did not fail, and perhaps a remark.
    pub lines: Vec<String>,
    pub restored: Vec<JournalEntry>,
    pub failures: Vec<Failure>,
}

pub fn entry(id: &str) -> Result<JournalEntry> {
    find(&journal::entries()?, id).cloned().ok_or_else(|| {
        Failure::new(format!("the journal has no change with the id {id:?}"))
            .help("`comment-judge last --all` lists the ids")
    })
}

fn find<'a>(entries: &'a [JournalEntry], id: &str) -> Option<&'a JournalEntry> {
    entries.iter().rfind(|entry| entry.id.eq_ignore_ascii_case(id.trim()))
}

/// A target is an id, or a path for all our changes in it. With `whole_edits`, it stands for its latest edit, and no
/// target for the project's. A `session` sees only its own changes, except by id.
///
/// An unknown target undoes nothing; a change that cannot be undone does not stop the others.
pub fn undo(targets: &[String], whole_edits: bool, here: &Path, session: Option<&str>) -> Result<Undone> {
    let entries = journal::entries()?;
    let (mut chosen, mut named) = (Vec::new(), HashSet::new());
    for target in targets {
        match find(&entries, target) {
            Some(entry) if whole_edits => chosen.extend(entries.iter().filter(|other| entry.was_made_with(other))),
            Some(entry) => {
                chosen.push(entry);
                named.insert(&entry.id);
            }
            None => chosen.extend(changes_in(&entries, target, whole_edits, here, session)?),
        }
    }
    if targets.is_empty() {
        let root = paths::project_root(here);
        let filter = Filter { project: Some(&root), paths: Vec::new(), session: session.map(str::to_owned) };
        let (latest, scope) = (filter.choose(&entries).next(), if session.is_some() { "session" } else { "project" });
        let latest = latest.ok_or_else(|| Failure::new(format!("no comment has been changed in this {scope}")))?;
        chosen.extend(entries.iter().filter(|entry| latest.was_made_with(entry)));
    }
    let chosen: HashSet<*const JournalEntry> = chosen.into_iter().map(std::ptr::from_ref).collect();
    let mut by_file: BTreeMap<PathBuf, Vec<&JournalEntry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| chosen.contains(&std::ptr::from_ref(*entry))) {
        by_file.entry(entry.file()).or_default().push(entry);
    }

    // Taking back a run of `--fix` says nothing about any one of its comments.
    let is_a_decision = |entry: &&JournalEntry| !entry.is_of_fix_command() || named.contains(&entry.id);
    let mut undone = Undone::default();
    for (file, entries) in by_file {
        note_decisions(&Vec::from_iter(entries.iter().copied().filter(is_a_decision)));
        undone.add(&entries, put_back_all(&file, &entries), &printable_line(&paths::relative(here, &file)));
    }
    if undone.restored.iter().any(|entry| !is_a_decision(&entry)) {
        let remark = "`--fix` would change these comments again; `comment-judge keep` records those that should stay.";
        undone.lines.push(remark.to_owned());
    }
    Ok(undone)
}

fn changes_in<'a>(
    entries: &'a [JournalEntry],
    typed: &str,
    only_latest_edit: bool,
    here: &Path,
    session: Option<&str>,
) -> Result<Vec<&'a JournalEntry>> {
    let path = paths::absolute(here, typed);
    let filter = Filter { project: None, paths: vec![path.clone()], session: session.map(str::to_owned) };
    let (lost, mut inside): (Vec<&JournalEntry>, Vec<_>) =
        filter.choose(entries).partition(|entry| entry.is_a_lost_reason());
    if let (Some(lost), []) = (lost.first(), inside.as_slice()) {
        return Err(Failure::new(format!(
            "in {typed:?} an edit deleted a comment, and a path undoes only our changes"
        ))
        .help(format!("put it back by its id: `comment-judge undo {}`", lost.id)));
    }
    let Some(&latest) = inside.first().filter(|_| !typed.is_empty()) else {
        let scope = if session.is_some() { " in this session" } else { "" };
        let cause = match path.exists() {
            true => format!("no comment in {typed:?} has been changed{scope}"),
            false => format!("the journal has no change with the id {typed:?}, and there is no such file"),
        };
        return Err(Failure::new(cause).help("`comment-judge last --all` lists the ids"));
    };
    inside.retain(|entry| !only_latest_edit || latest.was_made_with(entry));
    Ok(inside)
}

impl Undone {
    fn add(&mut self, entries: &[&JournalEntry], outcomes: Vec<Result<bool>>, shown: &str) {
        for (&entry, outcome) in entries.iter().zip(outcomes) {
            match outcome {
                Ok(true) => {
                    self.lines.push(format!("Put the comment back in {shown} ({}).", entry.id));
                    self.restored.push(entry.clone());
                }
                Ok(false) => {
                    self.lines.push(format!("The comment is already in {shown}; nothing changed ({}).", entry.id))
                }
                Err(failure) => self.failures.push(failure),
            }
        }
    }
}

/// False when the comment is in its file already. Either way it stays from now on, on this machine.
pub fn put_back(entry: &JournalEntry) -> Result<bool> {
    note_decisions(&[entry]);
    put_back_all(&entry.file(), &[entry]).remove(0)
}

/// `entries` are of one file.
fn note_decisions(entries: &[&JournalEntry]) {
    if let Some(first) = entries.first() {
        let comments = entries.iter().flat_map(|entry| &entry.revision.comments);
        decisions::note_restored(
            &first.root,
            &first.revision.path,
            &Vec::from_iter(comments.map(|one| one.text.as_str())),
        );
    }
}

/// `entries` are oldest first. Gives one result for each.
fn put_back_all(file: &Path, entries: &[&JournalEntry]) -> Vec<Result<bool>> {
    let refuse = |entry: &JournalEntry, cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot undo {} in {}: {cause}", entry.id, printable_line(&entry.revision.path)))
            .help(format!("put it back by hand; the lines were:\n{}", entry.revision.sent.trim_end()))
    };
    let outcomes = match rewrite(file, entries) {
        Ok(outcomes) => outcomes,
        Err(failure) => return entries.iter().map(|entry| Err(refuse(entry, &failure.cause))).collect(),
    };
    entries.iter().zip(outcomes).map(|(entry, outcome)| outcome.map_err(|cause| refuse(entry, &cause))).collect()
}

fn rewrite(file: &Path, entries: &[&JournalEntry]) -> Result<Vec<Outcome>> {
    let text = files::read_source(file).map_err(|skip| Failure::new(skip.to_string()))?;
    let text = text.ok_or_else(|| Failure::new("the file has gone"))?;
    let (mut restored, mut outcomes) = (text.clone(), Vec::new());
    // Newest first, so that each edit finds the file as it left it.
    for edit in entries.chunk_by(|a, b| a.was_made_with(b)).rev() {
        let revisions: Vec<&Revision> = edit.iter().map(|entry| &entry.revision).collect();
        outcomes.extend(undo_edit(&mut restored, &revisions).into_iter().rev());
    }
    if restored != text {
        files::replace_unchanged(file, &text, &restored)?;
    }
    outcomes.reverse();
    Ok(outcomes)
}

fn undo_edit(text: &mut String, revisions: &[&Revision]) -> Vec<Outcome> {
    let path = &revisions[0].path;
    if notebook::is_notebook(path) {
        return notebook::undo(text, revisions);
    }
    let Ok(source) = Source::parse(path, text.clone(), &Policy::default()) else {
        return vec![Err(CannotUndo::ChangesCode); revisions.len()];
    };
    let (splices, outcomes) = UndoTarget::new(&source).undo(revisions);
    *text = splice::apply(text, &splices);
    outcomes
}
