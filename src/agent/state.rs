//! State that lasts between the calls of one agent session. Each part is a JSON file, replaced whole under a lock.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::project::journal;
use crate::system::failure::{Failure, Result};
use crate::system::files::is_older_than;
use crate::system::{files, paths};
use crate::text::words::digest;

/// Opens the name of a part that is a copy of a user's file.
pub const COPY_PREFIX: &str = "copy-";
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const SWEEP_EVERY: Duration = Duration::from_secs(60 * 60);

pub struct SessionState {
    pub id: String,
    parent: Option<PathBuf>,
    folder: OnceLock<io::Result<PathBuf>>,
}

impl SessionState {
    /// Touches no file until it is used.
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), parent: None, folder: OnceLock::new() }
    }

    /// Kept under `parent` in place of the user's state folder.
    pub fn under(parent: &Path, id: &str) -> Self {
        Self { parent: Some(parent.to_owned()), ..Self::new(id) }
    }

    pub fn folder(&self) -> Result<&Path> {
        let open = || {
            let sessions = self.parent.clone().map_or_else(paths::state_folder, Ok)?.join("sessions");
            let folder = sessions.join(digest(&[&self.id]));
            files::create_private_folder(&folder)?;
            if is_older_than(&folder, SWEEP_EVERY) {
                files::write_private(&folder.join("used"), b"")?;
            }
            sweep(&sessions);
            journal::expire();
            Ok(folder)
        };
        self.folder.get_or_init(open).as_deref().map_err(|error| {
            Failure::new(format!("cannot keep session state: {error}"))
                .help("set XDG_STATE_HOME to a folder you can write")
        })
    }

    /// The default when the part is missing or damaged.
    pub fn read<T: DeserializeOwned + Default>(&self, part: &str) -> T {
        self.folder().ok().and_then(|folder| load(&folder.join(part))).unwrap_or_default()
    }

    /// Keep `change` short: the session's other calls wait for it.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        part: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let folder = self.folder()?;
        let path = folder.join(part);
        let failed = |error| Failure::file("write", &path, error);
        let _turn = files::open_locked(&folder.join("lock")).map_err(failed)?;
        let stored = fs::read(&path).unwrap_or_default();
        let mut state: T = serde_json::from_slice(&stored).unwrap_or_default();
        let result = change(&mut state);
        let bytes = serde_json::to_vec(&state).map_err(|error| failed(error.into()))?;
        if bytes != stored {
            files::write_private(&path, &bytes).map_err(failed)?;
        }
        Ok(result)
    }

    /// For a part that only one call writes.
    pub fn put<T: Serialize>(&self, part: &str, value: &T) -> Result<()> {
        let path = self.folder()?.join(part);
        let bytes = serde_json::to_vec(value).map_err(io::Error::from);
        bytes
            .and_then(|bytes| files::write_private(&path, &bytes))
            .map_err(|error| Failure::file("write", &path, error))
    }

    /// Reads and deletes a part. Of two callers, only one gets it.
    pub fn take<T: DeserializeOwned>(&self, part: &str) -> Option<T> {
        let path = self.folder().ok()?.join(part);
        let value = load(&path)?;
        fs::remove_file(path).ok().map(|()| value)
    }

    /// True the first time that this session is asked about `message`, and when that cannot be recorded.
    pub fn first_time(&self, message: &str) -> bool {
        let Ok(folder) = self.folder() else { return true };
        let created = fs::File::create_new(folder.join(format!("said-{}", digest(&[message]))));
        !created.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    }
}

fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Every write renames a file into the session's folder, so the folder's own time is that of its last use.
fn sweep(sessions: &Path) {
    let stamp = sessions.join("swept");
    if stamp.exists() && !is_older_than(&stamp, SWEEP_EVERY) || files::write_private(&stamp, b"").is_err() {
        return;
    }
    for session in fs::read_dir(sessions).into_iter().flatten().flatten() {
        if is_older_than(&session.path(), LIFETIME) {
            let _ = fs::remove_dir_all(session.path());
        }
        // A session that is resumed day after day would otherwise keep its copies for ever.
        for part in fs::read_dir(session.path()).into_iter().flatten().flatten() {
            if part.file_name().to_string_lossy().starts_with(COPY_PREFIX) && is_older_than(&part.path(), LIFETIME) {
                let _ = fs::remove_file(part.path());
            }
        }
    }
}
