//! Questions about a checkout's folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ignore::gitignore::Gitignore;

use super::run_offline;
use crate::system::paths;

const ANSWER_TIME: Duration = Duration::from_secs(10);

/// The checkout from which `root` was added as a linked worktree, else `root`. Opens no repository.
pub fn main_checkout(root: &Path) -> PathBuf {
    let find = || {
        let link = fs::read_to_string(root.join(".git")).ok()?;
        let own = paths::absolute(root, link.strip_prefix("gitdir:")?.trim());
        let shared = paths::absolute(&own, fs::read_to_string(own.join("commondir")).ok()?.trim());
        shared.parent().filter(|_| shared.ends_with(".git")).map(Path::to_owned)
    };
    find().unwrap_or_else(|| root.to_owned())
}

/// Whether git keeps `file` out of commits. Where git cannot say, whether a `.gitignore` above it covers it.
pub fn is_ignored(file: &Path) -> bool {
    let root = paths::project_root(file.parent().unwrap_or(file));
    let path = paths::relative(&root, file);
    let args = ["check-ignore", "-z", "--stdin", "--verbose", "--non-matching"];
    let answer = run_offline(&root, &args, &format!("./{path}\0"), Instant::now() + ANSWER_TIME);
    match answer.split('\0').nth(2) {
        Some(pattern) => !pattern.is_empty() && !pattern.starts_with('!'),
        None => is_covered_by_gitignore(&root, &path),
    }
}

/// Whether git ignores a link on the way from `root` to `file`.
pub fn is_behind_ignored_link(root: &Path, file: &Path) -> bool {
    file.ancestors().take_while(|part| *part != root).filter(|part| part.is_symlink()).any(is_ignored)
}

/// Whether git ignores another repository on the way from `root` to `file`. A worktree of the same one does not count.
pub fn is_in_ignored_repository(root: &Path, file: &Path) -> bool {
    let is_another = |top: &&Path| {
        let outer = || top.parent().and_then(paths::repository_top);
        top.join(".git").exists() && outer().is_some_and(|outer| main_checkout(outer) != main_checkout(top))
    };
    file.ancestors().take_while(|part| part.starts_with(root) && *part != root).filter(is_another).any(is_ignored)
}

/// `path` is from `root`, and need not exist.
pub fn is_covered_by_gitignore(root: &Path, path: &str) -> bool {
    paths::folders_above(path).any(|folder| {
        let (rules, _) = Gitignore::new(root.join(folder).join(".gitignore"));
        let below = path[folder.len()..].trim_start_matches('/');
        rules.matched_path_or_any_parents(below, true).is_ignore()
    })
}
