use super::Severity::Error;
use super::rot::numbers;
use super::{Briefing, Check, Definition, Fault, Remedy, Rule};
use crate::syntax::{Comment, Source};

pub const RULE: Definition = Definition {
    summary: "A number that the code beside it contradicts",
    severities: [Error, Error, Error],
    check: Check::AnyComment(check),
    help: "find out which is right; the code may be what is wrong",
    briefing: Briefing::Nothing,
    why: "One of the two was changed without the other, and the reader cannot tell which.",
    found: "\
+// Retry 3 times
+const MAX_RETRIES = 5;",
    better: "\
// The bank locks the card at the sixth failure.
const MAX_RETRIES = 5;",
};

fn check(source: &Source, comment: &Comment) -> Option<Fault> {
    let (_, message) = comment.is_prose().then(|| numbers::contradiction(source, comment))??;
    Some(Fault::new(Rule::Number, Remedy::Investigate, comment, message))
}
