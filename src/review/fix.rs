//! Writing a branch's verdicts into the working tree.

use std::collections::{HashMap, HashSet};

use super::branch::{Fix, Review};
use super::summary::finding;
use crate::analysis::rewrite::{self, Refusal, Revision};
use crate::analysis::syntax::Comment;
use crate::review::finding::Finding;
use crate::system::failure::Result;
use crate::system::{files, journal};

#[derive(Default)]
pub struct Fixed {
    pub count: usize,
    /// At their lines in the fixed files.
    pub left: Vec<Finding>,
    pub problems: Vec<String>,
    pub warning: Option<String>,
}

impl Review {
    pub fn write_fixes(&self, staged: bool) -> Fixed {
        let root = &self.branch.project.root;
        let write = |fix: Fix| {
            let result = if fix.outcome.applied.is_empty() {
                Ok(())
            } else {
                files::replace_unchanged(&root.join(&fix.file.path), &fix.file.text, &fix.outcome.text)
            };
            let revisions = result.map(|()| fix.outcome.revisions(&fix.source, &fix.file.comments, &fix.verdicts));
            (left_after(&fix, revisions.as_deref().ok()), revisions)
        };
        let results: Vec<(Vec<Finding>, Result<Vec<Revision>>)> = self.fixes(write);
        let (mut fixed, mut revisions) = (Fixed::default(), Vec::new());
        for (left, written) in results {
            fixed.left.extend(left);
            match written {
                Ok(made) => revisions.extend(made),
                Err(failure) if staged => {
                    fixed.problems.push(failure.help("stage or stash its other changes first").one_line())
                }
                Err(failure) => fixed.problems.push(failure.one_line()),
            }
        }
        fixed.count = revisions.iter().map(|revision| revision.comments.len()).sum();
        fixed.warning = journal::record(root, "check", &revisions).err().map(|failure| failure.one_line());
        fixed
    }
}

/// `written` is `None` when the file could not be replaced.
fn left_after(fix: &Fix, written: Option<&[Revision]>) -> Vec<Finding> {
    let applied: HashSet<&String> = fix.outcome.applied.iter().filter(|_| written.is_some()).collect();
    let refused: HashMap<&String, Refusal> = fix.outcome.refused.iter().map(|(id, refusal)| (id, *refusal)).collect();
    let left = fix.file.faulted().filter(|(comment, _)| !applied.contains(&comment.id));
    let (mut comments, verdicts): (Vec<Comment>, Vec<_>) =
        left.map(|(comment, verdict)| (comment.clone(), verdict)).unzip();
    if let Some(revisions) = written.filter(|revisions| !revisions.is_empty()) {
        rewrite::carry_over(comments.iter_mut(), revisions, &fix.outcome.text);
    }
    comments
        .iter()
        .zip(verdicts)
        .map(|(comment, verdict)| finding(comment, verdict, refused.get(&comment.id).copied()))
        .collect()
}
