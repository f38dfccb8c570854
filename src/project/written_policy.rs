//! The policy in prose, for a project's AGENTS.md or CLAUDE.md.

use super::settings::RuleScopes;
use crate::rules::{Rule, RuleTable};
use crate::text::escape::printable_line;

const STANDARD: &str = include_str!("../../comment-policy.md");
const OWN_HEADING: &str = "## In this project";

/// The standard policy, then what `rules` change about it.
pub fn for_project(rules: &RuleScopes) -> String {
    let everywhere = ("Everywhere".to_owned(), rules.general().differences_from(&RuleTable::default(), &[]));
    let by_path = rules.exceptions().into_iter().map(|(paths, differences)| (format!("In `{paths}`"), differences));
    let mut lines = Vec::new();
    let mut named = Vec::new();
    for (place, differences) in [everywhere].into_iter().chain(by_path).filter(|(_, changes)| !changes.is_empty()) {
        lines.push(printable_line(&format!("- {place}: {}.", differences.join(", "))));
        named.extend(differences.iter().filter_map(|difference| Rule::named(difference.split(' ').next()?)));
    }
    if lines.is_empty() {
        return STANDARD.to_owned();
    }
    let mut parts = vec![
        OWN_HEADING.to_owned(),
        "These settings outrank the above, and a later line outranks an earlier one. What a rule finds is allowed where it is `off`, discouraged where it is `warn`, and refused where it is `error`.".to_owned(),
        lines.join("\n"),
    ];
    let legend = Rule::all().filter(|rule| named.contains(rule));
    let legend: Vec<String> = legend.map(|rule| format!("| {} | {} |", rule.name(), rule.summary())).collect();
    if !legend.is_empty() {
        parts.push(format!("| Rule | Finds |\n|---|---|\n{}", legend.join("\n")));
    }
    format!("{STANDARD}\n{}\n", parts.join("\n\n"))
}

/// Whether `text` says nothing that the built-in judge does not follow by itself.
pub fn is_ours(text: &str, rules: &RuleScopes) -> bool {
    text == STANDARD.trim() || text == for_project(rules).trim()
}
