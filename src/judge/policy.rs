//! What the project and the user have decided, whichever judge is asked.

use super::asked::{self, Asked};
use super::builtin::{self, Standard};
use crate::fix::{Action, Rule, Severity, Verdict};
use crate::project::settings::{RuleScopes, RuleTable, Settings, Style};
use crate::syntax::{Comment, Kind, Protection};

const DICTATED: &str = "the user's prompt asked for this comment";
const ASKED_FOR: &str = "the user asked for such comments";

/// What a judge knows besides the comments.
#[derive(Debug, Clone, Copy)]
pub struct Brief<'a> {
    /// The user's words that the agent is acting on.
    pub(super) task: Option<&'a str>,
    /// The repository's written rules.
    pub(super) rules: Option<&'a str>,
    pub(super) scopes: &'a RuleScopes,
    asked: Asked,
}

impl Default for Brief<'_> {
    fn default() -> Self {
        static STANDARD: RuleScopes = RuleScopes::NONE;
        Self { task: None, rules: None, scopes: &STANDARD, asked: Asked::default() }
    }
}

impl<'a> Brief<'a> {
    pub fn new(settings: &'a Settings, task: Option<&'a str>, rules: Option<&'a str>) -> Self {
        Self { task, rules, scopes: &settings.rules, asked: task.map(Asked::read).unwrap_or_default() }
    }

    /// The rules that this comment is held to. Every judge and every check on a verdict asks here.
    pub fn table_for(&self, comment: &Comment) -> RuleTable {
        let mut table = self.scopes.for_path(&comment.path);
        for rule in self.asked.rules_waived(comment) {
            table.set(rule, Severity::Off);
        }
        table
    }
}

/// The verdict on a comment that no judge may see.
pub fn settle(comment: &Comment, brief: Brief) -> Option<Verdict> {
    let protection = comment.protection?;
    let verdict = Verdict::new(&comment.id, Action::Keep, protection.to_string());
    let severity = brief.table_for(comment).severity(Rule::Placeholder);
    if protection != Protection::Placeholder || severity == Severity::Off {
        return Some(verdict);
    }
    Some(Verdict { action: Action::Rewrite, rule: Some(Rule::Placeholder), severity: Some(severity), ..verdict })
}

/// Gives a judge's verdict its rule and severity, or drops it where that rule is off.
pub fn grade(verdict: Verdict, comment: &Comment, brief: Brief) -> Verdict {
    if verdict.action == Action::Keep {
        return Verdict { rule: None, ..verdict };
    }
    let keep = |reason: &str| Verdict::new(&verdict.id, Action::Keep, reason);
    if brief.task.is_some_and(|task| asked::dictates(task, comment)) {
        return keep(DICTATED);
    }
    let table = brief.table_for(comment);
    let rule = match verdict.rule {
        Some(Rule::Placeholder) => return keep("it stands in for code"),
        None | Some(Rule::LostReason | Rule::Stale) => likely_rule(verdict.action, comment, &table),
        Some(rule) => rule,
    };
    let only_restates_docs = rule == Rule::Restatement && comment.kind == Kind::Doc && verdict.action == Action::Remove;
    let rule = if only_restates_docs { Rule::DocRestatement } else { rule };
    match table.severity(rule) {
        Severity::Off if brief.scopes.for_path(&comment.path).severity(rule) != Severity::Off => keep(ASKED_FOR),
        Severity::Off => keep(&format!("the rule `{}` is off", rule.name())),
        severity => Verdict { rule: Some(rule), severity: verdict.severity.or(Some(severity)), ..verdict },
    }
}

/// Whether the comment would have been faulted, had the user not asked for it.
pub fn honours_request(verdict: &Verdict) -> bool {
    verdict.action == Action::Keep && [DICTATED, ASKED_FOR].contains(&verdict.reason())
}

/// For a verdict that names no rule. It is meant to be acted on, so a rule that only warns is not chosen.
fn likely_rule(action: Action, comment: &Comment, table: &RuleTable) -> Rule {
    let by_style = RuleTable::new(table.style);
    if *table != by_style
        && let Some(rule) = builtin::judge(comment, &standard(&by_style)).rule
        && table.severity(rule) == Severity::Off
    {
        return rule;
    }
    let own = builtin::judge(comment, &standard(table));
    match own.rule {
        Some(rule) if own.action != Action::Keep && table.severity(rule) == Severity::Error => rule,
        _ if action == Action::Remove => Rule::Restatement,
        _ if table.severity(Rule::Chatter) == Severity::Error => Rule::Chatter,
        _ => Rule::History,
    }
}

pub fn standard(table: &RuleTable) -> Standard {
    Standard {
        rules_off: table.rules_with(Severity::Off),
        max_words: table.max_words,
        max_lines: table.max_lines,
        is_strict: table.style == Style::Strict,
    }
}

pub fn is_too_long(comment: &Comment, table: &RuleTable) -> bool {
    table.severity(Rule::TooLong) != Severity::Off && builtin::length::excess(comment, &standard(table)).is_some()
}
