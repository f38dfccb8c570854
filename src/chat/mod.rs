//! Carries `@agent` messages from comments to the agent, and enforces `@agent:test-locked`.

mod changes;
mod comment_lines;
mod ledger;
mod lock;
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
pub use scan::Scan;
pub use show::DEFAULT_CONTEXT;
pub use tool::{commands, tools};

use self::mode::{Mode, Next};
use self::reach::Reached;
use self::switch::Switch;
use crate::host::{Answer, Call, HostKind, Situation};
use crate::store::places;

pub fn before(situation: &Situation, call: &Call) -> Answer {
    let reached = Reached::by(call.effects().iter().filter(|effect| effect.changes()));
    let answer = lock::check(situation, call, &reached);
    if answer.is_rejection() {
        return answer;
    }
    match watch::open(situation, call, &reached).map_err(|failure| failure.one_line()) {
        Err(warning) if !reached.files.is_empty() => answer.and(Answer::warning(warning)),
        _ => answer,
    }
}

pub fn after(situation: &Situation, call: &Call) -> Answer {
    watch::close(situation, Some(call.tool))
}

pub fn on_prompt(situation: &Situation, text: &str) -> Answer {
    let mut answer = watch::close(situation, None);
    ledger::Ledger::forget_deleted(&situation.root);
    if let Some(switch) = switch::read(situation, text, Mode::read(situation).on) {
        answer = answer.and(turn(situation, switch));
    }
    let mode = Mode::read(situation);
    match mode.on.then(|| mode.scan(situation)) {
        Some(Ok(scan)) => drop(Mode::update(situation, |mode| {
            mode.observe(&scan.files, |_| true);
            mode.take_all_for_finished();
        })),
        Some(Err(failure)) => answer.warnings.push(format!("comment chat cannot scan: {}", failure.one_line())),
        None => {}
    }
    answer
}

fn turn(situation: &Situation, switch: Switch) -> Answer {
    let (on, targets, missing, single_pass) = match switch {
        Switch::On { targets, missing, single_pass } => (true, targets, missing, single_pass),
        Switch::Off => (false, Vec::new(), Vec::new(), false),
    };
    let notice = match (on, single_pass) {
        (false, _) => "comment chat is off".to_owned(),
        (true, true) => format!("comment chat makes one pass over {}", listed(situation, &targets)),
        (true, false) => {
            format!("comment chat is on for {}; say `stop comment chat` to end it", listed(situation, &targets))
        }
    };
    match Mode::update(situation, |mode| (mode.on, mode.targets, mode.single_pass) = (on, targets, single_pass)) {
        Ok(()) => Answer {
            warnings: missing.iter().map(|path| format!("there is no file or folder {path}")).collect(),
            notices: vec![notice],
            ..Answer::default()
        },
        Err(failure) => Answer::warning(failure.one_line()),
    }
}

fn listed(situation: &Situation, targets: &[PathBuf]) -> String {
    let shown = targets.iter().map(|target| places::relative(&situation.root, target));
    let shown: Vec<String> = shown.map(|path| if path.is_empty() { ".".to_owned() } else { path }).collect();
    if shown.is_empty() { "the changed files".to_owned() } else { shown.join(", ") }
}

pub fn on_stop(situation: &Situation) -> Option<String> {
    watch::close(situation, None);
    // Only opencode can be woken later, so only there can a message wait until it is typed out.
    match next(situation, situation.host.kind() == HostKind::Opencode) {
        Idle::Wake(text) => Some(text),
        Idle::Leave | Idle::Wait => None,
    }
}

pub enum Idle {
    /// Chat mode is off.
    Leave,
    Wait,
    Wake(String),
}

pub fn while_idle(situation: &Situation) -> Idle {
    watch::close(situation, None);
    next(situation, true)
}

fn next(situation: &Situation, waits_for_typing: bool) -> Idle {
    let mode = Mode::read(situation);
    if !mode.on {
        return Idle::Leave;
    }
    let handed = mode.scan(situation).and_then(|scan| {
        Mode::update(situation, |mode| match mode.next(&scan, waits_for_typing) {
            Next::Hand { file, message, others } => Idle::Wake(show::hand_over(&situation.cwd, file, message, others)),
            Next::Clean if !mode.on => Idle::Leave,
            Next::Clean | Next::StillBeingTyped => Idle::Wait,
        })
    });
    handed.unwrap_or_else(|failure| {
        if situation.session.first_time(&failure.cause) {
            tracing::warn!("comment chat cannot scan: {}", failure.one_line());
        }
        Idle::Wait
    })
}
