use super::Severity::{Error};
use super::rot::citation::DeadCitation;
use super::rot::mention::Target;
use super::{Briefing, Check, Definition};

pub const RULE: Definition = Definition {
    summary: "A file or folder that is not in the repository",
    severities: [Error, Error, Error],
    check: Check::Citation(check),
    help: "name what took its place, or drop the mention",
    briefing: Briefing::Nothing,
    why: "The file has moved or gone, so a duty such as keeping the two in step can no longer be met.",
    found: "\
+// Keep in sync with `./limits/bank.js`.
+const MAX_ROWS = 50;",
    better: "\
// The bank rejects a longer batch.
const MAX_ROWS = 50;",
};

fn check(dead: &DeadCitation) -> Option<String> {
    let (written, removed) = (&dead.mention.written, dead.how_removed());
    let namesake = dead.namesake.as_ref().map(|path| format!("; a namesake is at {path}")).unwrap_or_default();
    matches!(dead.mention.target, Target::Path { .. })
        .then(|| format!("`{written}` is not in the repository{removed}{namesake}"))
}
