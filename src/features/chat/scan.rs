//! Finds the files that hold a marker, and whose voice each message has.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{WalkBuilder, WalkState};
use memchr::{memchr, memmem};
use rayon::prelude::*;

use super::changes::Changes;
use super::ledger::Ledger;
use super::marker::MARKER;
use super::message::{Message, Page};
use crate::analysis::text::decode::{Encoding, decode};
use crate::system::failure::{Failure, Result};
use crate::system::git::Changed;
use crate::system::paths;

const FIRST_READ: usize = 64 << 10;
const MOST_BYTES: u64 = 64 << 20;
/// As far as git looks to tell a binary file.
const BINARY_PROBE: usize = 8000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    User,
    Agent,
    /// In a file that the user did not name.
    Committed,
}

pub struct MarkedFile {
    pub path: PathBuf,
    pub page: Page,
    /// One for each message.
    pub origins: Vec<Origin>,
}

impl MarkedFile {
    /// `None` for a file without a marker, a binary file, or one that is gone.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let text = match marked_text(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => read?,
        };
        let page = text.and_then(|text| Page::read(&paths::real(path).to_string_lossy(), text));
        Ok(page.map(|page| Self { path: path.to_owned(), origins: vec![Origin::User; page.messages.len()], page }))
    }

    pub fn all_messages(&self) -> impl Iterator<Item = (&Message, Origin)> {
        self.page.messages.iter().zip(self.origins.iter().copied())
    }

    /// Those that speak with the user's voice.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.all_messages().filter(|(_, origin)| *origin == Origin::User).map(|(message, _)| message)
    }
}

#[derive(Default)]
pub struct Scan {
    /// In order of path.
    pub files: Vec<MarkedFile>,
    pub problems: Vec<String>,
}

impl Scan {
    /// `targets` are absolute, and stand for the changed files when empty. A committed message counts only if
    /// `is_named` says that the user named its file.
    pub fn run(root: &Path, targets: &[PathBuf], is_named: &dyn Fn(&Path) -> bool) -> Result<Self> {
        if let Some((target, error)) = targets.iter().find_map(|target| Some((target, target.metadata().err()?))) {
            return Err(Failure::file("scan", target, error).help("name a file or folder that exists"));
        }
        let own = if targets.is_empty() { Changes::in_worktree(&paths::project_root(root))? } else { None };
        let mut scan = match &own {
            Some(changes) => Self::of_changed(&changes.git.root, &changes.files),
            None if targets.is_empty() => Self::walk(&[root.to_owned()]),
            None => Self::walk(targets),
        };
        let mut unnamed: BTreeMap<PathBuf, Vec<&mut MarkedFile>> = BTreeMap::new();
        for file in scan.files.iter_mut().filter(|file| !file.page.messages.is_empty() && !is_named(&file.path)) {
            unnamed.entry(paths::project_root(&file.path)).or_default().push(file);
        }
        for (worktree, files) in unnamed {
            let other = if own.is_some() { None } else { Changes::in_worktree(&worktree)? };
            own.as_ref().or(other.as_ref()).map(|changes| changes.note_committed(files)).transpose()?;
        }
        scan.files.sort_by(|a, b| a.path.cmp(&b.path));
        scan.files.dedup_by(|a, b| a.path == b.path);
        if !scan.files.is_empty() {
            let ledger = Ledger::read();
            scan.files.iter_mut().for_each(|file| ledger.note_authors(file));
        }
        Ok(scan)
    }

    pub fn messages(&self) -> impl Iterator<Item = (&MarkedFile, &Message)> {
        self.files.iter().flat_map(|file| file.messages().map(move |message| (file, message)))
    }

    fn walk(targets: &[PathBuf]) -> Self {
        let Some((first, others)) = targets.split_first() else { return Self::default() };
        let mut walk = WalkBuilder::new(first);
        for other in others {
            walk.add(other);
        }
        let scan = Mutex::default();
        walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").build_parallel().run(|| {
            Box::new(|entry| {
                match entry {
                    Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => Self::add(&scan, entry.path()),
                    Ok(_) => {}
                    Err(error) => Self::change(&scan, |scan| scan.problems.push(format!("cannot scan {error}"))),
                }
                WalkState::Continue
            })
        });
        scan.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn of_changed(root: &Path, changed: &[Changed]) -> Self {
        let scan = Mutex::default();
        changed.par_iter().filter(|file| !file.deleted).for_each(|file| Self::add(&scan, &root.join(&file.path)));
        scan.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(scan: &Mutex<Self>, path: &Path) {
        match MarkedFile::read(path) {
            Ok(None) => {}
            Ok(Some(file)) => Self::change(scan, |scan| scan.files.push(file)),
            Err(error) => Self::change(scan, |scan| scan.problems.push(Failure::file("read", path, error).cause)),
        }
    }

    fn change(scan: &Mutex<Self>, change: impl FnOnce(&mut Self)) {
        change(&mut scan.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// Bytes that are neither UTF-8 nor UTF-16 are read as Latin-1, which loses none of them.
pub fn text_of(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect())
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::new(Vec::with_capacity(FIRST_READ));
}

/// The file's text if it holds the marker's bytes. `path` must be a regular file: opening a pipe would block.
pub fn marked_text(path: &Path) -> io::Result<Option<String>> {
    let file = File::open(path)?;
    BUFFER.with_borrow_mut(|bytes| {
        bytes.clear();
        bytes.shrink_to(FIRST_READ);
        (&file).take(FIRST_READ as u64).read_to_end(bytes)?;
        let is_wide = matches!(Encoding::detect(bytes), Encoding::Utf16Le | Encoding::Utf16Be);
        if !is_wide && memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some() {
            return Ok(None);
        }
        if bytes.len() == FIRST_READ {
            (&file).take(MOST_BYTES).read_to_end(bytes)?;
        }
        let may_hold = is_wide || memmem::find(bytes, MARKER.as_bytes()).is_some();
        Ok(may_hold.then(|| text_of(bytes)).filter(|text| super::marker::is_in(text)))
    })
}
