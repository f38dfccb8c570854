//! For systems that cannot exchange two files. Windows itself refuses to replace a file that is open for writing.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

/// A file takes its access rights from the folder in which it is made.
pub const STAGES_ANYWHERE: bool = false;

pub fn is_hard_linked(_: &Metadata) -> bool {
    false
}

pub fn watch_for_writers(_: &File) -> Option<bool> {
    None
}

pub fn copy_attributes(_: &File, _: &File) -> io::Result<()> {
    Ok(())
}

pub fn put_in_place(staged: NamedTempFile, target: &Path, original: File, expected: &[u8]) -> io::Result<()> {
    drop(original);
    if !super::holds(target, expected) {
        return Err(io::Error::other(super::CHANGED));
    }
    staged.persist(target).map(drop).map_err(|error| error.error)
}
