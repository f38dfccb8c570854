//! The files of a project that could hold a tool's settings or depend on a comment, each listed and read once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::project::git;
use crate::syntax::language::file_name;
use crate::text::without_bom;

const MAX_BYTES: u64 = 1 << 20;
const MAX_LISTED_IN_A_FOLDER: usize = 2000;
const MAX_SHARED_SETTINGS: usize = 200;

/// Settings that govern a project from a folder of their own. `*` stands for any text.
const SHARED_SETTINGS: &[&str] = &[
    "*.github/workflows/*",
    "*.cargo/config*",
    "*.circleci/config.yml",
    "*.config/*",
    "*/conf.py",
    "*/mkdocs.y*ml",
    "*/Doxyfile*",
    "*.doxyfile*",
    "*requirements*.txt",
    "*requirements*.in",
    "*checkstyle*.xml",
    "*_checks.xml",
    "*pmd*.xml",
    "*ruleset*.xml",
    "config/*.xml",
    "*detekt*.y*ml",
    "*eslint-config*",
    "*/libs.versions.toml",
    "buildSrc/*.gradle*",
    "build-logic/*.gradle*",
];

/// Files that name the tools a project installs and runs.
const TASK_FILES: &[&str] = &[
    "Makefile",
    "GNUmakefile",
    "justfile",
    "Justfile",
    "Taskfile.y*ml",
    "tox.ini",
    "noxfile.py",
    "setup.py",
    "setup.cfg",
    "pyproject.toml",
    "Pipfile",
    "package.json",
    "pom.xml",
    "*.gradle",
    "*.gradle.kts",
    "libs.versions.toml",
    "dotnet-tools.json",
    ".pre-commit-config.y*ml",
    ".gitlab-ci.yml",
    "lefthook.y*ml",
];

pub struct ProjectFiles {
    pub root: PathBuf,
    tracked: OnceLock<Vec<String>>,
    shared_settings: OnceLock<Vec<PathBuf>>,
    folders: Mutex<HashMap<PathBuf, Arc<[String]>>>,
    texts: Mutex<HashMap<PathBuf, Arc<str>>>,
}

impl ProjectFiles {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            tracked: OnceLock::new(),
            shared_settings: OnceLock::new(),
            folders: Mutex::default(),
            texts: Mutex::default(),
        }
    }

    /// From the root. Empty outside a repository.
    pub fn tracked(&self) -> &[String] {
        self.tracked.get_or_init(|| {
            git::Repository::open(&self.root).and_then(|repository| repository.tracked()).unwrap_or_default()
        })
    }

    /// The file's folder, then each above it as far as the root.
    pub fn folders_above(&self, path: &str) -> Vec<PathBuf> {
        let file = self.root.join(path);
        let is_inside = file.starts_with(&self.root);
        let folders = file.ancestors().skip(1).take_while(|folder| !is_inside || folder.starts_with(&self.root));
        folders.map(Path::to_owned).collect()
    }

    /// Tracked or not, in order.
    pub fn names_in(&self, folder: &Path) -> Arc<[String]> {
        let list = || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_LISTED_IN_A_FOLDER);
            let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
            let mut names: Vec<String> = files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort();
            names.into()
        };
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        folders.entry(folder.to_owned()).or_insert_with(list).clone()
    }

    /// Empty for a file that cannot be read.
    pub fn text(&self, file: &Path) -> Arc<str> {
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        texts.entry(file.to_owned()).or_insert_with(|| without_bom(&read(file)).into()).clone()
    }

    pub fn settings_for<'a>(&'a self, path: &'a str) -> SettingsFiles<'a> {
        let folders = self.folders_above(path).into_iter().map(|folder| (self.names_in(&folder), folder)).collect();
        SettingsFiles { project: self, path, folders }
    }

    fn shared_settings(&self) -> &[PathBuf] {
        self.shared_settings.get_or_init(|| {
            let is_shared = |path: &&String| is_settings_format(path) && matches_any(SHARED_SETTINGS, path);
            self.tracked().iter().filter(is_shared).take(MAX_SHARED_SETTINGS).map(|path| self.root.join(path)).collect()
        })
    }
}

/// Empty for what is missing, large or no regular file: reading a pipe could block for ever.
pub fn read(file: &Path) -> String {
    if !fs::metadata(file).is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES) {
        return String::new();
    }
    String::from_utf8(fs::read(file).unwrap_or_default())
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// A quick test, which spares a large repository's source files the matching of every pattern.
fn is_settings_format(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    matches!(extension, "" | "yml" | "yaml" | "toml" | "xml" | "txt" | "in" | "json" | "gradle" | "kts" | "doxyfile")
        || path.ends_with("conf.py")
        || matches!(extension, "js" | "mjs" | "cjs" | "ts") && path.contains("eslint")
}

fn matches_any(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.ends_with('*') && pattern.bytes().last() != name.bytes().last() {
        return false;
    }
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(mut name) = name.strip_prefix(head) else { return false };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    for part in middle.split('*') {
        let Some((_, after)) = name.split_once(part) else { return false };
        name = after;
    }
    name.ends_with(tail)
}

pub struct SettingsFile {
    pub path: PathBuf,
    pub text: Arc<str>,
}

impl SettingsFile {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or("")
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The settings that could govern one file.
pub struct SettingsFiles<'a> {
    pub project: &'a ProjectFiles,
    /// From the root, or absolute when outside it.
    pub path: &'a str,
    folders: Vec<(Arc<[String]>, PathBuf)>,
}

impl SettingsFiles<'_> {
    pub fn open(&self, path: PathBuf) -> SettingsFile {
        SettingsFile { text: self.project.text(&path), path }
    }

    /// Files with one of these names in the file's folder or above, the nearest first.
    pub fn above(&self, patterns: &[&str]) -> Vec<SettingsFile> {
        let mut files = Vec::new();
        for (names, folder) in &self.folders {
            for pattern in patterns {
                let head = pattern.split('*').next().unwrap_or_default();
                let from_head = names[names.partition_point(|name| name.as_str() < head)..].iter();
                let found = from_head.take_while(|name| name.starts_with(head)).filter(|name| matches(pattern, name));
                files.extend(found.map(|name| self.open(folder.join(name))));
            }
        }
        files
    }

    /// As `above`, then those that govern the project from another folder.
    pub fn anywhere(&self, patterns: &[&str]) -> Vec<SettingsFile> {
        let mut files = self.above(patterns);
        files.extend(self.shared(|path| matches_any(patterns, file_name(path))));
        files
    }

    /// Settings in a folder of their own whose path, from the root, passes `test`.
    pub fn shared(&self, test: impl Fn(&str) -> bool) -> Vec<SettingsFile> {
        let passes = |path: &&PathBuf| test(&path.strip_prefix(&self.project.root).unwrap_or(path).to_string_lossy());
        self.project.shared_settings().iter().filter(passes).map(|path| self.open(path.clone())).collect()
    }

    /// Scripts, manifests and CI workflows.
    pub fn tasks(&self) -> Vec<SettingsFile> {
        let mut files = self.anywhere(TASK_FILES);
        files.extend(self.above(&["*requirements*.txt", "*requirements*.in"]));
        files.extend(
            self.shared(|path| ["workflows/", ".circleci/", "requirements"].iter().any(|it| path.contains(it))),
        );
        files
    }
}
