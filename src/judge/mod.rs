//! What judging draws on: the built-in judge's trained model, and the checks on a model's new wording.

pub mod builtin;
pub mod clauses;
pub mod constraints;
mod sense;
pub mod vetting;
