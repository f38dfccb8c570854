//! The driver for an edit that is not written yet: its findings amend the call, reject it, or wait in a note.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::judging::upkeep::{self, UpkeepNote};
use super::judging::{self, Advice, Asked, Draft, Memory, Note, SessionDriver, Share, TurnNews, placeholders};
use crate::agent::{Answer, SessionContext};
use crate::edit::{Edit, FileChange};
use crate::engine::{self, Finding, Fixing, Job, Judging, Questions, Review, Upkeep};
use crate::fix::{Action, Refusal};
use crate::project::log::Ending;
use crate::project::settings::{Mode, When};
use crate::project::surroundings::ProjectSurroundings;
use crate::project::{Project, decisions};
use crate::rules::Verdict;
use crate::syntax::{Comment, Scope};
use crate::system::files::read_files;
use crate::text::words::Wording;

/// What came of one project's share of an edit.
pub struct JudgedEdit {
    pub project: Arc<Project>,
    pub review: Review,
    pub answer: Answer,
    /// The call with the safe fixes made, if there are any.
    pub amended: Option<Edit>,
    /// Its comments are judged once they are on disk.
    pub is_deferred: bool,
    pub note: Note,
    pub upkeep: UpkeepNote,
}

struct Attempt<'a> {
    session: &'a SessionContext<'a>,
    share: &'a Share,
    tool: &'a str,
    is_deferred: bool,
    /// False where the findings can only be suggestions.
    may_change: bool,
}

/// A judge's answers on a draft whose files changed while it was thinking.
struct Overtaken {
    draft: Option<Draft>,
    asked: Asked,
    /// The code around a comment may be what changed, so it is known again by its words and its turn.
    verdicts: HashMap<(String, Wording), VecDeque<Option<Verdict>>>,
}

pub fn judge(session: &SessionContext, share: &Share, tool: &str, draft: &Draft, may_amend: bool) -> JudgedEdit {
    let settings = &share.project.settings;
    // A notebook's cell can be fixed only in its call, so it never waits.
    let is_cell = matches!(draft.edit, Edit::Cell(_));
    let needs_the_file = !session.host.abilities().replays_exactly || !may_amend && settings.mode == Mode::Apply;
    let is_deferred = !is_cell && (settings.when == When::Turn || needs_the_file);
    let attempt = Attempt { session, share, tool, is_deferred, may_change: settings.mode == Mode::Apply && may_amend };
    let mut overtaken = None;
    let judged = attempt.run(draft, &mut overtaken);
    match overtaken.as_mut().and_then(|overtaken| overtaken.draft.take()) {
        Some(caught_up) => attempt.run(&caught_up, &mut overtaken),
        None => judged,
    }
}

