//! The functions that `index.js` exports for a change or a patch. They read no settings and keep no state.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::edit::draft::Draft;
use crate::analysis::edit::{Edit, Matching};
use crate::analysis::rewrite::{self, Action, Refusal, Verdict};
use crate::analysis::syntax::{self, Comment, Policy, Recall, Skip, Source, skip};
use crate::system::failure::{Failure, Result};
use crate::system::files::read_files;

#[derive(Deserialize)]
pub struct Change {
    pub path: String,
    #[serde(default)]
    pub before: String,
    pub after: String,
}

pub struct Patch {
    pub patch: String,
    pub cwd: PathBuf,
    /// The first by which the patch applies counts.
    pub matchings: Vec<Matching>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub text: String,
    pub applied: Vec<String>,
    pub refused: Vec<Refused>,
}

#[derive(Serialize)]
pub struct Refused {
    pub id: String,
    pub reason: String,
}

fn parse(path: &str, text: &str) -> Result<Source, Skip> {
    skip::by_name(path).map_or_else(|| Source::parse(path, text.to_owned(), &Policy::default()), Err)
}

impl Change {
    pub fn comments(&self) -> Result<(Source, Vec<Comment>), Skip> {
        let source = parse(&self.path, &self.after)?;
        let mut comments = syntax::added_comments(&self.before, &source, &Recall::default())?.comments;
        syntax::number(&mut comments);
        Ok((source, comments))
    }

    pub fn apply(&self, verdicts: &[Verdict]) -> Outcome {
        match self.comments() {
            Ok((source, comments)) => {
                let outcome = rewrite::apply(&source, &comments, verdicts);
                Outcome::new(outcome.text, outcome.applied, outcome.refused)
            }
            Err(skip) => {
                let wanted = verdicts.iter().filter(|verdict| verdict.action != Action::Keep);
                let refused = wanted
                    .map(|verdict| Refused { id: verdict.id.clone(), reason: format!("the file is skipped: {skip}") });
                Outcome { text: self.after.clone(), applied: Vec::new(), refused: refused.collect() }
            }
        }
    }
}

impl Patch {
    pub fn draft(&self) -> Result<Draft> {
        let edit = Edit::Patch { text: self.patch.clone() };
        let draft_for = |&matching: &Matching| {
            Draft::replay(edit.clone(), matching, read_files(&edit, matching, &|path| self.cwd.join(path)))
        };
        let (drafts, faults): (Vec<_>, Vec<_>) = self.matchings.iter().map(draft_for).partition(Result::is_ok);
        let mut drafts = drafts.into_iter().flatten();
        let Some(mut draft) = drafts.next() else {
            let fault = faults.into_iter().filter_map(Result::err).next_back();
            return Err(Failure::new(format!(
                "the patch does not apply: {}",
                fault.map(|fault| fault.0).unwrap_or_default()
            )));
        };
        let agreeing: Vec<Matching> =
            drafts.filter(|other| other.changes == draft.changes).flat_map(|other| other.matchings).collect();
        draft.matchings.extend(agreeing);
        draft.find_comments(&|change| parse(&change.path, &change.after));
        Ok(draft)
    }

    pub fn apply(&self, verdicts: &[Verdict]) -> Outcome {
        let draft = match self.draft() {
            Ok(draft) => draft,
            Err(failure) => {
                let refused =
                    verdicts.iter().map(|verdict| Refused { id: verdict.id.clone(), reason: failure.cause.clone() });
                return Outcome { text: self.patch.clone(), applied: Vec::new(), refused: refused.collect() };
            }
        };
        let amended = draft.amend(verdicts);
        let text = if let Some(Edit::Patch { text }) = amended.edit { text } else { self.patch.clone() };
        Outcome::new(text, amended.outcomes.into_iter().flat_map(|outcome| outcome.applied).collect(), amended.refused)
    }
}

impl Outcome {
    fn new(text: String, applied: Vec<String>, refused: Vec<(String, Refusal)>) -> Self {
        Self {
            text,
            applied,
            refused: refused.into_iter().map(|(id, refusal)| Refused { id, reason: refusal.to_string() }).collect(),
        }
    }
}
