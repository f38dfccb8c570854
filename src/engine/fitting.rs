//! Which fixes a driver cannot deliver. A tool call, for one, cannot be amended to give every text.

use std::collections::HashSet;

use super::job::Job;
use super::resolve::Resolved;
use crate::fix::{self, Refusal, Step};
use crate::text::splice::Splice;

/// Past this many, a call that cannot be amended as a whole keeps all its comments.
const MAX_TRIED_SINGLY: usize = 40;

/// Each with the index of its file and the offset of its comment.
pub fn refused(job: &Job, files: &[Resolved]) -> Vec<(usize, usize, Refusal)> {
    let all: Vec<&[Splice]> = files.iter().map(|file| file.review.splices.as_slice()).collect();
    let Some(Err(refusal)) = all.iter().any(|splices| !splices.is_empty()).then(|| job.driver.can_write(&all)) else {
        return Vec::new();
    };
    let mut fixed = Vec::new();
    for (index, file) in files.iter().enumerate() {
        fixed.extend(file.review.findings.iter().filter(|finding| finding.will_be_fixed()).map(|one| (index, &one.at)));
    }
    // With `replaceAll`, the copies of a comment stand or fall together, so they go by their text.
    let (mut tried, mut accepted) = (HashSet::new(), HashSet::new());
    if refusal == Refusal::Inexpressible && fixed.len() <= MAX_TRIED_SINGLY {
        for text in fixed.iter().map(|(_, at)| at.comment.as_str()).filter(|text| tried.insert(*text)) {
            accepted.insert(text);
            if !can_write_only(job, files, &accepted) {
                accepted.remove(text);
            }
        }
    }
    fixed.retain(|(_, at)| !accepted.contains(at.comment.as_str()));
    fixed.into_iter().map(|(index, at)| (index, at.span.start, refusal)).collect()
}

fn can_write_only(job: &Job, files: &[Resolved], comments: &HashSet<&str>) -> bool {
    let splices = job.documents.map(|index, document| {
        let chosen = files[index].review.findings.iter().filter(|finding| finding.will_be_fixed());
        let chosen = chosen.filter(|finding| comments.contains(finding.at.comment.as_str()));
        let steps: Vec<&Step> = chosen.filter_map(|finding| Some(&finding.fix.as_ref()?.step)).collect();
        let source = (!steps.is_empty()).then(|| document.new_source().ok()).flatten();
        source.map(|source| fix::prove(source, &steps).splices).unwrap_or_default()
    });
    job.driver.can_write(&Vec::from_iter(splices.iter().map(Vec::as_slice))).is_ok()
}
