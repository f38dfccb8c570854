//! Comments that an audit never deletes, whoever judged them.

use super::assessment::{Advice, Assessment, Check};
use crate::rules::rot::prose::{documented_go_name, sentences};
use crate::syntax::{Comment, Kind};
use crate::text::names::lowercase_parts;

const OPPOSITES: &[[&str; 2]] = &[
    ["true", "false"],
    ["min", "max"],
    ["enable", "disable"],
    ["ascending", "descending"],
    ["asc", "desc"],
    ["upper", "lower"],
    ["floor", "ceil"],
];

pub fn spare(assessment: Assessment, comment: &Comment) -> Assessment {
    if assessment.action != Advice::Delete {
        return assessment;
    }
    // Old documentation may be published or linted, whatever it adds to the code.
    if comment.kind == Kind::Doc || documented_go_name(comment).is_some() {
        return Assessment::keep("the language's convention asks for documentation here");
    }
    contradiction(comment).unwrap_or(assessment)
}

/// A restatement with one word turned round looks like any other, but may mark a bug.
fn contradiction(comment: &Comment) -> Option<Assessment> {
    let (said, done) = (lowercase_parts(&comment.body), lowercase_parts(&comment.context.subject));
    let has_only = |words: &[String], one: &str, other: &str| {
        words.iter().any(|word| word == one) && words.iter().all(|word| word != other)
    };
    let mut pairs = OPPOSITES.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let (word, opposite) = pairs.find(|(a, b)| has_only(&said, a, b) && has_only(&done, b, a))?;
    let is_dead_code = sentences(&comment.body).is_empty();
    let reason = format!("it says \"{word}\" where the code has \"{opposite}\"");
    (!is_dead_code).then(|| Assessment::new(Advice::Investigate, Check::Meaning, reason))
}
