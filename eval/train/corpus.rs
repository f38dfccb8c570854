//! Comments to learn from: the real ones, read from clones, and the invented cases.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use comment_judge::engine::safety::Inspector;
use comment_judge::engine::{Caution, Job};
use comment_judge::features::eval::cases;
use comment_judge::fix::Action;
use comment_judge::rules::{JudgeKind, Rule, RuleTable};
use comment_judge::syntax::{Comment, Document, Documents, Scope, all_comments};
use serde::Deserialize;

use crate::Result;

/// So that a few huge files do not outweigh the others.
const MAX_UNLABELLED_PER_FILE: usize = 32;

pub struct Example {
    pub id: String,
    pub comment: Comment,
    pub label: Option<Label>,
    /// `None` for an invented case.
    pub repo: Option<String>,
}

pub struct Label {
    /// Best first.
    pub accept: Vec<Action>,
    pub rule: Option<Rule>,
    /// Its removal meets those conditions of a safe fix that need only its file. The others would hold back more.
    pub may_go_unseen: bool,
}

#[derive(Deserialize)]
struct LabelledFile {
    repo: String,
    revision: String,
    path: String,
    lines: BTreeMap<String, Vec<usize>>,
    #[serde(default)]
    rules: BTreeMap<Rule, Vec<usize>>,
}

/// The labelled comments of `manifest`, and some unlabelled ones from the same files.
pub fn real(manifest: &Path, clones: &Path) -> Result<Vec<Example>> {
    let lines = std::fs::read_to_string(manifest)?;
    let files: Vec<LabelledFile> = lines.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    let mut examples = Vec::new();
    for files in files.chunk_by(|a, b| a.repo == b.repo) {
        let repo = &files[0].repo;
        let git_dir = clones.join(repo.replace('/', "+")).join("repo");
        let clone = git2::Repository::open(&git_dir).map_err(|_| {
            format!("no clone of {repo}: git clone --bare https://github.com/{repo} {}", git_dir.display())
        })?;
        for file in files {
            let blob = clone.revparse_single(&format!("{}:{}", file.revision, file.path))?.peel_to_blob()?;
            examples.extend(in_file(file, String::from_utf8_lossy(blob.content()).into_owned())?);
        }
    }
    Ok(examples)
}

/// Leaves out a comment that is now protected, or that is only part of one in the whole file.
fn in_file(file: &LabelledFile, text: String) -> Result<Vec<Example>> {
    let documents = Documents::held(vec![Document::new(&file.path, String::new(), text, Scope::NewComments)]);
    let (document, table) = (documents.get(0), RuleTable::default());
    let Ok(source) = document.new_source() else { return Ok(Vec::new()) };
    let job = Job::new(&documents, &table);
    let inspector = Inspector::new(&job, &document, source);
    let (mut labelled, mut unlabelled) = (Vec::new(), Vec::new());
    for comment in all_comments(source).into_iter().filter(|comment| comment.protection.is_none()) {
        let id = format!("{}:{}:{}", file.revision, file.path, comment.line);
        let mut example = Example { id, comment, label: None, repo: Some(file.repo.clone()) };
        if let Some(accept) = key_of_line(&file.lines, example.comment.line) {
            let rule = key_of_line(&file.rules, example.comment.line).copied();
            let caution = inspector.against_removal(&example.comment, Rule::Restatement, JudgeKind::Builtin);
            let may_go_unseen = matches!(caution, None | Some(Caution::NoPrecedent));
            let accept = serde_json::from_value(accept.split('|').collect())?;
            example.label = Some(Label { accept, rule, may_go_unseen });
            labelled.push(example);
        } else {
            unlabelled.push(example);
        }
    }
    let stride = unlabelled.len().div_ceil(MAX_UNLABELLED_PER_FILE).max(1);
    labelled.extend(unlabelled.into_iter().step_by(stride));
    Ok(labelled)
}

/// Drops each unlabelled comment whose words another example has.
pub fn drop_repeats(examples: &mut Vec<Example>) {
    let labelled = examples.iter().filter(|example| example.label.is_some());
    let mut seen: HashSet<String> = labelled.map(|example| example.comment.body.clone()).collect();
    examples.retain(|example| example.label.is_some() || seen.insert(example.comment.body.clone()));
}

fn key_of_line<Key>(lines_by_key: &BTreeMap<Key, Vec<usize>>, line: usize) -> Option<&Key> {
    lines_by_key.iter().find(|(_, lines)| lines.contains(&line)).map(|(key, _)| key)
}

/// They supply what real commits hold too few of: history, chatter, and reasons that look like either.
pub fn invented() -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for case in cases::tuning()? {
        if case.reaches_a_judge() {
            let label = Label { rule: rule_of_kind(&case.label.kind), accept: case.label.accept, may_go_unseen: true };
            examples.push(Example { id: case.label.id, comment: case.comment, label: Some(label), repo: None });
        }
    }
    Ok(examples)
}

fn rule_of_kind(kind: &str) -> Option<Rule> {
    match kind {
        "restatement" | "paraphrase" | "trailing" => Some(Rule::Restatement),
        "signature-echo" => Some(Rule::DocRestatement),
        "banner" | "numbered-step" => Some(Rule::Banner),
        "commented-out" => Some(Rule::DeadCode),
        "change-note" | "history" | "change-story" | "review-story" | "request-story" => Some(Rule::History),
        "review-talk" | "reader-talk" | "padding" => Some(Rule::Chatter),
        "placeholder" => Some(Rule::Placeholder),
        _ => None,
    }
}
