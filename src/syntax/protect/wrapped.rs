//! Lines that only look like a tool's because a sentence happened to wrap there, or an example holds them.

use crate::syntax::token::{Shape, Token};

/// No sentence ends with one of these.
const DANGLING_WORDS: &[&str] = &[
    "a", "an", "the", "each", "every", "any", "no", "its", "their", "of", "to", "as", "with", "by", "from", "into",
    "and", "or", "but", "that", "which", "is", "are", "may", "must", "can", "only", "like", "than", "when", "because",
];
/// A shorter line was not wrapped for want of room.
const MIN_WRAPPED_WORDS: usize = 5;

/// Whether the line at `position` carries on a sentence from the line above.
pub fn continues_a_sentence(lines: &[(usize, &str)], position: usize) -> bool {
    if position == 0 {
        return false;
    }
    let (above, line) = (lines[position - 1].1.trim(), lines[position].1.trim());
    if !above.ends_with(|c: char| c.is_alphanumeric() || ",`)".contains(c)) || !above.starts_with(opens_prose) {
        return false;
    }
    let last_word = above.rsplit(' ').next().unwrap_or(above);
    if DANGLING_WORDS.contains(&last_word) {
        return true;
    }
    if !line.starts_with(char::is_alphabetic) || !line.contains(' ') || !above.contains(' ') {
        return false;
    }
    let ends_a_sentence = line.ends_with('.') || line.contains(". ");
    goes_on_below(lines, position) || ends_a_sentence && above.split_whitespace().count() >= MIN_WRAPPED_WORDS
}

/// Whether the line's "describe" is a word of a sentence, and opens no test outline.
pub fn only_starts_with_describe(lines: &[(usize, &str)], position: usize) -> bool {
    lines[position].1.trim().starts_with("describe ")
        && (continues_a_sentence(lines, position) || goes_on_below(lines, position))
}

/// Whether the next line opens with a plain word in lower case, which no directive or test outline does.
fn goes_on_below(lines: &[(usize, &str)], position: usize) -> bool {
    let Some(word) = lines.get(position + 1).and_then(|(_, below)| below.split_whitespace().next()) else {
        return false;
    };
    let word = word.trim_end_matches(['.', ',', ';']);
    !matches!(word, "" | "ok" | "describe") && word.chars().all(|c| c.is_lowercase() || c == '\'')
}

/// Whether the line is indented within its comment. The lines around it are then no use alone.
pub fn is_in_an_example(token: &Token, text: &str) -> bool {
    let inner = &text[token.inner.clone()];
    token.shape == Shape::Line && (inner.starts_with("   ") || inner.starts_with('\t'))
}

fn opens_prose(c: char) -> bool {
    c.is_alphanumeric() || "`\"'(-".contains(c)
}
