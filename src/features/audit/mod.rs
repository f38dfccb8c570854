//! Reviews every comment in a scope, old ones too. `docs/audit.md` describes it for users.

mod assessment;
mod guidance;
mod inventory;
mod meaning;
mod references;
mod rot;
mod scope;
mod sparing;
mod summary;
pub mod tool;
mod vagueness;

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

pub use self::assessment::{Advice, Assessment};
use self::inventory::Inventory;
use self::meaning::Questions;
use self::references::{Citation, document};
pub use self::scope::AuditRequest;
use self::scope::{Reach, Selection};
use crate::judge::{Judge, Waiting};
use crate::project::Project;
use crate::project::decisions::Decider;
use crate::project::journal::Author;
use crate::project::settings::SettingOverrides;
use crate::review::decided::RESTORED;
use crate::review::finding::Finding;
use crate::review::skipping::{self, FilePolicy};
use crate::review::{Review, ReviewedComment, ReviewedFile};
use crate::syntax::{self, Skip};
use crate::system::failure::Result;
use crate::system::files;

/// The prompt of `/comment-audit`.
pub const COMMAND_TEMPLATE: &str = include_str!("command.md");
pub const MOST_CALLS_UNASKED: usize = 50;

pub struct Audit {
    pub project: Project,
    pub warnings: Vec<String>,
    /// What kept the audit from being whole.
    pub problems: Vec<String>,
    review: Review,
    /// By the id of the comment. There is none until it is judged, nor for a protected comment without rot.
    assessments: HashMap<String, Assessment>,
    /// From READMEs and instruction files, whose prose is no comment.
    passages: Vec<(Finding, Assessment)>,
    is_of_changes: bool,
    judge: String,
    fixed: usize,
}

struct Examined {
    file: ReviewedFile,
    /// For each comment, the rot that the file alone shows.
    rot: Vec<Option<Assessment>>,
    citations: Vec<Citation>,
}

impl Audit {
    /// Reads the scope and finds its rot. Calls no model.
    pub fn find(scope: &AuditRequest, overrides: &SettingOverrides) -> Result<Self> {
        let project = Project::open(&scope.root()?, overrides)?;
        let mut warnings = project.warnings()?;
        let inventory = Inventory::scan(&project.root);
        let Selection { wanted, skipped, base, is_of_changes } = scope.select(&project, &inventory)?;
        let examined: Vec<_> =
            wanted.par_iter().with_max_len(1).map(|(path, reach)| examine(&project, path, *reach)).collect();
        let mut review = Review { files: Vec::new(), skipped };
        let (mut rot, mut citations) = (Vec::new(), Vec::new());
        for ((path, _), examined) in wanted.into_iter().zip(examined) {
            match examined {
                Ok(examined) => {
                    citations.extend(examined.citations.into_iter().map(|citation| (review.files.len(), citation)));
                    rot.extend(examined.rot);
                    review.files.push(examined.file);
                }
                Err(reason) => review.skipped.push(skipping::skipped_file(path, reason)),
            }
        }
        review.number();
        let mut assessments = HashMap::new();
        let restored = review.decisions(Decider::Person, &project.root, |file| !file.comments.is_empty());
        for (ReviewedComment { comment, .. }, rot) in review.comments().zip(rot) {
            match (rot, comment.protection) {
                (Some(rot), _) => drop(assessments.insert(comment.id.clone(), rot)),
                (None, Some(protection)) => skipping::left_alone(comment, protection),
                (None, None) if restored.hold(&comment.path, &comment.text) => {
                    assessments.insert(comment.id.clone(), Assessment::keep(RESTORED));
                }
                (None, None) => {}
            }
        }
        let passages =
            references::check(&inventory, base.as_deref(), citations, &review.files, &mut assessments, &mut warnings);
        let (problems, judge) = (Vec::new(), "builtin".to_owned());
        Ok(Self { project, warnings, problems, review, assessments, passages, is_of_changes, judge, fixed: 0 })
    }

    /// What is left to judge once cached answers are taken.
    pub fn questions<'a>(&'a mut self, judge: &'a dyn Judge) -> Questions<'a> {
        Questions::new(self, judge)
    }

    /// Writes the safe deletions and updates. Afterwards the audit holds only what is left, at its new lines.
    pub fn fix(&mut self) {
        self.review.set_verdicts(|comment| self.assessments.get(&comment.id)?.safe_fix(&comment.id));
        self.review.weigh(&self.project);
        let fixed = self.review.write_fixes(&self.project, Author::command("audit"));
        self.fixed = fixed.count;
        self.problems.extend(fixed.failures.iter().map(|failure| failure.one_line()));
        for (passage, _) in &mut self.passages {
            let Some(file) = self.review.files.iter().find(|file| file.path == passage.path) else { continue };
            passage.move_below(&file.revisions);
        }
    }

    /// Without those that are fixed already.
    fn comments(&self) -> impl Iterator<Item = (&ReviewedComment, Option<&Assessment>)> {
        let left = self.review.comments().filter(|reviewed| !reviewed.is_fixed);
        left.map(|reviewed| (reviewed, self.assessments.get(&reviewed.comment.id)))
    }
}

fn examine(project: &Project, path: &str, reach: Reach) -> Result<Examined, Skip> {
    let text = files::read_source(&project.root.join(path))?.ok_or(Skip::Unreadable)?;
    let mut citations = if document::is_checked(path) { document::citations(path, &text, reach) } else { Vec::new() };
    if reach == Reach::WhatTheChangeRemoved || document::is_checked(path) && syntax::Language::from_path(path).is_none()
    {
        return Ok(Examined { file: ReviewedFile::new(path.to_owned(), text, Vec::new()), rot: Vec::new(), citations });
    }
    let source = project.read(None, path, text)?;
    let comments = syntax::all_comments(&source);
    citations.extend(references::in_comments(&source, &comments));
    let rot = comments.iter().map(|comment| rot::find(&source, comment)).collect();
    Ok(Examined { file: ReviewedFile::new(source.path, source.text, comments), rot, citations })
}

/// The answer of the `audit_comments` tool. Edits nothing.
pub fn for_agent(
    cwd: &Path,
    paths: &[String],
    all: bool,
    confirmed: bool,
    overrides: &SettingOverrides,
    judge: &dyn Judge,
) -> Result<String> {
    let mut audit = Audit::find(&AuditRequest { cwd: cwd.to_owned(), paths: paths.to_owned(), all }, overrides)?;
    let questions = audit.questions(judge);
    if questions.calls() > MOST_CALLS_UNASKED && !confirmed {
        return Ok(format!(
            "{} Nothing was sent. Ask the user whether to go on; if they agree, call again with `confirmed` set. \
             Fewer `paths` need fewer calls.",
            questions.cost()
        ));
    }
    questions.ask(Waiting::WITHOUT_PROGRESS);
    Ok(audit.for_agent())
}
