//! Where things are on this machine.

use std::path::{Path, PathBuf};

use etcetera::base_strategy::Xdg;
use etcetera::{BaseStrategy, choose_base_strategy};

use super::private_folder;

const OURS: &str = "comment-judge";

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// As the hosts read a variable that is a switch.
pub fn is_switched_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
}

pub fn home() -> Option<PathBuf> {
    etcetera::home_dir().ok()
}

/// The same on every system.
pub fn config_file() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.config_dir().join(OURS).join("config.toml"))
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.cache_dir().join(OURS))
}

/// A folder that only this user can read. Where the home folder is read-only, one in the temporary folder.
pub fn state_folder() -> std::io::Result<PathBuf> {
    let usual = choose_base_strategy().ok().map(|base| base.state_dir().unwrap_or_else(|| base.cache_dir()).join(OURS));
    if let Some(folder) = usual.filter(|folder| private_folder::create(folder).is_ok()) {
        return Ok(folder);
    }
    let folder = std::env::temp_dir().join(format!("{OURS}-{}", private_folder::user_id()));
    private_folder::create(&folder).map(|()| folder)
}

/// The top of the git worktree that holds `folder`, else `folder`. Opens no repository.
pub fn project_root(folder: &Path) -> PathBuf {
    repository_top(folder).unwrap_or(folder).to_owned()
}

/// The top of the git worktree that holds `path`. Opens no repository.
pub fn repository_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|ancestor| ancestor.join(".git").exists())
}

/// The git folder of the worktree at `top`, which holds its `HEAD`. Opens no repository.
pub fn own_git_folder(top: &Path) -> PathBuf {
    let link = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    top.join(link.strip_prefix("gitdir:").map_or(".git", str::trim))
}

/// The git folder that all worktrees of the repository at `top` have in common. Opens no repository.
pub fn shared_git_folder(top: &Path) -> PathBuf {
    let mut folder = own_git_folder(top);
    if let Ok(common) = std::fs::read_to_string(folder.join("commondir")) {
        folder.push(common.trim());
    }
    real(&folder)
}

/// `path` from `folder`, with `.` and `..` worked out by their spelling alone.
pub fn absolute(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    path_clean::clean(folder.join(path))
}

/// `path` with its links followed, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        let (real, rest) = (ancestor.canonicalize().ok()?, path.strip_prefix(ancestor).ok()?);
        Some(if rest.as_os_str().is_empty() { real } else { real.join(rest) })
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// With forward slashes, and relative to `root` when it is inside.
pub fn relative(root: &Path, path: &Path) -> String {
    let inside = path
        .strip_prefix(root)
        .map(Path::to_owned)
        .or_else(|_| real(path).strip_prefix(real(root)).map(Path::to_owned));
    let shown = inside.as_deref().unwrap_or(path).to_string_lossy();
    if cfg!(windows) { shown.replace('\\', "/") } else { shown.into_owned() }
}

pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), home()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(path),
    }
}

/// Nearest first, ending with the root as "".
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}
