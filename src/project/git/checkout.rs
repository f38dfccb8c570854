//! Questions about a checkout's folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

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

/// Whether git keeps `file` out of commits. False outside a repository.
pub fn is_ignored(file: &Path) -> bool {
    let root = paths::project_root(file.parent().unwrap_or(file));
    let args = ["check-ignore", "--", &paths::relative(&root, file)];
    !run_offline(&root, &args, "", Instant::now() + ANSWER_TIME).is_empty()
}
