//! Keeps, removes or rewrites the comments an edit adds. `docs/architecture.md` has the map.

pub mod audit;
pub mod bench;
pub mod chat;
pub mod cli;
pub mod eval;
pub mod failure;
pub mod git;
pub mod guard;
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
