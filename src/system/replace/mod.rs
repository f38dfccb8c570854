//! Replacing a user's file so that neither a kill nor another writer loses a byte.

#[cfg_attr(any(target_os = "linux", target_os = "macos"), path = "unix.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "portable.rs")]
mod platform;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::failure::{Failure, Result};
use super::paths;

const CHANGED: &str = "it changed meanwhile";
const OPEN_ELSEWHERE: &str = "another program has it open for writing";

/// `None` where the system cannot tell.
pub fn is_open_for_writing(path: &Path) -> Option<bool> {
    platform::watch_for_writers(&File::open(path).ok()?)
}

/// Why we should not change this file unasked, if something else may be using it.
pub fn why_in_use(path: &Path) -> Option<&'static str> {
    if fs::metadata(path).is_ok_and(|metadata| platform::is_hard_linked(&metadata)) {
        return Some("it has hard links");
    }
    (is_open_for_writing(path) == Some(true)).then_some(OPEN_ELSEWHERE)
}

pub fn changed_meanwhile(path: &Path) -> Failure {
    Failure::new(format!("{} changed meanwhile and was left alone", path.display())).help("run the command again")
}

/// Creates or replaces a file, keeping its mode, owner, attributes and links.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let target = paths::real(path);
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let original = File::open(&target).ok();
        if original.as_ref().map(must_write_in_place).transpose()? == Some(true) {
            return overwrite(&target, bytes);
        }
        let staged = stage(folder, original.as_ref(), bytes)?;
        drop(original);
        staged.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Failure::file("write", path, error))
}

/// As [`replace`], unless the file no longer holds `expected` or someone is writing to it.
pub fn replace_unchanged(path: &Path, expected: &str, text: &str) -> Result<()> {
    let target = paths::real(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    let write_through = |staging: &Path| {
        let original = File::open(&target)?;
        if platform::watch_for_writers(&original) == Some(true) {
            return Err(io::Error::other(OPEN_ELSEWHERE));
        }
        if !holds(&target, expected.as_bytes()) {
            return Err(io::Error::other(CHANGED));
        }
        if must_write_in_place(&original)? {
            drop(original);
            return overwrite(&target, text.as_bytes());
        }
        let staged = stage(staging, Some(&original), text.as_bytes())?;
        platform::put_in_place(staged, &target, original, expected.as_bytes())
    };
    // What a kill leaves behind in git's folder is never committed, built or watched.
    let aside = paths::repository_top(folder).filter(|_| platform::STAGES_ANYWHERE).map(paths::shared_git_folder);
    let written = match aside.map(|aside| write_through(&aside)) {
        Some(Err(error)) if error.kind() != io::ErrorKind::Other => write_through(folder),
        Some(written) => written,
        None => write_through(folder),
    };
    written.map_err(|error| match error.to_string().as_str() {
        CHANGED => changed_meanwhile(path),
        _ => Failure::file("write", path, error),
    })
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|held| held == bytes)
}

/// A rename would part a hard link from its twins.
fn must_write_in_place(file: &File) -> io::Result<bool> {
    let metadata = file.metadata()?;
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(platform::is_hard_linked(&metadata))
}

/// A temporary file in `folder` that can take the place of `original`.
fn stage(folder: &Path, original: Option<&File>, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".comment-judge-").suffix(".tmp");
    #[cfg(unix)]
    if original.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut staged = builder.tempfile_in(folder)?;
    staged.write_all(bytes)?;
    if let Some(original) = original {
        platform::copy_attributes(original, staged.as_file())?;
        staged.as_file().set_permissions(original.metadata()?.permissions())?;
    }
    Ok(staged)
}

/// Claims any new room before it changes a byte, and puts the old bytes back if it still fails.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    let mut file = OpenOptions::new().write(true).open(path)?;
    let mut write = |bytes: &[u8]| {
        let (head, growth) = bytes.split_at(old.len().min(bytes.len()));
        file.seek(io::SeekFrom::Start(head.len() as u64))?;
        file.write_all(growth)?;
        file.sync_data()?;
        file.rewind()?;
        file.write_all(head)?;
        file.set_len(bytes.len() as u64)
    };
    let written = write(bytes);
    if written.is_err() {
        let _ = write(&old);
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.js");
        fs::write(&path, "theirs").unwrap();
        assert!(replace_unchanged(&path, "old", "ours").unwrap_err().cause.contains("changed meanwhile"));
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
    }
}
