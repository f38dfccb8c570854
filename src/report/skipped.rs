//! The files that a review did not read.

use std::collections::BTreeMap;

use crate::engine::Review;
use crate::syntax::Skip;
use crate::text::counted;
use crate::text::escape::printable_line;

pub fn files(review: &Review) -> impl Iterator<Item = (&str, Skip)> {
    review.files.iter().filter_map(|file| Some((file.path.as_str(), file.skip?)))
}

/// "Skipped 3 files: 2 vendored, 1 not UTF-8 (a.py)."
pub fn summary(review: &Review) -> Option<String> {
    let mut by_reason: BTreeMap<Skip, Vec<&str>> = BTreeMap::new();
    for (path, reason) in files(review) {
        by_reason.entry(reason).or_default().push(path);
    }
    let describe = |(reason, paths): (&Skip, &Vec<&str>)| match paths[..] {
        [path] => format!("1 {reason} ({})", printable_line(path)),
        _ => format!("{} {reason}", paths.len()),
    };
    let reasons: Vec<String> = by_reason.iter().map(describe).collect();
    (!reasons.is_empty())
        .then(|| format!("Skipped {}: {}.", counted(files(review).count(), "file"), reasons.join(", ")))
}
