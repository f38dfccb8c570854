//! The hosts show a subagent's lines only in its own view, so we repeat them where the person is.

use crate::agent::{Answer, SessionContext};
use crate::text::counted;

const MAX_REPEATED: usize = 10;

pub fn hold_lines(session: &SessionContext, answer: &Answer) {
    if !answer.warnings.is_empty() || !answer.notices.is_empty() {
        let lines = answer.warnings.iter().chain(&answer.notices).cloned();
        let _ = session.state.update(|state| state.subagent_lines.extend(lines));
    }
}

pub fn take_lines(session: &SessionContext) -> Answer {
    let held = session.state.update(|state| std::mem::take(&mut state.subagent_lines)).unwrap_or_default();
    let left_out = held.len().saturating_sub(MAX_REPEATED);
    let mut notices: Vec<String> = held[left_out..].iter().map(|line| format!("in a subagent, {line}")).collect();
    if left_out > 0 {
        notices.push(format!("the subagents' own views have {}", counted(left_out, "earlier line")));
    }
    Answer { notices, ..Answer::default() }
}
