//! What the built-in judge can tell about a comment: a small trained model, and signs in its form and words.

pub mod code;
pub mod convention;
pub mod dead_code;
pub mod decoration;
pub mod features;
pub mod language;
pub mod length;
pub mod lexicon;
pub mod reason;
pub mod reference;
pub mod sentences;
pub mod thresholds;
mod tokens;
pub mod weights;
