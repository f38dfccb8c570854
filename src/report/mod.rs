//! The formats that show findings.

pub mod diff;
pub mod explanation;
pub mod github;
pub mod next;
pub mod sarif;
pub mod short;
pub mod text;

use crate::review::finding::Finding;

/// For readers that show only so many. The order within each severity stays.
fn errors_first(findings: &[Finding]) -> Vec<&Finding> {
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by_key(|finding| !finding.is_error());
    sorted
}
