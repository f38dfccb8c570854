use super::Severity::Error;
use super::rot::parameters;
use super::{Briefing, Check, Definition, Fault, Remedy, Rule};
use crate::syntax::{Comment, Source};

pub const RULE: Definition = Definition {
    summary: "A documented parameter that the signature lacks",
    severities: [Error, Error, Error],
    check: Check::AnyComment(check),
    help: "document the parameters that the signature has",
    briefing: Briefing::Nothing,
    why: "A caller who follows the doc passes an argument that nothing reads.",
    found: "\
+/** @param limit is capped, because the server times out on long lists */
+function list(count) {
+  return rows.slice(0, count);
+}",
    better: "\
/** @param count is capped, because the server times out on long lists */
function list(count) {
  return rows.slice(0, count);
}",
};

fn check(source: &Source, comment: &Comment) -> Option<Fault> {
    Some(Fault::new(Rule::Parameter, Remedy::Update, comment, parameters::check(source, comment)?))
}
