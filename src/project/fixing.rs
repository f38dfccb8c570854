//! Writes a review's safe fixes into the files.

use std::collections::HashMap;
use std::path::Path;

use super::journal::{self, Author};
use crate::engine::{FileReview, Finding, Review};
use crate::fix::Revision;
use crate::syntax::Documents;
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::escape::printable_line;
use crate::text::lines::Lines;
use crate::text::splice;

#[derive(Default)]
pub struct Fixed {
    /// By its index, what was changed in each file that was written.
    pub revisions: HashMap<usize, Vec<Revision>>,
    /// The findings that are left, at their lines in the fixed files. Those on old comments come last.
    pub left: Vec<Finding>,
    /// One for each file that could not be written.
    pub failures: Vec<Failure>,
    /// One for each file that was left because something else may be using it.
    pub warnings: Vec<String>,
}

impl Fixed {
    pub fn count(&self) -> usize {
        self.revisions.values().flatten().map(|revision| revision.comments.len()).sum()
    }
}

/// `review` must have been made of `documents`, with its fixes proved.
pub fn write(root: &Path, by: Author, documents: &Documents, review: &Review) -> Fixed {
    let (mut to_fix, mut warnings) = (review.files_to_fix(), Vec::new());
    to_fix.retain(|&index| {
        let path = &review.files[index].path;
        let reason = files::why_in_use(&root.join(path));
        warnings.extend(reason.map(|reason| format!("{} was not fixed, since {reason}", printable_line(path))));
        reason.is_none()
    });
    let revisions = documents.map_some(&to_fix, |index, document| {
        let file = &review.files[index];
        (index, if file.is_of(&document.after) { file.revisions(&document.after) } else { Vec::new() })
    });
    // The journal comes first, so that a run cut short has changed nothing that `undo` cannot put back.
    let recorded = journal::record(root, by, &Vec::from_iter(revisions.iter().flat_map(|(_, own)| own)));
    let mut fixed = Fixed { revisions: revisions.into_iter().collect(), warnings, ..Fixed::default() };
    let mut moved: HashMap<usize, Vec<Finding>> = HashMap::new();
    match recorded {
        Ok(ids) => {
            let written = documents.map_some(&to_fix, |index, document| {
                write_file(root, review, &review.files[index], &document.after, &fixed.revisions[&index])
            });
            let (mut ids, mut unwritten) = (ids.into_iter(), Vec::new());
            for (index, written) in to_fix.into_iter().zip(written) {
                let own_ids = Vec::from_iter(ids.by_ref().take(fixed.revisions[&index].len()));
                match written {
                    Ok(left) => drop(moved.insert(index, left)),
                    Err(failure) => {
                        fixed.revisions.remove(&index);
                        fixed.failures.push(failure);
                        unwritten.extend(own_ids);
                    }
                }
            }
            fixed.failures.extend(journal::forget(&unwritten).err());
        }
        Err(failure) => {
            fixed.failures.push(journal::nothing_fixed(&failure));
            fixed.revisions.clear();
        }
    }
    let is_unmoved = |finding: &&Finding| moved.keys().all(|&index| review.files[index].path != finding.at.path);
    let on_old_comments: Vec<Finding> = review.on_old_comments.iter().filter(is_unmoved).cloned().collect();
    for (index, file) in review.files.iter().enumerate() {
        fixed.left.extend(moved.remove(&index).unwrap_or_else(|| file.findings.clone()));
    }
    fixed.left.extend(on_old_comments);
    fixed.left.sort_by_key(|finding| finding.rule.is_about_the_change().then_some(finding.rule));
    fixed
}

/// Gives the file's findings that are left.
fn write_file(
    root: &Path,
    review: &Review,
    file: &FileReview,
    text: &str,
    revisions: &[Revision],
) -> Result<Vec<Finding>> {
    let path = root.join(&file.path);
    if revisions.is_empty() || !file.is_of(text) {
        return Err(files::changed_meanwhile(&path));
    }
    let fixed = splice::apply(text, &file.splices);
    files::replace_unchanged(&path, text, &fixed)?;
    let lines = Lines::new(&fixed);
    let unfixed = file.findings.iter().filter(|finding| !finding.will_be_fixed());
    let on_old_comments = review.on_old_comments.iter().filter(|finding| finding.at.path == file.path);
    Ok(unfixed.chain(on_old_comments).map(|finding| finding.moved_by(revisions, &fixed, &lines)).collect())
}
