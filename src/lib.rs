//! Keeps, removes or rewrites the comments an edit adds. `docs/architecture.md` has the map.

pub mod audit;
pub mod bench;
pub mod chat;
pub mod cli;
pub mod edit;
pub mod eval;
pub mod failure;
pub mod gate;
pub mod git;
pub mod guard;
pub mod hook;
pub mod host;
pub mod judge;
pub mod model;
pub mod process;
pub mod report;
pub mod review;
pub mod rewrite;
pub mod shell;
pub mod store;
pub mod syntax;
pub mod text;

// The macros register nothing in a test build, which would leave every function unused.
#[cfg(not(test))]
mod addon;
pub mod setup;
