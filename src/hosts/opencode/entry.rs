//! Our entry in opencode's `plugin` list.

use jsonc_parser::cst::{CstNode, CstStringLit};
use serde_json::{Map, Value};

use super::local_copy;
use crate::hosts::setup::SettingsFile;
use crate::system::failure::Result;

/// Set by the release workflow. Any other build cannot count on its version being on npm.
pub const IS_PUBLISHED: bool = match option_env!("COMMENT_JUDGE_PUBLISHED") {
    Some(value) => matches!(value.as_bytes(), b"true"),
    None => false,
};

pub struct Entry {
    pub spec: String,
    pub options: Map<String, Value>,
    element: CstNode,
    name: CstStringLit,
}

/// Pinned, because opencode installs an entry once and never refreshes it.
pub fn spec() -> String {
    if IS_PUBLISHED { local_copy::PINNED.to_owned() } else { format!("{{env:HOME}}/{}", local_copy::under_home()) }
}

fn is_ours(spec: &str) -> bool {
    let name = spec.trim_end_matches("/plugin.js").trim_end_matches('/').rsplit('/').next().unwrap_or(spec);
    !spec.starts_with('@') && name.split('@').next() == Some("comment-judge")
}

fn all(file: &SettingsFile) -> Vec<Entry> {
    let elements =
        file.object().and_then(|root| root.array_value("plugin")).map(|list| list.elements()).unwrap_or_default();
    let entry = |element: CstNode| {
        let parts = element.as_array().map_or_else(|| vec![element.clone()], |pair| pair.elements());
        let name = parts.first()?.as_string_lit()?;
        let options =
            parts.get(1).and_then(|options| options.to_serde_value()?.as_object().cloned()).unwrap_or_default();
        Some(Entry { spec: name.decoded_value().ok().filter(|spec| is_ours(spec))?, options, element, name })
    };
    elements.into_iter().filter_map(entry).collect()
}

pub fn find(file: &SettingsFile) -> Option<Entry> {
    all(file).into_iter().next()
}

/// An entry that is there keeps its options.
pub fn add(file: &SettingsFile) -> Result<()> {
    let list =
        file.object_or_new()?.array_value_or_create("plugin").ok_or_else(|| file.wrong_shape("`plugin`", "a list"))?;
    match find(file) {
        Some(entry) if entry.spec == spec() => {}
        Some(entry) => drop(entry.name.replace_with(spec().into())),
        None => drop(list.append(spec().into())),
    }
    Ok(())
}

pub fn remove(file: &SettingsFile) {
    all(file).into_iter().for_each(|entry| entry.element.remove());
    let is_empty = |list: jsonc_parser::cst::CstArray| {
        list.elements().is_empty() && !list.children().iter().any(CstNode::is_comment)
    };
    if let Some(property) = file
        .object()
        .and_then(|root| root.get("plugin"))
        .filter(|property| property.array_value().is_some_and(is_empty))
    {
        property.remove();
    }
}
