//! Writing the safe deletions and updates, through the proof.

use rayon::prelude::*;

use super::{Audit, File};
use crate::analysis::rewrite::{self, Revision, Verdict, growth_above};
use crate::analysis::syntax::Comment;
use crate::system::failure::Result;
use crate::system::project::Project;
use crate::system::{files, journal};

impl Audit {
    /// Afterwards the audit holds only what is left, at its new lines.
    pub fn fix(&mut self) {
        let results: Vec<_> = self.files.par_iter_mut().map(|file| fix_file(&self.project, file)).collect();
        let mut revisions = Vec::new();
        for result in results {
            match result {
                Ok(made) => revisions.extend(made),
                Err(failure) => self.problems.push(failure.one_line()),
            }
        }
        for (passage, _) in &mut self.passages {
            let growth = growth_above(revisions.iter().filter(|made| made.path == passage.path), passage.line);
            shift([&mut passage.line, &mut passage.end_line, &mut passage.excerpt_line], growth);
        }
        self.fixed = revisions.iter().map(|revision| revision.comments.len()).sum();
        self.warnings.extend(journal::record(&self.project.root, "audit", &revisions).err().map(|why| why.one_line()));
    }
}

fn fix_file(project: &Project, file: &mut File) -> Result<Vec<Revision>> {
    let (comments, verdicts): (Vec<Comment>, Vec<Verdict>) = file
        .entries
        .iter()
        .filter_map(|entry| {
            let verdict = entry.assessment.as_ref()?.safe_fix(&entry.comment.id)?;
            Some((entry.comment.clone(), verdict))
        })
        .unzip();
    let Some(Ok(source)) = verdicts.first().map(|_| project.parse(&file.path, file.text.clone())) else {
        return Ok(Vec::new());
    };
    let outcome = rewrite::apply(&source, &comments, &verdicts);
    for entry in &mut file.entries {
        if let Some(assessment) = &mut entry.assessment {
            assessment.refusal = outcome.refused.iter().find(|(id, _)| *id == entry.comment.id).map(|(_, why)| *why);
        }
    }
    if outcome.applied.is_empty() {
        return Ok(Vec::new());
    }
    files::replace_unchanged(&project.root.join(&file.path), &file.text, &outcome.text)?;
    let revisions = outcome.revisions(&source, &comments, &verdicts);
    file.entries.retain(|entry| !outcome.applied.contains(&entry.comment.id));
    rewrite::carry_over(file.entries.iter_mut().map(|entry| &mut entry.comment), &revisions, &outcome.text);
    Ok(revisions)
}

fn shift<const N: usize>(lines: [&mut usize; N], growth: isize) {
    for line in lines {
        *line = line.saturating_add_signed(growth);
    }
}
