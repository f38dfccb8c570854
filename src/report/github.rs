//! Findings as GitHub Actions annotations.

use crate::review::finding::Finding;
use crate::text::escape::{printable, printable_line};

/// GitHub marks no more warnings than this for one step of a job.
const MOST_MARKED: usize = 10;

pub fn render(findings: &[Finding]) -> String {
    let annotation = |finding: &Finding| {
        let (path, title) = (property(&finding.path), property(&format!("comment-judge {}", finding.action)));
        // The log shows only the message.
        let message = format!("{}:{}: {}", printable_line(&finding.path), finding.line, finding.message());
        format!(
            "::warning file={path},line={},endLine={},title={title}::{}\n",
            finding.line,
            finding.end_line,
            data(&message)
        )
    };
    let mut text: String = super::errors_first(findings).into_iter().map(annotation).collect();
    if findings.len() > MOST_MARKED {
        text +=
            &format!("GitHub marks only {MOST_MARKED} findings in the code; this log has all {}.\n", findings.len());
    }
    text
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
