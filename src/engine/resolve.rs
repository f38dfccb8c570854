//! From one file's comments to its findings. Severity and safety are decided here, and nowhere else.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::finding::{Finding, Fix, Safety};
use super::job::{Fixing, Job, Upkeep};
use super::outcome::{FileReview, Judged, Kept, Outcome, fingerprint};
use super::safety::others::Sought;
use super::safety::{Caution, Fate, Inspector, Sets};
use super::select::left_alone;
use super::verdicts::Standard;
use crate::fix::{self, Action, Refusal, Step};
use crate::rules::rot::citation::{self, Citation, CitedIn, DeadCitation};
use crate::rules::rot::instructions;
use crate::rules::{Check, Detail, Fault, JudgeKind, Location, Remedy, Rule, RuleTable, Severity};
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
    /// `Ok(None)` where there is nothing to carry out.
    step: Result<Option<Step>, Refusal>,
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
        cases.extend(by_judge(job, document, &mut comments, judges_at_once));
        cases.sort_by_key(|case| case.comment);
        let inspector = Inspector::new(job, document, source);
        for case in &mut cases {
            case.plan(source, &comments[case.comment].comment, &table, &inspector, evidence);
        }
        file.drop_decided(job, &table, &mut comments, &mut cases);
        file.choose_fixes(job, source, &mut comments, &mut cases, document.scope);
        file.add_findings(job, source, &table, &mut comments, cases);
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
    let severity = job.tables.for_path(&fault.at.path).severity(fault.rule);
    Finding::new(fault, severity)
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

