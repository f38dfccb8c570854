//! Judging every comment that a branch adds.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::gather::gather;
use crate::analysis::rewrite::{self, Action, Outcome, Verdict};
use crate::analysis::syntax::{self, Comment, Protection, Source};
use crate::judge::{self, Brief, Judge, Ruling, Waiting};
use crate::review::finding::Skipped;
use crate::system::failure::{Failure, Result};
use crate::system::git::{Repository, Side};
use crate::system::log::{Ending, Entry};
use crate::system::paths;
use crate::system::project::Project;
use crate::system::rules::Rules;
use crate::system::settings::SettingOverrides;

#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub cwd: PathBuf,
    pub base: Option<String>,
    /// Relative to `cwd`.
    pub paths: Vec<String>,
    pub staged: bool,
}

/// A branch whose comments are found but not yet judged.
pub struct Branch {
    pub project: Project,
    /// `None` before the first commit.
    pub base: Option<String>,
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    pub protected: usize,
    /// Comments that stay because the code around them does not parse.
    pub unparsed: usize,
}

pub struct File {
    pub path: String,
    pub text: String,
    pub comments: Vec<Comment>,
    /// One for each comment, once judged. `None` is unjudged.
    pub verdicts: Vec<Option<Verdict>>,
}

pub struct Review {
    pub branch: Branch,
    pub judge: String,
    pub ruling: Ruling,
    pub warnings: Vec<String>,
}

pub struct Fix<'a> {
    pub file: &'a File,
    pub source: Source,
    pub outcome: Outcome,
    pub verdicts: Vec<Verdict>,
}

impl Scope {
    /// `words` are a ref and paths, as a person types them. The first is a ref if it names a commit, or no file.
    pub fn from_words(cwd: &Path, words: &[String]) -> Result<Self> {
        let mut scope = Self { cwd: cwd.to_owned(), paths: words.to_owned(), ..Self::default() };
        if let Some(first) = words.first()
            && (!cwd.join(first).exists() || Repository::open(cwd)?.commit(first).is_ok_and(|commit| commit.is_some()))
        {
            scope.base = Some(scope.paths.remove(0));
        }
        Ok(scope)
    }
}

impl Branch {
    pub fn find(scope: &Scope, overrides: &SettingOverrides) -> Result<Self> {
        let repository = Repository::open(&scope.cwd)?;
        let project = Project::open(&repository.root, overrides)?;
        let base = repository.base(scope.base.as_deref())?;
        let wanted =
            scope.paths.iter().map(|path| from_root(&repository.root, scope, path)).collect::<Result<Vec<_>>>()?;
        let side = if scope.staged { Side::Index } else { Side::WorkingTree };
        let (gathered, skipped) = gather(&repository, &project, base.as_deref(), side, &wanted)?;
        let mut branch = Self { project, base, files: Vec::new(), skipped, protected: 0, unparsed: 0 };
        for mut file in gathered {
            file.comments.retain(|comment| {
                match comment.protection {
                    Some(Protection::Unparsed) => branch.unparsed += 1,
                    Some(_) => branch.protected += 1,
                    None => {}
                }
                comment.protection.is_none()
            });
            if !file.comments.is_empty() {
                branch.files.push(File {
                    path: file.path,
                    text: file.text,
                    comments: file.comments,
                    verdicts: Vec::new(),
                });
            }
        }
        syntax::number(branch.files.iter_mut().flat_map(|file| &mut file.comments));
        Ok(branch)
    }

    pub fn comment_count(&self) -> usize {
        self.files.iter().map(|file| file.comments.len()).sum()
    }

    /// `by` names the host for the log.
    pub fn judge(mut self, judge: &dyn Judge, by: &str, progress: &(dyn Fn(usize) + Sync)) -> Review {
        let rules = Rules::read(&self.project.root);
        let brief = Brief { task: None, rules: rules.text.as_deref() };
        let comments: Vec<&Comment> = self.files.iter().flat_map(|file| &file.comments).collect();
        let mut ruling = judge::rule_on(judge, &comments, brief, Waiting::Person { progress });
        let mut verdicts = std::mem::take(&mut ruling.verdicts).into_iter();
        for file in &mut self.files {
            file.verdicts =
                file.comments.iter().map(|comment| Some(sparing_old_comments(verdicts.next()??, comment))).collect();
        }
        let mut warnings = self.project.settings.warnings.clone();
        warnings.extend(rules.warning.clone().into_iter().chain(judge::unfollowed_rules(judge, &rules.files())));
        if let Some(log) = &self.project.settings.log {
            let mut record = ruling.effort.record(by, &judge.name(), brief);
            record.outcome = Ending::Reviewed;
            record.comments = self
                .files
                .iter()
                .flat_map(File::judged)
                .map(|(comment, verdict)| Entry::new(comment, verdict))
                .collect();
            warnings.extend(record.append_to(log).err().map(|failure| failure.one_line()));
        }
        Review { branch: self, judge: judge.name(), ruling, warnings }
    }
}

fn from_root(root: &Path, scope: &Scope, path: &str) -> Result<String> {
    let absolute = paths::absolute(&scope.cwd, path);
    let relative = paths::relative(root, &absolute);
    if Path::new(&relative).is_absolute() {
        return Err(Failure::new(format!("{path} is outside the repository"))
            .help(format!("name a path under {}", root.display())));
    }
    if !scope.staged && absolute.symlink_metadata().is_err() {
        return Err(Failure::new(format!("{path} does not exist"))
            .help("name files or folders, relative to the working directory"));
    }
    Ok(relative)
}

fn sparing_old_comments(verdict: Verdict, comment: &Comment) -> Verdict {
    if verdict.action == Action::Remove && comment.earlier.is_some() {
        return Verdict::new(&verdict.id, Action::Keep, "an old comment with changed words is never removed");
    }
    verdict
}

impl File {
    pub fn judged(&self) -> impl Iterator<Item = (&Comment, Option<&Verdict>)> {
        self.comments.iter().zip(self.verdicts.iter().map(Option::as_ref))
    }

    /// The comments to remove or rewrite.
    pub fn faulted(&self) -> impl Iterator<Item = (&Comment, &Verdict)> {
        self.judged()
            .filter_map(|(comment, verdict)| Some((comment, verdict.filter(|verdict| verdict.action != Action::Keep)?)))
    }
}

impl Review {
    /// The proved result for each file with something to change, as `keep` cuts it down. Writes nothing.
    pub fn fixes<'a, T: Send>(&'a self, keep: impl Fn(Fix<'a>) -> T + Sync) -> Vec<T> {
        let fix = |file: &'a File| {
            let verdicts: Vec<Verdict> = file.faulted().map(|(_, verdict)| verdict.clone()).collect();
            verdicts.first()?;
            let source = self.branch.project.parse(&file.path, file.text.clone()).ok()?;
            let outcome = rewrite::apply(&source, &file.comments, &verdicts);
            Some(keep(Fix { file, source, outcome, verdicts }))
        };
        self.branch.files.par_iter().filter_map(fix).collect()
    }
}
