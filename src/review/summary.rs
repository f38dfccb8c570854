//! A judged branch, told to a program, a person or an agent.

use std::collections::HashMap;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::branch::Branch;
use super::{Fix, ReviewedComment};
use crate::fix::{self, Action, Caution, Refusal, Verdict};
use crate::review::finding::{Finding, skipped_summary};
use crate::syntax::Protection;
use crate::text::counted;
use crate::text::escape::{fenced, printable, printable_line};

#[derive(Debug, Default, Clone, Copy, serde::Serialize)]
pub struct Counts {
    pub keep: usize,
    pub remove: usize,
    pub rewrite: usize,
    pub unjudged: usize,
}

impl Serialize for ReviewedComment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (comment, verdict) = (&self.comment, self.verdict.as_ref());
        let mut fields = serializer.serialize_struct("Judged", 12)?;
        comment.serialize_without_context(&mut fields)?;
        fields.serialize_field("action", verdict.map_or("unjudged", |verdict| verdict.action.name()))?;
        if let Some(reason) = verdict.and_then(|verdict| verdict.reason.as_ref()) {
            fields.serialize_field("reason", reason)?;
        }
        if let Some(rewrite) = verdict.and_then(Verdict::text) {
            fields.serialize_field("rewrite", rewrite)?;
        }
        if let Some(Verdict { rule: Some(rule), severity: Some(severity), .. }) = verdict {
            fields.serialize_field("rule", rule)?;
            fields.serialize_field("severity", severity)?;
        }
        if let Some(caution) = self.caution() {
            fields.serialize_field("advice", &caution.to_string())?;
        }
        fields.end()
    }
}

/// The `Report` of `index.d.ts`.
impl Serialize for Branch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Report", 11)?;
        fields.serialize_field("counts", &self.counts())?;
        fields.serialize_field("comments", &self.review.comments().collect::<Vec<_>>())?;
        fields.serialize_field("lost", &self.upkeep.lost)?;
        fields.serialize_field("stale", &self.upkeep.stale)?;
        fields.serialize_field("base", &self.base)?;
        fields.serialize_field("judge", &self.judge)?;
        fields.serialize_field("protected", &self.left_alone.protected)?;
        fields.serialize_field("unparsed", &self.left_alone.unparsed)?;
        fields.serialize_field("skipped", &self.review.skipped)?;
        fields.serialize_field("failures", &self.problems())?;
        fields.serialize_field("warnings", &self.warnings)?;
        fields.end()
    }
}

