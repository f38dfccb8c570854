//! Records what a command does to a file, and whether that is a loss.

use super::location::Location;
use super::loss::holds_data;
use super::reader::{CommandReader, Site};
use super::word::{Stream, Word, listed};
use super::{Access, FileEffect};

/// Meant to be empty.
const MARKER_FILES: &str = "__init__.py py.typed .gitkeep .keep .nojekyll";

impl CommandReader {
    pub fn touch(&mut self, access: Access, file: &Word, recursive: bool) {
        let Location { path, glob, unresolved, .. } = self.locate(file);
        if is_stream(file) {
            return;
        }
        if access != Access::Read {
            self.may_change();
        }
        if self.site == Site::Here && self.spend(path.len()) {
            self.reading.files.push(FileEffect { access, path: path.into(), glob, recursive, unresolved });
        }
    }

    pub fn read_file(&mut self, file: &Word) -> Stream {
        self.touch(Access::Read, file, false);
        self.known_text(file).map_or(Stream::Unknown, Stream::Text)
    }

    /// `None` unless an earlier part of this command wrote `file`.
    pub fn known_text(&mut self, file: &Word) -> Option<Word> {
        if file.text == "/dev/null" {
            return Some(Word::default());
        }
        let text = self.written_texts.get(&self.locate(file).path).cloned()?;
        self.spend(text.text.len()).then_some(text)
    }

    /// The file name that `<(…)` stands for.
    pub fn pipe_file(&mut self, content: Stream) -> Word {
        let file = Word::literal(format!("/dev/fd/{}", self.written_texts.len() + 10));
        self.written_texts.insert(file.text.clone(), Word::joined(&content.substituted(false), "\n"));
        file
    }

    pub fn write_file(&mut self, file: &Word, content: &Stream, append: bool) {
        if is_stream(file) {
            return;
        }
        self.touch(Access::Write, file, false);
        let target = self.locate(file);
        let emptied = content.text().is_some_and(|text| text.trim().is_empty()) && !listed(MARKER_FILES, target.name());
        let is_database =
            holds_data(&target) && [".db", ".sqlite", ".sqlite3"].iter().any(|end| target.path.ends_with(end));
        let replaced = self.layout.is_vital(&target) && !target.path.starts_with("/var/log/");
        let lost = (emptied && !target.unresolved) || (is_database && content.text().is_some());
        if !append && (replaced || (lost && !self.layout.is_disposable(&target))) {
            self.lose(&target);
        }
        match content {
            Stream::Text(text) if self.spend(text.text.len()) => self.written_texts.insert(target.path, text.clone()),
            _ => self.written_texts.remove(&target.path),
        };
    }

    pub fn remove(&mut self, file: &Word, recursive: bool) {
        self.touch(Access::Delete, file, recursive);
        let target = self.locate(file);
        if !is_stream(file) && self.layout.removal_is_loss(&target, recursive) {
            self.lose(&target);
        }
    }

    /// For commands whose purpose is that `file` cannot be recovered.
    pub fn wipe(&mut self, file: &Word) {
        let target = self.locate(file);
        if !is_stream(file) && !self.layout.is_disposable(&target) {
            self.lose(&target);
        }
    }

    pub fn lose(&mut self, target: &Location) {
        if self.site != Site::Throwaway {
            let known = !target.unresolved;
            self.danger(if known { target.path.as_str() } else { "files whose names are only known when it runs" });
        }
    }
}

fn is_stream(file: &Word) -> bool {
    let streams = "- /dev/null /dev/zero /dev/stdin /dev/stdout /dev/stderr /dev/tty $null";
    file.text.is_empty() || listed(streams, &file.text) || file.text.starts_with("/dev/fd/")
}
