//! A mention together with where it stands.

use crate::features::audit::scope::Reach;
use crate::rules::rot::mention::Mention;

pub struct Citation {
    pub(super) site: Site,
    pub(super) reach: Reach,
    pub(super) mention: Mention,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Site {
    /// An index into the file's entries.
    Comment(usize),
    /// A line of a document, counting from 1.
    Line(usize),
}
