//! A fix is safe only in a file that is written by hand, and whose bytes do not matter.

use super::Caution;
use crate::engine::Job;
use crate::syntax::{Feature, Source, skip};
use crate::text::names::lowercase_parts;

/// In a folder's name or the file's, anywhere.
const EXPECTED_WORDS: &[&str] = &["expected", "golden", "goldens", "approved", "baseline", "baselines", "snapshots"];
/// A source file may well be called `output.py`, so these count as a part of their own, or under a test's folder.
const RESULT_WORDS: &[&str] =
    &["out", "output", "outputs", "want", "expect", "verified", "snap", "snapshot", "reference", "after", "fixed"];
const TEST_WORDS: &[&str] = &["test", "tests", "spec", "specs", "cases"];

pub fn against_any_fix(job: &Job, source: &Source) -> Option<Caution> {
    let is_recorded = skip::is_migration(&source.path) || source.language.has(Feature::DeployedSource);
    if is_expected_output(&source.path) {
        Some(Caution::ExpectedOutput)
    } else if job.is_on_disk && is_recorded {
        Some(Caution::Recorded)
    } else {
        job.surroundings.is_marked_as_not_by_hand(&source.path).then_some(Caution::NotByHand)
    }
}

fn is_expected_output(path: &str) -> bool {
    let has_word = |name: &str, words: &[&str]| lowercase_parts(name).iter().any(|part| words.contains(&part.as_str()));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_a_test = has_word(stem, TEST_WORDS) && !stem.split('.').any(|part| EXPECTED_WORDS.contains(&part));
    let is_under_tests = has_word(folders, TEST_WORDS);
    let is_result = |name: &str| RESULT_WORDS.contains(&name.to_lowercase().as_str());
    has_word(folders, EXPECTED_WORDS)
        || stem.split('.').skip(1).any(is_result)
        || is_under_tests && folders.split('/').any(is_result)
        || !is_a_test && (has_word(stem, EXPECTED_WORDS) || is_under_tests && has_word(stem, RESULT_WORDS))
}
