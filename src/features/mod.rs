//! One folder for each thing that users do. They do not import each other.

pub mod audit;
pub mod bench;
pub mod chat;
pub mod eval;
pub mod guard;
