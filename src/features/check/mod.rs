//! Reviewing every comment that a branch adds.

mod decided;
mod gather;
mod summary;
pub mod tool;
pub mod verify;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use self::gather::Gathered;
use crate::engine::{self, Decider, Driver, Fixing, Job, Judging, Questions, Review, Upkeep};
use crate::models::{Effort, Judge, JudgeContext, Progress, Waiting};
use crate::project::decisions::Decisions;
use crate::project::fixing::Fixed;
use crate::project::git::{self, Repository, Side};
use crate::project::log::PendingRecord;
use crate::project::settings::SettingOverrides;
use crate::project::surroundings::ProjectSurroundings;
use crate::project::written_rules::WrittenRules;
use crate::project::{Project, skipping};
use crate::rules::{Rule, RuleTables};
use crate::syntax::origin::Origin;
use crate::syntax::{Comment, Documents, Skip};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

/// What the user asked to have checked.
#[derive(Debug, Clone, Default)]
pub struct BranchRequest {
    pub cwd: PathBuf,
    pub base: Option<String>,
    /// Relative to `cwd`.
    pub paths: Vec<String>,
    pub staged: bool,
}

/// A branch's changes, ready to be judged.
pub struct Branch {
    pub project: Project,
    /// `None` before the first commit.
    pub base: Option<String>,
    gathered: Gathered,
    warnings: Vec<String>,
}

/// What the caller will do with the review.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    /// The command or host, for the log.
    pub by: &'a str,
    pub fixing: Fixing,
    pub lists_comments: bool,
    /// Empty means all rules.
    pub selected: &'a [Rule],
    pub progress: &'a dyn Progress,
}

pub struct Checked<'a> {
    pub branch: &'a Branch,
    pub documents: Documents<'a>,
    pub review: Review,
    pub judge: String,
    pub effort: Effort,
    pub warnings: Vec<String>,
    record: Option<PendingRecord>,
}

impl BranchRequest {
    /// `words` are a ref and paths, as a person types them. The first is a ref if it names a commit, or no file.
    pub fn from_words(cwd: &Path, words: &[String]) -> Result<Self> {
        let mut request = Self { cwd: cwd.to_owned(), paths: words.to_owned(), ..Self::default() };
        if let Some(first) = words.first()
            && (!cwd.join(first).exists() || Repository::open(cwd)?.commit(first).is_ok_and(|commit| commit.is_some()))
        {
            request.base = Some(request.paths.remove(0));
        }
        Ok(request)
    }

    fn paths_from(&self, root: &Path) -> Result<Vec<String>> {
        let mut from_root = Vec::new();
        for typed in &self.paths {
            let absolute = paths::absolute(&self.cwd, typed);
            from_root.push(skipping::typed_path(root, &absolute, typed, "repository")?);
            if !self.staged && absolute.symlink_metadata().is_err() {
                return Err(skipping::no_such_path(typed));
            }
        }
        Ok(from_root)
    }
}

impl Branch {
    /// Reads no source file from the working tree yet.
    pub fn find(request: &BranchRequest, overrides: &SettingOverrides) -> Result<Self> {
        let repository = Repository::open(&request.cwd)?;
        let project = Project::open(&repository.root, overrides)?;
        let mut warnings = project.warnings()?;
        let base = repository.base(request.base.as_deref())?;
        let wanted = request.paths_from(&repository.root)?;
        let side = if request.staged { Side::Index } else { Side::WorkingTree };
        let gathered = Gathered::new(&repository, &project, base.as_deref(), side, &wanted)?;
        warnings.extend(request.staged.then(|| decided::unstaged_entries(&project)).flatten());
        Ok(Self { project, base, gathered, warnings })
    }

    /// For one file whose text will come from an editor. `None` where `check` would never read it.
    pub fn for_editor(file: &Path) -> Result<Option<Self>> {
        let is_read = !skipping::is_of_unknown_language(&file.to_string_lossy()) && !git::checkout::is_ignored(file);
        let Some(root) = paths::repository_top(file).filter(|_| is_read) else { return Ok(None) };
        let repository = Repository::open(root)?;
        let mut project = Project::open(&repository.root, &SettingOverrides::default())?;
        project.keep_file()?;
        // It would gain a record with each keystroke.
        project.settings.log = None;
        let base = repository.base(None).or_else(|_| repository.base(Some("HEAD")))?;
        let path = paths::relative(&project.root, file);
        let mut gathered =
            Gathered::new(&repository, &project, base.as_deref(), Side::WorkingTree, std::slice::from_ref(&path))?;
        gathered.include_unchanged(&project, path);
        Ok(Some(Self { project, base, gathered, warnings: Vec::new() }))
    }

    /// Has `text` judged in place of what `file` holds on disk, and gives its path from the root.
    pub fn take_unsaved(&mut self, file: &Path, text: &str) -> String {
        let path = paths::relative(&self.project.root, file);
        self.gathered.unsaved = Some((path.clone(), text.to_owned()));
        path
    }

