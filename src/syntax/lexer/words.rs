//! Short literals that only their surroundings tell from other code. Each function gives the length of one.

use super::{Delimiters, Lexer, Literal, last_line, last_word, line_length, spend_on};
use crate::text::lines::is_gap;

/// `'x'` or `'\''`, where a lone `'` may also mark a lifetime, a label or a primed name.
pub fn character(_before: &str, rest: &str) -> Option<usize> {
    const LONGEST: usize = "'\\u{10FFFF}'".len();
    let first = rest[1..].chars().next()?;
    if first == '\\' {
        let close = rest.bytes().take(LONGEST).skip(3).position(|byte| byte == b'\'')?;
        return Some(close + 4);
    }
    let close = 1 + first.len_utf8();
    if rest[close..].starts_with('\'') { Some(close + 1) } else { None }
}

/// `-->` and `|--`: dashes in a longer operator open no comment.
pub fn dashed_operator(before: &str, rest: &str) -> Option<usize> {
    let is_symbol = |c: char| "!#$%&*+./<=>?@\\^|~:".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
    let after_dashes = rest.trim_start_matches('-');
    if !before.ends_with(is_symbol) && !after_dashes.starts_with(is_symbol) {
        return None;
    }
    Some(rest.len() - after_dashes.trim_start_matches(|c| c == '-' || is_symbol(c)).len())
}

/// `url(…)` without quotes, from the bracket.
pub fn bare_url(lexer: &mut Lexer) -> bool {
    const INNER: &[Literal] = &[Literal::Escape("\\"), Literal::Quoted(Delimiters::new("#{", "}", &[]))];
    let is_url = ["url", "prefix", "domain"].iter().any(|name| last_word(lexer.before()).eq_ignore_ascii_case(name));
    if !is_url || lexer.rest()[1..].trim_start().starts_with(['"', '\'']) {
        return false;
    }
    lexer.read_quoted(&Delimiters::new("(", ")", INNER));
    true
}

/// `scheme:rest` without quotes, from the colon.
pub fn bare_uri(before: &str, rest: &str) -> Option<usize> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "%/?:@&=+$,-_.!~*'".contains(c));
    let length = spend_on(rest.len() - after.len());
    if length > 1 && !last_word(before).is_empty() { Some(length) } else { None }
}

/// `<sys//types.h>` after `#include` or `__has_include(`.
pub fn header_name(before: &str, rest: &str) -> Option<usize> {
    let word = last_word(before.trim_end_matches([' ', '\t', '(']));
    if !word.contains("include") && word != "import" && word != "embed" {
        return None;
    }
    Some(rest[..line_length(rest)].find('>')? + 1)
}

/// The pattern after `=~` in `[[ … ]]`.
pub fn test_pattern(before: &str, rest: &str) -> Option<usize> {
    if !before.ends_with(is_gap) {
        return None;
    }
    rest[..line_length(rest)].rfind(" ]]")
}

/// A quote opens a YAML scalar only where a value starts.
pub fn yaml_quoted(lexer: &mut Lexer) -> bool {
    const DOUBLE: Delimiters = Delimiters::new("\"", "\"", &[Literal::Escape("\\")]);
    const SINGLE: Delimiters = Delimiters::new("'", "'", &[Literal::Inert("''")]);
    if !starts_yaml_value(lexer.before()) {
        return false;
    }
    lexer.read_quoted(if lexer.starts_with("'") { &SINGLE } else { &DOUBLE });
    true
}

pub(super) fn starts_yaml_value(before: &str) -> bool {
    let line = last_line(before);
    let lead = line.trim_end_matches(is_gap);
    if lead.ends_with(['[', '{', ',']) || lead.ends_with("\":") || lead.ends_with("':") {
        return true;
    }
    let follows_tag_or_anchor = lead.rsplit([' ', '[', '{']).next().is_some_and(|word| word.starts_with(['!', '&']));
    let is_all_marks = lead.trim_start_matches([' ', '\t', '-', '?']).is_empty();
    line.is_empty() || lead.len() < line.len() && (lead.ends_with(':') || follows_tag_or_anchor || is_all_marks)
}

/// `@(a| #b)`, from the bracket.
pub fn extended_glob(before: &str, rest: &str) -> Option<usize> {
    if !before.ends_with(['@', '!', '?', '*', '+']) {
        return None;
    }
    Some(rest[..line_length(rest)].find(')')? + 1)
}

/// Whitespace between two backslashes, which a Haskell string leaves out.
pub fn string_gap(_before: &str, rest: &str) -> Option<usize> {
    let after = rest[1..].trim_start();
    let gap = rest.len() - 1 - after.len();
    if gap > 0 && after.starts_with('\\') { Some(gap + 2) } else { None }
}

/// As `character`, where a name may end in a prime.
pub fn character_outside_name(before: &str, rest: &str) -> Option<usize> {
    let unprimed = before.trim_end_matches('\'');
    spend_on(before.len() - unprimed.len());
    if unprimed.ends_with(char::is_alphanumeric) { None } else { character(before, rest) }
}

/// `((…))`, in which `<<` shifts and `#` gives a base. Two subshells that open together do not close together.
pub fn arithmetic(_before: &str, rest: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in rest.bytes().enumerate().skip(1) {
        spend_on(1);
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        if depth == 0 {
            return if rest[at..].starts_with("))") { Some(at + 2) } else { None };
        }
    }
    None
}
