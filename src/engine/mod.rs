//! Documents in, findings out. Edits, writes on disk, `check`, `audit` and the JavaScript functions all call [`review`].
//!
//! ```text
//! Document ─► select ─► rules ─► judge ─► resolve ─► Finding { rule, span, severity, fix }
//! ```
//!
//! The engine reads no file and no clock. What it needs from outside, it asks of the [`Driver`].

pub mod asked;
mod case;
mod faults;
mod finding;
mod fitting;
mod job;
mod outcome;
mod picks;
mod resolve;
pub mod safety;
mod select;
#[cfg(test)]
mod tests;
mod verdicts;

pub use self::finding::{Finding, Fix, Safety};
pub use self::job::{Driver, Fixing, Job, Judging, NoDriver, Questions, Surroundings, Upkeep};
pub use self::outcome::{Counts, Decider, FileReview, Judged, Kept, Outcome, PUT_BACK, Review};
pub use self::picks::{Picks, splices_of_all_fixes};
use self::resolve::{Evidence, Resolved, resolve};
pub use self::safety::Caution;
pub use self::verdicts::Standard;
use crate::rules::Check;
use crate::rules::Rule;
use crate::rules::upkeep::Survey;
use crate::syntax::origin::Origins;
use crate::syntax::{Document, Documents};

/// Finishes each file by itself, and again wherever other files, a model or the driver then have something to add.
pub fn review(job: &Job, mut judging: Judging) -> Review {
    let mut run = Run::start(job, matches!(judging, Judging::Builtin));
    run.add_dead_citations();
    run.add_verdicts(&mut judging);
    run.add_dependents();
    run.add_refusals_of_driver();
    run.finish()
}

struct Run<'a> {
    job: &'a Job<'a>,
    origins: Origins,
    /// The built-in judge needs no batch, so a file's comments can be dropped with it.
    judges_at_once: bool,
    files: Vec<Resolved>,
    evidence: Vec<Evidence>,
}

impl<'a> Run<'a> {
    fn start(job: &'a Job<'a>, judges_at_once: bool) -> Self {
        let evidence = Vec::from_iter((0..job.documents.count()).map(|_| Evidence::default()));
        let mut run = Self { job, origins: select::shared_origins(job), judges_at_once, files: Vec::new(), evidence };
        run.files = job.documents.map(|index, document| {
            let file = run.review_file(index, document);
            job.driver.file_done();
            file
        });
        run
    }

    fn review_file(&self, index: usize, document: &Document) -> Resolved {
        let comments = match self.files.get(index).filter(|_| !self.judges_at_once) {
            Some(earlier) => Ok(earlier.review.comments.clone()),
            None => select::comments(self.job, index, document, &self.origins),
        };
        resolve(self.job, document, comments, &self.evidence[index], self.judges_at_once)
    }

    fn review_again(&mut self, mut indices: Vec<usize>) {
        indices.sort_unstable();
        indices.dedup();
        let again = self.job.documents.map_some(&indices, |index, document| self.review_file(index, document));
        for (index, mut file) in indices.into_iter().zip(again) {
            // A file that changed between the two readings must not be fixed.
            file.review.fingerprint = self.files[index].review.fingerprint;
            self.files[index] = file;
        }
    }

    fn add_dead_citations(&mut self) {
        let mut citations = Vec::new();
        for (index, file) in self.files.iter_mut().enumerate() {
            citations.extend(std::mem::take(&mut file.citations).into_iter().map(|citation| (index, citation)));
        }
        let mut concerned = Vec::new();
        for (index, dead) in self.job.driver.dead_citations(citations) {
            self.evidence[index].dead_citations.push(dead);
            concerned.push(index);
        }
        self.review_again(concerned);
    }

    fn add_verdicts(&mut self, judging: &mut Judging) {
        let (ask, is_asked): (_, fn(&Judged) -> bool) = match judging {
            Judging::Builtin => return,
            Judging::Ask(ask) => (ask, |judged| judged.outcome == Outcome::Unjudged),
            Judging::AskOfAll(ask) => (ask, |judged| judged.outcome != Outcome::Old),
        };
        let reviews = || self.files.iter().map(|file| &file.review);
        let asked = reviews().flat_map(|file| &file.comments).filter(|judged| is_asked(judged));
        let comments = Vec::from_iter(asked.map(|judged| &judged.comment));
        if comments.is_empty() {
            return;
        }
        let verdicts = ask(Questions { comments, findings: reviews().flat_map(|file| &file.findings).collect() });
        let (mut verdicts, mut concerned) = (verdicts.into_iter(), Vec::new());
        for (index, file) in self.files.iter_mut().enumerate() {
            for judged in file.review.comments.iter_mut().filter(|judged| is_asked(judged)) {
                judged.verdict = verdicts.next().flatten();
                concerned.extend(judged.verdict.is_some().then_some(index));
            }
        }
        self.review_again(concerned);
    }

