//! Reviewing texts that a program hands us. They belong to no project, so no settings are read and no state is kept.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::agent::judging::Draft;
use crate::edit::{Edit, FileChange, Matching};
use crate::engine::{self, Driver, Job, Judged, Judging, NoDriver, Outcome, Questions, Review};
use crate::fix::{Action, Refusal};
use crate::models::{Effort, Judge, JudgeContext, Silent, Waiting};
use crate::project::settings::Settings;
use crate::report::json::{self, CommentJson};
use crate::rules::{JudgeKind, RuleTable, Verdict};
use crate::syntax::{Document, Documents, Scope, Skip, skip};
use crate::system::failure::{Failure, Result};
use crate::system::files::read_files;
use crate::text::splice::{self, Splice};

pub struct TextChange {
    pub path: String,
    pub before: String,
    pub after: String,
}

pub struct PatchText {
    pub patch: String,
    pub cwd: PathBuf,
    /// The first by which the patch applies counts.
    pub matchings: Vec<Matching>,
}

pub struct CallersVerdict {
    pub id: String,
    pub action: Action,
    pub rewrite: Option<String>,
    pub only_warns: bool,
}

/// A text or patch after the caller's verdicts.
pub struct Amendment {
    pub text: String,
    pub applied: Vec<String>,
    /// Each id with the reason.
    pub refused: Vec<(String, String)>,
}

fn document(path: &str, before: &str, after: &str, scope: Scope) -> Document {
    let mut document = Document::new(path, before.to_owned(), after.to_owned(), scope);
    document.skip = skip::by_name(path);
    document
}

/// Of two verdicts with one id, the first counts.
fn review(documents: Vec<Document>, driver: &dyn Driver, verdicts: &[CallersVerdict]) -> Review {
    let by_id: HashMap<&String, &CallersVerdict> =
        verdicts.iter().rev().map(|verdict| (&verdict.id, verdict)).collect();
    let verdict = |given: &&CallersVerdict| Verdict {
        rewrite: given.rewrite.clone(),
        only_warns: given.only_warns,
        ..Verdict::new(JudgeKind::Caller, given.action, None)
    };
    let mut ask =
        |asked: Questions| (0..asked.comments.len()).map(|index| by_id.get(&json::id(index)).map(verdict)).collect();
    let (documents, table) = (Documents::held(documents), RuleTable::default());
    engine::review(&Job { driver, ..Job::new(&documents, &table) }, Judging::AskOfAll(&mut ask))
}

fn is_new(judged: &Judged) -> bool {
    judged.outcome != Outcome::Old
}

fn added_comments(review: &Review) -> Vec<CommentJson> {
    json::comments(review.comments().filter(|(judged, _)| is_new(judged)).map(|(judged, _)| &judged.comment))
}

impl TextChange {
    fn review(&self, verdicts: &[CallersVerdict]) -> Review {
        review(vec![document(&self.path, &self.before, &self.after, Scope::NewComments)], &NoDriver, verdicts)
    }

    pub fn added_comments(&self) -> Vec<CommentJson> {
        added_comments(&self.review(&[]))
    }

    pub fn skip(&self) -> Option<Skip> {
        self.review(&[]).files[0].skip
    }

    pub fn apply(&self, verdicts: &[CallersVerdict]) -> Amendment {
        let review = self.review(verdicts);
        if let Some(skip) = review.files[0].skip {
            let wanted = verdicts.iter().filter(|verdict| verdict.action != Action::Keep);
            return Amendment::refusing(&self.after, wanted, &format!("the file is skipped: {skip}"));
        }
        Amendment::new(splice::apply(&self.after, &review.files[0].splices), &review)
    }
}

