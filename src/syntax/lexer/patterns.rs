//! Literals that open with an operator's sign: regular expressions, `%w[…]`, `~s(…)` and `?x`.

use super::fenced::closing_bracket;
use super::{Delimiters, Lexer, Literal, Until, first_word, last_line, last_word, line_length};
use crate::text::is_word_char;
use crate::text::lines::{is_blank, is_gap};

pub(super) const ESCAPES: &[Literal] = &[Literal::Escape("\\")];
const INTERPOLATES: &[Literal] = &[Literal::Escape("\\"), Literal::Interpolation("#{", Until::Brace)];

/// `/…/` on one line, where a `/` between square brackets does not close it.
pub fn regex(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let follows_block = || lexer.code_before().ends_with('}') && is_blank(last_line(lexer.before()));
    if opens_comment(rest) || !(follows_block() || opens_value(lexer)) {
        return false;
    }
    let (mut in_class, mut is_escaped) = (false, false);
    for (at, byte) in rest[..line_length(rest)].bytes().enumerate().skip(1) {
        match byte {
            _ if is_escaped => {}
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => {
                lexer.take_literal(at + 1);
                return true;
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    false
}

/// As `regex`, in a language where an operator can be passed by its sign.
pub fn unspaced_regex(lexer: &mut Lexer) -> bool {
    !lexer.rest()[1..].starts_with([' ', '\t', ')', ',']) && regex(lexer)
}

/// `/…/` over any number of lines, where a backslash escapes only a slash.
pub fn slashy_string(lexer: &mut Lexer) -> bool {
    const INNER: &[Literal] = &[Literal::Inert("\\/"), Literal::Interpolation("${", Until::Brace)];
    if opens_comment(lexer.rest()) || !opens_value(lexer) {
        return false;
    }
    lexer.read_quoted(&Delimiters::new("/", "/", INNER));
    true
}

/// `/…/` over any number of lines, with `#{…}`.
pub fn interpolated_regex(lexer: &mut Lexer) -> bool {
    if names_method(lexer.before()) || !opens_argument(lexer) {
        return false;
    }
    lexer.read_quoted(&Delimiters::new("/", "/", INTERPOLATES));
    true
}

/// `` `…` ``, unless the backtick is a method's name.
pub fn command(lexer: &mut Lexer) -> bool {
    if names_method(lexer.before()) {
        return false;
    }
    lexer.read_quoted(&Delimiters::new("`", "`", INTERPOLATES));
    true
}

/// `%(…)` or `%w[…]`, with any sign for a delimiter.
pub fn percent_literal(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let kind = rest[1..].chars().next().filter(|kind| "qQwWiIrsx".contains(*kind));
    let length = if kind.is_some() { 3 } else { 2 };
    let Some(delimiter) = rest.get(length - 1..length) else { return false };
    let is_sign = delimiter.starts_with(|c: char| c.is_ascii_punctuation());
    if !is_sign || names_method(lexer.before()) || !opens_argument(lexer) {
        return false;
    }
    let is_raw = kind.is_some_and(|kind| "qwis".contains(kind)) || delimiter == "#";
    lexer.read_quoted(&delimited(&rest[..length], delimiter, if is_raw { ESCAPES } else { INTERPOLATES }));
    true
}

/// `open` ends in the delimiter. A bracket nests, and any other sign closes the quote itself.
pub(super) fn delimited<'a>(open: &'a str, delimiter: &'a str, inner: &'static [Literal]) -> Delimiters<'a> {
    match closing_bracket(delimiter) {
        Some(bracket) => Delimiters { nested_opener: Some(delimiter), ..Delimiters::new(open, bracket, inner) },
        None => Delimiters::new(open, delimiter, inner),
    }
}

/// `~r/…/` or `~S"""…"""`. One named in capitals does not interpolate.
pub fn sigil(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let name = first_word(&rest[1..]);
    let delimiters = ["\"\"\"", "'''", "\"", "'", "/", "|", "(", "[", "{", "<"];
    let delimiter = delimiters.into_iter().find(|delimiter| rest[1 + name.len()..].starts_with(delimiter));
    let Some(delimiter) = delimiter.filter(|_| !name.is_empty()) else { return false };
    let inner = if name.starts_with(char::is_uppercase) { ESCAPES } else { INTERPOLATES };
    let close = closing_bracket(delimiter).unwrap_or(delimiter);
    lexer.read_quoted(&Delimiters::new(&rest[..1 + name.len() + delimiter.len()], close, inner));
    true
}

/// `~s(…)` or `~"…"`, with no interpolation. One named in capitals has no escapes either.
pub fn plain_sigil(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let name = first_word(&rest[1..]);
    let quoted = &rest[1 + name.len()..];
    if !quoted.starts_with(['"', '\'', '`', '#', '/', '|', '(', '[', '{', '<']) || quoted.starts_with("\"\"\"") {
        return false;
    }
    let inner = if name.starts_with(char::is_uppercase) { &[] } else { ESCAPES };
    let delimiter = &quoted[..1];
    lexer.read_quoted(&Delimiters::new(
        &rest[..name.len() + 2],
        closing_bracket(delimiter).unwrap_or(delimiter),
        inner,
    ));
    true
}

/// `?#`, `?"` or `?\'`: one character.
pub fn character(lexer: &mut Lexer) -> bool {
    let after = &lexer.rest()[1..];
    let is_sign = after.starts_with(|c: char| c.is_ascii_punctuation());
    if !is_sign || lexer.before().ends_with(is_word_char) || !opens_value(lexer) {
        return false;
    }
    lexer.take_literal(if after.starts_with('\\') { 3 } else { 2 });
    true
}

fn opens_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

/// After a value, a sign with a gap before it and none after it may open a call's argument, as in `split /,/`.
pub(super) fn opens_value(lexer: &Lexer) -> bool {
    let is_lopsided = lexer.before().ends_with(char::is_whitespace)
        && !lexer.rest()[1..].starts_with(|c: char| c.is_whitespace() || c == '=');
    is_lopsided || !lexer.follows_value()
}

/// As `opens_value`, where a line end closes a statement and only a name takes arguments.
fn opens_argument(lexer: &Lexer) -> bool {
    let lead = lexer.before().trim_end_matches(is_gap);
    if lead.ends_with('\n') {
        return true;
    }
    let is_operand = lead.ends_with([')', ']', '}', '"', '\'', '/'])
        || last_word(lead).starts_with(|c: char| c.is_ascii_digit())
        || lead.trim_end_matches(is_word_char).ends_with(['@', '$']);
    !is_operand && opens_value(lexer)
}

/// `def /`, `a./` and the symbol `:/`.
fn names_method(before: &str) -> bool {
    let is_symbol = before.strip_suffix(':').is_some_and(|rest| !rest.ends_with(is_word_char));
    is_symbol || before.ends_with('.') || last_word(before.trim_end_matches(is_gap)) == "def"
}
