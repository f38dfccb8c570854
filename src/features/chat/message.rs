//! One `@agent` message.

use std::ops::Range;

use serde::Serialize;

use super::marker;
use super::outline::Plan;
use crate::text::words::Wording;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageKind {
    Request,
    Chat,
    Approval,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChatMessage {
    /// Counting from 1.
    pub line: usize,
    pub end_line: usize,
    pub kind: MessageKind,
    /// With its marker, without the comment's.
    pub text: String,
    #[serde(flatten)]
    pub plan: Option<Plan>,
    #[serde(skip)]
    pub span: Range<usize>,
    /// Indices into the page's comment lines.
    #[serde(skip)]
    pub comment_lines: Range<usize>,
}

impl ChatMessage {
    pub fn wording(&self) -> Wording {
        Wording::new(&self.text)
    }

    pub fn approved(&self) -> impl Iterator<Item = &str> {
        self.plan.iter().flat_map(|plan| &plan.approved).map(|line| line.text.as_str())
    }

    pub fn is_bare_marker(&self) -> bool {
        marker::all_in(&self.text).any(|marker| marker.start == 0 && !has_words(&self.text[marker.end..]))
    }
}

pub fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}
