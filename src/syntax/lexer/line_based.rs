//! Literals made of whole lines: directives, `define` blocks, recipes and data that follows the code.

use super::{
    Lexer, Until, ends_in_backslash, first_word, is_at_margin, joined_lines_length, last_line, last_word,
    length_through, line_length, opens_line,
};
use crate::text::lines::is_gap;

/// A line of the C preprocessor. Only a comment at its very end stands apart from a macro's body.
pub fn directive(lexer: &mut Lexer) -> bool {
    if !opens_line(lexer.before()) {
        return false;
    }
    let start = lexer.at;
    lexer.advance(1);
    lexer.read_code(Until::EndOfLine);
    let code_end = lexer.code_before().len();
    let comments = &mut lexer.found.comments;
    let inside = comments.partition_point(|comment| comment.start < start)
        ..comments.partition_point(|comment| comment.start < code_end);
    comments.drain(inside);
    true
}

/// `#region`, `#error` and the like, whose message runs to the end of the line.
pub fn message_directive(before: &str, rest: &str) -> Option<usize> {
    let name = first_word(rest[1..].trim_start_matches(is_gap));
    let has_message = matches!(name, "region" | "endregion" | "error" | "warning" | "");
    if has_message && opens_line(before) { Some(line_length(rest)) } else { None }
}

/// A marker that opens a comment only as the first thing on its line.
pub fn marker_after_code(before: &str, _rest: &str) -> Option<usize> {
    if opens_line(before) { None } else { Some(1) }
}

/// From `define` to its `endef`, with those nested in it.
pub fn define_block(before: &str, rest: &str) -> Option<usize> {
    let is_modifier = |word: &str| matches!(word, "export" | "override" | "private" | "unexport");
    if !last_line(before).split_whitespace().all(is_modifier) || rest.split_whitespace().next() != Some("define") {
        return None;
    }
    let (mut depth, mut start, mut is_joined) = (0, 0, false);
    for line in rest.split_inclusive('\n') {
        let keyword = line.split_whitespace().find(|word| !is_modifier(word));
        match keyword {
            _ if is_joined || line.starts_with('\t') => {}
            Some("define") => depth += 1,
            Some("endef") if depth == 1 => return Some(length_through(rest, start, "endef")),
            Some("endef") => depth -= 1,
            _ => {}
        }
        start += line.len();
        is_joined = ends_in_backslash(line);
    }
    Some(rest.len())
}

/// What Make hands to the shell: a line after a tab, or what follows a rule's `;`.
pub fn recipe(before: &str, rest: &str) -> Option<usize> {
    if rest.starts_with('\t') && !is_at_margin(before) {
        return None;
    }
    Some(joined_lines_length(rest))
}

/// After this word, the file is data or is read by other rules.
pub fn rest_of_file(before: &str, rest: &str) -> Option<usize> {
    if last_word(before).is_empty() { Some(rest.len()) } else { None }
}

/// As `rest_of_file`, for a word that must be alone on its line.
pub fn data_section(before: &str, rest: &str) -> Option<usize> {
    let is_alone = is_at_margin(before) && rest[..line_length(rest)].trim_end() == first_word(rest);
    if is_alone { Some(rest.len()) } else { None }
}

/// Perl's documentation, from `=word` at the margin through the line of its `=cut`.
pub fn pod(before: &str, rest: &str) -> Option<usize> {
    if !is_at_margin(before) || !rest[1..].starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    Some(length_through_line(rest, |line| line.strip_prefix('=').is_some_and(|command| first_word(command) == "cut")))
}

/// From `format NAME =` through the line that holds only a dot.
pub fn report_format(before: &str, rest: &str) -> Option<usize> {
    let header = rest[..line_length(rest)].split('#').next()?.trim_end();
    let is_statement = before.trim_end_matches(is_gap).chars().next_back().is_none_or(|last| "\n;{}".contains(last));
    if !is_statement || first_word(rest) != "format" || !header.ends_with('=') {
        return None;
    }
    Some(length_through_line(rest, |line| line.trim_end() == "."))
}

/// Through the first line below the opening one that passes the test, or all of the text.
fn length_through_line(text: &str, is_last: fn(&str) -> bool) -> usize {
    let mut lines = text.match_indices('\n').map(|(at, _)| at + 1..at + 1 + line_length(&text[at + 1..]));
    lines.find(|line| is_last(&text[line.clone()])).map_or(text.len(), |line| line.end)
}

/// The rows after `COPY … FROM stdin;`, from the semicolon.
pub fn copied_rows(before: &str, rest: &str) -> Option<usize> {
    let statement = before.rsplit(';').next()?.to_ascii_lowercase();
    let words: Vec<&str> = statement.split_whitespace().collect();
    if !words.windows(2).any(|pair| pair == ["from", "stdin"]) {
        return None;
    }
    Some(length_through(rest, 0, "\n\\."))
}
