//! From an edit's comments to what becomes of the call.

use std::collections::{HashMap, VecDeque};

use super::draft::Draft;
use super::note::{self, Note};
use super::{once, origins, placeholders};
use crate::analysis::edit::Edit;
use crate::analysis::rewrite::{Action, Refusal, Verdict};
use crate::analysis::syntax::skip;
use crate::analysis::text::counted;
use crate::analysis::text::words::Wording;
use crate::judge::{self, Brief, Effort, Waiting};
use crate::review::memory::Memory;
use crate::review::{Review, ReviewedComment};
use crate::session::{Answer, SessionContext};
use crate::system::failure::Failure;
use crate::system::files::read_files;
use crate::system::log::{Ending, Record};
use crate::system::paths;
use crate::system::project::Project;
use crate::system::rules::Rules;
use crate::system::settings::Mode;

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
        judging.find_comments();
        if judging.review.comments().next().is_none() {
            return judging;
        }
        let may_reject = project.settings.mode != Mode::Suggest;
        judging.answer = placeholders::answer(session, &judging.review, may_reject);
        if judging.answer.is_rejection() {
            return judging;
        }
        judging.note.suggestions = placeholders::advice(&judging.review);
        judging.leave_out_decided();
        if judging.review.comments().next().is_none() {
            return judging;
        }
        let mut record = judging.ask_judge();
        record.outcome = if record.error.is_some() {
            judging.review.set_verdicts(|_| None);
            Ending::Unjudged
        } else if record.model_calls > 0 && !judging.catch_up_with_files() {
            Ending::Passed
        } else {
            judging.review.weigh(project);
            if may_reject { judging.amend_or_reject() } else { judging.suggest(|_| true) }
        };
        judging.log(tool, record);
        judging
    }

    fn find_comments(&mut self) {
        let (session, draft) = (self.session, &self.draft);
        let committed = origins::Committed::prepare(session, draft);
        self.review = draft.review(self.project, &|path| session.relative(path));
        // A link can give a file of credentials a harmless name.
        self.review
            .drop_where(|comment| skip::by_name(&paths::real(&session.root.join(&comment.path)).to_string_lossy()));
        self.review.drop_protected();
        if self.review.comments().next().is_some() {
            self.review.drop_old(self.project, &origins::gather(session, draft, &self.review, committed));
        }
    }

    fn leave_out_decided(&mut self) {
        self.memory = Memory::read(&self.session.state);
        self.review.drop_where(|comment| comment.protection);
        self.review.drop_where(|comment| self.memory.is_settled(comment).then_some("this session has settled it"));
    }

    /// The record has an `error` when the edit must go through unjudged.
    fn ask_judge(&mut self) -> Record {
        let session = self.session;
        let (rules, task) = (Rules::read(&self.project.root), session.task());
        let brief = Brief::new(&self.project.settings, task.as_deref(), rules.text.as_deref());
        let mut warnings = self.project.settings.warnings.clone();
        warnings.extend(rules.warning.clone());
        self.review.set_verdicts(|comment| self.memory.held_verdict(comment).cloned());
        let failed = |failure| Effort { failures: vec![failure], ..Effort::default() };
        let (name, effort) = match session.judge() {
            Err(failure) => ("builtin".to_owned(), self.counted(failed(failure))),
            Ok(judge)
                if judge.as_model().is_some() && self.memory.is_paused() && !self.review.unjudged().is_empty() =>
            {
                (judge.name(), failed(Failure::new("paused after three failures in a row")))
            }
            Ok(judge) => {
                warnings.extend(judge::unfollowed_rules(&*judge, &rules.files()));
                let effort = self.review.judge(&*judge, brief, Waiting::Agent);
                (judge.name(), self.counted(effort))
            }
        };
        self.answer.warnings.splice(..0, once(session, warnings).warnings);
        if matches!(&self.draft.edit, Edit::Replace { replacements, .. } if replacements.iter().any(|one| one.all)) {
            agree_on_copies(&mut self.review);
        }
        effort.record(session.host.name(), &name, brief)
    }

    /// Counts failures in a row, and warns of this one.
    fn counted(&mut self, effort: Effort) -> Effort {
        let failure = effort.failures.first();
        if failure.is_none() && effort.model_calls == 0 {
            return effort;
        }
        let pauses = Memory::update(&self.session.state, |memory| memory.count_call(failure.is_some())) == Ok(true);
        if let Some(failure) = failure {
            let pause =
                if pauses { " After three failures in a row, the judge is not asked for a minute." } else { "" };
            self.answer.warnings.push(format!("the edit was written unjudged: {}.{pause}", failure.one_line()));
        }
        effort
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

    fn amend_or_reject(&mut self) -> Ending {
        let amended = self.draft.amend(self.project, &mut self.review);
        let is_first_time = |reviewed: &ReviewedComment| !self.memory.has_rejected(&reviewed.comment);
        let rejects = self.review.comments().any(|reviewed| reviewed.stops_the_edit() && is_first_time(reviewed));
        // Without memory the repeat would be rejected too, and the agent could never get through.
        if rejects && Memory::update(&self.session.state, |memory| memory.hold(&self.review)).is_ok() {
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

    fn log(&mut self, tool: &str, mut record: Record) {
        let comments = counted(self.review.comments().count(), "comment");
        tracing::info!(
            "{tool}: {comments} judged by {} in {:.0} ms: {:?}",
            record.judge,
            record.latency_ms,
            record.outcome
        );
        let Some(log) = &self.project.settings.log else { return };
        record.session = Some(self.session.state.id.clone());
        record.tool = Some(tool.to_owned());
        record.comments = self.review.for_log();
        if let Err(failure) = record.append_to(log) {
            self.answer.warnings.extend(once(self.session, [failure.one_line()]).warnings);
        }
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
