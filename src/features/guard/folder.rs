//! The folders that hold rules, the user's and the project's, and the rules in force from them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::coverage;
use super::parse::{ParsedRules, Patterns, RulesAuthor, parse, without_keys};
use super::rules::{GuardRule, Rulebook};
use crate::project::written_rules;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::words::digest;

pub const VARIABLE: &str = "TAMER_DIR";
pub const FOLDER_NAME: &str = ".tamer";
const RULES_FILE: &str = "rules.json";
const MAX_FAULTS_NAMED: usize = 5;

pub struct Folder {
    pub path: PathBuf,
    author: RulesAuthor,
}

#[derive(Default)]
pub struct Loaded {
    pub book: Rulebook,
    /// The roots of the projects whose rules are in `book`.
    pub projects: Vec<PathBuf>,
    /// A file is broken and no good copy of it is left.
    pub has_gap: bool,
    /// For each file that is not in force as it stands, why.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

impl Loaded {
    /// The user's rules, then those of `projects`. `None` when there are neither, and the guard is off.
    pub fn in_force(user: &Folder, projects: Vec<PathBuf>) -> Option<Self> {
        let mut loaded = user.has_rules().then(|| user.load());
        for root in projects {
            let (all, added) = (loaded.get_or_insert_default(), Folder::of_project(&root).load());
            let with_root = |rule| GuardRule { project: Some(root.clone()), ..rule };
            all.book.rules.extend(added.book.rules.into_iter().map(with_root));
            all.has_gap |= added.has_gap;
            all.faults.extend(added.faults);
            all.warnings.extend(added.warnings);
            all.projects.push(root);
        }
        loaded
    }

    /// Apart from `warnings`, since a plugin may well have such a tool.
    pub fn unknown_tools(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for heading in self.book.active_headings() {
            let unknown = heading.trigger.tools.iter().filter_map(|tool| coverage::unknown_tool(tool));
            doubts.extend(unknown.map(|doubt| format!("the guard's {}: {doubt}", heading.id)));
        }
        doubts
    }
}

/// With its warnings, so that an unchanged file needs no second check.
#[derive(Serialize, Deserialize)]
struct GoodCopy {
    /// Without the judges' keys.
    text: String,
    warnings: Vec<String>,
}

impl Folder {
    pub fn find() -> Result<Self> {
        let named = paths::variable(VARIABLE).and_then(|path| std::path::absolute(paths::expand_home(&path)).ok());
        let path = named.or_else(|| Some(paths::home()?.join(FOLDER_NAME)));
        path.map(|path| Self { path, author: RulesAuthor::User })
            .ok_or_else(|| Failure::new("there is no home folder to keep rules in").help("set HOME or TAMER_DIR"))
    }

    pub fn of_project(root: &Path) -> Self {
        Self { path: root.join(FOLDER_NAME), author: RulesAuthor::Project }
    }

    /// Whether the project at `root` has a rules file other than this folder's.
    pub fn has_project_rules(&self, root: &Path) -> bool {
        let project = Self::of_project(root);
        project.has_rules() && paths::real(&project.rules_file()) != paths::real(&self.rules_file())
    }

    pub fn rules_file(&self) -> PathBuf {
        self.path.join(RULES_FILE)
    }

    /// A file that is there but out of reach, or a link to nothing, is broken rules, not no rules.
    pub fn has_rules(&self) -> bool {
        match fs::symlink_metadata(self.rules_file()) {
            Ok(_) => true,
            Err(error) => !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) && self.path.exists(),
        }
    }

    pub fn no_rules(&self) -> Failure {
        Failure::new(format!("the guard is off: there is no {}", self.rules_file().display()))
            .help("`comment-judge guard init` writes starter rules")
    }

    pub fn create(&self) -> Result<()> {
        if self.path.is_dir() {
            return Ok(());
        }
        files::create_private_folder(&self.path).map_err(|error| Failure::file("create", &self.path, error))
    }

    pub fn load(&self) -> Loaded {
        let copy = self.good_copy();
        if !self.has_rules() {
            let book = copy.map(|copy| parse(&copy.text, self.author, Patterns::Trust).book).unwrap_or_default();
            let warning = format!(
                "{} is gone, and its rules apply until this session ends. To end them now, write it with an empty `rules` list",
                self.rules_file().display()
            );
            return Loaded { book, warnings: vec![warning], ..Loaded::default() };
        }
        let cause = match self.load_as_it_stands(copy.as_ref()) {
            Ok(loaded) => return loaded,
            Err(failure) => failure.cause,
        };
        let book = copy.map(|copy| parse(&copy.text, self.author, Patterns::Trust).book);
        let meanwhile = if book.is_some() { "its last good copy applies" } else { "changes are blocked" };
        let fault = format!("the guard's rules file is broken: {cause}. Until it is mended, {meanwhile}");
        Loaded { has_gap: book.is_none(), book: book.unwrap_or_default(), faults: vec![fault], ..Loaded::default() }
    }

    fn load_as_it_stands(&self, copy: Option<&GoodCopy>) -> Result<Loaded> {
        let in_file = |message: &String| format!("{}, {message}", self.rules_file().display());
        let text = self.read()?;
        let without_keys = without_keys(&text);
        let known = copy.filter(|copy| copy.text == without_keys);
        let patterns = if known.is_some() { Patterns::Trust } else { Patterns::Check };
        let ParsedRules { book, faults, mut warnings } = parse(&text, self.author, patterns);
        if !faults.is_empty() {
            let named: Vec<String> = faults.into_iter().chain(warnings).take(MAX_FAULTS_NAMED).collect();
            return Err(Failure::new(in_file(&named.join("; "))));
        }
        match known {
            Some(copy) => warnings.clone_from(&copy.warnings),
            None => self.keep_good_copy(&GoodCopy { text: without_keys, warnings: warnings.clone() }),
        }
        Ok(Loaded { book, warnings: warnings.iter().map(in_file).collect(), ..Loaded::default() })
    }

    fn read(&self) -> Result<String> {
        if let (RulesAuthor::Project, Some(root)) = (self.author, self.path.parent()) {
            return written_rules::read_whole(root, &format!("{FOLDER_NAME}/{RULES_FILE}"));
        }
        let file = self.rules_file();
        // Reading a pipe could block for ever.
        if fs::metadata(&file).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Failure::file("read", &file, "it is not a file"));
        }
        files::read_text(&file)?.ok_or_else(|| Failure::file("read", &file, "it leads nowhere"))
    }

    fn good_copy(&self) -> Option<GoodCopy> {
        serde_json::from_slice(&fs::read(self.copy_file()?).ok()?).ok()
    }

    fn keep_good_copy(&self, copy: &GoodCopy) {
        if let (Some(path), Ok(bytes)) = (self.copy_file(), serde_json::to_vec(copy)) {
            let _ = files::write_private(&path, &bytes);
        }
    }

    /// Not beside the rules, since people keep that folder in a dotfiles repository.
    fn copy_file(&self) -> Option<PathBuf> {
        Some(paths::state_folder().ok()?.join(format!("guard-{}.json", digest(&[&self.path.to_string_lossy()]))))
    }
}
