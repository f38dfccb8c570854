//! Paths as text, with forward slashes, so that a Windows command reads the same on any machine.

use std::path::Path;

use super::word::ShellWord;
use crate::text::clean_path;

const MAX_PATH_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub struct ShellPath {
    pub path: String,
    pub glob: bool,
    pub unresolved: bool,
    /// It was reached from the starting folder, with no absolute path on the way.
    pub relative: bool,
}

impl ShellPath {
    pub fn start(cwd: &Path) -> Self {
        Self { path: portable(cwd), glob: false, unresolved: false, relative: true }
    }

    pub fn join(&self, word: &ShellWord) -> Self {
        let unknown = || Self { path: "/${path}".into(), glob: false, unresolved: true, relative: false };
        if word.text.len() > MAX_PATH_BYTES {
            return unknown();
        }
        let absolute = word.text.starts_with('/') || has_drive(&word.text);
        let text = if has_drive(&word.text) { word.text.replace('\\', "/") } else { word.text.clone() };
        let base = if absolute { "" } else { self.path.as_str() };
        // From one slash, as Windows takes two for a server's name.
        let rooted = clean_path(&format!("/{}", format!("{base}/{text}").trim_start_matches('/')));
        let path = rooted.trim_start_matches('/');
        if path.len() > MAX_PATH_BYTES {
            return unknown();
        }
        Self {
            path: if has_drive(path) { path.to_owned() } else { rooted },
            glob: word.glob || (!absolute && self.glob),
            unresolved: word.unresolved || (!absolute && self.unresolved),
            relative: !absolute && self.relative,
        }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn word(&self) -> ShellWord {
        ShellWord { text: self.path.clone(), glob: self.glob, unresolved: self.unresolved }
    }
}

pub fn portable(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = text.strip_prefix(r"\\?\").unwrap_or(&text);
    if has_drive(text) { text.replace('\\', "/") } else { text.to_owned() }
}

pub fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// The rest of `path` if it is `folder` or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
