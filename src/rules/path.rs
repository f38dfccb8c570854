use super::Severity::Error;
use super::rot::citation::DeadCitation;
use super::rot::mention::Target;
use super::{Briefing, Check, Definition};
use crate::text::counted;

pub const RULE: Definition = Definition {
    summary: "A file, folder or line that is not in the repository",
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
    if let (Some(count), Target::Path { line: Some(line), .. }) = (dead.file_lines, &dead.mention.target) {
        return Some(format!("it cites line {line} of `{written}`, which has {}", counted(count, "line")));
    }
    let namesake = dead.namesake.as_ref().map(|path| format!("; a namesake is at {path}")).unwrap_or_default();
    matches!(dead.mention.target, Target::Path { .. })
        .then(|| format!("`{written}` is not in the repository{removed}{namesake}"))
}
