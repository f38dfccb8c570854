//! The log that the `log` setting asks for: one JSON line for each edit or branch judged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fixing::Fixed;
use crate::engine::{Finding, Review};
use crate::rules::{Rule, Severity};
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::secrets::mask;

pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// Every comment could stay.
    #[default]
    Passed,
    Amended,
    Rejected,
    /// Written as sent, with the verdicts given as advice.
    Suggested,
    /// The judge failed.
    Unjudged,
    /// A whole branch.
    Reviewed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub version: u32,
    pub time: String,
    /// A host's name, or `check`.
    pub host: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    pub outcome: Ending,
    pub judge: String,
    pub model_calls: usize,
    pub latency_ms: f64,
    /// In US dollars, when the back end reports it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<RulesFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub comments: Vec<LoggedComment>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RulesFile {
    pub file: String,
    pub bytes: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LoggedComment {
    pub path: String,
    pub line: usize,
    pub text: String,
    /// `keep`, `remove`, `rewrite` or `unjudged`.
    pub action: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(default)]
    pub applied: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// Why its fix is unsafe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caution: Option<String>,
}

/// The comments that were for a judge or a rule to decide on. `is_applied` says whether a file's safe fixes were written.
pub fn comments_of(review: &Review, is_applied: impl Fn(usize) -> bool) -> Vec<LoggedComment> {
    let mut logged = Vec::new();
    for (index, file) in review.files.iter().enumerate() {
        for judged in file.comments.iter().filter(|judged| judged.outcome.was_open()) {
            let finding = file.finding_on(judged);
            logged.push(LoggedComment {
                path: judged.comment.path.clone(),
                line: judged.comment.line,
                text: mask(&judged.comment.text),
                action: judged.action(finding),
                reason: judged.reason(finding),
                rewrite: finding.and_then(Finding::wording).map(str::to_owned),
                rule: finding.map(|finding| finding.rule),
                severity: finding.map(|finding| finding.severity),
                applied: finding.is_some_and(Finding::will_be_fixed) && is_applied(index),
                caution: finding.and_then(|finding| Some(finding.caution.as_ref()?.to_string())),
                refused: finding
                    .and_then(|finding| finding.refusal)
                    .filter(|_| review.is_proved)
                    .map(|why| why.to_string()),
            });
        }
    }
    logged
}

impl Record {
    pub fn append_to(&self, path: &Path) -> Result<()> {
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
            files::append_lines(path, &(serde_json::to_string(self)? + "\n"))
        };
        write().map_err(|error| Failure::file("write the log", path, error).help("check the `log` setting"))
    }
}

/// The record of a `check` or an `audit`. It holds the verdicts as they were given, and waits for the fixes.
pub struct PendingRecord {
    path: PathBuf,
    record: Record,
}

impl PendingRecord {
    pub fn new(path: &Path, review: &Review, record: Record) -> Self {
        let record = Record { outcome: Ending::Reviewed, comments: comments_of(review, |_| false), ..record };
        Self { path: path.to_owned(), record }
    }

    /// `fixed` is what was written of `review`, whose fixes a person may have chosen since.
    pub fn append(mut self, review: &Review, fixed: Option<&Fixed>) -> Result<()> {
        let files = fixed.iter().flat_map(|fixed| fixed.revisions.keys()).map(|&index| &review.files[index]);
        let findings = files.flat_map(|file| &file.findings).filter(|finding| finding.will_be_fixed());
        let written: HashSet<_> = findings.map(|Finding { at, .. }| (&at.path, at.line, mask(&at.comment))).collect();
        for comment in &mut self.record.comments {
            comment.applied = written.contains(&(&comment.path, comment.line, comment.text.clone()));
        }
        self.record.append_to(&self.path)
    }
}
