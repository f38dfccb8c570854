//! One file before and after a change. Each of its two texts is parsed when first needed, and only once.

use std::sync::{Arc, OnceLock};

use super::language::Language;
use super::protect::Policy;
use super::skip::Skip;
use super::source::Source;

/// What a review looks for in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Nothing. The file only shows which comments moved out of it.
    Unwanted,
    /// The comments that the change adds, and what it does to old ones.
    NewComments,
    /// Only what the change does to old comments.
    OldComments,
    /// Only code whose reason was deleted from another file.
    ArrivedCode,
    /// Every comment, whatever its age.
    AllComments,
    /// Only the names and paths that its prose cites.
    Citations,
}

type Parsed = OnceLock<Result<Arc<Source>, Skip>>;

#[derive(Clone)]
pub struct Document {
    /// From the project's root, or absolute when outside it.
    pub path: String,
    pub before: String,
    /// Empty for a deleted file.
    pub after: String,
    /// Set where the path does not tell it, as for a notebook's cell.
    pub language: Option<&'static Language>,
    pub scope: Scope,
    /// A file that is skipped still shows which comments moved out of it.
    pub skip: Option<Skip>,
    pub policy: Policy,
    old: Parsed,
    new: Parsed,
}

impl Document {
    pub fn new(path: &str, before: String, after: String, scope: Scope) -> Self {
        let (path, policy, old, new) = (path.to_owned(), Policy::default(), Parsed::new(), Parsed::new());
        Self { path, before, after, language: None, scope, skip: None, policy, old, new }
    }

    /// The same change, ending in `source` instead.
    pub fn ending_in(&self, source: Arc<Source>) -> Self {
        Self { after: source.text.clone(), new: Ok(source).into(), ..self.clone() }
    }

    pub fn is_deleted(&self) -> bool {
        self.after.is_empty() && !self.before.is_empty()
    }

    pub fn known_language(&self) -> Option<&'static Language> {
        let text = if self.after.is_empty() { &self.before } else { &self.after };
        self.language.or_else(|| Language::detect(&self.path, text))
    }

    pub fn new_source(&self) -> Result<&Source, Skip> {
        self.unless_generated(self.new.get_or_init(|| self.parse(&self.after)))
    }

    pub fn old_source(&self) -> Result<&Source, Skip> {
        self.unless_generated(self.parse_old())
    }

    /// The old text to compare with, which may have been generated. `None` where there was none.
    pub(super) fn baseline(&self) -> Result<Option<&Source>, Skip> {
        if self.before.trim().is_empty() {
            return Ok(None);
        }
        self.parse_old().as_deref().map(Some).map_err(|skip| *skip)
    }

    fn parse_old(&self) -> &Result<Arc<Source>, Skip> {
        self.old.get_or_init(|| match self.new.get() {
            Some(Ok(new)) => new.with_text(&self.before).map(Arc::new),
            _ => self.parse(&self.before),
        })
    }

    fn parse(&self, text: &str) -> Result<Arc<Source>, Skip> {
        if let Some(skip) = self.skip {
            return Err(skip);
        }
        let language = self.known_language().ok_or(Skip::UnknownLanguage)?;
        Source::parse_as(language, &self.path, text.to_owned(), &self.policy).map(Arc::new)
    }

    fn unless_generated<'a>(&self, parsed: &'a Result<Arc<Source>, Skip>) -> Result<&'a Source, Skip> {
        match parsed {
            Ok(source) if self.policy.skips_generated && source.is_generated() => Err(Skip::Generated),
            Ok(source) => Ok(source),
            Err(skip) => Err(*skip),
        }
    }
}
