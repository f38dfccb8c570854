//! One folder for each thing that users do. They do not import each other.

pub mod api;
pub mod audit;
pub mod bench;
pub mod changes;
pub mod chat;
pub mod check;
pub mod eval;
pub mod guard;
