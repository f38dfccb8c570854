//! Which of a project's files are searched for a comment, so that a large repository costs no more than a small one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::ProjectSurroundings;
use super::own_output::is_own_output;
use crate::engine::Caution;
use crate::engine::safety::others::Search;
use crate::syntax::{Skip, skip};
use crate::system::paths::folders_above;
use crate::system::threads;

/// For each file that is to change.
const FILES_SEARCHED: usize = 1000;
/// The search grows with the files to change up to this many.
const MAX_SHARES: usize = 20;
const MAX_BYTES: u64 = 1 << 20;
const MIN_FOR_THREADS: usize = 200;

pub fn dependents(project: &ProjectSurroundings, changed: &[&str], search: &Search) -> Vec<(usize, Caution)> {
    let paths = nearest(project, changed);
    let look = |path: &String| {
        let text = read(&project.root.join(path));
        let found = search.dependents_in(path, &text);
        if found.is_empty() || is_own_output(&text) { Vec::new() } else { found }
    };
    threads::map(&paths, MIN_FOR_THREADS, look).into_iter().flatten().collect()
}

/// Empty for what is missing, large, binary or no regular file: reading a pipe could block for ever.
pub fn read(file: &Path) -> String {
    let is_readable = fs::metadata(file).is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES);
    is_readable.then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default()
}

/// The tracked files, and the others in a changed file's folder or above it.
fn nearest(project: &ProjectSurroundings, changed: &[&str]) -> Vec<String> {
    let inside = changed.iter().filter(|path| Path::new(path).is_relative());
    let folders: BTreeSet<&str> = inside.flat_map(|path| folders_above(path)).collect();
    let mut paths = project.tracked();
    paths.extend(folders.iter().flat_map(|folder| project.files_in(folder)));
    let changed = &changed[..changed.len().min(MAX_SHARES)];
    let distance = |path: &str| match folders.contains(path.rsplit_once('/').map_or("", |(folder, _)| folder)) {
        true => 0,
        false => changed.iter().map(|other| steps_between(path, other)).min().unwrap_or(0),
    };
    let mut ranked: Vec<(usize, String)> = paths.into_iter().map(|path| (distance(&path), path)).collect();
    ranked.sort_unstable();
    ranked.dedup();
    let is_worth_reading = |path: &String| {
        skip::by_name(path) != Some(Skip::Credentials) && skip::by_folder(path, false, true) != Some(Skip::Vendored)
    };
    ranked.into_iter().map(|(_, path)| path).filter(is_worth_reading).take(changed.len() * FILES_SEARCHED).collect()
}

/// How many folders lie between two files, counting up and then down.
fn steps_between(a: &str, b: &str) -> usize {
    let shared = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    [a, b].iter().map(|path| path.as_bytes()[shared..].iter().filter(|byte| **byte == b'/').count()).sum()
}
