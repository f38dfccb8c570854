//! What a session remembers of its verdicts, so that no comment is judged or rejected twice.

use std::time::Duration;

use crate::agent::SessionContext;
use crate::agent::state::{Memory, SessionState};
use crate::engine::{Finding, Outcome, PUT_BACK, Review};
use crate::fix::Revision;
use crate::project::{Project, decisions};
use crate::rules::{RuleTables, Verdict};
use crate::syntax::Comment;
use crate::system::failure::Result;
use crate::text::words::{Wording, letters};

const FAILURES_BEFORE_PAUSE: u32 = 3;
const PAUSE: Duration = Duration::from_secs(60);

fn in_its_file(comment: &Comment) -> Wording {
    comment.wording().then(&comment.path)
}

/// The same words may be noise above one line and a reason above another.
fn in_its_place(comment: &Comment) -> Wording {
    in_its_file(comment).then(comment.context.subject.lines().next().unwrap_or_default())
}

impl Memory {
    pub fn update<R>(session: &SessionState, change: impl FnOnce(&mut Self) -> R) -> Result<R> {
        session.update(|state| change(&mut state.memory))
    }

    pub fn is_settled(&self, comment: &Comment) -> bool {
        self.settled.contains(&in_its_place(comment)) || self.settled.contains(&comment.wording())
    }

    /// Remembers the comments of `review` that were kept or `may_stay` with their finding, and the wordings that it
    /// proposes. `is_written` says whether a file's safe fixes were carried out.
    pub fn settle(
        session: &SessionContext,
        project: &Project,
        review: &Review,
        is_written: impl Fn(usize) -> bool,
        may_stay: fn(&Finding) -> bool,
    ) {
        decisions::note_approved(project, review);
        let (mut settled, mut written) = (Vec::new(), Vec::new());
        for (index, file) in review.files.iter().enumerate() {
            let put_back = file.comments.iter().filter(|judged| judged.outcome == Outcome::Exempt(PUT_BACK));
            settled.extend(put_back.map(|judged| in_its_place(&judged.comment)));
            for judged in file.comments.iter().filter(|judged| judged.verdict.is_some()) {
                let (comment, finding) = (&judged.comment, file.finding_on(judged));
                settled.extend(finding.and_then(Finding::wording).map(Wording::new));
                if finding.is_some_and(Finding::will_be_fixed) && is_written(index) {
                    continue;
                }
                if finding.is_none_or(may_stay) {
                    settled.push(in_its_place(comment));
                }
                if project.settings.rules.vary_by_path() {
                    written.push((comment.wording(), comment.path.clone()));
                }
            }
        }
        if !settled.is_empty() || !written.is_empty() {
            let _ = Self::update(&session.state, |memory| {
                memory.add_settled(settled);
                memory.written.extend(written);
            });
        }
    }

    /// Whether the agent wrote this comment in a folder with other rules, so that it must be judged again here.
    pub fn wrote_under_other_rules(&self, comment: &Comment, project: &Project) -> bool {
        let (wording, table_for) = (comment.wording(), |path| project.settings.rules.for_path(path));
        self.written.iter().any(|(known, path)| *known == wording && table_for(path) != table_for(&comment.path))
    }

    fn add_settled(&mut self, wordings: impl IntoIterator<Item = Wording>) {
        for wording in wordings {
            if !self.settled.contains(&wording) {
                self.settled.push(wording);
            }
        }
    }

    /// Keeps the verdicts on a rejected call, so that its repeat needs no judge.
    pub fn hold(&mut self, review: &Review) {
        for (judged, finding) in review.comments() {
            let Some(verdict) = &judged.verdict else { continue };
            self.waiting.push((in_its_place(&judged.comment), verdict.clone()));
            self.rejected.push(in_its_file(&judged.comment));
            self.add_settled(finding.and_then(Finding::wording).map(Wording::new));
        }
    }

    pub fn held_verdict(&self, comment: &Comment) -> Option<&Verdict> {
        let place = in_its_place(comment);
        self.waiting.iter().rfind(|(known, _)| *known == place).map(|(_, verdict)| verdict)
    }

    /// Whether we removed or replaced these words in the file that the session knows as `path`.
    pub fn has_changed(&self, path: &str, comment: &Comment) -> bool {
        let mut changed = self.revisions.iter().filter(|revision| revision.path == path).flat_map(|it| &it.comments);
        changed.any(|earlier| letters(&earlier.text).contains(&letters(&comment.text)))
    }

    pub fn has_rejected(&self, comment: &Comment) -> bool {
        self.rejected.contains(&in_its_file(comment))
    }

    /// True when no call has been rejected yet for one of `faults`.
    pub fn note_rejection(&mut self, faults: impl IntoIterator<Item = Wording>) -> bool {
        let mut is_news = false;
        for fault in faults {
            if !self.rejected.contains(&fault) {
                self.rejected.push(fault);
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
            self.revisions.push(revision);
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