impl PatchText {
    pub fn replay(&self) -> Result<Draft> {
        let edit = Edit::Patch { text: self.patch.clone() };
        let (mut chosen, mut fault): (Option<Draft>, String) = (None, String::new());
        for &matching in &self.matchings {
            let files = read_files(&edit, matching, &|path| self.cwd.join(path));
            match (Draft::replay(edit.clone(), matching, files), &mut chosen) {
                (Err(would_fail), _) => fault = would_fail.0,
                (Ok(draft), None) => chosen = Some(draft),
                (Ok(draft), Some(first)) if draft.changes == first.changes => first.matchings.push(matching),
                (Ok(_), Some(_)) => {}
            }
        }
        chosen.ok_or_else(|| Failure::new(format!("the patch does not apply: {fault}")))
    }

    /// None where the patch does not apply.
    pub fn added_comments(&self) -> Vec<CommentJson> {
        self.replay().map(|draft| added_comments(&review_draft(&draft, &[]))).unwrap_or_default()
    }

    pub fn apply(&self, verdicts: &[CallersVerdict]) -> Amendment {
        let draft = match self.replay() {
            Ok(draft) => draft,
            Err(failure) => return Amendment::refusing(&self.patch, verdicts.iter(), &failure.cause),
        };
        let review = review_draft(&draft, verdicts);
        match draft.amended(&review.splices()) {
            Ok(Edit::Patch { text }) => Amendment::new(text, &review),
            _ => Amendment::new(self.patch.clone(), &review),
        }
    }
}

/// Its fixes are those that can be written into the call.
pub fn review_draft(draft: &Draft, verdicts: &[CallersVerdict]) -> Review {
    let as_document = |change: &FileChange| {
        let scope = if change.may_add_comments() { Scope::NewComments } else { Scope::Unwanted };
        document(&change.path, &change.before, &change.after, scope)
    };
    review(draft.changes.iter().map(as_document).collect(), draft, verdicts)
}

impl Driver for Draft {
    fn can_write(&self, splices: &[&[Splice]]) -> Result<(), Refusal> {
        self.amended(splices).map(drop)
    }
}

impl Amendment {
    fn new(text: String, review: &Review) -> Self {
        let mut amendment = Self { text, applied: Vec::new(), refused: Vec::new() };
        for (index, (judged, finding)) in review.comments().filter(|(judged, _)| is_new(judged)).enumerate() {
            let was_wanted = judged.verdict.as_ref().is_some_and(|verdict| verdict.action != Action::Keep);
            let Some(finding) = finding.filter(|_| was_wanted) else { continue };
            if finding.will_be_fixed() {
                amendment.applied.push(json::id(index));
            } else if let Some(refusal) = finding.refusal {
                amendment.refused.push((json::id(index), refusal.to_string()));
            }
        }
        amendment
    }

    fn refusing<'a>(text: &str, verdicts: impl Iterator<Item = &'a CallersVerdict>, reason: &str) -> Self {
        let refused = verdicts.map(|verdict| (verdict.id.clone(), reason.to_owned())).collect();
        Self { text: text.to_owned(), applied: Vec::new(), refused }
    }
}

/// Reviews `text` under the default settings, as if an agent sent it as a new file.
pub fn review_text(path: &str, text: &str, judge: &Judge, waiting: Waiting) -> (Review, Effort) {
    let (documents, settings) =
        (Documents::held(vec![document(path, "", text, Scope::NewComments)]), Settings::default());
    let mut effort = Effort::default();
    let mut ask = |asked: Questions| {
        let context = JudgeContext::new(&settings, None, None);
        let ruling = judge.reviewed_verdicts(&asked.comments, context, waiting, usize::MAX);
        effort = ruling.effort;
        ruling.answers
    };
    let review = engine::review(&Job::new(&documents, &settings.rules), Judging::Ask(&mut ask));
    (review, effort)
}

/// `text` as it would then be written. Verdicts that need its author are not carried out.
pub fn judge_text(path: &str, text: &str, judge: &Judge) -> Result<String> {
    let (review, effort) = review_text(path, text, judge, Waiting::Person(&Silent));
    if let Some(skip) = review.files[0].skip.filter(|skip| *skip != Skip::UnknownLanguage) {
        return Err(Failure::new(format!("{path} cannot be judged: {skip}")));
    }
    effort.failures.into_iter().next().map_or_else(|| Ok(splice::apply(text, &review.files[0].splices)), Err)
}
