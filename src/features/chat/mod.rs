//! Carries `@agent` messages from comments to the agent, and enforces `@agent:test-locked`.

mod changes;
mod comment_lines;
mod ledger;
mod lock;
mod marked_file;
mod marked_text;
mod marker;
mod message;
mod mode;
mod outline;
mod prompt;
mod reach;
mod resolve;
mod scan;
mod show;
mod switch;
#[cfg(test)]
mod tests;
mod tool;
mod watch;

use std::path::PathBuf;

pub use resolve::resolve;
pub use scan::ChatScan;
pub use show::DEFAULT_CONTEXT;
pub use switch::command;
pub use tool::tool;

use self::mode::{ChatMode, Next};
use self::reach::Reached;
use self::switch::Switch;
use crate::agent::{Answer, Call, Fails, SessionContext, Stage};
use crate::system::paths;

/// Enforces locks, and watches which messages a call writes.
#[derive(Default)]
pub struct Chat {
    reached: Option<Reached>,
}

impl Stage for Chat {
    fn name(&self) -> &'static str {
        "the lock check"
    }

    fn fails(&self) -> Fails {
        Fails::Open
    }

    fn check(&mut self, session: &SessionContext, call: &Call) -> Answer {
        if call.tool.was_cleared {
            return Answer::default();
        }
        let reached = self.reached.insert(Reached::by_call(session, call));
        lock::check(session, call, reached)
    }

    fn commit(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let Some(reached) = &self.reached else { return Answer::default() };
        let opened = watch::open(session, call, reached);
        if reached.files.is_empty() { Answer::default() } else { Answer::warning_unless_ok(opened) }
    }

    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        watch::compare(session, Some(&call.key()))
    }

    fn between_turns(&mut self, session: &SessionContext) -> Answer {
        watch::compare(session, None)
    }

    fn on_prompt(&mut self, session: &SessionContext, text: &str) -> Answer {
        ledger::Ledger::forget_deleted(&session.root);
        let switch = switch::read(session, text, ChatMode::read(session).on);
        let mut answer = switch.map(|switch| turn(session, switch)).unwrap_or_default();
        let mode = ChatMode::read(session);
        match mode.on.then(|| mode.scan(session)) {
            Some(Ok(scan)) => drop(ChatMode::update(session, |mode| {
                mode.observe(&scan.files, |_| true);
                mode.take_all_for_finished();
            })),
            Some(Err(failure)) => answer.warnings.push(format!("comment chat cannot scan: {}", failure.one_line())),
            None => {}
        }
        answer
    }
}

fn turn(session: &SessionContext, switch: Switch) -> Answer {
    let Switch { on, targets, missing, single_pass } = switch;
    let notice = match (on, single_pass) {
        (false, _) => "comment chat is off".to_owned(),
        (true, true) => format!("comment chat makes one pass over {}", listed(session, &targets)),
        (true, false) => {
            format!("comment chat is on for {}; say `stop comment chat` to end it", listed(session, &targets))
        }
    };
    match ChatMode::update(session, |mode| (mode.on, mode.targets, mode.single_pass) = (on, targets, single_pass)) {
        Ok(()) => Answer {
            warnings: missing.iter().map(|path| format!("there is no file or folder {path}")).collect(),
            notices: vec![notice],
            ..Answer::default()
        },
        Err(failure) => Answer::warning(failure.one_line()),
    }
}

fn listed(session: &SessionContext, targets: &[PathBuf]) -> String {
    let shown = targets.iter().map(|target| paths::relative(&session.root, target));
    let shown: Vec<String> = shown.map(|path| if path.is_empty() { ".".to_owned() } else { path }).collect();
    if shown.is_empty() { "the changed files".to_owned() } else { shown.join(", ") }
}

pub fn on_stop(session: &SessionContext) -> Option<String> {
    // A message can wait until it is typed out only where the session can be woken later.
    match next(session, session.host.abilities().can_be_woken) {
        Idle::Wake(text) => Some(text),
        Idle::Leave | Idle::Wait => None,
    }
}

pub enum Idle {
    /// Nothing more will come, so the host can stop watching.
    Leave,
    Wait,
    Wake(String),
}

pub fn while_idle(session: &SessionContext) -> Idle {
    next(session, true)
}

fn next(session: &SessionContext, waits_for_typing: bool) -> Idle {
    let mode = ChatMode::read(session);
    if !mode.on {
        return Idle::Leave;
    }
    let handed = mode.scan(session).and_then(|scan| {
        let (next, stays_on) = ChatMode::update(session, |mode| (mode.next(&scan, waits_for_typing), mode.on))?;
        Ok(match next {
            Next::Hand { file, message, others } => {
                session.record_chat_messages(&[&message.text]);
                Idle::Wake(show::hand_over(&session.cwd, file, message, others))
            }
            Next::Clean if !stays_on => Idle::Leave,
            Next::Clean | Next::StillBeingTyped => Idle::Wait,
        })
    });
    handed.unwrap_or_else(|failure| {
        if session.state.first_time(&failure.cause) {
            tracing::warn!("comment chat cannot scan: {}", failure.one_line());
        }
        Idle::Wait
    })
}
