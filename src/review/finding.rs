//! What a review reports: findings, and the files that it skipped.

use std::collections::BTreeMap;

use crate::fix::{Revision, Rule, Severity, growth_above};
use crate::syntax::{Comment, Skip};
use crate::text::counted;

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
    /// An audit's checks for rot have none.
    pub rule: Option<Rule>,
    pub severity: Severity,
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
            rule: None,
            severity: Severity::Error,
            excerpt: comment.context.excerpt.clone(),
            excerpt_line: comment.context.first_line,
        }
    }

    #[must_use]
    pub fn under(self, rule: Option<Rule>, severity: Option<Severity>) -> Self {
        Self { rule, severity: severity.unwrap_or(self.severity), ..self }
    }

    /// To its lines once `revisions` of its file are made.
    pub fn move_below(&mut self, revisions: &[Revision]) {
        let growth = growth_above(revisions.iter(), self.line);
        for line in [&mut self.line, &mut self.end_line, &mut self.excerpt_line] {
            *line = line.saturating_add_signed(growth);
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// "history (error)".
    pub fn rule_and_severity(&self) -> Option<String> {
        Some(format!("{} ({})", self.rule?.name(), self.severity.name()))
    }

    pub fn message(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        let rule = self.rule_and_severity().map(|rule| format!("\nrule: {rule}")).unwrap_or_default();
        format!("{}: {}{help}{rule}", self.action, self.reason)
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
        [path] => format!("1 {reason} ({})", crate::text::escape::printable_line(path)),
        _ => format!("{} {reason}", paths.len()),
    };
    let reasons: Vec<String> = by_reason.iter().map(describe).collect();
    (!skipped.is_empty()).then(|| format!("Skipped {}: {}.", counted(skipped.len(), "file"), reasons.join(", ")))
}
