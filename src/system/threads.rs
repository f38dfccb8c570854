//! Work that is shared among threads only where there is enough to pay for starting them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

pub fn map<T: Sync, R: Send>(items: &[T], min_for_threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < min_for_threads { items.iter().map(work).collect() } else { items.par_iter().map(&work).collect() }
}

/// A panic is caught before it reaches the host, so a lock that it poisoned stays in use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
