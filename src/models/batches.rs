//! Asking about many things in batches, a few at a time.

use std::sync::Mutex;

use super::Request;

pub const BATCH_SIZE: usize = 20;
/// Code inside JSON is dense. Counting low leaves room to spare, which a server's own template needs.
const BYTES_PER_TOKEN: usize = 3;
/// No usual text has more, so a prompt that overflows by this count is sure to.
const MAX_BYTES_PER_TOKEN: usize = 4;
/// For a verdict with its reason and a short rewrite.
const ANSWER_TOKENS: usize = 120;

/// How much a model's server takes.
#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    /// For a request and its answer together. `None` is more than any batch needs.
    pub context_tokens: Option<usize>,
    pub calls_at_once: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { context_tokens: None, calls_at_once: 3 }
    }
}

impl Capacity {
    /// Ollama's defaults.
    pub const SMALL: Self = Self { context_tokens: Some(4096), calls_at_once: 1 };

    /// Each batch is as long as fits, and holds at least one item.
    pub fn split<T>(self, items: &[T], request: impl Fn(&[T]) -> Request) -> Vec<&[T]> {
        let Some(context) = self.context_tokens else { return items.chunks(BATCH_SIZE).collect() };
        let fits = |batch: &[T]| bytes(&request(batch)) / BYTES_PER_TOKEN + batch.len() * ANSWER_TOKENS <= context;
        let (mut batches, mut rest) = (Vec::new(), items);
        while !rest.is_empty() {
            let fitting = (2..=rest.len().min(BATCH_SIZE)).take_while(|&length| fits(&rest[..length]));
            let (batch, others) = rest.split_at(fitting.last().unwrap_or(1));
            batches.push(batch);
            rest = others;
        }
        batches
    }

    pub fn is_overflowed_by(self, request: &Request) -> bool {
        self.context_tokens.is_some_and(|context| bytes(request) / MAX_BYTES_PER_TOKEN > context)
    }

    /// One result for each batch, in order.
    pub fn run<T: Sync, R: Send>(self, batches: &[&[T]], ask: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
        let worker_count = self.calls_at_once.min(batches.len());
        if worker_count <= 1 {
            return batches.iter().map(|batch| ask(batch)).collect();
        }
        let waiting = Mutex::new(batches.iter().enumerate());
        let next = || waiting.lock().ok()?.next();
        let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
            let work = || std::iter::from_fn(next).map(|(index, batch)| (index, ask(batch))).collect::<Vec<_>>();
            let workers: Vec<_> = (0..worker_count).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn bytes(request: &Request) -> usize {
    request.system.len() + request.prompt.len()
}
