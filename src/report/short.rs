//! Findings one to a line, in the form that editors read from a compiler.

use super::Report;
use crate::engine::Finding;
use crate::text::escape::printable_line;

/// `shown_path` gives a finding's path as the reader should see it.
pub fn render(report: &Report, shown_path: &dyn Fn(&str) -> String) -> String {
    let line = |finding: &&Finding| {
        let Finding { at, remedy, message, rule, .. } = finding;
        let (path, level) = (shown_path(&at.path), finding.level());
        let why_left = finding.why_not_fixed().filter(|_| report.is_after_fixing);
        let why_left = why_left.map(|why| format!("; {why}")).unwrap_or_default();
        printable_line(&format!("{path}:{}: {level}: {remedy}: {message}{why_left} [{}]", at.line, rule.name())) + "\n"
    };
    report.findings.iter().map(line).collect()
}
