//! The comments that were let stand on this machine, so that a later check does not decide otherwise.
//!
//! Only hashes are stored. Any failure loses a decision and nothing else, so none is reported.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::Project;
use crate::engine::{Decider, Outcome, PUT_BACK, Review};
use crate::rules::{Rule, RuleTable, RuleTables, Strictness};
use crate::syntax::Protection;
use crate::system::capped_log::CappedLog;
use crate::system::paths;
use crate::system::threads::lock;
use crate::text::words::{Wording, digest, runs_of_lines};

const MAX_BYTES: u64 = 1 << 20;

/// On some comments of one file. A line of the log is the file's key, a space, and this.
#[derive(Serialize, Deserialize)]
struct Decision {
    /// A comment is in here whole, to outlast new wrapping, and also line by line.
    wordings: HashSet<Wording>,
    /// The comments, each only whole.
    #[serde(default)]
    wholes: HashSet<Wording>,
    /// What a judge held them to. A person's decision holds under any rules.
    under: Option<Strictness>,
}

/// One decider's decisions, by the keys of their files. Each file's are parsed when it is first asked about.
pub struct Decisions {
    root: PathBuf,
    by_file: HashMap<String, (Vec<String>, OnceLock<Vec<Decision>>)>,
    /// By path. Working one out takes a dozen system calls.
    keys: Mutex<HashMap<String, String>>,
}

/// Each decider has its own, so that a judge's many decisions never push out a person's few.
fn log_of(decider: Decider) -> Option<CappedLog> {
    let name = match decider {
        Decider::Judge => "approved.log",
        Decider::Person => "restored.log",
    };
    Some(CappedLog { path: paths::state_folder().ok()?.join(name), max_bytes: MAX_BYTES })
}

fn note(decider: Decider, root: &Path, path: &str, texts: &[&str], under: Option<Strictness>) {
    let wholes: HashSet<Wording> = texts.iter().map(|text| Wording::of_letters(text)).collect();
    let wordings = texts.iter().flat_map(|text| line_wordings(text)).chain(wholes.clone()).collect();
    if let (Some(log), Ok(json)) = (log_of(decider), serde_json::to_string(&Decision { wordings, wholes, under })) {
        let _ = log.append(&format!("{} {json}\n", file_key(root, path)));
    }
}

/// Records the comments that were kept or found to be old, and the wordings that were proposed in place of others.
pub fn note_approved(project: &Project, review: &Review) {
    for file in &review.files {
        let approved = file.comments.iter().filter_map(|judged| match judged.outcome {
            Outcome::Kept(_) | Outcome::Exempt(PUT_BACK) => Some(judged.comment.text.as_str()),
            // A check cannot know all that the agent has read, and would take a copied comment for a new one.
            Outcome::Old if judged.comment.protection.is_none() => Some(judged.comment.text.as_str()),
            // A check sees only what was committed, and would take this for dead code.
            Outcome::Protected(Protection::LiveCode) => Some(judged.comment.text.as_str()),
            _ => file.finding_on(judged)?.wording(),
        });
        let texts: Vec<&str> = approved.collect();
        if !texts.is_empty() {
            let table = project.settings.rules.for_path(&file.path);
            note(Decider::Judge, &project.root, &file.path, &texts, Some(table.strictness()));
        }
    }
}

pub fn note_restored(root: &Path, path: &str, texts: &[&str]) {
    note(Decider::Person, root, path, texts, None);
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
    pub fn read(decider: Decider, root: &Path) -> Self {
        let log = log_of(decider).and_then(|log| log.read().ok()).unwrap_or_default();
        let mut decisions = Self { root: root.to_owned(), by_file: HashMap::new(), keys: Mutex::default() };
        for (key, json) in String::from_utf8_lossy(&log).lines().filter_map(|line| line.split_once(' ')) {
            decisions.by_file.entry(key.to_owned()).or_default().0.push(json.to_owned());
        }
        decisions
    }

    fn of_file(&self, path: &str) -> Option<&[Decision]> {
        let mut keys = (!self.by_file.is_empty()).then(|| lock(&self.keys))?;
        let (lines, parsed) =
            self.by_file.get(keys.entry(path.to_owned()).or_insert_with(|| file_key(&self.root, path)))?;
        Some(parsed.get_or_init(|| lines.iter().filter_map(|json| serde_json::from_str(json).ok()).collect()))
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
    /// One that has got a neighbour holds too, since a fix would take both.
    fn hold_where(&self, path: &str, text: &str, still_applies: impl Fn(&Strictness) -> bool) -> bool {
        let Some(all) = self.of_file(path) else { return false };
        let valid: Vec<&Decision> = all.iter().filter(|one| one.under.as_ref().is_none_or(&still_applies)).collect();
        let is_decided = |wording: &Wording| valid.iter().any(|decision| decision.wordings.contains(wording));
        let lines = line_wordings(text);
        let is_decided_whole = |(_, run): &(_, Wording)| valid.iter().any(|decision| decision.wholes.contains(run));
        is_decided(&Wording::of_letters(text))
            || !lines.is_empty() && lines.iter().all(is_decided)
            || runs_of_lines(&Vec::from_iter(text.lines())).iter().any(is_decided_whole)
    }
}
