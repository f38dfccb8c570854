//! Records what a command does to a file, and whether that is a loss.

use std::path::Path;

use super::location::ShellPath;
use super::loss::holds_data;
use super::reader::{CommandReader, Machine};
use super::word::{Provenance, ShellWord, Stream, listed};
use super::{Access, Dialect, FileEffect, Recorded, WrittenText};

/// Meant to be empty.
const MARKER_FILES: &str = "__init__.py py.typed .gitkeep .keep .nojekyll";
const MAX_RECORDS_OUTDATED: usize = 64;

impl CommandReader {
    pub fn touch(&mut self, access: Access, file: &ShellWord, recursive: bool) {
        let effect = FileEffect { access, recursive, ..self.effect_on(file) };
        if is_stream(file) {
            return;
        }
        if access != Access::Read {
            self.may_change();
            self.reading.recorded.iter_mut().rev().take(MAX_RECORDS_OUTDATED).for_each(|record| {
                record.follows_a_write &= record.files.path != effect.path;
            });
        }
        if self.machine == Machine::Here && self.spend(effect.path.as_os_str().len()) {
            self.reading.files.push(effect);
        }
    }

    /// With `None`, the text may go to any file.
    pub fn note_written(&mut self, text: &str, file: Option<&ShellWord>) {
        let target = file.map(|file| self.locate(file)).filter(|target| !target.glob && !target.unresolved);
        if self.machine == Machine::Here && !text.is_empty() {
            let file = target.map(|target| target.path.into());
            self.reading.written.push(WrittenText { text: text.to_owned(), file });
        }
    }

    /// What the command has written to `file` goes on from there to other files.
    pub fn pass_on(&mut self, file: &ShellWord) {
        let source = FileEffect { recursive: true, ..self.effect_on(file) };
        if self.spend(self.reading.written.len()) {
            for text in &mut self.reading.written {
                text.file.take_if(|file| source.covers(file));
            }
        }
    }

    pub fn note_recorded(&mut self, file: &ShellWord) {
        let files = FileEffect { recursive: true, ..self.effect_on(file) };
        if self.machine == Machine::Here && !is_stream(file) {
            self.reading.recorded.push(Recorded { files, follows_a_write: !self.reading.written.is_empty() });
        }
    }

    pub fn is_in_project(&self, file: &ShellWord) -> bool {
        Path::new(&self.locate(file).path).starts_with(&self.layout.project)
    }

    fn effect_on(&self, file: &ShellWord) -> FileEffect {
        let ShellPath { path, glob, unresolved, .. } = self.locate(file);
        FileEffect { access: Access::Read, path: path.into(), glob, recursive: false, unresolved }
    }

    pub fn read_file(&mut self, file: &ShellWord) -> Stream {
        self.touch(Access::Read, file, false);
        let path = self.locate(file).path;
        match self.provenance.get(&path) {
            _ if self.machine != Machine::Here => self.known_text(file).map_or(Stream::Unknown, Stream::Text),
            Some(provenance) => Stream::MadeFrom(provenance.clone()),
            None => self.known_text(file).map_or_else(|| Stream::MadeFrom(vec![Provenance::File(path)]), Stream::Text),
        }
    }

    /// The files read since `reading.files` had `count` entries.
    pub fn files_read_since(&self, count: usize) -> Vec<Provenance> {
        let read = self.reading.files[count..].iter().filter(|effect| !effect.changes());
        read.map(|effect| Provenance::File(effect.path.to_string_lossy().into_owned())).collect()
    }

    /// Reports a file that is filled from itself, which empties it before it is read, or from its stored version.
    pub fn check_overwrite(&mut self, file: &ShellWord, provenance: &[Provenance]) {
        let target = self.locate(file);
        let is_itself = self.dialect == Dialect::Posix && provenance.contains(&Provenance::File(target.path.clone()));
        let is_reverted = provenance.contains(&Provenance::StoredVersion(target.path.clone()));
        if self.machine != Machine::Here || !(is_itself || is_reverted) || self.layout.is_disposable(&target) {
            return;
        }
        self.danger(match is_reverted {
            true => format!("the uncommitted changes in {}", target.path),
            false => format!("{}, which is emptied before it is read", target.path),
        });
    }

    /// `None` unless an earlier part of this command wrote `file`.
    pub fn known_text(&mut self, file: &ShellWord) -> Option<ShellWord> {
        if file.text == "/dev/null" {
            return Some(ShellWord::default());
        }
        let text = self.written_texts.get(&self.locate(file).path).cloned()?;
        self.spend(text.text.len()).then_some(text)
    }

    /// The file name that `<(…)` stands for.
    pub fn pipe_file(&mut self, content: Stream) -> ShellWord {
        let file = ShellWord::literal(format!("/dev/fd/{}", self.written_texts.len() + 10));
        if let Stream::MadeFrom(provenance) = &content {
            self.provenance.insert(file.text.clone(), provenance.clone());
        }
        self.written_texts.insert(file.text.clone(), ShellWord::joined(&content.substituted(false), "\n"));
        file
    }

    pub fn write_file(&mut self, file: &ShellWord, content: &Stream, append: bool) {
        if is_stream(file) {
            return;
        }
        for source in content.passed_on() {
            match source {
                Provenance::Text(text) => self.note_written(&text, Some(file)),
                Provenance::File(path) if self.is_in_project(file) => self.note_recorded(&ShellWord::pattern(path)),
                Provenance::UncommittedDiff { .. } => self.note_recorded(&ShellWord::literal(&self.layout.project)),
                _ => {}
            }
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
        if !append {
            self.check_overwrite(file, content.provenance());
        }
        match content.stored_versions() {
            stored if stored.is_empty() => self.provenance.remove(&target.path),
            stored => self.provenance.insert(target.path.clone(), stored),
        };
        match content {
            Stream::Text(text) if self.spend(text.text.len()) => self.written_texts.insert(target.path, text.clone()),
            _ => self.written_texts.remove(&target.path),
        };
    }

    pub fn remove(&mut self, file: &ShellWord, recursive: bool) {
        self.touch(Access::Delete, file, recursive);
        let target = self.locate(file);
        if !is_stream(file) && self.layout.removal_is_loss(&target, recursive) {
            self.lose(&target);
        }
    }

    /// For a flag that deletes in passing, which is easy to overlook. Even one file counts as a loss.
    pub fn remove_by_flag(&mut self, file: &ShellWord) {
        self.touch(Access::Delete, file, true);
        self.wipe(file);
    }

    /// For commands whose purpose is that `file` cannot be recovered.
    pub fn wipe(&mut self, file: &ShellWord) {
        let target = self.locate(file);
        if !is_stream(file) && !self.layout.is_disposable(&target) {
            self.lose(&target);
        }
    }

    pub fn lose(&mut self, target: &ShellPath) {
        if self.machine != Machine::Throwaway {
            let known = !target.unresolved;
            self.danger(if known { target.path.as_str() } else { "files whose names are only known when it runs" });
        }
    }
}

fn is_stream(file: &ShellWord) -> bool {
    let streams = "- /dev/null /dev/zero /dev/stdin /dev/stdout /dev/stderr /dev/tty $null";
    file.text.is_empty() || listed(streams, &file.text) || file.text.starts_with("/dev/fd/")
}
