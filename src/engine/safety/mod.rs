//! Whether a fix may be written unseen. Tools that read comments cannot be listed, so each fix must show that it is
//! harmless. `docs/fixes.md` has the same conditions for users, one for each file here.

mod agreement;
mod caution;
mod file;
mod form;
mod layout;
pub mod others;
mod place;
mod precedent;
mod rewrite;
mod set;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

pub use self::caution::Caution;
use self::precedent::Precedents;
pub use self::set::{Fate, Sets};
use super::job::Job;
use crate::rules::{JudgeKind, Rule};
use crate::syntax::{Comment, Document, Source, Statement, Token};

/// Finds the cautions for one file's fixes, but for those that depend on other fixes or on other files.
pub struct Inspector<'a> {
    job: &'a Job<'a>,
    document: &'a Document,
    source: &'a Source,
    against_file: OnceCell<Option<Caution>>,
    precedents: OnceCell<Precedents>,
}

/// A comment with the code around it.
struct Site<'a> {
    source: &'a Source,
    comment: &'a Comment,
    first: &'a Token,
    below: Option<Statement<'a>>,
}

impl<'a> Inspector<'a> {
    pub fn new(job: &'a Job<'a>, document: &'a Document, source: &'a Source) -> Self {
        Self { job, document, source, against_file: OnceCell::new(), precedents: OnceCell::new() }
    }

    pub fn against_removal(&self, comment: &Comment, rule: Rule, by: JudgeKind) -> Option<Caution> {
        let site = Site::new(self.source, comment);
        agreement::against_removal(comment, by)
            .or_else(|| self.against_file())
            .or_else(|| place::against_removal(&site))
            .or_else(|| (rule == Rule::DeadCode).then_some(Caution::NotProse))
            .or_else(|| form::against_removal(&site))
            .or_else(|| layout::against_removal(&site))
            .or_else(|| self.against_dropping_doc(&site))
    }

    /// `new_text` is the comment as it would be written.
    pub fn against_rewrite(&self, comment: &Comment, wording: &str, new_text: &str, by: JudgeKind) -> Option<Caution> {
        let site = Site::new(self.source, comment);
        (self.against_file())
            .or_else(|| form::against_rewrite(&site, wording))
            .or_else(|| rewrite::against(&site, wording, new_text))
            .or_else(|| (by == JudgeKind::Builtin).then_some(Caution::Trim))
    }

    fn against_file(&self) -> Option<Caution> {
        self.against_file.get_or_init(|| file::against_any_fix(self.job, self.source)).clone()
    }

    fn against_dropping_doc(&self, site: &Site) -> Option<Caution> {
        let precedents = || self.precedents.get_or_init(|| Precedents::new(self.job, self.document, self.source));
        (precedent::is_doc(site) && !precedents().allow_dropping(site)).then_some(Caution::NoPrecedent)
    }
}

impl<'a> Site<'a> {
    fn new(source: &'a Source, comment: &'a Comment) -> Self {
        let first = &source.tokens[comment.tokens.start];
        Self { source, comment, first, below: Statement::below(source, first) }
    }

    /// The line on which the code before the comment ends, counting from 0.
    fn line_above(&self) -> usize {
        self.source.lines.line_at(self.first.between_code.start.saturating_sub(1))
    }

    fn line_below(&self) -> usize {
        self.source.lines.line_at(self.first.between_code.end)
    }

    fn has_trailing_comment(&self, line: usize) -> bool {
        let tokens = &self.source.tokens;
        let on_line = tokens[tokens.partition_point(|token| token.line < line)..].iter();
        on_line.take_while(|token| token.line == line).any(|token| !self.source.lead(token).trim().is_empty())
    }
}
