//! A judged branch, told to a program, a person or an agent.

use super::Checked;
use crate::engine::{Finding, Outcome};
use crate::fix::Refusal;
use crate::report::json::BranchJson;
use crate::report::{Report, skipped};
use crate::rules::Remedy;
use crate::syntax::Protection;
use crate::text::counted;
use crate::text::escape::{fenced, printable, printable_line};

impl Checked<'_> {
    /// Why the run is not whole, each cause once.
    pub fn problems(&self) -> Vec<String> {
        self.effort.problems(self.review.counts().unjudged)
    }

    pub fn report(&self) -> Report<'_> {
        Report {
            findings: self.review.findings().chain(&self.review.on_old_comments).collect(),
            is_after_fixing: false,
        }
    }

    /// The review must list its comments.
    pub fn to_json(&self) -> BranchJson {
        BranchJson::new(&self.review, self.branch.base.as_deref(), &self.judge, self.problems(), self.warnings.clone())
    }

    /// Whether `--fix` has an error to work on. The proof may still refuse it.
    pub fn has_fixable_error(&self) -> bool {
        self.review.findings().any(|finding| finding.is_error() && finding.will_be_fixed())
    }

    /// The counts, then what was not judged.
    pub fn summary(&self) -> String {
        let counts = self.review.counts();
        let mut lines = vec![match counts.open() {
            0 => "No added comments to judge.".to_owned(),
            all => format!(
                "{}: {} kept, {} to remove, {} to rewrite.",
                counted(all, "added comment"),
                counts.keep,
                counts.remove,
                counts.rewrite
            ),
        }];
        if let warnings @ 1.. = self.review.findings().filter(|finding| !finding.is_error()).count() {
            lines.push(format!("Advice only, which fails no check: {warnings}."));
        }
        lines.extend(self.report().unsafe_fixes_left());
        if !self.review.on_old_comments.is_empty() {
            let lost = self.review.on_old_comments.iter().filter(|finding| finding.remedy == Remedy::Restore).count();
            lines.push(format!("Old comments: {lost} lost, {} stale.", self.review.on_old_comments.len() - lost));
        }
        if counts.unjudged > 0 {
            lines.push(format!("Not judged ({}):", counts.unjudged));
            for (judged, _) in self.review.comments().filter(|(judged, _)| judged.outcome == Outcome::Unjudged) {
                lines.push(printable_line(&format!("  {}:{}", judged.comment.path, judged.comment.line)));
            }
        }
        if counts.protected > 0 {
            lines.push(format!("Left {} alone.", counted(counts.protected, "protected comment")));
        }
        if counts.unparsed > 0 {
            lines.push(format!("Kept {} in code that does not parse.", counted(counts.unparsed, "comment")));
        }
        lines.extend(skipped::summary(&self.review));
        lines.join("\n") + "\n"
    }

    /// The answer of the `judge_comments` tool.
    pub fn for_agent(&self) -> String {
        let mut parts = vec![self.summary().trim_end().to_owned()];
        parts.extend(self.problems().iter().chain(&self.warnings).map(|problem| format!("Warning: {problem}")));
        if self.review.findings().next().is_some() {
            parts.push("Make these changes with edits that touch only these comments. Line numbers are from before any of them.".to_owned());
        }
        for (index, file) in self.review.files.iter().enumerate().filter(|(_, file)| !file.findings.is_empty()) {
            let text = &self.documents.get(index).after;
            if file.is_of(text) {
                parts.push(format!("## {}", printable_line(&file.path)));
                parts.extend(file.findings.iter().map(|finding| instruction(finding, text)));
            }
        }
        let report = self.report();
        for finding in &self.review.on_old_comments {
            parts.push(printable(&format!("{}:{} {}", finding.at.path, finding.at.line, report.message(finding))));
        }
        parts.join("\n\n")
    }
}

fn instruction(finding: &Finding, text: &str) -> String {
    let Finding { at, remedy, message, rule, .. } = finding;
    let change = match (finding.refusal, finding.fix.as_ref().and_then(|fix| fix.edits.first())) {
        (Some(Refusal::NoText), _) => {
            "Reword it yourself, keeping only what will still be true and useful in a year.".to_owned()
        }
        (Some(Refusal::Protected(Protection::Placeholder)), _) => "Write the code that it stands for.".to_owned(),
        (Some(Refusal::Banned), _) | (None, None) if !rule.is_about_wording() => {
            format!("Do this: {}.", rule.definition().help)
        }
        (Some(Refusal::OnlyWarned), _) => "Delete it if you agree; this is only advice.".to_owned(),
        (Some(refusal), _) => format!("Leave it as it is, because {refusal}."),
        (None, Some(edit)) if edit.text.is_empty() => {
            format!("Delete these lines:\n{}", fenced(&text[edit.span.clone()]))
        }
        (None, Some(edit)) => {
            format!("Replace these lines:\n{}\nwith:\n{}", fenced(&text[edit.span.clone()]), fenced(&edit.text))
        }
        (None, None) => "It already reads that way.".to_owned(),
    };
    let heading = printable_line(&format!("{}:{} {remedy}: {}", at.path, at.line, at.first_line()));
    let caution = finding.caution.iter().map(|caution| format!("Unsafe, because {caution}. Decide for yourself."));
    let lines = [heading, format!("Reason: {message} [{}]", rule.name())].into_iter();
    Vec::from_iter(lines.chain(caution.map(|line| printable_line(&line))).chain([change])).join("\n")
}
