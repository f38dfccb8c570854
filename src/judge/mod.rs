//! Gets verdicts on comments, from the built-in judge or a model.

pub mod builtin;
pub mod model;
pub mod prompt;
pub mod reply;
pub mod vetting;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use self::model::{Model, Reply, Request, batches};
use crate::analysis::rewrite::Verdict;
use crate::analysis::syntax::Comment;
use crate::system::cache::Cache;
use crate::system::failure::{Failure, Result};
use crate::system::log::{self, Record, RulesFile};
use crate::system::rules;
use crate::system::settings::Settings;

/// Fewer comments than this are judged sooner than a thread pool starts.
const WORTH_THREADS: usize = 2000;

/// What a judge knows besides the comments.
#[derive(Debug, Clone, Copy, Default)]
pub struct Brief<'a> {
    /// The user's latest prompt.
    pub task: Option<&'a str>,
    pub rules: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    OneDeadline,
    DeadlinePerBatch,
}

/// A caller's own judge. It gets the request and the comments under their ids in it.
pub type Callback = Arc<dyn Fn(&Request, &[Comment], Instant) -> Result<Reply> + Send + Sync>;

enum Mind {
    Builtin,
    Model(Arc<dyn Model>),
    Callback(Callback),
}

pub struct Judge {
    mind: Mind,
    cache: Option<Cache>,
    timeout: Duration,
}

#[derive(Debug, Default)]
pub struct Ruling {
    /// One for each comment, under the comment's own id. `None` is unjudged.
    pub verdicts: Vec<Option<Verdict>>,
    /// One for each batch that failed.
    pub failures: Vec<Failure>,
    pub model_calls: usize,
    pub cost: Option<f64>,
    pub latency: Duration,
}

impl Judge {
    /// With `None`, the built-in judge.
    pub fn new(model: Option<Arc<dyn Model>>, settings: &Settings) -> Self {
        let cache = model.as_ref().filter(|_| settings.cache).and_then(|_| Cache::for_user());
        Self { mind: model.map_or(Mind::Builtin, Mind::Model), cache, timeout: settings.timeout }
    }

    pub fn calling(callback: Callback, settings: &Settings) -> Self {
        Self { mind: Mind::Callback(callback), cache: None, timeout: settings.timeout }
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.mind, Mind::Builtin)
    }

    pub fn name(&self) -> String {
        match &self.mind {
            Mind::Builtin => "builtin".to_owned(),
            Mind::Model(model) => model.name(),
            Mind::Callback(_) => "callback".to_owned(),
        }
    }

    /// What a person should be told about how this judge treats `brief`.
    pub fn caveat(&self, brief: Brief) -> Option<String> {
        (self.is_builtin() && brief.rules.is_some()).then(|| {
            format!(
                "the built-in judge cannot follow the free text of {}; set `backend` to a model that can",
                rules::FILE
            )
        })
    }

    /// `comments` must not be protected. `progress` hears how many have been dealt with.
    pub fn judge(
        &self,
        comments: &[&Comment],
        brief: Brief,
        timing: Timing,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Ruling {
        let started = Instant::now();
        let by_rules =
            |comment: &&Comment| Some(vetting::honour_task(builtin::judge(comment, brief.task), comment, brief));
        let mut ruling = match self.mind {
            Mind::Builtin if comments.len() < WORTH_THREADS => {
                Ruling { verdicts: comments.iter().map(by_rules).collect(), ..Ruling::default() }
            }
            Mind::Builtin => Ruling { verdicts: comments.par_iter().map(by_rules).collect(), ..Ruling::default() },
            Mind::Model(_) | Mind::Callback(_) => {
                self.ask(comments, brief, (timing == Timing::OneDeadline).then(|| started + self.timeout), progress)
            }
        };
        ruling.latency = started.elapsed();
        ruling
    }

    fn ask(
        &self,
        comments: &[&Comment],
        brief: Brief,
        deadline: Option<Instant>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Ruling {
        let name = self.name();
        let keys: Vec<String> = self
            .cache
            .iter()
            .flat_map(|_| comments.iter().map(|comment| prompt::cache_key(comment, brief, &name)))
            .collect();
        let mut verdicts: Vec<Option<Verdict>> =
            self.cache.as_ref().map_or_else(|| vec![None; comments.len()], |cache| cache.get(&keys));
        let open: Vec<usize> = (0..comments.len()).filter(|&index| verdicts[index].is_none()).collect();
        let done = AtomicUsize::new(comments.len() - open.len());
        let answers = batches::run(&open, |batch| {
            let members: Vec<&Comment> = batch.iter().map(|&index| comments[index]).collect();
            let answer = self.ask_batch(&members, brief, deadline.unwrap_or_else(|| Instant::now() + self.timeout));
            if let (Some(cache), Ok((fresh, _))) = (&self.cache, &answer) {
                cache.put(
                    batch
                        .iter()
                        .zip(fresh)
                        .filter_map(|(&index, verdict)| Some((keys[index].as_str(), verdict.as_ref()?))),
                );
            }
            progress(done.fetch_add(batch.len(), Ordering::Relaxed) + batch.len());
            answer
        });
        let mut ruling = Ruling { model_calls: answers.len(), ..Ruling::default() };
        for (batch, answer) in open.chunks(batches::BATCH_SIZE).zip(answers) {
            match answer {
                Ok((fresh, cost)) => {
                    batch.iter().zip(fresh).for_each(|(&index, verdict)| verdicts[index] = verdict);
                    ruling.cost = ruling.cost.into_iter().chain(cost).reduce(|a, b| a + b);
                }
                Err(failure) => ruling.failures.push(failure),
            }
        }
        let vetted = |(verdict, comment): (Option<Verdict>, &&Comment)| {
            Some(vetting::vet(verdict?.for_id(&comment.id), comment, brief))
        };
        ruling.verdicts = verdicts.into_iter().zip(comments).map(vetted).collect();
        ruling
    }

    fn ask_batch(
        &self,
        comments: &[&Comment],
        brief: Brief,
        deadline: Instant,
    ) -> Result<(Vec<Option<Verdict>>, Option<f64>)> {
        if Instant::now() >= deadline {
            return Err(model::timed_out());
        }
        let request = prompt::request(comments, brief);
        let reply = match &self.mind {
            Mind::Model(model) => model.ask(&request, deadline)?,
            Mind::Callback(callback) => callback(&request, &prompt::as_sent(comments), deadline)?,
            Mind::Builtin => return Err(Failure::new("the built-in judge takes no requests")),
        };
        Ok((reply::verdicts(&reply.answer, comments.len())?, reply.cost))
    }

    /// A log record of `ruling`, for the caller to complete.
    pub fn record(&self, host: &str, ruling: &Ruling, brief: Brief) -> Record {
        Record {
            version: log::VERSION,
            time: crate::system::now(),
            host: host.to_owned(),
            judge: self.name(),
            model_calls: ruling.model_calls,
            latency_ms: ruling.latency.as_micros() as f64 / 1000.0,
            cost: ruling.cost,
            rules: brief.rules.map(|text| RulesFile { file: rules::FILE.to_owned(), bytes: text.len() }),
            error: ruling.failures.first().map(Failure::one_line),
            ..Record::default()
        }
    }
}
