//! Findings as GitHub Actions annotations.

use super::Report;
use crate::engine::Finding;
use crate::text::escape::{printable, printable_line};

/// GitHub marks no more errors, and no more warnings, than this for one step of a job.
const MAX_MARKED: usize = 10;

pub fn render(report: &Report) -> String {
    let annotation = |finding: &Finding| {
        let (path, title) = (property(&finding.at.path), property(&format!("comment-judge {}", finding.remedy)));
        // The log shows only the message.
        let message = format!("{}:{}: {}", printable_line(&finding.at.path), finding.at.line, report.message(finding));
        format!(
            "::{} file={path},line={},endLine={},title={title}::{}\n",
            finding.level(),
            finding.at.line,
            finding.at.end_line,
            data(&message)
        )
    };
    let mut text: String = report.errors_first().into_iter().map(annotation).collect();
    let errors = report.findings.iter().filter(|finding| finding.is_error()).count();
    if errors.max(report.findings.len() - errors) > MAX_MARKED {
        text += &format!(
            "GitHub marks only {MAX_MARKED} findings of each level in the code; this log has all {}.\n",
            report.findings.len()
        );
    }
    text
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
