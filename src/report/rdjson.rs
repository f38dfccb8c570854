//! Findings in reviewdog's diagnostic format.

use serde_json::{Value, json};

use super::Report;
use super::suggestions::Suggestions;
use crate::engine::Finding;
use crate::text::escape::markdown_line;
use crate::text::lines::without_line_end;

pub fn render(report: &Report, suggestions: &Suggestions) -> Value {
    // A range without columns covers whole lines.
    let lines = |first: usize, last: usize| json!({"start": {"line": first}, "end": {"line": last}});
    let diagnostic = |finding: &Finding| {
        let suggested = suggestions.of(finding);
        let suggested =
            suggested.map(|it| json!({"range": lines(it.line, it.end_line), "text": without_line_end(&it.text)}));
        // reviewdog posts the message as Markdown.
        let message = [format!("{}: {}", finding.remedy, finding.message), report.help(finding)];
        json!({
            "message": message.map(|line| markdown_line(&line)).join("\n\n"),
            "location": {"path": finding.at.path, "range": lines(finding.at.line, finding.at.end_line)},
            "severity": finding.level().to_uppercase(),
            "code": {"value": finding.rule.name()},
            "suggestions": Vec::from_iter(suggested),
        })
    };
    let diagnostics = Vec::from_iter(report.errors_first().into_iter().map(diagnostic));
    json!({"source": {"name": "comment-judge"}, "diagnostics": diagnostics})
}
