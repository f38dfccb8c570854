//! Takes each event of any host through the stages, in order: the guard, locks, then comment judging.

#[cfg(test)]
mod tests;
mod unchecked;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use self::unchecked::{broken_down, left_unchecked, out_of_time, unguarded_call};
use crate::agent::after_write;
pub use crate::agent::briefing::briefing;
use crate::agent::comment_stage::CommentJudging;
use crate::agent::state::TurnNews;
use crate::agent::{Answer, Call, Decision, Fails, Progress, SessionContext, SlashCommand, Stage, Tool, ToolAction};
pub use crate::features::chat::Idle;
use crate::features::{audit, changes, chat, check, guard};
use crate::shell::FileEffect;
use crate::text::clip;
use crate::text::secrets::mask;
use crate::text::words::on_one_line;

const MAX_SHOWN_CHARS: usize = 200;

fn stages() -> [Box<dyn Stage>; 3] {
    [Box::new(guard::Guard::default()), Box::new(chat::Chat::default()), Box::new(CommentJudging::default())]
}

/// Before a tool runs.
pub fn before(session: &SessionContext, call: &Call) -> Answer {
    pass_through(&mut stages(), session, call)
}

pub fn is_guarded(session: &SessionContext) -> bool {
    guard::is_on(&session.root)
}

/// False for a call that no stage can deny or amend.
pub fn may_object_to(session: &SessionContext, call: &Call) -> bool {
    call.effects().iter().any(FileEffect::changes) || guard::may_object_to(session, call)
}

/// After a tool has run.
pub fn after(session: &SessionContext, call: &Call) -> Answer {
    let _ = catch_unwind(AssertUnwindSafe(|| session.state.note_effects(call.effects())));
    let answer = tell_each(&mut stages(), |stage| stage.after(session, call));
    if !call.tool.runs_on {
        session.state.end_calls(Some(&call.key()));
    }
    answer
}

/// After a tool has failed. A command may have written files before it did.
pub fn after_failure(session: &SessionContext, call: &Call) -> Answer {
    if call.shell().is_some() {
        return after(session, call);
    }
    let answer = after_write::after_failure(session, call);
    session.state.end_calls(Some(&call.key()));
    answer
}

/// Not every host reports the end of a call that failed, was interrupted or runs in the background.
fn end_open_calls(session: &SessionContext) -> Answer {
    let answer = tell_each(&mut stages(), |stage| stage.between_turns(session));
    session.state.end_calls(None);
    answer
}

/// When a person has typed `text` in the root session.
pub fn prompt(session: &SessionContext, text: &str) -> Answer {
    if let Some(reply) = changes::reply(session, text) {
        return Answer { reply: Some(reply), ..Answer::default() };
    }
    let recorded = Answer::warning_unless_ok(session.record_prompt(text));
    recorded.and(end_open_calls(session)).and(tell_each(&mut stages(), |stage| stage.on_prompt(session, text)))
}

/// When the agent ends its turn. Anything `for_agent` is work for it, with which the turn should go on.
pub fn stop(session: &SessionContext) -> Answer {
    let mut answer = end_open_calls(session).and(after_write::at_turn_end(session));
    answer.for_agent.extend(chat::on_stop(session).map(|work| after_untold(session, work)));
    answer
}

/// As [`stop`], for the turn that the person watches. They get its one line.
pub fn stop_of_root(session: &SessionContext) -> Answer {
    let mut answer = stop(session);
    // A turn that goes on has its line at its real end.
    if answer.for_agent.is_empty() {
        answer.notices.extend(TurnNews::take_line(session));
    }
    answer
}

/// Asked again and again while a session that can be woken is idle.
pub fn idle(session: &SessionContext) -> Idle {
    if !session.state.read().running.is_empty() {
        end_open_calls(session);
    }
    match chat::while_idle(session) {
        Idle::Wake(work) => Idle::Wake(after_untold(session, work)),
        other => other,
    }
}

/// The agent must hear what we fixed on disk before it works again.
fn after_untold(session: &SessionContext, work: String) -> String {
    [after_write::take_untold(session).for_agent, vec![work]].concat().join("\n\n")
}

