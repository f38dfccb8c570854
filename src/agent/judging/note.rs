//! The one note that the agent gets about an edit: what we changed, and what is left to it.

use std::path::Path;

use super::advice::{self, quoted};
use super::draft::Draft;
use crate::agent::state::Note;
use crate::agent::{Answer, SessionContext};
use crate::edit::notebook::{self, is_notebook};
use crate::engine::FileReview;
use crate::fix::{Action, Revised, Revision};
use crate::system::files::read_source;
use crate::text::escape::{fenced, printable_line};
use crate::text::splice;
use crate::text::words::without_whitespace;

const MAX_LISTED: usize = 12;

#[derive(PartialEq)]
enum OnDisk {
    AsAmended,
    Reformatted,
    AsSent,
}

fn copies_of(revision: &Revision, text: &str) -> usize {
    let line =
        revision.comments.first().and_then(|comment| comment.text.lines().map(str::trim).max_by_key(|line| line.len()));
    line.map_or(0, |line| memchr::memmem::find_iter(text.as_bytes(), line).count())
}

/// What a file holds on disk. Of a notebook, that is the code of its cells.
pub fn code_now(root: &Path, path: &str) -> Option<String> {
    Some(notebook::code_in(path, read_source(&root.join(path)).ok()??))
}

fn listed(lines: &[String]) -> String {
    let more = (lines.len() > MAX_LISTED)
        .then(|| format!("- and {} more; read the file before you quote from it", lines.len() - MAX_LISTED));
    lines.iter().take(MAX_LISTED).cloned().chain(more).collect::<Vec<_>>().join("\n")
}

impl Note {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    /// `revisions` are those that the fixes of `file` make of the draft's change at that index.
    pub fn add_revisions(&mut self, draft: &Draft, index: usize, file: &FileReview, revisions: Vec<Revision>) {
        let change = &draft.changes[index];
        let notebook = if is_notebook(&file.path) { draft.code_on_disk(index) } else { String::new() };
        let fixed = splice::apply(&change.after, &file.splices);
        for revision in revisions {
            let in_other_cells = copies_of(&revision, &notebook).saturating_sub(copies_of(&revision, &change.before));
            self.copies_left.push(copies_of(&revision, &fixed) + in_other_cells);
            self.revisions.push(revision);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.revisions.is_empty() && self.advice.is_empty() && !self.corrected_quote
    }

    /// What to tell the agent, now that the files are written. Also gives the revisions that they hold.
    pub fn deliver(self, session: &SessionContext) -> (Answer, Vec<Revision>) {
        let root = self.root.clone();
        let open = Vec::from_iter(self.advice.iter().filter_map(|advice| advice.watched.clone()));
        let (for_agent, written) = self.checked(session, &|path| code_now(&root, path));
        let as_shown =
            |revision: &Revision| Revision { path: session.shown(&root, &revision.path), ..revision.clone() };
        let shown: Vec<Revision> = written.iter().map(as_shown).collect();
        if !shown.is_empty() || !open.is_empty() {
            let _ = session.state.update(|state| {
                state.news.add(&shown, open);
                state.memory.note_revisions(shown);
            });
        }
        let for_agent = Vec::from_iter((!for_agent.is_empty()).then_some(for_agent));
        (Answer { for_agent, ..Answer::default() }, written)
    }

    /// The text for the agent, and the revisions that did reach the disk. `read` gives a file's text now.
    pub fn checked(self, session: &SessionContext, read: &dyn Fn(&str) -> Option<String>) -> (String, Vec<Revision>) {
        let (mut changes, mut undone, mut written) = (Vec::new(), Vec::new(), Vec::new());
        let mut file: Option<(String, String)> = None;
        for (revision, copies_left) in self.revisions.into_iter().zip(self.copies_left) {
            if file.as_ref().is_none_or(|(path, _)| *path != revision.path) {
                file = Some((revision.path.clone(), read(&revision.path).unwrap_or_default().replace("\r\n", "\n")));
            }
            let text = file.as_ref().map_or("", |(_, text)| text);
            let place = format!("- {}:{}", printable_line(&session.shown(&self.root, &revision.path)), revision.line);
            match on_disk(&revision, copies_left, text) {
                OnDisk::AsSent => undone.push(format!("{place} {}", quoted(&revision.sent))),
                state => {
                    changes.push(describe(&place, &revision, state == OnDisk::Reformatted));
                    written.push(revision);
                }
            }
        }
        let section =
            |heading: &str, lines: &[String]| (!lines.is_empty()).then(|| format!("{heading}\n{}", listed(lines)));
        let sections = [
            self.corrected_quote
                .then(|| "Your edit quoted a comment that we had changed; the quote was corrected.".to_owned()),
            section(
                "We changed these comments, so quote the file as it is now. One that you put back by itself stays.",
                &changes,
            ),
            section("We changed these comments, but something else put them back as you sent them.", &undone),
            (!self.advice.is_empty()).then(|| advice::listed(&self.advice, advice::MAX_IN_NOTE)),
        ];
        let text = sections.into_iter().flatten().collect::<Vec<_>>().join("\n");
        (if text.is_empty() { text } else { format!("comment-judge: {text}") }, written)
    }
}

fn on_disk(revision: &Revision, copies_left: usize, text: &str) -> OnDisk {
    let written = revision.written.replace("\r\n", "\n");
    if copies_of(revision, text) > copies_left {
        OnDisk::AsSent
    } else if without_whitespace(&written).is_empty() || text.contains(written.trim_end()) {
        OnDisk::AsAmended
    } else {
        OnDisk::Reformatted
    }
}

fn describe(place: &str, revision: &Revision, reformatted: bool) -> String {
    let what = |comment: &Revised| {
        format!("{} {}", if comment.action == Action::Remove { "removed" } else { "rewrote" }, quoted(&comment.text))
    };
    let changes = revision.comments.iter().map(what).collect::<Vec<_>>().join(", ");
    if reformatted {
        format!("{place} {changes}; a formatter then changed these lines, so read them before you quote them")
    } else if revision.comments.iter().all(|comment| comment.action == Action::Remove) {
        format!("{place} {changes}")
    } else {
        format!("{place} {changes}; it now reads:\n{}", fenced(&revision.written))
    }
}
