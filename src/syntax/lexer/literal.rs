//! The kinds of literal that a language's row can list, and how each is read.

use super::{Lexer, Until, last_word, line_length};
use crate::syntax::budget;
use crate::syntax::language::Language;

/// Each starts with the text that opens it. The first in a list that fits is read.
#[derive(Clone, Copy)]
pub enum Literal {
    Quoted(Delimiters<'static>),
    /// Code inside a quote.
    Interpolation(&'static str, Until),
    /// Takes the next character with it.
    Escape(&'static str),
    /// Looks like an opener or a closer, and is neither.
    Inert(&'static str),
    /// A comment marker that is part of a word, unless it follows whitespace or one of these characters.
    InWordUnlessAfter(&'static str, &'static [char]),
    RestOfLine(&'static str),
    /// `{…}` in markup, holding code in this language.
    Expression(&'static Language),
    /// Its length, given the text before it and the text from it on.
    Measured(&'static str, fn(&str, &str) -> Option<usize>),
    /// Moves the lexer past it and says so, or leaves the lexer where it is.
    Walked(&'static str, fn(&mut Lexer) -> bool),
    /// The length of what stands in a file before its code.
    Preamble(fn(&str) -> usize),
}

#[derive(Clone, Copy)]
pub struct Delimiters<'a> {
    pub open: &'a str,
    pub close: &'a str,
    /// Escapes, interpolations and nested quotes.
    pub inner: &'static [Literal],
    /// Otherwise the end of its line closes it too.
    pub spans_lines: bool,
    /// It is this literal only if the word that touches its opener passes.
    pub prefix: Option<fn(&str) -> bool>,
    /// Each of these inside it needs a closer of its own.
    pub nested_opener: Option<&'a str>,
    /// Comments in its interpolations are ordinary ones.
    pub holds_comments: bool,
}

impl<'a> Delimiters<'a> {
    pub const fn new(open: &'a str, close: &'a str, inner: &'static [Literal]) -> Self {
        Self { open, close, inner, spans_lines: true, prefix: None, nested_opener: None, holds_comments: false }
    }
}

impl Literal {
    pub(super) fn opener(&self) -> &'static str {
        match *self {
            Self::Quoted(quote) => quote.open,
            Self::Interpolation(opener, _)
            | Self::Escape(opener)
            | Self::Inert(opener)
            | Self::InWordUnlessAfter(opener, _)
            | Self::RestOfLine(opener)
            | Self::Measured(opener, _)
            | Self::Walked(opener, _) => opener,
            Self::Expression(_) => "{",
            Self::Preamble(_) => "",
        }
    }
}

impl Lexer<'_> {
    pub(super) fn read_literal(&mut self, literals: &[Literal]) -> bool {
        let first = self.text.as_bytes().get(self.at);
        for literal in literals {
            let opener = literal.opener();
            if opener.as_bytes().first() != first || !self.starts_with(opener) {
                continue;
            }
            if budget::is_exhausted() {
                self.give_up();
                return true;
            }
            if self.read(literal) {
                return true;
            }
        }
        false
    }

    fn read(&mut self, literal: &Literal) -> bool {
        match *literal {
            Literal::Quoted(quote) => {
                if quote.prefix.is_some_and(|passes| !passes(last_word(self.before()))) {
                    return false;
                }
                self.read_quoted(&quote);
            }
            Literal::Interpolation(opener, until) => {
                self.advance(opener.len());
                self.read_code(until);
                self.advance(1);
            }
            Literal::Escape(opener) => self.read_escape(opener),
            Literal::Inert(text) => self.advance(text.len()),
            Literal::InWordUnlessAfter(marker, separators) => {
                let last = self.before().chars().next_back().unwrap_or('\n');
                let is_escaped = self.at > 0 && self.escaped_until == self.at;
                if !is_escaped && (last.is_ascii_whitespace() || separators.contains(&last)) {
                    return false;
                }
                self.advance(marker.len());
            }
            Literal::RestOfLine(_) => self.take_literal(line_length(self.rest())),
            Literal::Expression(_) if self.language.forms.iter().any(|form| self.starts_with(form.open)) => {
                return false;
            }
            Literal::Expression(language) => self.read_expression(language),
            Literal::Measured(_, measure) => {
                let Some(length) = measure(self.before(), self.rest()) else { return false };
                self.take_literal(length);
            }
            Literal::Walked(_, walk) => return walk(self),
            Literal::Preamble(_) => return false,
        }
        true
    }

    fn read_escape(&mut self, opener: &str) {
        let follows_gap = self.before().ends_with([' ', '\t']) && self.escaped_until != self.at;
        self.advance(opener.len());
        self.advance(if self.starts_with("\r\n") { 2 } else { 1 });
        // An escaped line end vanishes, so the gap before it still ends the word.
        if !(follows_gap && self.before().ends_with('\n')) {
            self.escaped_until = self.at;
        }
    }

    pub(super) fn read_quoted(&mut self, quote: &Delimiters) {
        let start = self.at;
        self.advance(quote.open.len());
        self.enter();
        let mut depth = 1;
        while depth > 0 && self.at < self.text.len() {
            if self.read_literal(quote.inner) {
                continue;
            }
            if self.starts_with(quote.close) {
                depth -= 1;
                self.advance(quote.close.len());
            } else if !quote.spans_lines && self.starts_with("\n") {
                break;
            } else {
                depth += usize::from(quote.nested_opener.is_some_and(|opener| self.starts_with(opener)));
                self.advance(1);
            }
        }
        self.nesting -= 1;
        if !quote.holds_comments {
            self.close_literal(start);
        }
    }
}
