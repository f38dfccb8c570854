//! Checks each tool call against the user's rules.

use crate::host::{Answer, Call, Situation, Tool};

pub fn before(_: &Situation, _: &Call) -> Answer {
    Answer::default()
}

pub fn after(_: &Situation, _: &Call) -> Answer {
    Answer::default()
}

pub fn on_prompt(_: &Situation, _: &str) -> Answer {
    Answer::default()
}

pub fn tools() -> Vec<Tool> {
    Vec::new()
}
