//! What a session remembers of its verdicts, so that no comment is judged or rejected twice.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Review, ReviewedComment};
use crate::agent::SessionContext;
use crate::agent::state::SessionState;
use crate::fix::{Revision, Verdict};
use crate::project::Project;
use crate::syntax::Comment;
use crate::system::failure::Result;
use crate::text::words::Wording;

const PART: &str = "review.json";
const MOST_SETTLED: usize = 5000;
const MOST_WAITING: usize = 500;
const MOST_REVISIONS: usize = 200;
const FAILURES_BEFORE_PAUSE: u32 = 3;
const PAUSE: Duration = Duration::from_secs(60);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Comments that went through as they are, by their place, and wordings that we proposed ourselves.
    settled: Vec<Wording>,
    /// Where rules vary by path: the agent's own comments that stayed, each with its file.
    written: Vec<(Wording, String)>,
    /// Verdicts on the comments of rejected calls, by their place.
    waiting: Vec<(Wording, Verdict)>,
    /// The comments and losses for which a call was rejected.
    rejected: Vec<Wording>,
    /// What we changed, without the context that only the journal needs.
    pub revisions: Vec<Revision>,
    pub model_calls: usize,
    failures_in_a_row: u32,
    /// In seconds since 1970.
    paused_until: i64,
}

fn in_its_file(comment: &Comment) -> Wording {
    comment.wording().then(&comment.path)
}

/// The same words may be noise above one line and a reason above another.
fn in_its_place(comment: &Comment) -> Wording {
    in_its_file(comment).then(comment.context.subject.lines().next().unwrap_or_default())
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

    pub fn leave_out_decided(&self, review: &mut Review, project: &Project) {
        review.drop_where(|comment| comment.protection);
        review.drop_where(|comment| self.is_settled(comment).then_some("this session has settled it"));
        review.drop_restored(&project.root);
    }

    fn is_settled(&self, comment: &Comment) -> bool {
        self.settled.contains(&in_its_place(comment)) || self.settled.contains(&comment.wording())
    }

    /// Remembers the comments of `review` that `may_stay` as they are, and the wordings that it proposes.
    pub fn settle(session: &SessionContext, review: &Review, may_stay: impl Fn(&ReviewedComment) -> bool) {
        let Ok(project) = session.project() else { return };
        review.note_approved(project);
        let (mut settled, mut written) = (Vec::new(), Vec::new());
        for reviewed in review.comments() {
            let Some(verdict) = &reviewed.verdict else { continue };
            if may_stay(reviewed) {
                settled.push(in_its_place(&reviewed.comment));
            }
            if !reviewed.is_fixed && project.settings.rules.vary_by_path() {
                written.push((reviewed.comment.wording(), reviewed.comment.path.clone()));
            }
            settled.extend(verdict.text().map(Wording::new));
        }
        if !settled.is_empty() || !written.is_empty() {
            let _ = Self::update(&session.state, |memory| {
                memory.add_settled(settled);
                for comment in written {
                    push_bounded(&mut memory.written, comment, MOST_WAITING);
                }
            });
        }
    }

    /// Such a comment is not old, though another file holds it: that file's rules must not excuse it here.
    pub fn wrote_under_other_rules(&self, comment: &Comment, project: &Project) -> bool {
        let (wording, table_for) = (comment.wording(), |path| project.settings.rule_table_for(path));
        self.written.iter().any(|(known, path)| *known == wording && table_for(path) != table_for(&comment.path))
    }

    fn add_settled(&mut self, wordings: impl IntoIterator<Item = Wording>) {
        for wording in wordings {
            if !self.settled.contains(&wording) {
                push_bounded(&mut self.settled, wording, MOST_SETTLED);
            }
        }
    }

    /// Keeps the verdicts on a rejected call, so that its repeat needs no judge.
    pub fn hold(&mut self, review: &Review) {
        for reviewed in review.comments() {
            let Some(verdict) = &reviewed.verdict else { continue };
            push_bounded(&mut self.waiting, (in_its_place(&reviewed.comment), verdict.clone()), MOST_WAITING);
            push_bounded(&mut self.rejected, in_its_file(&reviewed.comment), MOST_SETTLED);
            self.add_settled(verdict.text().map(Wording::new));
        }
    }

    pub fn held_verdict(&self, comment: &Comment) -> Option<&Verdict> {
        let place = in_its_place(comment);
        self.waiting.iter().rfind(|(known, _)| *known == place).map(|(_, verdict)| verdict)
    }

    pub fn has_rejected(&self, comment: &Comment) -> bool {
        self.rejected.contains(&in_its_file(comment))
    }

    /// True when one of `placeholders` stands for a loss that the agent has not been told of.
    pub fn note_losses(&mut self, placeholders: &[&Comment]) -> bool {
        self.note_rejection(placeholders.iter().map(|comment| in_its_file(comment).then(&comment.stands_for.concat())))
    }

    /// True when no call has been rejected yet for one of `faults`.
    pub fn note_rejection(&mut self, faults: impl IntoIterator<Item = Wording>) -> bool {
        let mut is_news = false;
        for fault in faults {
            if !self.rejected.contains(&fault) {
                push_bounded(&mut self.rejected, fault, MOST_SETTLED);
                is_news = true;
            }
        }
        is_news
    }

    pub fn note_revisions(&mut self, revisions: Vec<Revision>) {
        for mut revision in revisions {
            (revision.above, revision.below) = Default::default();
            for comment in &mut revision.comments {
                comment.excerpt.clear();
            }
            push_bounded(&mut self.revisions, revision, MOST_REVISIONS);
        }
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
