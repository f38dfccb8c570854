//! Lists of paths in the settings, written as in `.gitignore`.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::system::failure::{Failure, Result};

#[derive(Debug, Clone, Default)]
pub struct PathPatterns {
    pub written: Vec<String>,
    compiled: Option<Gitignore>,
}

impl PathPatterns {
    /// An error names the `setting` and its `origin`.
    pub fn new(patterns: &[String], setting: &str, origin: &str) -> Result<Self> {
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            let line = pattern.trim_start_matches("./");
            builder.add_line(None, line).map_err(|error| bad_pattern(setting, origin, pattern, &error))?;
        }
        let compiled = builder.build().map_err(|error| bad_pattern(setting, origin, "", &error))?;
        Ok(Self { written: patterns.to_owned(), compiled: Some(compiled) })
    }

    /// `path` is relative to the root, or absolute when outside.
    pub fn covers(&self, path: &str) -> bool {
        let Some(compiled) = &self.compiled else { return false };
        Path::new(path).is_relative() && compiled.matched_path_or_any_parents(path, false).is_ignore()
    }
}

/// Whether `line`, in a `.gitignore` that stands in `folder`, would cover `file`.
pub fn covers_from(folder: &Path, line: &str, file: &Path) -> bool {
    let rule = GitignoreBuilder::new("").add_line(None, line).and_then(|builder| builder.build());
    let (Ok(rule), Ok(inside)) = (rule, file.strip_prefix(folder)) else { return false };
    rule.matched_path_or_any_parents(inside, false).is_ignore()
}

pub fn bad_pattern(setting: &str, origin: &str, pattern: &str, error: &dyn std::fmt::Display) -> Failure {
    let error = error.to_string();
    let cause = error.lines().last().unwrap_or("").trim_start_matches("error: ");
    Failure::new(format!("`{setting}` in {origin} has a bad pattern {pattern:?}: {cause}"))
}
