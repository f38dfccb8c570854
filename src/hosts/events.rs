//! What a session can tell us, in terms that are the same for every host. Each host's codec ends here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use crate::agent::after_write::tell_agent_later;
use crate::agent::{Answer, Call, Deadline, Fails, SessionContext, ToolCall};
use crate::gate;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The session starts, or has lost its context.
    Start,
    /// What a person has typed in the root session.
    Prompt(&'a str),
    Before(&'a ToolCall),
    After(&'a ToolCall),
    Failed(&'a ToolCall),
    /// The turn that the person watches ends.
    Stop,
    SubagentStop,
}

/// What the agent cannot hear at this event is held back for a later one.
pub fn answer(session: &SessionContext, event: Event) -> Answer {
    let abilities = session.host.abilities();
    match event {
        Event::Start => Answer { for_agent: Vec::from_iter(gate::briefing(session)), ..Answer::default() },
        Event::Prompt(text) => {
            let mut answer = gate::prompt(session, text);
            if !abilities.hears_at_prompt || answer.reply.is_some() {
                tell_agent_later(session, std::mem::take(&mut answer.for_agent));
            }
            answer
        }
        Event::Before(tool) => {
            let call = Call::new(session, tool);
            let mut answer = gate::before(session, &call);
            if !abilities.hears_before_call && !answer.is_rejection() && !answer.for_agent.is_empty() {
                let held = (call.key(), std::mem::take(&mut answer.for_agent));
                let _ = session.state.update(|state| state.held_notes.push(held));
            }
            answer
        }
        Event::After(tool) | Event::Failed(tool) => {
            let (call, has_failed) = (Call::new(session, tool), matches!(event, Event::Failed(_)));
            let held = if abilities.hears_before_call { Answer::default() } else { take_held_notes(session, &call) };
            held.and(if has_failed { gate::after_failure(session, &call) } else { gate::after(session, &call) })
        }
        Event::Stop => gate::stop_of_root(session),
        Event::SubagentStop => gate::stop(session),
    }
}

fn take_held_notes(session: &SessionContext, call: &Call) -> Answer {
    let key = call.key();
    if session.state.read().held_notes.iter().all(|(own, _)| *own != key) {
        return Answer::default();
    }
    let held = session.state.update(|state| state.held_notes.extract_if(.., |(own, _)| *own == key).last());
    Answer { for_agent: held.ok().flatten().map(|(_, notes)| notes).unwrap_or_default(), ..Answer::default() }
}

/// For a host that runs us in its own process, and waits without end: `work` gets a thread that can be left behind.
pub fn answer_in_time(
    cwd: &Path,
    fails: Fails,
    work: impl FnOnce(&Arc<Deadline>) -> Answer + Send + 'static,
) -> Answer {
    let deadline = Arc::new(Deadline::new(fails));
    let watched = Arc::clone(&deadline);
    let worker = std::thread::spawn(move || {
        let answer = catch_unwind(AssertUnwindSafe(|| work(&watched)));
        watched.finish();
        answer
    });
    if deadline.runs_out() {
        gate::out_of_time(&deadline, cwd)
    } else {
        worker.join().flatten().unwrap_or_else(|_| gate::broken_down(&deadline, cwd))
    }
}
