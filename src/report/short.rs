//! Findings one to a line, in the form that editors read from a compiler.

use super::Report;
use crate::engine::Finding;
use crate::text::escape::printable_line;

/// `shown_path` gives a finding's path as the reader should see it.
pub fn render(report: &Report, shown_path: &dyn Fn(&str) -> String) -> String {
    let line = |finding: &&Finding| {
        let Finding { at, remedy, message, rule, .. } = finding;
        let (path, level) = (shown_path(&at.path), if finding.is_error() { "error" } else { "warning" });
        printable_line(&format!("{path}:{}: {level}: {remedy}: {message} [{}]", at.line, rule.name())) + "\n"
    };
    report.findings.iter().map(line).collect()
}
