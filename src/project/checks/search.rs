//! Which of a project's files are searched for a comment, so that a large repository costs no more than a small one.

use std::collections::HashSet;

use rayon::prelude::*;

use super::files::{ProjectFiles, read};
use crate::fix::Caution;
use crate::fix::advice::mentions::Search;
use crate::syntax::language::file_name;
use crate::syntax::{Skip, skip};
use crate::system::paths;

/// For each file that is to change.
const FILES_SEARCHED: usize = 1000;
const BYTES_SEARCHED: u64 = 4 << 20;
/// However many are to change.
const MAX_SHARES: usize = 20;
/// Below this many files, starting threads takes longer than reading.
const MIN_FOR_THREADS: usize = 200;

const NEVER_TEXT: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "ico", "webp", "svg", "pdf", "woff", "woff2", "ttf", "zip", "gz", "jar", "wasm",
    "mp4", "bin", "so", "map", "sum", "csv",
];
/// Parts of the path of a file that builds, generates or documents.
const TOOL_WORDS: &[&str] =
    &["script", "tool", "doc", "gen", "build", "make", "task", "plop", ".github", "bin/", "hack"];

pub fn dependents(project: &ProjectFiles, changed: &[&str], search: &Search) -> Vec<(usize, Caution)> {
    let paths = within_budget(project, changed);
    let look = |path: &String| search.dependents_in(path, &read(&project.root.join(path)));
    if paths.len() < MIN_FOR_THREADS {
        paths.iter().flat_map(look).collect()
    } else {
        paths.par_iter().flat_map_iter(look).collect()
    }
}

/// Those beside a changed file come first, then the project's tools, then the rest from the nearest.
fn within_budget(project: &ProjectFiles, changed: &[&str]) -> Vec<String> {
    let shares = changed.len().min(MAX_SHARES);
    let folders: HashSet<_> = changed.iter().flat_map(|path| project.folders_above(path)).collect();
    let mut beside = Vec::new();
    for folder in folders.iter().filter(|folder| folder.starts_with(&project.root)) {
        let folder_from_root = paths::relative(&project.root, folder);
        for name in project.names_in(folder).iter() {
            beside.push(if *folder == project.root { name.clone() } else { format!("{folder_from_root}/{name}") });
        }
    }
    let mut paths: Vec<&str> = project.tracked().iter().chain(&beside).map(String::as_str).collect();
    if paths.len() > shares * FILES_SEARCHED {
        let mut ranked: Vec<_> = paths.iter().map(|path| (rank(path, &changed[..shares]), *path)).collect();
        ranked.select_nth_unstable(shares * FILES_SEARCHED);
        paths = ranked[..shares * FILES_SEARCHED].iter().map(|(_, path)| *path).collect();
    }
    paths.sort_by_cached_key(|path| (rank(path, &changed[..shares]), *path));
    paths.dedup();

    let mut bytes_left = shares as u64 * BYTES_SEARCHED;
    let mut chosen = Vec::new();
    for path in paths.into_iter().filter(|path| is_worth_reading(path)) {
        let size = project.root.join(path).metadata().map_or(u64::MAX, |metadata| metadata.len());
        if size <= bytes_left {
            bytes_left -= size;
            chosen.push(path.to_owned());
        }
    }
    chosen
}

/// Lower comes first.
fn rank(path: &str, changed: &[&str]) -> (u8, usize) {
    let distance = changed.iter().map(|other| steps_between(path, other)).min().unwrap_or(0);
    let is_near_root = path.bytes().filter(|byte| *byte == b'/').count() <= 3;
    if distance == 0 || !path.contains('/') {
        (0, distance)
    } else if is_near_root && TOOL_WORDS.iter().any(|word| path.contains(word)) {
        (1, distance)
    } else {
        (2, distance)
    }
}

/// How many folders lie between two files, counting up and then down.
fn steps_between(a: &str, b: &str) -> usize {
    let shared = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    [a, b].iter().map(|path| path.as_bytes()[shared..].iter().filter(|byte| **byte == b'/').count()).sum()
}

fn is_worth_reading(path: &str) -> bool {
    let extension = file_name(path).rsplit('.').next().unwrap_or("");
    !NEVER_TEXT.contains(&extension)
        && matches!(skip::by_name(path), None | Some(Skip::Generated))
        && skip::by_folder(path, false, true) != Some(Skip::Vendored)
}
