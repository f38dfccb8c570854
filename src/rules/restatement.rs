use super::Severity::Error;
use super::wording::{HELP_WITH_NARRATION, Narration, Reading, Sign};
use super::{Briefing, Check, Definition, Rule};

pub const RULE: Definition = Definition {
    summary: "Narration of the code, in its words or in others",
    severities: [Error, Error, Error],
    check: Check::Wording {
        for_model: "says what the code, a name or an assertion shows, in any words; retells a test's name or set-up",
        builtin: &[
            (Sign::Needless, |reading| reading.remove_narration(wrong)),
            (Sign::NeedlessPart, |reading| reading.trim(Rule::Restatement, "only says what the code says")),
            (Sign::ProbablyNeedless, |reading| reading.doubt_narration(wrong)),
        ],
    },
    help: HELP_WITH_NARRATION,
    briefing: Briefing::LeaveOut("narration of the code"),
    why: "The reader reads the same thing twice, and the copy goes wrong when the code changes. \
          Say why, or say nothing.",
    found: "\
+// Loop over the items
+for (const item of items) ship(item);",
    better: "for (const item of items) ship(item);",
};

fn wrong(reading: &Reading) -> Option<String> {
    (reading.narration() == Narration::Code).then(|| "only says what the code beside it says".to_owned())
}
