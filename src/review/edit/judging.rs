//! From an edit's comments to what becomes of the call.

use std::collections::{HashMap, VecDeque};

use super::draft::Draft;
use super::note::{self, Note};
use super::{asking, marked, origins, placeholders};
use crate::agent::{Answer, SessionContext};
use crate::edit::{Edit, FileChange};
use crate::fix::{Action, Refusal, Verdict};
use crate::project::Project;
use crate::project::log::{Ending, Record};
use crate::project::settings::Mode;
use crate::review::memory::Memory;
use crate::review::{Review, ReviewedComment};
use crate::system::files::read_files;
use crate::text::words::Wording;

/// One edit on its way through the pipeline.
pub struct Judging<'a> {
    session: &'a SessionContext<'a>,
    project: &'a Project,
    memory: Memory,
    /// Its edit is the one to write.
    pub draft: Draft,
    pub review: Review,
    pub note: Note,
    pub answer: Answer,
}

impl<'a> Judging<'a> {
    pub fn run(session: &'a SessionContext<'a>, project: &'a Project, tool: &str, draft: Draft) -> Self {
        let (memory, review, note, answer) = Default::default();
        let mut judging = Self { session, project, memory, draft, review, note, answer };
        let waits_for_turn = judging.draft.waits_for_turn(&project.settings);
        if waits_for_turn && !judging.draft.changes.iter().any(FileChange::may_add_placeholder) {
            return judging;
        }
        judging.find_comments();
        if judging.review.comments().next().is_none() {
            return judging;
        }
        let may_change = project.settings.mode != Mode::Suggest;
        judging.answer = placeholders::answer(session, project, &judging.review, may_change);
        if judging.answer.is_rejection() || waits_for_turn {
            return judging;
        }
        judging.note.suggestions = placeholders::advice(project, &judging.review);
        judging.answer.notices.extend(marked::notice(&judging.review));
        judging.leave_out_decided();
        if judging.review.comments().next().is_none() {
            return judging;
        }
        let mut record = judging.ask_judge();
        let has_failed = record.error.is_some();
        let mut ending = Ending::Passed;
        if record.model_calls == 0 || judging.catch_up_with_files() {
            judging.review.weigh(project);
            ending = if may_change { judging.amend_or_reject(!has_failed) } else { judging.suggest(|_| true) };
        }
        record.outcome = if has_failed { Ending::Unjudged } else { ending };
        judging.answer.warnings.extend(asking::log(session, project, &judging.review, tool, record));
        judging
    }

    fn find_comments(&mut self) {
        self.review = origins::new_comments(self.session, self.project, &self.draft);
    }

    fn leave_out_decided(&mut self) {
        self.memory = Memory::read(&self.session.state);
        self.memory.leave_out_decided(&mut self.review, self.project);
    }

    fn ask_judge(&mut self) -> Record {
        self.review.set_verdicts(|comment| self.memory.held_verdict(comment).cloned());
        let asked = asking::ask(self.session, self.project, &self.memory, &mut self.review);
        self.answer.warnings.extend(asked.warnings);
        if matches!(&self.draft.edit, Edit::Replace { replacements, .. } if replacements.iter().any(|one| one.all)) {
            agree_on_copies(&mut self.review);
        }
        asked.record
    }

    /// Files may have changed while a model was thinking. False when the edit no longer applies to them.
    fn catch_up_with_files(&mut self) -> bool {
        let matching = self.session.host.matching();
        let files = read_files(&self.draft.edit, matching, &|path| self.session.absolute(path));
        if files == self.draft.files {
            return true;
        }
        let Ok(draft) = Draft::replay(self.draft.edit.clone(), matching, files) else { return false };
        // The code around a comment may be what changed, so it is known again by its words and its turn.
        let mut verdicts: HashMap<(String, Wording), VecDeque<Option<Verdict>>> = HashMap::new();
        for ReviewedComment { comment, verdict, .. } in self.review.comments() {
            verdicts.entry((comment.path.clone(), comment.wording())).or_default().push_back(verdict.clone());
        }
        self.draft = draft;
        self.find_comments();
        self.leave_out_decided();
        self.review
            .set_verdicts(|comment| verdicts.get_mut(&(comment.path.clone(), comment.wording()))?.pop_front()?);
        true
    }

    fn amend_or_reject(&mut self, may_reject: bool) -> Ending {
        let amended = self.draft.amend(self.project, &mut self.review);
        let is_first_time = |reviewed: &ReviewedComment| !self.memory.has_rejected(&reviewed.comment);
        let rejects = self.review.comments().any(|reviewed| reviewed.stops_the_edit() && is_first_time(reviewed));
        // Without memory the repeat would be rejected too, and the agent could never get through.
        if may_reject && rejects && Memory::update(&self.session.state, |memory| memory.hold(&self.review)).is_ok() {
            self.review.note_approved(self.project);
            let nothing_left = self.review.comments().any(|reviewed| reviewed.refusal == Some(Refusal::NothingLeft));
            let message =
                note::rejection(&note::suggestions(&self.review, ReviewedComment::stops_the_edit), nothing_left);
            self.answer.decision = Answer::reject(message).decision;
            for reviewed in self.review.comments_mut() {
                reviewed.is_fixed = false;
            }
            return Ending::Rejected;
        }
        let ending = self.suggest(|reviewed| reviewed.needs_author() || reviewed.caution().is_some());
        let Some(edit) = amended else { return ending };
        self.draft.edit = edit;
        self.note.add_revisions(&self.review, &self.draft);
        Ending::Amended
    }

    fn suggest(&mut self, is_told: impl Fn(&ReviewedComment) -> bool) -> Ending {
        self.note.suggestions.extend(note::suggestions(&self.review, is_told));
        if self.note.suggestions.is_empty() { Ending::Passed } else { Ending::Suggested }
    }
}

/// `replaceAll` writes one text everywhere, so its copies need one verdict. A copy that is to stay keeps them all.
fn agree_on_copies(review: &mut Review) {
    let mut agreed: HashMap<Wording, Option<Verdict>> = HashMap::new();
    for reviewed in review.comments() {
        let verdict = agreed.entry(reviewed.comment.wording()).or_insert_with(|| reviewed.verdict.clone());
        let is_removal = verdict.as_ref().is_some_and(|verdict| verdict.action == Action::Remove);
        if is_removal || reviewed.fault().is_none() {
            verdict.clone_from(&reviewed.verdict);
        }
    }
    review.set_verdicts(|comment| agreed[&comment.wording()].clone());
}
