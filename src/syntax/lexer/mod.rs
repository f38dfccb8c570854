//! Finds comments and literals from a language's row alone, with no grammar.
//!
//! It is the second witness: a comment may change only if the grammar and this lexer agree on it. So where a text
//! could be read two ways, the lexer takes it for a literal, which at worst leaves a comment as it is.
//!
//! Text that is looked at and not passed can be looked at again and again, so that work is taken from the budget.

mod comments;
pub mod fenced;
pub mod heredoc;
pub mod jsx;
pub mod line_based;
mod literal;
pub mod markup;
pub mod patterns;
pub mod quote_like;
pub mod words;

use std::ops::Range;

use self::heredoc::Body;
pub use self::literal::{Delimiters, Literal};
use super::budget;
use super::language::Language;
use super::skip::Skip;
use crate::text::lines::is_gap;
use crate::text::{is_word_char, starts_with_shebang, without_bom};

/// Literals inside literals. Past this, the rest of the text is taken for one.
const MAX_NESTING: usize = 64;
/// A value follows these words, in any of the languages that have them.
const KEYWORDS: &str = "and await case default delete do else elsif if in instanceof new not of or return then throw \
                        typeof unless until void when while yield";

/// Each list is in order.
#[derive(Debug, Clone, Default)]
pub struct Lexed {
    pub comments: Vec<Range<usize>>,
    /// Those that hold no comment.
    pub literals: Vec<Range<usize>>,
    /// The content of each `<script>`, `<style>` and other element in which markup means nothing.
    pub raw_texts: Vec<Range<usize>>,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    language: &'static Language,
    /// Which bytes can open a comment or a literal of `language`.
    openers: [bool; 256],
    found: Lexed,
    /// Heredocs that open on this line, and start on the next.
    waiting: Vec<Body>,
    /// Where the last escaped character ends.
    escaped_until: usize,
    nesting: usize,
}

/// What ends a stretch of code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    EndOfText,
    EndOfLine,
    Parenthesis,
    Brace,
    /// As `Brace`, or at the `:` before a format.
    BraceOrFormat,
}

/// Offsets count from the start of `text`.
pub fn lex(language: &'static Language, text: &str) -> Result<Lexed, Skip> {
    let mut lexer = Lexer {
        text,
        at: text.len() - without_bom(text).len(),
        language,
        openers: openers(language),
        found: Lexed::default(),
        waiting: Vec::new(),
        escaped_until: 0,
        nesting: 0,
    };
    lexer.read_preamble();
    lexer.read_code(Until::EndOfText);
    budget::check().map(|()| lexer.found)
}

fn openers(language: &Language) -> [bool; 256] {
    let mut openers = [false; 256];
    let comments = language.forms.iter().map(|form| form.open);
    for opener in comments.chain(language.literals.iter().map(Literal::opener)) {
        if let Some(first) = opener.bytes().next() {
            openers[usize::from(first)] = true;
        }
    }
    openers
}

impl<'a> Lexer<'a> {
    fn read_preamble(&mut self) {
        if starts_with_shebang(self.rest()) {
            self.at += line_length(self.rest());
        }
        for literal in self.language.literals {
            if let Literal::Preamble(measure) = literal {
                self.take_literal(measure(self.rest()));
            }
        }
    }

