//! Keeps, removes or rewrites the comments an edit adds. `docs/architecture.md` has the map.

pub mod bench;
pub mod cli;
pub mod failure;
pub mod shell;
