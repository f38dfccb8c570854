//! A project's folder with its settings: which files are judged, and what is protected in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::RegexBuilder;

use super::settings::{SettingOverrides, Settings};
use crate::analysis::syntax::protect::working::requires_docs;
use crate::analysis::syntax::{Language, Policy, Skip, Source};
use crate::system::failure::{Failure, Result};

pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    ignored: Option<Gitignore>,
    policy: Policy,
    crates_requiring_docs: Mutex<HashMap<PathBuf, bool>>,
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
        let policy = Policy { patterns: patterns.collect::<Result<_>>()?, docs_required: false };
        Ok(Self { root: root.to_owned(), settings, ignored, policy, crates_requiring_docs: Mutex::default() })
    }

    /// By the `ignore` setting. `path` is relative to the root, or absolute when outside.
    pub fn ignores(&self, path: &str) -> bool {
        let Some(globs) = &self.ignored else { return false };
        Path::new(path).is_relative() && globs.matched_path_or_any_parents(path, false).is_ignore()
    }

    /// Without a `language`, the path and the text tell it.
    pub fn parse_as(&self, language: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip> {
        let language = language.or_else(|| Language::detect(path, &text)).ok_or(Skip::UnknownLanguage)?;
        let docs_required = path.to_ascii_lowercase().ends_with(".rs") && self.crate_requires_docs(path);
        let source = Source::parse_as(language, path, text, &Policy { docs_required, ..self.policy.clone() })?;
        if source.is_generated() { Err(Skip::Generated) } else { Ok(source) }
    }

    /// A lint set in a crate's root or manifest governs every file of the crate.
    fn crate_requires_docs(&self, path: &str) -> bool {
        let file = self.root.join(path);
        let Some(folder) = file.ancestors().find(|folder| folder.join("Cargo.toml").is_file()) else { return false };
        let look = || {
            let sets_lint = |file: PathBuf| std::fs::read_to_string(file).is_ok_and(|text| requires_docs(&text));
            ["src/lib.rs", "src/main.rs"].iter().any(|root| sets_lint(folder.join(root)))
                || folder.ancestors().any(|workspace| sets_lint(workspace.join("Cargo.toml")))
        };
        match self.crates_requiring_docs.lock() {
            Ok(mut known) => *known.entry(folder.to_owned()).or_insert_with(look),
            Err(_) => look(),
        }
    }
}
