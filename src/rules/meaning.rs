use super::Severity::Error;
use super::rot::prose::sentences;
use super::{Briefing, Check, Definition, Fault, Remedy, Rule};
use crate::syntax::Comment;
use crate::text::names::lowercase_parts;

pub const RULE: Definition = Definition {
    summary: "A comment that says something other than its code does",
    severities: [Error, Error, Error],
    check: Check::Meaning,
    help: "find out which is right; the code may be what is wrong",
    briefing: Briefing::Nothing,
    why: "Either the comment is out of date or the code has a bug. A model finds these; \
          the built-in judge only sees one word turned into its opposite.",
    found: "\
+// Set enabled to true
+enabled = false;",
    better: "enabled = false;",
};

const OPPOSITES: &[[&str; 2]] = &[
    ["true", "false"],
    ["min", "max"],
    ["enable", "disable"],
    ["ascending", "descending"],
    ["asc", "desc"],
    ["upper", "lower"],
    ["floor", "ceil"],
];

/// A restatement with one word turned round looks like any other, but may mark a bug.
pub fn contradiction(comment: &Comment) -> Option<Fault> {
    let (said, done) = (lowercase_parts(&comment.body), lowercase_parts(&comment.context.subject));
    let has_only = |words: &[String], one: &str, other: &str| {
        words.iter().any(|word| word == one) && words.iter().all(|word| word != other)
    };
    let mut pairs = OPPOSITES.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let (word, opposite) = pairs.find(|(a, b)| has_only(&said, a, b) && has_only(&done, b, a))?;
    let is_dead_code = sentences(&comment.body).is_empty();
    let reason = format!("it says \"{word}\" where the code has \"{opposite}\"");
    (!is_dead_code).then(|| Fault::new(Rule::Meaning, Remedy::Investigate, comment, reason))
}
