//! From changes to the comments that they add. In doubt a comment is old, since old ones are never touched.

use std::sync::Arc;

use rayon::prelude::*;

use super::skipping::{self, FilePolicy};
use super::{Review, ReviewedComment, ReviewedFile};
use crate::project::git::lineage::Lineage;
use crate::syntax::origin::{self, Origin};
use crate::syntax::{self, Comment, Language, Protection, Skip};

/// Up to this many files are read sooner than a thread pool starts.
pub(super) const MOST_WITHOUT_THREADS: usize = 2;
const MOST_TREES_KEPT: usize = 50;

/// One file, before and after.
pub struct Change {
    /// From the project's root, or absolute when outside it.
    pub path: String,
    pub before: String,
    /// Empty for a deleted file.
    pub after: String,
    /// Set where the path does not tell it, as for a notebook's cell.
    pub language: Option<&'static Language>,
    /// A file that is unwanted or skipped still shows which comments only moved.
    pub is_wanted: bool,
    pub skip: Option<Skip>,
}

/// How many comments no judge will see.
#[derive(Debug, Clone, Copy, Default)]
pub struct LeftAlone {
    pub protected: usize,
    /// Those that stay because the code around them does not parse.
    pub unparsed: usize,
}

impl Change {
    pub fn new(path: &str, before: String, after: String) -> Self {
        Self { path: path.to_owned(), before, after, language: None, is_wanted: true, skip: None }
    }

    fn read(&self, policy: &dyn FilePolicy, index: usize, keeps_trees: bool) -> Result<ReviewedFile, Skip> {
        if let Some(reason) = self.skip {
            return Err(reason);
        }
        let source = policy.read(self.language, &self.path, self.after.clone())?;
        let comments = syntax::added_comments(&self.before, &source)?;
        let mut file = ReviewedFile::new(self.path.clone(), self.after.clone(), comments);
        (file.change, file.language) = (index, self.language);
        file.source = Some(Arc::new(if keeps_trees { source } else { source.without_trees() }));
        Ok(file)
    }

    /// What left the file, and may have moved to another.
    fn departed(&self) -> Origin {
        Origin { except: Some(self.path.clone()), ..Origin::lost_between(&self.before, &self.after) }
    }
}

/// Compares a new file with the deleted one that it takes the place of.
fn follow_renames(changes: &mut [Change]) {
    let (deleted, others): (Vec<&mut Change>, Vec<&mut Change>) =
        changes.iter_mut().partition(|change| change.after.is_empty() && !change.before.is_empty());
    let lineage = Lineage::among(deleted.iter().map(|change| change.before.as_str()));
    for change in others.into_iter().filter(|change| change.before.is_empty() && change.is_wanted) {
        if let Some(old) = lineage.renamed_to(&change.after) {
            change.before.clone_from(&deleted[old].before);
        }
    }
}

/// In order, on several threads when that is quicker.
pub(super) fn map_files<T: Sync, R: Send>(files: &[T], map: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
    if files.len() <= MOST_WITHOUT_THREADS {
        return files.iter().enumerate().map(|(index, file)| map(index, file)).collect();
    }
    files.par_iter().with_max_len(1).enumerate().map(|(index, file)| map(index, file)).collect()
}

impl Review {
    /// The comments that `changes` add, protected ones too, numbered from `c1`.
    pub fn find(policy: &dyn FilePolicy, mut changes: Vec<Change>) -> Self {
        follow_renames(&mut changes);
        let keeps_trees = changes.len() <= MOST_TREES_KEPT;
        let read = |index, change: &Change| change.is_wanted.then(|| change.read(policy, index, keeps_trees));
        let mut review = Self::default();
        for (change, file) in changes.iter().zip(map_files(&changes, read)) {
            match file {
                Some(Ok(file)) if file.comments.is_empty() => tracing::debug!("{} has no new comment", file.path),
                Some(Ok(file)) => review.files.push(file),
                Some(Err(reason)) => review.skipped.push(skipping::skipped_file(change.path.clone(), reason)),
                None => {}
            }
        }
        let is_garbled = |change: &Change| change.before.contains(char::REPLACEMENT_CHARACTER);
        let mut origins = Vec::new();
        if !review.files.is_empty() && (changes.len() > 1 || changes.iter().any(is_garbled)) {
            origins = map_files(&changes, |_, change| change.departed());
        }
        review.drop_old(policy, &origins);
        review
    }

    /// Takes out the comments, and the lines of comments, that came from one of `origins`.
    pub fn drop_old(&mut self, policy: &dyn FilePolicy, origins: &[Origin]) {
        self.take_old(policy, origins, &|_| false);
    }

    /// As `drop_old`, but for the comments that are `known_new`. Gives those that it took out whole.
    pub fn take_old(
        &mut self,
        policy: &dyn FilePolicy,
        origins: &[Origin],
        known_new: &dyn Fn(&Comment) -> bool,
    ) -> Vec<Comment> {
        let mut old = Vec::new();
        let comments: Vec<&Comment> = self.comments().map(|reviewed| &reviewed.comment).collect();
        let mut findings = origin::find_in(origins, &comments).into_iter();
        for file in &mut self.files {
            let mut source = None;
            for (reviewed, found) in std::mem::take(&mut file.comments).into_iter().zip(&mut findings) {
                if known_new(&reviewed.comment) {
                    file.comments.push(reviewed);
                } else if found.is_whole {
                    skipping::left_alone(&reviewed.comment, "it is old: an earlier version or another file holds it");
                    old.push(reviewed.comment);
                } else if !found.is_part() || reviewed.comment.protection.is_some() {
                    file.comments.push(reviewed);
                } else if let Ok(source) = source.get_or_insert_with(|| file.source(policy)) {
                    skipping::left_alone(&reviewed.comment, "some of its lines are old; only the others are judged");
                    file.comments
                        .extend(found.new_parts(reviewed.comment, source).into_iter().map(ReviewedComment::new));
                }
            }
        }
        self.number();
        old
    }

    /// Takes out the comments that no verdict could change. Placeholders stay, to be reported.
    pub fn drop_protected(&mut self) -> LeftAlone {
        let mut left_alone = LeftAlone::default();
        for reviewed in self.comments() {
            match reviewed.comment.protection {
                None | Some(Protection::Placeholder) => {}
                Some(Protection::Unparsed) => left_alone.unparsed += 1,
                Some(_) => left_alone.protected += 1,
            }
        }
        self.drop_where(|comment| comment.protection.filter(|protection| *protection != Protection::Placeholder));
        left_alone
    }

    /// Takes out each comment for which `reason` gives one.
    pub fn drop_where<R: std::fmt::Display>(&mut self, reason: impl Fn(&Comment) -> Option<R>) {
        for file in &mut self.files {
            file.comments.retain(|reviewed| {
                let Some(reason) = reason(&reviewed.comment) else { return true };
                skipping::left_alone(&reviewed.comment, reason);
                false
            });
        }
        self.number();
    }

    pub fn number(&mut self) {
        syntax::number(self.comments_mut().map(|reviewed| &mut reviewed.comment));
    }
}
