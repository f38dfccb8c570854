//! Which files and comments are left alone. `--verbose` shows each reason from here.

use std::fmt::Display;
use std::path::Path;

use super::finding::Skipped;
use crate::project::Project;
use crate::syntax::language::file_name;
use crate::syntax::{Comment, Language, Policy, Skip, Source, skip};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// What decides whether a file is judged, and what is protected in it.
pub trait FilePolicy: Sync {
    /// What `path` alone decides. `is_named` is true when the user typed this path, or its skipped folder.
    fn skip(&self, path: &str, existed: bool, is_named: bool) -> Option<Skip>;

    /// What the target of `path` decides, since a link can give a file of credentials a harmless name.
    fn skip_target(&self, path: &str) -> Option<Skip>;

    /// Without a `language`, the path and the text tell it.
    fn read(&self, language: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip>;
}

impl FilePolicy for Project {
    fn skip(&self, path: &str, existed: bool, is_named: bool) -> Option<Skip> {
        if let Some(reason) = skip::by_name(path) {
            return Some(reason);
        }
        if self.ignores(path) {
            return Some(Skip::Ignored);
        }
        skip::by_folder(path, existed, is_named)
    }

    fn skip_target(&self, path: &str) -> Option<Skip> {
        self.skip(&paths::relative(&self.root, &paths::real(&self.root.join(path))), true, true)
    }

    fn read(&self, language: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip> {
        self.parse_as(language, path, text)
    }
}

/// For texts that a program hands us, which belong to no folder.
pub struct NoProject;

impl FilePolicy for NoProject {
    fn skip(&self, path: &str, _: bool, _: bool) -> Option<Skip> {
        skip::by_name(path)
    }

    fn skip_target(&self, _: &str) -> Option<Skip> {
        None
    }

    fn read(&self, _: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip> {
        Source::parse(path, text, &Policy::default())
    }
}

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

pub fn skipped_file(path: String, reason: Skip) -> Skipped {
    tracing::info!("skipped {path}: {reason}");
    Skipped { path, reason }
}

/// Gives the place alone, since the words may hold a secret.
pub fn left_alone(comment: &Comment, reason: impl Display) {
    tracing::debug!("left {}:{} alone: {reason}", comment.path, comment.line);
}
