//! A record of lines that verdicts changed, from which notes, mended quotes and `undo` are made.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Action, Rewritten, Rule, Verdict};
use crate::syntax::{Comment, Source};
use crate::text::lines::Lines;
use crate::text::splice;

const LANDMARK_LINES: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub path: String,
    /// Where `written` starts in the new text, counting from 1.
    pub line: usize,
    /// Whole lines, as their author had them.
    pub sent: String,
    /// The whole lines in their place.
    pub written: String,
    /// The lines on either side of `written`, by which it can be found again.
    pub above: String,
    pub below: String,
    pub comments: Vec<Revised>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revised {
    pub text: String,
    pub action: Action,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    pub rewrite: Option<String>,
    /// The comment in its code, and the line of that on which it starts, counting from 1.
    pub excerpt: String,
    pub excerpt_line: usize,
}

impl Rewritten {
    pub fn revisions(&self, source: &Source, comments: &[Comment], verdicts: &[Verdict]) -> Vec<Revision> {
        let applied: HashSet<&str> = self.applied.iter().map(String::as_str).collect();
        let verdicts: HashMap<&str, &Verdict> =
            verdicts.iter().rev().map(|verdict| (verdict.id.as_str(), verdict)).collect();
        let mut comments = comments.iter().filter(|comment| applied.contains(comment.id.as_str())).peekable();
        let lines = Lines::new(&self.text);
        let mut growth = 0;
        let mut revisions = Vec::new();
        for change in splice::by_whole_lines(&source.text, &self.splices) {
            let start = change.span.start.saturating_add_signed(growth);
            let end = start + change.text.len();
            growth += change.growth();
            let line = if start == self.text.len() && start > 0 { lines.count() } else { lines.line_at(start) };
            let within = std::iter::from_fn(|| {
                comments.next_if(|comment| source.span_of(&comment.tokens).start < change.span.end)
            });
            revisions.push(Revision {
                path: source.path.clone(),
                line: line + 1,
                comments: within
                    .filter_map(|comment| Some(Revised::new(comment, verdicts.get(comment.id.as_str())?)))
                    .collect(),
                sent: source.text[change.span].to_owned(),
                written: change.text,
                above: self.text[lines.start(line.saturating_sub(LANDMARK_LINES)).min(start)..start].to_owned(),
                below: self.text[end..lines.start(lines.line_at(end) + LANDMARK_LINES).max(end)].to_owned(),
            });
        }
        revisions
    }
}

impl Revised {
    fn new(comment: &Comment, verdict: &Verdict) -> Self {
        Self {
            text: comment.text.clone(),
            action: verdict.action,
            reason: verdict.reason().to_owned(),
            rule: verdict.rule,
            rewrite: verdict.text().map(str::to_owned),
            excerpt: comment.context.excerpt.clone(),
            excerpt_line: comment.line + 1 - comment.context.first_line,
        }
    }
}

/// How far the revisions of one file move `line`, which counts in the old text.
pub fn growth_above<'a>(revisions: impl Iterator<Item = &'a Revision>, line: usize) -> isize {
    revisions.fold(0, |growth, revision| {
        let is_above = revision.line.saturating_add_signed(-growth) < line;
        let change = revision.written.lines().count() as isize - revision.sent.lines().count() as isize;
        if is_above { growth + change } else { growth }
    })
}

/// Only for comments that the revisions left alone. `text` is the revised file.
pub fn carry_over<'a>(comments: impl Iterator<Item = &'a mut Comment>, revisions: &[Revision], text: &str) {
    let lines = Lines::new(text);
    for comment in comments {
        let growth = growth_above(revisions.iter(), comment.line);
        for line in [&mut comment.line, &mut comment.end_line] {
            *line = line.saturating_add_signed(growth);
        }
        let shown = comment.line.saturating_sub(1)..lines.count().min(comment.end_line + 1);
        comment.context.excerpt = shown.map(|line| lines.text(text, line)).collect::<Vec<_>>().join("\n");
        comment.context.first_line = comment.line;
    }
}
