//! Labelled comments: the real ones, read from clones, and the invented cases.

use std::collections::BTreeMap;
use std::path::Path;

use comment_judge::features::eval::cases;
use comment_judge::fix::Action;
use comment_judge::rules::Rule;
use comment_judge::syntax::{Comment, Policy, Source, all_comments};
use serde::Deserialize;

use crate::Result;

pub struct Example {
    pub comment: Comment,
    /// Best first.
    pub accept: Vec<Action>,
    pub rule: Option<Rule>,
    /// `None` for an invented case.
    pub repo: Option<String>,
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
    let Ok(source) = Source::parse(&file.path, text, &Policy::default()) else { return Ok(Vec::new()) };
    let mut examples = Vec::new();
    for comment in all_comments(&source) {
        let Some(accept) = key_of_line(&file.lines, comment.line) else { continue };
        if comment.protection.is_some() {
            continue;
        }
        examples.push(Example {
            accept: serde_json::from_value(accept.split('|').collect())?,
            rule: key_of_line(&file.rules, comment.line).copied(),
            repo: Some(file.repo.clone()),
            comment,
        });
    }
    Ok(examples)
}

fn key_of_line<Key>(lines_by_key: &BTreeMap<Key, Vec<usize>>, line: usize) -> Option<&Key> {
    lines_by_key.iter().find(|(_, lines)| lines.contains(&line)).map(|(key, _)| key)
}

/// They supply what real commits hold too few of: history, chatter, and reasons that look like either.
pub fn invented() -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for case in cases::tuning()? {
        if case.reaches_a_judge() {
            let rule = rule_of_kind(&case.label.kind);
            examples.push(Example { comment: case.comment, accept: case.label.accept, rule, repo: None });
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
