//! Holds what the grammar takes for comments against what the lexer does. A grammar that misreads a literal would
//! otherwise be its own witness in the proof.

use std::ops::Range;

use super::budget;
use super::lexer::{self, Lexed};
use super::protect::Protection;
use super::skip::Skip;
use super::source::Source;
use super::token::{Shape, Token};

/// The whole file, with each `<script>` and `<style>` whose bounds the two readings agree on.
pub(super) fn read(source: &Source) -> Result<Lexed, Skip> {
    let text = source.text.as_str();
    budget::start();
    let mut whole = lexer::lex(source.language, text)?;
    for layer in source.layers().iter().skip(1) {
        let raw_text = whole.raw_texts.get(whole.raw_texts.partition_point(|raw| raw.end < layer.span.end));
        if raw_text.is_none_or(|raw| trimmed(text, raw) != trimmed(text, &layer.span)) {
            continue;
        }
        let part = lexer::lex(layer.language, &text[layer.span.clone()])?;
        let in_file = |span: Range<usize>| span.start + layer.span.start..span.end + layer.span.start;
        whole.comments.extend(part.comments.into_iter().map(in_file));
        whole.literals.extend(part.literals.into_iter().map(in_file));
    }
    whole.comments.sort_by_key(|span| span.start);
    whole.literals.sort_by_key(|span| span.start);
    Ok(whole)
}

/// Protects each token that the lexer does not find, with the same start and end.
pub(super) fn mark_disputed(source: &mut Source) {
    for token in &mut source.tokens {
        let is_from_the_lexer = token.is_unprovable && token.language != source.language;
        if token.protection.is_none() && !is_from_the_lexer && !is_confirmed(token, &source.lexed, &source.text) {
            token.protection = Some(Protection::Disputed);
        }
    }
}

fn is_confirmed(token: &Token, lexed: &Lexed, text: &str) -> bool {
    let spans = if token.shape == Shape::Docstring { &lexed.literals } else { &lexed.comments };
    let next = spans.partition_point(|span| span.start < token.span.start);
    let Some(found) = spans.get(next) else { return false };
    let (found, own) = (trimmed(text, found), trimmed(text, &token.span));
    if found.start > token.inner.start || found.end > own.end {
        return false;
    }
    let (before, after) = (&text[own.start..found.start], &text[found.end..own.end]);
    match (before.trim(), after.trim()) {
        ("", "") => true,
        ("{", "}") => token.in_text,
        ("r" | "R" | "u" | "U", "") => token.shape == Shape::Docstring,
        _ => false,
    }
}

/// The text of every literal and comment that the lexer finds outside the file's tokens. No verdict may change one.
pub fn outside_tokens(source: &Source) -> impl Iterator<Item = &str> {
    let is_outside = |span: &&Range<usize>| {
        let next = source.tokens.partition_point(|token| token.span.end <= span.start);
        source.tokens.get(next).is_none_or(|token| token.span.start > span.start)
    };
    let spans = source.lexed.literals.iter().chain(&source.lexed.comments);
    spans.filter(is_outside).map(|span| source.text[span.clone()].trim_end()).filter(|text| !text.is_empty())
}

fn trimmed(text: &str, span: &Range<usize>) -> Range<usize> {
    let written = text.get(span.clone()).unwrap_or_default().trim_end();
    let end = span.start + written.len();
    end - written.trim_start().len()..end
}
