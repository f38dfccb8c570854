use super::Severity::{Error, Off, Warn};
use super::wording::{Reading, Sign, quoted};
use super::{Briefing, Check, Definition, Rule, Verdict};
use crate::judge::builtin::reference;

pub const RULE: Definition = Definition {
    summary: "A plan phase, review round, `file:line` or ticket number that explains nothing",
    severities: [Off, Warn, Error],
    check: Check::Wording {
        for_model: "a plan phase, review round, `file:line` or ticket that explains nothing; \
                    outside strict, a ticket beside a reason stays",
        builtin: &[
            (Sign::NeedlessPart, |reading| reading.trim(Rule::Reference, "explains nothing to a later reader")),
            (Sign::Reference, check),
        ],
    },
    help: "drop the reference, or say what it stands for",
    briefing: Briefing::LeaveOut("plan labels, line numbers"),
    why: "The plan or review that it points to will soon be gone, and the line will move. \
          Say what was decided, or name the function. A link to a constraint in force is not a fault, \
          nor is a TODO's ticket. Only `strict` faults a ticket beside a lasting reason.",
    found: "\
+// Review round 2, finding 4
+const queue = new Queue({ concurrency: 1 });",
    better: "\
// The printer drops a job that arrives while it is busy.
const queue = new Queue({ concurrency: 1 });",
};

fn check(reading: &Reading) -> Option<Verdict> {
    let body = &reading.comment.body;
    if let Some(citation) = reference::find_line_citation(body) {
        return Some(reading.reword(&format!("{} goes wrong when that line moves", quoted(&citation))));
    }
    let faults_ticket = reading.is_strict() || reference::is_label(body) || reading.may_be_needless();
    let label = reference::find_plan_label(body).or_else(|| reference::find_ticket(body).filter(|_| faults_ticket))?;
    let label = quoted(&label);
    Some(reading.reword(&format!("{label} explains nothing to a later reader")))
}
