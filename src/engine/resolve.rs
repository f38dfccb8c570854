//! From one file's comments to its findings. Severity and safety are decided here, and nowhere else.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::finding::{Finding, Fix, Safety};
use super::job::{Fixing, Job, Upkeep};
use super::outcome::{FileReview, Judged, Kept, Outcome, fingerprint};
use super::select::left_alone;
use super::verdicts::{Standard, faults_of};
use crate::fix::advice::mentions::Sought;
use crate::fix::advice::{self, Proposal};
use crate::fix::{self, Action, Caution, Refusal, Step};
use crate::rules::rot::citation::{self, Citation, CitedIn, DeadCitation};
use crate::rules::rot::instructions;
use crate::rules::{Check, Detail, Fault, Location, Remedy, Rule, RuleTable, Severity};
use crate::syntax::{Comment, Document, Scope, Skip, Source};

/// Fewer comments than this are judged sooner than other threads take them up.
const MIN_COMMENTS_FOR_THREADS: usize = 2000;

/// What has been learnt of one file from outside it. Comments go by the offset at which they start.
#[derive(Default)]
pub struct Evidence {
    pub dead_citations: Vec<DeadCitation>,
    pub dependents: HashMap<usize, Caution>,
    /// For fixes that the driver cannot write.
    pub refusals: HashMap<usize, Refusal>,
}

/// A file's review, with the questions that only other files can answer.
#[derive(Default)]
pub struct Resolved {
    pub review: FileReview,
    pub citations: Vec<Citation>,
    pub sought: Vec<(usize, Sought)>,
    /// The text after the fixes, where the job goes on to check that.
    pub fixed: Option<Arc<Source>>,
}

/// A fault on its way to becoming a finding.
struct Case {
    /// An index into the file's comments.
    comment: usize,
    fault: Fault,
    caution: Option<Caution>,
}

/// `judges_at_once` has the built-in judge give the verdicts, where otherwise they come with `comments`.
pub fn resolve(
    job: &Job,
    document: &Document,
    comments: Result<Vec<Judged>, Skip>,
    evidence: &Evidence,
    judges_at_once: bool,
) -> Resolved {
    let mut file = Resolved::default();
    file.review.path.clone_from(&document.path);
    let mut comments = match comments {
        Ok(comments) => comments,
        Err(skip) => {
            tracing::info!("skipped {}: {skip}", document.path);
            file.review.skip = Some(skip);
            return file;
        }
    };
    let table = job.tables.for_path(&document.path);
    if let Some(Ok(source)) = (!comments.is_empty()).then(|| document.new_source()) {
        let mut cases = by_rules(source, &mut comments, document.scope, &table, evidence);
        cases.extend(by_judge(job, &mut comments, document.scope, judges_at_once));
        cases.sort_by_key(|case| case.comment);
        file.find_cautions(job, source, &mut comments, &mut cases, evidence);
        file.add_findings(job, source, &mut comments, cases, evidence);
        if document.scope == Scope::AllComments {
            file.citations = citation::in_comments(source, comments.iter().map(|judged| &judged.comment));
        }
    }
    if matches!(document.scope, Scope::AllComments | Scope::Citations) && instructions::is_checked(&document.path) {
        file.citations.splice(..0, instructions::citations(&document.path, &document.after));
        file.review.findings.extend(on_lines(document, &table, evidence).map(|fault| without_fix(job, fault)));
    }
    if !file.review.findings.is_empty() || !file.citations.is_empty() || !judges_at_once {
        file.review.fingerprint = fingerprint(&document.after);
    }
    for judged in &comments {
        file.review.counts.count(&judged.outcome, &file.review.findings);
    }
    if !judges_at_once {
        file.review.comments = comments;
    } else if job.lists_comments {
        // Only a model needs the excerpts, and they are most of a comment's size.
        comments.iter_mut().for_each(|judged| judged.comment.context.excerpt = String::new());
        file.review.comments = comments;
    }
    file
}

pub fn without_fix(job: &Job, fault: Fault) -> Finding {
    let severity = severity(job, &fault, None);
    Finding::new(fault, severity)
}

fn severity(job: &Job, fault: &Fault, caution: Option<&Caution>) -> Severity {
    if caution.is_some() || matches!(fault.detail, Detail::Judged { only_warns: true, .. }) {
        return Severity::Warn;
    }
    job.tables.for_path(&fault.at.path).severity(fault.rule)
}

