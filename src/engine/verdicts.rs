//! From a judge's verdict to a fault, or to the reason why the comment stays.

use super::asked::{self, Asked};
use super::outcome::Kept;
use super::steps;
use crate::fix::Action;
use crate::judge::vetting;
use crate::rules::rot::prose::documented_go_name;
use crate::rules::{
    Detail, Fault, JudgeKind, Remedy, Rule, RuleTable, RuleTables, Severity, Verdict, meaning, too_long, wording,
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
}

impl<'a> Standard<'a> {
    pub fn new(tables: &'a dyn RuleTables, task: Option<&'a str>) -> Self {
        Self { tables, task, asked: task.map(Asked::read).unwrap_or_default() }
    }

    /// The rules that this comment is held to. Every judge and every check on a verdict asks here.
    pub fn table_for(&self, comment: &Comment) -> RuleTable {
        let mut table = self.tables.for_path(&comment.path);
        for rule in self.asked.rules_waived(comment) {
            table.set(rule, Severity::Off);
        }
        table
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

    fn fault_of(&self, verdict: &Verdict, comment: &Comment, scope: Scope) -> Result<Fault, Kept> {
        let (is_callers, is_audit) = (verdict.by == JudgeKind::Caller, scope == Scope::AllComments);
        let rule = if is_callers && verdict.action != Action::Keep {
            verdict.rule.unwrap_or(Rule::Restatement)
        } else {
            self.rule_broken(verdict, comment, scope)?
        };
        let remedy = match (verdict.action, is_audit) {
            (Action::Remove, false) => Remedy::Remove,
            (_, false) => Remedy::Rewrite,
            // Old documentation may be published or linted, whatever it adds to the code.
            (Action::Remove, true) if comment.kind == Kind::Doc || documented_go_name(comment).is_some() => {
                return Err(Kept::OldDoc);
            }
            (Action::Remove, true) => Remedy::Delete,
            (_, true) if verdict.rule == Some(Rule::Meaning) => Remedy::Investigate,
            (_, true) => Remedy::Update,
        };
        if (remedy == Remedy::Delete || is_audit && rule.is_about_narration())
            && let Some(contradiction) = meaning::contradiction(comment)
        {
            return if self.table_for(comment).enforces(Rule::Meaning) {
                Ok(contradiction)
            } else {
                Err(Kept::RuleOff(Rule::Meaning))
            };
        }
        let (mut message, mut wording) = (verdict.reason().to_owned(), verdict.text());
        if let Some(flaw) = wording.and_then(|wording| flaw_in(wording, comment, verdict.by)) {
            // The wording is unsound, but the comment is still over its limit, or for a person to audit.
            let still_stands = is_audit && verdict.by != JudgeKind::Builtin
                || rule == Rule::TooLong && too_long::is_over_limit(comment, &self.table_for(comment));
            if !still_stands {
                return Err(Kept::RewriteDropped(flaw));
            }
            (message, wording) = (format!("{message} ({flaw})"), None);
        }
        // An old comment with changed words is never removed, so the verdict can only be advice to its author.
        let only_warns = verdict.only_warns || !is_callers && remedy == Remedy::Remove && comment.earlier.is_some();
        let detail = Detail::Judged { wording: wording.map(str::to_owned), only_warns };
        Ok(Fault { detail, ..Fault::new(rule, remedy, comment, message) })
    }
}

/// One for each of `judged`. `None` is unjudged.
pub fn faults_of(
    judged: &[(&Comment, Option<&Verdict>)],
    standard: &Standard,
    scope: Scope,
) -> Vec<Option<Result<Fault, Kept>>> {
    let fault =
        |(comment, verdict): &(&Comment, Option<&Verdict>)| Some(standard.fault_of((*verdict)?, comment, scope));
    let mut faults: Vec<_> = judged.iter().map(fault).collect();
    if judged.iter().filter_map(|(_, verdict)| *verdict).all(|verdict| verdict.by != JudgeKind::Caller) {
        steps::keep_together(&Vec::from_iter(judged.iter().map(|(comment, _)| *comment)), &mut faults);
    }
    faults
}

/// Why `wording` must not replace the comment, if there is a reason.
fn flaw_in(wording: &str, comment: &Comment, by: JudgeKind) -> Option<String> {
    match by {
        JudgeKind::Caller => None,
        JudgeKind::Builtin => vetting::rewrite_fault(wording, comment, false),
        JudgeKind::Model { .. } if wording.contains(secrets::MASK) || secrets::mask(&comment.text) != comment.text => {
            Some("the rewrite was dropped: the comment holds a value that the judge was not shown".to_owned())
        }
        JudgeKind::Model { had_written_rules } => vetting::rewrite_fault(wording, comment, had_written_rules),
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
