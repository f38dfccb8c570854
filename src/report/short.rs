//! Findings one to a line, in the form that editors read from a compiler.

use crate::review::finding::Finding;
use crate::text::escape::printable_line;

/// `shown_path` gives a finding's path as the reader should see it.
pub fn render(findings: &[Finding], shown_path: &dyn Fn(&str) -> String) -> String {
    let line = |finding: &Finding| {
        let Finding { path, line, action, reason, .. } = finding;
        let level = if finding.is_error() { "error" } else { "warning" };
        let rule = finding.rule.map(|rule| format!(" [{}]", rule.name())).unwrap_or_default();
        printable_line(&format!("{}:{line}: {level}: {action}: {reason}{rule}", shown_path(path))) + "\n"
    };
    findings.iter().map(line).collect()
}
