//! Text in, text out: nothing here reads a file, the environment or the network.

pub mod advice;
pub mod edit;
pub mod rewrite;
pub mod rot;
pub mod shell;
pub mod syntax;
pub mod text;
pub mod upkeep;
