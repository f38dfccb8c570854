//! A notebook's code cell, taken as a file in the kernel's language.

use serde_json::Value;

use super::{FileChange, Files, WouldFail};
use crate::analysis::syntax::Language;
use crate::analysis::text::splice::{self, Splice};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellEdit {
    pub path: String,
    pub cell_id: Option<String>,
    pub cell_type: Option<String>,
    /// `replace` when not given, `insert` or `delete`.
    pub mode: Option<String>,
    pub source: String,
}

pub struct Notebook(Value);

impl Notebook {
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str::<Value>(crate::analysis::text::without_bom(text))
            .ok()
            .filter(|json| json["cells"].is_array())
            .map(Self)
    }

    pub fn language(&self) -> Option<&'static Language> {
        let metadata = &self.0["metadata"];
        let name = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());
        Language::named(name.unwrap_or("python").trim_end_matches(|c: char| c.is_ascii_digit()))
    }

    /// All its code cells as one text.
    pub fn code(&self) -> String {
        self.cells()
            .iter()
            .filter(|cell| cell["cell_type"] == "code")
            .map(|cell| without_magics(&source_of(cell)) + "\n")
            .collect()
    }

    fn cells(&self) -> &[Value] {
        self.0["cells"].as_array().map_or(&[], Vec::as_slice)
    }

    fn cell(&self, id: &str) -> Option<&Value> {
        let by_position = || self.cells().get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
        self.cells().iter().find(|cell| cell["id"] == id).or_else(by_position)
    }
}

fn source_of(cell: &Value) -> String {
    match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        source => source.as_str().unwrap_or_default().to_owned(),
    }
}

impl CellEdit {
    /// `None` when it writes no code that we can read.
    pub(super) fn replay(&self, files: &Files) -> Result<Option<FileChange>, WouldFail> {
        let Some(Ok(text)) = files.get(&self.path) else { return Ok(None) };
        let notebook =
            text.as_deref().and_then(Notebook::parse).ok_or_else(|| WouldFail("it is not a notebook".to_owned()))?;
        let old = match self.mode.as_deref() {
            Some("insert") => None,
            _ => Some(
                self.cell_id
                    .as_deref()
                    .and_then(|id| notebook.cell(id))
                    .ok_or_else(|| WouldFail("there is no such cell".to_owned()))?,
            ),
        };
        let cell_type = self.cell_type.as_deref().or(old.and_then(|cell| cell["cell_type"].as_str()));
        let after = if self.mode.as_deref() == Some("delete") { "" } else { &self.source };
        let is_code = cell_type == Some("code") && !changes_language(after);
        Ok(notebook.language().filter(|_| is_code).map(|language| FileChange {
            path: self.path.clone(),
            existed: old.is_some(),
            before: without_magics(&old.map(source_of).unwrap_or_default()),
            after: without_magics(after),
            language: Some(language),
        }))
    }

    pub(super) fn spliced(&self, splices: &[Splice]) -> Self {
        Self { source: splice::apply(&self.source, splices), ..self.clone() }
    }
}

/// A cell magic such as `%%bash` or `%%writefile` makes the rest of the cell something other than the kernel's code.
fn changes_language(source: &str) -> bool {
    let magic = source.lines().find_map(|line| line.trim_start().strip_prefix("%%"));
    magic.is_some_and(|magic| !matches!(magic.split_whitespace().next(), Some("time" | "timeit" | "capture" | "prun")))
}

/// Each magic or shell line becomes one identifier of the same length, so the cell parses and offsets still fit.
fn without_magics(source: &str) -> String {
    let mut continued = false;
    let mask = |line: &str| {
        let code = line.trim();
        let assigned = code
            .split_once('=')
            .filter(|(name, _)| name.trim().chars().all(crate::analysis::text::is_word_char))
            .map_or("", |(_, value)| value.trim_start());
        let is_magic = continued
            || code.starts_with(['%', '!', '?']) && !code.starts_with("!=") && !code.starts_with("% ")
            || assigned.starts_with(['%', '!']);
        continued = is_magic && code.ends_with('\\');
        if !is_magic {
            return line.to_owned();
        }
        let word: String =
            code.bytes().map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' }).collect();
        line.replacen(code, &word, 1)
    };
    source.split_inclusive('\n').map(mask).collect()
}
