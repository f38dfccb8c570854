//! The log that the `log` setting asks for: one JSON line for each edit or branch judged.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::fix::{Rule, Severity, Verdict};
use crate::syntax::Comment;
use crate::system::failure::{Failure, Result};
use crate::system::files;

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
    /// `opencode`, `claude`, `codex` or `check`.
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
}

impl LoggedComment {
    pub fn new(comment: &Comment, verdict: Option<&Verdict>) -> Self {
        Self {
            path: comment.path.clone(),
            line: comment.line,
            text: crate::text::secrets::mask(&comment.text),
            action: verdict.map_or("unjudged", |verdict| verdict.action.name()).to_owned(),
            reason: verdict.and_then(|verdict| verdict.reason.clone()),
            rewrite: verdict.and_then(Verdict::text).map(str::to_owned),
            rule: verdict.and_then(|verdict| verdict.rule),
            severity: verdict.and_then(|verdict| verdict.severity),
            applied: false,
            refused: None,
        }
    }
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
