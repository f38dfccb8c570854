//! A comment as judges and callers see it.

use std::ops::Range;

use super::context::Context;
use super::language::Language;
use super::protect::Protection;
use super::source::Source;
use super::token::{Kind, Place};
use crate::text::words::{Wording, letters};

#[derive(Debug, Clone)]
pub struct Comment {
    pub path: String,
    /// In bytes.
    pub span: Range<usize>,
    /// Counting from 1.
    pub line: usize,
    pub end_line: usize,
    /// The bytes before it on its first line.
    pub column: usize,
    pub kind: Kind,
    /// As written, with markers.
    pub text: String,
    pub body: String,
    pub protection: Option<Protection>,
    /// The body it had before the change, when it is an old comment with changed words.
    pub earlier: Option<String>,
    /// For a placeholder, the lines of code that the change deleted where it stands.
    pub stands_for: Vec<String>,
    pub language: &'static Language,
    pub place: Place,
    pub context: Context,
    /// Indices into the tokens of the [`Source`] that it was found in.
    pub tokens: Range<usize>,
}

impl Comment {
    pub fn new(source: &Source, tokens: Range<usize>) -> Self {
        let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
        let mut comment = Self {
            span: source.span_of(&tokens),
            path: source.path.clone(),
            line: first.line + 1,
            end_line: last.end_line + 1,
            column: source.lead(first).len(),
            kind: first.kind,
            text: source.text[source.span_of(&tokens)].to_owned(),
            body: source.body_of(&tokens),
            protection: first.protection,
            earlier: None,
            stands_for: Vec::new(),
            language: first.language,
            place: first.place,
            context: Context::around(source, &tokens),
            tokens,
        };
        super::placeholder::mark_by_wording(&mut comment);
        comment
    }

    /// An anchor or published documentation can rot too: protection forbids changing it, not reporting it.
    pub fn is_prose(&self) -> bool {
        match self.protection {
            None | Some(Protection::Anchor | Protection::Pattern | Protection::Unparsed) => true,
            Some(Protection::Working | Protection::Directive) => self.kind == Kind::Doc,
            Some(_) => false,
        }
    }

    pub fn wording(&self) -> Wording {
        Wording::new(&self.body)
    }
}

/// The one of `comments` that is `text`, or else has it among its lines. Of several, the nearest to `line`.
pub fn comment_holding<'a>(comments: &'a [Comment], text: &str, line: usize) -> Option<&'a Comment> {
    let (wording, part) = (Wording::of_letters(text), letters(text));
    let is_same = |comment: &Comment| Wording::of_letters(&comment.text) == wording;
    let holds = |comment: &&Comment| is_same(comment) || !part.is_empty() && letters(&comment.text).contains(&part);
    comments.iter().filter(holds).min_by_key(|comment| (!is_same(comment), comment.line.abs_diff(line)))
}
