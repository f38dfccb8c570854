//! What the agent and the person are told about an edit.

use std::path::Path;

use super::draft::Draft;
use crate::agent::state::{Memory, Note};
use crate::agent::{Answer, SessionContext};
use crate::edit::notebook::{self, is_notebook};
use crate::engine::{FileReview, Finding};
use crate::fix::{Action, Refusal, Revised, Revision};
use crate::rules::Rule;
use crate::system::files::read_source;
use crate::text::escape::{fenced, printable_line};
use crate::text::words::{on_one_line, without_whitespace};
use crate::text::{clip, counted, splice};

const MAX_LISTED: usize = 30;
const MAX_FILES_NAMED: usize = 3;
const MAX_QUOTED_CHARS: usize = 120;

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

pub fn quoted(comment: &str) -> String {
    format!("`{}`", printable_line(&clip(&on_one_line(comment), MAX_QUOTED_CHARS)))
}

/// One line for each finding of a judge that `is_told`. `root` is that of their project.
pub fn suggestions<'a>(
    session: &SessionContext,
    root: &Path,
    findings: impl IntoIterator<Item = &'a Finding>,
    is_told: impl Fn(&Finding) -> bool,
) -> Vec<String> {
    let told = findings
        .into_iter()
        .filter(|finding| finding.rule != Rule::Placeholder && !finding.rule.is_about_the_change() && is_told(finding));
    told.map(|finding| suggestion(&session.shown(root, &finding.at.path), finding)).collect()
}

fn suggestion(path: &str, finding: &Finding) -> String {
    let advice = match (finding.action(), finding.wording(), finding.refusal) {
        (_, _, Some(Refusal::OldComment)) => "restore its earlier wording, or reword it".to_owned(),
        (_, _, Some(Refusal::OldLines)) => "reword or drop what you added to it, and leave its old lines".to_owned(),
        (_, _, Some(Refusal::OnlyStatement)) => {
            "make it say what the name does not, or put `pass` or `...` in its place".to_owned()
        }
        (Action::Rewrite, Some(text), _) => format!("write instead: {}", printable_line(text)),
        (Action::Rewrite, None, _) if !finding.rule.is_about_wording() => finding.rule.definition().help.to_owned(),
        (Action::Rewrite, None, _) => {
            "reword it to say only what will still be true and useful in a year, or drop it".to_owned()
        }
        _ => "remove it".to_owned(),
    };
    let advice = match &finding.caution {
        Some(caution) => {
            format!("left, because {}; if that does no harm, {advice}", printable_line(&caution.to_string()))
        }
        None => advice,
    };
    let (path, line, comment) = (printable_line(path), finding.at.line, quoted(&finding.at.comment));
    format!("- {path}:{line} {comment}: {advice} ({}) [{}]", finding.message.trim_end_matches('.'), finding.rule.name())
}

/// What a file holds on disk. Of a notebook, that is the code of its cells.
pub fn code_now(root: &Path, path: &str) -> Option<String> {
    Some(notebook::code_in(path, read_source(&root.join(path)).ok()??))
}

pub fn listed(lines: &[String]) -> String {
    let more = (lines.len() > MAX_LISTED)
        .then(|| format!("- and {} more; read the file before you quote from it", lines.len() - MAX_LISTED));
    lines.iter().take(MAX_LISTED).cloned().chain(more).collect::<Vec<_>>().join("\n")
}

pub fn rejection(suggestions: &[String], nothing_left: bool) -> String {
    let why =
        if nothing_left { "it adds nothing but comments that would be removed" } else { "these comments need you" };
    format!(
        "comment-judge: this edit was not written, because {why}:\n{}\nSend it again with them changed. If you send the same comments again, they go through as they are.",
        listed(suggestions)
    )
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
        self.revisions.is_empty() && self.suggestions.is_empty() && !self.corrected_quote
    }

    /// What to tell the agent and the person, now that the files are written. Also gives the revisions that they hold.
    pub fn deliver(self, session: &SessionContext) -> (Answer, Vec<Revision>) {
        let root = self.root.clone();
        let (for_agent, written) = self.checked(session, &|path| code_now(&root, path));
        let as_shown =
            |revision: &Revision| Revision { path: session.shown(&root, &revision.path), ..revision.clone() };
        let shown: Vec<Revision> = written.iter().map(as_shown).collect();
        let mut answer = Answer { notices: Vec::from_iter(notice(session, &shown)), ..Answer::default() };
        if !for_agent.is_empty() {
            answer.for_agent.push(for_agent);
        }
        if !shown.is_empty() {
            let _ = Memory::update(&session.state, |memory| memory.note_revisions(shown));
        }
        (answer, written)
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
        let section = |heading: &str, lines: &[String]| {
            (!lines.is_empty()).then(|| format!("comment-judge: {heading}\n{}", listed(lines)))
        };
        let sections = [
            self.corrected_quote.then(|| {
                "comment-judge: your edit quoted a comment that we had changed earlier; the quote was corrected."
                    .to_owned()
            }),
            section(
                "the file differs from what you sent, in comments only. Quote it as it is now. A comment that you put back in an edit of its own stays.",
                &changes,
            ),
            section(
                "we changed these comments, but something else put them back; the file holds them as you sent them.",
                &undone,
            ),
            section("written as you sent it. Suggestions:", &self.suggestions),
        ];
        (sections.into_iter().flatten().collect::<Vec<_>>().join("\n"), written)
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

/// The person's line.
fn notice(session: &SessionContext, revisions: &[Revision]) -> Option<String> {
    let mut paths: Vec<&str> = revisions.iter().map(|revision| revision.path.as_str()).collect();
    paths.dedup();
    let files = match paths[..] {
        [first, ..] if paths.len() > MAX_FILES_NAMED => {
            format!("{first} and {}", counted(paths.len() - 1, "other file"))
        }
        _ => paths.join(", "),
    };
    let (tally, command) = (tally(revisions)?, session.changes_command());
    Some(printable_line(&format!("{tally} in {files}; see {command} or `comment-judge last`")))
}

/// "2 comments removed, 1 rewritten".
fn tally(revisions: &[Revision]) -> Option<String> {
    let count = |action| {
        revisions.iter().flat_map(|revision| &revision.comments).filter(|comment| comment.action == action).count()
    };
    match (count(Action::Remove), count(Action::Rewrite)) {
        (0, 0) => None,
        (removed, 0) => Some(format!("{} removed", counted(removed, "comment"))),
        (0, rewritten) => Some(format!("{} rewritten", counted(rewritten, "comment"))),
        (removed, rewritten) => Some(format!("{} removed, {rewritten} rewritten", counted(removed, "comment"))),
    }
}