    /// Stops on what ends the code, without passing it.
    fn read_code(&mut self, until: Until) {
        let (opening, closing): (&[u8], &[u8]) = match until {
            Until::EndOfText => (b"", b""),
            Until::EndOfLine => (b"", b"\n"),
            Until::Parenthesis => (b"(", b")"),
            Until::Brace => (b"{", b"}"),
            Until::BraceOrFormat => (b"([{", b")]}"),
        };
        self.enter();
        let mut depth = 0_usize;
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            if self.openers[usize::from(byte)] && (self.read_literal(self.language.literals) || self.read_comment()) {
                continue;
            }
            if until != Until::EndOfText {
                let opens_format = byte == b':' && until == Until::BraceOrFormat;
                if depth == 0 && (closing.contains(&byte) || opens_format) {
                    break;
                }
                depth = depth + usize::from(opening.contains(&byte)) - usize::from(closing.contains(&byte));
            }
            self.at += 1;
            if byte == b'\n' && !self.waiting.is_empty() {
                self.read_waiting_bodies();
            }
        }
        self.nesting -= 1;
    }

    /// Reads the code between braces in another language, whose comments are left alone.
    fn read_expression(&mut self, language: &'static Language) {
        let outer = (self.language, self.openers);
        (self.language, self.openers) = (language, openers(language));
        let start = self.at;
        // Svelte ends a block with `{/if}`.
        self.advance(if self.rest().starts_with("{/") && !self.rest().starts_with("{/*") { 2 } else { 1 });
        self.read_code(Until::Brace);
        self.advance(1);
        self.close_literal(start);
        (self.language, self.openers) = outer;
    }

    fn enter(&mut self) {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            self.give_up();
        }
    }

    /// From here on, nothing is taken for a comment.
    fn give_up(&mut self) {
        self.at = self.text.len();
    }

    fn advance(&mut self, length: usize) {
        self.at = self.text.ceil_char_boundary(self.at + length);
    }

    fn take_literal(&mut self, length: usize) {
        let start = self.at;
        self.advance(length);
        self.close_literal(start);
    }

    /// All from `start` to here is one literal, whatever was found inside it.
    fn close_literal(&mut self, start: usize) {
        while self.found.comments.pop_if(|comment| comment.start >= start).is_some() {}
        while self.found.literals.pop_if(|literal| literal.start >= start).is_some() {}
        self.found.literals.push(start..self.at);
    }

    fn starts_with(&self, opener: &str) -> bool {
        self.text.as_bytes()[self.at..].starts_with(opener.as_bytes())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn before(&self) -> &'a str {
        without_bom(&self.text[..self.at])
    }

    /// The text up to the end of the last token that is no comment.
    fn code_before(&self) -> &'a str {
        let mut code = self.text[..self.at].trim_end();
        for comment in self.found.comments.iter().rev() {
            if comment.end < code.len() {
                break;
            }
            code = self.text[..comment.start].trim_end();
        }
        spend_on(self.at - code.len());
        code
    }

    /// Whether an operator could stand here, so that a `/`, `%`, `?` or `<` need not open a literal.
    fn follows_value(&self) -> bool {
        let code = self.code_before();
        let word = last_word(code);
        if word.is_empty() {
            return code.ends_with([')', ']', '}', '"', '\'', '`']) || code.ends_with("++") || code.ends_with("--");
        }
        let is_member = code[..code.len() - word.len()].ends_with('.');
        is_member || !KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == word)
    }
}

/// Pays for looking at so many bytes, one character at a time.
fn spend_on(bytes: usize) -> usize {
    budget::spend(4 * bytes);
    bytes
}

/// As `str::find`, paid for.
fn search(text: &str, sought: &str) -> Option<usize> {
    let found = text.find(sought);
    budget::spend(found.unwrap_or(text.len()));
    found
}

fn last_word(text: &str) -> &str {
    let start = text.trim_end_matches(is_word_char).len();
    spend_on(text.len() - start);
    &text[start..]
}

fn first_word(text: &str) -> &str {
    &text[..spend_on(text.len() - text.trim_start_matches(is_word_char).len())]
}

fn last_line(text: &str) -> &str {
    let line = text.rsplit('\n').next().unwrap_or(text);
    budget::spend(line.len());
    line
}

/// Without the line feed.
fn line_length(text: &str) -> usize {
    let length = text.find('\n').unwrap_or(text.len());
    budget::spend(length);
    length
}

/// Unlike `line_length`, it runs on past a backslash at a line's end.
fn joined_lines_length(text: &str) -> usize {
    let mut length = line_length(text);
    while length < text.len() && ends_in_backslash(&text[..length]) {
        length += 1 + line_length(&text[length + 1..]);
    }
    length
}

fn is_at_margin(before: &str) -> bool {
    before.is_empty() || before.ends_with('\n')
}

fn opens_line(before: &str) -> bool {
    is_at_margin(before.trim_end_matches(is_gap))
}

/// How many bytes of `repeated` the text starts with.
fn run_length(text: &str, repeated: char) -> usize {
    spend_on(text.len() - text.trim_start_matches(repeated).len())
}

/// The length of `text` through the first `closer` from `from` on, or all of it.
fn length_through(text: &str, from: usize, closer: &str) -> usize {
    match text[from..].find(closer) {
        Some(at) => from + at + closer.len(),
        None => text.len(),
    }
}

fn ends_in_backslash(line: &str) -> bool {
    let line = line.trim_end_matches(['\r', '\n']);
    (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
}
