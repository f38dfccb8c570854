//! Waiting for a judge, and what its answers cost.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::project::log::{self, Record, RulesFile};
use crate::project::written_rules;
use crate::system::failure::Failure;

/// Who waits for the verdicts, which decides what `timeoutMs` bounds.
#[derive(Clone, Copy)]
pub enum Waiting<'a> {
    /// Since this instant. All the calls share one deadline.
    Agent(Instant),
    /// Each batch has its own deadline.
    Person(&'a dyn Progress),
}

/// Hears how a long run is getting on.
pub trait Progress: Sync {
    /// A stage of `length` files or comments begins.
    fn start(&self, _stage: &'static str, _length: usize) {}

    fn advance(&self, _done: usize) {}
}

pub struct Silent;

impl Progress for Silent {}

#[derive(Debug)]
pub struct Ruling<A> {
    /// One for each comment. `None` is unjudged.
    pub answers: Vec<Option<A>>,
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

    /// Counts a later request too. Its failures are left out, since they leave no comment unjudged.
    pub fn add_follow_up(&mut self, later: &Self) {
        self.model_calls += later.model_calls;
        self.latency += later.latency;
        self.add_cost(later.cost);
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
    pub fn record(&self, host: &str, judge: &str, written_rules: Option<&str>) -> Record {
        Record {
            version: log::VERSION,
            time: crate::system::now(),
            host: host.to_owned(),
            judge: judge.to_owned(),
            model_calls: self.model_calls,
            latency_ms: self.latency.as_micros() as f64 / 1000.0,
            cost: self.cost,
            rules: written_rules.map(|text| RulesFile { file: written_rules::FILE.to_owned(), bytes: text.len() }),
            error: self.failures.first().map(Failure::one_line),
            ..Record::default()
        }
    }
}
