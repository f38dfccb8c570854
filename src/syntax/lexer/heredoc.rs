//! Literals that one line announces and the lines below it hold: heredocs and YAML's block scalars.

use super::{Lexer, ends_in_backslash, first_word, last_line, line_length, run_length, spend_on, words};
use crate::text::is_word_char;
use crate::text::lines::{is_blank, is_gap, without_line_end};

const ANY_INDENT: &[char] = &[' ', '\t'];

pub(super) enum Body {
    Heredoc(Terminator),
    /// Lines indented by at least `least_indent`, or with `first_line_sets_indent`, by as much as the first.
    Indented {
        least_indent: usize,
        first_line_sets_indent: bool,
    },
}

pub(super) struct Terminator {
    name: String,
    /// What may stand before the name on its line.
    indent: &'static [char],
    /// Code may follow the name on its line.
    shares_line: bool,
    /// A backslash joins the next line to its own, even if that is the name.
    joins_lines: bool,
}

impl Lexer<'_> {
    pub(super) fn read_waiting_bodies(&mut self) {
        for body in std::mem::take(&mut self.waiting) {
            let rest = self.rest();
            let length = match body {
                Body::Heredoc(terminator) => terminator.end_in(rest).unwrap_or(rest.len()),
                Body::Indented { least_indent, first_line_sets_indent } => {
                    indented_length(rest, least_indent, first_line_sets_indent)
                }
            };
            self.take_literal(length);
        }
    }

    fn announce(&mut self, body: Body, after_opener: &str) {
        self.waiting.push(body);
        self.at = self.text.len() - after_opener.len();
    }
}

impl Terminator {
    fn end_in(&self, text: &str) -> Option<usize> {
        let (mut end, mut is_joined) = (0, false);
        for line in text.split_inclusive('\n') {
            end += spend_on(line.len());
            match line.trim_start_matches(self.indent).strip_prefix(&self.name) {
                Some(after) if self.shares_line && !after.starts_with(is_word_char) => return Some(end - after.len()),
                Some(after) if !is_joined && without_line_end(after).is_empty() => return Some(end),
                _ => is_joined = self.joins_lines && ends_in_backslash(line),
            }
        }
        None
    }
}

/// `<<WORD` and `<<-WORD`, where any part of the word may be quoted.
pub fn shell(lexer: &mut Lexer) -> bool {
    let after_arrows = &lexer.rest()[2..];
    let word = after_arrows.strip_prefix('-').unwrap_or(after_arrows).trim_start_matches(is_gap);
    let mut name = String::new();
    let (mut quote, mut is_escaped, mut length) = (None, false, 0);
    for c in word.chars() {
        match (quote, c) {
            (_, '\r' | '\n') => break,
            _ if is_escaped => name.push(c),
            (None, '\\') => {}
            (None, '\'' | '"') => quote = Some(c),
            (None, ' ' | '\t' | ';' | '&' | '|' | '<' | '>' | '(' | ')') => break,
            (Some(open), _) if c == open => quote = None,
            _ => name.push(c),
        }
        is_escaped = quote.is_none() && c == '\\' && !is_escaped;
        length += c.len_utf8();
    }
    if length == 0 {
        return false;
    }
    let indent: &[char] = if after_arrows.starts_with('-') { &['\t'] } else { &[] };
    let joins_lines = name.len() == length;
    lexer.announce(Body::Heredoc(Terminator { name, indent, shares_line: false, joins_lines }), &word[length..]);
    true
}

/// `<<NAME`, `<<-NAME` and `<<~NAME`. The first is an operator and its operand unless a line below ends it.
pub fn or_operator(lexer: &mut Lexer) -> bool {
    let after_arrows = &lexer.rest()[2..];
    let is_indented = after_arrows.starts_with(['-', '~']);
    let written = &after_arrows[usize::from(is_indented)..];
    let Some((name, after)) = name_in(written) else { return false };
    let indent = if is_indented { ANY_INDENT } else { &[] };
    let terminator = Terminator { name, indent, shares_line: false, joins_lines: !written.starts_with('\'') };
    announce_unless_operator(lexer, terminator, after)
}

