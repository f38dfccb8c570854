//! The judge that needs no network: policy, then a small trained model. It never invents wording.

mod checks;
mod code;
mod convention;
mod dead_code;
mod decoration;
pub mod features;
mod language;
pub mod length;
mod lexicon;
mod reading;
pub mod reason;
mod reference;
mod sentences;
mod standard;
pub mod steps;
#[cfg(test)]
mod tests;
mod thresholds;
mod tokens;
mod trim;
pub mod weights;

use self::reading::Reading;
pub use self::standard::Standard;
use self::weights::Weights;
use crate::fix::{Action, Verdict};
use crate::syntax::Comment;

pub fn judge(comment: &Comment, standard: &Standard) -> Verdict {
    judge_with(Weights::trained(), comment, standard)
}

/// For measuring weights other than the built-in ones.
pub fn judge_with(weights: Weights, comment: &Comment, standard: &Standard) -> Verdict {
    if !language::is_english(&comment.body) {
        return Verdict::new(&comment.id, Action::Keep, "it may be in a language that the built-in judge cannot read");
    }
    if convention::is_marker(&comment.body) {
        return Verdict {
            confidence: Some(100),
            ..Verdict::new(&comment.id, Action::Keep, "it marks work still to do, or a rule")
        };
    }
    checks::verdict(&Reading::new(weights, comment, standard))
}
