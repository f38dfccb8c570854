//! The rules.

pub mod rot;
pub mod upkeep;
