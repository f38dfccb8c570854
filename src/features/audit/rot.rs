//! Rot that shows in a comment's own file.

use super::assessment::{Advice, Assessment, Check};
use super::vagueness;
use crate::rules::rot::{is_prose, numbers, parameters};
use crate::syntax::{Comment, Source};

pub fn find(source: &Source, comment: &Comment) -> Option<Assessment> {
    let mut found = Vec::new();
    if is_prose(comment) {
        if let Some(reason) = numbers::check(source, comment) {
            found.push(Assessment::new(Advice::Investigate, Check::Number, reason));
        }
        found.extend(vagueness::check(comment));
    }
    if let Some(reason) = parameters::check(source, comment) {
        found.push(Assessment::new(Advice::Update, Check::Parameter, reason));
    }
    found.into_iter().reduce(Assessment::and)
}
