//! Where an agent may have taken a comment from. Agents move code in two calls, and its comments are old in both.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::thread::{Builder, JoinHandle};

use super::draft::Draft;
use crate::agent::state::SavedText;
use crate::agent::{Call, SessionContext};
use crate::edit::notebook;
use crate::project::git::versions;
use crate::project::settings::When;
use crate::project::{Project, skipping};
use crate::shell::Access;
use crate::syntax::origin::{self, Origin};
use crate::syntax::{Comment, Documents, Protection, Scope, Skip, skip};
use crate::system::{files, paths, threads};
use crate::text::contains;

/// The protected comments that we tell someone of, so that it matters whether they are new.
const REPORTED: [Protection; 2] = [Protection::Placeholder, Protection::MarkedKeep];
const MAX_SEARCHED_FILES: usize = 200;
const MIN_FOR_THREADS: usize = 32;
/// More than this from one command is a search, not a reading of code that may move.
const MAX_READS_COPIED: usize = 20;

/// For each of a draft's files, its texts in git.
type Committed = Vec<Vec<String>>;

pub struct SessionOrigins<'a> {
    session: &'a SessionContext<'a>,
    project: &'a Project,
    draft: &'a Draft,
    /// The files that may gain comments: their indices, and their paths in the project.
    files: (Vec<usize>, Vec<String>),
    lookup: Mutex<Option<JoinHandle<Committed>>>,
    committed: OnceLock<Committed>,
    /// The draft's other files, and those beside new ones.
    beside: OnceLock<Vec<Origin>>,
}

impl<'a> SessionOrigins<'a> {
    /// Where a comment is plainly being added, git is read while the files are parsed.
    pub fn new(session: &'a SessionContext<'a>, project: &'a Project, draft: &'a Draft, documents: &Documents) -> Self {
        let documents = documents.as_slice().unwrap_or_default().iter().enumerate();
        let gaining = documents.filter(|(_, document)| document.scope == Scope::NewComments && document.skip.is_none());
        let files: (Vec<usize>, Vec<String>) = gaining.map(|(index, document)| (index, document.path.clone())).unzip();
        let mut lookup = None;
        if files.0.iter().any(|&index| draft.changes[index].adds_comment_line()) {
            let (root, paths) = (project.root.clone(), files.1.clone());
            lookup = Builder::new().spawn(move || versions::committed_versions(&root, &paths)).ok();
        }
        Self {
            session,
            project,
            draft,
            files,
            lookup: Mutex::new(lookup),
            committed: OnceLock::new(),
            beside: OnceLock::new(),
        }
    }

    /// The texts that `comments`, which the draft's change at `index` adds, may have come from.
    pub fn of(&self, index: usize, comments: &[Comment]) -> Vec<Origin> {
        let sought = || comments.iter().filter(|comment| comment.protection.is_none_or(|why| REPORTED.contains(&why)));
        let Some(first) = sought().next() else { return Vec::new() };
        let now = self.draft.code_on_disk(index);
        let lost_since = |text: &String| Origin::lost_between(&notebook::code_in(&first.path, text.clone()), &now);
        let position = self.files.0.iter().position(|file| *file == index);
        let change = &self.draft.changes[index];
        // A command may write a file and commit it. No fix follows while the index holds that text.
        let is_own_commit = |text: &String| {
            self.draft.is_written && *text == change.after && versions::is_staged(&self.project.root, &first.path, text)
        };
        let committed = position.iter().flat_map(|&at| &self.committed()[at]).filter(|text| !is_own_commit(text));
        let mut origins: Vec<Origin> = committed.map(lost_since).collect();
        origins.push(on_disk(now));
        let is_worth_searching = origin::is_worth_searching(sought());
        origins.extend(self.beside.get_or_init(|| self.read_beside()).iter().cloned());
        origins.retain(|origin| origin.is_source || is_worth_searching(&origin.text));
        origins.extend(self.read_seen(is_worth_searching));
        origins
    }

    fn committed(&self) -> &Committed {
        self.committed.get_or_init(|| {
            let found = self.lookup.lock().ok().and_then(|mut lookup| lookup.take()?.join().ok());
            found.unwrap_or_else(|| versions::committed_versions(&self.project.root, &self.files.1))
        })
    }

    fn new_files(&self) -> Vec<PathBuf> {
        let new = self.draft.changes.iter().filter(|change| !change.existed);
        new.map(|change| paths::real(&self.session.absolute(&change.path))).collect()
    }

