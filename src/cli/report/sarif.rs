//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::analysis::text::escape::printable;
use crate::review::finding::Finding;

/// `problems` are what kept the run from being complete.
pub fn render(findings: &[Finding], problems: &[String]) -> String {
    let actions: BTreeSet<&str> = findings.iter().map(|finding| finding.action).collect();
    let rules: Vec<Value> = actions
        .iter()
        .map(|action| json!({"id": action, "shortDescription": {"text": format!("A comment to {action}")}}))
        .collect();
    let notifications: Vec<Value> =
        problems.iter().map(|problem| json!({"level": "error", "message": message(problem)})).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "comment-judge", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notifications}],
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    });
    format!("{log:#}\n")
}

fn result(finding: &Finding) -> Value {
    json!({
        "ruleId": finding.action,
        "level": "warning",
        "message": message(&finding.message()),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&finding.path), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": finding.line, "endLine": finding.end_line},
        }}],
    })
}

/// In a SARIF message, braces are placeholders and brackets make links.
fn message(text: &str) -> Value {
    json!({"text": printable(text).replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")})
}

fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}
