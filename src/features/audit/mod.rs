//! Reviews every comment in a scope, old ones too. `docs/audit.md` describes it for users.

mod guidance;
mod inventory;
mod meaning;
mod references;
mod scope;
mod summary;
pub mod tool;

use std::sync::Mutex;
use std::time::Instant;

use self::guidance::Guidance;
use self::inventory::Inventory;
pub use self::scope::AuditRequest;
use self::scope::Selection;
use crate::engine::{self, Decider, Driver, Fixing, Job, Judging, Questions, Review};
use crate::models::{Effort, Judge, Progress};
use crate::project::Project;
use crate::project::decisions::Decisions;
use crate::project::fixing::Fixed;
use crate::project::log::{PendingRecord, Record};
use crate::project::settings::SettingOverrides;
use crate::project::surroundings::ProjectSurroundings;
use crate::rules::Rule;
use crate::rules::rot::citation::{Citation, DeadCitation};
use crate::syntax::{Comment, Document, Documents, Skip};
use crate::system::failure::Result;
use crate::system::files;
use crate::system::threads::lock;

pub const MAX_CALLS_UNASKED: usize = 50;

/// The files of an audit, ready to be read.
pub struct Audit {
    pub project: Project,
    inventory: Inventory,
    selection: Selection,
}

pub struct AuditOptions<'a> {
    pub fixing: Fixing,
    pub lists_comments: bool,
    /// Empty means all rules.
    pub selected: &'a [Rule],
    pub progress: &'a dyn Progress,
    /// Is told the cost of more than [`MAX_CALLS_UNASKED`] model calls, and fails unless the user agrees.
    pub consent: &'a dyn Fn(&str) -> Result<()>,
}

pub struct Audited<'a> {
    pub warnings: Vec<String>,
    /// What kept the audit from being whole.
    pub problems: Vec<String>,
    pub documents: Documents<'a>,
    pub review: Review,
    /// Set by the caller who writes the fixes.
    pub fixed: Option<Fixed>,
    is_of_changes: bool,
    judge: String,
    record: Option<PendingRecord>,
}

impl Audited<'_> {
    /// Writes the log, if the settings ask for one. A failure is given, and joins the warnings.
    pub fn log(&mut self) -> Option<&String> {
        self.warnings.push(self.record.take()?.append(&self.review, self.fixed.as_ref()).err()?.one_line());
        self.warnings.last()
    }
}

impl Audit {
    pub fn find(request: &AuditRequest, overrides: &SettingOverrides) -> Result<Self> {
        let project = Project::open(&request.root()?, overrides)?;
        let inventory = Inventory::scan(&project.root);
        let selection = request.select(&project, &inventory)?;
        Ok(Self { project, inventory, selection })
    }

    /// The caller ends it with [`Audited::log`].
    pub fn run(&self, judge: &Judge, options: &AuditOptions) -> Result<Audited<'_>> {
        let (started, Project { root, settings, .. }) = (Instant::now(), &self.project);
        let driver = AuditDriver {
            audit: self,
            progress: options.progress,
            restored: Decisions::read(Decider::Person, root),
            warnings: Mutex::new(self.project.warnings()?),
        };
        let documents = Documents::streamed(self.selection.files.len(), Vec::new(), |index| self.load(index));
        let documents = if judge.as_model().is_some() { documents.read_at_once() } else { documents };
        let surroundings = ProjectSurroundings::new(root, None);
        let job = Job {
            driver: &driver,
            is_on_disk: true,
            fixing: options.fixing,
            selected: options.selected,
            lists_comments: options.lists_comments || settings.log.is_some(),
            ..self.project.job(&documents, &surroundings)
        };
        let mut asked = Ok(None);
        let mut ask = |questions: Questions| {
            let ruling = judge.as_model().map(|model| meaning::ask(self, model, &questions.comments, options));
            let (verdicts, effort) = match ruling.transpose() {
                Ok(Some(ruling)) => (ruling.answers, Ok(Some(ruling.effort))),
                other => (Vec::new(), other.map(|_| None)),
            };
            asked = effort;
            verdicts
        };
        options.progress.start("Reading", documents.count());
        let review =
            engine::review(&job, if judge.as_model().is_some() { Judging::Ask(&mut ask) } else { Judging::Builtin });
        let effort = asked?.unwrap_or_else(|| Effort { latency: started.elapsed(), ..Effort::default() });

        let mut warnings = lock(&driver.warnings).clone();
        let guidance = Guidance::for_files(&self.project, review.paths_with_open_comments());
        warnings.extend(judge.unfollowed_rules(&guidance.with_own_rules()));
        warnings.extend(guidance.files.warnings.into_iter().filter(|_| judge.as_model().is_some()));
        let problems = effort.problems(review.counts().unjudged);
        let record = Record { error: problems.first().cloned(), ..effort.record("audit", &judge.name(), None) };
        let record = settings.log.as_ref().map(|path| PendingRecord::new(path, &review, record));
        Ok(Audited {
            warnings,
            problems,
            documents,
            review,
            fixed: None,
            is_of_changes: self.selection.is_of_changes,
            judge: judge.name(),
            record,
        })
    }

    fn load(&self, index: usize) -> Document {
        let file = &self.selection.files[index];
        let read = || files::read_source(&self.project.root.join(&file.path))?.ok_or(Skip::Unreadable);
        let text = file.skip.map_or_else(read, Err);
        let skip = text.as_ref().err().copied();
        let mut document = self.project.document(&file.path, String::new(), text.unwrap_or_default(), file.scope);
        document.skip = skip.or(document.skip);
        document
    }
}

struct AuditDriver<'a> {
    audit: &'a Audit,
    progress: &'a dyn Progress,
    restored: Decisions,
    warnings: Mutex<Vec<String>>,
}

impl Driver for AuditDriver<'_> {
    fn exemption(&self, comment: &Comment) -> Option<&'static str> {
        let is_restored = comment.protection.is_none() && self.restored.hold(&comment.path, &comment.text);
        is_restored.then(|| Decider::Person.reason())
    }

    fn dead_citations(&self, citations: Vec<(usize, Citation)>) -> Vec<(usize, DeadCitation)> {
        let mut warnings = Vec::new();
        let dead = references::dead(&self.audit.inventory, &self.audit.selection, citations, &mut warnings);
        lock(&self.warnings).extend(warnings);
        dead
    }

    fn file_done(&self) {
        self.progress.advance(1);
    }
}
