//! A comment as judges and callers see it.

use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::context::Context;
use super::language::Language;
use super::protect::Protection;
use super::source::Source;
use super::token::{Kind, Place};
use crate::text::words::Wording;

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: String,
    pub path: String,
    /// Counting from 1.
    pub line: usize,
    pub end_line: usize,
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
    /// Has no id until [`number`] gives it one.
    pub fn new(source: &Source, tokens: Range<usize>) -> Self {
        let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
        let mut comment = Self {
            id: String::new(),
            path: source.path.clone(),
            line: first.line + 1,
            end_line: last.end_line + 1,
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

    pub fn wording(&self) -> Wording {
        Wording::new(&self.body)
    }

    pub fn first_line(&self) -> &str {
        let mut lines = self.text.lines().map(str::trim);
        lines.clone().find(|line| line.contains(char::is_alphanumeric)).or_else(|| lines.next()).unwrap_or("")
    }
}

/// Gives ids `c1`, `c2`, … in order.
pub fn number<'a>(comments: impl IntoIterator<Item = &'a mut Comment>) {
    for (index, comment) in comments.into_iter().enumerate() {
        comment.id = format!("c{}", index + 1);
    }
}

impl Serialize for Comment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Comment", 11)?;
        self.serialize_without_context(&mut fields)?;
        fields.serialize_field("context", &self.context.excerpt)?;
        fields.end()
    }
}

impl Comment {
    pub fn serialize_without_context<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        fields.serialize_field("id", &self.id)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("line", &self.line)?;
        fields.serialize_field("endLine", &self.end_line)?;
        fields.serialize_field("kind", &self.kind)?;
        fields.serialize_field("text", &self.text)?;
        fields.serialize_field("body", &self.body)?;
        fields.serialize_field("protected", &self.protection.is_some())?;
        if let Some(protection) = self.protection {
            fields.serialize_field("protectedBecause", &protection.to_string())?;
        }
        if let Some(earlier) = &self.earlier {
            fields.serialize_field("earlier", earlier)?;
        }
        Ok(())
    }
}
