//! The built-in judge. It runs the wording rules' checks on a comment, and never invents wording.

mod reading;
#[cfg(test)]
mod tests;
mod trim;

use std::sync::LazyLock;

pub use self::reading::{Narration, Reading, quoted};
use super::{Check, JudgeKind, Rule, RuleTable, Verdict};
use crate::fix::Action;
use crate::judge::builtin::weights::{Question, Weights};
use crate::judge::builtin::{convention, language, thresholds};
use crate::syntax::Comment;

pub const HELP_WITH_NARRATION: &str = "delete it, or say what the code cannot";
pub const HELP_WITH_STORY: &str = "state only what will stay true, or delete it";

/// A rule's check. The judge adds the rule to its verdict.
pub type BuiltinCheck = fn(&Reading) -> Option<Verdict>;

/// The kinds of evidence against a comment, strongest first. The strongest that a comment shows decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Code,
    Label,
    Needless,
    NeedlessPart,
    Story,
    OverLimit,
    Reference,
    ProbablyNeedless,
    Ruled,
    Wordy,
}

static CHECKS: LazyLock<Vec<(Sign, Rule, BuiltinCheck)>> = LazyLock::new(|| {
    let mut checks = Vec::new();
    for rule in Rule::all() {
        if let Check::Wording { builtin, .. } = rule.definition().check {
            checks.extend(builtin.iter().map(|&(sign, check)| (sign, rule, check)));
        }
    }
    checks.sort_by_key(|&(sign, ..)| sign);
    checks
});

pub fn judge(comment: &Comment, table: &RuleTable) -> Verdict {
    judge_with(Weights::trained(), comment, table)
}

/// For measuring weights other than the built-in ones.
pub fn judge_with(weights: Weights, comment: &Comment, table: &RuleTable) -> Verdict {
    let keep = |reason: &str| Verdict::new(JudgeKind::Builtin, Action::Keep, Some(reason.to_owned()));
    if !language::is_english(&comment.body) {
        return keep("it may be in a language that the built-in judge cannot read");
    }
    if convention::is_marker(&comment.body) {
        return Verdict { confidence: Some(100), ..keep("it marks work still to do, or a rule") };
    }
    let reading = Reading::new(weights, comment, table);
    if let Some(earlier) = &comment.earlier {
        return on_changed(&reading, earlier);
    }
    let why_needed = convention::why_needed(comment);
    let counts = |verdict: &Verdict| match verdict.action {
        Action::Remove => why_needed.is_none(),
        // A comment that its rule excuses whole must not be faulted under another. The engine drops this verdict.
        _ => verdict.rule.is_some_and(|rule| rule == Rule::TestLabel || table.enforces(rule)),
    };
    let verdict = verdicts(&reading, |_| true).find(counts);
    verdict.unwrap_or_else(|| reading.keep(why_needed.unwrap_or("it may say something that the code does not")))
}

fn verdicts(reading: &Reading, is_sought: fn(Sign) -> bool) -> impl Iterator<Item = Verdict> {
    let checks = CHECKS.iter().filter(move |(sign, ..)| is_sought(*sign));
    checks.filter_map(|(_, rule, check)| Some(Verdict { rule: Some(*rule), ..check(reading)? }))
}

/// An old comment with changed words is only faulted for a story that it did not tell before.
fn on_changed(reading: &Reading, earlier: &str) -> Verdict {
    match verdicts(reading, |sign| sign == Sign::Story).next() {
        Some(verdict) if reading.answers_on(earlier)[Question::Story] < thresholds::FAINT_STORY => verdict,
        _ => reading.keep("it is an old comment, brought up to date"),
    }
}
