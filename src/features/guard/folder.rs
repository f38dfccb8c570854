//! The guard's folder, and the rules in force from it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::parse::{Parsed, Patterns, parse};
use super::rules::Rulebook;
use crate::analysis::text::words::digest;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

pub const VARIABLE: &str = "TAMER_DIR";
const MOST_FAULTS_NAMED: usize = 5;

pub struct Folder {
    pub path: PathBuf,
}

pub struct Loaded {
    /// `None` when the file is broken and no good copy is left.
    pub book: Option<Rulebook>,
    /// Why the file as it stands is not in force.
    pub fault: Option<String>,
    pub warnings: Vec<String>,
}

impl Loaded {
    pub fn off() -> Self {
        Self { book: Some(Rulebook::default()), fault: None, warnings: Vec::new() }
    }
}

/// With its warnings, so that an unchanged file needs no second check.
#[derive(Serialize, Deserialize)]
struct GoodCopy {
    text: String,
    warnings: Vec<String>,
}

impl Folder {
    pub fn find() -> Result<Self> {
        let named = paths::variable(VARIABLE).and_then(|path| std::path::absolute(paths::expand_home(&path)).ok());
        let path = named.or_else(|| Some(paths::home()?.join(".tamer")));
        path.map(|path| Self { path })
            .ok_or_else(|| Failure::new("there is no home folder to keep rules in").help("set HOME or TAMER_DIR"))
    }

    pub fn rules_file(&self) -> PathBuf {
        self.path.join("rules.json")
    }

    /// A file that is there but out of reach, or a link to nothing, is broken rules, not no rules.
    pub fn has_rules(&self) -> bool {
        match fs::symlink_metadata(self.rules_file()) {
            Ok(_) => true,
            Err(error) => !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) && self.path.exists(),
        }
    }

    pub fn create(&self) -> Result<()> {
        if self.path.is_dir() {
            return Ok(());
        }
        files::create_private_folder(&self.path).map_err(|error| Failure::file("create", &self.path, error))
    }

    pub fn load(&self) -> Loaded {
        let (file, copy_file) = (self.rules_file(), self.copy_file());
        let copy: Option<GoodCopy> =
            copy_file.as_ref().and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
        let in_file = |message: &String| format!("{}, {message}", file.display());
        let fault = match read(&file) {
            Ok(text) => {
                let known = copy.as_ref().filter(|copy| copy.text == text);
                let Parsed { book, faults, warnings } =
                    parse(&text, if known.is_some() { Patterns::Trust } else { Patterns::Check });
                if faults.is_empty() {
                    let good = GoodCopy { text, warnings: known.map_or(warnings, |copy| copy.warnings.clone()) };
                    if let (None, Some(path), Ok(bytes)) = (known, &copy_file, serde_json::to_vec(&good)) {
                        let _ = files::write_private(path, &bytes);
                    }
                    return Loaded {
                        book: Some(book),
                        fault: None,
                        warnings: good.warnings.iter().map(in_file).collect(),
                    };
                }
                in_file(&faults.into_iter().chain(warnings).take(MOST_FAULTS_NAMED).collect::<Vec<_>>().join("; "))
            }
            Err(failure) => failure.cause,
        };
        let book = copy.map(|copy| parse(&copy.text, Patterns::Trust).book);
        let meanwhile = if book.is_some() { "its last good copy applies" } else { "changes are blocked" };
        let fault = format!("the guard's rules file is broken: {fault}. Until it is mended, {meanwhile}");
        Loaded { book, fault: Some(fault), warnings: Vec::new() }
    }

    /// Not beside the rules: it can hold a key, and people keep that folder in a dotfiles repository.
    fn copy_file(&self) -> Option<PathBuf> {
        Some(paths::state_folder().ok()?.join(format!("guard-{}.json", digest(&[&self.path.to_string_lossy()]))))
    }
}

fn read(file: &Path) -> Result<String> {
    // Reading a pipe could block for ever.
    if fs::metadata(file).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::file("read", file, "it is not a file"));
    }
    files::read_text(file)?.ok_or_else(|| Failure::file("read", file, "it leads nowhere"))
}
