//! A project's folder with its settings: which files are judged, and what is protected in them.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::RegexBuilder;

use super::settings::{SettingOverrides, Settings};
use crate::analysis::syntax::{Language, Policy, Skip, Source};
use crate::system::failure::{Failure, Result};

pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    ignored: Option<Gitignore>,
    policy: Policy,
}

impl Project {
    pub fn open(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        let settings = Settings::load(root, overrides)?;
        let bad = |name: &str, pattern: &str, error: &dyn std::fmt::Display| {
            let origin = settings.origins.get(name).map_or("the settings", String::as_str);
            let cause = error.to_string();
            Failure::new(format!(
                "`{name}` in {origin} has a bad pattern {pattern:?}: {}",
                cause.lines().last().unwrap_or("").trim_start_matches("error: ")
            ))
        };
        let mut ignored = GitignoreBuilder::new("");
        for glob in &settings.ignore {
            ignored.add_line(None, glob.trim_start_matches("./")).map_err(|error| bad("ignore", glob, &error))?;
        }
        let ignored = (!settings.ignore.is_empty())
            .then(|| ignored.build())
            .transpose()
            .map_err(|error| bad("ignore", "", &error))?;
        let patterns = settings.protect.iter().map(|pattern| {
            let help = "patterns are regular expressions; put a backslash before a character to match it as it is";
            RegexBuilder::new(pattern)
                .multi_line(true)
                .build()
                .map_err(|error| bad("protect", pattern, &error).help(help))
        });
        let policy = Policy { patterns: patterns.collect::<Result<_>>()? };
        Ok(Self { root: root.to_owned(), settings, ignored, policy })
    }

    /// By the `ignore` setting. `path` is relative to the root, or absolute when outside.
    pub fn ignores(&self, path: &str) -> bool {
        let Some(globs) = &self.ignored else { return false };
        Path::new(path).is_relative() && globs.matched_path_or_any_parents(path, false).is_ignore()
    }

    /// Without a `language`, the path and the text tell it.
    pub fn parse_as(&self, language: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip> {
        let language = language.or_else(|| Language::detect(path, &text)).ok_or(Skip::UnknownLanguage)?;
        let source = Source::parse_as(language, path, text, &self.policy)?;
        if source.is_generated() { Err(Skip::Generated) } else { Ok(source) }
    }
}