impl Branch {
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for reviewed in self.review.comments() {
            *match reviewed.verdict.as_ref().map(|verdict| verdict.action) {
                Some(Action::Keep) => &mut counts.keep,
                Some(Action::Remove) => &mut counts.remove,
                Some(Action::Rewrite) => &mut counts.rewrite,
                None => &mut counts.unjudged,
            } += 1;
        }
        counts
    }

    /// Why comments were left unjudged, each cause once.
    pub fn problems(&self) -> Vec<String> {
        self.effort.problems(self.counts().unjudged)
    }

    /// The faults that are still in the files.
    pub fn findings(&self) -> Vec<Finding> {
        let left = self.review.faulted().filter(|(reviewed, _)| !reviewed.is_fixed);
        left.map(|(reviewed, verdict)| finding(reviewed, verdict)).chain(self.upkeep.findings(&self.review)).collect()
    }

    /// Whether `--fix` has an error to work on. The proof may still refuse it.
    pub fn has_fixable_error(&self) -> bool {
        self.review.faulted().any(|(reviewed, verdict)| {
            let has_fix = verdict.action == Action::Remove || verdict.text().is_some();
            has_fix && verdict.is_error() && verdict.caution.is_none() && !reviewed.is_placeholder()
        })
    }

    /// The counts, then what was not judged.
    pub fn summary(&self) -> String {
        let (counts, left_alone) = (self.counts(), self.left_alone);
        let mut lines = vec![match self.review.comments().count() {
            0 => "No added comments to judge.".to_owned(),
            all => format!(
                "{}: {} kept, {} to remove, {} to rewrite.",
                counted(all, "added comment"),
                counts.keep,
                counts.remove,
                counts.rewrite
            ),
        }];
        let warnings = self.review.faulted().filter(|(_, verdict)| !verdict.is_error()).count();
        if warnings > 0 {
            lines.push(format!("Advice only, which fails no check: {warnings}."));
        }
        lines.extend(self.upkeep.summary());
        if counts.unjudged > 0 {
            lines.push(format!("Not judged ({}):", counts.unjudged));
            for comment in self.review.unjudged() {
                lines.push(printable_line(&format!("  {}:{}", comment.path, comment.line)));
            }
        }
        if left_alone.protected > 0 {
            lines.push(format!("Left {} alone.", counted(left_alone.protected, "protected comment")));
        }
        if left_alone.unparsed > 0 {
            lines.push(format!("Kept {} in code that does not parse.", counted(left_alone.unparsed, "comment")));
        }
        lines.extend(skipped_summary(&self.review.skipped));
        lines.join("\n") + "\n"
    }

    /// The answer of the `judge_comments` tool.
    pub fn for_agent(&self) -> String {
        let mut parts = vec![self.summary().trim_end().to_owned()];
        parts.extend(self.problems().iter().chain(&self.warnings).map(|problem| format!("Warning: {problem}")));
        let files: Vec<String> =
            self.review.prove(&self.project).iter().filter_map(|fix| self.instructions(fix)).collect();
        if !files.is_empty() {
            parts.push("Make these changes with edits that touch only these comments. Line numbers are from before any of them.".to_owned());
        }
        parts.extend(files);
        for finding in self.upkeep.findings(&self.review) {
            parts.push(printable(&format!("{}:{} {}", finding.path, finding.line, finding.message())));
        }
        parts.join("\n\n")
    }

    fn instructions(&self, fix: &Fix) -> Option<String> {
        let file = &self.review.files[fix.file];
        let source = file.source(&self.project).ok()?;
        let refused: HashMap<&str, Refusal> =
            fix.rewritten.refused.iter().map(|(id, refusal)| (id.as_str(), *refusal)).collect();
        let mut parts = vec![format!("## {}", printable_line(&file.path))];
        for (ReviewedComment { comment, .. }, verdict) in file.faulted() {
            let heading =
                format!("{}:{} {}: {}", comment.path, comment.line, verdict.action.name(), comment.first_line());
            let change = match (refused.get(comment.id.as_str()), fix::preview(&source, comment, verdict)) {
                (Some(Refusal::Advice), _) => {
                    let advice = verdict.caution.as_ref().map(Caution::advice).unwrap_or_default();
                    format!("This is only advice: {}.", printable_line(&advice))
                }
                (Some(Refusal::NoText), _) => {
                    "Reword it yourself, keeping only what will still be true and useful in a year.".to_owned()
                }
                (Some(Refusal::Protected(Protection::Placeholder)), _) => {
                    "Write the code that it stands for.".to_owned()
                }
                (Some(Refusal::OnlyWarned), _) => "Delete it if you agree; this is only advice.".to_owned(),
                (Some(refusal), _) => format!("Leave it as it is, because {refusal}."),
                (None, Ok(Some(change))) if change.text.is_empty() => {
                    format!("Delete these lines:\n{}", fenced(&source.text[change.span]))
                }
                (None, Ok(Some(change))) => format!(
                    "Replace these lines:\n{}\nwith:\n{}",
                    fenced(&source.text[change.span]),
                    fenced(&change.text)
                ),
                (None, _) => "It already reads that way.".to_owned(),
            };
            let rule = verdict.rule.map(|rule| format!(" [{}]", rule.name())).unwrap_or_default();
            parts.push(format!("{}\nReason: {}{rule}\n{change}", printable_line(&heading), verdict.reason()));
        }
        Some(parts.join("\n\n"))
    }
}

fn finding(reviewed: &ReviewedComment, verdict: &Verdict) -> Finding {
    if let Some(caution) = &verdict.caution {
        let finding = Finding::on(&reviewed.comment, verdict.action.name(), verdict.reason(), Some(caution.advice()));
        return finding.under(verdict.rule, verdict.severity);
    }
    let help = match (verdict.action, verdict.text(), reviewed.refusal) {
        _ if reviewed.is_placeholder() => "write the code that it stands for, or restore it from git".to_owned(),
        (Action::Rewrite, None, _) => "keep only what will still be true and useful in a year".to_owned(),
        (_, _, Some(refusal)) => format!("not fixed, because {refusal}"),
        (_, Some(text), None) => format!("write instead: {text}"),
        (_, None, None) => "delete the comment".to_owned(),
    };
    Finding::on(&reviewed.comment, verdict.action.name(), verdict.reason(), Some(help))
        .under(verdict.rule, verdict.severity)
}
