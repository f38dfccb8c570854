//! One step of the gate. A stage is made anew for each event, so its fields hold only what that event needs.

use super::{Answer, Call, SessionContext};

/// What becomes of a call when the stage breaks down or hangs while checking it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fails {
    /// It goes through with a warning.
    Open,
    /// It is blocked if it may change something.
    Closed,
}

pub trait Stage {
    /// Completes "an internal error kept … from checking this call".
    fn name(&self) -> &'static str;

    fn fails(&self) -> Fails;

    /// Whether the user can let a call that it denied through with `confirm <code>`.
    fn yields_to_confirmation(&self) -> bool {
        true
    }

    /// After a denial, what the person is told that it came from.
    fn denier(&self) -> String {
        self.name().to_owned()
    }

    /// Before the tool runs. A later stage may still deny the call.
    fn check(&mut self, session: &SessionContext, call: &Call) -> Answer;

    /// Once no stage has denied the call. It cannot be denied any more.
    fn commit(&mut self, _session: &SessionContext, _call: &Call) -> Answer {
        Answer::default()
    }

    /// After a denial, for state that `check` had to write at once so that parallel calls would see it.
    fn roll_back(&mut self, _session: &SessionContext) {}

    /// After the tool has run.
    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer;

    /// When no call should be running, for the calls whose end the host never reported.
    fn between_turns(&mut self, _session: &SessionContext) -> Answer {
        Answer::default()
    }

    /// When a person has typed `text` in the root session.
    fn on_prompt(&mut self, _session: &SessionContext, _text: &str) -> Answer {
        Answer::default()
    }
}