    /// The caller ends it with [`Checked::log`].
    pub fn check(&self, judge: &Judge, purpose: Purpose) -> Checked<'_> {
        let (started, Project { root, settings, .. }) = (Instant::now(), &self.project);
        let documents = self.gathered.documents(&self.project);
        let documents = if judge.as_model().is_some() { documents.read_at_once() } else { documents };
        let surroundings = ProjectSurroundings::new(root, self.base.as_deref());
        let decisions = [Decider::Person, Decider::Judge].map(|by| (by, OnceLock::new()));
        let driver = BranchDriver { branch: self, progress: purpose.progress, decisions };
        let job = Job {
            driver: &driver,
            is_on_disk: true,
            fixing: purpose.fixing,
            selected: purpose.selected,
            upkeep: Upkeep::AsGiven,
            lists_comments: purpose.lists_comments || settings.log.is_some(),
            ..self.project.job(&documents, &surroundings)
        };
        let (mut rules, mut effort) = (None, None);
        let mut ask = |Questions { comments, .. }: Questions| {
            let rules = rules.insert(WrittenRules::read(root, comments.iter().map(|comment| comment.path.as_str())));
            let context = JudgeContext::new(settings, None, rules.text.as_deref());
            let ruling = judge.reviewed_verdicts(&comments, context, Waiting::Person(purpose.progress), usize::MAX);
            effort = Some(ruling.effort);
            ruling.answers
        };
        purpose.progress.start("Reading", documents.count());
        let mut review =
            engine::review(&job, if judge.as_model().is_some() { Judging::Ask(&mut ask) } else { Judging::Builtin });

        let rules = rules.unwrap_or_else(|| WrittenRules::read(root, review.paths_with_open_comments()));
        let mut effort = effort.unwrap_or_else(|| Effort { latency: started.elapsed(), ..Effort::default() });
        if let Some(judge) = judge.as_model().filter(|_| effort.failures.is_empty() && review.counts().open() > 0) {
            let waiting = Waiting::Person(purpose.progress);
            effort.add_follow_up(&judge.confirm_losses(&documents, &mut review, |_| true, waiting));
        }
        let mut warnings = [self.warnings.as_slice(), rules.warning.as_slice()].concat();
        if judge.as_model().is_some() {
            warnings.extend(rules.warnings_for_a_model.iter().cloned());
        }
        warnings.extend(judge.unfollowed_rules(&rules.files()));
        let record = effort.record(purpose.by, &judge.name(), rules.text.as_deref());
        let record = settings.log.as_ref().map(|path| PendingRecord::new(path, &review, record));
        Checked { branch: self, documents, review, judge: judge.name(), effort, warnings, record }
    }
}

impl Checked<'_> {
    /// For a review of the index, whose fixes fit only a file that is the same on disk. Drops those of each other file.
    pub fn leave_files_with_unstaged_changes(&mut self) -> Vec<Failure> {
        let mut failures = Vec::new();
        for file in self.review.files.iter_mut().filter(|file| !file.splices.is_empty()) {
            let is_as_staged = match files::read_source(&self.branch.project.root.join(&file.path)) {
                // Writing it will fail with the true cause.
                Err(Skip::Unreadable) => true,
                on_disk => on_disk.ok().flatten().is_some_and(|text| file.is_of(&text)),
            };
            if !is_as_staged {
                file.splices.clear();
                let help = "stage or stash them first, or leave out --staged to fix the working tree";
                failures
                    .push(Failure::new(format!("{} has unstaged changes and was left alone", file.path)).help(help));
            }
        }
        failures
    }

    /// Writes the log, if the settings ask for one. A failure is given, and joins the warnings.
    pub fn log(&mut self, fixed: Option<&Fixed>) -> Option<&String> {
        self.warnings.push(self.record.take()?.append(&self.review, fixed).err()?.one_line());
        self.warnings.last()
    }
}

struct BranchDriver<'a> {
    branch: &'a Branch,
    progress: &'a dyn Progress,
    decisions: [(Decider, OnceLock<Decisions>); 2],
}

impl Driver for BranchDriver<'_> {
    fn shared_origins(&self) -> Vec<Origin> {
        self.branch.gathered.shared_origins(&self.branch.project)
    }

    /// One decision lasts: what a session's judge let stand, or `undo` restored, passes a check on this machine.
    fn earlier_decision(&self, comment: &Comment, rule: Rule) -> Option<Decider> {
        let Project { root, settings, .. } = &self.branch.project;
        let table = settings.rules.for_path(&comment.path);
        let holds = |(by, decisions): &&(Decider, OnceLock<Decisions>)| {
            let decisions = decisions.get_or_init(|| Decisions::read(*by, root));
            decisions.hold_against(&comment.path, &comment.text, rule, &table)
        };
        self.decisions.iter().find(holds).map(|(by, _)| *by)
    }

    fn file_done(&self) {
        self.progress.advance(1);
    }
}
