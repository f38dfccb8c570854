//! Names and paths that a comment or document cites and the repository no longer holds.

mod history;
mod names;
mod paths;

use std::collections::HashSet;

use self::history::History;
use super::inventory::Inventory;
use super::scope::Selection;
use crate::rules::rot::citation::{Citation, DeadCitation, Removal};
use crate::rules::rot::mention::{Certainty, Mention, Target};
use crate::syntax::Scope;

/// The larger a project, the more of other people's code its comments name.
const MAX_FILES_OF_SMALL_PROJECT: usize = 60;

/// Each citation comes with the index of its file in `selection`.
pub fn dead(
    inventory: &Inventory,
    selection: &Selection,
    mut citations: Vec<(usize, Citation)>,
    warnings: &mut Vec<String>,
) -> Vec<(usize, DeadCitation)> {
    let files = &selection.files;
    let past_the_end = |(file, Citation { cited_in, mention }): &(usize, Citation)| {
        let file_lines =
            Some(paths::too_few_lines(inventory, mention).filter(|_| files[*file].scope != Scope::Citations)?);
        Some((
            *file,
            DeadCitation { cited_in: *cited_in, mention: mention.clone(), removal: None, namesake: None, file_lines },
        ))
    };
    let mut dead = Vec::from_iter(citations.iter().filter_map(past_the_end));
    citations.retain_mut(|(file, citation)| match &citation.mention.target {
        Target::Symbol { .. } => true,
        Target::Path { .. } => paths::is_missing(inventory, &files[*file].path, &mut citation.mention),
    });
    names::drop_those_in_code(inventory, &mut citations);
    let history = History::read(inventory, selection, &citations, warnings);
    let trusts_wording = |mention: &Mention| {
        let is_call_or_path = mention.written.ends_with("()") || mention.name().is_none();
        inventory.files.len() <= MAX_FILES_OF_SMALL_PROJECT || history.is_young && is_call_or_path
    };

    let mut seen = HashSet::new();
    for (file, Citation { cited_in, mention }) in citations {
        let removal = history.removal(&files[file].path, &mention).cloned();
        let is_gone = match (files[file].scope, &removal) {
            (Scope::Citations, _) => removal == Some(Removal::Change),
            (_, Some(_)) => true,
            (_, None) => {
                mention.claim == Certainty::Certain || mention.claim == Certainty::Plain && trusts_wording(&mention)
            }
        };
        if is_gone && seen.insert((file, cited_in, mention.key().to_owned())) {
            let namesake = if let [only] = inventory.named(mention.key()) { Some(only.clone()) } else { None };
            dead.push((file, DeadCitation { cited_in, mention, removal, namesake, file_lines: None }));
        }
    }
    dead
}
