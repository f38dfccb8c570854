//! Findings as GitHub Actions annotations.

use crate::analysis::text::escape::printable;
use crate::review::finding::Finding;

pub fn render(findings: &[Finding]) -> String {
    let annotation = |finding: &Finding| {
        let (path, title) = (property(&finding.path), property(&format!("comment-judge {}", finding.action)));
        format!(
            "::warning file={path},line={},endLine={},title={title}::{}\n",
            finding.line,
            finding.end_line,
            data(&finding.message())
        )
    };
    findings.iter().map(annotation).collect()
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
