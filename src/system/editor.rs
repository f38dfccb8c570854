//! Has the person change a text in their own editor.

use std::process::Command;

use super::failure::{Failure, Result};
use super::{files, paths};

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Gives what they saved, trimmed and with plain line ends.
pub fn edit(text: &str) -> Result<String> {
    let editor = paths::variable("VISUAL").or_else(|| paths::variable("EDITOR")).unwrap_or(DEFAULT_EDITOR.to_owned());
    let failed = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot edit with `{editor}`: {cause}"))
            .help("set EDITOR to one that waits until you close the file")
    };
    let words = shlex::split(&editor).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| failed(&"its quotes do not match"))?;
    let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
    let file = folder.path().join("comment.txt");
    std::fs::write(&file, format!("{text}\n")).map_err(|error| failed(&error))?;
    let status = Command::new(program).args(arguments).arg(&file).status().map_err(|error| failed(&error))?;
    if !status.success() {
        return Err(failed(&status));
    }
    let saved = files::read_in_any_encoding(&file).ok_or_else(|| failed(&"it left no text file"))?;
    Ok(crate::text::without_bom(&saved).replace("\r\n", "\n").trim().to_owned())
}
