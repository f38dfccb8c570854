//! A record of lines that fixes changed, from which notes, mended quotes and `undo` are made.

use serde::{Deserialize, Serialize};

use crate::text::lines::Lines;
use crate::text::splice::{self, Splice};

const LANDMARK_LINES: usize = 3;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    #[default]
    Keep,
    Remove,
    Rewrite,
}

impl Action {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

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
    pub rule: Option<String>,
    pub rewrite: Option<String>,
    /// The comment in its code, and the line of that on which it starts, counting from 1.
    pub excerpt: String,
    pub excerpt_line: usize,
}

impl Revision {
    /// The revisions that `splices` make of `old`. Each of `comments` has its offset in `old`, and they are in order.
    pub fn list(path: &str, old: &str, splices: &[Splice], comments: Vec<(usize, Revised)>) -> Vec<Self> {
        let (text, mut comments) = (splice::apply(old, splices), comments.into_iter().peekable());
        let lines = Lines::new(&text);
        let mut growth = 0;
        let mut revisions = Vec::new();
        for change in splice::by_whole_lines(old, splices) {
            let start = change.span.start.saturating_add_signed(growth);
            let end = start + change.text.len();
            growth += change.growth();
            let line = if start == text.len() && start > 0 { lines.count() } else { lines.line_at(start) };
            let within = std::iter::from_fn(|| comments.next_if(|(offset, _)| *offset < change.span.end));
            revisions.push(Self {
                path: path.to_owned(),
                line: line + 1,
                comments: within.map(|(_, comment)| comment).collect(),
                sent: old[change.span].to_owned(),
                written: change.text,
                above: text[lines.start(line.saturating_sub(LANDMARK_LINES)).min(start)..start].to_owned(),
                below: text[end..lines.start(lines.line_at(end) + LANDMARK_LINES).max(end)].to_owned(),
            });
        }
        revisions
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
