//! A tool call as the texts it would write, and changed texts as a tool call again.

mod amend;
mod forgiving;
mod loose;
mod matching;
pub mod notebook;
pub mod patch;
mod replace;
mod requote;

use std::collections::HashMap;
use std::ops::Range;

pub use matching::{Matching, PatchRules, QuoteRule};
pub use replace::Replacement;

use crate::shell::Access;
use crate::syntax::{Language, Skip};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    Write {
        path: String,
        content: String,
    },
    /// Each applies to the result of the one before.
    Replace {
        path: String,
        replacements: Vec<Replacement>,
    },
    Patch {
        text: String,
    },
    Cell(notebook::CellEdit),
}

/// The files that an edit touches, by their paths as the call spells them. `Ok(None)` is a file that does not exist.
pub type Files = HashMap<String, Result<Option<String>, Skip>>;

#[derive(Debug, Clone, PartialEq)]
pub struct FileChange {
    /// Where `after` is written, as the call spells it.
    pub path: String,
    pub existed: bool,
    pub before: String,
    /// Empty for a deleted file.
    pub after: String,
    /// Set where the path does not tell it, as for a notebook's cell.
    pub language: Option<&'static Language>,
    /// Which parts of the call wrote `after`, so that amending it needs no second replay.
    trace: Trace,
}

#[derive(Debug, Clone, PartialEq)]
enum Trace {
    None,
    /// For each replacement, where its first new text stands, unless a later one overwrote it.
    Replacements(Vec<Option<Range<usize>>>),
    /// The index of the patch's section, and for each line, the patch's line that added it or quoted it.
    Patch {
        section: usize,
        lines: Vec<Option<usize>>,
    },
}

impl FileChange {
    /// `before` is `None` where there was no such file.
    pub fn new(path: &str, before: Option<&str>, after: String) -> Self {
        let (existed, before) = (before.is_some(), before.unwrap_or_default().to_owned());
        Self { path: path.to_owned(), existed, before, after, language: None, trace: Trace::None }
    }
}

/// The host would refuse this call by itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WouldFail(pub String);

fn fails(why: &str) -> WouldFail {
    WouldFail(why.to_owned())
}

impl Edit {
    pub fn touches(&self, matching: Matching) -> Vec<(String, Access)> {
        match self {
            Self::Write { path, .. } | Self::Replace { path, .. } | Self::Cell(notebook::CellEdit { path, .. }) => {
                vec![(path.clone(), Access::Write)]
            }
            Self::Patch { text } => patch::touches(text, matching.patches),
        }
    }

    /// What the host would write. A file that we cannot read as text is left out.
    pub fn replay(&self, matching: Matching, files: &Files) -> Result<Vec<FileChange>, WouldFail> {
        match self {
            Self::Write { path, content } => {
                let Some(Ok(before)) = files.get(path) else { return Ok(Vec::new()) };
                Ok(vec![FileChange::new(path, before.as_deref(), content.clone())])
            }
            Self::Replace { path, replacements } => {
                let Some(Ok(before)) = files.get(path) else { return Ok(Vec::new()) };
                let replayed = replace::replay(matching.quotes, before.as_deref(), replacements)?;
                let change = FileChange::new(path, before.as_deref(), replayed.text);
                Ok(vec![FileChange { trace: Trace::Replacements(replayed.spans), ..change }])
            }
            Self::Patch { text } => patch::replay(text, matching.patches, files),
            Self::Cell(cell) => Ok(cell.replay(files)?.into_iter().collect()),
        }
    }
}
