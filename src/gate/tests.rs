use std::cell::RefCell;
use std::rc::Rc;

use super::*;
use crate::agent::state::SessionState;
use crate::agent::{Deadline, NoHost, ToolCall};
use crate::shell::Dialect;

struct Scripted {
    name: &'static str,
    fails: Fails,
    answer: fn() -> Answer,
    heard: Rc<RefCell<Vec<String>>>,
}

impl Scripted {
    fn hear(&self, event: &str) {
        self.heard.borrow_mut().push(format!("{event} {}", self.name));
    }
}

impl Stage for Scripted {
    fn name(&self) -> &'static str {
        self.name
    }

    fn fails(&self) -> Fails {
        self.fails
    }

    fn check(&mut self, _: &SessionContext, _: &Call) -> Answer {
        self.hear("check");
        (self.answer)()
    }

    fn commit(&mut self, _: &SessionContext, _: &Call) -> Answer {
        self.hear("commit");
        Answer::default()
    }

    fn roll_back(&mut self, _: &SessionContext) {
        self.hear("roll back");
    }

    fn after(&mut self, _: &SessionContext, _: &Call) -> Answer {
        Answer::default()
    }
}

/// The answer, and what the stages `a`, `b` and `c` heard, when `b` answers as given.
fn run(command: &str, fails: Fails, answer: fn() -> Answer) -> (Answer, String) {
    let scratch = tempfile::tempdir().unwrap();
    let place = scratch.path();
    let session = SessionContext::new(&NoHost, SessionState::under(place, ""), place, place, Default::default());
    let heard = Rc::new(RefCell::new(Vec::new()));
    let stage = |name, answer| -> Box<dyn Stage> { Box::new(Scripted { name, fails, answer, heard: heard.clone() }) };
    let mut stages = [stage("a", Answer::default), stage("b", answer), stage("c", Answer::default)];
    let tool = ToolCall::shell("bash", command, Dialect::Posix);
    let answer = pass_through(&mut stages, &session, &Call::new(&session, &tool));
    (answer, heard.borrow().join(", "))
}

#[test]
fn stages_commit_only_after_all_have_checked() {
    let (answer, heard) = run("touch a", Fails::Open, Answer::default);
    assert!(!answer.is_rejection());
    assert_eq!(heard, "check a, check b, check c, commit a, commit b, commit c");
}

#[test]
fn a_denial_stops_the_gate_and_commits_nothing() {
    let (answer, heard) = run("touch a", Fails::Open, || Answer::reject("no"));
    assert!(answer.is_rejection());
    assert_eq!(heard, "check a, check b, roll back a, roll back b");
}

#[test]
fn a_breakdown_blocks_only_a_change_at_a_stage_that_fails_closed() {
    for (command, fails, is_blocked) in
        [("touch a", Fails::Closed, true), ("ls", Fails::Closed, false), ("touch a", Fails::Open, false)]
    {
        let (answer, _) = run(command, fails, || panic!("a bug"));
        assert_eq!(answer.is_rejection(), is_blocked, "{command} {fails:?}");
        assert!(answer.warnings[0].contains("an internal error kept b from checking"));
    }
}

#[test]
fn a_late_answer_keeps_what_was_decided_before_the_hang() {
    let late = |answer| {
        let deadline = Deadline::new(Fails::Closed);
        deadline.note(Progress { answer, stage: "b", fails: Fails::Open });
        out_of_time(&deadline, std::path::Path::new("."))
    };
    assert!(late(Answer::reject("no")).is_rejection());
    let advised = late(Answer { for_agent: vec!["Mind the gap.".to_owned()], ..Answer::default() });
    assert_eq!((advised.decision, advised.for_agent), (Decision::Pass, vec!["Mind the gap.".to_owned()]));
    assert!(advised.warnings[0].starts_with("b did not finish in time"));
}
