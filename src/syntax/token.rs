//! One comment as the language's lexer sees it: a single `//` line, a block or a docstring.

use std::ops::Range;

use super::feature::Feature;
use super::language::Language;
use crate::text::lines::{is_gap, without_line_end};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Line,
    Block,
    Doc,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Line,
    Block,
    Docstring,
}

/// Where a comment stands among whatever shares its first and last line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Alone,
    Trailing,
    Leading,
    Inline,
}

/// Why no fix may change a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Protection {
    #[error("a tool reads it")]
    Directive,
    #[error("it has the form of a marker that a tool looks for")]
    Marker,
    #[error("it is a licence")]
    Licence,
    #[error("it is an anchor")]
    Anchor,
    #[error("it is part of comment chat")]
    Chat,
    #[error("the program or its tools depend on it")]
    Working,
    #[error("it is code that the change commented out")]
    LiveCode,
    #[error("it stands in for code that is missing")]
    Placeholder,
    #[error("it matches a `protect` pattern")]
    Pattern,
    #[error("it is marked to be kept")]
    MarkedKeep,
    #[error("the keep file lists it")]
    Kept,
    #[error("the file is generated")]
    Generated,
    #[error("the code around it does not parse")]
    Unparsed,
    #[error("a second reading does not take it for a comment")]
    Disputed,
}

impl Protection {
    pub fn is_for_a_tool(self) -> bool {
        matches!(self, Self::Directive | Self::Marker | Self::Working)
    }
}

#[derive(Debug, Clone)]
pub struct Token {
    /// With JSX braces that hold nothing else.
    pub span: Range<usize>,
    /// Between the markers.
    pub inner: Range<usize>,
    pub shape: Shape,
    pub kind: Kind,
    pub language: &'static Language,
    pub protection: Option<Protection>,
    /// It stands in a script inside a string, or in a template. It is judged, but no fix to it can be proved.
    pub is_unprovable: bool,
    /// It stands in text that is shown, as in HTML or JSX, not between tokens.
    pub in_text: bool,
    /// A docstring without which its body would be empty.
    pub only_statement: bool,
    /// A bracket that opens before it closes after it.
    pub in_brackets: bool,
    pub enclosing_name: Option<Range<usize>>,
    /// The node that follows it, or the definition that a docstring documents.
    pub subject: Option<Range<usize>>,
    pub place: Place,
    /// Counting from 0.
    pub line: usize,
    pub end_line: usize,
    /// Where the nearest code before it ends, and where the nearest after it starts.
    pub between_code: Range<usize>,
}

impl Token {
    /// `None` when the text opens like no comment of the language.
    pub fn read(text: &str, span: Range<usize>, language: &'static Language) -> Option<Self> {
        let written = &text[span.clone()];
        if let Some(level) = long_bracket_level(written, language) {
            return Some(Self::delimited(span, level + 4, level + 2, Shape::Block, Kind::Block, language));
        }
        let form = language.forms.iter().find(|form| {
            let Some(rest) = written.strip_prefix(form.open) else { return false };
            let is_ruled_line = form.doc && (rest == "/" || form.open.chars().next_back() == rest.chars().next());
            !is_ruled_line
        })?;
        let kind = |plain| if form.doc { Kind::Doc } else { plain };
        if form.close.is_empty() {
            let span = span.start..span.start + written.trim_end_matches(['\r', '\n']).len();
            let repeats = language.has(Feature::RepeatedMarkers);
            let opener =
                if repeats { written.len() - written.trim_start_matches(form.open).len() } else { form.open.len() };
            return Some(Self::delimited(span, opener, 0, Shape::Line, kind(Kind::Line), language));
        }
        let written = written.trim_end();
        let span = span.start..span.start + written.len();
        let closed = written[form.open.len()..].ends_with(form.close);
        let closer = if closed { form.close.len() } else { 0 };
        let mut token = Self::delimited(span, form.open.len(), closer, Shape::Block, kind(Kind::Block), language);
        token.in_text = form.in_text;
        token.protection = (!closed).then_some(Protection::Unparsed);
        Some(token)
    }

    /// `None` for a bytes or format string, which Python does not take for a docstring.
    pub fn read_docstring(text: &str, span: Range<usize>, language: &'static Language) -> Option<Self> {
        let written = &text[span.clone()];
        let quoted = written.strip_prefix(['r', 'R', 'u', 'U']).unwrap_or(written);
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| quoted.starts_with(quote))?;
        let opener = written.len() - quoted.len() + quote.len();
        written[opener..]
            .ends_with(quote)
            .then(|| Self::delimited(span, opener, quote.len(), Shape::Docstring, Kind::Doc, language))
    }

    fn delimited(
        span: Range<usize>,
        opener: usize,
        closer: usize,
        shape: Shape,
        kind: Kind,
        language: &'static Language,
    ) -> Self {
        Self {
            inner: span.start + opener..span.end - closer,
            between_code: span.clone(),
            span,
            shape,
            kind,
            language,
            protection: None,
            is_unprovable: false,
            in_text: false,
            only_statement: false,
            in_brackets: false,
            enclosing_name: None,
            subject: None,
            place: Place::Alone,
            line: 0,
            end_line: 0,
        }
    }

    pub fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }

    pub fn opener<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.start..self.inner.start]
    }

    pub fn continues_marker_of(&self, above: &Self, text: &str) -> bool {
        self.opener(text) == above.opener(text)
            || self.language.has(Feature::DocMarkerOnFirstLineOnly)
                && above.kind == Kind::Doc
                && self.kind == Kind::Line
    }

    pub fn closer<'a>(&self, text: &'a str) -> &'a str {
        &text[self.inner.end..self.span.end]
    }

    /// Its lines without markers, a block's margin of stars, or the indent that they share.
    pub fn body_lines<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let inner = &text[self.inner.clone()];
        if self.shape == Shape::Line {
            return vec![inner.strip_prefix(' ').unwrap_or(inner).trim_end()];
        }
        let mut lines: Vec<&str> = inner.split_inclusive('\n').map(|line| without_line_end(line).trim_end()).collect();
        let Some((first, rest)) = lines.split_first_mut() else { return lines };
        *first = first.trim_start();
        let written = || rest.iter().filter(|line| !line.is_empty());
        let starred = self.has_star_margin(text);
        let margin = written().map(|line| line.len() - line.trim_start_matches(is_gap).len()).min().unwrap_or(0);
        for line in rest {
            *line = if starred {
                let after_star = line.trim_start().strip_prefix('*').unwrap_or("");
                after_star.strip_prefix(' ').unwrap_or(after_star)
            } else {
                line.get(margin..).unwrap_or("")
            };
        }
        let start = lines.iter().position(|line| !line.is_empty()).unwrap_or(lines.len());
        let end = lines.iter().rposition(|line| !line.is_empty()).map_or(start, |last| last + 1);
        lines[start..end].to_vec()
    }

    pub fn has_star_margin(&self, text: &str) -> bool {
        let rest = text[self.inner.clone()].lines().skip(1).map(str::trim);
        self.closer(text).starts_with('*') && rest.filter(|line| !line.is_empty()).all(|line| line.starts_with('*'))
    }
}

/// The number of `=` in a closed `--[==[ … ]==]`.
fn long_bracket_level(written: &str, language: &Language) -> Option<usize> {
    if !language.has(Feature::LongBracketComments) {
        return None;
    }
    let rest = written.strip_prefix("--[")?;
    let level = rest.len() - rest.trim_start_matches('=').len();
    rest[level..].strip_prefix('[')?.ends_with(&format!("]{}]", "=".repeat(level))).then_some(level)
}
