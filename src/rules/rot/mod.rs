//! Reads the numbers, parameters, names and paths that a comment gives, to hold them against the code.

pub mod citation;
pub mod constant;
pub mod definition;
pub mod instructions;
pub mod mention;
pub mod numbers;
pub mod parameters;
pub mod prose;
mod signature;

#[cfg(test)]
fn reasons(path: &str, text: &str) -> Vec<String> {
    use crate::syntax::{Policy, Source, all_comments};

    let source = Source::parse(path, text.to_owned(), &Policy::default()).unwrap();
    let comments = all_comments(&source);
    assert!(!comments.is_empty(), "{text}");
    let number = |comment| numbers::contradiction(&source, comment).map(|(_, message)| message);
    let check = |comment| number(comment).or_else(|| parameters::check(&source, comment));
    comments.iter().filter_map(check).collect()
}
