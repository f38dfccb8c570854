//! Whether a cited name stands anywhere in the project's code.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::features::audit::inventory::Inventory;
use crate::rules::rot::citation::{Citation, is_documentation};
use crate::rules::rot::definition::defines;
use crate::rules::rot::mention::{Certainty, Target, is_compound};
use crate::syntax::language::file_name;
use crate::syntax::{Policy, Source};
use crate::system::files;
use crate::text::words::is_among;

const DECLARING_TAGS: &str = "typedef callback event property prop member namespace class alias field template";

#[derive(Default)]
struct Sighting {
    in_code: AtomicBool,
    /// Set from the start for a name whose definition does not matter.
    defined: AtomicBool,
}

/// Also weakens the claim of `Owner.name` where the project does not define `Owner`.
pub fn drop_those_in_code(inventory: &Inventory, citations: &mut Vec<(usize, Citation)>) {
    let mut wanted: HashMap<Vec<u8>, Sighting> = HashMap::new();
    for mention in citations.iter().map(|(_, citation)| &citation.mention) {
        for spelling in mention.name().into_iter().flat_map(spellings) {
            wanted.entry(spelling).or_insert(Sighting { defined: true.into(), ..Sighting::default() });
        }
        if let Target::Symbol { owner: Some(owner), .. } = &mention.target {
            wanted.insert(folded(owner), Sighting::default());
        }
    }
    let unplaced = citations.iter().filter_map(|(_, citation)| unplaced_file(citation));
    let file_names: HashMap<String, AtomicBool> = unplaced.map(|name| (name.into(), false.into())).collect();
    if wanted.is_empty() && file_names.is_empty() {
        return;
    }
    inventory.files.par_iter().for_each(|path| search(inventory, path, &wanted, &file_names));
    let is_seen = |key: Vec<u8>| wanted.get(&key).is_some_and(|seen| seen.in_code.load(Ordering::Relaxed));
    citations.retain_mut(|(_, citation)| {
        let Target::Symbol { name, owner } = &citation.mention.target else {
            let named_by_code = unplaced_file(citation).and_then(|name| file_names.get(name));
            return !named_by_code.is_some_and(|seen| seen.load(Ordering::Relaxed));
        };
        let is_ours = |owner: &str| {
            wanted.get(&folded(owner)).is_some_and(|seen| seen.defined.load(Ordering::Relaxed))
                || is_compound(owner) && !is_seen(folded(owner))
        };
        let is_foreign = owner.as_deref().is_some_and(|owner| !is_ours(owner));
        let is_missing = !spellings(name).any(is_seen);
        if is_foreign {
            citation.mention.claim = Certainty::Foreign;
        }
        let is_full_foreign_name = is_foreign && citation.mention.written.matches('.').count() > 1;
        is_missing && !is_full_foreign_name
    });
}

/// A file that the code names may exist only when it runs.
fn unplaced_file(citation: &Citation) -> Option<&str> {
    match &citation.mention.target {
        Target::Path { path, is_link: false, .. } if file_name(path).contains('.') => Some(path),
        _ => None,
    }
}

fn search(
    inventory: &Inventory,
    path: &str,
    wanted: &HashMap<Vec<u8>, Sighting>,
    file_names: &HashMap<String, AtomicBool>,
) {
    for part in path.split(['/', '.']) {
        if let Some(sighting) = wanted.get(&folded(part)) {
            sighting.in_code.store(true, Ordering::Relaxed);
            sighting.defined.store(true, Ordering::Relaxed);
        }
    }
    let Some(Ok(Some(text))) = (!is_documentation(path)).then(|| files::read_source(&inventory.root.join(path))) else {
        return;
    };
    let mut hits: Vec<(usize, &AtomicBool)> = Vec::new();
    let mut key = Vec::new();
    for (at, word) in runs(&text, |byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        fold_into(word, &mut key);
        let Some(Sighting { in_code, defined }) = wanted.get(&key) else { continue };
        hits.extend((!in_code.load(Ordering::Relaxed)).then_some((at, in_code)));
        hits.extend((!defined.load(Ordering::Relaxed) && defines(&text, at, word)).then_some((at, defined)));
    }
    for (at, word) in runs(&text, |byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte)) {
        if word.contains('.') {
            let tails = word.match_indices('/').map(|(at, _)| &word[at + 1..]).chain([word]);
            let named = tails.filter_map(|tail| file_names.get(tail));
            hits.extend(named.filter(|seen| !seen.load(Ordering::Relaxed)).map(|seen| (at, seen)));
        } else if word.contains('-') {
            fold_into(word, &mut key);
            let named = wanted.get(&key).map(|sighting| &sighting.in_code);
            hits.extend(named.filter(|seen| !seen.load(Ordering::Relaxed)).map(|seen| (at, seen)));
        }
    }
    if hits.is_empty() {
        return;
    }
    let comments =
        Source::parse(path, text.clone(), &Policy::default()).map(|source| source.tokens).unwrap_or_default();
    for (at, seen) in hits {
        let next = comments.get(comments.partition_point(|token| token.span.end <= at));
        if !next.is_some_and(|token| token.span.contains(&at)) || is_declared_by_tag(&text[..at]) {
            seen.store(true, Ordering::Relaxed);
        }
    }
}

/// JSDoc and its kin declare types, events and members inside comments.
fn is_declared_by_tag(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_start_matches([' ', '\t', '/', '*', '-', '#']);
    let Some((tag, rest)) = line.strip_prefix('@').and_then(|line| line.split_once(' ')) else { return false };
    let between = rest.rsplit('}').next().unwrap_or(rest);
    is_among(tag, DECLARING_TAGS) && !between.trim_start().contains(' ')
}

/// `is_part` must hold for ASCII bytes only.
pub fn runs(text: &str, is_part: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let start = at + bytes[at..].iter().position(|&byte| is_part(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| is_part(byte)).count();
        Some((start, text.get(start..at)?))
    })
}

/// Prose inflects a name, and code reaches it through accessors or as a Windows function's wide form.
fn spellings(name: &str) -> impl Iterator<Item = Vec<u8>> {
    let stems = ["s", "es", "ed", "ing"].into_iter().filter_map(|ending| name.strip_suffix(ending));
    let accessors = [format!("get{name}"), format!("set{name}"), format!("{name}W")].map(|name| folded(&name));
    stems.chain([name]).map(folded).chain(accessors)
}

/// A setting is often `maxRows` in code, `max_rows` in a file and `max-rows` as a flag.
fn folded(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    fold_into(name, &mut key);
    key
}

fn fold_into(name: &str, key: &mut Vec<u8>) {
    key.clear();
    key.extend(name.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase()));
}
