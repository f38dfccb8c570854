//! Reading and writing files so that a crash or a parallel writer loses nothing.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use super::private_folder::create as create_private_folder;
pub use super::replace::{changed_meanwhile, is_open_for_writing, replace, replace_unchanged, why_in_use};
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
    text_in_any_encoding(fs::read(path).ok()?)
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

/// Creates or replaces one of our own files atomically. Only this user can read it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    staged.write_all(bytes)?;
    staged.persist(path).map(drop).map_err(|error| error.error)
}

/// Opens for reading and appending. Only this user can read a file that it creates.
pub fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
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
}
