use super::Severity::Off;
use super::{Briefing, Candidate, Check, Definition};

pub const RULE: Definition = Definition {
    summary: "Any new comment that is not protected",
    severities: [Off, Off, Off],
    check: Check::Ban(check),
    help: "move what it says into a name or the commit message, then delete it",
    briefing: Briefing::Sentence("Add no comment unless the user asks: put a reason in a name or the commit message."),
    why: "Some projects take no new comments. One that holds a reason gets no fix, so that its author can move it.",
    found: "\
+// The bank rejects over 50 rows.
+send(chunk(rows, 50));",
    better: "\
const MAX_ROWS_THE_BANK_TAKES = 50;
send(chunk(rows, MAX_ROWS_THE_BANK_TAKES));",
};

fn check(&Candidate { comment, is_asked_for, .. }: &Candidate) -> Option<String> {
    let is_banned = comment.protection.is_none() && comment.earlier.is_none() && !is_asked_for;
    is_banned.then(|| "this project takes no new comments".to_owned())
}
