//! What a review reports: findings, and the files that it skipped.

use std::collections::BTreeMap;

use crate::analysis::syntax::{Comment, Skip};
use crate::analysis::text::counted;

#[derive(Debug, Clone)]
pub struct Finding {
    /// From the project's root.
    pub path: String,
    pub line: usize,
    pub end_line: usize,
    /// What to do about it, such as `remove`.
    pub action: &'static str,
    pub reason: String,
    pub help: Option<String>,
    /// The lines around it, starting at `excerpt_line`.
    pub excerpt: String,
    pub excerpt_line: usize,
}

impl Finding {
    pub fn on(comment: &Comment, action: &'static str, reason: &str, help: Option<String>) -> Self {
        Self {
            path: comment.path.clone(),
            line: comment.line,
            end_line: comment.end_line,
            action,
            reason: reason.to_owned(),
            help,
            excerpt: comment.context.excerpt.clone(),
            excerpt_line: comment.context.first_line,
        }
    }

    pub fn message(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        format!("{}: {}{help}", self.action, self.reason)
    }
}

#[derive(Debug, Clone)]
pub struct Skipped {
    pub path: String,
    pub reason: Skip,
}

impl serde::Serialize for Skipped {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({"path": self.path, "reason": self.reason.to_string()}).serialize(serializer)
    }
}

/// "Skipped 3 files: 2 vendored, 1 not UTF-8 (a.py)."
pub fn skipped_summary(skipped: &[Skipped]) -> Option<String> {
    let mut by_reason: BTreeMap<Skip, Vec<&str>> = BTreeMap::new();
    for file in skipped {
        by_reason.entry(file.reason).or_default().push(&file.path);
    }
    let describe = |(reason, paths): (&Skip, &Vec<&str>)| match paths[..] {
        [path] => format!("1 {reason} ({})", crate::analysis::text::escape::printable_line(path)),
        _ => format!("{} {reason}", paths.len()),
    };
    let reasons: Vec<String> = by_reason.iter().map(describe).collect();
    (!skipped.is_empty()).then(|| format!("Skipped {}: {}.", counted(skipped.len(), "file"), reasons.join(", ")))
}
