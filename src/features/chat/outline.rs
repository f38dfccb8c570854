//! Test outlines in comments.

use serde::Serialize;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Plan {
    pub approved: Vec<OutlineLine>,
    pub unapproved: Vec<OutlineLine>,
}

#[derive(Debug, Clone, Serialize)]
pub struct OutlineLine {
    /// Counting from 1.
    pub line: usize,
    pub text: String,
    #[serde(skip)]
    pub marked: bool,
    #[serde(skip)]
    pub block: usize,
}

/// For a line of an outline, whether it is marked `ok`.
pub fn read(body: &str) -> Option<bool> {
    let after_mark = body.strip_prefix("ok").filter(|rest| rest.starts_with([' ', '>']));
    let line = after_mark.unwrap_or(body).trim_start();
    let item = line.trim_start_matches(['>', ' ']);
    let is_test = line.starts_with('>') && (item.starts_with("test ") || item.starts_with("it "));
    (is_test || item.starts_with("describe ")).then_some(after_mark.is_some())
}
