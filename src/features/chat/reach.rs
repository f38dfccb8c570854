//! The files with a marker that a call's effects reach, through patterns, folders and links.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::marked_file::MarkedFile;
use crate::analysis::shell::FileEffect;

const SEARCH_TIME: Duration = Duration::from_secs(3);
const NOT_THE_USERS: &[&str] = &[".git", "node_modules", "__pycache__", "site-packages"];

pub struct Reached {
    pub files: Vec<MarkedFile>,
    /// Time ran out with files left to look at.
    pub cut_short: bool,
    deadline: Instant,
}

impl Reached {
    pub fn by<'a>(effects: impl IntoIterator<Item = &'a FileEffect>) -> Self {
        let mut reached = Self { files: Vec::new(), cut_short: false, deadline: Instant::now() + SEARCH_TIME };
        let mut folders = Vec::new();
        for effect in effects.into_iter().filter(|effect| !effect.unresolved) {
            let (paths, goes_deeper) = reached.expand(effect);
            for path in paths {
                match fs::metadata(&path) {
                    Ok(found) if found.is_file() && !goes_deeper => reached.look_at(&path),
                    Ok(found) if found.is_dir() && (goes_deeper || effect.recursive) => folders.push((path, effect)),
                    _ => {}
                }
            }
        }
        folders.into_iter().for_each(|(folder, effect)| reached.walk(folder, effect));
        reached.files.sort_by(|a, b| a.path.cmp(&b.path));
        reached.files.dedup_by(|a, b| a.path == b.path);
        reached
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
                let children = paths.iter().take_while(|_| self.has_time()).flat_map(|folder| entries(folder));
                paths = children.map(|entry| entry.path()).filter(|path| so_far.covers(path)).collect();
            } else {
                paths.iter_mut().for_each(|path| path.push(part));
            }
        }
        (paths, false)
    }

    /// Links inside the folder are not followed, as commands that recurse do not follow them.
    fn walk(&mut self, folder: PathBuf, effect: &FileEffect) {
        let mut folders = std::collections::VecDeque::from([folder]);
        while let Some(folder) = folders.pop_front() {
            if NOT_THE_USERS.iter().any(|name| folder.ends_with(name)) || folder.join("CACHEDIR.TAG").exists() {
                continue;
            }
            for entry in entries(&folder) {
                match entry.file_type() {
                    _ if !self.has_time() => return,
                    Ok(kind) if kind.is_dir() => folders.push_back(entry.path()),
                    Ok(kind) if kind.is_file() && effect.covers(&entry.path()) => self.look_at(&entry.path()),
                    _ => {}
                }
            }
        }
    }

    fn look_at(&mut self, path: &Path) {
        self.files.extend(MarkedFile::read(path).ok().flatten());
    }

    fn has_time(&mut self) -> bool {
        self.cut_short |= Instant::now() > self.deadline;
        !self.cut_short
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
