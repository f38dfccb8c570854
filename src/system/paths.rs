//! Where things are on this machine.

use std::path::{Component, Path, PathBuf};

const OURS: &str = "comment-judge";

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// `file` is a program's name with its extension, if it has one.
pub fn is_on_path(file: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(file).is_file())
}

pub fn home() -> Option<PathBuf> {
    variable("HOME").map(PathBuf::from).or_else(std::env::home_dir)
}

fn user_folder(xdg: &str, windows: &str, under_home: &str) -> Option<PathBuf> {
    let set = |name| variable(name).map(PathBuf::from).filter(|path| path.is_absolute());
    set(xdg).or_else(|| set(windows).filter(|_| cfg!(windows))).or_else(|| Some(home()?.join(under_home)))
}

pub fn config_file() -> Option<PathBuf> {
    Some(user_folder("XDG_CONFIG_HOME", "APPDATA", ".config")?.join(OURS).join("config.toml"))
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")?.join(OURS))
}

/// A folder that only this user can read. Where the home folder is read-only, one in the temporary folder.
pub fn state_folder() -> std::io::Result<PathBuf> {
    let usual = user_folder("XDG_STATE_HOME", "LOCALAPPDATA", ".local/state").map(|folder| folder.join(OURS));
    if let Some(folder) = usual.filter(|folder| super::files::create_private_folder(folder).is_ok()) {
        return Ok(folder);
    }
    let folder = std::env::temp_dir().join(format!("{OURS}-{}", super::files::user_id()));
    super::files::create_private_folder(&folder).map(|()| folder)
}

/// The top of the git worktree that holds `folder`, else `folder`. Opens no repository.
pub fn project_root(folder: &Path) -> PathBuf {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(folder).to_owned()
}

/// `path` from `folder`, with `.` and `..` worked out by their spelling alone.
pub fn absolute(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in folder.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            other => resolved.push(other),
        }
    }
    resolved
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
