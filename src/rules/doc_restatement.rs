use super::Severity::{Error, Off};
use super::wording::{HELP_WITH_NARRATION, Narration, Reading, Sign};
use super::{Briefing, Check, Definition};

pub const RULE: Definition = Definition {
    summary: "A doc comment that only respells its declaration",
    severities: [Off, Error, Error],
    check: Check::Wording {
        for_model: "a doc that only paraphrases its declaration",
        builtin: &[
            (Sign::Needless, |reading| reading.remove_narration(wrong)),
            (Sign::ProbablyNeedless, |reading| reading.doubt_narration(wrong)),
        ],
    },
    help: HELP_WITH_NARRATION,
    briefing: Briefing::LeaveOut("docs that respell a declaration"),
    why: "It looks like documentation, but a caller learns nothing from it. \
          Give what the signature cannot: errors, units, side effects.",
    found: "\
+/** Gets the user. */
+function getUser(id) {
+  return users.get(id);
+}",
    better: "\
/** Never reads the database, so a user who has not logged in is undefined. */
function getUser(id) {
  return users.get(id);
}",
};

fn wrong(reading: &Reading) -> Option<String> {
    (reading.narration() == Narration::Doc).then(|| "only respells the signature".to_owned())
}
