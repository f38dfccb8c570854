//! The journal's changes, chosen and shown for a person.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::edit::notebook;
use crate::fix::{Action, Revision, UndoTarget};
use crate::project::journal::JournalEntry;
use crate::rules::Rule;
use crate::syntax::{Policy, Source};
use crate::system::{files, paths};
use crate::text::escape::printable_line;
use crate::text::lines::{indent, is_blank};
use crate::text::without_bom;

const LINES_ABOVE: usize = 1;
const LINES_BELOW: usize = 2;
/// The hosts' ids start with a time, so it is their ends that differ.
const SESSION_CHARS: usize = 8;

/// Which changes are wanted. The default is all of them.
#[derive(Default)]
pub struct Filter<'a> {
    pub project: Option<&'a Path>,
    /// Files or folders, absolute.
    pub paths: Vec<PathBuf>,
    /// Any part of its id.
    pub session: Option<String>,
}

impl Filter<'_> {
    /// Newest first, of `entries` that are oldest first.
    pub fn choose<'e>(&self, entries: &'e [JournalEntry]) -> impl Iterator<Item = &'e JournalEntry> {
        let project = self.project.map(paths::real);
        let wanted: Vec<PathBuf> = self.paths.iter().map(|path| paths::real(path)).collect();
        entries.iter().rev().filter(move |entry| {
            let is_of_session = |part: &str| entry.session.as_ref().is_some_and(|id| id.contains(part));
            self.session.as_deref().is_none_or(is_of_session)
                && project.as_ref().is_none_or(|root| entry.root == *root || paths::real(&entry.root).starts_with(root))
                && (wanted.is_empty() || wanted.iter().any(|path| paths::real(&entry.file()).starts_with(path)))
        })
    }
}

/// For each entry: a heading, the reasons, and a diff of the comment in its code. Paths are from `here`.
pub fn describe(entries: &[&JournalEntry], here: &Path) -> Vec<String> {
    let mut texts: HashMap<PathBuf, (String, Option<Source>)> = HashMap::new();
    let mut described = Vec::new();
    for entry in entries {
        let revision = &entry.revision;
        let (text, source) = texts.entry(entry.file()).or_insert_with_key(|file| {
            let text = files::read_source(file).ok().flatten().unwrap_or_default();
            (text.clone(), Source::parse(&revision.path, text, &Policy::default()).ok())
        });
        let is_undone = match notebook::is_notebook(&revision.path) {
            true => notebook::is_undone(text, revision),
            false => source.as_ref().is_some_and(|source| UndoTarget::new(source).is_undone(revision)),
        };
        let mut lines = vec![heading(entry, here, is_undone)];
        lines.extend(reasons(&entry.revision));
        lines.extend(diff(&entry.revision));
        described.push(lines.iter().map(|line| printable_line(line.trim_end()) + "\n").collect());
    }
    described
}

fn heading(entry: &JournalEntry, here: &Path, is_undone: bool) -> String {
    let path = paths::relative(here, &entry.file());
    let time = entry.time.split('.').next().unwrap_or("").replace('T', " ");
    let mut heading = format!("{}  {path}:{}  {time} UTC, by {}", entry.id, entry.revision.line, entry.by);
    if let Some(id) = &entry.session {
        heading += &format!(", session {}", &id[id.floor_char_boundary(id.len().saturating_sub(SESSION_CHARS))..]);
    }
    if is_undone {
        heading += " (put back)";
    }
    heading
}

fn reasons(revision: &Revision) -> impl Iterator<Item = String> {
    revision.comments.iter().map(|comment| {
        let done = match (comment.rule.as_deref().and_then(Rule::named), comment.action) {
            (Some(Rule::LostReason), _) => "lost",
            (_, Action::Remove) => "removed",
            _ => "rewritten",
        };
        let rule = comment.rule.as_ref().map(|rule| format!(" [{rule}]")).unwrap_or_default();
        format!("  {done}: {}{rule}", comment.reason)
    })
}

/// Without the indent that all its lines share.
fn diff(revision: &Revision) -> Vec<String> {
    let above: Vec<&str> = without_bom(&revision.above).lines().collect();
    let mut lines: Vec<(char, &str)> = Vec::new();
    lines.extend(above[above.len().saturating_sub(LINES_ABOVE)..].iter().map(|line| (' ', *line)));
    lines.extend(without_bom(&revision.sent).lines().map(|line| ('-', line)));
    lines.extend(without_bom(&revision.written).lines().map(|line| ('+', line)));
    lines.extend(revision.below.lines().take(LINES_BELOW).map(|line| (' ', line)));
    let shared =
        lines.iter().filter(|(_, line)| !is_blank(line)).map(|(_, line)| indent(line).len()).min().unwrap_or(0);
    let shown = lines.iter().filter(|(sign, line)| *sign != ' ' || !is_blank(line));
    shown.map(|(sign, line)| format!("{sign} {}", line.get(shared..).unwrap_or(line))).collect()
}
