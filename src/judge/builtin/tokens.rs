//! A comment as a row of words and marks.

use std::ops::Range;

use crate::text::is_word_char;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordShape {
    Word,
    /// Written as code: in backticks, joined by dots, or in camel or snake case.
    Name,
    Number,
    /// A run of one punctuation character.
    Mark,
}

#[derive(Debug, Clone)]
pub struct ProseToken {
    pub span: Range<usize>,
    pub shape: WordShape,
}

/// Without the tags that only wrap the prose of a doc comment.
pub fn tokens(text: &str) -> impl Iterator<Item = ProseToken> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[end..].trim_start();
            let start = text.len() - rest.len();
            if let Some(length) = wrapping_tag(rest) {
                end = start + length;
                continue;
            }
            let (length, shape) = first_token(rest)?;
            end = start + length;
            return Some(ProseToken { span: start..end, shape });
        }
    })
}

fn wrapping_tag(text: &str) -> Option<usize> {
    let name = text.strip_prefix('<')?.trim_start_matches('/');
    let after = ["summary>", "remarks>", "para>", "p>", "c>"].iter().find_map(|tag| name.strip_prefix(tag))?;
    Some(text.len() - after.len())
}

fn first_token(text: &str) -> Option<(usize, WordShape)> {
    let first = text.chars().next()?;
    if is_word_char(first) {
        let word = &text[..word_length(text)];
        return Some((word.len(), shape_of_word(word)));
    }
    let marks = text.len() - text.trim_start_matches(first).len();
    if first == '`'
        && let Some(inner) = text[marks..].find(['`', '\n'])
        && text[marks + inner..].starts_with(&text[..marks])
    {
        return Some((inner + 2 * marks, WordShape::Name));
    }
    Some((marks, WordShape::Mark))
}

fn word_length(text: &str) -> usize {
    for (at, c) in text.char_indices() {
        let joins = matches!(c, '\'' | '.') && text[at + 1..].starts_with(is_word_char);
        if !is_word_char(c) && !joins {
            return at;
        }
    }
    text.len()
}

fn shape_of_word(word: &str) -> WordShape {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return WordShape::Number;
    }
    let is_camel = word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_joined = word.bytes().any(|byte| byte == b'_' || byte == b'.' || byte.is_ascii_digit());
    if is_camel || is_joined && !matches!(word, "e.g" | "i.e") { WordShape::Name } else { WordShape::Word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_inside_a_name_is_no_mark() {
        let text = "<summary>Call os.path — don't `a b`, 2.5...</summary>";
        let found: Vec<&str> = tokens(text).map(|token| &text[token.span]).collect();
        assert_eq!(found, ["Call", "os.path", "—", "don't", "`a b`", ",", "2.5", "..."]);
    }
}
