use super::Severity::{Error, Off, Warn};
use super::wording::{Reading, Sign};
use super::{Briefing, Check, Definition, Rule, RuleTable, Verdict};
use crate::judge::builtin::weights::Question;
use crate::judge::builtin::{length, thresholds};
use crate::judge::constraints;
use crate::syntax::Comment;

pub const RULE: Definition = Definition {
    summary: "More prose than the limit",
    severities: [Off, Warn, Error],
    check: Check::Wording {
        for_model: "marked `overLimit`, or an essay around one point",
        builtin: &[(Sign::OverLimit, over_limit), (Sign::Wordy, wordy)],
    },
    help: "keep every rule, number and warning, and drop the rest",
    briefing: Briefing::Nothing,
    why: "A long comment is skipped, and its one point with it. `maxWords` and `maxLines` set the limit; \
          examples, tags, a module's overview and a public contract do not count.",
    found: "\
+// The sweeper runs on another thread and reads this map at moments that nobody can
+// predict. Because of that it can see an entry whose timer has not been set yet, since
+// the entry is inserted before its timer is started. It would then treat that entry as
+// if it had expired and drop it from the map, so the lock must always be taken before
+// anything else happens to the map.
+lock.acquire();",
    better: "\
// Without the lock, the sweeper drops an entry whose timer is not set yet.
lock.acquire();",
};

const MIN_WORDY_WORDS: usize = 15;

pub fn is_over_limit(comment: &Comment, table: &RuleTable) -> bool {
    table.enforces(Rule::TooLong) && length::excess(comment, table.max_words, table.max_lines).is_some()
}

fn over_limit(reading: &Reading) -> Option<Verdict> {
    let (comment, table) = (reading.comment, reading.table);
    // Nobody would ask for a rewrite over a few words, unless they chose the limit.
    let slack =
        |limit: usize| if table.is_firm(Rule::TooLong) || table.has_chosen_limit { limit } else { limit + limit / 3 };
    length::excess(comment, table.max_words.map(slack), table.max_lines)?;
    Some(reading.reword(&length::excess(comment, table.max_words, table.max_lines)?))
}

/// Within the limit, but scored as a comment that a maintainer might not leave as it is.
fn wordy(reading: &Reading) -> Option<Verdict> {
    let min_words = MIN_WORDY_WORDS.max(reading.table.max_words? / 3);
    let is_wordy = reading.answers[Question::AcceptsKeeping] < thresholds::wordy(reading.is_strict())
        && length::prose_words(reading.comment) > min_words
        && !constraints::is_emphatic(&reading.comment.body);
    is_wordy.then(|| reading.doubt("needs fewer words"))
}
