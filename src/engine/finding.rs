//! The one shape of what we report.

use super::safety::Caution;
use crate::fix::{Action, Refusal, Revision, Step, growth_above};
use crate::rules::{Detail, Fault, JudgeKind, Location, Remedy, Rule, Severity};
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
    /// Set when the verdict cannot be carried out at all.
    pub refusal: Option<Refusal>,
    /// Why a fix is unsafe, or would be.
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone)]
pub struct Fix {
    /// What it changes by itself. Several fixes of one file are written as the file's review has them.
    pub edits: Vec<Splice>,
    pub safety: Safety,
    /// Whether the file's review has it among its splices.
    pub(super) is_chosen: bool,
    pub(super) step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    Safe,
    /// The finding's caution says why.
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

    /// Its severity in the word that compilers use.
    pub fn level(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// The comment as its fix would write it, with markers.
    pub fn rewritten(&self) -> Option<&str> {
        self.fix.as_ref()?.step.new_text()
    }

    /// Whether its fix is one of those to write: it is safe, or the user asked for unsafe ones too.
    pub fn will_be_fixed(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.is_chosen)
    }

    /// Whether it would take `--unsafe-fixes` to have it fixed.
    pub fn needs_unsafe_fixes(&self) -> bool {
        let is_taken = |caution: &Caution| !caution.may_lose_a_fact();
        self.fix.is_some() && !self.will_be_fixed() && self.caution.as_ref().is_some_and(is_taken)
    }

    /// Whether `--fix --unsafe-fixes` would write its fix.
    pub fn is_fixable_on_request(&self) -> bool {
        self.will_be_fixed() || self.needs_unsafe_fixes()
    }

    /// The built-in judge knows too little to stop an edit that changes anything.
    pub fn stops_an_edit(&self) -> bool {
        let is_by_model = matches!(self.detail.judge(), Some(JudgeKind::Model { .. }));
        let is_heeded = is_by_model || self.refusal == Some(Refusal::NothingLeft);
        self.is_error() && self.needs_author() && is_heeded
    }

    /// We cannot fix it ourselves, but the comment's author could.
    pub fn needs_author(&self) -> bool {
        self.refusal.is_some_and(Refusal::needs_author)
    }

    /// We leave it as it is, and its author should hear of it. A mere doubt waits for `check`.
    pub fn is_worth_telling(&self) -> bool {
        let is_beyond_us = self.needs_author() || self.refusal == Some(Refusal::Unprovable);
        !self.is_a_doubt() && (is_beyond_us || self.caution.is_some() && !self.will_be_fixed())
    }

    /// A rule found it by itself, and there is no fix.
    pub fn needs_no_judge(&self) -> bool {
        self.detail.judge().is_none()
    }

    /// Its judge is not sure that anything is wrong.
    pub fn is_a_doubt(&self) -> bool {
        matches!(self.detail, Detail::Judged { only_warns: true, by: JudgeKind::Builtin, .. })
            && self.refusal != Some(Refusal::OldComment)
    }

    /// A model could give it the wording that it lacks.
    pub fn lacks_wording(&self) -> bool {
        self.detail.judge() == Some(JudgeKind::Builtin) && self.refusal == Some(Refusal::NoText)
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
        let change = match (self.refusal, self.wording()) {
            _ if matches!(self.detail, Detail::Stale { .. }) => {
                return format!("{general}: {}", clip(self.at.first_line(), MAX_QUOTED_CHARS));
            }
            (_, None) if self.action() == Action::Rewrite => return general.to_owned(),
            (Some(refusal), _) if after_fixing => return format!("not fixed, because {refusal}"),
            (_, Some(wording)) => format!("write instead: {wording}"),
            (_, None) => "delete the comment".to_owned(),
        };
        match &self.caution {
            Some(caution) => format!("unsafe, because {caution}; if that does no harm, {change}"),
            None => change,
        }
    }

    /// `None` where there was nothing to write.
    pub fn why_not_fixed(&self) -> Option<String> {
        match (self.refusal, &self.caution) {
            (Some(Refusal::NoText), _) | (None, None) => None,
            (Some(refusal), _) => Some(format!("not fixed, because {refusal}")),
            (None, Some(caution)) => Some(format!("the fix is unsafe, because {caution}")),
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
        let at = Location { span, line, end_line, excerpt, excerpt_line: line, ..self.at.clone() };
        let mut moved = Self { at, ..self.clone() };
        for Splice { span, .. } in moved.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            let move_along = |offset: usize| (offset + start).saturating_sub(self.at.span.start);
            *span = move_along(span.start)..move_along(span.end);
        }
        moved
    }
}
