//! Finds a file's comments, which of them are protected, and which a change added.

mod added;
mod comment;
mod context;
mod embedded;
mod feature;
mod grammar;
pub mod language;
pub mod languages;
mod line_diff;
mod live_code;
pub mod markdown;
pub mod origin;
mod parse;
mod placeholder;
pub mod protect;
mod recall;
mod scan;
mod scanner_guard;
pub mod skip;
mod source;
mod token;
mod trust;

pub use added::{added_comments, all_comments, may_touch_comments};
pub use comment::{Comment, number};
pub use context::Context;
pub use feature::Feature;
pub use grammar::{Grammar, use_fast_allocator};
pub use language::Language;
pub use parse::Layer;
pub use protect::{Policy, Protection};
pub use scan::is_comment_node;
pub use skip::Skip;
pub use source::Source;
pub use token::{Kind, Place, Shape, Token};