    fn read_beside(&self) -> Vec<Origin> {
        let Self { session, draft, .. } = self;
        let unread = draft.files.iter().filter(|(_, text)| text.is_err()).map(|(path, _)| session.absolute(path));
        let beside = files::namesakes(&self.new_files()).into_iter().chain(unread);
        let mut origins: Vec<Origin> =
            beside.filter_map(|path| files::read_in_any_encoding(&path)).map(Origin::source).collect();
        if draft.changes.len() > 1 {
            origins.extend(draft.changes.iter().map(|change| Origin::merely_seen(change.before.clone())));
        }
        origins
    }

    /// What the session has read or lost. That can be megabytes, of which few texts are worth keeping.
    fn read_seen(&self, is_worth_searching: impl Fn(&str) -> bool + Sync) -> Vec<Origin> {
        let (Self { session, draft, .. }, new_files, state) = (self, self.new_files(), self.session.state.read());
        let own: Vec<PathBuf> =
            draft.changes.iter().map(|change| paths::real(&session.absolute(&change.path))).collect();
        // The draft's own files are read already, and once written they would be taken for their own origin.
        let latest = state.known_files.iter().rev().filter(|path| may_be_read(path) && !own.contains(path));
        let latest = Vec::from_iter(latest.take(MAX_SEARCHED_FILES));
        // A copy that was made during the turn holds the turn's comments too.
        let is_of_turn = |path| draft.is_written && self.project.settings.when == When::Turn && own.contains(path);
        let copies = state.copies.iter().filter(|(path, _)| !is_of_turn(path)).map(|(path, saved)| (path, Some(saved)));
        let texts = Vec::from_iter(latest.iter().map(|&path| (path, None)).chain(copies));
        let state = &session.state;
        let read = |&(path, copy): &(&PathBuf, Option<&SavedText>)| {
            let holder = match copy {
                None => path.clone(),
                Some(saved) if latest.contains(&path) && state.is_unchanged(path, saved) => return None,
                Some(saved) => state.file_of(saved)?,
            };
            let text = notebook::code_in(&path.to_string_lossy(), files::read_in_any_encoding(&holder)?);
            // The file itself before it was deleted, or the one that is being ported.
            let is_namesake = new_files.iter().any(|new| new.file_stem() == path.file_stem());
            if is_namesake || contains(&text, "\u{fffd}") {
                return Some(Origin::source(text));
            }
            is_worth_searching(&text).then(|| Origin::merely_seen(text))
        };
        threads::map(&texts, MIN_FOR_THREADS, read).into_iter().flatten().collect()
    }
}

/// Between conflict markers, a grammar may miss a comment.
fn on_disk(text: String) -> Origin {
    if text.contains("<<<<<<< ") { Origin::source(text) } else { Origin::merely_seen(text) }
}

fn may_be_read(path: &Path) -> bool {
    skip::by_name(&path.to_string_lossy()) != Some(Skip::Credentials)
}

/// Copies what an edit is about to take comments from.
pub fn keep_what_leaves(session: &SessionContext, draft: &Draft) {
    for change in draft.changes.iter().filter(|change| change.may_lose_comments()) {
        let path = session.absolute(&change.path);
        if may_copy(session, &path) && !session.host.denies(&path) {
            let _ = session.state.keep_copy(&path, &change.before);
        }
    }
}

/// Copies what a call has shown the agent, since a later command may delete it.
pub fn keep_what_was_read(session: &SessionContext, call: &Call) {
    let reads = call.effects().iter().filter(|effect| effect.access == Access::Read && !effect.glob);
    for effect in reads.take(MAX_READS_COPIED) {
        let name = effect.path.to_string_lossy();
        let is_code = notebook::is_notebook(&name) || !skipping::is_of_unknown_language(&name);
        if is_code
            && may_copy(session, &effect.path)
            && let Some(text) = files::read_in_any_encoding(&effect.path)
        {
            let _ = session.state.keep_copy(&effect.path, &text);
        }
    }
    for object in objects_shown(call).into_iter().take(MAX_READS_COPIED) {
        let path = session.root.join(object.split_once(':').map_or("", |(_, path)| path));
        if may_copy(session, &path) {
            let _ = session.state.keep_copy(&path, &versions::show(&session.cwd, &[object]));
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
pub fn may_copy(session: &SessionContext, file: &Path) -> bool {
    let Ok(Some(project)) = session.project_of(file) else { return false };
    let is_private = |reason| matches!(reason, Some(Skip::Credentials | Skip::Ignored));
    let path = paths::relative(&project.root, file);
    !is_private(project.skip(&path, true, true)) && !is_private(project.skip_target(&path))
}

/// Whether a message may quote what `file` holds. The agent may have been denied the file, and be after just that.
pub fn may_quote(session: &SessionContext, file: &Path) -> bool {
    session.host.abilities().requires_reading_first || session.state.read().known_files.contains(&paths::real(file))
}
