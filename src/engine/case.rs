//! One fault's fix, safety and severity.

use super::job::Job;
use super::resolve::Evidence;
use super::safety::{Caution, Inspector};
use crate::fix::{Action, Refusal, Step};
use crate::rules::{Detail, Fault, JudgeKind, Remedy, RuleTable, Severity};
use crate::syntax::{Comment, Source};

/// A fault on its way to becoming a finding.
pub struct Case {
    /// An index into the file's comments.
    pub comment: usize,
    pub fault: Fault,
    /// `Ok(None)` where there is nothing to carry out.
    pub step: Result<Option<Step>, Refusal>,
    pub caution: Option<Caution>,
}

impl Case {
    pub fn new(comment: usize, fault: Fault) -> Self {
        Self { comment, fault, step: Ok(None), caution: None }
    }

    /// The judge that wants the comment removed or reworded, if one does.
    pub fn judge(&self) -> Option<JudgeKind> {
        self.fault.detail.judge().filter(|_| self.fault.remedy != Remedy::Investigate)
    }

    pub fn is_removal(&self) -> bool {
        self.fault.remedy.action() == Action::Remove
    }

    fn only_warns(&self) -> bool {
        matches!(self.fault.detail, Detail::Judged { only_warns: true, .. })
    }

    pub fn plan(
        &mut self,
        source: &Source,
        comment: &Comment,
        table: &RuleTable,
        inspector: &Inspector,
        evidence: &Evidence,
    ) {
        let Some(by) = self.judge() else {
            self.step = comment.protection.map_or(Ok(None), |protection| Err(Refusal::Protected(protection)));
            return;
        };
        let (rule, wording) = (self.fault.rule, self.fault.detail.wording());
        self.step = match self.is_removal() {
            false => Step::rewrite(source, comment, wording),
            true => match Step::removal(source, comment) {
                Err(refusal @ (Refusal::Protected(_) | Refusal::OldComment)) => Err(refusal),
                _ if self.only_warns() || table.severity(rule) == Severity::Warn => Err(Refusal::OnlyWarned),
                removal => removal.map(Some),
            },
        };
        let new_text = self.step.as_ref().ok().and_then(|step| step.as_ref()?.new_text());
        self.caution = match (&self.fault.detail, wording.zip(new_text)) {
            _ if by == JudgeKind::Caller => None,
            _ if self.is_removal() => inspector.against_removal(comment, rule, by),
            (Detail::Judged { flaw: Some(flaw), .. }, Some(_)) => Some(Caution::Unsound(flaw.clone())),
            (_, Some((wording, new_text))) => inspector.against_rewrite(comment, wording, new_text, by),
            (_, None) => None,
        };
        self.caution = self.caution.take().or_else(|| evidence.dependents.get(&comment.span.start).cloned());
        if let Some(refusal) = evidence.refusals.get(&comment.span.start) {
            self.step = Err(*refusal);
        }
    }

    /// For a comment that only its author can mend.
    pub fn banned(comment: usize, fault: Fault) -> Self {
        Self { step: Err(Refusal::Banned), ..Self::new(comment, fault) }
    }

    pub fn planned_step(&self) -> Option<&Step> {
        self.step.as_ref().ok()?.as_ref()
    }

    pub fn is_chosen(&self, job: &Job) -> bool {
        let is_taken = |caution: &Caution| job.takes_unsafe_fixes && !caution.may_lose_a_fact();
        self.planned_step().is_some() && self.caution.as_ref().is_none_or(is_taken)
    }

    pub fn severity(&self, table: &RuleTable) -> Severity {
        let may_be_needed = self.caution.as_ref().is_some_and(Caution::may_excuse_the_comment);
        let has_safe_fix = self.planned_step().is_some() && self.caution.is_none();
        let is_unmended =
            self.judge() == Some(JudgeKind::Builtin) && !has_safe_fix && self.step != Err(Refusal::NothingLeft);
        let is_lowered = (may_be_needed || is_unmended) && !table.is_firm(self.fault.rule);
        if is_lowered || self.only_warns() { Severity::Warn } else { table.severity(self.fault.rule) }
    }
}
