//! Carries `@agent` messages from comments to the agent.

use crate::host::{Answer, Call, Situation, SlashCommand, Tool};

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

pub fn commands() -> Vec<SlashCommand> {
    Vec::new()
}

pub fn on_stop(_: &Situation) -> Option<String> {
    None
}

pub enum Idle {
    /// Chat mode is off.
    Leave,
    Wait,
    Wake(String),
}

pub fn while_idle(_: &Situation) -> Idle {
    Idle::Leave
}
