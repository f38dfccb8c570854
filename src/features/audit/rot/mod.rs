//! Rot that shows in a comment's own file.

mod constant;
mod numbers;
mod parameters;
mod signature;
mod vagueness;

use super::assessment::Assessment;
use crate::analysis::syntax::{Comment, Protection, Source};

pub fn find(source: &Source, comment: &Comment) -> Option<Assessment> {
    let in_prose = is_prose(comment).then(|| [numbers::check(source, comment), vagueness::check(comment)]);
    in_prose.into_iter().flatten().chain([parameters::check(source, comment)]).flatten().reduce(Assessment::and)
}

/// An anchor or published documentation can rot too: protection forbids changing it, not reporting it.
pub fn is_prose(comment: &Comment) -> bool {
    match comment.protection {
        None | Some(Protection::Anchor | Protection::Pattern | Protection::Unparsed) => true,
        Some(Protection::Working | Protection::Directive) => comment.kind == crate::analysis::syntax::Kind::Doc,
        Some(_) => false,
    }
}

#[cfg(test)]
fn reasons(path: &str, text: &str) -> Vec<String> {
    let source = Source::parse(path, text.to_owned(), &crate::analysis::syntax::Policy::default()).unwrap();
    let comments = crate::analysis::syntax::all_comments(&source);
    assert!(!comments.is_empty(), "{text}");
    comments.iter().filter_map(|comment| Some(find(&source, comment)?.reason)).collect()
}
