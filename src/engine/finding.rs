//! The one shape of what we report.

use crate::fix::{Action, Caution, Refusal, Revision, Step, growth_above};
use crate::rules::{Detail, Fault, Location, Remedy, Rule, Severity};
use crate::text::clip;
use crate::text::lines::Lines;
use crate::text::splice::Splice;

const MAX_QUOTED_CHARS: usize = 600;

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub remedy: Remedy,
    pub message: String,
    pub at: Location,
    pub detail: Detail,
    pub fix: Option<Fix>,
    /// Why we do not fix it ourselves, where a judge wanted it fixed.
    pub refusal: Option<Refusal>,
    /// What may need the comment as it is.
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone)]
pub struct Fix {
    /// What it changes by itself. Several fixes of one file are written as the file's review has them.
    pub edits: Vec<Splice>,
    pub safety: Safety,
    pub(super) step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    Safe,
    /// The finding's caution says why. It is never written unseen.
    Unsafe,
}

impl Finding {
    pub(super) fn new(fault: Fault, severity: Severity) -> Self {
        let Fault { rule, remedy, message, at, detail } = fault;
        Self { rule, severity, remedy, message, at, detail, fix: None, refusal: None, caution: None }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe)
    }

    /// We cannot fix it ourselves, but the comment's author could.
    pub fn needs_author(&self) -> bool {
        self.refusal.is_some_and(Refusal::needs_author)
    }

    /// We leave it as it is, and its author should hear of it.
    pub fn is_left_to_author(&self) -> bool {
        self.needs_author() || self.caution.is_some()
    }

    pub fn action(&self) -> Action {
        self.remedy.action()
    }

    pub fn wording(&self) -> Option<&str> {
        self.detail.wording()
    }

    /// What to do about it. `after_fixing` says that the safe fixes of its run were just written.
    pub fn help(&self, after_fixing: bool) -> String {
        let general = self.rule.definition().help;
        match (&self.caution, self.refusal, self.wording()) {
            (Some(caution), ..) => caution.advice(),
            _ if matches!(self.detail, Detail::Stale { .. }) => {
                format!("{general}: {}", clip(self.at.first_line(), MAX_QUOTED_CHARS))
            }
            (_, _, None) if self.action() == Action::Rewrite => general.to_owned(),
            (_, Some(refusal), _) if after_fixing => format!("not fixed, because {refusal}"),
            (_, _, Some(wording)) => format!("write instead: {wording}"),
            (_, _, None) => "delete the comment".to_owned(),
        }
    }

    /// The same finding in `text`, which is its file once `revisions` are made.
    #[must_use]
    pub fn moved_by(&self, revisions: &[Revision], text: &str, lines: &Lines) -> Self {
        let growth = growth_above(revisions.iter(), self.at.line);
        let [line, end_line] = [self.at.line, self.at.end_line].map(|line| line.saturating_add_signed(growth));
        let shown = line.saturating_sub(1)..lines.count().min(end_line + 1);
        let excerpt = shown.map(|line| lines.text(text, line)).collect::<Vec<_>>().join("\n");
        let start = lines.start(line.saturating_sub(1)) + self.at.column;
        let span = start..start + self.at.span.len();
        Self { at: Location { span, line, end_line, excerpt, excerpt_line: line, ..self.at.clone() }, ..self.clone() }
    }
}
