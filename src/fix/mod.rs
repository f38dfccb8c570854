//! Turns the removal or rewording of a comment into edits, and proves that nothing else changes.

pub mod difference;
pub mod edges;
pub mod paragraphs;
mod proof;
mod refusal;
mod removal;
mod render;
mod revision;
mod same_tree;
mod step;
pub mod undo;

pub use proof::{Proved, prove};
pub use refusal::Refusal;
pub use revision::{Action, Revised, Revision, growth_above};
pub use step::Step;
pub use undo::{CannotUndo, UndoTarget};

use crate::syntax::{Policy, Skip, Source};

/// Whether two versions of a file differ in nothing but comments and whitespace without meaning.
pub fn same_code(path: &str, a: &str, b: &str) -> Result<bool, Skip> {
    let parse = |text: &str| Source::parse(path, text.to_owned(), &Policy::default());
    Ok(same_tree::same_code(&parse(a)?, &parse(b)?))
}
