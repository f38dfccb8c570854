//! The shapes that `--format json` prints and the JavaScript functions return.

use serde::Serialize;
use serde_json::{Value, json};

use super::skipped;
use crate::engine::{Counts, Finding, Judged, Review, Safety};
use crate::rules::{Detail, Rule, Severity};
use crate::syntax::{Comment, Kind};
use crate::text::splice::Splice;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CommentJson {
    id: String,
    path: String,
    line: usize,
    end_line: usize,
    kind: Kind,
    text: String,
    body: String,
    protected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    protected_because: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<String>,
}

#[derive(Serialize)]
pub struct JudgedJson {
    #[serde(flatten)]
    comment: CommentJson,
    action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rewrite: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<FixJson>,
}

#[derive(Serialize)]
pub struct FixJson {
    safe: bool,
    edits: Vec<EditJson>,
    /// Why it is unsafe.
    why: Option<String>,
}

/// `text` replaces the bytes from `start` up to `end`.
#[derive(Serialize)]
struct EditJson {
    start: usize,
    end: usize,
    text: String,
}

impl FixJson {
    pub fn of(finding: &Finding) -> Option<Self> {
        let fix = finding.fix.as_ref()?;
        let edit = |Splice { span, text }: &Splice| EditJson { start: span.start, end: span.end, text: text.clone() };
        let why = finding.caution.as_ref().map(ToString::to_string);
        Some(Self { safe: fix.safety == Safety::Safe, edits: fix.edits.iter().map(edit).collect(), why })
    }
}

#[derive(Serialize)]
pub struct BranchJson {
    counts: Counts,
    comments: Vec<JudgedJson>,
    /// Each has the path and line of the code that stays.
    lost: Vec<Value>,
    stale: Vec<Value>,
    /// The findings of `density`, each at the longest new comment.
    dense: Vec<Value>,
    base: Option<String>,
    judge: String,
    protected: usize,
    unparsed: usize,
    skipped: Vec<Value>,
    failures: Vec<String>,
    warnings: Vec<String>,
}

/// The id by which a model or a caller knows the comment at `index`.
pub fn id(index: usize) -> String {
    format!("c{}", index + 1)
}

/// Numbered in order, each with the code around it.
pub fn comments<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> Vec<CommentJson> {
    let with_context = |(index, comment): (usize, &Comment)| CommentJson {
        context: Some(comment.context.excerpt.clone()),
        ..CommentJson::new(index, comment)
    };
    comments.into_iter().enumerate().map(with_context).collect()
}

pub fn skipped(review: &Review) -> Vec<Value> {
    skipped::files(review).map(|(path, why)| json!({"path": path, "reason": why.to_string()})).collect()
}

impl CommentJson {
    fn new(index: usize, comment: &Comment) -> Self {
        Self {
            id: id(index),
            path: comment.path.clone(),
            line: comment.line,
            end_line: comment.end_line,
            kind: comment.kind,
            text: comment.text.clone(),
            body: comment.body.clone(),
            protected: comment.protection.is_some(),
            protected_because: comment.protection.map(|protection| protection.to_string()),
            earlier: comment.earlier.clone(),
            context: None,
        }
    }
}

impl JudgedJson {
    fn new(index: usize, judged: &Judged, finding: Option<&Finding>) -> Self {
        Self {
            comment: CommentJson::new(index, &judged.comment),
            action: judged.action(finding),
            reason: judged.reason(finding),
            rewrite: finding.and_then(Finding::wording).map(str::to_owned),
            rule: finding.map(|finding| finding.rule),
            severity: finding.map(|finding| finding.severity),
            advice: finding.and_then(|finding| finding.caution.as_ref()).map(ToString::to_string),
            fix: finding.and_then(FixJson::of),
        }
    }
}

impl BranchJson {
    pub fn new(review: &Review, base: Option<&str>, judge: &str, failures: Vec<String>, warnings: Vec<String>) -> Self {
        let (mut lost, mut stale) = (Vec::new(), Vec::new());
        for Finding { at, message, rule, severity, detail, .. } in &review.on_old_comments {
            match detail {
                Detail::Lost { from, .. } => lost.push(json!({
                    "path": at.path, "line": at.line, "text": at.comment,
                    "from": from, "rule": rule, "severity": severity,
                })),
                Detail::Stale { value, .. } => stale.push(json!({
                    "path": at.path, "line": at.line, "endLine": at.end_line, "text": at.comment,
                    "value": value, "reason": message, "rule": rule, "severity": severity,
                })),
                _ => {}
            }
        }
        let open = review.comments().filter(|(judged, _)| judged.outcome.was_open()).enumerate();
        let as_dense = |Finding { at, message, rule, severity, .. }: &Finding| {
            json!({
                "path": at.path, "line": at.line,
                "reason": message, "rule": rule, "severity": severity,
            })
        };
        let counts = review.counts();
        Self {
            counts,
            comments: open.map(|(index, (judged, finding))| JudgedJson::new(index, judged, finding)).collect(),
            lost,
            stale,
            dense: review.findings().filter(|finding| finding.rule == Rule::Density).map(as_dense).collect(),
            base: base.map(str::to_owned),
            judge: judge.to_owned(),
            protected: counts.protected,
            unparsed: counts.unparsed,
            skipped: skipped(review),
            failures,
            warnings,
        }
    }
}
