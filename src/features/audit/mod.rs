//! Reviews every comment in a scope, old ones too. `docs/audit.md` describes it for users.

mod assessment;
mod fix;
mod guidance;
mod inventory;
mod meaning;
mod prose;
mod references;
mod rot;
mod scope;
mod sparing;
mod summary;
pub mod tool;

use std::path::Path;

use rayon::prelude::*;

pub use self::assessment::{Advice, Assessment};
use self::inventory::Inventory;
use self::meaning::Questions;
use self::references::{Citation, document};
pub use self::scope::Scope;
use self::scope::{Reach, Selection};
use crate::analysis::syntax::{self, Comment, Skip};
use crate::judge::{Judge, Waiting};
use crate::review::finding::{Finding, Skipped};
use crate::system::failure::Result;
use crate::system::files;
use crate::system::project::Project;
use crate::system::settings::SettingOverrides;

pub const POLICY: &str = include_str!("../../../comment-policy.md");
/// The prompt of `/comment-audit`.
pub const COMMAND_TEMPLATE: &str = include_str!("command.md");
pub const MOST_CALLS_UNASKED: usize = 50;

pub struct Audit {
    pub project: Project,
    pub warnings: Vec<String>,
    /// What kept the audit from being whole.
    pub problems: Vec<String>,
    files: Vec<File>,
    skipped: Vec<Skipped>,
    /// Findings in the prose of README and instruction files.
    passages: Vec<(Finding, Assessment)>,
    is_of_changes: bool,
    judge: String,
    fixed: usize,
}

struct File {
    path: String,
    text: String,
    entries: Vec<Entry>,
}

struct Entry {
    comment: Comment,
    /// `None` until judged, and for ever on a protected comment without rot.
    assessment: Option<Assessment>,
}

impl Audit {
    /// Reads the scope and finds its rot. Calls no model.
    pub fn find(scope: &Scope, overrides: &SettingOverrides) -> Result<Self> {
        let project = Project::open(&scope.root()?, overrides)?;
        let inventory = Inventory::scan(&project.root);
        let Selection { wanted, mut skipped, base, is_of_changes } = scope.select(&project, &inventory)?;
        let read: Vec<_> =
            wanted.par_iter().with_max_len(1).map(|(path, reach)| read(&project, path, *reach)).collect();
        let (mut files, mut citations) = (Vec::new(), Vec::new());
        for ((path, _), result) in wanted.into_iter().zip(read) {
            match result {
                Ok((file, cited)) => {
                    citations.extend(cited.into_iter().map(|citation| (files.len(), citation)));
                    files.push(file);
                }
                Err(reason) => skipped.push(Skipped { path, reason }),
            }
        }
        syntax::number(files.iter_mut().flat_map(|file| &mut file.entries).map(|entry| &mut entry.comment));
        let mut warnings = project.settings.warnings.clone();
        let passages = references::check(&inventory, base.as_deref(), citations, &mut files, &mut warnings);
        let (problems, judge) = (Vec::new(), "builtin".to_owned());
        Ok(Self { project, warnings, problems, files, skipped, passages, is_of_changes, judge, fixed: 0 })
    }

    /// What is left to judge once cached answers are taken.
    pub fn questions<'a>(&'a mut self, judge: &'a dyn Judge) -> Questions<'a> {
        Questions::new(self, judge)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.files.iter().flat_map(|file| &file.entries)
    }
}

fn read(project: &Project, path: &str, reach: Reach) -> Result<(File, Vec<Citation>), Skip> {
    let text = files::read_source(&project.root.join(path))?.ok_or(Skip::Unreadable)?;
    let mut citations = if document::is_checked(path) { document::citations(path, &text, reach) } else { Vec::new() };
    if reach == Reach::WhatTheChangeRemoved || document::is_checked(path) && syntax::Language::of_path(path).is_none() {
        return Ok((File { path: path.to_owned(), text, entries: Vec::new() }, citations));
    }
    let source = project.parse(path, text)?;
    let comments = syntax::all_comments(&source);
    citations.extend(references::in_comments(&source, &comments));
    let entry = |comment| Entry { assessment: rot::find(&source, &comment), comment };
    let entries = comments.into_iter().map(entry).collect();
    Ok((File { path: source.path, text: source.text, entries }, citations))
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
    let mut audit = Audit::find(&Scope { cwd: cwd.to_owned(), paths: paths.to_owned(), all }, overrides)?;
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
