use super::Severity::Error;
use super::wording::{Reading, Sign};
use super::{Briefing, Check, Definition, Verdict};
use crate::judge::builtin::dead_code::is_code;
use crate::syntax::{Kind, Place};

pub const RULE: Definition = Definition {
    summary: "New commented-out code",
    severities: [Error, Error, Error],
    check: Check::Wording { for_model: "commented-out code", builtin: &[(Sign::Code, check)] },
    help: "delete it, or say why it must stay",
    briefing: Briefing::LeaveOut("commented-out code"),
    why: "Nothing compiles or tests it, and the next reader cannot tell whether it is still needed.",
    found: "\
+// const total = items.reduce((a, b) => a + b, 0);
+const total = sum(items);",
    better: "const total = sum(items);",
};

fn check(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    let is_dead = comment.kind != Kind::Doc && comment.place == Place::Alone && is_code(comment);
    is_dead.then(|| reading.remove("it is commented-out code"))
}
