//! A project's folder with its settings: which files are judged, and what is protected in them.

mod agent_files;
pub mod decisions;
pub mod fixing;
pub mod git;
pub mod journal;
pub mod keep_file;
pub mod log;
pub mod path_patterns;
pub mod reach;
pub mod settings;
pub mod skipping;
pub mod surroundings;
pub mod written_policy;
pub mod written_rules;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use self::keep_file::KeepFile;
use self::path_patterns::{PathPatterns, bad_pattern};
use self::settings::{SettingOverrides, Settings};
use self::surroundings::ProjectSurroundings;
use crate::engine::Job;
use crate::syntax::{Comment, Document, Documents, Policy, Scope, Skip, all_comments, skip};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    ignored: PathPatterns,
    protected: Vec<Regex>,
    forbidden: Vec<Regex>,
    /// Not read until a file is parsed, since a project is also opened for calls that write no comment.
    keep_file: OnceLock<Result<KeepFile>>,
}

impl Project {
    pub fn open(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        let settings = Settings::load(root, overrides)?;
        let origin = |name: &str| settings.origins.get(name).map_or("the settings", String::as_str);
        let ignored = PathPatterns::new(&settings.ignore, "ignore", origin("ignore"))?;
        let compile = |name: &str, pattern: &String| {
            let help = "patterns are regular expressions; put a backslash before a character to match it as it is";
            RegexBuilder::new(pattern)
                .multi_line(true)
                .build()
                .map_err(|error| bad_pattern(name, origin(name), pattern, &error).help(help))
        };
        let protected = settings.protect.iter().map(|pattern| compile("protect", pattern)).collect::<Result<_>>()?;
        let forbidden = settings.forbid.iter().map(|pattern| compile("forbid", pattern)).collect::<Result<_>>()?;
        Ok(Self { root: root.to_owned(), settings, ignored, protected, forbidden, keep_file: OnceLock::new() })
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

    /// What `path` alone decides. `is_named` is true when the user typed this path, or its skipped folder.
    pub fn skip(&self, path: &str, existed: bool, is_named: bool) -> Option<Skip> {
        let ignored = || self.ignores(path).then_some(Skip::Ignored);
        skip::by_name(path).or_else(ignored).or_else(|| skip::by_folder(path, existed, is_named))
    }

    /// What the target of `path` decides, since a link can give a file of credentials a harmless name.
    pub fn skip_target(&self, path: &str) -> Option<Skip> {
        self.skip(&paths::relative(&self.root, &paths::real(&self.root.join(path))), true, true)
    }

    /// Whether git ignores the file, or the one that it links to. No model may then see it.
    pub fn is_git_ignored(&self, path: &str) -> bool {
        let file = self.root.join(path);
        git::checkout::is_ignored(&paths::real(&file)) || git::checkout::is_behind_ignored_link(&self.root, &file)
    }

    /// With this project's protections.
    pub fn document(&self, path: &str, before: String, after: String, scope: Scope) -> Document {
        let mut document = Document::new(path, before, after, scope);
        match self.keep_file() {
            Ok(file) => {
                let kept = file.wordings_in(path).to_vec();
                document.policy = Policy { patterns: self.protected.clone(), kept, skips_generated: true };
            }
            // Without the keep file, any comment may be one that it holds.
            Err(_) => document.skip = Some(Skip::Unreadable),
        }
        document
    }

    /// Under this project's settings.
    pub fn job<'a>(&'a self, documents: &'a Documents<'a>, surroundings: &'a ProjectSurroundings) -> Job<'a> {
        Job {
            surroundings,
            forbidden: &self.forbidden,
            takes_unsafe_fixes: self.settings.unsafe_fixes,
            ..Job::new(documents, &self.settings.rules)
        }
    }

    /// Every comment that the file holds on disk.
    pub fn comments_in(&self, path: &str) -> Result<Vec<Comment>, Skip> {
        // Words from a file of credentials must not be copied into one that is committed.
        if let Some(reason) = skip::by_name(path) {
            return Err(reason);
        }
        let text = files::read_source(&self.root.join(path))?.ok_or(Skip::Unreadable)?;
        Ok(all_comments(self.document(path, String::new(), text, Scope::AllComments).new_source()?))
    }
}
