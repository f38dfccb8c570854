//! A tool call as changes, and proved fixes as a tool call again.

use std::collections::HashSet;

use crate::edit::{Edit, FileChange, Files, Matching, WouldFail, notebook, patch};
use crate::fix::Refusal;
use crate::project::settings::{Settings, When};
use crate::review::skipping::FilePolicy;
use crate::review::{Change, Fix, Review, ReviewedFile};
use crate::syntax::origin::Origin;
use crate::syntax::{self, Language};
use crate::text::contains;
use crate::text::lines::whole_lines;
use crate::text::splice::Splice;

/// Past this many, a call that cannot be amended as a whole keeps all its comments.
const MOST_TRIED_SINGLY: usize = 40;
const MOST_LINES_LOOKED_UP: usize = 20;

/// An edit with the files that it would write.
pub struct Draft {
    pub edit: Edit,
    /// The first is that of the host that runs the edit. A patch is amended so as to be right in all of them.
    pub matchings: Vec<Matching>,
    pub files: Files,
    pub changes: Vec<FileChange>,
    /// The files hold the changes already, and there is no call to amend.
    pub is_written: bool,
}

impl FileChange {
    /// `path` is its path for `policy` and for people.
    pub fn for_review(&self, policy: &dyn FilePolicy, path: &str) -> Change {
        let skip = policy.skip(path, self.existed, false).or_else(|| policy.skip_target(path));
        Change { language: self.language, skip, ..Change::new(path, self.before.clone(), self.after.clone()) }
    }

    pub fn may_lose_comments(&self) -> bool {
        self.may_touch_comments().is_some_and(|(before, _)| before)
    }

    pub fn may_add_comments(&self) -> bool {
        self.may_touch_comments().is_some_and(|(_, after)| after)
    }

    /// Without parsing.
    pub fn may_add_placeholder(&self) -> bool {
        syntax::may_hold_placeholder(&Origin::lost_between(&self.after, &self.before).text)
    }

    /// Without parsing: whether a line that is new opens like a comment.
    pub fn adds_comment_line(&self) -> bool {
        let Some(language) = self.known_language() else { return false };
        let changed = whole_lines(&self.after, Splice::between(&self.before, &self.after).new_span());
        let opens_comment = |line: &&str| language.forms.iter().any(|form| line.starts_with(form.open));
        let mut lines = self.after[changed].lines().map(str::trim).filter(opens_comment).take(MOST_LINES_LOOKED_UP);
        lines.any(|line| !contains(&self.before, line))
    }

    pub fn known_language(&self) -> Option<&'static Language> {
        let text = if self.after.is_empty() { &self.before } else { &self.after };
        self.language.or_else(|| Language::detect(&self.path, text))
    }

    fn may_touch_comments(&self) -> Option<(bool, bool)> {
        Some(syntax::may_touch_comments(self.known_language()?, &self.before, &self.after))
    }
}

impl Draft {
    pub fn replay(edit: Edit, matching: Matching, files: Files) -> Result<Self, WouldFail> {
        let changes = edit.replay(matching, &files)?;
        Ok(Self { edit, matchings: vec![matching], files, changes, is_written: false })
    }

    pub fn already_written(changes: Vec<FileChange>) -> Self {
        let before = |change: &FileChange| (change.path.clone(), Ok(change.existed.then(|| change.before.clone())));
        let (edit, files) = (Edit::Patch { text: String::new() }, changes.iter().map(before).collect());
        Self { edit, matchings: Vec::new(), files, changes, is_written: true }
    }

    /// A notebook's cell can be fixed only in its call, so it never waits.
    pub fn waits_for_turn(&self, settings: &Settings) -> bool {
        settings.when == When::Turn && !matches!(self.edit, Edit::Cell(_))
    }

    /// `from_root` turns a path as the call spells it into one for `policy` and for people.
    pub fn review(&self, policy: &dyn FilePolicy, from_root: &dyn Fn(&str) -> String) -> Review {
        let change = |change: &FileChange| Change {
            is_wanted: change.may_add_comments(),
            ..change.for_review(policy, &from_root(&change.path))
        };
        Review::find(policy, self.changes.iter().map(change).collect())
    }

    /// The code that `file` holds before the edit. Of a notebook, that is every cell and not only the one edited.
    pub fn code_on_disk(&self, file: &ReviewedFile) -> String {
        match self.files.get(&self.changes[file.change].path) {
            Some(Ok(Some(text))) => notebook::code_in(&file.path, text.clone()),
            _ => String::new(),
        }
    }

    /// Carries out as many verdicts as pass the proof and can be written into the call. `None` when none does.
    pub fn amend(&self, policy: &dyn FilePolicy, review: &mut Review) -> Option<Edit> {
        let all = review.prove(policy);
        let (edit, fixes) = match self.with_fixes(review, &all) {
            Ok(edit) => (edit, all),
            Err(refusal) => {
                let count: usize = all.iter().map(|fix| fix.rewritten.applied.len()).sum();
                let is_worth_trying = refusal == Refusal::Inexpressible && count <= MOST_TRIED_SINGLY;
                let (edit, fixes) =
                    if is_worth_trying { self.amend_singly(policy, review) } else { (None, Vec::new()) };
                let saved: HashSet<&String> = fixes.iter().flat_map(|fix| &fix.rewritten.applied).collect();
                for fix in all {
                    let mut refused = fix.rewritten.refused;
                    refused.extend(fix.rewritten.applied.into_iter().map(|id| (id, refusal)));
                    refused.retain(|(id, _)| !saved.contains(id));
                    review.files[fix.file].refuse(&refused);
                }
                (edit, fixes)
            }
        };
        for fix in fixes {
            review.accept(fix);
        }
        edit
    }

    /// Adds one comment's verdict at a time. With `replaceAll`, the copies of a comment stand or fall together.
    fn amend_singly(&self, policy: &dyn FilePolicy, review: &Review) -> (Option<Edit>, Vec<Fix>) {
        let (mut tried, mut accepted) = (HashSet::new(), HashSet::new());
        let mut best = (None, Vec::new());
        for (reviewed, _) in review.faulted() {
            let text = &reviewed.comment.text;
            if !tried.insert(text) {
                continue;
            }
            let fixes = review.prove_only(policy, &|other| other.text == *text || accepted.contains(&other.text));
            if let Ok(edit) = self.with_fixes(review, &fixes) {
                accepted.insert(text);
                best = (edit, fixes);
            }
        }
        best
    }

    fn with_fixes(&self, review: &Review, fixes: &[Fix]) -> Result<Option<Edit>, Refusal> {
        let mut splices: Vec<&[Splice]> = vec![&[]; self.changes.len()];
        for fix in fixes {
            splices[review.files[fix.file].change] = &fix.rewritten.splices;
        }
        if splices.iter().all(|splices| splices.is_empty()) {
            return Ok(None);
        }
        let edit = match &self.edit {
            Edit::Patch { text } => {
                let rules: Vec<_> = self.matchings.iter().map(|matching| matching.patches).collect();
                Edit::Patch { text: patch::amended(text, &rules, &self.files, &splices)? }
            }
            edit => edit.amended(self.matchings[0], &self.files, &self.changes, &splices)?,
        };
        Ok(Some(edit))
    }
}
