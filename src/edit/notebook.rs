//! A notebook's code cell, taken as a file in the kernel's language.

use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::{FileChange, Files, WouldFail, fails};
use crate::fix::undo::Outcome;
use crate::fix::{CannotUndo, Revision, UndoTarget};
use crate::syntax::{Language, Policy, Source};
use crate::text::splice::{self, Splice};
use crate::text::without_bom;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellEdit {
    pub path: String,
    pub cell_id: Option<String>,
    pub cell_type: Option<String>,
    /// `replace` when not given, `insert` or `delete`.
    pub mode: Option<String>,
    pub source: String,
}

pub fn is_notebook(path: &str) -> bool {
    path.ends_with(".ipynb")
}

/// Of a notebook, all its code cells as one text. Any other file is its own code.
pub fn code_in(path: &str, text: String) -> String {
    if !is_notebook(path) {
        return text;
    }
    let Some(notebook) = Notebook::parse(&text) else { return text };
    notebook.code_cells().map(|(_, source)| without_magics(&source) + "\n").collect()
}

struct Notebook(Value);

impl Notebook {
    fn parse(text: &str) -> Option<Self> {
        serde_json::from_str::<Value>(without_bom(text)).ok().filter(|json| json["cells"].is_array()).map(Self)
    }

    fn language(&self) -> Option<&'static Language> {
        let metadata = &self.0["metadata"];
        let name = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());
        Language::named(name.unwrap_or("python").trim_end_matches(|c: char| c.is_ascii_digit()))
    }

    /// The index counts Markdown cells too.
    fn code_cells(&self) -> impl Iterator<Item = (usize, String)> {
        let code = self.cells().iter().enumerate().filter(|(_, cell)| cell["cell_type"] == "code");
        code.map(|(index, cell)| (index, source_of(cell)))
    }

    fn cells(&self) -> &[Value] {
        self.0["cells"].as_array().map_or(&[], Vec::as_slice)
    }

    fn cell(&self, id: &str) -> Option<&Value> {
        let by_position = || self.cells().get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
        self.cells().iter().find(|cell| cell["id"] == id).or_else(by_position)
    }
}

/// Undoes `revisions`, which one edit made, in the cell of the notebook `text` where they fit best.
pub fn undo(text: &mut String, revisions: &[&Revision]) -> Vec<Outcome> {
    let mut undo_in_cell = || {
        let (index, cell, code) = cell_of(text, revisions)?;
        let (splices, outcomes) = UndoTarget::new(&code).undo(revisions);
        if !splices.is_empty() {
            *text = with_source(text, index, &splice::apply(&cell, &splices)).ok_or(CannotUndo::PlaceGone)?;
        }
        Ok(outcomes)
    };
    undo_in_cell().unwrap_or_else(|cause| vec![Err(cause); revisions.len()])
}

/// Whether some cell of the notebook `text` holds the author's lines again.
pub fn is_undone(text: &str, revision: &Revision) -> bool {
    cell_of(text, &[revision]).is_ok_and(|(_, _, code)| UndoTarget::new(&code).is_undone(revision))
}

/// The cell in which `revisions` fit best: its index, its text and its code.
fn cell_of(text: &str, revisions: &[&Revision]) -> Result<(usize, String, Source), CannotUndo> {
    let notebook = Notebook::parse(text).ok_or(CannotUndo::PlaceGone)?;
    let language = notebook.language().ok_or(CannotUndo::PlaceGone)?;
    let mut cells = Vec::new();
    for (index, cell) in notebook.code_cells().filter(|(_, cell)| !changes_language(cell)) {
        let Ok(code) = Source::parse_as(language, "", without_magics(&cell), &Policy::default()) else { continue };
        let target = UndoTarget::new(&code);
        let fits =
            revisions.iter().map(|revision| target.fit_of(revision)).filter(|fit| *fit != Err(CannotUndo::PlaceGone));
        let fit: usize = fits.map(|fit| fit.unwrap_or(0) + 1).sum();
        cells.push((fit, (index, cell, code)));
    }
    cells.sort_by_key(|(fit, _)| *fit);
    let (fit, best) = cells.pop().filter(|(fit, _)| *fit > 0).ok_or(CannotUndo::PlaceGone)?;
    if cells.last().is_some_and(|(next, _)| *next == fit) { Err(CannotUndo::Ambiguous) } else { Ok(best) }
}

/// Changes no byte outside that cell's source, and keeps its form: one string, or a list of lines.
fn with_source(text: &str, cell: usize, source: &str) -> Option<String> {
    let json = without_bom(text);
    let root = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default()).ok()?.value?;
    let old = &root.as_object()?.get_array("cells")?.elements.get(cell)?.as_object()?.get("source")?.value;
    let written = match old.as_array().map(|lines| (lines.elements.first(), lines.elements.last())) {
        Some((Some(first), Some(last))) => {
            let (opening, closing) = (&json[old.start() + 1..first.start()], &json[last.end()..old.end() - 1]);
            let lines: Vec<String> = source.split_inclusive('\n').map(|line| Value::from(line).to_string()).collect();
            format!("[{opening}{}{closing}]", lines.join(&format!(",{opening}")))
        }
        _ => Value::from(source).to_string(),
    };
    let bom = &text[..text.len() - json.len()];
    Some([bom, &json[..old.start()], &written, &json[old.end()..]].concat())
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
        let notebook = text.as_deref().and_then(Notebook::parse).ok_or_else(|| fails("it is not a notebook"))?;
        let named = self.cell_id.as_deref().and_then(|id| notebook.cell(id));
        let old = match self.mode.as_deref() {
            Some("insert") => None,
            _ => Some(named.ok_or_else(|| fails("there is no such cell"))?),
        };
        let cell_type = self.cell_type.as_deref().or(old.and_then(|cell| cell["cell_type"].as_str()));
        let after = if self.mode.as_deref() == Some("delete") { "" } else { &self.source };
        let is_code = cell_type == Some("code") && !changes_language(after);
        let before = old.map(|cell| without_magics(&source_of(cell)));
        Ok(notebook.language().filter(|_| is_code).map(|language| FileChange {
            language: Some(language),
            ..FileChange::new(&self.path, before.as_deref(), without_magics(after))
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
            .filter(|(name, _)| name.trim().chars().all(crate::text::is_word_char))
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
