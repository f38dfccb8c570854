//! A judged branch, told to a program, a person or an agent.

use std::collections::HashMap;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::branch::{File, Fix, Review};
use crate::analysis::rewrite::{self, Action, Refusal, Verdict};
use crate::analysis::syntax::Comment;
use crate::analysis::text::counted;
use crate::analysis::text::escape::{fenced, printable_line};
use crate::review::finding::{Finding, skipped_summary};

#[derive(Debug, Default, Clone, Copy, serde::Serialize)]
pub struct Counts {
    pub keep: usize,
    pub remove: usize,
    pub rewrite: usize,
    pub unjudged: usize,
}

struct Judged<'a>(&'a Comment, Option<&'a Verdict>);

impl Serialize for Judged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(comment, verdict) = self;
        let mut fields = serializer.serialize_struct("Judged", 12)?;
        comment.serialize_without_context(&mut fields)?;
        fields.serialize_field("action", verdict.map_or("unjudged", |verdict| verdict.action.name()))?;
        if let Some(reason) = verdict.and_then(|verdict| verdict.reason.as_ref()) {
            fields.serialize_field("reason", reason)?;
        }
        if let Some(rewrite) = verdict.and_then(Verdict::text) {
            fields.serialize_field("rewrite", rewrite)?;
        }
        fields.end()
    }
}

/// The `Report` of `index.d.ts`.
impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Report", 9)?;
        fields.serialize_field("counts", &self.counts())?;
        fields.serialize_field(
            "comments",
            &self.judged().map(|(comment, verdict)| Judged(comment, verdict)).collect::<Vec<_>>(),
        )?;
        fields.serialize_field("base", &self.branch.base)?;
        fields.serialize_field("judge", &self.judge)?;
        fields.serialize_field("protected", &self.branch.protected)?;
        fields.serialize_field("unparsed", &self.branch.unparsed)?;
        fields.serialize_field("skipped", &self.branch.skipped)?;
        fields.serialize_field("failures", &self.problems())?;
        fields.serialize_field("warnings", &self.warnings)?;
        fields.end()
    }
}

impl Review {
    pub fn judged(&self) -> impl Iterator<Item = (&Comment, Option<&Verdict>)> {
        self.branch.files.iter().flat_map(File::judged)
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for (_, verdict) in self.judged() {
            *match verdict.map(|verdict| verdict.action) {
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
        self.ruling.effort.problems(self.counts().unjudged)
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.branch
            .files
            .iter()
            .flat_map(File::faulted)
            .map(|(comment, verdict)| finding(comment, verdict, None))
            .collect()
    }

    /// The counts, then what was not judged.
    pub fn summary(&self) -> String {
        let (counts, branch) = (self.counts(), &self.branch);
        let mut lines = vec![match branch.comment_count() {
            0 => "No added comments to judge.".to_owned(),
            all => format!(
                "{}: {} kept, {} to remove, {} to rewrite.",
                counted(all, "added comment"),
                counts.keep,
                counts.remove,
                counts.rewrite
            ),
        }];
        if counts.unjudged > 0 {
            lines.push(format!("Not judged ({}):", counts.unjudged));
            let unjudged = self.judged().filter(|(_, verdict)| verdict.is_none());
            lines.extend(unjudged.map(|(comment, _)| printable_line(&format!("  {}:{}", comment.path, comment.line))));
        }
        lines.extend(
            (branch.protected > 0).then(|| format!("Left {} alone.", counted(branch.protected, "protected comment"))),
        );
        lines.extend(
            (branch.unparsed > 0)
                .then(|| format!("Kept {} in code that does not parse.", counted(branch.unparsed, "comment"))),
        );
        lines.extend(skipped_summary(&branch.skipped));
        lines.join("\n") + "\n"
    }

    /// The answer of the `judge_comments` tool.
    pub fn for_agent(&self) -> String {
        let mut parts = vec![self.summary().trim_end().to_owned()];
        parts.extend(self.problems().iter().chain(&self.warnings).map(|problem| format!("Warning: {problem}")));
        let files = self.fixes(|fix| instructions(&fix));
        if !files.is_empty() {
            parts.push("Make these changes with edits that touch only these comments. Line numbers are from before any of them.".to_owned());
        }
        parts.extend(files);
        parts.join("\n\n")
    }
}

/// `refusal` says why a fix was not made.
pub fn finding(comment: &Comment, verdict: &Verdict, refusal: Option<Refusal>) -> Finding {
    let help = match (verdict.action, verdict.text(), refusal) {
        (Action::Rewrite, None, _) => "keep only what will still be true and useful in a year".to_owned(),
        (_, _, Some(refusal)) => format!("not fixed, because {refusal}"),
        (_, Some(text), None) => format!("write instead: {text}"),
        (_, None, None) => "delete the comment".to_owned(),
    };
    Finding::on(comment, verdict.action.name(), verdict.reason(), Some(help))
}

fn instructions(fix: &Fix) -> String {
    let refused: HashMap<&str, Refusal> =
        fix.outcome.refused.iter().map(|(id, refusal)| (id.as_str(), *refusal)).collect();
    let mut parts = vec![format!("## {}", printable_line(&fix.file.path))];
    for (comment, verdict) in fix.file.faulted() {
        let heading = format!("{}:{} {}: {}", comment.path, comment.line, verdict.action.name(), comment.first_line());
        let change = match (refused.get(comment.id.as_str()), rewrite::preview(&fix.source, comment, verdict)) {
            (Some(Refusal::NoText), _) => {
                "Reword it yourself, keeping only what will still be true and useful in a year.".to_owned()
            }
            (Some(refusal), _) => format!("Leave it as it is, because {refusal}."),
            (None, Ok(Some(change))) if change.text.is_empty() => {
                format!("Delete these lines:\n{}", fenced(&fix.source.text[change.span]))
            }
            (None, Ok(Some(change))) => format!(
                "Replace these lines:\n{}\nwith:\n{}",
                fenced(&fix.source.text[change.span]),
                fenced(&change.text)
            ),
            (None, _) => "It already reads that way.".to_owned(),
        };
        parts.push(format!("{}\nReason: {}\n{change}", printable_line(&heading), verdict.reason()));
    }
    parts.join("\n\n")
}
