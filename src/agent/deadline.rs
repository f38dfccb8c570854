//! The time that we give ourselves for one event. A host lets a call through when its hook times out, so another
//! thread answers in place of one that hangs.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Answer, Fails};
use crate::system::threads::lock;

/// For all that needs no model.
const OWN_TIME: Duration = Duration::from_secs(15);
/// For the work that follows a model's answer.
const TIME_AFTER_MODEL: Duration = Duration::from_secs(10);
/// `init` sets the host's limit to twice `timeoutMs` and 30 s. The rest is for starting up and for answering.
const MAX_BESIDE_MODELS: Duration = Duration::from_secs(25);

/// How far an event has come.
#[derive(Clone)]
pub struct Progress {
    /// Of the stages that have finished.
    pub answer: Answer,
    /// The one at work.
    pub stage: &'static str,
    pub fails: Fails,
}

pub struct Deadline {
    started: Instant,
    state: Mutex<State>,
    finished: Condvar,
}

struct State {
    progress: Progress,
    due: Instant,
    /// By the worker or in its place, whichever came first.
    is_answered: bool,
    /// Until `watch` hands it to a thread.
    stand_in: Option<StandIn>,
}

type StandIn = Box<dyn FnOnce(&Deadline) + Send>;

impl Deadline {
    /// `fails` holds until the first stage begins.
    pub fn new(fails: Fails) -> Self {
        Self::after(OWN_TIME, fails)
    }

    fn after(time: Duration, fails: Fails) -> Self {
        let started = Instant::now();
        let progress = Progress { answer: Answer::default(), stage: "the check of this event", fails };
        let state = State { progress, due: started + time, is_answered: false, stand_in: None };
        Self { started, state: Mutex::new(state), finished: Condvar::new() }
    }

    /// `answer` runs on another thread if the time runs out, provided that `watch` was called.
    #[must_use]
    pub fn with_stand_in(self, answer: impl FnOnce(&Self) + Send + 'static) -> Self {
        self.state().stand_in = Some(Box::new(answer));
        self
    }

    /// Call it before work that can hang or lose a denial. Most hooks do none, and a thread would slow them.
    pub fn watch(self: &Arc<Self>) {
        let Some(stand_in) = self.state().stand_in.take() else { return };
        let deadline = Arc::clone(self);
        let _ = std::thread::Builder::new().spawn(move || {
            if deadline.runs_out() {
                stand_in(&deadline);
            }
        });
    }

    pub fn note(&self, progress: Progress) {
        self.state().progress = progress;
    }

    pub fn progress(&self) -> Progress {
        self.state().progress.clone()
    }

    /// For a model that is asked from now on, and may take `timeout`.
    pub fn allow_for_model(&self, timeout: Duration) {
        let wanted = Instant::now() + timeout + TIME_AFTER_MODEL;
        let latest = self.started + timeout * 2 + MAX_BESIDE_MODELS;
        let mut state = self.state();
        state.due = state.due.max(wanted.min(latest));
    }

    /// Whether an answer was given in the worker's place.
    pub fn was_missed(&self) -> bool {
        self.state().is_answered
    }

    /// For the worker, once it has its answer. False when it is too late to give it.
    pub fn finish(&self) -> bool {
        let was_answered = std::mem::replace(&mut self.state().is_answered, true);
        self.finished.notify_all();
        !was_answered
    }

    /// For the thread that watches. True when the time is up, and it must answer in the worker's place.
    pub fn runs_out(&self) -> bool {
        let mut state = self.state();
        while !state.is_answered {
            let Some(left) = state.due.checked_duration_since(Instant::now()) else {
                state.is_answered = true;
                return true;
            };
            state = self.finished.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        false
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_of_the_two_threads_answers() {
        let late = Deadline::after(Duration::ZERO, Fails::Open);
        assert!(late.runs_out() && !late.finish());
        let in_time = Deadline::after(Duration::ZERO, Fails::Open);
        assert!(in_time.finish() && !in_time.runs_out());
    }

    #[test]
    fn a_model_gets_its_whole_time_but_never_more_than_the_host_allows() {
        let timeout = Duration::from_secs(30);
        let mut deadline = Deadline::new(Fails::Open);
        deadline.allow_for_model(timeout);
        assert!(deadline.state().due > deadline.started + timeout);
        deadline.started -= Duration::from_secs(60);
        deadline.state().due = deadline.started;
        deadline.allow_for_model(timeout);
        assert_eq!(deadline.state().due, deadline.started + Duration::from_secs(85));
    }
}
