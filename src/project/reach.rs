//! The existing files that a call's effects reach. Patterns and folders are searched only in the project and in
//! repositories.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::shell::FileEffect;
use crate::system::paths;

const SEARCH_TIME: Duration = Duration::from_secs(3);
const NOT_THE_USERS: &[&str] = &[".git", "node_modules", "__pycache__", "site-packages"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Searched {
    Everything,
    /// Time ran out with files left to look at.
    CutShort,
}

/// Hands each file to `visit`. Those that an effect names come before those in its folders.
pub fn visit_files<'a>(
    root: &Path,
    effects: impl IntoIterator<Item = &'a FileEffect>,
    visit: &mut dyn FnMut(&Path),
) -> Searched {
    let mut search = FileSearch { root, visit, deadline: Instant::now() + SEARCH_TIME, searched: Searched::Everything };
    let mut folders = Vec::new();
    for effect in effects.into_iter().filter(|effect| !effect.unresolved) {
        let (paths, goes_deeper) = search.expand(effect);
        for path in paths {
            if effect.glob && !search.has_time() {
                break;
            }
            match fs::metadata(&path) {
                Ok(found) if found.is_file() && !goes_deeper => (search.visit)(&path),
                Ok(found) if found.is_dir() && (goes_deeper || effect.recursive) => folders.push((path, effect)),
                _ => {}
            }
        }
    }
    for (folder, effect) in folders {
        if let Some(inside) = search.part_in_project(&folder) {
            search.walk(inside, effect);
        }
    }
    search.searched
}

struct FileSearch<'a> {
    root: &'a Path,
    visit: &'a mut dyn FnMut(&Path),
    deadline: Instant,
    searched: Searched,
}

impl FileSearch<'_> {
    /// `path` if it is in the project or a repository, or the project, spelled from `path`, if that is in it.
    fn part_in_project(&self, path: &Path) -> Option<PathBuf> {
        let (real, root) = (paths::real(path), paths::real(self.root));
        // A home folder may be a repository of dotfiles, and is too large to search.
        let is_project = |top: &Path| paths::home().is_none_or(|home| paths::real(&home) != top);
        if real.starts_with(&root) || paths::repository_top(&real).is_some_and(is_project) {
            return Some(path.to_owned());
        }
        Some(path.join(root.strip_prefix(real).ok()?))
    }

    /// What the path stands for up to any `**`, and whether it has one.
    fn expand(&mut self, effect: &FileEffect) -> (Vec<PathBuf>, bool) {
        if !effect.glob {
            return (vec![effect.path.clone()], false);
        }
        let mut so_far = FileEffect { path: PathBuf::new(), recursive: false, ..effect.clone() };
        let mut paths = vec![PathBuf::new()];
        for part in effect.path.iter() {
            if part == "**" {
                return (paths, true);
            }
            so_far.path.push(part);
            if part.to_string_lossy().contains(['*', '?', '[']) {
                paths = paths.iter().flat_map(|folder| self.matches_in(folder, &so_far)).collect();
            } else {
                paths.iter_mut().for_each(|path| path.push(part));
            }
        }
        (paths, false)
    }

    fn matches_in(&mut self, folder: &Path, pattern: &FileEffect) -> Vec<PathBuf> {
        let Some(inside) = self.part_in_project(folder) else { return Vec::new() };
        // Above the project, only the way down to it counts.
        let way_down = inside.ancestors().find(|ancestor| ancestor.parent() == Some(folder));
        let mut children: Vec<PathBuf> = match way_down {
            Some(child) => vec![child.to_owned()],
            None => entries(folder).take_while(|_| self.has_time()).map(|entry| entry.path()).collect(),
        };
        children.retain(|child| pattern.covers(child));
        children
    }

    /// Links inside the folder are not followed, as commands that recurse do not follow them.
    fn walk(&mut self, folder: PathBuf, effect: &FileEffect) {
        let mut folders = VecDeque::from([folder]);
        while let Some(folder) = folders.pop_front() {
            if NOT_THE_USERS.iter().any(|name| folder.ends_with(name)) || folder.join("CACHEDIR.TAG").exists() {
                continue;
            }
            for entry in entries(&folder) {
                if !self.has_time() {
                    return;
                }
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => folders.push_back(entry.path()),
                    Ok(kind) if kind.is_file() && effect.covers(&entry.path()) => (self.visit)(&entry.path()),
                    _ => {}
                }
            }
        }
    }

    fn has_time(&mut self) -> bool {
        if Instant::now() > self.deadline {
            self.searched = Searched::CutShort;
        }
        self.searched == Searched::Everything
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Access;

    #[test]
    fn folders_and_patterns_are_searched_only_inside_the_project() {
        let scratch = tempfile::tempdir().unwrap();
        for file in ["work/app/t/in.js", "work/other/t/out.js"].map(|file| scratch.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        for (path, expected) in [
            ("work", "in.js"),
            ("work/*", "in.js"),
            ("*/*/t/*.js", "in.js"),
            ("**/*.js", "in.js"),
            ("work/app", "in.js"),
            ("work/other", ""),
            ("work/other/t/*", ""),
            ("work/other/t/out.js", "out.js"),
        ] {
            let (path, glob) = (scratch.path().join(path), path.contains('*'));
            let effect = FileEffect { access: Access::Delete, path, glob, recursive: true, unresolved: false };
            let mut names = String::new();
            visit_files(&scratch.path().join("work/app"), [&effect], &mut |file| {
                names.push_str(&file.file_name().unwrap().to_string_lossy());
            });
            assert_eq!(names, expected, "{effect:?}");
        }
    }
}
