//! Asking a model about comments: the cache, batches and deadlines, for any question.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::effort::{Effort, Ruling, Waiting};
use super::prompt;
use super::reply::{self, Opinion};
use super::{Model, Request, timed_out};
use crate::models::cache::Cache;
use crate::project::settings::Settings;
use crate::syntax::Comment;
use crate::system::failure::{Failure, Result};

const MAX_FAILURES_IN_A_ROW: usize = 3;

/// What a model is asked about each comment.
pub trait ModelQuestion: Sync {
    /// What it may answer. The default leaves the comment alone.
    type Action: Default + PartialEq + Clone + Send + Serialize + DeserializeOwned;

    /// Its ids are `c1`, `c2`, … in the order of `comments`.
    fn request(&self, comments: &[&Comment]) -> Request;

    /// A digest of all that the answer depends on.
    fn cache_key(&self, comment: &Comment, model: &str) -> String;
}

pub struct ModelJudge {
    pub model: Arc<dyn Model>,
    cache: Option<Cache>,
    timeout: Duration,
    has_unknown_setting: bool,
}

impl ModelJudge {
    pub fn new(model: impl Model + 'static, settings: &Settings) -> Self {
        let cache = if settings.cache { Cache::for_user() } else { None };
        Self { cache, ..Self::uncached(model, settings) }
    }

    pub fn uncached(model: impl Model + 'static, settings: &Settings) -> Self {
        Self {
            model: Arc::new(model),
            cache: None,
            timeout: settings.timeout,
            has_unknown_setting: settings.has_unknown_key,
        }
    }

    /// Fails while the settings hold an unknown key, which may be a misspelt `ignore`. `ask` then sends nothing.
    pub fn check_settings(&self) -> Result<()> {
        if self.has_unknown_setting {
            return Err(Failure::new("no model is asked while the settings hold an unknown key")
                .help("correct or delete it, since it may be meant to keep files from the model"));
        }
        Ok(())
    }

    /// For each comment, the answer that costs no call.
    pub fn cached<Q: ModelQuestion>(&self, question: &Q, comments: &[&Comment]) -> Vec<Option<Opinion<Q::Action>>> {
        match &self.cache {
            Some(cache) => cache.get(&self.cache_keys(question, comments)),
            None => vec![None; comments.len()],
        }
    }

    /// How many of `comments` each call would take.
    pub fn batch_sizes(&self, question: &impl ModelQuestion, comments: &[&Comment]) -> Vec<usize> {
        let batches = self.model.capacity().split(comments, |batch| question.request(batch));
        batches.iter().map(|batch| batch.len()).collect()
    }

    /// Whether half of `last_call` is left before the deadline. A call with less would only keep the agent waiting.
    pub(super) fn has_time_for(&self, last_call: Duration, waiting: Waiting) -> bool {
        !matches!(waiting, Waiting::Agent(since) if since.elapsed() + last_call / 2 >= self.timeout)
    }

    pub fn ask<Q: ModelQuestion>(
        &self,
        question: &Q,
        comments: &[&Comment],
        waiting: Waiting,
    ) -> Ruling<Opinion<Q::Action>> {
        if let Err(failure) = self.check_settings() {
            let effort = Effort { failures: vec![failure], ..Effort::default() };
            return Ruling { answers: vec![None; comments.len()], effort };
        }
        let started = Instant::now();
        let mut opinions = self.cached(question, comments);
        let open: Vec<usize> = (0..comments.len()).filter(|&index| opinions[index].is_none()).collect();
        if let Waiting::Person(progress) = waiting {
            progress.start("Judging", open.len());
        }
        let (calls, failures_in_a_row) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let members = |batch: &[usize]| -> Vec<&Comment> { batch.iter().map(|&index| comments[index]).collect() };
        let capacity = self.model.capacity();
        let batches = capacity.split(&open, |batch| question.request(&members(batch)));
        let answers = capacity.run(&batches, |batch| {
            if failures_in_a_row.load(Ordering::Relaxed) >= MAX_FAILURES_IN_A_ROW {
                return Err(Failure::new("stopped asking after three failures in a row"));
            }
            let deadline = match waiting {
                Waiting::Agent(since) => since + self.timeout,
                Waiting::Person(_) => Instant::now() + self.timeout,
            };
            calls.fetch_add(1, Ordering::Relaxed);
            let answer = self.ask_batch(question, &members(batch), deadline);
            if answer.is_ok() {
                failures_in_a_row.store(0, Ordering::Relaxed);
            } else {
                failures_in_a_row.fetch_add(1, Ordering::Relaxed);
            }
            if let Waiting::Person(progress) = waiting {
                progress.advance(batch.len());
            }
            answer
        });
        let mut effort = Effort { model_calls: calls.into_inner(), latency: started.elapsed(), ..Effort::default() };
        for (batch, answer) in batches.into_iter().zip(answers) {
            match answer {
                Ok(answer) => {
                    effort.add_cost(answer.effort.cost);
                    for (&index, opinion) in batch.iter().zip(answer.answers) {
                        opinions[index] = opinion;
                    }
                }
                Err(failure) => effort.failures.push(failure),
            }
        }
        Ruling { answers: opinions, effort }
    }

    fn ask_batch<Q: ModelQuestion>(
        &self,
        question: &Q,
        comments: &[&Comment],
        deadline: Instant,
    ) -> Result<Ruling<Opinion<Q::Action>>> {
        if Instant::now() >= deadline {
            return Err(timed_out());
        }
        let reply = self.model.ask_about(comments, &question.request(comments), deadline)?;
        let mut opinions = reply::opinions(&reply.answer, comments.len())?;
        for (comment, opinion) in comments.iter().zip(&mut opinions) {
            if opinion.is_some() && !prompt::is_sent_whole(comment) {
                let reason = Some("the comment is too long for the judge to read whole".to_owned());
                *opinion = Some(Opinion { action: Q::Action::default(), reason, rewrite: None, rule: None });
            }
        }
        if let Some(cache) = &self.cache {
            let keys = self.cache_keys(question, comments);
            cache.put(keys.iter().zip(&opinions).filter_map(|(key, opinion)| Some((key.as_str(), opinion.as_ref()?))));
        }
        Ok(Ruling { answers: opinions, effort: Effort { cost: reply.cost, ..Effort::default() } })
    }

    fn cache_keys(&self, question: &impl ModelQuestion, comments: &[&Comment]) -> Vec<String> {
        let model = self.model.name();
        comments.iter().map(|comment| question.cache_key(comment, &model)).collect()
    }
}
