//! The one pipeline.
//!
//! ```text
//! tool call (edit) ─┐                                            ┌─► amended call (edit::draft)
//! git range (branch)┼─► changes ─► comments ─► verdicts ─► proof ┼─► files on disk (fix)
//! edit::written ────┤                                            │
//! file list ────────┘                                            └─► report (summary)
//! ```
//!
//! A source makes [`Change`]s. [`Review::find`] gives their new comments, [`Review::judge`] the verdicts,
//! [`Review::weigh`] those that are only advice, and [`Review::prove`] the changes that are safe to make.

mod advice;
pub mod api;
pub mod branch;
pub mod changes;
mod comments;
pub mod decided;
pub mod edit;
pub mod finding;
mod fix;
mod gather;
pub mod history;
pub mod keep;
mod memory;
pub mod skipping;
pub mod summary;
pub mod tool;
pub mod undo;
pub mod upkeep;
mod verdicts;
pub mod written_policy;

use std::sync::Arc;

pub use self::comments::Change;
use self::finding::Skipped;
pub use self::fix::{Fix, Fixed};
use self::skipping::{FilePolicy, NoProject};
use crate::fix::{Action, Refusal, Revision, Verdict};
use crate::judge::{Brief, Effort, Judge, Waiting};
use crate::syntax::{Comment, Language, Protection, Skip, Source};
use crate::system::failure::{Failure, Result};

/// The comments under review, and what has become of each so far.
#[derive(Default)]
pub struct Review {
    pub files: Vec<ReviewedFile>,
    pub skipped: Vec<Skipped>,
}

pub struct ReviewedFile {
    /// From the project's root, or absolute when outside it.
    pub path: String,
    pub text: String,
    pub comments: Vec<ReviewedComment>,
    /// The lines that the accepted fix changes.
    pub revisions: Vec<Revision>,
    /// Files without new comments are left out, so this differs from its place in `files`.
    change: usize,
    language: Option<&'static Language>,
    /// Without its trees in a large review, where they would fill the memory.
    source: Option<Arc<Source>>,
}

pub struct ReviewedComment {
    pub comment: Comment,
    /// `None` is unjudged.
    pub verdict: Option<Verdict>,
    /// Why the verdict was not carried out.
    pub refusal: Option<Refusal>,
    pub is_fixed: bool,
}

impl Review {
    pub fn comments(&self) -> impl Iterator<Item = &ReviewedComment> {
        self.files.iter().flat_map(|file| &file.comments)
    }

    pub fn comments_mut(&mut self) -> impl Iterator<Item = &mut ReviewedComment> {
        self.files.iter_mut().flat_map(|file| &mut file.comments)
    }

    pub fn paths_with_comments(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| !file.comments.is_empty()).map(|file| file.path.as_str())
    }

    /// Those to be removed or rewritten, advice included.
    pub fn faulted(&self) -> impl Iterator<Item = (&ReviewedComment, &Verdict)> {
        self.files.iter().flat_map(ReviewedFile::faulted)
    }
}

impl ReviewedFile {
    /// A file from a list, with no earlier text to compare with.
    pub fn new(path: String, text: String, comments: Vec<Comment>) -> Self {
        let comments = comments.into_iter().map(ReviewedComment::new).collect();
        Self { path, text, comments, revisions: Vec::new(), change: 0, language: None, source: None }
    }

    pub fn source(&self, policy: &dyn FilePolicy) -> Result<Arc<Source>, Skip> {
        match &self.source {
            Some(source) if source.has_trees() => Ok(Arc::clone(source)),
            // A copy, so that any tree which the caller needs goes with it.
            Some(source) => Ok(Arc::new(source.without_trees())),
            None => policy.read(self.language, &self.path, self.text.clone()).map(Arc::new),
        }
    }

    pub fn faulted(&self) -> impl Iterator<Item = (&ReviewedComment, &Verdict)> {
        self.comments.iter().filter_map(|reviewed| Some((reviewed, reviewed.fault()?)))
    }
}

impl ReviewedComment {
    fn new(comment: Comment) -> Self {
        Self { comment, verdict: None, refusal: None, is_fixed: false }
    }

    /// Its verdict, unless that is to keep it.
    pub fn fault(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|verdict| verdict.action != Action::Keep)
    }

    /// We cannot apply the verdict ourselves, but the comment's author could.
    pub fn needs_author(&self) -> bool {
        self.refusal.is_some_and(Refusal::needs_author)
    }

    pub fn stops_the_edit(&self) -> bool {
        self.needs_author() && self.fault().is_some_and(Verdict::is_error)
    }

    pub fn is_placeholder(&self) -> bool {
        self.comment.protection == Some(Protection::Placeholder)
    }
}

/// Reviews `text` as if an agent sent it as a new file.
pub fn review_text(path: &str, text: &str, judge: &dyn Judge, waiting: Waiting) -> (Review, Effort) {
    let mut review = Review::find(&NoProject, vec![Change::new(path, String::new(), text.to_owned())]);
    review.drop_protected();
    let effort = review.judge(judge, Brief::default(), waiting);
    (review, effort)
}

/// `text` as it would then be written. Verdicts that need its author are not carried out.
pub fn judge_text(path: &str, text: &str, judge: &dyn Judge) -> Result<String> {
    let (review, effort) = review_text(path, text, judge, Waiting::WITHOUT_PROGRESS);
    if let Some(skipped) = review.skipped.iter().find(|skipped| skipped.reason != Skip::UnknownLanguage) {
        return Err(Failure::new(format!("{path} cannot be judged: {}", skipped.reason)));
    }
    if let Some(failure) = effort.failures.into_iter().next() {
        return Err(failure);
    }
    Ok(review.prove(&NoProject).pop().map_or_else(|| text.to_owned(), |fix| fix.rewritten.text))
}
