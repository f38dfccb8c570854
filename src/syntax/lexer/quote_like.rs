//! Perl's literals that choose their own delimiter, or share it with an operator.

use super::fenced::closing_bracket;
use super::patterns::{ESCAPES, delimited, opens_value};
use super::{Lexer, first_word, last_word, line_length, opens_line, run_length};
use crate::text::is_word_char;

/// A value follows these, as it does the keywords that other languages share.
const TAKE_A_VALUE: &[&str] = &["split", "grep", "map", "join", "push", "unshift", "print", "say", "xor", "eq", "ne"];

/// `q(…)`, `m#…#`, `s{…}{…}`, `tr/…/…/` and their kin.
pub fn operator(lexer: &mut Lexer) -> bool {
    if lexer.before().ends_with(is_word_char) {
        return false;
    }
    let (start, word) = (lexer.at, first_word(lexer.rest()));
    let has_replacement = matches!(word, "s" | "tr" | "y");
    if !has_replacement && !matches!(word, "q" | "qq" | "qw" | "qr" | "qx" | "m") || is_name(lexer, word) {
        return false;
    }
    lexer.advance(word.len());
    let delimiter = read_part(lexer);
    if has_replacement {
        if closing_bracket(delimiter).is_none() && lexer.at < lexer.text.len() {
            lexer.at -= delimiter.len();
        }
        read_part(lexer);
    }
    close_with_flags(lexer, start);
    true
}

/// `/…/` where a value may stand. Elsewhere one slash divides, and two give a default.
pub fn bare_match(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    if expects_value(lexer) {
        read_part(lexer);
        close_with_flags(lexer, start);
    } else {
        lexer.advance(run_length(lexer.rest(), '/').min(2));
    }
    true
}

/// `<*.txt>` and `<$handle>`.
pub fn glob(lexer: &mut Lexer) -> bool {
    if lexer.before().ends_with('<') || !expects_value(lexer) {
        return false;
    }
    let rest = lexer.rest();
    let Some(close) = rest[..line_length(rest)].find('>') else { return false };
    lexer.take_literal(close + 1);
    true
}

/// The operator's word as a variable, a method, a key or the file test `-s`.
fn is_name(lexer: &Lexer, word: &str) -> bool {
    let (before, code) = (lexer.before(), lexer.code_before());
    let after = lexer.rest()[word.len()..].trim_start();
    before.ends_with(['$', '@', '%', '&', '*', '#']) && !before.ends_with("&&")
        || before.ends_with('-') && word == "s"
        || before.ends_with("::")
        || code.ends_with("->")
        || matches!(last_word(code), "sub" | "method" | "package")
        || after.starts_with("=>")
        || after.starts_with('}') && code.ends_with(['{', '-'])
}

/// Gives the delimiter. After whitespace, a `#` opens a comment and is none.
fn read_part<'a>(lexer: &mut Lexer<'a>) -> &'a str {
    while lexer.rest().starts_with(char::is_whitespace) {
        lexer.advance(lexer.rest().len() - lexer.rest().trim_start().len());
        if lexer.starts_with("#") {
            lexer.advance(line_length(lexer.rest()));
        }
    }
    let rest = lexer.rest();
    let delimiter = &rest[..rest.ceil_char_boundary(1)];
    lexer.read_quoted(&delimited(delimiter, delimiter, if delimiter == "\\" { &[] } else { ESCAPES }));
    delimiter
}

/// The `s` of `/a/s` is no operator.
fn close_with_flags(lexer: &mut Lexer, start: usize) {
    lexer.advance(first_word(lexer.rest()).len());
    lexer.close_literal(start);
}

fn expects_value(lexer: &Lexer) -> bool {
    let code = lexer.code_before();
    let word = last_word(code);
    let lead = &code[..code.len() - word.len()];
    let ends_literal = lexer.found.literals.last().is_some_and(|literal| literal.end == code.len());
    let ends_variable = lexer.escaped_until == code.len() && !code.is_empty()
        || !word.is_empty() && (lead.ends_with(['$', '@', '%', '#']) || lead.ends_with("->"));
    if code.ends_with('}') && !ends_literal {
        opens_line(lexer.before()) && opens_value(lexer)
    } else if ends_literal
        || ends_variable
        || code.ends_with([')', ']'])
        || word.starts_with(|c: char| c.is_ascii_digit())
    {
        false
    } else {
        TAKE_A_VALUE.contains(&word) || opens_value(lexer)
    }
}
