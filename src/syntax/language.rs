//! What we need to know of a language.

use super::feature::Feature;
use super::grammar::Grammar;
use super::lexer::Literal;
use super::obligation::Obligation;

pub struct Language {
    /// For people to read, through `Display`. What code needs to know of a language is another field.
    pub(super) name: &'static str,
    pub extensions: &'static [&'static str],
    /// Lowercase. `name.*` also matches any suffix.
    pub file_names: &'static [&'static str],
    pub interpreters: &'static [&'static str],
    pub parsing: Parsing,
    /// A longer opener stands before any that it starts with.
    pub forms: &'static [Form],
    /// For the lexer that reads each file a second time.
    pub(super) literals: &'static [Literal],
    pub docstrings: bool,
    pub spacing: Spacing,
    /// At the end of a line, joins the next one to it.
    pub line_continuation: char,
    pub features: &'static [Feature],
    /// A line that starts with one of these shows that a `.h` file is in this language.
    pub header_signs: &'static [&'static str],
    /// Node kinds whose children count as top-level items, each of which parses or fails by itself.
    pub containers: &'static [&'static str],
    /// Text that would end a comment, or change how it is read, beyond its own closer.
    pub hazards: &'static [&'static str],
    /// Words that open a directive in this language.
    pub directives: &'static [&'static str],
    /// The same, counting the comment's marker.
    pub marked_directives: &'static [&'static str],
    /// The kinds of work that its comments can do.
    pub obligations: &'static [Obligation],
    /// Node kinds whose children are statements or items. Markup, styles and data have none.
    pub blocks: &'static [&'static str],
    /// Node kinds whose block the usual formatter or linter folds, once it holds one statement and no comment.
    pub folding_owners: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Parsing {
    Grammar(Grammar),
    Markdown,
    Mdx,
}

/// What whitespace beside a comment means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// A comment counts as a space.
    Free,
    /// As `Free`, but a backslash at the end of a line joins the next one to it, even in a comment.
    Spliced,
    /// A comment is not a space, so adding or dropping one can change the meaning.
    Exact,
    /// A `#` opens a comment only at the start of a word.
    Shell,
    /// Spaces before a comment are part of the value.
    Make,
    /// A comment is a whole line, and is dropped before lines are joined.
    WholeLine,
}

#[derive(Debug, Clone, Copy)]
pub struct Form {
    pub open: &'static str,
    /// Empty for a comment that ends with its line.
    pub close: &'static str,
    pub doc: bool,
    /// It stands in text that is shown, not between tokens.
    pub in_text: bool,
    /// Its opener and its closer count only at the start of a line.
    pub at_margin: bool,
}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl std::fmt::Display for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Language {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// The marker of a comment that ends with its line and documents nothing.
    pub fn plain_line_opener(&self) -> Option<&'static str> {
        let form = self.forms.iter().find(|form| form.close.is_empty() && !form.doc)?;
        Some(form.open)
    }
}