fn by_judge(job: &Job, document: &Document, comments: &mut [Judged], judges_at_once: bool) -> Vec<Case> {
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

impl Case {
    fn new(comment: usize, fault: Fault) -> Self {
        Self { comment, fault, step: Ok(None), caution: None }
    }

    /// The judge that wants the comment removed or reworded, if one does.
    fn judge(&self) -> Option<JudgeKind> {
        self.fault.detail.judge().filter(|_| self.fault.remedy != Remedy::Investigate)
    }

    fn is_removal(&self) -> bool {
        self.fault.remedy.action() == Action::Remove
    }

    fn only_warns(&self) -> bool {
        matches!(self.fault.detail, Detail::Judged { only_warns: true, .. })
    }

    fn plan(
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

    fn planned_step(&self) -> Option<&Step> {
        self.step.as_ref().ok()?.as_ref()
    }

    fn is_chosen(&self, job: &Job) -> bool {
        let is_taken = |caution: &Caution| job.takes_unsafe_fixes && !caution.may_lose_a_fact();
        self.planned_step().is_some() && self.caution.as_ref().is_none_or(is_taken)
    }

    fn severity(&self, table: &RuleTable) -> Severity {
        let may_be_needed = self.caution.as_ref().is_some_and(Caution::may_excuse_the_comment);
        let has_safe_fix = self.planned_step().is_some() && self.caution.is_none();
        let is_unmended =
            self.judge() == Some(JudgeKind::Builtin) && !has_safe_fix && self.step != Err(Refusal::NothingLeft);
        let is_lowered = (may_be_needed || is_unmended) && !table.is_firm(self.fault.rule);
        if is_lowered || self.only_warns() { Severity::Warn } else { table.severity(self.fault.rule) }
    }
}

impl Resolved {
    /// Drops the cases on which someone decided before.
    fn drop_decided(&mut self, job: &Job, table: &RuleTable, comments: &mut [Judged], cases: &mut Vec<Case>) {
        cases.retain(|case| {
            let judged = &mut comments[case.comment];
            let decision = case.judge().and_then(|_| job.driver.earlier_decision(&judged.comment, case.fault.rule));
            let Some(decider) = decision else { return true };
            if case.severity(table) == Severity::Error {
                self.review.errors_let_stand.push(case.fault.at.clone());
            }
            judged.outcome = Outcome::Kept(Kept::Earlier(decider));
            false
        });
    }

    /// Holds each set of comments together, and proves the fixes that are left to write.
    fn choose_fixes(
        &mut self,
        job: &Job,
        source: &Source,
        comments: &mut [Judged],
        cases: &mut Vec<Case>,
        scope: Scope,
    ) {
        let is_needless = |case: &Case| {
            (case.is_removal() || case.fault.rule.is_about_narration())
                && case.judge().is_some_and(|by| by != JudgeKind::Caller)
        };
        let sets = cases.iter().any(is_needless).then(|| Sets::in_file(source));
        if let Some(sets) = sets.as_ref().filter(|_| scope != Scope::AllComments) {
            let is_habit = sets.habits(&fates(job, source, comments, cases));
            cases.retain(|case| {
                let judged = &mut comments[case.comment];
                let follows_habit = is_needless(case) && is_habit[judged.comment.tokens.start];
                if follows_habit {
                    judged.outcome = Outcome::Kept(Kept::Habit);
                }
                !follows_habit
            });
        }
        let hold_together = |cases: &mut [Case]| {
            let held = sets.as_ref().map(|sets| sets.hold_together(&mut fates(job, source, comments, cases)));
            let mut has_changed = false;
            for case in cases.iter_mut().filter(|case| case.caution.is_none()) {
                let line = held.as_ref().and_then(|held| held.get(&comments[case.comment].comment.tokens.start));
                case.caution = line.map(|line| Caution::Set(*line));
                has_changed |= line.is_some();
            }
            has_changed
        };
        hold_together(cases);
        if job.fixing == Fixing::Plan {
            return;
        }
        // A comment that fails the proof stays, and so may hold others back.
        loop {
            let proved = prove(source, cases, |case| case.is_chosen(job));
            self.review.splices = proved.splices;
            self.fixed = proved.result.filter(|_| job.upkeep == Upkeep::AfterFixes).map(Arc::new);
            if proved.refusals.iter().all(Option::is_none) || !hold_together(cases) {
                break;
            }
        }
        if job.fixing == Fixing::ProveAll {
            prove(source, cases, |case| !case.is_chosen(job));
        }
    }

    /// Also notes what to seek in other files.
    fn add_findings(
        &mut self,
        job: &Job,
        source: &Source,
        table: &RuleTable,
        comments: &mut [Judged],
        cases: Vec<Case>,
    ) {
        for (index, case) in cases.into_iter().enumerate() {
            let Judged { comment, outcome, .. } = &mut comments[case.comment];
            *outcome = Outcome::Faulted(index);
            let (severity, is_chosen, refusal) = (case.severity(table), case.is_chosen(job), case.step.clone().err());
            let safety = if case.caution.is_none() { Safety::Safe } else { Safety::Unsafe };
            let fix = case.step.ok().flatten().map(|step| Fix { edits: step.edits(source), safety, is_chosen, step });
            if job.is_on_disk && fix.is_some() && safety == Safety::Safe {
                self.sought.push((comment.span.start, Sought::new(comment)));
            }
            if let Some(refusal) = refusal.filter(|_| job.fixing != Fixing::Plan) {
                left_alone(comment, refusal);
            }
            let finding = Finding { fix, refusal, caution: case.caution, ..Finding::new(case.fault, severity) };
            self.review.findings.push(finding);
        }
    }
}

/// For each token of the file.
fn fates(job: &Job, source: &Source, comments: &[Judged], cases: &[Case]) -> Vec<Fate> {
    let mut fates = vec![Fate::Old; source.tokens.len()];
    for judged in comments.iter().filter(|judged| judged.outcome != Outcome::Old && judged.comment.earlier.is_none()) {
        fates[judged.comment.tokens.clone()].fill(Fate::Stays);
    }
    for case in cases.iter().filter(|case| case.is_removal() && case.is_chosen(job)) {
        fates[comments[case.comment].comment.tokens.clone()].fill(Fate::Goes);
    }
    fates
}

/// Proves the steps of some cases together, and takes the step from each that fails.
fn prove(source: &Source, cases: &mut [Case], is_meant: impl Fn(&Case) -> bool) -> fix::Proved {
    let mut meant: Vec<&mut Case> =
        cases.iter_mut().filter(|case| case.planned_step().is_some() && is_meant(case)).collect();
    let proved = fix::prove(source, &Vec::from_iter(meant.iter().filter_map(|case| case.planned_step())));
    for (case, refusal) in meant.iter_mut().zip(&proved.refusals) {
        if let Some(refusal) = refusal {
            case.step = Err(*refusal);
        }
    }
    proved
}
