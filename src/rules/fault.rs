//! What a rule claims. The engine makes a finding of it, by giving it a severity and perhaps a fix.

use std::ops::Range;

use super::{JudgeKind, Rule};
use crate::fix::{Action, Revision};
use crate::syntax::Comment;
use crate::text::clip;
use crate::text::lines::Lines;

const MAX_LINE_CHARS: usize = 300;

#[derive(Debug, Clone)]
pub struct Fault {
    pub rule: Rule,
    pub remedy: Remedy,
    pub message: String,
    pub at: Location,
    pub detail: Detail,
}

/// What to do about a finding, riskiest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Remedy {
    Investigate,
    Restore,
    Update,
    Rewrite,
    Remove,
}

#[derive(Debug, Clone)]
pub struct Location {
    /// From the project's root, or absolute when outside it.
    pub path: String,
    /// In bytes.
    pub span: Range<usize>,
    /// Counting from 1.
    pub line: usize,
    pub end_line: usize,
    /// The bytes before it on its first line.
    pub column: usize,
    /// The comment as written, with markers. For a lost reason, the one that is gone.
    pub comment: String,
    /// The lines around it, starting at `excerpt_line`.
    pub excerpt: String,
    pub excerpt_line: usize,
}

/// What only some rules have to tell.
#[derive(Debug, Clone)]
pub enum Detail {
    None,
    /// A judge's verdict on the wording, with the words that it proposes.
    Judged {
        by: JudgeKind,
        wording: Option<String>,
        /// Why the wording may not be trusted.
        flaw: Option<String>,
        only_warns: bool,
    },
    /// The lines of code that the change deleted where the comment stands.
    Placeholder {
        replaced: Vec<String>,
    },
    /// `from` is the file that held the comment.
    Lost {
        from: String,
        restoration: Box<Revision>,
    },
    /// The value as the comment gives it.
    Stale {
        value: String,
        /// The code that is at odds with it. The fault lasts while the file holds both.
        code: String,
    },
}

impl Fault {
    pub fn new(rule: Rule, remedy: Remedy, comment: &Comment, message: impl Into<String>) -> Self {
        Self { rule, remedy, message: message.into(), at: Location::of(comment), detail: Detail::None }
    }

    /// Both messages, under the rule of the riskier.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let risk = |fault: &Self| fault.detail.risk(fault.remedy, fault.rule);
        let (first, second) = if risk(&other) < risk(&self) { (other, self) } else { (self, other) };
        Self { message: format!("{}; {}", first.message, second.message), ..first }
    }
}

impl Detail {
    /// For ordering: lower is riskier. Within a remedy, a judge's opinion of the wording comes last.
    pub fn risk(&self, remedy: Remedy, rule: Rule) -> impl Ord + use<> {
        let is_opinion = matches!(self, Self::Judged { .. }) && remedy != Remedy::Investigate;
        (remedy, is_opinion, (!is_opinion).then_some(rule))
    }

    pub fn judge(&self) -> Option<JudgeKind> {
        match self {
            Self::Judged { by, .. } => Some(*by),
            _ => None,
        }
    }

    pub fn wording(&self) -> Option<&str> {
        match self {
            Self::Judged { wording, .. } => wording.as_deref(),
            _ => None,
        }
    }
}

impl Remedy {
    pub fn action(self) -> Action {
        if self == Self::Remove { Action::Remove } else { Action::Rewrite }
    }
}

impl Location {
    pub fn of(comment: &Comment) -> Self {
        Self {
            path: comment.path.clone(),
            span: comment.span.clone(),
            line: comment.line,
            end_line: comment.end_line,
            column: comment.column,
            comment: comment.text.clone(),
            excerpt: comment.context.excerpt.clone(),
            excerpt_line: comment.context.first_line,
        }
    }

    /// The comment's first line that has words.
    pub fn first_line(&self) -> &str {
        let mut lines = self.comment.lines().map(str::trim);
        lines.clone().find(|line| line.contains(char::is_alphanumeric)).or_else(|| lines.next()).unwrap_or("")
    }

    /// A whole line of `text`, counting from 1.
    pub fn of_line(path: &str, text: &str, line: usize) -> Self {
        let lines = Lines::new(text);
        let (start, shown) = (lines.start(line - 1), lines.text(text, line - 1));
        Self {
            path: path.to_owned(),
            span: start..start + shown.len(),
            line,
            end_line: line,
            column: 0,
            comment: String::new(),
            excerpt: clip(shown, MAX_LINE_CHARS),
            excerpt_line: line,
        }
    }
}
