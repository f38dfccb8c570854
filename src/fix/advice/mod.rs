//! Changes that pass the proof and could still fail one of the project's checks. They are given as advice, never made.

mod alignment;
pub mod checks;
mod docs;
mod joining;
mod lints;
pub mod mentions;
mod site;

use std::time::{Duration, Instant};

use checks::{Checks, Habit};
use site::Site;

use crate::fix::{self, Action, Caution, Verdict};
use crate::syntax::{Comment, Place, Source};

const TIME_FOR_A_FILE: Duration = Duration::from_secs(1);

/// A verdict to remove or rewrite, with its comment.
pub struct Proposal<'a> {
    pub comment: &'a Comment,
    pub verdict: &'a mut Verdict,
}

/// Sets the caution of each verdict that has none yet and needs one. The comments must have been found in `source`.
pub fn weigh(source: &Source, proposals: &mut [Proposal], checks: &Checks) {
    let deadline = Instant::now() + TIME_FOR_A_FILE;
    // A comment that stays can make its neighbour's removal unsafe, so this repeats until none is added.
    loop {
        let mut going = vec![false; source.tokens.len()];
        for Proposal { comment, verdict } in proposals.iter() {
            if verdict.action == Action::Remove && verdict.caution.is_none() {
                going[comment.tokens.clone()].fill(true);
            }
        }
        let mut changed = false;
        for Proposal { comment, verdict } in proposals.iter_mut().filter(|proposal| proposal.verdict.caution.is_none())
        {
            if Instant::now() > deadline {
                verdict.make_advice(Caution::OutOfTime);
                continue;
            }
            let site = Site::new(source, comment, &going, checks);
            let caution = match verdict.action {
                Action::Remove => against_removal(&site),
                Action::Rewrite => against_rewrite(&site, verdict),
                Action::Keep => None,
            };
            if let Some(caution) = caution {
                verdict.make_advice(caution);
                changed |= comment.place == Place::Trailing;
            }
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

fn against_rewrite(site: &Site, verdict: &Verdict) -> Option<Caution> {
    let wording = verdict.text()?;
    let new_lines = fix::preview(site.source, site.comment, verdict).ok()??.text;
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
