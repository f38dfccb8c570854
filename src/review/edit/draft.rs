//! An edit as the files it would write, with the comments it adds to them.

use std::collections::HashMap;

use crate::analysis::edit::{Edit, FileChange, Files, Matching, WouldFail, patch};
use crate::analysis::rewrite::{self, Outcome, Refusal, Verdict};
use crate::analysis::syntax::{self, Comment, Known, Language, Recall, Skip, Source};
use crate::analysis::text::splice::Splice;

/// Past this many, a call that cannot be amended as a whole keeps all its comments.
const MOST_TRIED_SINGLY: usize = 40;

pub struct Draft {
    pub edit: Edit,
    /// The first is that of the host that runs the edit. A patch is amended so as to be right in all of them.
    pub matchings: Vec<Matching>,
    pub files: Files,
    pub changes: Vec<FileChange>,
    /// One for each change; `None` where it was skipped or touches no comment.
    pub parsed: Vec<Option<Parsed>>,
}

pub struct Parsed {
    pub source: Source,
    pub comments: Vec<Comment>,
    departed: Vec<Known>,
}

pub struct Amended {
    /// `None` when no verdict changed anything.
    pub edit: Option<Edit>,
    /// One for each change.
    pub outcomes: Vec<Outcome>,
    pub refused: Vec<(String, Refusal)>,
}

impl FileChange {
    /// Whether its changed lines could hold a comment, before and after.
    pub fn may_touch_comments(&self) -> (bool, bool) {
        let language = self
            .language
            .or_else(|| Language::detect(&self.path, if self.after.is_empty() { &self.before } else { &self.after }));
        language.map_or((false, false), |language| syntax::may_touch_comments(language, &self.before, &self.after))
    }
}

impl Draft {
    pub fn replay(edit: Edit, matching: Matching, files: Files) -> Result<Self, WouldFail> {
        let changes = edit.replay(matching, &files)?;
        Ok(Self { edit, matchings: vec![matching], files, changes, parsed: Vec::new() })
    }

    /// `parse` reads a change's text after. Comments that only move between the edit's files are left out.
    pub fn find_comments(&mut self, parse: &dyn Fn(&FileChange) -> Result<Source, Skip>) {
        let several = self.changes.len() > 1;
        let find = |change: &FileChange| {
            let (loses, gains) = change.may_touch_comments();
            let source = (gains || loses && several).then(|| parse(change).ok())??;
            let added = syntax::added_comments(&change.before, &source, &Recall::default()).ok()?;
            Some(Parsed { source, comments: added.comments, departed: added.departed })
        };
        self.parsed = self.changes.iter().map(find).collect();
        self.leave_out(Vec::new());
    }

    /// Takes comments that are `known` from elsewhere for old ones.
    pub fn leave_out(&mut self, known: Vec<Known>) {
        let others = self.parsed.iter().flatten().filter(|_| self.changes.len() > 1).flat_map(|file| &file.departed);
        let recall = Recall::new(known.iter().chain(others));
        for (file, change) in self.parsed.iter_mut().zip(&self.changes) {
            if let Some(file) = file
                .as_mut()
                .filter(|file| !recall.is_empty() && file.comments.iter().any(|comment| recall.may_know(&comment.body)))
            {
                file.comments = syntax::added_comments(&change.before, &file.source, &recall)
                    .map(|added| added.comments)
                    .unwrap_or_default();
            }
        }
        syntax::number(self.parsed.iter_mut().flatten().flat_map(|file| &mut file.comments));
    }

    pub fn comments(&self) -> impl Iterator<Item = &Comment> {
        self.parsed.iter().flatten().flat_map(|file| &file.comments)
    }

    pub fn open_comments(&self) -> impl Iterator<Item = &Comment> {
        self.comments().filter(|comment| comment.protection.is_none())
    }

    /// Applies as many of the verdicts as pass the proof and can be written into the call.
    pub fn amend(&self, verdicts: &[Verdict]) -> Amended {
        let (refusal, whole) = match self.try_amend(verdicts) {
            Ok(amended) => return amended,
            Err(failed) => failed,
        };
        let ids: Vec<&String> = whole.outcomes.iter().flat_map(|outcome| &outcome.applied).collect();
        let mut accepted: Vec<Verdict> = Vec::new();
        let mut best = Amended { edit: None, outcomes: Vec::new(), refused: Vec::new() };
        if refusal == Refusal::Inexpressible && ids.len() <= MOST_TRIED_SINGLY {
            // With `replaceAll`, the copies of one comment stand or fall together.
            let mut twins: HashMap<&str, Vec<Verdict>> = HashMap::new();
            for comment in self.comments().filter(|comment| ids.contains(&&comment.id)) {
                twins
                    .entry(&comment.text)
                    .or_default()
                    .extend(verdicts.iter().find(|verdict| verdict.id == comment.id).cloned());
            }
            for comment in self.comments() {
                let Some(copies) = twins.remove(comment.text.as_str()) else { continue };
                let tried = [accepted.clone(), copies].concat();
                if let Ok(amended) = self.try_amend(&tried) {
                    (accepted, best) = (tried, amended);
                }
            }
        }
        let dropped = ids.into_iter().filter(|id| best.outcomes.iter().all(|outcome| !outcome.applied.contains(id)));
        let refused = dropped.map(|id| (id.clone(), refusal)).chain(whole.refused).collect();
        Amended { refused, ..best }
    }

    fn try_amend(&self, verdicts: &[Verdict]) -> Result<Amended, (Refusal, Box<Amended>)> {
        let apply = |file: &Option<Parsed>| {
            file.as_ref().map(|file| rewrite::apply(&file.source, &file.comments, verdicts)).unwrap_or_default()
        };
        let outcomes: Vec<Outcome> = self.parsed.iter().map(apply).collect();
        let splices: Vec<&[Splice]> = outcomes.iter().map(|outcome| outcome.splices.as_slice()).collect();
        let edit = match &self.edit {
            _ if splices.iter().all(|splices| splices.is_empty()) => Ok(None),
            Edit::Patch { text } => {
                let rules: Vec<_> = self.matchings.iter().map(|matching| matching.patches).collect();
                patch::amended(text, &rules, &self.files, &splices).map(|text| Some(Edit::Patch { text }))
            }
            edit => edit.amended(self.matchings[0], &self.files, &self.changes, &splices).map(Some),
        };
        let refused = outcomes.iter().flat_map(|outcome| outcome.refused.clone()).collect();
        match edit {
            Ok(edit) => Ok(Amended { edit, outcomes, refused }),
            Err(refusal) => Err((refusal, Box::new(Amended { edit: None, outcomes, refused }))),
        }
    }
}
