//! The shapes that `--format json` prints and the JavaScript functions return.

use serde::Serialize;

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

/// Its path and line are those of the code that stays.
#[derive(Serialize)]
pub struct LostJson {
    path: String,
    line: usize,
    text: String,
    from: String,
    rule: Rule,
    severity: Severity,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StaleJson {
    path: String,
    line: usize,
    end_line: usize,
    text: String,
    value: String,
    reason: String,
    rule: Rule,
    severity: Severity,
}

/// A finding of `density`. Its line is that of the longest new comment.
#[derive(Serialize)]
pub struct DenseJson {
    path: String,
    line: usize,
    reason: String,
    rule: Rule,
    severity: Severity,
}

#[derive(Serialize)]
pub struct SkippedJson {
    path: String,
    reason: String,
}

#[derive(Serialize)]
pub struct BranchJson {
    counts: Counts,
    comments: Vec<JudgedJson>,
    lost: Vec<LostJson>,
    stale: Vec<StaleJson>,
    dense: Vec<DenseJson>,
    pub base: Option<String>,
    pub judge: String,
    protected: usize,
    unparsed: usize,
    skipped: Vec<SkippedJson>,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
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

pub fn skipped(review: &Review) -> Vec<SkippedJson> {
    skipped::files(review).map(|(path, why)| SkippedJson { path: path.to_owned(), reason: why.to_string() }).collect()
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
    /// Without what only the caller knows: the base, the judge, failures and warnings.
    pub fn new(review: &Review) -> Self {
        let (mut lost, mut stale) = (Vec::new(), Vec::new());
        for finding in review.on_old_comments.iter().cloned() {
            let Finding { rule, severity, message: reason, at, .. } = finding;
            let (path, line, end_line, text) = (at.path, at.line, at.end_line, at.comment);
            match finding.detail {
                Detail::Lost { from, .. } => lost.push(LostJson { path, line, text, from, rule, severity }),
                Detail::Stale { value, .. } => {
                    stale.push(StaleJson { path, line, end_line, text, value, reason, rule, severity })
                }
                _ => {}
            }
        }
        let open = review.comments().filter(|(judged, _)| judged.outcome.was_open()).enumerate();
        let as_dense = |Finding { at, message, rule, severity, .. }: &Finding| DenseJson {
            path: at.path.clone(),
            line: at.line,
            reason: message.clone(),
            rule: *rule,
            severity: *severity,
        };
        let counts = review.counts();
        Self {
            counts,
            comments: open.map(|(index, (judged, finding))| JudgedJson::new(index, judged, finding)).collect(),
            lost,
            stale,
            dense: review.findings().filter(|finding| finding.rule == Rule::Density).map(as_dense).collect(),
            base: None,
            judge: String::new(),
            protected: counts.protected,
            unparsed: counts.unparsed,
            skipped: skipped(review),
            failures: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