pub fn tools() -> Vec<Tool> {
    [check::tool::tool(), audit::tool::tool()].into_iter().chain(guard::tools()).chain([chat::tool()]).collect()
}

pub fn commands() -> Vec<SlashCommand> {
    vec![check::tool::command(), changes::command(), audit::tool::command(), chat::command()]
}

fn pass_through(stages: &mut [Box<dyn Stage>], session: &SessionContext, call: &Call) -> Answer {
    let mut answer = Answer::default();
    for index in 0..stages.len() {
        let stage = stages[index].as_mut();
        session.deadline.note(Progress { answer: answer.clone(), stage: stage.name(), fails: stage.fails() });
        let checked = catch_unwind(AssertUnwindSafe(|| stage.check(session, call)));
        answer = answer.and(checked.unwrap_or_else(|_| after_breakdown(stage, call)));
        if !answer.is_rejection() {
            continue;
        }
        session.deadline.note(Progress { answer: answer.clone(), stage: stage.name(), fails: stage.fails() });
        call.confirmation.give_back();
        if stage.yields_to_confirmation() {
            offer_confirmation(&mut answer, session, call, &stage.denier());
        }
        for stage in &mut stages[..=index] {
            stage.roll_back(session);
        }
        return answer;
    }
    // The host has gone on with the call as it was sent, or without it.
    if session.deadline.was_missed() {
        return answer;
    }
    session.deadline.note(Progress { answer: answer.clone(), stage: "recording this call", fails: Fails::Open });
    answer.and(tell_each(stages, |stage| stage.commit(session, call)))
}

/// A stage that breaks down does not keep the others from hearing of the event.
fn tell_each(stages: &mut [Box<dyn Stage>], event: impl Fn(&mut dyn Stage) -> Answer) -> Answer {
    let mut answer = Answer::default();
    for stage in stages {
        let told = catch_unwind(AssertUnwindSafe(|| event(stage.as_mut())));
        answer = answer.and(told.unwrap_or_else(|_| Answer::warning(breakdown(stage.as_ref()))));
    }
    answer
}

fn breakdown(stage: &dyn Stage) -> String {
    format!("an internal error kept {} from checking this call; please report it", stage.name())
}

fn after_breakdown(stage: &dyn Stage, call: &Call) -> Answer {
    let cause = breakdown(stage);
    // Reading the command may be the very thing that broke down.
    let may_change = || catch_unwind(AssertUnwindSafe(|| call.may_change())).unwrap_or(true);
    if stage.fails() == Fails::Closed && may_change() && !call.confirmation.is_given() {
        return Answer::reject(format!("comment-judge: {cause}.")).and(Answer::warning(cause));
    }
    Answer::warning(cause)
}

fn offer_confirmation(answer: &mut Answer, session: &SessionContext, call: &Call, denier: &str) {
    let Decision::Reject { message } = &mut answer.decision else { return };
    let mut notice = format!("{denier} blocked {}", described(session, call));
    if let Some(code) = call.confirmation.code() {
        message.push_str(&format!(
            "\n\nDo not work around this. Tell the user why the call was blocked. If they answer `confirm {code}`, send exactly the same call again and it goes through once."
        ));
        notice.push_str(&format!("; to allow it once, answer: confirm {code}"));
    }
    answer.warnings.push(notice);
}

/// The person must see what they are asked to confirm in our words, not only in the agent's.
fn described(session: &SessionContext, call: &Call) -> String {
    let shown = |text: &str| clip(&on_one_line(&mask(text)), MAX_SHOWN_CHARS);
    if let ToolAction::Shell { command, .. } = &call.tool.action {
        return format!("`{}`", shown(command));
    }
    let files: Vec<String> =
        call.effects().iter().map(|effect| session.relative(&effect.path.to_string_lossy())).collect();
    if files.is_empty() {
        return format!("a {} call", call.tool.tool);
    }
    format!("a {} call on {}", call.tool.tool, shown(&files.join(", ")))
}
