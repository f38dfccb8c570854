//! Folders that only this user can read.

use std::path::Path;
use std::{fs, io};

#[cfg(unix)]
pub fn user_id() -> u32 {
    // SAFETY: geteuid takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

/// Refuses a folder that belongs to someone else, who could read it or swap what is in it.
#[cfg(unix)]
pub fn create(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    let metadata = fs::symlink_metadata(path).or_else(|_| {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        fs::symlink_metadata(path)
    })?;
    if metadata.uid() != user_id() || metadata.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            format!("{} is not a folder of this user", path.display()),
        ));
    }
    if metadata.mode() & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn user_id() -> u32 {
    0
}

/// Folders under the user's profile inherit access for that user alone.
#[cfg(not(unix))]
pub fn create(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}
