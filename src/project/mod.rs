//! A project's folder with its settings: which files are judged, and what is protected in them.

mod agent_files;
pub mod checks;
pub mod decisions;
pub mod git;
pub mod journal;
pub mod keep_file;
pub mod log;
pub mod path_patterns;
pub mod reach;
pub mod settings;
pub mod written_rules;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use self::keep_file::KeepFile;
use self::path_patterns::{PathPatterns, bad_pattern};
use self::settings::{SettingOverrides, Settings};
use crate::syntax::{Language, Policy, Skip, Source};
use crate::system::failure::{Failure, Result};

pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    ignored: PathPatterns,
    protected: Vec<Regex>,
    /// Not read until a file is parsed, since a project is also opened for calls that write no comment.
    keep_file: OnceLock<Result<KeepFile>>,
}

impl Project {
    pub fn open(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        let settings = Settings::load(root, overrides)?;
        let origin = |name: &str| settings.origins.get(name).map_or("the settings", String::as_str);
        let ignored = PathPatterns::new(&settings.ignore, "ignore", origin("ignore"))?;
        let compile = |pattern: &String| {
            let help = "patterns are regular expressions; put a backslash before a character to match it as it is";
            RegexBuilder::new(pattern)
                .multi_line(true)
                .build()
                .map_err(|error| bad_pattern("protect", origin("protect"), pattern, &error).help(help))
        };
        let protected = settings.protect.iter().map(compile).collect::<Result<_>>()?;
        Ok(Self { root: root.to_owned(), settings, ignored, protected, keep_file: OnceLock::new() })
    }

    pub fn keep_file(&self) -> Result<&KeepFile> {
        self.keep_file.get_or_init(|| KeepFile::read(&self.root)).as_ref().map_err(Failure::clone)
    }

    /// What was passed over in the settings and the keep file. Fails when the keep file cannot be read.
    pub fn warnings(&self) -> Result<Vec<String>> {
        Ok([self.settings.warnings.as_slice(), &self.keep_file()?.warnings].concat())
    }

    /// By the `ignore` setting. `path` is relative to the root, or absolute when outside.
    pub fn ignores(&self, path: &str) -> bool {
        self.ignored.covers(path)
    }

    /// Without a `language`, the path and the text tell it.
    pub fn parse_as(&self, language: Option<&'static Language>, path: &str, text: String) -> Result<Source, Skip> {
        let language = language.or_else(|| Language::detect(path, &text)).ok_or(Skip::UnknownLanguage)?;
        // Without the keep file, any comment may be one that it holds.
        let kept = self.keep_file().map_err(|_| Skip::Unreadable)?.wordings_in(path).to_vec();
        let source = Source::parse_as(language, path, text, &Policy { patterns: self.protected.clone(), kept })?;
        if source.is_generated() { Err(Skip::Generated) } else { Ok(source) }
    }
}
