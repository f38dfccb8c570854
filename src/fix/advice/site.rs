//! A comment that is to change, with the code around it.

use std::cell::OnceCell;
use std::ops::Range;

use tree_sitter::Node;

use super::checks::{Checks, Habit};
use crate::syntax::{Comment, Place, Source, Token, is_comment_node};
use crate::text::lines::{indent, is_blank};

/// Code of more bytes than this fits on no line, however it is indented.
const MAX_MEASURED_BYTES: usize = 8000;

/// A habit, and whether it bears on a comment.
pub type HabitTest = (Habit, fn(&Site) -> bool);

pub struct Site<'a> {
    pub source: &'a Source,
    pub comment: &'a Comment,
    pub checks: &'a Checks,
    pub first: &'a Token,
    /// The file up to the end of the code before the comment.
    pub before: &'a str,
    /// The file from the code after the comment.
    pub after: &'a str,
    holder: OnceCell<Option<Node<'a>>>,
    /// For each token of the file, whether it is to be removed.
    going: &'a [bool],
}

impl<'a> Site<'a> {
    pub fn new(source: &'a Source, comment: &'a Comment, going: &'a [bool], checks: &'a Checks) -> Self {
        let first = &source.tokens[comment.tokens.start];
        let gap = first.between_code.clone();
        let (before, after) = (&source.text[..gap.start], &source.text[gap.end..]);
        Self { source, comment, checks, first, before, after, holder: OnceCell::new(), going }
    }

    /// The smallest node that holds the code on both sides. Markdown has none.
    pub fn holder(&self) -> Option<Node<'a>> {
        let gap = &self.first.between_code;
        *self.holder.get_or_init(|| self.node_around(gap.start.saturating_sub(1)..gap.end + 1))
    }

    /// The smallest node that covers `span`, in the comment's own language.
    pub fn node_around(&self, span: Range<usize>) -> Option<Node<'a>> {
        let layer = self.source.layers().iter().rev().find(|layer| layer.span.contains(&self.first.span.start))?;
        let root = layer.tree.root_node();
        Some(root.descendant_for_byte_range(span.start, span.end).unwrap_or(root))
    }

    /// The number of the line on which the code before ends.
    pub fn line_above(&self) -> usize {
        self.source.lines.line_at(self.before.len().saturating_sub(1))
    }

    /// The number of the line on which the code after starts.
    pub fn line_below(&self) -> usize {
        self.source.lines.line_at(self.first.between_code.end)
    }

    /// A line with its indent, but without its comments.
    pub fn code_on(&self, line: usize) -> String {
        self.source.code_in(self.source.lines.span(line)).trim_end().to_owned()
    }

    pub fn has_blank_line_in(&self, lines: Range<usize>) -> bool {
        let is_inside_comment = |line: usize| {
            let start = self.source.lines.start(line);
            let next = self.source.tokens.partition_point(|token| token.span.end <= start);
            self.source.tokens.get(next).is_some_and(|token| token.span.start < start)
        };
        lines.into_iter().any(|line| is_blank(self.source.line(line)) && !is_inside_comment(line))
    }

    /// Whether a blank line parts the code before from the code after.
    pub fn has_blank_line(&self) -> bool {
        self.has_blank_line_in(self.line_above() + 1..self.line_below())
    }

    /// The comments that start in `span` and are not to be removed.
    pub fn staying_in(&self, span: Range<usize>) -> impl Iterator<Item = &'a Token> {
        let (tokens, going) = (&self.source.tokens, self.going);
        let start = tokens.partition_point(|token| token.span.start < span.start);
        let end = tokens.partition_point(|token| token.span.start < span.end);
        (start..end).filter(move |index| !going[*index]).map(move |index| &tokens[index])
    }

    /// Whether the lines of code above and below become neighbours, blank lines aside.
    pub fn brings_lines_together(&self) -> bool {
        let is_between_code = !self.before.is_empty() && !self.after.is_empty();
        is_between_code
            && self.comment.place == Place::Alone
            && !self.staying_in(self.first.between_code.clone()).any(|token| token.place == Place::Alone)
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        self.source.text.get(node.byte_range()).unwrap_or("")
    }

    /// The least number of columns that the code in `span` takes on one line, with its first line's indent.
    pub fn width_on_one_line(&self, span: Range<usize>) -> usize {
        if span.len() > MAX_MEASURED_BYTES {
            return span.len();
        }
        let margin = indent(self.source.line(self.source.lines.line_at(span.start))).len();
        let mut joined = String::new();
        for line in self.source.code_in(span).lines().map(str::trim).filter(|line| !line.is_empty()) {
            if joined.ends_with(',') && line.starts_with([')', ']', '}']) {
                joined.pop();
            } else if joined.ends_with(',') {
                joined.push(' ');
            }
            joined.push_str(&line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        margin + joined.chars().count()
    }

    pub fn fits_on_one_line(&self, node: Node) -> bool {
        self.width_on_one_line(node.byte_range()) <= self.checks.width
    }
}

/// The first `most` named children of a node that are code.
pub fn members(node: Node, most: usize) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment_node(*child)).take(most).collect()
}

/// The one statement or expression in a block.
pub fn sole_member(node: Node) -> Option<Node> {
    match members(node, 2)[..] {
        [only] => Some(only),
        _ => None,
    }
}

pub fn parent_kind(node: Node<'_>) -> &str {
    node.parent().map_or("", |parent| parent.kind())
}
