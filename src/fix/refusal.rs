//! Why a comment cannot be fixed.

use crate::syntax::Protection;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the rewrite has no text")]
    NoText,
    #[error("it is an old comment with changed words, which may be rewritten but not removed")]
    OldComment,
    #[error("the rewrite would change words that the comment held before")]
    OldLines,
    #[error("the docstring is its body's only statement")]
    OnlyStatement,
    #[error("the edit would be left with nothing to change")]
    NothingLeft,
    #[error("the comment is protected: {0}")]
    Protected(Protection),
    #[error("the new text cannot be written safely in this kind of comment")]
    UnsafeText,
    #[error("the whitespace around it has meaning")]
    MeaningfulSpace,
    #[error("it would create a protected comment, or move one to where it takes effect")]
    WakesDirective,
    #[error("the code would not parse the same")]
    ChangesCode,
    #[error("another comment would change")]
    ChangesComment,
    #[error("the call cannot be amended to give that result")]
    Inexpressible,
    #[error("only its author can tell where its point belongs")]
    Banned,
    #[error("its rule only warns")]
    OnlyWarned,
    #[error("it stands in an embedded script or a template, where no fix can be proved")]
    Unprovable,
    #[error("the proof would take too much work")]
    TooMuchWork,
}

impl Refusal {
    /// The verdict is sound, but only the author can carry it out. Any other refusal simply keeps the comment.
    pub fn needs_author(self) -> bool {
        matches!(
            self,
            Self::NoText
                | Self::OldComment
                | Self::OldLines
                | Self::OnlyStatement
                | Self::NothingLeft
                | Self::Banned
                | Self::OnlyWarned
        )
    }
}
