//! A folder held in memory, so that built-in scenarios and those on disk are one thing.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::system::failure::{Failure, Result};

/// Keys are relative paths with `/` between their parts.
pub type FileTree = BTreeMap<String, Vec<u8>>;

const CLUTTER: [&str; 3] = [".git", "node_modules", "__pycache__"];

pub fn read(folder: &Path) -> Result<FileTree> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .follow_links(true)
        .filter_entry(|entry| !CLUTTER.iter().any(|name| entry.file_name() == *name))
        .build();
    let mut files = FileTree::new();
    for entry in walk {
        let path = entry.map_err(|error| Failure::file("read", folder, error))?.into_path();
        if let (true, Ok(relative)) = (path.is_file(), path.strip_prefix(folder)) {
            let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
            files.insert(parts.join("/"), fs::read(&path).map_err(|error| Failure::file("read", &path, error))?);
        }
    }
    Ok(files)
}

/// Leaves out each of `paths` that is not a readable, regular file: reading a named pipe would never end.
pub fn read_only(folder: &Path, paths: &[String]) -> FileTree {
    let read = |path: &Path| path.is_file().then(|| fs::read(path).ok()).flatten();
    paths.iter().filter_map(|path| Some((path.clone(), read(&folder.join(path))?))).collect()
}

pub fn write(files: &FileTree, folder: &Path) -> Result<()> {
    files.iter().try_for_each(|(path, content)| write_one(&folder.join(path), content))
}

pub fn write_one(path: &Path, content: &[u8]) -> Result<()> {
    let parent = path.parent().map_or(Ok(()), fs::create_dir_all);
    parent.and_then(|()| fs::write(path, content)).map_err(|error| Failure::file("write", path, error))
}

/// The folder's name is random, so an agent learns nothing of its treatment from it.
pub fn write_scratch(files: &FileTree) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("work-").tempdir().map_err(|error| {
        Failure::file("make a folder in", &std::env::temp_dir(), error).help("set TMPDIR to a folder you can write to")
    })?;
    write(files, folder.path())?;
    Ok(folder)
}
