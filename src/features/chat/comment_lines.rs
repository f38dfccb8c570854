//! A file's comments line by line: from its grammar, or by their looks where we have none.

use std::ops::Range;

use super::marker;
use crate::syntax::protect::directive;
use crate::syntax::{Shape, Source};
use crate::text::lines::Lines;

const LINE_OPENERS: &[char] = &['/', '#', '-', ';', '%', '!', '\'', '"', '*', ':', '⍝'];
pub const BLOCK_FORMS: &[(&str, &str)] = &[
    ("/*", "*/"),
    ("<!--", "-->"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("{#", "#}"),
    ("<%#", "%>"),
    ("{{!--", "--}}"),
    ("{{!", "}}"),
    ("#=", "=#"),
    ("#|", "|#"),
    ("@*", "*@"),
];

#[derive(Debug, Clone)]
pub struct CommentLine {
    /// Counting from 0.
    pub number: usize,
    /// Without comment markers, margin or the space around it.
    pub body: Range<usize>,
    /// Whether it belongs to the same comment as the one before.
    pub continues: bool,
    /// `None` in plain text.
    pub token: Option<usize>,
}

impl CommentLine {
    pub fn is_directive(&self, source: Option<&Source>) -> bool {
        source.zip(self.token).is_some_and(|(source, index)| {
            let token = &source.tokens[index];
            directive::is_directive(&source.text[self.body.clone()], token.shape == Shape::Line, token, &source.text)
        })
    }
}

pub fn parsed(source: &Source) -> Vec<CommentLine> {
    let mut lines = Vec::new();
    for paragraph in source.paragraphs() {
        let first = lines.len();
        for index in paragraph {
            let token = &source.tokens[index];
            let mut start = token.inner.start;
            for written in source.text[token.inner.clone()].split('\n') {
                let margin = if token.shape == Shape::Block { '*' } else { ' ' };
                let body = written.trim_start().trim_start_matches(margin);
                let repeats_opener = |c| token.shape == Shape::Line && token.opener(&source.text).ends_with(c);
                lines.push(CommentLine {
                    number: source.lines.line_at(start),
                    body: trimmed(start + written.len(), body.trim_start_matches(repeats_opener)),
                    continues: lines.len() > first,
                    token: Some(index),
                });
                start += written.len() + 1;
            }
        }
    }
    lines
}

/// Lines that open like a comment or hold a marker.
pub fn plain(text: &str, lines: &Lines) -> Vec<CommentLine> {
    let mut found = Vec::new();
    let mut lead_above = "";
    for number in 0..lines.count() {
        let line = lines.text(text, number);
        let first_word = line.split_whitespace().next().unwrap_or("");
        let block_opener = BLOCK_FORMS.iter().map(|form| form.0).find(|opener| first_word.starts_with(opener));
        let opener =
            block_opener.unwrap_or(if is_line_opener(first_word) { first_word } else { opening_signs(first_word) });
        let lead = &line[..line.len() - line.trim_start().len() + opener.len()];
        let marker = marker::all_in(line).next();
        let closer = BLOCK_FORMS.iter().filter_map(|(_, closer)| {
            let from = marker.map_or(lead.len(), |marker| marker.end);
            line.get(from..)?.find(closer).map(|at| from + at).filter(|_| closes_a_block(line, closer))
        });
        let end = closer.min().unwrap_or(line.len());
        let is_closer = BLOCK_FORMS.iter().any(|(_, closer)| first_word.starts_with(closer));
        if !opener.is_empty() && !is_closer || marker.is_some() {
            let body = trimmed(lines.start(number) + end, line.get(lead.len()..end).unwrap_or(""));
            found.push(CommentLine { number, body, continues: !opener.is_empty() && lead == lead_above, token: None });
        }
        // Another dash opens the next item of a list, and another block opener the next comment.
        lead_above = if opener == "-" || block_opener.is_some() { "" } else { lead };
    }
    found
}

fn closes_a_block(line: &str, closer: &str) -> bool {
    line.trim_end().ends_with(closer) || BLOCK_FORMS.iter().any(|form| form.1 == closer && line.contains(form.0))
}

fn opening_signs(word: &str) -> &str {
    &word[..word.len() - word.trim_start_matches(|c| LINE_OPENERS.contains(&c) && c != '"').len()]
}

pub fn is_line_opener(word: &str) -> bool {
    let opens_a_block = BLOCK_FORMS.iter().any(|(opener, _)| word.starts_with(opener));
    !word.is_empty() && !opens_a_block && word.chars().all(|c| LINE_OPENERS.contains(&c))
        || word.eq_ignore_ascii_case("rem")
}

fn trimmed(end: usize, text: &str) -> Range<usize> {
    let start = end - text.trim_start().len();
    start..start + text.trim().len()
}
