//! Raw strings, whose opener says what will close them. Each function gives the length of the one that `rest` opens.

use super::{first_word, last_word, length_through, opens_line, run_length, search};
use crate::text::is_word_char;
use crate::text::lines::is_gap;

/// `r#"…"#`, from the first `#` or the quote.
pub fn hashed_after_r(before: &str, rest: &str) -> Option<usize> {
    let hashes = &rest[..run_length(rest, '#')];
    if !matches!(last_word(before), "r" | "br" | "cr") || !rest[hashes.len()..].starts_with('"') {
        return None;
    }
    Some(length_through(rest, hashes.len() + 1, &format!("\"{hashes}")))
}

/// `#"…"#`, `#"""…"""#` and `#/…/#`.
pub fn hashed(_before: &str, rest: &str) -> Option<usize> {
    let (hashes, quoted) = rest.split_at(run_length(rest, '#'));
    let spans_lines = quoted.starts_with("\"\"\"\n") || quoted.starts_with("\"\"\"\r\n");
    let quote = match quoted.chars().next()? {
        '"' if spans_lines => "\"\"\"",
        '"' => "\"",
        '/' => "/",
        _ => return None,
    };
    let closer = format!("{quote}{hashes}");
    let mut length = length_through(rest, closer.len(), &closer);
    let escaped_closer = if quote == "/" { format!("\\{closer}") } else { format!("\\{hashes}{closer}") };
    while length < rest.len() && rest[..length].ends_with(&escaped_closer) {
        length = length_through(rest, length, &closer);
    }
    Some(length)
}

/// `R"tag(…)tag"`, from the quote.
pub fn tagged_parentheses(before: &str, rest: &str) -> Option<usize> {
    if !matches!(last_word(before), "R" | "LR" | "uR" | "UR" | "u8R") {
        return None;
    }
    let tag = &rest[1..1 + search(&rest[1..], "(")?];
    Some(length_through(rest, tag.len() + 2, &format!("){tag}\"")))
}

/// `r"--(…)--"`, from the quote, with any kind of bracket.
pub fn dashed_brackets(before: &str, rest: &str) -> Option<usize> {
    if !matches!(last_word(before), "r" | "R") {
        return None;
    }
    let (quote, inside) = rest.split_at(1);
    let (dashes, bracketed) = inside.split_at(run_length(inside, '-'));
    let bracket = closing_bracket(bracketed.get(..1)?)?;
    Some(length_through(rest, dashes.len() + 2, &format!("{bracket}{dashes}{quote}")))
}

/// `q'[…]'`, from the quote, with a bracket or any other character.
pub fn chosen_delimiter(before: &str, rest: &str) -> Option<usize> {
    if !matches!(last_word(before), "q" | "Q" | "nq" | "NQ") {
        return None;
    }
    let open = rest.get(1..2)?;
    Some(length_through(rest, 2, &format!("{}'", closing_bracket(open).unwrap_or(open))))
}

/// Three quotes or more, closed by as many.
pub fn run_of_quotes(_before: &str, rest: &str) -> Option<usize> {
    let quotes = &rest[..run_length(rest, '"')];
    Some(length_through(rest, quotes.len(), quotes))
}

/// Three quotes or more, closed by as many that open a line.
pub fn quotes_closed_on_own_line(_before: &str, rest: &str) -> Option<usize> {
    let quotes = &rest[..run_length(rest, '"')];
    let close = rest.match_indices(quotes).skip(1).find(|(at, _)| opens_line(&rest[..*at]));
    Some(close.map_or(rest.len(), |(at, _)| at + quotes.len()))
}

/// `{tag|…|tag}`, also with an extension's name before the tag, as in `{%sql tag|`.
pub fn tagged_bars(_before: &str, rest: &str) -> Option<usize> {
    let mut tagged = &rest[1..];
    if tagged.starts_with('%') {
        tagged = tagged.trim_start_matches(|c| is_word_char(c) || "%.'".contains(c)).trim_start_matches(is_gap);
    }
    let body = tagged.trim_start_matches(|c: char| c.is_lowercase() || c == '_');
    let tag = &tagged[..tagged.len() - body.len()];
    body.starts_with('|').then(|| length_through(rest, rest.len() - body.len() + 1, &format!("|{tag}}}")))
}

/// `[==[…]==]`.
pub fn long_bracket(_before: &str, rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix('[')?;
    let (level, after) = inside.split_at(run_length(inside, '='));
    if !after.starts_with('[') {
        return None;
    }
    Some(length_through(rest, level.len() + 2, &format!("]{level}]")))
}

/// `$tag$…$tag$`.
pub fn dollar_quoted(before: &str, rest: &str) -> Option<usize> {
    let tag = first_word(&rest[1..]);
    let is_in_name = !last_word(before).is_empty() && !last_word(before).eq_ignore_ascii_case("as");
    if is_in_name || tag.starts_with(|c: char| c.is_ascii_digit()) || !rest[1 + tag.len()..].starts_with('$') {
        return None;
    }
    let quote = &rest[..tag.len() + 2];
    Some(length_through(rest, quote.len(), quote))
}

/// `[name|…|]`. With no closer, it is a list comprehension.
pub fn quasi_quote(_before: &str, rest: &str) -> Option<usize> {
    let after_name = rest[1..].trim_start_matches(|c: char| c.is_alphanumeric() || "_.'".contains(c));
    let body = after_name.strip_prefix('|')?;
    Some(rest.len() - body.len() + search(body, "|]")? + 2)
}

/// A SQL string. Dialects differ on whether `\'` closes one, and after that no comment is certain.
pub fn dialect_string(before: &str, rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let has_escapes = last_word(before).eq_ignore_ascii_case("e");
    let mut at = 1;
    while at < bytes.len() {
        let next_is_quote = bytes.get(at + 1) == Some(&bytes[0]);
        match bytes[at] {
            b'\\' if next_is_quote && !has_escapes => break,
            b'\\' => at += 2,
            byte if byte == bytes[0] && next_is_quote => at += 2,
            byte if byte == bytes[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
    Some(rest.len())
}

pub(super) fn closing_bracket(open: &str) -> Option<&'static str> {
    match open {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        "<" => Some(">"),
        _ => None,
    }
}
