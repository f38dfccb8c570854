use super::Severity::Error;
use super::wording::{HELP_WITH_STORY, Reading, Sign};
use super::{Briefing, Check, Definition};

pub const RULE: Definition = Definition {
    summary: "Talk to the reader, or thinking aloud",
    severities: [Error, Error, Error],
    check: Check::Wording {
        for_model: "talk to the reader, thinking aloud, a side remark, filler",
        builtin: &[
            (Sign::Needless, |reading| reading.remove_story(wrong)),
            (Sign::Story, |reading| reading.reword_story(wrong)),
        ],
    },
    help: HELP_WITH_STORY,
    briefing: Briefing::LeaveOut("talk to the reader"),
    why: "It belongs to the conversation in which the code was written, and means nothing once that has ended.",
    found: "\
+// Hmm, wait, let me try this instead
+const rows = await fetchAll(query);",
    better: "const rows = await fetchAll(query);",
};

fn wrong(reading: &Reading) -> Option<String> {
    reading.is_chatter().then(|| "talks to the reader".to_owned())
}
