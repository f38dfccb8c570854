//! Where an agent may have taken a comment from. Agents move code in two calls, and its comments are old in both.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread::{Builder, JoinHandle};

use super::draft::Draft;
use crate::agent::tracker::FileTracker;
use crate::agent::{Call, SessionContext};
use crate::edit::{FileChange, notebook};
use crate::project::Project;
use crate::project::git::versions;
use crate::project::settings::{Mode, When};
use crate::review::memory::Memory;
use crate::review::skipping::{self, FilePolicy};
use crate::review::{Review, decided};
use crate::shell::Access;
use crate::syntax::origin::{self, Origin};
use crate::syntax::{Protection, Skip, skip};
use crate::system::{files, paths};

const REPORTED: [Protection; 2] = [Protection::Placeholder, Protection::MarkedKeep];
const MOST_FILES_SEARCHED: usize = 200;
/// More than this from one command is a search, not a reading of code that may move.
const MOST_READS_COPIED: usize = 20;

/// What git holds of the files to which an edit may add comments.
struct Committed {
    paths: Vec<String>,
    lookup: Option<JoinHandle<Vec<Vec<String>>>>,
}

impl Committed {
    /// Where a comment is plainly being added, git is read while the files are parsed.
    fn prepare(session: &SessionContext, draft: &Draft) -> Self {
        let changes = draft.changes.iter().filter(|change| change.may_add_comments());
        let paths: Vec<String> = changes.map(|change| session.relative(&change.path)).collect();
        let mut lookup = None;
        if draft.changes.iter().any(FileChange::adds_comment_line) {
            let (root, paths) = (session.root.clone(), paths.clone());
            lookup = Builder::new().spawn(move || versions::committed_versions(&root, &paths)).ok();
        }
        Self { paths, lookup }
    }

    fn by_path(self, root: &Path) -> HashMap<String, Vec<String>> {
        let found = self.lookup.and_then(|lookup| lookup.join().ok());
        let texts = found.unwrap_or_else(|| versions::committed_versions(root, &self.paths));
        self.paths.into_iter().zip(texts).collect()
    }
}

/// The comments that `draft` adds, without those that are protected or came from somewhere else.
pub fn new_comments(session: &SessionContext, project: &Project, draft: &Draft) -> Review {
    let committed = Committed::prepare(session, draft);
    let mut review = draft.review(project, &|path| session.relative(path));
    review.drop_where(|comment| comment.protection.filter(|why| !REPORTED.contains(why)));
    if review.comments().next().is_some() {
        let memory =
            if project.settings.rules.vary_by_path() { Memory::read(&session.state) } else { Memory::default() };
        let origins = gather(session, draft, &review, committed);
        let old = review.take_old(project, &origins, &|comment| memory.wrote_under_other_rules(comment, project));
        // A check cannot know all that the agent has read, and would take a copied comment for a new one.
        decided::note_approved(project, old.iter().map(|comment| (comment.path.as_str(), comment.text.as_str())));
    }
    review
}

