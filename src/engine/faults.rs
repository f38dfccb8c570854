//! Runs the rules on one file.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::case::Case;
use super::job::{Job, Upkeep};
use super::outcome::{Judged, Outcome};
use super::resolve::Evidence;
use super::safety::Caution;
use super::verdicts::Standard;
use crate::fix::Action;
use crate::rules::rot::citation::{CitedIn, DeadCitation};
use crate::rules::{Candidate, Check, Detail, Fault, Location, Remedy, Rule, RuleTable};
use crate::syntax::{Comment, Document, Protection, Scope, Source};

/// Fewer comments than this are judged sooner than other threads take them up.
const MIN_COMMENTS_FOR_THREADS: usize = 2000;

/// Runs the rules that need no judge, and leaves every other comment that is not settled as protected or unjudged.
pub fn by_rules(
    source: &Source,
    comments: &mut [Judged],
    scope: Scope,
    table: &RuleTable,
    evidence: &Evidence,
) -> Vec<Case> {
    let is_audit = scope == Scope::AllComments;
    let check_of = |rule: Rule| match rule.definition().check {
        Check::NewComment(check) if !is_audit => Some(check),
        Check::AnyComment(check) if is_audit => Some(check),
        _ => None,
    };
    let checks: Vec<_> = Rule::all().filter(|&rule| table.enforces(rule)).filter_map(check_of).collect();
    let mut cases = Vec::new();
    for (index, Judged { comment, outcome, .. }) in comments.iter_mut().enumerate() {
        match outcome {
            Outcome::Old => continue,
            // An audit reports rot in a comment whose wording is settled.
            Outcome::Exempt(_) if is_audit => {}
            Outcome::Exempt(_) => continue,
            _ => *outcome = comment.protection.map_or(Outcome::Unjudged, Outcome::Protected),
        }
        let cited = evidence.dead_citations.iter().filter(|dead| dead.cited_in == CitedIn::Comment(comment.span.start));
        let by_citations = cited.filter_map(|dead| on_citation(dead, Location::of(comment), table)).reduce(Fault::and);
        let faults = checks.iter().filter_map(|check| check(source, comment)).chain(by_citations);
        if let Some(fault) = faults.reduce(Fault::and) {
            *outcome = Outcome::Faulted(cases.len());
            cases.push(Case::new(index, fault));
        }
    }
    cases
}

fn on_citation(dead: &DeadCitation, at: Location, table: &RuleTable) -> Option<Fault> {
    let (rule, message) = Rule::all().filter(|&rule| table.enforces(rule)).find_map(|rule| {
        let Check::Citation(check) = rule.definition().check else { return None };
        Some((rule, check(dead)?))
    })?;
    Some(Fault { rule, remedy: Remedy::Update, message, at, detail: Detail::None })
}

/// In the prose of a README or an instruction file.
pub fn on_lines(document: &Document, table: &RuleTable, evidence: &Evidence) -> impl Iterator<Item = Fault> {
    let mut by_line: BTreeMap<usize, Vec<Fault>> = BTreeMap::new();
    for dead in &evidence.dead_citations {
        if let CitedIn::Line(line) = dead.cited_in {
            let at = Location::of_line(&document.path, &document.after, line);
            by_line.entry(line).or_default().extend(on_citation(dead, at, table));
        }
    }
    by_line.into_values().filter_map(|faults| faults.into_iter().reduce(Fault::and))
}

pub fn by_judge(job: &Job, document: &Document, comments: &mut [Judged], judges_at_once: bool) -> Vec<Case> {
    let is_for_judge = |judged: &Judged| match judged.outcome {
        Outcome::Protected(_) => judged.verdict.is_some(),
        ref outcome => *outcome == Outcome::Unjudged,
    };
    let open: Vec<usize> = (0..comments.len()).filter(|&index| is_for_judge(&comments[index])).collect();
    if open.is_empty() || !judges_at_once && comments.iter().all(|judged| judged.verdict.is_none()) {
        return Vec::new();
    }
    let standard = Standard::new(job.tables, job.driver.task());
    let judge = |judged: &mut Judged| {
        if judged.outcome == Outcome::Unjudged {
            judged.verdict = Some(standard.builtin_verdict(&judged.comment));
        }
    };
    match judges_at_once {
        true if open.len() >= MIN_COMMENTS_FOR_THREADS => comments.par_iter_mut().for_each(judge),
        true => comments.iter_mut().for_each(judge),
        false => {}
    }
    let mut under_written_rules = None;
    let mut cases = Vec::new();
    for index in open {
        let Judged { comment, verdict: Some(verdict), outcome } = &mut comments[index] else { continue };
        // Reading the written rules is left until a comment is at fault.
        let read_rules =
            || job.surroundings.written_rules(&document.path).map(|rules| standard.under_written_rules(&rules));
        let standard = match verdict.action {
            Action::Keep => standard,
            _ => under_written_rules.get_or_insert_with(read_rules).unwrap_or(standard),
        };
        match standard.fault_of(verdict, comment, document.scope) {
            Ok(fault) => cases.push(Case::new(index, fault)),
            Err(kept) => *outcome = Outcome::Kept(kept),
        }
    }
    cases
}

/// Comes after the judge's cases are planned. A banned comment keeps its fix only if that ends the matter.
pub fn add_bans(job: &Job, table: &RuleTable, comments: &[Judged], cases: &mut Vec<Case>) {
    if job.forbidden.is_empty() && !table.enforces(Rule::NoComments) {
        return;
    }
    let standard = Standard::new(job.tables, job.driver.task());
    let broken_by = |candidate: &Candidate| {
        Rule::all().filter(|&rule| table.enforces(rule)).find_map(|rule| {
            let Check::Ban(check) = rule.definition().check else { return None };
            Some((rule, check(candidate)?))
        })
    };
    let mut planned = BTreeMap::from_iter(cases.drain(..).map(|case| (case.comment, case)));
    for (index, Judged { comment, verdict, outcome }) in comments.iter().enumerate() {
        let is_open = match outcome {
            Outcome::Protected(Protection::Kept | Protection::MarkedKeep | Protection::Pattern) => false,
            Outcome::Protected(_) => true,
            _ => verdict.is_some(),
        };
        let is_asked_for = standard.asks_for(comment);
        let candidate = Candidate { comment, words: &comment.body, is_asked_for, forbidden: job.forbidden };
        let Some((rule, message)) = is_open.then(|| broken_by(&candidate)).flatten() else { continue };
        let ends_the_matter = |case: &&mut Case| {
            case.planned_step().is_some()
                && !case.caution.as_ref().is_some_and(Caution::may_lose_a_fact)
                && case
                    .fault
                    .detail
                    .wording()
                    .is_none_or(|words| broken_by(&Candidate { words, ..candidate }).is_none())
        };
        if let Some(case) = planned.get_mut(&index).filter(ends_the_matter) {
            (case.fault.rule, case.fault.message) = (rule, format!("{message}; {}", case.fault.message));
        } else {
            planned.insert(index, Case::banned(index, Fault::new(rule, Remedy::Rewrite, comment, message)));
        }
    }
    cases.extend(planned.into_values());
}

pub fn on_whole_file(job: &Job, document: &Document, comments: &[&Comment], table: &RuleTable) -> Vec<Fault> {
    let run = |check: &Check| match check {
        Check::NewComments(check) => check(document, comments, table),
        _ => Vec::new(),
    };
    let is_due = |rule: &Rule| table.enforces(*rule) && (job.upkeep != Upkeep::Off || !rule.is_about_the_change());
    Rule::all().filter(is_due).flat_map(Rule::checks).flat_map(run).collect()
}
