//! Paths that are skipped unread, and paths that the user typed.

use std::path::Path;

use crate::syntax::language::file_name;
use crate::syntax::{Language, skip};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// Without reading the file. One without an extension may still name its language in its first line.
pub fn is_of_unknown_language(path: &str) -> bool {
    file_name(path).contains('.') && Language::from_path(path).is_none()
}

/// Whether naming `folder` asks for files that are otherwise skipped, as `check fixtures` does.
pub fn is_skipped_folder(folder: &str) -> bool {
    skip::by_folder(&format!("{folder}/"), true, false).is_some()
}

/// A path that the user typed, from `root`. `whole` is what to call the root in an error.
pub fn typed_path(root: &Path, absolute: &Path, typed: &str, whole: &str) -> Result<String> {
    let relative = paths::relative(root, absolute);
    if Path::new(&relative).is_absolute() {
        return Err(Failure::new(format!("{typed} is outside the {whole}"))
            .help(format!("name a path under {}", root.display())));
    }
    Ok(relative)
}

pub fn no_such_path(typed: &str) -> Failure {
    Failure::new(format!("{typed} does not exist")).help("name files or folders, relative to the working directory")
}

/// Whether `named` is the file `path` or a folder above it. Both are from the root, which is empty.
pub fn holds(named: &str, path: &str) -> bool {
    named.is_empty() || path.strip_prefix(named).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
