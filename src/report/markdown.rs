//! Findings as a page of Markdown, such as the summary of a CI job.

use super::{Report, statistics};
use crate::text::escape::markdown_line;

/// GitHub drops a summary of more than 1 MiB.
const MAX_ROWS: usize = 200;

/// `problems` kept the run from being whole.
pub fn render(report: &Report, problems: &[String]) -> String {
    let mut page = "## comment-judge\n\n".to_owned();
    for problem in problems {
        page += &format!("**Incomplete:** {}\n\n", markdown_line(problem));
    }
    if report.findings.is_empty() {
        return page + "No findings.\n\n";
    }
    page += &table(statistics::HEADINGS, statistics::rows(report).into_iter());
    let findings = report.errors_first().into_iter().take(MAX_ROWS).map(|finding| {
        let place = markdown_line(&format!("{}:{}", finding.at.path, finding.at.line));
        let what = markdown_line(&format!("{}: {}", finding.remedy, finding.message));
        [place, finding.level().to_owned(), what, finding.rule.name().to_owned()]
    });
    page += &table(["place", "level", "finding", "rule"], findings);
    if let left @ 1.. = report.findings.len().saturating_sub(MAX_ROWS) {
        page += &format!("The full report has {left} more.\n\n");
    }
    page
}

fn table(headings: [&str; 4], rows: impl Iterator<Item = [String; 4]>) -> String {
    let rows = String::from_iter(rows.map(|row| format!("| {} |\n", row.join(" | "))));
    format!("| {} |\n|---|---|---|---|\n{rows}\n", headings.join(" | "))
}
