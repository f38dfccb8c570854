//! How many findings each rule has.

use std::cmp::Reverse;

use super::Report;
use crate::engine::{Finding, Safety};
use crate::rules::Rule;

pub const HEADINGS: [&str; 4] = ["rule", "findings", "errors", "safe fixes"];

/// Under [`HEADINGS`], the commonest rule first.
pub fn rows(report: &Report) -> Vec<[String; 4]> {
    let has_safe_fix = |finding: &Finding| finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe);
    let row = |rule: Rule| {
        let count = |test: &dyn Fn(&Finding) -> bool| {
            report.findings.iter().filter(|finding| finding.rule == rule && test(finding)).count()
        };
        (rule, [count(&|_| true), count(&Finding::is_error), count(&has_safe_fix)])
    };
    let mut rows = Vec::from_iter(Rule::all().map(row).filter(|(_, [all, ..])| *all > 0));
    rows.sort_by_key(|(_, [all, ..])| Reverse(*all));
    let cells = |(rule, counts): (Rule, [usize; 3])| {
        let [all, errors, safe] = counts.map(|count| count.to_string());
        [rule.name().to_owned(), all, errors, safe]
    };
    rows.into_iter().map(cells).collect()
}

pub fn render(report: &Report) -> String {
    let line = |[rule, all, errors, safe]: [&str; 4]| format!("{rule:<16} {all:>8} {errors:>7} {safe:>11}\n");
    let rows = rows(report).into_iter().map(|row| line(row.each_ref().map(String::as_str)));
    if report.findings.is_empty() { String::new() } else { line(HEADINGS) + &String::from_iter(rows) + "\n" }
}
