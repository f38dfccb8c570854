//! From verdicts to those that are only advice, because carrying them out could fail one of the project's checks.

use rayon::prelude::*;

use super::comments::MOST_WITHOUT_THREADS;
use super::{Review, ReviewedComment, ReviewedFile};
use crate::fix::advice::Proposal;
use crate::fix::advice::mentions::Sought;
use crate::fix::{Action, Caution};
use crate::project::Project;
use crate::project::checks::ProjectChecks;
use crate::syntax::Place;

impl Review {
    /// Comes between the verdicts and the proof. It reads no file unless a comment is to change.
    pub fn weigh(&mut self, project: &Project) {
        let checks = ProjectChecks::new(&project.root);
        let mut files: Vec<&mut ReviewedFile> =
            self.files.iter_mut().filter(|file| file.faulted().next().is_some()).collect();
        let weigh = |file: &mut &mut ReviewedFile| file.weigh(project, &checks);
        let by_file: Vec<Vec<(usize, Sought)>> = if files.len() <= MOST_WITHOUT_THREADS {
            files.iter_mut().map(weigh).collect()
        } else {
            files.par_iter_mut().with_max_len(1).map(weigh).collect()
        };
        let (mut places, mut sought) = (Vec::new(), Vec::new());
        for (file, own) in by_file.into_iter().enumerate() {
            for (comment, one) in own {
                places.push((file, comment));
                sought.push(one);
            }
        }
        if sought.is_empty() {
            return;
        }

        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let mut keeps_trailing_comment = vec![false; files.len()];
        for (index, caution) in checks.dependents(&paths, sought) {
            let (file, comment) = places[index];
            let reviewed = &mut files[file].comments[comment];
            keeps_trailing_comment[file] |= reviewed.comment.place == Place::Trailing;
            if let Some(verdict) = &mut reviewed.verdict {
                verdict.make_advice(caution);
            }
        }
        // A comment that now stays may be lined up with others that were to go.
        for (file, _) in files.iter_mut().zip(keeps_trailing_comment).filter(|(_, keeps)| *keeps) {
            file.weigh(project, &checks);
        }
    }
}

impl ReviewedFile {
    /// Gives what to seek in other files for each comment that is still to change, with that comment's index.
    fn weigh(&mut self, project: &Project, checks: &ProjectChecks) -> Vec<(usize, Sought)> {
        let Ok(source) = self.source(project) else { return Vec::new() };
        let (mut indices, mut proposals) = (Vec::new(), Vec::new());
        for (index, ReviewedComment { comment, verdict, .. }) in self.comments.iter_mut().enumerate() {
            if let Some(verdict) = verdict
                && verdict.action != Action::Keep
                && comment.protection.is_none()
            {
                indices.push(index);
                proposals.push(Proposal { comment, verdict });
            }
        }
        checks.weigh(&source, &mut proposals);
        let still_open = indices.into_iter().zip(&proposals).filter(|(_, proposal)| proposal.verdict.caution.is_none());
        still_open.map(|(index, proposal)| (index, Sought::new(&source, proposal.comment))).collect()
    }
}

impl ReviewedComment {
    /// Why its verdict is only advice, if it is.
    pub fn caution(&self) -> Option<&Caution> {
        self.verdict.as_ref()?.caution.as_ref()
    }
}