/// As `or_operator`, where a backslash joins no lines, and a gap may stand before a quoted name.
pub fn never_joined(lexer: &mut Lexer) -> bool {
    let after_arrows = &lexer.rest()[2..];
    let (indent, written) = after_arrows.strip_prefix('~').map_or((&[][..], after_arrows), |rest| (ANY_INDENT, rest));
    let quoted = Some(written.trim_start_matches(is_gap)).filter(|quoted| quoted.starts_with(['"', '\'', '`']));
    let Some((name, after)) = name_in(quoted.unwrap_or(written.trim_start_matches('\\'))) else { return false };
    announce_unless_operator(lexer, Terminator { name, indent, shares_line: false, joins_lines: false }, after)
}

fn announce_unless_operator(lexer: &mut Lexer, terminator: Terminator, after: &str) -> bool {
    if terminator.indent.is_empty()
        && lexer.follows_value()
        && terminator.end_in(&after[line_length(after)..]).is_none()
    {
        return false;
    }
    lexer.announce(Body::Heredoc(terminator), after);
    true
}

/// `<<NAME` and `<<-NAME`, both ended by the name at any indent.
pub fn at_any_indent(lexer: &mut Lexer) -> bool {
    let written = lexer.rest()[2..].trim_start_matches('-');
    let after = written.trim_start_matches(|c| is_word_char(c) || c == '-');
    let name = written[..written.len() - after.len()].to_owned();
    if name.is_empty() {
        return false;
    }
    let terminator = Terminator { name, indent: ANY_INDENT, shares_line: false, joins_lines: false };
    lexer.announce(Body::Heredoc(terminator), after);
    true
}

/// `<<<NAME`, after whose end the statement goes on.
pub fn within_statement(lexer: &mut Lexer) -> bool {
    let Some((name, after)) = name_in(lexer.rest()[3..].trim_start_matches(is_gap)) else { return false };
    let terminator = Terminator { name, indent: ANY_INDENT, shares_line: true, joins_lines: false };
    lexer.announce(Body::Heredoc(terminator), after);
    true
}

/// The bare or quoted name that `text` starts with, and what follows it.
fn name_in(text: &str) -> Option<(String, &str)> {
    let first = text.chars().next()?;
    if matches!(first, '\'' | '"' | '`') {
        let (name, _) = text[1..line_length(text)].split_once(first)?;
        return Some((name.to_owned(), &text[name.len() + 2..]));
    }
    let name = first_word(text);
    if name.is_empty() { None } else { Some((name.to_owned(), &text[name.len()..])) }
}

/// `|` or `>` where a YAML value starts, with nothing but its indicators and a comment after it.
pub fn block_scalar(lexer: &mut Lexer) -> bool {
    let header = &lexer.rest()[1..];
    let after = header.trim_start_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '-');
    let ends_line = after.trim_start_matches(is_gap).starts_with(['#', '\r', '\n']);
    if !ends_line || !words::starts_yaml_value(lexer.before()) {
        return false;
    }
    let lead = last_line(lexer.before());
    let key = lead.trim_start_matches([' ', '-', '?', ':']);
    let marks = &lead[..lead.len() - key.len()];
    let least_indent = if key.contains(": ") || key.contains(":\t") {
        marks.rfind(' ').map_or(0, |gap| gap + 1) + 1
    } else if marks.starts_with("---") {
        0
    } else {
        marks.trim_end().len()
    };
    let states_indent = header[..header.len() - after.len()].contains(|c: char| c.is_ascii_digit());
    lexer.announce(Body::Indented { least_indent, first_line_sets_indent: !states_indent }, after);
    true
}

/// Up to the end of its last word.
fn indented_length(text: &str, mut least_indent: usize, first_line_sets_indent: bool) -> usize {
    let (mut start, mut length) = (0, 0);
    for line in text.split_inclusive('\n') {
        if !is_blank(line) {
            let indent = run_length(line, ' ');
            if indent < least_indent || matches!(line.trim_end(), "---" | "...") {
                break;
            }
            if length == 0 && first_line_sets_indent {
                least_indent = indent;
            }
            length = start + line.trim_end().len();
        }
        start += line.len();
    }
    length
}
