//! Findings as SARIF 2.1.0.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::explanation;
use crate::fix::Rule;
use crate::review::finding::Finding;
use crate::text::escape::printable;

/// GitHub keeps no more results than this, and refuses a file with five times as many.
const MOST_RESULTS: usize = 5000;

/// What to say when `render` leaves some of `findings` out.
pub fn cut_warning(findings: &[Finding]) -> Option<String> {
    let all = findings.len();
    (all > MOST_RESULTS).then(|| {
        format!("the SARIF holds {MOST_RESULTS} of {all} findings, errors first, since GitHub keeps no more; `--format json` has them all")
    })
}

/// `problems` are what kept the run from being complete.
pub fn render(findings: &[Finding], problems: &[String]) -> String {
    let mut shown = super::errors_first(findings);
    shown.truncate(MOST_RESULTS);
    let by_rule: BTreeMap<&str, &Finding> = shown.iter().map(|finding| (rule_id(finding), *finding)).collect();
    let rules: Vec<Value> = by_rule.into_values().map(descriptor).collect();
    let mut notifications: Vec<Value> =
        problems.iter().map(|problem| json!({"level": "error", "message": message(problem)})).collect();
    notifications.extend(cut_warning(findings).map(|cut| json!({"level": "warning", "message": message(&cut)})));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "comment-judge", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notifications}],
            "results": shown.into_iter().map(result).collect::<Vec<_>>(),
        }],
    });
    format!("{log:#}\n")
}

/// A finding without a rule goes by its action.
fn rule_id(finding: &Finding) -> &'static str {
    finding.rule.map_or(finding.action, Rule::name)
}

fn descriptor(finding: &Finding) -> Value {
    let (summary, help) = match finding.rule {
        Some(rule) => (rule.summary().to_owned(), explanation::markdown(rule)),
        None => (format!("A comment to {}", finding.action), explanation::WITHOUT_A_RULE.to_owned()),
    };
    json!({
        "id": rule_id(finding),
        "shortDescription": {"text": summary},
        "fullDescription": {"text": format!("{summary}.")},
        "help": {"text": help, "markdown": help},
    })
}

fn result(finding: &Finding) -> Value {
    let level = if finding.rule.is_some() && finding.is_error() { "error" } else { "warning" };
    json!({
        "ruleId": rule_id(finding),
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
