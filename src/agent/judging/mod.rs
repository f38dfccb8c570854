//! What the two drivers of a session share: an edit or a write goes to the engine, one project at a time.

mod advice;
mod asking;
mod draft;
mod memory;
mod news;
mod note;
pub mod origins;
pub mod placeholders;
pub mod upkeep;

use std::sync::{Arc, OnceLock};

pub use self::advice::rejection;
use self::asking::ask;
pub use self::asking::{Asked, log};
pub use self::draft::Draft;
pub use self::note::code_now;
use self::origins::SessionOrigins;
use crate::agent::state::Session;
pub use crate::agent::state::{Advice, Memory, Note, TurnNews};
use crate::agent::{Answer, SessionContext};
use crate::edit::FileChange;
use crate::engine::{Decider, Driver, PUT_BACK, asked};
use crate::fix::Refusal;
use crate::project::Project;
use crate::project::decisions::Decisions;
use crate::rules::Rule;
use crate::syntax::origin::Origin;
use crate::syntax::{Comment, Document, Documents, Scope, Skip, Source};
use crate::system::paths;
use crate::text::splice::Splice;
use crate::text::words::without_whitespace;

/// The changes of one call that one project governs.
pub struct Share {
    pub project: Arc<Project>,
    /// Their paths as the call spells them.
    paths: Vec<String>,
}

/// Leaves out the files that nobody may judge, with a warning where that is for a fault in the settings.
pub fn shares(session: &SessionContext, changes: &[FileChange]) -> (Vec<Share>, Answer) {
    let (mut shares, mut warnings) = (Vec::<Share>::new(), Vec::new());
    for change in changes {
        let file = session.absolute(&change.path);
        let with_keep_file = |project: Arc<Project>| project.keep_file().map(|_| Arc::clone(&project));
        match session.project_of(&file).and_then(|project| project.map(with_keep_file).transpose()) {
            Ok(None) => {}
            Ok(Some(_)) if session.host.denies(&file) => tracing::info!("skipped {}: the host denies it", change.path),
            Ok(Some(project)) => match shares.iter_mut().find(|share| share.project.root == project.root) {
                Some(share) => share.paths.push(change.path.clone()),
                None => shares.push(Share { project, paths: vec![change.path.clone()] }),
            },
            Err(failure) => warnings.push(failure),
        }
    }
    (
        shares,
        session.warn_once(warnings.iter().map(|failure| format!("comments are not judged: {}", failure.one_line()))),
    )
}

impl Share {
    pub fn holds(&self, change: &FileChange) -> bool {
        self.paths.contains(&change.path)
    }

    /// One for each of `changes`. Those of other projects only show which comments moved.
    pub fn documents(
        &self,
        session: &SessionContext,
        changes: &[FileChange],
        scope_of: impl Fn(&FileChange) -> Scope,
    ) -> Documents<'static> {
        let document = |change: &FileChange| {
            let (project, is_held) = (&self.project, self.holds(change));
            let path = paths::relative(&project.root, &session.absolute(&change.path));
            let scope = if is_held { scope_of(change) } else { Scope::Unwanted };
            let mut document = project.document(&path, change.before.clone(), change.after.clone(), scope);
            let skip = || project.skip(&path, change.existed, false).or_else(|| project.skip_target(&path));
            document.skip = if is_held { skip() } else { Some(Skip::Ignored) };
            document.language = change.language;
            document
        };
        Documents::held(changes.iter().map(document).collect())
    }
}

/// Answers the engine from what the session has seen and decided.
pub struct SessionDriver<'a> {
    session: &'a SessionContext<'a>,
    project: &'a Project,
    draft: &'a Draft,
    documents: &'a Documents<'a>,
    origins: SessionOrigins<'a>,
    /// For files on disk, whether a comment is the agent's own work.
    pub is_the_agents: &'a (dyn Fn(&Comment) -> bool + Sync),
    state: OnceLock<Arc<Session>>,
    restored: OnceLock<Decisions>,
    /// The session's present task, unless it is set beforehand.
    pub task: OnceLock<Option<String>>,
}

impl<'a> SessionDriver<'a> {
    pub fn new(
        session: &'a SessionContext<'a>,
        project: &'a Project,
        draft: &'a Draft,
        documents: &'a Documents,
    ) -> Self {
        Self {
            session,
            project,
            draft,
            documents,
            origins: SessionOrigins::new(session, project, draft, documents),
            is_the_agents: &|_| true,
            state: OnceLock::new(),
            restored: OnceLock::new(),
            task: OnceLock::new(),
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.state.get_or_init(|| self.session.state.read()).memory
    }

    /// The author has the last word, if it says so in an edit that leaves the code alone.
    fn is_put_back(&self, comment: &Comment) -> bool {
        let code = |source: &Source| without_whitespace(&source.code_in(0..source.text.len()));
        let keeps_the_code = |document: &Document| document.old_source().map(code) == document.new_source().map(code);
        let mut documents = self.documents.as_slice().unwrap_or_default().iter();
        self.memory().has_changed(&self.session.shown(&self.project.root, &comment.path), comment)
            && documents.find(|document| document.path == comment.path).is_some_and(keeps_the_code)
    }

    /// Gets verdicts from the session's judge, but for those that a rejected call was given before.
    pub fn ask(&self, comments: &[&Comment]) -> Asked {
        ask(self.session, self.project, self.memory(), self.task(), comments)
    }
}

impl Driver for SessionDriver<'_> {
    fn origins(&self, file: usize, comments: &[Comment]) -> Vec<Origin> {
        self.origins.of(file, comments)
    }

    fn is_known_to_be_new(&self, comment: &Comment) -> bool {
        self.project.settings.rules.vary_by_path() && self.memory().wrote_under_other_rules(comment, self.project)
    }

    fn exemption(&self, comment: &Comment) -> Option<&'static str> {
        let restored = || self.restored.get_or_init(|| Decisions::read(Decider::Person, &self.project.root));
        if !(self.is_the_agents)(comment) {
            Some("its words are not in what the agent sent")
        } else if comment.protection.is_some() {
            None
        } else if self.is_put_back(comment) {
            Some(PUT_BACK)
        } else if self.memory().is_settled(comment) {
            Some("this session has settled it")
        } else {
            restored().hold(&comment.path, &comment.text).then(|| Decider::Person.reason())
        }
    }

    fn task(&self) -> Option<&str> {
        self.task.get_or_init(|| self.session.task()).as_deref()
    }

    fn waives(&self, rule: Rule) -> bool {
        let prompts = || Vec::from_iter(self.session.prompts().into_iter().map(|prompt| prompt.text));
        rule == Rule::LostReason && asked::wants_comments_gone(&prompts())
    }

    fn can_write(&self, splices: &[&[Splice]]) -> Result<(), Refusal> {
        if self.draft.is_written { Ok(()) } else { self.draft.amended(splices).map(drop) }
    }
}
