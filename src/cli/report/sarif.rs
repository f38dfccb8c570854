//! Findings as SARIF 2.1.0.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::analysis::text::escape::printable;
use crate::review::finding::Finding;

/// `problems` are what kept the run from being complete.
pub fn render(findings: &[Finding], problems: &[String]) -> String {
    let summaries: BTreeMap<&str, String> = findings.iter().map(rule_id_and_summary).collect();
    let rules: Vec<Value> =
        summaries.iter().map(|(id, summary)| json!({"id": id, "shortDescription": {"text": summary}})).collect();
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

/// A finding without a rule goes by its action.
fn rule_id_and_summary(finding: &Finding) -> (&'static str, String) {
    match finding.rule {
        Some(rule) => (rule.name(), rule.summary().to_owned()),
        None => (finding.action, format!("A comment to {}", finding.action)),
    }
}

fn result(finding: &Finding) -> Value {
    let level = if finding.rule.is_some() && finding.is_error() { "error" } else { "warning" };
    json!({
        "ruleId": rule_id_and_summary(finding).0,
        "level": level,
        "properties": {"action": finding.action, "severity": finding.severity},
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
