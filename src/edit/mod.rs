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

pub use matching::{Matching, PatchRules, QuoteRule};
pub use replace::Replacement;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    /// The file need not exist.
    Write,
    Change,
    Delete,
    MoveFrom,
    MoveTo,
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
}

/// The host would refuse this call by itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WouldFail(pub String);

impl Edit {
    pub fn touches(&self, matching: Matching) -> Vec<(String, Touch)> {
        match self {
            Self::Write { path, .. } => vec![(path.clone(), Touch::Write)],
            Self::Replace { path, .. } | Self::Cell(notebook::CellEdit { path, .. }) => {
                vec![(path.clone(), Touch::Change)]
            }
            Self::Patch { text } => patch::touches(text, matching.patches),
        }
    }

    /// What the host would write. A file that we cannot read as text is left out.
    pub fn replay(&self, matching: Matching, files: &Files) -> Result<Vec<FileChange>, WouldFail> {
        let of_file = |path: &str, after: &dyn Fn(Option<&str>) -> Result<String, WouldFail>| {
            let Some(Ok(before)) = files.get(path) else { return Ok(Vec::new()) };
            let (existed, after) = (before.is_some(), after(before.as_deref())?);
            Ok(vec![FileChange {
                path: path.to_owned(),
                existed,
                before: before.clone().unwrap_or_default(),
                after,
                language: None,
            }])
        };
        match self {
            Self::Write { path, content } => of_file(path, &|_| Ok(content.clone())),
            Self::Replace { path, replacements } => {
                of_file(path, &|before| Ok(replace::replay(matching.quotes, before, replacements)?.text))
            }
            Self::Patch { text } => {
                Ok(patch::replay(text, matching.patches, files)?.into_iter().map(|section| section.change).collect())
            }
            Self::Cell(cell) => Ok(cell.replay(files)?.into_iter().collect()),
        }
    }
}
