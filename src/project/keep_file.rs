//! `.comment-judge.keep`: the comments that a team has decided to leave as they are, one `path: words` a line.

use std::collections::HashMap;
use std::path::Path;

use super::written_rules;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::escape::printable;
use crate::text::words::{Wording, on_one_line};
use crate::text::{clean_path, without_bom};

pub const KEEP_FILE: &str = ".comment-judge.keep";
const HEADER: &str =
    "# Comments that comment-judge leaves alone. `comment-judge keep` adds a line; delete one to undo that.";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kept {
    /// From the project's root.
    pub path: String,
    pub words: String,
    /// The lines above it that are no entries, such as a person's `# note`. They move with it.
    notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct KeepFile {
    entries: Vec<Kept>,
    last_notes: Vec<String>,
    by_path: HashMap<String, Vec<Wording>>,
    pub warnings: Vec<String>,
}

impl Kept {
    pub fn new(path: &str, words: &str) -> Self {
        Self { path: path.to_owned(), words: printable(&on_one_line(words)), notes: Vec::new() }
    }

    pub fn wording(&self) -> Wording {
        Wording::of_letters(&self.words)
    }

    fn parse(line: &str) -> Option<Self> {
        if line.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
            let path = strings.next()?.ok()?;
            return Some(Self::new(&path, line[strings.byte_offset()..].strip_prefix(':')?));
        }
        let ends_path = |at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
        let colon = line.match_indices(':').map(|(at, _)| at).find(ends_path)?;
        let path = clean_path(&line[..colon].trim_end().replace('\\', "/"));
        Some(Self::new(&path, &line[colon + 1..]))
    }

    /// A path that could be misread is written as a JSON string.
    fn line(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+@$()[]".contains(c);
        if self.path.chars().all(is_plain) {
            format!("{}: {}", self.path, self.words)
        } else {
            format!("{}: {}", serde_json::Value::from(self.path.as_str()), self.words)
        }
    }
}

impl KeepFile {
    /// Empty when the project has none.
    pub fn read(root: &Path) -> Result<Self> {
        Ok(Self::parse(&written_rules::read_whole(root, KEEP_FILE)?))
    }

    /// Hold this from reading the file to writing it, or a parallel run's entries are lost.
    pub fn lock(root: &Path) -> Result<std::fs::File> {
        let lock = paths::state_folder().and_then(|folder| files::open_locked(&folder.join("keep.lock")));
        lock.map_err(|error| Failure::file("write", &root.join(KEEP_FILE), error))
    }

    pub fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let mut first_conflict = None;
        for (line, number) in without_bom(text).lines().map(str::trim).zip(1..) {
            if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
                first_conflict.get_or_insert(number);
            } else if line.is_empty() || line == HEADER {
                continue;
            } else if line.starts_with('#') {
                file.last_notes.push(line.to_owned());
            } else if let Some(kept) = Kept::parse(line) {
                let notes = std::mem::take(&mut file.last_notes);
                if !file.add(Kept { notes: notes.clone(), ..kept }) {
                    file.last_notes = notes;
                }
            } else {
                file.warnings.push(format!("{KEEP_FILE}:{number} is ignored: a line must read `path: words`"));
                file.last_notes.push(line.to_owned());
            }
        }
        if let Some(number) = first_conflict {
            file.warnings.push(format!(
                "{KEEP_FILE}:{number} has a merge conflict; both sides count, and `comment-judge keep --tidy` resolves it"
            ));
        }
        file
    }

    pub fn entries(&self) -> &[Kept] {
        &self.entries
    }

    pub fn wordings_in(&self, path: &str) -> &[Wording] {
        self.by_path.get(path).map_or(&[], Vec::as_slice)
    }

    /// False when the file has it already.
    pub fn add(&mut self, kept: Kept) -> bool {
        if self.wordings_in(&kept.path).contains(&kept.wording()) {
            return false;
        }
        self.by_path.entry(kept.path.clone()).or_default().push(kept.wording());
        self.entries.push(kept);
        true
    }

    pub fn remove(&mut self, kept: &Kept) {
        self.entries.retain(|entry| entry != kept);
        if let Some(wordings) = self.by_path.get_mut(&kept.path) {
            wordings.retain(|wording| *wording != kept.wording());
        }
    }

    /// Sorted, so that two branches seldom add a line in the same place.
    pub fn write(&self, root: &Path) -> Result<()> {
        let path = root.join(KEEP_FILE);
        let has_crlf = files::read_text(&path)?.is_some_and(|text| text.contains("\r\n"));
        files::replace(&path, self.text(if has_crlf { "\r\n" } else { "\n" }).as_bytes())
    }

    fn text(&self, line_end: &str) -> String {
        let mut entries: Vec<&Kept> = self.entries.iter().collect();
        entries.sort_by_cached_key(|kept| kept.line());
        let mut lines = vec![HEADER.to_owned()];
        for kept in entries {
            lines.extend(kept.notes.iter().cloned());
            lines.push(kept.line().trim_end().to_owned());
        }
        lines.extend(self.last_notes.iter().cloned());
        lines.join(line_end) + line_end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_and_words_read_back_as_they_were_written() {
        let mut file = KeepFile::default();
        for path in ["a.js", "#a.js", "a: b.js", "\"a\".js", "a\nb.js", "a\\b.js", " a.js", "=======.js", "é/[id].ts"]
        {
            for words in ["Note: one\n  two", "=======", "\u{1b}[2J x", ""] {
                file.add(Kept::new(path, words));
            }
        }
        let again = KeepFile::parse(&file.text("\n"));
        assert_eq!((again.entries.len(), again.warnings.len()), (36, 0));
        assert!(file.entries.iter().all(|kept| again.entries.contains(kept)));
    }

    #[test]
    fn sorting_moves_a_note_with_its_entry_and_loses_no_line() {
        let file = KeepFile::parse("b.js: Two\n# For the auditors\n.\\a.js:\tOne\nb.js: Two\nno entry\n");
        assert_eq!(file.text("\n"), format!("{HEADER}\n# For the auditors\na.js: One\nb.js: Two\nno entry\n"));
        assert_eq!(file.warnings, [".comment-judge.keep:5 is ignored: a line must read `path: words`"]);
    }
}
