use super::Severity::Error;
use super::{Briefing, Check, Definition, Detail, Fault, Remedy, Rule};
use crate::syntax::{Comment, Protection, Source};

pub const RULE: Definition = Definition {
    summary: "A comment that stands in for code",
    severities: [Error, Error, Error],
    check: Check::NewComment(check),
    help: "write the code that it stands for, or restore it from git",
    briefing: Briefing::Sentence("Never put a comment in place of code."),
    why: "It is the only trace of code that was dropped, so nothing removes or rewords it. \
          Write the code, or restore it from git.",
    found: " function pay(order) {
-  charge(order.card);
-  sendReceipt(order);
+  // ... rest of the code unchanged ...
 }",
    better: "\
function pay(order) {
  charge(order.card);
  sendReceipt(order);
}",
};

fn check(_: &Source, comment: &Comment) -> Option<Fault> {
    let protection = comment.protection.filter(|protection| *protection == Protection::Placeholder)?;
    let detail = Detail::Placeholder { replaced: comment.stands_for.clone() };
    Some(Fault { detail, ..Fault::new(Rule::Placeholder, Remedy::Rewrite, comment, protection.to_string()) })
}
