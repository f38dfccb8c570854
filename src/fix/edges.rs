//! Whether a comment on lines of its own is the first or the last thing in a block.

use crate::syntax::{Source, Token};
use crate::text::is_word_char;
use crate::text::lines::indent;

const CLOSING_WORDS: &[&str] = &["end", "else", "elsif", "when", "in", "rescue", "ensure", "fi", "done", "esac"];

fn indent_at(source: &Source, offset: usize) -> usize {
    indent(source.line(source.lines.line_at(offset))).len()
}

pub fn opens_block(source: &Source, token: &Token) -> bool {
    let before = &source.text[..token.between_code.start];
    if before.is_empty() || !source.has_grammar() {
        return false;
    }
    before.ends_with(['{', '(', '[']) || indent_at(source, before.len() - 1) < source.lead(token).len()
}

pub fn closes_block(source: &Source, token: &Token) -> bool {
    let after = &source.text[token.between_code.end..];
    if !source.has_grammar() {
        return false;
    }
    let line = after.lines().next().unwrap_or("").trim_end();
    let word = line.split(|c| !is_word_char(c)).next().unwrap_or("");
    // Python's `else:` keeps the blank line that follows a definition above it.
    let is_closer = after.starts_with("</") || CLOSING_WORDS.contains(&word) && !line.ends_with(':');
    after.starts_with(['}', ')', ']'])
        || is_closer && indent_at(source, token.between_code.end) < source.lead(token).len()
}