    fn add_dependents(&mut self) {
        let (mut places, mut sought, mut paths) = (Vec::new(), Vec::new(), Vec::new());
        for (index, file) in self.files.iter_mut().enumerate().filter(|(_, file)| !file.sought.is_empty()) {
            for (offset, one) in std::mem::take(&mut file.sought) {
                places.push((index, offset));
                sought.push(one);
            }
            paths.push(file.review.path.as_str());
        }
        if sought.is_empty() {
            return;
        }
        let mut concerned = Vec::new();
        for (found, caution) in self.job.surroundings.dependents(&paths, sought) {
            let (index, offset) = places[found];
            self.evidence[index].dependents.insert(offset, caution);
            concerned.push(index);
        }
        self.review_again(concerned);
    }

    fn add_refusals_of_driver(&mut self) {
        let mut concerned = Vec::new();
        for (index, offset, refusal) in fitting::refused(self.job, &self.files) {
            self.evidence[index].refusals.insert(offset, refusal);
            concerned.push(index);
        }
        self.review_again(concerned);
    }

    fn finish(self) -> Review {
        let Self { job, files, .. } = self;
        let mut review = Review { is_proved: job.fixing != Fixing::Plan, ..Review::default() };
        if job.upkeep != Upkeep::Off && (!job.documents.with_old_text().is_empty() || !job.departed.is_empty()) {
            let fixed = (job.upkeep == Upkeep::AfterFixes).then(|| after_fixes(job.documents, &files)).flatten();
            check_whole_change(job, fixed.as_ref().unwrap_or(job.documents), &mut review);
        }
        for file in files {
            let is_known = |new: &Finding| {
                review
                    .on_old_comments
                    .iter()
                    .any(|old| (&old.at.path, &old.at.comment) == (&new.at.path, &new.at.comment))
            };
            let others = Vec::from_iter(file.on_change.into_iter().filter(|finding| !is_known(finding)));
            review.on_old_comments.extend(others);
            review.files.push(file.review);
        }
        review.on_old_comments.retain(|finding| job.selects(finding.rule));
        review.on_old_comments.sort_by_key(|finding| finding.rule);
        review
    }
}

/// `None` where no fix changes them.
fn after_fixes(documents: &Documents, files: &[Resolved]) -> Option<Documents<'static>> {
    let fixed = |index: usize, document: &Document| match &files[index].fixed {
        Some(source) => document.ending_in(source.clone()),
        None => document.clone(),
    };
    files.iter().any(|file| file.fixed.is_some()).then(|| Documents::held(documents.map(fixed)))
}

fn check_whole_change(job: &Job, documents: &Documents, review: &mut Review) {
    let survey = Survey::new(documents, job.tables, job.departed);
    for (rule, check) in Rule::all().flat_map(|rule| rule.checks().iter().map(move |check| (rule, check))) {
        let Check::Change(check) = check else { continue };
        let found = check(&survey);
        if found.faults.is_empty() && found.doubted.is_empty() && found.departed.is_empty() || job.driver.waives(rule) {
            continue;
        }
        // A doc that a tool reads may hold a reason too, and is reported once.
        let is_replaced = |old: &Finding| {
            found
                .faults
                .iter()
                .any(|new| (&new.at.path, new.at.line, &new.at.comment) == (&old.at.path, old.at.line, &old.at.comment))
        };
        review.on_old_comments.retain(|finding| !is_replaced(finding));
        review.doubted.retain(|finding| !is_replaced(finding));
        let doubted = found.doubted.into_iter().filter(|_| job.selects(rule));
        review.doubted.extend(doubted.map(|fault| resolve::without_fix(job, fault)));
        review.on_old_comments.extend(found.faults.into_iter().map(|fault| resolve::without_fix(job, fault)));
        review.departed.extend(found.departed);
    }
}
