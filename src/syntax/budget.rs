//! Bounds the work that reading one file may take. Work is counted, not timed, so a busy machine gets the same result.

use std::cell::Cell;

use super::skip::Skip;

/// One unit is about a nanosecond, which is what it takes to look at one byte.
const MAX_WORK: usize = 1_500_000_000;

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

/// Starts a new budget on this thread.
pub fn start() {
    SPENT.set(0);
}

pub fn spend(work: usize) {
    SPENT.set(SPENT.get() + work);
}

pub fn is_exhausted() -> bool {
    SPENT.get() > MAX_WORK
}

/// Whatever was read past the budget is incomplete.
pub fn check() -> Result<(), Skip> {
    if is_exhausted() { Err(Skip::TooSlow) } else { Ok(()) }
}
