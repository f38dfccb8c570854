//! From one file's comments to its findings. Severity and safety are decided here and in `case`, and nowhere else.

use std::collections::HashMap;
use std::sync::Arc;

use super::case::Case;
use super::faults::{self, by_judge, by_rules, on_lines};
use super::finding::{Finding, Fix, Safety};
use super::job::{Fixing, Job, Upkeep};
use super::outcome::{FileReview, Judged, Kept, Outcome, fingerprint};
use super::safety::others::Sought;
use super::safety::{Caution, Fate, Inspector, Sets};
use super::select::left_alone;
use crate::fix::{self, Refusal};
use crate::rules::rot::citation::{self, Citation, DeadCitation};
use crate::rules::rot::instructions;
use crate::rules::{Fault, JudgeKind, RuleTable, Severity};
use crate::syntax::{Document, Scope, Skip, Source};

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
    /// What the rules on the whole change found in this file alone.
    pub on_change: Vec<Finding>,
    pub citations: Vec<Citation>,
    pub sought: Vec<(usize, Sought)>,
    /// The text after the fixes, where the job goes on to check that.
    pub fixed: Option<Arc<Source>>,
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
        if document.scope == Scope::NewComments {
            faults::add_bans(job, &table, &comments, &mut cases);
        }
        file.drop_decided(job, &table, &mut comments, &mut cases);
        file.choose_fixes(job, source, &mut comments, &mut cases, document.scope);
        file.add_findings(job, source, &table, &mut comments, cases);
        if document.scope == Scope::AllComments {
            file.citations = citation::in_comments(source, comments.iter().map(|judged| &judged.comment));
        } else {
            file.add_findings_on_whole_file(job, document, &table, &comments);
        }
    }
    if matches!(document.scope, Scope::AllComments | Scope::Citations) && instructions::is_checked(&document.path) {
        file.citations.splice(..0, instructions::citations(&document.path, &document.after));
        let faults = on_lines(document, &table, evidence).filter(|fault| job.selects(fault.rule));
        file.review.findings.extend(faults.map(|fault| without_fix(job, fault)));
    }
    if !file.review.findings.is_empty() || !file.citations.is_empty() || !judges_at_once || job.lists_comments {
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

impl Resolved {
    /// Drops the cases that are not selected, or on which someone decided before.
    fn drop_decided(&mut self, job: &Job, table: &RuleTable, comments: &mut [Judged], cases: &mut Vec<Case>) {
        cases.retain(|case| {
            let judged = &mut comments[case.comment];
            if !job.selects(case.fault.rule) {
                judged.outcome = Outcome::Kept(Kept::NotSelected(case.fault.rule));
                return false;
            }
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
                let follows_habit =
                    is_needless(case) && !case.fault.rule.is_ban() && is_habit[judged.comment.tokens.start];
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

    /// The comments that are about to be fixed do not count.
    fn add_findings_on_whole_file(&mut self, job: &Job, document: &Document, table: &RuleTable, comments: &[Judged]) {
        let is_fixed =
            |judged| job.fixing == Fixing::Prove && self.review.finding_on(judged).is_some_and(Finding::will_be_fixed);
        let staying = comments.iter().filter(|judged| judged.outcome != Outcome::Old && !is_fixed(judged));
        let found = faults::on_whole_file(job, document, &Vec::from_iter(staying.map(|judged| &judged.comment)), table);
        for finding in found.into_iter().filter(|fault| job.selects(fault.rule)).map(|fault| without_fix(job, fault)) {
            if finding.rule.is_about_the_change() { &mut self.on_change } else { &mut self.review.findings }
                .push(finding);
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
