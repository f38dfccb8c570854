use super::Severity::{Error, Off, Warn};
use super::wording::{HELP, Reading, Sign, quoted};
use super::{Briefing, Check, Definition, Rule, Verdict};
use crate::judge::builtin::reference;

pub const RULE: Definition = Definition {
    summary: "A plan phase, review round or ticket number that explains nothing",
    severities: [Off, Warn, Error],
    check: Check::Wording {
        for_model: "a plan phase, review round or ticket that explains nothing",
        builtin: &[(Sign::NeedlessPart, |reading| reading.trim(Rule::Reference, "explains nothing to a later reader")), (Sign::Reference, check)],
    },
    help: HELP,
    briefing: Briefing::LeaveOut("plan or ticket labels"),
    why: "The plan or review that it points to will soon be gone. Say what it decided. \
          A link to a constraint in force is not a fault, nor is a TODO's ticket.",
    found: "\
+// Review round 2, finding 4
+const queue = new Queue({ concurrency: 1 });",
    better: "\
// The printer drops a job that arrives while it is busy.
const queue = new Queue({ concurrency: 1 });",
};

fn check(reading: &Reading) -> Option<Verdict> {
    let label = quoted(&reference::find(&reading.comment.body)?);
    Some(reading.reword(&format!("{label} explains nothing to a later reader; drop it, or say what it stands for")))
}
