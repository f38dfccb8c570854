use super::Severity::Error;
use super::wording::{HELP_WITH_STORY, Reading, Sign};
use super::{Briefing, Check, Definition, Rule};

pub const RULE: Definition = Definition {
    summary: "What the code used to do, or the request or review behind it",
    severities: [Error, Error, Error],
    check: Check::Wording {
        for_model: "what the code used to do; the bug, request or review behind it; \
                    not a regression test's short account of its failure",
        builtin: &[
            (Sign::Needless, |reading| reading.remove_story(wrong)),
            (Sign::NeedlessPart, |reading| reading.trim(Rule::History, "tells of the change")),
            (Sign::Story, |reading| reading.reword_story(wrong)),
        ],
    },
    help: HELP_WITH_STORY,
    briefing: Briefing::LeaveOut("history"),
    why: "A later reader never saw the old code or the request. \
          Put the story in the commit message, and keep only a reason that still holds. \
          A regression test may say in short what failed.",
    found: "\
+// Changed from 5 to 3 as requested
+const MAX_RETRIES = 3;",
    better: "\
// The bank locks the card after three failures.
const MAX_RETRIES = 3;",
};

fn wrong(reading: &Reading) -> Option<String> {
    (!reading.is_chatter()).then(|| "tells of the change".to_owned())
}
