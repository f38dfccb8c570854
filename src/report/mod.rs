//! The formats that show findings.

pub mod diff;
pub mod github;
pub mod json;
pub mod markdown;
pub mod next;
pub mod rdjson;
pub mod sarif;
pub mod short;
pub mod skipped;
pub mod statistics;
pub mod suggestions;
pub mod text;

use crate::engine::Finding;

/// The findings of one run, in the order in which they are shown.
pub struct Report<'a> {
    pub findings: Vec<&'a Finding>,
    /// The run has written its safe fixes, and these are what is left.
    pub is_after_fixing: bool,
}

impl<'a> Report<'a> {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_error())
    }

    pub fn unsafe_fixes_left(&self) -> Option<String> {
        let count = self.findings.iter().filter(|finding| finding.needs_unsafe_fixes()).count();
        (count > 0).then(|| format!("Unsafe fixes, which take `--fix --unsafe-fixes`: {count}."))
    }

    pub fn help(&self, finding: &Finding) -> String {
        finding.help(self.is_after_fixing)
    }

    /// On three lines: what is wrong, what to do, and the rule.
    pub fn message(&self, finding: &Finding) -> String {
        format!("{}: {}\n{}\nrule: {}", finding.remedy, finding.message, self.help(finding), rule_and_severity(finding))
    }

    /// The order within each severity stays.
    pub fn errors_first(&self) -> Vec<&'a Finding> {
        let mut sorted = self.findings.clone();
        sorted.sort_by_key(|finding| !finding.is_error());
        sorted
    }
}

/// "history (error)".
fn rule_and_severity(finding: &Finding) -> String {
    format!("{} ({})", finding.rule.name(), finding.severity)
}
