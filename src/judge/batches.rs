//! Asking about many things in batches, a few at a time.

use std::sync::Mutex;

pub const BATCH_SIZE: usize = 20;
const AT_ONCE: usize = 3;

/// One result for each batch of `items`, in order.
pub fn run<T: Sync, R: Send>(items: &[T], ask: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() <= BATCH_SIZE {
        return items.chunks(BATCH_SIZE).map(ask).collect();
    }
    let waiting = Mutex::new(items.chunks(BATCH_SIZE).enumerate());
    let next = || waiting.lock().ok()?.next();
    let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
        let work = || std::iter::from_fn(next).map(|(index, batch)| (index, ask(batch))).collect::<Vec<_>>();
        let workers: Vec<_> = (0..AT_ONCE).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