/// Runs the rules that need no judge, and leaves every other comment that is not settled as protected or unjudged.
fn by_rules(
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
            cases.push(Case { comment: index, fault, caution: None });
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
fn on_lines(document: &Document, table: &RuleTable, evidence: &Evidence) -> impl Iterator<Item = Fault> {
    let mut by_line: BTreeMap<usize, Vec<Fault>> = BTreeMap::new();
    for dead in &evidence.dead_citations {
        if let CitedIn::Line(line) = dead.cited_in {
            let at = Location::of_line(&document.path, &document.after, line);
            by_line.entry(line).or_default().extend(on_citation(dead, at, table));
        }
    }
    by_line.into_values().filter_map(|faults| faults.into_iter().reduce(Fault::and))
}

fn by_judge(job: &Job, comments: &mut [Judged], scope: Scope, judges_at_once: bool) -> Vec<Case> {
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
    let judged = Vec::from_iter(open.iter().map(|&index| (&comments[index].comment, comments[index].verdict.as_ref())));
    let (faults, mut cases) = (faults_of(&judged, &standard, scope), Vec::new());
    for (index, fault) in open.into_iter().zip(faults) {
        match fault {
            Some(Ok(fault)) => cases.push(Case { comment: index, fault, caution: None }),
            Some(Err(kept)) => comments[index].outcome = Outcome::Kept(kept),
            None => {}
        }
    }
    cases
}

impl Case {
    fn asks_for_a_fix(&self) -> bool {
        matches!(self.fault.detail, Detail::Judged { .. }) && self.fault.remedy != Remedy::Investigate
    }
}

impl Resolved {
    /// Also notes what to seek in other files, and drops the cases that were decided before.
    fn find_cautions(
        &mut self,
        job: &Job,
        source: &Source,
        comments: &mut [Judged],
        cases: &mut Vec<Case>,
        evidence: &Evidence,
    ) {
        for case in cases.iter_mut() {
            case.caution = evidence.dependents.get(&case.fault.at.span.start).cloned();
        }
        ask_project(job, source, comments, cases);
        for case in cases.iter().filter(|case| job.checks.is_some() && case.asks_for_a_fix() && case.caution.is_none())
        {
            self.sought.push((case.fault.at.span.start, Sought::new(source, &comments[case.comment].comment)));
        }
        let count_before = cases.len();
        cases.retain(|case| {
            let judged = &mut comments[case.comment];
            let decision = case.asks_for_a_fix().then(|| job.driver.earlier_decision(&judged.comment, case.fault.rule));
            let Some(decider) = decision.flatten() else { return true };
            if severity(job, &case.fault, case.caution.as_ref()) == Severity::Error {
                self.review.errors_let_stand.push(case.fault.at.clone());
            }
            judged.outcome = Outcome::Kept(Kept::Earlier(decider));
            false
        });
        // A comment that now stays may be lined up with others that were to go.
        if cases.len() < count_before {
            ask_project(job, source, comments, cases);
        }
    }

    fn add_findings(
        &mut self,
        job: &Job,
        source: &Source,
        comments: &mut [Judged],
        cases: Vec<Case>,
        evidence: &Evidence,
    ) {
        let mut findings = Vec::new();
        for (index, case) in cases.into_iter().enumerate() {
            let judged = &mut comments[case.comment];
            judged.outcome = Outcome::Faulted(index);
            findings.push(decide(job, source, &judged.comment, case, evidence));
        }
        if job.fixing == Fixing::Prove {
            let mut safe: Vec<&mut Finding> = findings.iter_mut().filter(|finding| finding.has_safe_fix()).collect();
            let steps: Vec<&Step> = safe.iter().filter_map(|finding| Some(&finding.fix.as_ref()?.step)).collect();
            let proved = fix::prove(source, &steps);
            for (finding, refusal) in safe.iter_mut().zip(proved.refusals).filter(|(_, refusal)| refusal.is_some()) {
                (finding.fix, finding.refusal) = (None, refusal);
            }
            self.review.splices = proved.splices;
            self.fixed = proved.result.filter(|_| job.upkeep == Upkeep::AfterFixes).map(Arc::new);
            for judged in comments {
                if let Outcome::Faulted(index) = judged.outcome
                    && let Some(refusal) = findings[index].refusal
                {
                    left_alone(&judged.comment, refusal);
                }
            }
        }
        self.review.findings = findings;
    }
}

fn ask_project(job: &Job, source: &Source, comments: &[Judged], cases: &mut [Case]) {
    let Some(checks) = job.checks else { return };
    let mut proposals = Vec::new();
    for Case { comment, fault, caution } in cases.iter_mut().filter(|case| case.asks_for_a_fix()) {
        let (comment, wording) = (&comments[*comment].comment, fault.detail.wording());
        proposals.push(Proposal { comment, action: fault.remedy.action(), wording, caution });
    }
    // A page holds scripts and styles, each with tools of its own.
    for alike in proposals.chunk_by_mut(|a, b| a.comment.language == b.comment.language) {
        let checks = checks.for_file(&source.path, alike[0].comment.language);
        advice::find_cautions(source, alike, &checks);
    }
}

fn decide(job: &Job, source: &Source, comment: &Comment, case: Case, evidence: &Evidence) -> Finding {
    let severity = severity(job, &case.fault, case.caution.as_ref());
    if !case.asks_for_a_fix() {
        return Finding { refusal: comment.protection.map(Refusal::Protected), ..Finding::new(case.fault, severity) };
    }
    let is_removal = case.fault.remedy.action() == Action::Remove;
    let planned = match evidence.refusals.get(&comment.span.start) {
        Some(refusal) => Err(*refusal),
        None if is_removal => Step::removal(source, comment).map(Some),
        None => Step::rewrite(source, comment, case.fault.detail.wording()),
    };
    let fix = |step: Step, safety| Fix { edits: step.edits(source), safety, step };
    let (fix, refusal) = match planned {
        planned if case.caution.is_some() => {
            (planned.ok().flatten().map(|step| fix(step, Safety::Unsafe)), Some(Refusal::Advice))
        }
        Err(refusal @ (Refusal::Protected(_) | Refusal::OldComment)) => (None, Some(refusal)),
        _ if is_removal && severity == Severity::Warn => (None, Some(Refusal::OnlyWarned)),
        Err(refusal) => (None, Some(refusal)),
        Ok(step) => (step.map(|step| fix(step, Safety::Safe)), None),
    };
    Finding { fix, refusal, caution: case.caution, ..Finding::new(case.fault, severity) }
}
