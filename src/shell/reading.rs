use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::location::portable;
use crate::text::wildcard_matches;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellReading {
    pub dangers: Vec<Danger>,
    /// The first simple command that raises privileges.
    pub elevation: Option<String>,
    /// True only when every part is known to change nothing.
    pub read_only: bool,
    /// In order, on this machine only: what runs over `ssh` or in a container is left out.
    pub files: Vec<FileEffect>,
    /// Every folder on this machine that it runs in.
    pub folders: Vec<PathBuf>,
    /// Every simple command, a wrapper and then what it wraps, the program as its lower-case base name.
    pub commands: Vec<Vec<String>>,
    /// The same commands as lines to hold a pattern against, some of them in more than one way.
    pub spellings: Vec<Spelling>,
    pub patches: Vec<ShellPatch>,
    pub written: Vec<WrittenText>,
    pub recorded: Vec<Recorded>,
    /// It may start something with `&`.
    pub has_background_job: bool,
    /// It was too large or too deeply nested to read whole, so the lists may lack entries. `dangers` says so too.
    pub cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Danger {
    /// The simple command as written, cut short when long.
    pub command: String,
    /// Completes "it destroys …".
    pub destroys: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// Words without their quotes, one space apart. `…` stands for a message, or any other text with white space in it.
    pub line: String,
    /// Its arguments are text too, quoted or not.
    pub only_prints: bool,
}

/// The text handed to `apply_patch`, whose paths are relative to `cwd`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShellPatch {
    pub text: String,
    pub cwd: PathBuf,
}

/// Text that the command itself holds and puts into a file: not its patterns, its messages or its own comments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenText {
    pub text: String,
    /// `None` where it may go to any file.
    pub file: Option<PathBuf>,
}

/// Files whose bytes the command puts into a checksum, an archive, a copy or another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub files: FileEffect,
    pub follows_a_write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Read,
    Write,
    Delete,
    MoveFrom,
    MoveTo,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEffect {
    pub access: Access,
    /// Absolute, with `.` and `..` folded and links not followed.
    pub path: PathBuf,
    /// `path` is a pattern, in which `**` stands for any folders.
    pub glob: bool,
    /// If `path` is a folder, everything in it is affected.
    pub recursive: bool,
    /// `path` holds a variable or a command's output that the text does not give, so it names no real file.
    pub unresolved: bool,
}

impl FileEffect {
    pub fn on_file(access: Access, path: PathBuf) -> Self {
        Self { access, path, glob: false, recursive: false, unresolved: false }
    }

    pub fn changes(&self) -> bool {
        self.access != Access::Read
    }

    pub fn removes(&self) -> bool {
        matches!(self.access, Access::Delete | Access::MoveFrom)
    }

    /// Whether the effect reaches `file`, an absolute path.
    pub fn covers(&self, file: &Path) -> bool {
        let (pattern, file) = (portable(&self.path), portable(file));
        let names: Vec<&str> = file.split('/').filter(|name| !name.is_empty()).collect();
        let mut reached: Vec<bool> = (0..=names.len()).map(|depth| depth == 0).collect();
        for part in pattern.split('/').filter(|part| !part.is_empty()) {
            reached = if self.glob && part == "**" {
                let first = reached.iter().position(|&here| here).unwrap_or(usize::MAX);
                (0..=names.len()).map(|depth| depth >= first).collect()
            } else {
                let fits = |name: &str| name == part || (self.glob && wildcard_matches(part, name));
                let deeper = reached.iter().zip(&names).map(|(&here, name)| here && fits(name));
                std::iter::once(false).chain(deeper).collect()
            };
        }
        !self.unresolved && if self.recursive { reached.contains(&true) } else { reached.last() == Some(&true) }
    }
}
