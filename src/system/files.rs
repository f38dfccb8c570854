//! Reading and writing files so that a crash or a parallel writer loses nothing.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use super::private_folder::create as create_private_folder;
use crate::edit::{Edit, Files, Matching};
use crate::syntax::Skip;
use crate::syntax::skip::{self, MAX_BYTES};
use crate::system::failure::{Failure, Result};
use crate::text::decode::{decode, text_in_any_encoding};

const LOCK_WAIT: Duration = Duration::from_secs(5);

/// A file that people write for us, in whatever encoding their editor chose. `None` when there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => decode(&bytes).map(Some).map_err(|error| Failure::file("read", path, error)),
        Err(error) if is_missing(&error) => Ok(None),
        Err(error) => Err(Failure::file("read", path, error)),
    }
}

/// False when there is no such file.
pub fn is_older_than(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed > age))
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// A source file, byte for byte. `None` when there is no such file.
pub fn read_source(path: &Path) -> Result<Option<String>, Skip> {
    match fs::metadata(path) {
        Err(error) if is_missing(&error) => Ok(None),
        // Reading a pipe or a device could block for ever.
        Ok(metadata) if !metadata.is_file() => Err(Skip::Unreadable),
        Ok(metadata) if metadata.len() > MAX_BYTES as u64 => Err(Skip::TooLarge),
        _ => skip::text_of(fs::read(path).map_err(|_| Skip::Unreadable)?).map(Some),
    }
}

/// A source file to compare with, never to write back. `None` when it is not a text of a source file's size.
pub fn read_in_any_encoding(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES as u64)?;
    text_in_any_encoding(&fs::read(path).ok()?)
}

/// The files beside `paths` that differ from one of them only in their extension.
pub fn namesakes(paths: &[PathBuf]) -> Vec<PathBuf> {
    let stems: HashSet<PathBuf> = paths.iter().map(|path| path.with_extension("")).collect();
    let own: HashSet<&PathBuf> = paths.iter().collect();
    let folders: HashSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
    let neighbours = folders.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    neighbours.filter(|path| !own.contains(path) && stems.contains(&path.with_extension(""))).collect()
}

/// Every file that `edit` touches. `absolute` resolves a path as the call spells it.
pub fn read_files(edit: &Edit, matching: Matching, absolute: &dyn Fn(&str) -> PathBuf) -> Files {
    edit.touches(matching).into_iter().map(|(path, _)| (path.clone(), read_source(&absolute(&path)))).collect()
}

/// Replaces a user's file, keeping its mode and links, unless it no longer holds `expected`.
pub fn replace_unchanged(path: &Path, expected: &str, text: &str) -> Result<()> {
    let current = fs::read(path).map_err(|error| Failure::file("read", path, error))?;
    if current != expected.as_bytes() {
        return Err(changed_meanwhile(path));
    }
    replace(path, text.as_bytes())
}

pub fn changed_meanwhile(path: &Path) -> Failure {
    Failure::new(format!("{} changed meanwhile and was left alone", path.display())).help("run the command again")
}

/// Creates or replaces a user's file atomically, keeping its mode, owner and links.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let target = super::paths::real(path);
        fs::create_dir_all(target.parent().unwrap_or(Path::new(".")))?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // A rename would part a hard link from its twins.
        if existing.as_ref().is_some_and(platform::is_hard_linked) {
            return overwrite(&target, bytes);
        }
        let mut staged = platform::temporary_file().tempfile_in(target.parent().unwrap_or(Path::new(".")))?;
        staged.write_all(bytes)?;
        if let Some(metadata) = existing {
            platform::copy_owner(&metadata, staged.as_file());
            staged.as_file().set_permissions(metadata.permissions())?;
        }
        staged.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Failure::file("write", path, error))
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

/// Creates or replaces one of our own files atomically. Only this user can read it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    staged.write_all(bytes)?;
    staged.persist(path).map(drop).map_err(|error| error.error)
}

/// Opens for reading and appending. Only this user can read a file that it creates.
pub fn open_private(path: &Path) -> io::Result<File> {
    platform::private(OpenOptions::new().read(true).append(true).create(true)).open(path)
}

/// As [`open_private`], and holds an exclusive lock until the file is dropped.
pub fn open_locked(path: &Path) -> io::Result<File> {
    let file = open_private(path)?;
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(1))
            }
            Err(fs::TryLockError::WouldBlock) => {
                return Err(io::Error::new(io::ErrorKind::TimedOut, "another process holds its lock"));
            }
            // Some network file systems have no locks, and working without one beats not working.
            Ok(()) | Err(fs::TryLockError::Error(_)) => return Ok(file),
        }
    }
}

/// Appends whole lines, on a new line even if a killed writer left half of one.
pub fn append_lines(path: &Path, lines: &str) -> io::Result<()> {
    let mut file = open_locked(path)?;
    let size = file.metadata()?.len();
    let mut last = [b'\n'];
    if size > 0 {
        file.seek(io::SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let separator = if last == [b'\n'] { "" } else { "\n" };
    file.write_all([separator, lines].concat().as_bytes())
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};

    use super::{File, OpenOptions, fs};

    pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
        options.mode(0o600)
    }

    pub fn temporary_file() -> tempfile::Builder<'static, 'static> {
        let mut builder = tempfile::Builder::new();
        builder.permissions(fs::Permissions::from_mode(0o666));
        builder
    }

    pub fn is_hard_linked(metadata: &fs::Metadata) -> bool {
        metadata.nlink() > 1
    }

    pub fn copy_owner(metadata: &fs::Metadata, file: &File) {
        let _ = std::os::unix::fs::fchown(file, Some(metadata.uid()), Some(metadata.gid()));
    }
}

#[cfg(not(unix))]
mod platform {
    use super::{File, OpenOptions, fs};

    pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
        options
    }

    pub fn temporary_file() -> tempfile::Builder<'static, 'static> {
        tempfile::Builder::new()
    }

    pub fn is_hard_linked(_: &fs::Metadata) -> bool {
        false
    }

    pub fn copy_owner(_: &fs::Metadata, _: &File) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_line_does_not_swallow_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.jsonl");
        fs::write(&path, "{\"cut").unwrap();
        append_lines(&path, "{}\n").unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "{\"cut\n{}\n");
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.js");
        fs::write(&path, "theirs").unwrap();
        assert!(replace_unchanged(&path, "old", "ours").unwrap_err().cause.contains("changed meanwhile"));
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
    }
}
