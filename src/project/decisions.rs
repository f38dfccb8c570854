//! The comments that were let stand on this machine, so that a later check does not decide otherwise.
//!
//! Only hashes are stored. Any failure loses a decision and nothing else, so none is reported.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::settings::{RuleTable, Strictness};
use crate::fix::{Revision, Rule};
use crate::system::capped_log::CappedLog;
use crate::system::paths;
use crate::text::words::{Wording, digest};

const MOST_BYTES: u64 = 1 << 20;

/// Each has a log of its own, so that a judge's many decisions never push out a person's few.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decider {
    /// Kept the comment, or worded it, in an agent's session.
    Judge,
    /// Put the comment back with `undo`.
    Person,
}

/// On some comments of one file. A line of the log is the file's key, a space, and this.
#[derive(Serialize, Deserialize)]
struct Decision {
    /// A comment is in here whole, to outlast new wrapping, and also line by line.
    wordings: HashSet<Wording>,
    /// What a judge held them to. A person's decision holds under any rules.
    under: Option<Strictness>,
}

/// One decider's decisions on some files, by their paths.
#[derive(Default)]
pub struct Decisions(HashMap<String, Vec<Decision>>);

impl Decider {
    fn log(self) -> Option<CappedLog> {
        let name = match self {
            Self::Judge => "approved.log",
            Self::Person => "restored.log",
        };
        let path = paths::state_folder().ok()?.join(name);
        Some(CappedLog { path, max_bytes: MOST_BYTES })
    }

    fn note(self, root: &Path, path: &str, texts: &[&str], under: Option<Strictness>) {
        let mut wordings = HashSet::new();
        for text in texts {
            wordings.insert(Wording::of_letters(text));
            wordings.extend(line_wordings(text));
        }
        if let (Some(log), Ok(json)) = (self.log(), serde_json::to_string(&Decision { wordings, under })) {
            let _ = log.append(&format!("{} {json}\n", file_key(root, path)));
        }
    }
}

/// `texts` are comments of the file at `path`, which a judge let stand under `table`.
pub fn note_approved(root: &Path, path: &str, texts: &[&str], table: &RuleTable) {
    Decider::Judge.note(root, path, texts, Some(table.strictness()));
}

pub fn note_restored(root: &Path, revision: &Revision) {
    let texts: Vec<&str> = revision.comments.iter().map(|comment| comment.text.as_str()).collect();
    Decider::Person.note(root, &revision.path, &texts, None);
}

/// The same in every worktree of a repository, since an agent's branch is often checked in another.
fn file_key(root: &Path, path: &str) -> String {
    let file = paths::real(&root.join(path));
    let top = paths::project_root(file.parent().unwrap_or(root));
    digest(&[&paths::shared_git_folder(&top).to_string_lossy(), &paths::relative(&top, &file)])
}

fn line_wordings(text: &str) -> Vec<Wording> {
    text.lines().filter(|line| line.contains(char::is_alphanumeric)).map(Wording::of_letters).collect()
}

impl Decisions {
    pub fn read(decider: Decider, root: &Path, paths: &[&str]) -> Self {
        let log = decider.log().filter(|_| !paths.is_empty()).and_then(|log| log.read().ok()).unwrap_or_default();
        let mut decisions = Self::default();
        if log.is_empty() {
            return decisions;
        }
        let wanted: HashMap<String, &str> = paths.iter().map(|path| (file_key(root, path), *path)).collect();
        for (key, json) in String::from_utf8_lossy(&log).lines().filter_map(|line| line.split_once(' ')) {
            if let Some(path) = wanted.get(key) {
                decisions.0.entry((*path).to_owned()).or_default().extend(serde_json::from_str(json).ok());
            }
        }
        decisions
    }

    /// Whether the comment `text` was let stand, whatever the rules were.
    pub fn hold(&self, path: &str, text: &str) -> bool {
        self.hold_where(path, text, |_| true)
    }

    /// Whether it was let stand while `rule` was as strict as `table` has it now.
    pub fn hold_against(&self, path: &str, text: &str, rule: Rule, table: &RuleTable) -> bool {
        self.hold_where(path, text, |then| !table.strictness().exceeds(then, rule))
    }

    /// Several edits may have written one comment, so it is enough that each of its lines was let stand.
    fn hold_where(&self, path: &str, text: &str, still_applies: impl Fn(&Strictness) -> bool) -> bool {
        let Some(all) = self.0.get(path) else { return false };
        let valid: Vec<&Decision> = all.iter().filter(|one| one.under.as_ref().is_none_or(&still_applies)).collect();
        let is_decided = |wording: &Wording| valid.iter().any(|decision| decision.wordings.contains(wording));
        let lines = line_wordings(text);
        is_decided(&Wording::of_letters(text)) || !lines.is_empty() && lines.iter().all(is_decided)
    }
}
