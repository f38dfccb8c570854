//! The functions that `index.js` exports for a change or a patch. They read no settings and keep no state.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::edit::draft::Draft;
use super::skipping::{FilePolicy, NoProject};
use super::{Change, Review};
use crate::edit::{Edit, Matching};
use crate::fix::{Action, Verdict};
use crate::system::failure::{Failure, Result};
use crate::system::files::read_files;

#[derive(Deserialize)]
pub struct TextChange {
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

/// A text or patch after the caller's verdicts.
#[derive(Serialize)]
pub struct Amendment {
    pub text: String,
    pub applied: Vec<String>,
    pub refused: Vec<Refused>,
}

#[derive(Serialize)]
pub struct Refused {
    pub id: String,
    pub reason: String,
}

impl TextChange {
    pub fn review(&self) -> Review {
        let skip = NoProject.skip(&self.path, true, true);
        Review::find(
            &NoProject,
            vec![Change { skip, ..Change::new(&self.path, self.before.clone(), self.after.clone()) }],
        )
    }

    pub fn apply(&self, verdicts: &[Verdict]) -> Amendment {
        let mut review = self.review();
        if let Some(skipped) = review.skipped.first() {
            let wanted = verdicts.iter().filter(|verdict| verdict.action != Action::Keep);
            return Amendment::refusing(&self.after, wanted, &format!("the file is skipped: {}", skipped.reason));
        }
        give(&mut review, verdicts);
        for fix in review.prove(&NoProject) {
            review.accept(fix);
        }
        Amendment::new(review.files.first().map_or(&self.after, |file| &file.text), &review)
    }
}

impl Patch {
    pub fn review(&self) -> Result<(Draft, Review)> {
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
        let draft = chosen.ok_or_else(|| Failure::new(format!("the patch does not apply: {fault}")))?;
        let review = draft.review(&NoProject, &str::to_owned);
        Ok((draft, review))
    }

    pub fn apply(&self, verdicts: &[Verdict]) -> Amendment {
        let (draft, mut review) = match self.review() {
            Ok(found) => found,
            Err(failure) => return Amendment::refusing(&self.patch, verdicts.iter(), &failure.cause),
        };
        give(&mut review, verdicts);
        match draft.amend(&NoProject, &mut review) {
            Some(Edit::Patch { text }) => Amendment::new(&text, &review),
            _ => Amendment::new(&self.patch, &review),
        }
    }
}

/// Of two verdicts with one id, the first counts.
fn give(review: &mut Review, verdicts: &[Verdict]) {
    let by_id: HashMap<&String, &Verdict> = verdicts.iter().rev().map(|verdict| (&verdict.id, verdict)).collect();
    review.set_verdicts(|comment| by_id.get(&comment.id).copied().cloned());
}

impl Amendment {
    fn new(text: &str, review: &Review) -> Self {
        let mut amendment = Self { text: text.to_owned(), applied: Vec::new(), refused: Vec::new() };
        for reviewed in review.comments() {
            let id = reviewed.comment.id.clone();
            if reviewed.is_fixed {
                amendment.applied.push(id);
            } else if let Some(refusal) = reviewed.refusal {
                amendment.refused.push(Refused { id, reason: refusal.to_string() });
            }
        }
        amendment
    }

    fn refusing<'a>(text: &str, verdicts: impl Iterator<Item = &'a Verdict>, reason: &str) -> Self {
        let refused = verdicts.map(|verdict| Refused { id: verdict.id.clone(), reason: reason.to_owned() }).collect();
        Self { text: text.to_owned(), applied: Vec::new(), refused }
    }
}
