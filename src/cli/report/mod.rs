//! The formats that show findings.

pub mod diff;
pub mod github;
pub mod sarif;
pub mod text;
