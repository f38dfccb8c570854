//! Reviewing every comment that a branch adds.

use std::path::{Path, PathBuf};

use super::Review;
use super::comments::LeftAlone;
use super::gather::{Gathered, Range};
use super::upkeep::{Survey, Upkeep};
use super::{keep, skipping};
use crate::fix::{Action, Verdict};
use crate::judge::{self, Brief, Effort, Judge, Waiting};
use crate::project::Project;
use crate::project::git::{Repository, Side};
use crate::project::log::{Ending, Record};
use crate::project::settings::SettingOverrides;
use crate::project::written_rules::WrittenRules;
use crate::syntax::{Comment, Skip};
use crate::system::failure::Result;
use crate::system::paths;

/// What the user asked to have checked.
#[derive(Debug, Clone, Default)]
pub struct BranchRequest {
    pub cwd: PathBuf,
    pub base: Option<String>,
    /// Relative to `cwd`.
    pub paths: Vec<String>,
    pub staged: bool,
}

pub struct Branch {
    pub project: Project,
    /// `None` before the first commit.
    pub base: Option<String>,
    pub review: Review,
    pub upkeep: Upkeep,
    pub left_alone: LeftAlone,
    /// The judge's name, once it has been asked.
    pub judge: String,
    pub effort: Effort,
    pub warnings: Vec<String>,
    /// The comments that would fail this check but for a decision made on this machine.
    pub(super) passing_only_here: Vec<Comment>,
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
    /// Calls no judge.
    pub fn find(request: &BranchRequest, overrides: &SettingOverrides) -> Result<Self> {
        let repository = Repository::open(&request.cwd)?;
        let project = Project::open(&repository.root, overrides)?;
        let mut warnings = project.warnings()?;
        let base = repository.base(request.base.as_deref())?;
        let wanted = request.paths_from(&repository.root)?;
        let side = if request.staged { Side::Index } else { Side::WorkingTree };
        let range = Range { repository: &repository, project: &project, base: base.as_deref(), side, wanted: &wanted };
        let Gathered { changes, origins } = range.gather()?;
        let upkeep = Survey::new(&changes).upkeep(&project, &project.settings.rules, Vec::new());
        let mut review = Review::find(&project, changes);
        if side == Side::WorkingTree {
            skip_filtered(&mut review, &repository)?;
        }
        review.drop_old(&project, &origins);
        let left_alone = review.drop_protected();
        warnings.extend(request.staged.then(|| keep::unstaged_entries(&project)).flatten());
        Ok(Self {
            project,
            base,
            review,
            upkeep,
            left_alone,
            judge: String::new(),
            effort: Effort::default(),
            warnings,
            passing_only_here: Vec::new(),
        })
    }

    /// `by` names the host for the log.
    pub fn judge(&mut self, judge: &dyn Judge, by: &str, waiting: Waiting) {
        let rules = WrittenRules::read(&self.project.root, self.review.paths_with_comments());
        let brief = Brief::new(&self.project.settings, None, rules.text.as_deref());
        (self.judge, self.effort) = (judge.name(), self.review.judge(judge, brief, waiting));
        for reviewed in self.review.comments_mut().filter(|reviewed| reviewed.comment.earlier.is_some()) {
            if let Some(verdict) = reviewed.verdict.as_mut().filter(|verdict| verdict.action == Action::Remove) {
                *verdict =
                    Verdict::new(&verdict.id, Action::Keep, "an old comment with changed words is never removed");
            }
        }
        self.review.weigh(&self.project);
        self.honour_decisions();
        self.warnings.extend(rules.warning.clone());
        if judge.as_model().is_some() {
            self.warnings.extend(rules.warnings_for_a_model.iter().cloned());
        }
        self.warnings.extend(judge::unfollowed_rules(judge, &rules.files()));
        if let Some(log) = &self.project.settings.log {
            let comments = self.review.for_log();
            let brief = Brief::new(&self.project.settings, None, rules.text.as_deref());
            let record = Record { outcome: Ending::Reviewed, comments, ..self.effort.record(by, &self.judge, brief) };
            self.warnings.extend(record.append_to(log).err().map(|failure| failure.one_line()));
        }
    }
}

/// What a clean filter stored cannot be compared with the file on disk, and we never run a project's programs.
fn skip_filtered(review: &mut Review, repository: &Repository) -> Result<()> {
    let paths: Vec<&str> = review.files.iter().map(|file| file.path.as_str()).collect();
    for path in repository.filtered(&paths)? {
        review.files.retain(|file| file.path != path);
        review.skipped.push(skipping::skipped_file(path, Skip::Filtered));
    }
    review.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(())
}
