//! Keeps, removes or rewrites the comments an edit adds. `docs/architecture.md` has the map.

pub mod agent;
pub mod cli;
pub mod edit;
pub mod engine;
pub mod features;
pub mod fix;
pub mod gate;
pub mod hosts;
pub mod judge;
mod lsp;
pub mod models;
pub mod project;
pub mod report;
pub mod rules;
pub mod shell;
pub mod syntax;
pub mod system;
pub mod text;

// The macros register nothing in a test build, which would leave every function unused.
#[cfg(not(test))]
mod addon;
