//! Running a coding client as a judge.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::system::process::{self, Finished};
use crate::text::{clip, escape::printable_line, secrets};

/// Set for our own child processes, whose hooks must not judge the judge.
pub const ACTIVE_VARIABLE: &str = "COMMENT_JUDGE_ACTIVE";

/// An empty folder to run in, where the client finds no project and no instructions.
pub fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::Builder::new()
        .prefix("comment-judge-")
        .tempdir()
        .map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))
}

pub fn write_file(folder: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    files::write_private(&path, text.as_bytes()).map_err(|error| Failure::file("write", &path, error))?;
    Ok(path)
}

pub fn command(name: &str, folder: &Path) -> Command {
    // npm installs clients on Windows as `.cmd` files, which are not found by their bare name.
    let mut command = Command::new(which::which(name).unwrap_or_else(|_| name.into()));
    command.current_dir(folder).env(ACTIVE_VARIABLE, "1");
    command
}

pub fn run(command: &mut Command, input: &str, deadline: Instant) -> Result<Finished> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    match process::run(command, input, deadline) {
        Ok(Finished { status: None, .. }) => Err(super::timed_out()),
        Ok(finished) => Ok(finished),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Failure::new(format!("`{name}` is not on PATH")).help("install it, or set `backend` to builtin"))
        }
        Err(error) => Err(Failure::new(format!("cannot run `{name}`: {error}"))),
    }
}

/// What a back end said, fit to show: one short line with no key in it.
pub fn quoted(message: &str) -> String {
    let mut message = message.trim().to_owned();
    for (name, value) in std::env::vars_os() {
        let is_secret = ["KEY", "TOKEN", "SECRET"].iter().any(|part| name.to_string_lossy().contains(part));
        if let Some(value) = value.to_str().filter(|value| is_secret && value.len() >= 8) {
            message = message.replace(value, secrets::MASK);
        }
    }
    clip(&printable_line(&secrets::mask(&message)), 300)
}
