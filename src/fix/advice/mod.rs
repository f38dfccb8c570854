//! Changes that pass the proof and could still fail one of the project's checks. Their fixes are unsafe.

mod alignment;
pub mod checks;
mod docs;
mod joining;
mod lints;
pub mod mentions;
mod site;

use checks::{Checks, Habit};
use site::Site;

use super::caution::Caution;
use super::revision::Action;
use super::step::Step;
use crate::syntax::{Comment, Place, Source};

/// Looking at one comment may walk all its siblings, so the work is counted as the file's lines each time.
const MAX_LINES_WALKED: usize = 30_000_000;

/// A comment that is to be removed or rewritten.
pub struct Proposal<'a> {
    pub comment: &'a Comment,
    pub action: Action,
    pub wording: Option<&'a str>,
    pub caution: &'a mut Option<Caution>,
}

/// Sets the caution of each proposal that has none yet and needs one. The comments must have been found in `source`.
pub fn find_cautions(source: &Source, proposals: &mut [Proposal], checks: &Checks) {
    let mut lines_walked = 0;
    // A comment that stays can make its neighbour's removal unsafe, so this repeats until none is added.
    loop {
        let mut going = vec![false; source.tokens.len()];
        for proposal in proposals.iter() {
            if proposal.action == Action::Remove && proposal.caution.is_none() {
                going[proposal.comment.tokens.clone()].fill(true);
            }
        }
        let mut changed = false;
        for proposal in proposals.iter_mut().filter(|proposal| proposal.caution.is_none()) {
            lines_walked += source.lines.count();
            if lines_walked > MAX_LINES_WALKED {
                *proposal.caution = Some(Caution::TooMany);
                continue;
            }
            let site = Site::new(source, proposal.comment, &going, checks);
            *proposal.caution = match proposal.action {
                Action::Remove => against_removal(&site),
                Action::Rewrite | Action::Keep => proposal.wording.and_then(|wording| against_rewrite(&site, wording)),
            };
            changed |= proposal.caution.is_some() && proposal.comment.place == Place::Trailing;
        }
        if !changed {
            return;
        }
    }
}

fn against_removal(site: &Site) -> Option<Caution> {
    if let Some(tool) = docs::required_by(site) {
        return Some(Caution::Required(tool));
    }
    if docs::holds_only_use_of_import(site, "") {
        return Some(Caution::UsesImport);
    }
    if let Some(caution) = lints::against_removal(site) {
        return Some(caution);
    }
    joining::tool_that_would_join(site).or_else(|| alignment::tool_that_would_move(site)).map(Caution::Layout)
}

fn against_rewrite(site: &Site, wording: &str) -> Option<Caution> {
    let new_lines = Step::rewrite(site.source, site.comment, Some(wording)).ok()??.edits(site.source).pop()?.text;
    if docs::holds_only_use_of_import(site, wording) {
        return Some(Caution::UsesImport);
    }
    if let Some(tool) = docs::tool_against_wording(site, wording, &new_lines) {
        return Some(Caution::Wording(tool));
    }
    if site.comment.place == Place::Alone {
        return None;
    }
    let realigns = site.checks.tool_that(Habit::AlignsTrailingComments);
    if realigns.is_some() && alignment::could_shift_neighbours(site, &new_lines) {
        return realigns.map(Caution::Layout);
    }
    joining::tool_that_would_rewrap(site, &new_lines).map(Caution::Layout)
}
