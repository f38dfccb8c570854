//! What a session remembers of its verdicts, so that no comment is judged or rejected twice.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::analysis::rewrite::{Revision, Verdict};
use crate::analysis::text::words::Wording;
use crate::system::failure::Result;
use crate::system::state::SessionState;

const PART: &str = "review.json";
const MOST_SETTLED: usize = 5000;
const MOST_WAITING: usize = 500;
const MOST_REVISIONS: usize = 200;
const FAILURES_BEFORE_PAUSE: u32 = 3;
const PAUSE: Duration = Duration::from_secs(60);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Comments that we kept or suggested.
    settled: Vec<Wording>,
    /// Verdicts on the comments of rejected calls.
    waiting: Vec<(Wording, Verdict)>,
    /// What we changed, without the context that only the journal needs.
    pub revisions: Vec<Revision>,
    failures_in_a_row: u32,
    /// In seconds since 1970.
    paused_until: i64,
}

fn push_bounded<T>(items: &mut Vec<T>, item: T, most: usize) {
    if items.len() >= most {
        items.drain(..most / 10);
    }
    items.push(item);
}

impl Memory {
    pub fn read(session: &SessionState) -> Self {
        session.read(PART)
    }

    pub fn update<R>(session: &SessionState, change: impl FnOnce(&mut Self) -> R) -> Result<R> {
        session.update(PART, change)
    }

    pub fn is_settled(&self, wording: Wording) -> bool {
        self.settled.contains(&wording)
    }

    pub fn settle(&mut self, wording: Wording) {
        if !self.is_settled(wording) {
            push_bounded(&mut self.settled, wording, MOST_SETTLED);
        }
    }

    pub fn waiting_verdict(&self, wording: Wording) -> Option<&Verdict> {
        self.waiting.iter().rev().find(|(known, _)| *known == wording).map(|(_, verdict)| verdict)
    }

    pub fn hold(&mut self, wording: Wording, verdict: &Verdict) {
        push_bounded(&mut self.waiting, (wording, verdict.clone()), MOST_WAITING);
    }

    pub fn note_revision(&mut self, mut revision: Revision) {
        (revision.above, revision.below) = Default::default();
        revision.comments.iter_mut().for_each(|comment| comment.excerpt.clear());
        push_bounded(&mut self.revisions, revision, MOST_REVISIONS);
    }

    pub fn is_paused(&self) -> bool {
        jiff::Timestamp::now().as_second() < self.paused_until
    }

    /// True when this failure starts a pause.
    pub fn count_call(&mut self, failed: bool) -> bool {
        self.failures_in_a_row = if failed { self.failures_in_a_row + 1 } else { 0 };
        let pauses = self.failures_in_a_row >= FAILURES_BEFORE_PAUSE && !self.is_paused();
        if pauses {
            self.paused_until = jiff::Timestamp::now().as_second().saturating_add_unsigned(PAUSE.as_secs());
        }
        pauses
    }
}
