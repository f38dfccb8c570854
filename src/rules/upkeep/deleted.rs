//! A comment that a change deleted, with what is needed to find its code and to put it back.

use serde::{Deserialize, Serialize};

use super::edited::EditedText;
use crate::rules::rot::prose::words;
use crate::syntax::{Comment, Place, Shape, Source};
use crate::text::lines::{indent, is_gap};

const MAX_CODE_LINES: usize = 12;
const LINES_ABOVE: usize = 2;
const LINES_BELOW: usize = 25;

/// Where a comment stands, seen from the first line of its code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stand {
    Above,
    AtLineEnd,
    /// It ended a block, so its code is the line before it.
    Below,
    Docstring,
}

/// How surely a comment would be missed, by its own words and place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Plain,
    /// It seldom outlasts a change to the code or comments near it.
    Fragile,
    /// No sentence of it is plainly a reason, though the whole reads like one.
    Faint,
}

/// A session stores it while its code is in no file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deleted {
    pub path: String,
    /// As written, with markers.
    pub text: String,
    /// Those of its sentences that are worth keeping.
    pub reasons: Vec<String>,
    #[serde(default)]
    pub standing: Standing,
    pub(super) stand: Stand,
    /// The spaces before it.
    pub(super) gap: String,
    pub(super) code: Vec<String>,
    /// Where `code` started, counting from 0.
    pub(super) code_line: usize,
    pub(super) code_indent: String,
    /// The lines of code near it that the same change deleted or altered.
    pub(super) deleted_code: String,
    /// The line of code right above it, if the same change deleted or altered that.
    pub(super) changed_above: Option<String>,
    /// The line right above it, trimmed.
    pub(super) line_above: String,
    /// It speaks of the whole file, not of the lines that happen to follow it.
    pub is_overview: bool,
}

/// `lines` is in order, and counts from 0.
pub fn comments_on_lines(source: &Source, lines: &[usize]) -> Vec<Comment> {
    let mut comments = Vec::new();
    for group in source.groups() {
        let (first, last) = (source.tokens[group.start].line, source.tokens[group.end - 1].end_line);
        if lines.get(lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= last) {
            comments.push(Comment::new(source, group));
        }
    }
    comments
}

impl Deleted {
    pub fn left_with_other_code(&self) -> bool {
        self.deleted_code.contains(char::is_alphanumeric)
    }

    /// Where its first line of code stands twice in `text`, the other may be the one that it spoke of.
    pub fn has_twin_in(&self, text: &EditedText) -> bool {
        text.new_lines().iter().filter(|line| self.code.first().is_some_and(|first| first == line.code)).count() > 1
    }

    /// A quick test, before a text is searched properly.
    pub fn may_have_code_in(&self, text: &str) -> bool {
        let names: Vec<&str> = self.code.iter().flat_map(|line| words(line)).collect();
        2 * names.iter().filter(|name| text.contains(**name)).count() > names.len()
    }

    /// `source` is the old side of `text`.
    pub fn new(text: &EditedText, source: &Source, comment: &Comment, reasons: Vec<String>) -> Self {
        let (first, last) = (&source.tokens[comment.tokens.start], &source.tokens[comment.tokens.end - 1]);
        let context = &comment.context;
        let line_at = |offset: usize| source.lines.line_at(offset);
        let ends_block = !context.subject.starts_with(|c: char| !")]}".contains(c)) && !context.heads_file;
        let (stand, code_line, code) = match (&first.subject, comment.place) {
            (Some(owner), _) if first.shape == Shape::Docstring && owner.start < first.span.start => {
                (Stand::Docstring, line_at(owner.start), &context.subject)
            }
            (_, Place::Alone) if ends_block => {
                (Stand::Below, line_at(first.between_code.start.saturating_sub(1)), &context.code_above)
            }
            (_, Place::Alone | Place::Leading) => (Stand::Above, line_at(last.between_code.end), &context.subject),
            (_, Place::Trailing | Place::Inline) => (Stand::AtLineEnd, first.line, &context.subject),
        };
        let lead = source.lead(first);
        let code = code.lines().map(str::trim).filter(|line| !line.is_empty());
        let near = first.line.saturating_sub(LINES_ABOVE)
            ..text.old_lines().len().min(code_line.max(last.end_line) + LINES_BELOW);
        let changed = near.filter(|&line| text.diff().same_line(line).is_none());
        let above = first.line.checked_sub(1).filter(|&line| text.diff().same_line(line).is_none());
        Self {
            changed_above: above.map(|line| text.old_lines()[line].code.to_owned()),
            deleted_code: changed.map(|line| text.old_lines()[line].code).collect::<Vec<_>>().join("\n"),
            line_above: first.line.checked_sub(1).map_or("", |line| source.line(line).trim()).to_owned(),
            path: comment.path.clone(),
            text: comment.text.clone(),
            reasons,
            standing: Standing::Plain,
            stand,
            gap: lead[lead.trim_end_matches(is_gap).len()..].to_owned(),
            code: code.take(MAX_CODE_LINES).map(str::to_owned).collect(),
            code_line,
            code_indent: indent(source.line(code_line)).to_owned(),
            is_overview: context.heads_file && (context.blank_line_below || first.shape == Shape::Docstring),
        }
    }
}
