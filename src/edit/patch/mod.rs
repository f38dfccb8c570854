//! `apply_patch` text, which each host reads and applies a little differently.

mod amend;
mod apply;
mod parse;

pub use amend::{amended, requoted};
pub use apply::replay;

use super::PatchRules;
use crate::shell::Access;
use parse::Operation;

/// Read leniently whatever the host, so that a guard sees every path that a patch names.
pub fn touches(text: &str, rules: PatchRules) -> Vec<(String, Access)> {
    let patch = parse::parse(text, rules).or_else(|_| parse::parse(text, PatchRules::LENIENT));
    let sections = patch.map(|patch| patch.sections).unwrap_or_default();
    sections
        .into_iter()
        .flat_map(|section| match (section.operation, section.move_to) {
            (Operation::Add, _) | (Operation::Update, None) => vec![(section.path, Access::Write)],
            (Operation::Delete, _) => vec![(section.path, Access::Delete)],
            (Operation::Update, Some(to)) => vec![(section.path, Access::MoveFrom), (to, Access::MoveTo)],
        })
        .collect()
}
