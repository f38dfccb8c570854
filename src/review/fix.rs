//! From verdicts, through the proof, to files on disk.

use std::collections::{HashMap, HashSet};

use super::comments::map_files;
use super::skipping::{self, FilePolicy};
use super::{Review, ReviewedFile};
use crate::fix::{self, Refusal, Revision, Rewritten, Verdict};
use crate::project::Project;
use crate::project::journal;
use crate::project::journal::Author;
use crate::syntax::Comment;
use crate::system::failure::Failure;
use crate::system::files;

/// What the verdicts make of one file, proved but not yet written.
pub struct Fix {
    /// An index into the review's files.
    pub file: usize,
    pub rewritten: Rewritten,
    revisions: Vec<Revision>,
}

#[derive(Default)]
pub struct Fixed {
    pub count: usize,
    /// One for each file that could not be written.
    pub failures: Vec<Failure>,
}

impl Review {
    /// One for each file that has a verdict to carry out.
    pub fn prove(&self, policy: &dyn FilePolicy) -> Vec<Fix> {
        self.prove_only(policy, &|_| true)
    }

    pub fn prove_only(&self, policy: &dyn FilePolicy, is_chosen: &(dyn Fn(&Comment) -> bool + Sync)) -> Vec<Fix> {
        map_files(&self.files, |index, file| file.prove(index, policy, is_chosen)).into_iter().flatten().collect()
    }

    /// Records that `fix` is carried out.
    pub fn accept(&mut self, fix: Fix) {
        let file = &mut self.files[fix.file];
        let applied: HashSet<&String> = fix.rewritten.applied.iter().collect();
        for reviewed in &mut file.comments {
            reviewed.is_fixed = applied.contains(&reviewed.comment.id);
        }
        file.refuse(&fix.rewritten.refused);
        if !fix.revisions.is_empty() {
            (file.text, file.revisions, file.source) = (fix.rewritten.text, fix.revisions, None);
        }
    }

    /// Afterwards the comments that are left have their lines in the fixed files.
    pub fn write_fixes(&mut self, project: &Project, by: Author) -> Fixed {
        let fixes = self.prove(project);
        // The journal comes first, so that a run cut short has changed nothing that `undo` cannot put back.
        let revisions: Vec<&Revision> = fixes.iter().flat_map(|fix| &fix.revisions).collect();
        let mut ids = match journal::record(&project.root, by, &revisions) {
            Ok(ids) => ids.into_iter(),
            Err(failure) => {
                let failure =
                    Failure::new(format!("nothing was fixed, since it could not be undone: {}", failure.cause));
                let failures = vec![failure.help("free some space, or set XDG_STATE_HOME to a folder you can write")];
                return Fixed { count: 0, failures };
            }
        };
        let written = map_files(&fixes, |_, fix| {
            let file = &self.files[fix.file];
            if fix.revisions.is_empty() {
                return Ok(());
            }
            files::replace_unchanged(&project.root.join(&file.path), &file.text, &fix.rewritten.text)
        });
        let (mut fixed, mut unwritten) = (Fixed::default(), Vec::new());
        for (fix, written) in fixes.into_iter().zip(written) {
            let (index, own_ids): (usize, Vec<String>) = (fix.file, ids.by_ref().take(fix.revisions.len()).collect());
            match written {
                Ok(()) => {
                    fixed.count += fix.rewritten.applied.len();
                    self.accept(fix);
                    self.files[index].move_comments_to_new_lines();
                }
                Err(failure) => {
                    self.files[index].refuse(&fix.rewritten.refused);
                    fixed.failures.push(failure);
                    unwritten.extend(own_ids);
                }
            }
        }
        fixed.failures.extend(journal::forget(&unwritten).err());
        fixed
    }
}

impl ReviewedFile {
    fn prove(&self, index: usize, policy: &dyn FilePolicy, is_chosen: &dyn Fn(&Comment) -> bool) -> Option<Fix> {
        let chosen = self.faulted().filter(|(reviewed, _)| is_chosen(&reviewed.comment));
        let (comments, verdicts): (Vec<Comment>, Vec<Verdict>) =
            chosen.map(|(reviewed, verdict)| (reviewed.comment.clone(), verdict.clone())).unzip();
        if verdicts.is_empty() {
            return None;
        }
        let source = self.source(policy).ok()?;
        let rewritten = fix::apply(&source, &comments, &verdicts);
        Some(Fix { file: index, revisions: rewritten.revisions(&source, &comments, &verdicts), rewritten })
    }

    pub(super) fn refuse(&mut self, refused: &[(String, Refusal)]) {
        let refusals: HashMap<&String, Refusal> = refused.iter().map(|(id, refusal)| (id, *refusal)).collect();
        for reviewed in self.comments.iter_mut().filter(|reviewed| !reviewed.is_fixed) {
            if let Some(refusal) = refusals.get(&reviewed.comment.id) {
                skipping::left_alone(&reviewed.comment, refusal);
                reviewed.refusal = Some(*refusal);
            }
        }
    }

    fn move_comments_to_new_lines(&mut self) {
        if !self.revisions.is_empty() {
            let left = self.comments.iter_mut().filter(|reviewed| !reviewed.is_fixed);
            fix::carry_over(left.map(|reviewed| &mut reviewed.comment), &self.revisions, &self.text);
        }
    }
}