/// The texts that the comments of `review`, which was made from `draft`, may have come from.
fn gather(session: &SessionContext, draft: &Draft, review: &Review, committed: Committed) -> Vec<Origin> {
    let mut origins = Vec::new();
    let mut committed = committed.by_path(&session.root);
    for file in &review.files {
        let now = draft.code_on_disk(file);
        for text in committed.remove(&file.path).unwrap_or_default() {
            origins.push(Origin::lost_between(&notebook::code_in(&file.path, text), &now));
        }
        // Between conflict markers, a grammar may miss a comment.
        origins.push(if now.contains("<<<<<<< ") { Origin::source(now) } else { Origin::merely_seen(now) });
    }
    let new_files: Vec<PathBuf> = (draft.changes.iter().filter(|change| !change.existed))
        .map(|change| paths::real(&session.absolute(&change.path)))
        .collect();
    let unread = draft.files.iter().filter(|(_, text)| text.is_err()).map(|(path, _)| session.absolute(path));
    for path in files::namesakes(&new_files).into_iter().chain(unread) {
        origins.extend(files::read_in_any_encoding(&path).map(Origin::source));
    }
    let mut written = Vec::new();
    for change in draft.changes.iter().filter(|_| draft.is_written) {
        written.push(paths::real(Path::new(&change.path)));
        origins.push(Origin::merely_seen(change.before.clone()));
    }
    let is_worth_searching = origin::is_worth_searching(review.comments().map(|reviewed| &reviewed.comment));
    origins.retain(&is_worth_searching);
    let is_by_turn = session.project().is_ok_and(|project| project.settings.when == When::Turn);
    let tracker = FileTracker(&session.state);
    let latest = tracker.known().into_iter().rev().filter(|path| may_be_read(path)).take(MOST_FILES_SEARCHED);
    for (path, stored) in latest.map(|path| (path.clone(), path)).chain(tracker.copies()) {
        // What is written already would be taken for its own origin, and so would a copy made during its turn.
        if written.contains(&path) && (stored == path || is_by_turn) {
            continue;
        }
        let Some(text) = files::read_in_any_encoding(&stored) else { continue };
        let text = notebook::code_in(&path.to_string_lossy(), text);
        // The file itself before it was deleted, or the one that is being ported.
        let is_namesake = new_files.iter().any(|new| new.file_stem() == path.file_stem());
        let is_source = is_namesake || text.contains(char::REPLACEMENT_CHARACTER);
        let origin = if is_source { Origin::source(text) } else { Origin::merely_seen(text) };
        origins.extend(Some(origin).filter(&is_worth_searching));
    }
    origins
}

fn may_be_read(path: &Path) -> bool {
    skip::by_name(&path.to_string_lossy()) != Some(Skip::Credentials)
}

/// Copies what an edit is about to take comments from.
pub fn keep_what_leaves(session: &SessionContext, draft: &Draft) {
    for change in draft.changes.iter().filter(|change| change.may_lose_comments()) {
        let path = session.absolute(&change.path);
        if may_copy(session, &path) {
            let _ = FileTracker(&session.state).keep_copy(&path, &change.before);
        }
    }
}

/// Copies what a call has shown the agent, since a later command may delete it.
pub fn keep_what_was_read(session: &SessionContext, call: &Call) {
    let tracker = FileTracker(&session.state);
    let reads = call.effects().iter().filter(|effect| effect.access == Access::Read && !effect.glob);
    for effect in reads.take(MOST_READS_COPIED) {
        let name = effect.path.to_string_lossy();
        let is_code = notebook::is_notebook(&name) || !skipping::is_of_unknown_language(&name);
        if is_code
            && may_copy(session, &effect.path)
            && let Some(text) = files::read_in_any_encoding(&effect.path)
        {
            let _ = tracker.keep_copy(&effect.path, &text);
        }
    }
    for object in objects_shown(call).into_iter().take(MOST_READS_COPIED) {
        let path = session.root.join(object.split_once(':').map_or("", |(_, path)| path));
        if may_copy(session, &path) {
            let _ = tracker.keep_copy(&path, &versions::show(&session.cwd, &[object]));
        }
    }
}

/// The `<commit>:<path>` of each `git show`.
fn objects_shown(call: &Call) -> Vec<String> {
    let mut objects = Vec::new();
    for words in call.shell().map_or(&[][..], |reading| &reading.commands) {
        let shows = words.iter().any(|word| word == "show" || word == "cat-file");
        if shows && words.first().is_some_and(|program| program == "git") {
            objects.extend(words.iter().filter(|word| word.contains(':') && !word.starts_with('-')).cloned());
        }
    }
    objects
}

/// What the user keeps from the judge stays out of our state too.
pub fn may_copy(session: &SessionContext, path: &Path) -> bool {
    let Ok(project) = session.project() else { return false };
    let is_private = |reason| matches!(reason, Some(Skip::Credentials | Skip::Ignored));
    let path = paths::relative(&session.root, path);
    project.settings.mode != Mode::Off
        && !is_private(project.skip(&path, true, true))
        && !is_private(project.skip_target(&path))
}
