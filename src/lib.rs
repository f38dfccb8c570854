//! Keeps, removes or rewrites the comments an edit adds. `docs/architecture.md` has the map.

pub mod analysis;
pub mod cli;
pub mod features;
pub mod gate;
pub mod hosts;
pub mod judge;
pub mod review;
pub mod session;
pub mod system;

// The macros register nothing in a test build, which would leave every function unused.
#[cfg(not(test))]
mod addon;