impl Attempt<'_> {
    fn scope_of(&self, change: &FileChange) -> Scope {
        let is_judged = change.may_add_comments() && (!self.is_deferred || change.may_add_placeholder());
        if is_judged { Scope::NewComments } else { Scope::OldComments }
    }

    /// Sets `overtaken` where the edit must be judged anew, and takes the verdicts from it when it is.
    fn run(&self, draft: &Draft, overtaken: &mut Option<Overtaken>) -> JudgedEdit {
        let (session, project) = (self.session, &*self.share.project);
        let documents = self.share.documents(session, &draft.changes, |change| self.scope_of(change));
        let driver = SessionDriver::new(session, project, draft, &documents);
        let surroundings = ProjectSurroundings::new(&project.root, Some("HEAD"));
        let departed = upkeep::departed(session);
        let job = Job {
            driver: &driver,
            fixing: if self.may_change { Fixing::Prove } else { Fixing::Plan },
            upkeep: Upkeep::AfterFixes,
            departed: &departed,
            ..project.job(&documents, &surroundings)
        };
        let may_reject = project.settings.mode != Mode::Suggest;
        let (mut earlier, mut asked) = (overtaken.take(), None::<Asked>);
        let mut ask = |Questions { comments, findings }: Questions| {
            if let Some(Overtaken { verdicts, .. }) = &mut earlier {
                return comments.iter().map(|comment| verdicts.get_mut(&identity(comment))?.pop_front()?).collect();
            }
            if self.is_deferred || may_reject && findings.into_iter().any(placeholders::rejects) {
                return Vec::new();
            }
            let mut answers = driver.ask(&comments);
            if matches!(&draft.edit, Edit::Replace { replacements, .. } if replacements.iter().any(|one| one.all)) {
                agree_on_copies(&comments, &mut answers.verdicts);
            }
            let verdicts = std::mem::take(&mut answers.verdicts);
            match (answers.record.model_calls > 0).then(|| self.caught_up(draft)).flatten() {
                None => asked = Some(answers),
                Some(draft) => *overtaken = Some(Overtaken::new(draft, answers, &comments, &verdicts)),
            }
            if overtaken.is_some() { Vec::new() } else { verdicts }
        };
        let mut review = engine::review(&job, Judging::Ask(&mut ask));
        if let Some(asked) = &mut asked {
            asked.confirm_losses(session, project, &documents, &mut review);
        }

        let mut judged = JudgedEdit {
            project: Arc::clone(&self.share.project),
            review: Review::default(),
            answer: Answer::default(),
            amended: None,
            is_deferred: self.is_deferred,
            note: Note::new(&project.root),
            upkeep: UpkeepNote::default(),
        };
        if overtaken.is_some() {
            return judged;
        }
        if let Some(message) = placeholders::rejection(session, &project.root, draft, &review).filter(|_| may_reject) {
            return JudgedEdit { answer: Answer::reject(message), ..judged };
        }
        if !self.is_deferred {
            judged.answer = placeholders::warnings(session, &project.root, &review);
            TurnNews::note_marked(session, &review);
            judged.note.advice = Advice::on_each(session, &project.root, review.findings(), Finding::needs_no_judge);
        }
        if let Some(Asked { mut record, warnings, .. }) = asked.or(earlier.map(|earlier| earlier.asked)) {
            let ending = self.deliver(draft, &review, driver.memory(), record.error.is_none(), &mut judged);
            record.outcome = if record.error.is_some() { Ending::Unjudged } else { ending };
            record.tool = Some(self.tool.to_owned());
            judged.answer.warnings.extend(warnings);
            judged.answer.warnings.extend(judging::log(
                session,
                project,
                &review,
                |_| ending == Ending::Amended,
                record,
            ));
        }
        if !judged.answer.is_rejection() {
            match upkeep::check(session, project, draft, &job, &review) {
                Ok(note) => judged.upkeep = note,
                Err(rejection) => judged.answer = judged.answer.and(Answer::reject(rejection)),
            }
        }
        JudgedEdit { review, ..judged }
    }

    /// `None` while the files are as they were. Otherwise the draft on the new files, if the edit still applies.
    fn caught_up(&self, draft: &Draft) -> Option<Option<Draft>> {
        let matching = self.session.host.matching();
        let files = read_files(&draft.edit, matching, &|path| self.session.absolute(path));
        (files != draft.files).then(|| Draft::replay(draft.edit.clone(), matching, files).ok())
    }

    fn deliver(
        &self,
        draft: &Draft,
        review: &Review,
        memory: &Memory,
        may_reject: bool,
        judged: &mut JudgedEdit,
    ) -> Ending {
        let (session, project) = (self.session, &*self.share.project);
        let told = |is_told: fn(&Finding) -> bool| {
            Advice::on_each(session, &project.root, review.findings(), |it| !it.needs_no_judge() && is_told(it))
        };
        let rejects = (review.comments()).any(|(judged, finding)| {
            finding.is_some_and(Finding::stops_an_edit) && !memory.has_rejected(&judged.comment)
        });
        // Without memory the repeat would be rejected too, and the agent could never get through.
        if self.may_change
            && may_reject
            && rejects
            && Memory::update(&session.state, |memory| memory.hold(review)).is_ok()
        {
            decisions::note_approved(project, review);
            let nothing_left = review.findings().any(|finding| finding.refusal == Some(Refusal::NothingLeft));
            let why = if nothing_left {
                "it adds nothing but comments that would be removed"
            } else {
                "these comments need you"
            };
            judged.answer.decision = Answer::reject(judging::rejection(why, &told(Finding::stops_an_edit))).decision;
            return Ending::Rejected;
        }
        judged.note.advice.extend(told(if self.may_change { Finding::is_worth_telling } else { |_| true }));
        let to_fix = review.files_to_fix();
        judged.amended = draft.amended(&review.splices()).ok().filter(|_| !to_fix.is_empty());
        if judged.amended.is_none() {
            return if judged.note.advice.is_empty() { Ending::Passed } else { Ending::Suggested };
        }
        for index in to_fix {
            let file = &review.files[index];
            judged.note.add_revisions(draft, index, file, file.revisions(&draft.changes[index].after));
        }
        Ending::Amended
    }
}

fn identity(comment: &Comment) -> (String, Wording) {
    (comment.path.clone(), comment.wording())
}

impl Overtaken {
    fn new(draft: Option<Draft>, asked: Asked, comments: &[&Comment], given: &[Option<Verdict>]) -> Self {
        let mut verdicts: HashMap<_, VecDeque<_>> = HashMap::new();
        for (comment, verdict) in comments.iter().zip(given) {
            verdicts.entry(identity(comment)).or_default().push_back(verdict.clone());
        }
        Self { draft, asked, verdicts }
    }
}

/// `replaceAll` writes one text everywhere, so its copies need one verdict. A copy that is to stay keeps them all.
fn agree_on_copies(comments: &[&Comment], verdicts: &mut [Option<Verdict>]) {
    let action = |verdict: &Option<Verdict>| verdict.as_ref().map_or(Action::Keep, |verdict| verdict.action);
    let mut agreed: HashMap<Wording, Option<Verdict>> = HashMap::new();
    for (comment, own) in comments.iter().zip(verdicts.iter()) {
        let verdict = agreed.entry(comment.wording()).or_insert_with(|| own.clone());
        if action(verdict) == Action::Remove || action(own) == Action::Keep {
            verdict.clone_from(own);
        }
    }
    for (comment, verdict) in comments.iter().zip(verdicts) {
        verdict.clone_from(&agreed[&comment.wording()]);
    }
}
