//! Gets verdicts on comments: policy first, then one [`Judge`], then vetting.

pub mod asked;
pub mod builtin;
pub mod constraints;
pub mod policy;
pub mod prompt;
pub mod reply;
pub mod vetting;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use self::policy::{Brief, honours_request};
use crate::fix::Verdict;
use crate::models::ModelJudge;
use crate::project::log::{self, Record, RulesFile};
use crate::project::written_rules;
use crate::syntax::Comment;
use crate::system::failure::Failure;

/// Fewer comments than this are judged sooner than a thread pool starts.
const WORTH_THREADS: usize = 2000;

/// Who waits for the verdicts, which decides what `timeoutMs` bounds.
#[derive(Clone, Copy)]
pub enum Waiting<'a> {
    /// All the comments share one deadline.
    Agent,
    /// Each batch has its own deadline. `progress` hears how many comments have been dealt with.
    Person { progress: &'a (dyn Fn(usize) + Sync) },
}

impl Waiting<'_> {
    pub const WITHOUT_PROGRESS: Self = Self::Person { progress: &|_| {} };
}

#[derive(Debug)]
pub struct Ruling<V = Verdict> {
    /// One for each comment. `None` is unjudged.
    pub verdicts: Vec<Option<V>>,
    pub effort: Effort,
}

/// What it took to get the verdicts.
#[derive(Debug, Clone, Default)]
pub struct Effort {
    /// One for each batch that failed.
    pub failures: Vec<Failure>,
    pub model_calls: usize,
    /// In US dollars, when the back end reports it.
    pub cost: Option<f64>,
    pub latency: Duration,
}

impl Effort {
    pub fn add_cost(&mut self, cost: Option<f64>) {
        if let Some(cost) = cost {
            *self.cost.get_or_insert(0.0) += cost;
        }
    }

    /// Why `unjudged` comments have no verdict, each cause once.
    pub fn problems(&self, unjudged: usize) -> Vec<String> {
        if self.failures.is_empty() && unjudged > 0 {
            return vec!["the judge left some comments without a verdict; run the command again".to_owned()];
        }
        let mut causes: BTreeMap<String, usize> = BTreeMap::new();
        for failure in &self.failures {
            *causes.entry(failure.one_line()).or_default() += 1;
        }
        let describe = |(cause, times)| if times > 1 { format!("{cause} ({times} batches)") } else { cause };
        causes.into_iter().map(describe).collect()
    }

    /// A log record, for the caller to complete.
    pub fn record(&self, host: &str, judge: &str, brief: Brief) -> Record {
        Record {
            version: log::VERSION,
            time: crate::system::now(),
            host: host.to_owned(),
            judge: judge.to_owned(),
            model_calls: self.model_calls,
            latency_ms: self.latency.as_micros() as f64 / 1000.0,
            cost: self.cost,
            rules: brief.rules.map(|text| RulesFile { file: written_rules::FILE.to_owned(), bytes: text.len() }),
            error: self.failures.first().map(Failure::one_line),
            ..Record::default()
        }
    }
}

pub trait Judge: Send + Sync {
    fn name(&self) -> String;

    /// Its own opinion, unchecked. Callers use [`rule_on`].
    fn decide(&self, comments: &[&Comment], brief: Brief, waiting: Waiting) -> Ruling;

    /// For questions that only a model can answer. A judge without one cannot follow written rules either.
    fn as_model(&self) -> Option<&ModelJudge> {
        None
    }
}

pub struct BuiltinJudge;

impl Judge for BuiltinJudge {
    fn name(&self) -> String {
        "builtin".to_owned()
    }

    fn decide(&self, comments: &[&Comment], brief: Brief, _: Waiting) -> Ruling {
        let decide = |comment: &&Comment| Some(builtin::judge(comment, &policy::standard(&brief.table_for(comment))));
        let verdicts = if comments.len() < WORTH_THREADS {
            comments.iter().map(decide).collect()
        } else {
            comments.par_iter().map(decide).collect()
        };
        Ruling { verdicts, effort: Effort::default() }
    }
}

/// The verdicts that may be acted on, each under its comment's id.
pub fn rule_on(judge: &dyn Judge, comments: &[&Comment], brief: Brief, waiting: Waiting) -> Ruling {
    let started = Instant::now();
    let mut verdicts: Vec<Option<Verdict>> = comments.iter().map(|comment| policy::settle(comment, brief)).collect();
    let open: Vec<usize> = (0..comments.len()).filter(|&index| verdicts[index].is_none()).collect();
    let asked: Vec<&Comment> = open.iter().map(|&index| comments[index]).collect();
    let Ruling { verdicts: opinions, mut effort } = judge.decide(&asked, brief, waiting);
    for (index, opinion) in open.into_iter().zip(opinions) {
        let Some(verdict) = opinion else { continue };
        let comment = comments[index];
        let verdict = policy::grade(verdict, comment, brief);
        verdicts[index] = Some(vetting::vet(verdict, comment, brief));
    }
    builtin::steps::keep_together(comments, &mut verdicts);
    effort.latency = started.elapsed();
    Ruling { verdicts, effort }
}

/// The warning for a judge that cannot follow the written rules in `files`.
pub fn unfollowed_rules(judge: &dyn Judge, files: &[&str]) -> Option<String> {
    if judge.as_model().is_some() || files.is_empty() {
        return None;
    }
    let files = files.join(", ");
    Some(format!("the built-in judge cannot follow the free text of {files}; set `backend` to a model that can"))
}
