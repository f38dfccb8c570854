//! A file's committed versions, for a hook: quickly, without a diff, and without ever fetching.

use std::path::Path;
use std::time::{Duration, Instant};

use super::executable::run_offline;
use super::{RepositoryAccess, commits_named_in, library};
use crate::system::paths;
use crate::text::decode::text_in_any_encoding;

const TIME: Duration = Duration::from_secs(2);
const DEFAULT_BASES: &[&str] = &["origin/HEAD", "main", "master", "origin/main", "origin/master"];
const LATEST_STASH: &str = "refs/stash";
const BEFORE_REVERTED: &str = "REVERT_HEAD^";
/// Besides HEAD, what a merge, cherry-pick or rebase in progress is bringing in.
const INCOMING: &[&str] = &["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];

/// For each of `paths`, its distinct texts in HEAD, the default branch, any commit that is being merged, and the stash.
pub fn committed_versions(root: &Path, paths: &[String]) -> Vec<Vec<String>> {
    if paths::repository_top(root).is_none() {
        return vec![Vec::new(); paths.len()];
    }
    let Some(library) = library::Library::open(root) else {
        let names = [&["HEAD", BEFORE_REVERTED], INCOMING, DEFAULT_BASES, &[LATEST_STASH]].concat();
        let from_path =
            |path: &String| show(root, &names.iter().map(|name| format!("{name}:./{path}")).collect::<Vec<_>>());
        return paths.iter().map(|path| vec![from_path(path)]).collect();
    };
    let commit = |name: &&str| library.commit(name).ok().flatten();
    let mut commits: Vec<String> = commit(&"HEAD").into_iter().collect();
    if let Ok(folder) = library.git_folder() {
        commits.extend(INCOMING.iter().flat_map(|name| commits_named_in(&folder.join(name))));
        commits.extend(folder.join("REVERT_HEAD").exists().then(|| commit(&BEFORE_REVERTED)).flatten());
    }
    commits.extend(DEFAULT_BASES.iter().find_map(commit));
    commits.extend(commit(&LATEST_STASH));
    commits.dedup();
    let versions_of = |path: &String| {
        let mut ids: Vec<String> =
            commits.iter().filter_map(|commit| library.blob_id(commit, &root.join(path))).collect();
        ids.dedup();
        let blobs = library.blobs(&ids.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or_default();
        blobs.into_iter().filter_map(text_in_any_encoding).collect()
    };
    paths.iter().map(versions_of).collect()
}

/// Whether the index holds `text` at `path`, but for its line ends.
pub fn is_staged(root: &Path, path: &str, text: &str) -> bool {
    let shown = show(root, &[format!(":./{path}")]).replace('\r', "");
    shown.split_once('\n').is_some_and(|(_, staged)| staged.strip_suffix('\n') == Some(&text.replace('\r', "")))
}

/// Those of `paths` that the commit has, each read when it is asked for. None where that would take starting git.
pub fn texts_in<'a>(
    root: &'a Path,
    commit: &str,
    paths: &'a [String],
) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
    let library = library::Library::open(root);
    let commit = library.as_ref().and_then(|library| library.commit(commit).ok().flatten());
    paths.iter().filter_map(move |path| {
        let library = library.as_ref()?;
        let bytes = library.blobs(&[&library.blob_id(commit.as_ref()?, &root.join(path))?]).ok()?.pop()?;
        Some((path.as_str(), text_in_any_encoding(bytes)?))
    })
}

/// The texts of `objects`, such as `HEAD~2:src/a.js`, each after a line of git's own.
pub fn show(folder: &Path, objects: &[String]) -> String {
    run_offline(folder, &["cat-file", "--batch"], &(objects.join("\n") + "\n"), Instant::now() + TIME)
}
