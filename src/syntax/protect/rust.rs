//! Doc comments that the Rust compiler, its lints or a macro depend on.

use std::ops::Range;

use crate::syntax::parse::Layer;
use crate::syntax::parse::is_comment_node;
use crate::text::{contains, is_word_char};

/// Derives and attributes that turn doc comments into help text, schemas, messages or bindings.
const DOC_READERS: &[&str] = &[
    "Parser",
    "Args",
    "Subcommand",
    "ValueEnum",
    "StructOpt",
    "FromArgs",
    "Bpaf",
    "Options",
    "JsonSchema",
    "ToSchema",
    "IntoParams",
    "OpenApi",
    "Documented",
    "DocumentedFields",
    "EnumMessage",
    "SimpleObject",
    "InputObject",
    "Object",
    "GraphQLObject",
    "CustomResource",
    "Config",
    "TS",
    "Type",
    "utoipa",
    "tool",
    "pyfunction",
    "pyclass",
    "pymethods",
    "pymodule",
    "napi",
    "wasm_bindgen",
    "uniffi",
    "poise",
];

/// Nodes of items, with the attributes and comments that lead up to them.
pub fn items_under_doc_readers(layer: &Layer, text: &str) -> Vec<Range<usize>> {
    let displays_docs = contains(text, "displaydoc");
    let reads_docs = |attribute: &str| {
        let mut words = attribute.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
        let is_reader = |word: &str| DOC_READERS.contains(&word) || displays_docs && word == "Display";
        if attribute.contains("derive") { words.any(is_reader) } else { words.next().is_some_and(is_reader) }
    };
    let mut spans = Vec::new();
    let mut pending = vec![layer.tree.root_node()];
    while let Some(parent) = pending.pop() {
        let (mut start, mut read) = (parent.start_byte(), false);
        let mut cursor = parent.walk();
        for node in parent.children(&mut cursor).filter(|node| !is_comment_node(*node)) {
            let own = text.get(node.byte_range()).unwrap_or_default();
            if node.kind() == "attribute_item" {
                read |= reads_docs(own);
                continue;
            }
            if read {
                spans.push(start..node.end_byte());
            } else if contains(own, "#[") {
                pending.push(node);
            }
            (start, read) = (node.end_byte(), false);
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

pub fn requires_docs(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "missing_docs").any(|at| {
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let lead = &text[line_start..at];
        let is_in_text = lead.matches('"').count() % 2 == 1 || lead.contains('`');
        let level = text[..at].rsplit_once('(').map_or("", |(before, _)| before);
        ["deny", "warn", "forbid"].iter().any(|name| level.trim_end().ends_with(name)) && !is_in_text
    })
}

/// Sections whose absence clippy reports.
pub fn is_checked_section(line: &str) -> bool {
    matches!(line.trim(), "# Safety" | "# Errors" | "# Panics")
}

/// rustdoc runs an indented block as a test.
pub fn has_indented_code(lines: &[(usize, &str)]) -> bool {
    lines.windows(2).any(|pair| pair[0].1.is_empty() && pair[1].1.starts_with("    "))
}
