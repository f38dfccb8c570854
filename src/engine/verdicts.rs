//! From a judge's verdict to a fault, or to the reason why the comment stays.

use super::asked::{self, Asked};
use super::outcome::Kept;
use crate::fix::Action;
use crate::judge::vetting;
use crate::rules::{
    Detail, Fault, JudgeKind, Remedy, Rule, RuleTable, RuleTables, SecondLook, Severity, Verdict, meaning, wording,
};
use crate::syntax::{Comment, Kind, Scope};
use crate::text::secrets;

/// What the project and the user have decided, whichever judge is asked.
#[derive(Clone, Copy)]
pub struct Standard<'a> {
    tables: &'a dyn RuleTables,
    /// The user's words that the agent is acting on.
    pub task: Option<&'a str>,
    asked: Asked,
    /// By the project's written rules.
    always_asked: Asked,
}

impl<'a> Standard<'a> {
    pub fn new(tables: &'a dyn RuleTables, task: Option<&'a str>) -> Self {
        Self { tables, task, asked: task.map(Asked::read).unwrap_or_default(), always_asked: Asked::default() }
    }

    /// A written rule that asks for comments is a standing request.
    #[must_use]
    pub fn under_written_rules(self, rules: &str) -> Self {
        Self { always_asked: Asked::in_written_rules(rules), ..self }
    }

    /// The rules that this comment is held to. Every judge and every check on a verdict asks here.
    pub fn table_for(&self, comment: &Comment) -> RuleTable {
        let mut table = self.tables.for_path(&comment.path);
        // Asking once and for all to document a function does not ask for an essay.
        let standing = self.always_asked.rules_waived(comment).into_iter();
        let standing = standing.filter(|rule| !matches!(rule, Rule::Chatter | Rule::TooLong));
        for rule in self.asked.rules_waived(comment).into_iter().chain(standing) {
            table.set(rule, Severity::Off);
        }
        table
    }

    pub fn asks_for(&self, comment: &Comment) -> bool {
        self.asked.rules_waived(comment).contains(&Rule::Restatement)
            || self.task.is_some_and(|task| asked::dictates(task, comment))
    }

    pub fn builtin_verdict(&self, comment: &Comment) -> Verdict {
        wording::judge(comment, &self.table_for(comment))
    }

    /// The rule under which `verdict` faults the comment, unless the judge, the user or the settings let it stay.
    pub fn rule_broken(&self, verdict: &Verdict, comment: &Comment, scope: Scope) -> Result<Rule, Kept> {
        if verdict.action == Action::Keep {
            return Err(Kept::ByJudge(verdict.reason().to_owned()));
        }
        if self.task.is_some_and(|task| asked::dictates(task, comment)) {
            return Err(Kept::Dictated);
        }
        let (table, is_audit) = (self.table_for(comment), scope == Scope::AllComments);
        let rule = match verdict.rule {
            Some(Rule::Placeholder) => return Err(Kept::StandsForCode),
            Some(rule) if rule.is_about_wording() => rule,
            _ if is_audit && verdict.action == Action::Rewrite => Rule::Meaning,
            _ => likely_rule(verdict.action, comment, &table),
        };
        let only_restates_docs =
            rule == Rule::Restatement && comment.kind == Kind::Doc && verdict.action == Action::Remove;
        let rule = if only_restates_docs { Rule::DocRestatement } else { rule };
        match table.enforces(rule) {
            true => Ok(rule),
            false if self.tables.for_path(&comment.path).enforces(rule) => Err(Kept::AskedFor),
            false => Err(Kept::RuleOff(rule)),
        }
    }

    pub fn fault_of(&self, verdict: &Verdict, comment: &Comment, scope: Scope) -> Result<Fault, Kept> {
        let (is_callers, is_audit) = (verdict.by == JudgeKind::Caller, scope == Scope::AllComments);
        let rule = if is_callers && verdict.action != Action::Keep {
            verdict.rule.unwrap_or(Rule::Restatement)
        } else {
            self.rule_broken(verdict, comment, scope)?
        };
        let remedy = match verdict.action {
            Action::Remove => Remedy::Remove,
            _ if is_audit && verdict.rule == Some(Rule::Meaning) => Remedy::Investigate,
            _ => Remedy::Rewrite,
        };
        if is_audit
            && (remedy == Remedy::Remove || rule.is_about_narration())
            && let Some(contradiction) = meaning::contradiction(comment)
        {
            return if self.table_for(comment).enforces(Rule::Meaning) {
                Ok(contradiction)
            } else {
                Err(Kept::RuleOff(Rule::Meaning))
            };
        }
        let is_masked = |wording: &str| wording.contains(secrets::MASK) || secrets::mask(&comment.text) != comment.text;
        let flaw = verdict.text().and_then(|wording| flaw_in(wording, comment, verdict));
        // A model's words for a comment that it saw masked would lose the value, or write the mask into the file.
        let wording = verdict.text().filter(|wording| match verdict.by {
            JudgeKind::Model { .. } => !is_masked(wording),
            JudgeKind::Builtin => flaw.is_none(),
            JudgeKind::Caller => true,
        });
        // An old comment with changed words is never removed, so the verdict can only be advice to its author.
        let only_warns = verdict.only_warns || !is_callers && remedy == Remedy::Remove && comment.earlier.is_some();
        let detail = Detail::Judged { by: verdict.by, wording: wording.map(str::to_owned), flaw, only_warns };
        Ok(Fault { detail, ..Fault::new(rule, remedy, comment, verdict.reason()) })
    }
}

fn flaw_in(wording: &str, comment: &Comment, verdict: &Verdict) -> Option<String> {
    let has_rules = verdict.by.had_written_rules();
    let vetted = || vetting::rewrite_fault(wording, comment, has_rules);
    match (verdict.by, &verdict.second_look) {
        (JudgeKind::Caller, _) => None,
        (JudgeKind::Builtin, _) | (_, SecondLook::Passed) => vetted(),
        (_, SecondLook::Lost(what)) => Some(format!("a second look found a loss: {}", what.trim_end_matches('.'))),
        (_, SecondLook::NotTaken) => vetted().or_else(|| {
            let is_due = vetting::needs_second_look(wording, comment);
            is_due.then(|| "no second look could confirm that the new wording loses nothing".to_owned())
        }),
    }
}

/// For a verdict that names no rule. It is meant to be acted on, so a rule that only warns is not chosen.
fn likely_rule(action: Action, comment: &Comment, table: &RuleTable) -> Rule {
    let by_style = RuleTable::new(table.style);
    if *table != by_style
        && let Some(rule) = wording::judge(comment, &by_style).rule
        && !table.enforces(rule)
    {
        return rule;
    }
    match wording::judge(comment, table).rule {
        Some(rule) if table.severity(rule) == Severity::Error => rule,
        _ if action == Action::Remove => Rule::Restatement,
        _ if table.severity(Rule::Chatter) == Severity::Error => Rule::Chatter,
        _ => Rule::History,
    }
}
