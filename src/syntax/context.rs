//! The code around a comment.

use std::ops::Range;

use super::source::Source;
use super::token::{Place, Shape};
use crate::text::lines::{indent, is_blank};
use crate::text::{clip, first_chars};

const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 8;
const MAX_SUBJECT_LINES: usize = 30;
const MAX_LINE_CHARS: usize = 160;

#[derive(Debug, Clone, Default)]
pub struct Context {
    /// The comment's own lines with a few on either side, as a judge or a report shows them.
    pub excerpt: String,
    /// The line on which `excerpt` starts, counting from 1.
    pub first_line: usize,
    /// The function, class or type that holds the comment.
    pub enclosing: Option<String>,
    /// The code it speaks of, without comments: its own line, the lines below it, or a docstring's definition.
    pub subject: String,
    /// The nearest line of code above, up to where the comment starts.
    pub code_above: String,
    /// No code stands before it in the file.
    pub heads_file: bool,
    pub blank_line_below: bool,
}

impl Context {
    pub fn around(source: &Source, tokens: &Range<usize>) -> Self {
        let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
        let shown =
            first.line.saturating_sub(LINES_BEFORE)..(last.end_line + 1 + LINES_AFTER).min(source.lines.count());
        let mut excerpt = String::new();
        for line in shown.clone() {
            let text = source.line(line);
            if text.len() <= MAX_LINE_CHARS {
                excerpt.push_str(text)
            } else {
                excerpt.push_str(&clip(text, MAX_LINE_CHARS))
            }
            excerpt.push('\n');
        }
        excerpt.pop();
        let above = source.lines.start(source.lines.line_at(first.between_code.start.saturating_sub(1)));
        let code_above = source.text.get(above..first.between_code.start).unwrap_or_default().trim();
        Self {
            excerpt,
            first_line: shown.start + 1,
            enclosing: first.enclosing_name.clone().map(|name| source.text[name].to_owned()),
            subject: subject(source, tokens),
            code_above: first_chars(code_above, MAX_LINE_CHARS).to_owned(),
            heads_file: first.between_code.start == 0,
            blank_line_below: is_blank(source.line(last.end_line + 1)),
        }
    }
}

fn subject(source: &Source, tokens: &Range<usize>) -> String {
    let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
    let lines = &source.lines;
    let node = last.subject.clone();
    let span = match (first.place, &node) {
        (_, Some(owner)) if first.shape == Shape::Docstring && owner.start < first.span.start => {
            owner.start..owner.end.min(lines.start(last.end_line + MAX_SUBJECT_LINES))
        }
        (Place::Alone, _) => {
            let start = lines.line_at(last.between_code.end);
            let limit = lines.count().min(start + MAX_SUBJECT_LINES);
            let next_comment = source.tokens[tokens.end..]
                .iter()
                .take(MAX_SUBJECT_LINES)
                .find(|token| token.line > start && token.place == Place::Alone);
            let depth = indent(source.line(start)).len();
            let ends_paragraph = |line: &usize| {
                let text = source.line(*line);
                is_blank(text) || indent(text).len() < depth || next_comment.is_some_and(|token| token.line == *line)
            };
            let paragraph_end = lines.start((start + 1..limit).find(ends_paragraph).unwrap_or(limit));
            last.between_code.end..paragraph_end.max(node.map_or(0, |node| node.end)).min(lines.start(limit))
        }
        _ => lines.start(first.line)..lines.start(first.end_line + 1),
    };
    let end = source
        .text
        .floor_char_boundary(span.end.min(span.start + first.span.len() + MAX_SUBJECT_LINES * MAX_LINE_CHARS));
    source.code_in(span.start.min(end)..end).trim().to_owned()
}
