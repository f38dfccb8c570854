//! A tool call as changes, and proved fixes as a tool call again.

use std::sync::Mutex;

use crate::edit::{Edit, FileChange, Files, Matching, WouldFail, notebook, patch};
use crate::fix::Refusal;
use crate::syntax::origin::Origin;
use crate::syntax::{self, Language};
use crate::system::threads::lock;
use crate::text::contains;
use crate::text::lines::whole_lines;
use crate::text::splice::Splice;

const MAX_LINES_LOOKED_UP: usize = 20;

/// An edit with the files that it would write.
pub struct Draft {
    pub edit: Edit,
    /// The first is that of the host that runs the edit. A patch is amended so as to be right in all of them.
    pub matchings: Vec<Matching>,
    pub files: Files,
    pub changes: Vec<FileChange>,
    /// The files hold the changes already, and there is no call to amend.
    pub is_written: bool,
    /// The engine asks whether an amendment can be made, and its driver then takes it.
    latest_amendment: Mutex<Option<(Vec<Vec<Splice>>, Edit)>>,
}

impl FileChange {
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
        let mut lines = self.after[changed].lines().map(str::trim).filter(opens_comment).take(MAX_LINES_LOOKED_UP);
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
        Ok(Self {
            edit,
            matchings: vec![matching],
            files,
            changes,
            is_written: false,
            latest_amendment: Mutex::default(),
        })
    }

    pub fn already_written(changes: Vec<FileChange>) -> Self {
        let before = |change: &FileChange| (change.path.clone(), Ok(change.existed.then(|| change.before.clone())));
        let (edit, files) = (Edit::Patch { text: String::new() }, changes.iter().map(before).collect());
        Self { edit, matchings: Vec::new(), files, changes, is_written: true, latest_amendment: Mutex::default() }
    }

    /// The code that a change's file holds before the edit. Of a notebook, that is every cell and not only one.
    pub fn code_on_disk(&self, change: usize) -> String {
        let path = &self.changes[change].path;
        match self.files.get(path) {
            Some(Ok(Some(text))) => notebook::code_in(path, text.clone()),
            _ => String::new(),
        }
    }

    /// Whether the call itself holds `text`, so that quoting it tells the agent nothing new.
    pub fn quotes(&self, text: &str) -> bool {
        match &self.edit {
            Edit::Write { content: sent, .. } | Edit::Patch { text: sent } => sent.contains(text),
            Edit::Replace { replacements, .. } => replacements.iter().any(|replacement| replacement.old.contains(text)),
            Edit::Cell(_) => false,
        }
    }

    /// The call that writes each change with its list of `splices` made. It has been replayed, and gives that text.
    pub fn amended(&self, splices: &[&[Splice]]) -> Result<Edit, Refusal> {
        if splices.iter().all(|splices| splices.is_empty()) {
            return Ok(self.edit.clone());
        }
        let mut latest = lock(&self.latest_amendment);
        if let Some((_, edit)) = latest.as_ref().filter(|(known, _)| known == splices) {
            return Ok(edit.clone());
        }
        let edit = match &self.edit {
            Edit::Patch { text } => {
                let rules: Vec<_> = self.matchings.iter().map(|matching| matching.patches).collect();
                Edit::Patch { text: patch::amended(text, &rules, &self.files, &self.changes, splices)? }
            }
            edit => edit.amended(self.matchings[0], &self.files, &self.changes, splices)?,
        };
        *latest = Some((splices.iter().map(|splices| splices.to_vec()).collect(), edit.clone()));
        Ok(edit)
    }
}
