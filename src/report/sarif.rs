//! Findings as SARIF 2.1.0.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::suggestions::{Suggestion, Suggestions};
use crate::engine::Finding;
use crate::rules::{Rule, manual};
use crate::text::escape::printable;

/// GitHub keeps no more results than this, and refuses a file with five times as many.
const MAX_RESULTS: usize = 5000;

/// What to say when `render` leaves some findings out.
pub fn cut_warning(report: &Report) -> Option<String> {
    let all = report.findings.len();
    (all > MAX_RESULTS).then(|| {
        format!("the SARIF holds {MAX_RESULTS} of {all} findings, errors first, since GitHub keeps no more; `--format json` has them all")
    })
}

/// `problems` are what kept the run from being complete.
pub fn render(report: &Report, suggestions: &Suggestions, problems: &[String]) -> String {
    let mut shown = report.errors_first();
    shown.truncate(MAX_RESULTS);
    let by_rule: BTreeMap<&str, Rule> = shown.iter().map(|finding| (finding.rule.name(), finding.rule)).collect();
    let rules: Vec<Value> = by_rule.into_values().map(descriptor).collect();
    let mut notifications: Vec<Value> =
        problems.iter().map(|problem| json!({"level": "error", "message": message(problem)})).collect();
    notifications.extend(cut_warning(report).map(|cut| json!({"level": "warning", "message": message(&cut)})));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "comment-judge", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notifications}],
            "results": shown.into_iter().map(|finding| result(report, finding, suggestions.of(finding))).collect::<Vec<_>>(),
        }],
    });
    format!("{log:#}\n")
}

fn descriptor(rule: Rule) -> Value {
    let (summary, help) = (rule.summary(), manual::explanation(rule));
    json!({
        "id": rule.name(),
        "shortDescription": {"text": summary},
        "fullDescription": {"text": format!("{summary}.")},
        "help": {"text": help, "markdown": help},
    })
}

fn result(report: &Report, finding: &Finding, suggestion: Option<&Suggestion>) -> Value {
    let file = json!({"uri": uri(&finding.at.path), "uriBaseId": "%SRCROOT%"});
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "level": finding.level(),
        "properties": {"action": finding.remedy, "severity": finding.severity},
        "message": message(&report.message(finding)),
        "locations": [{"physicalLocation": {
            "artifactLocation": file,
            "region": {"startLine": finding.at.line, "endLine": finding.at.end_line},
        }}],
    });
    if let Some(Suggestion { line, end_line, replaces_line_end, text }) = suggestion {
        let region = match replaces_line_end {
            true => json!({"startLine": line, "startColumn": 1, "endLine": end_line + 1, "endColumn": 1}),
            false => json!({"startLine": line, "endLine": end_line}),
        };
        let replacement = json!({"deletedRegion": region, "insertedContent": {"text": text}});
        let changes = json!([{"artifactLocation": file, "replacements": [replacement]}]);
        result["fixes"] = json!([{"description": message(&report.help(finding)), "artifactChanges": changes}]);
    }
    result
}

/// In a SARIF message, braces are placeholders and brackets make links.
fn message(text: &str) -> Value {
    json!({"text": printable(text).replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")})
}

fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}
