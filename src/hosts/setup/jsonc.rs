//! A host's settings file, edited so that its order, comments, line ends and encoding stay.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::decode::Encoding;
use crate::text::jsonc::SYNTAX;
use crate::text::words::without_whitespace;

pub struct HostSettings {
    pub path: PathBuf,
    original: Option<String>,
    root: CstRootNode,
}

impl HostSettings {
    pub fn open(path: &Path) -> Result<Self> {
        let original = files::read_text(path)?;
        let root = CstRootNode::parse(original.as_deref().unwrap_or(""), &SYNTAX).map_err(|error| {
            let place = format!("{}:{}:{}", path.display(), error.line_display(), error.column_display());
            Failure::new(format!("{place}: {}", error.kind()))
                .help("correct that line and run this again; nothing was changed")
        })?;
        Ok(Self { path: path.to_owned(), original, root })
    }

    /// Leaves out those that are missing or do not parse.
    pub fn open_readable(paths: &[PathBuf]) -> Vec<Self> {
        paths.iter().filter_map(|path| Self::open(path).ok()).filter(Self::exists).collect()
    }

    /// Why a host that takes only plain JSON would drop the file.
    pub fn fault_as_plain_json(&self) -> Option<Failure> {
        let error = serde_json::from_str::<Value>(self.original.as_deref()?).err()?;
        let cause = format!("line {} has a comment or follows a trailing comma", error.line());
        Some(Failure::new(cause).help("take every comment and trailing comma out of it"))
    }

    pub fn encoding(&self) -> Encoding {
        Encoding::detect(&std::fs::read(&self.path).unwrap_or_default())
    }

    pub fn exists(&self) -> bool {
        self.original.is_some()
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// The top-level setting `name` from the last of `files` that has it.
    pub fn last_string(files: &[Self], name: &str) -> Option<String> {
        files.iter().rev().find_map(|file| Some(file.value()[name].as_str()?.to_owned()))
    }

    pub fn object(&self) -> Option<CstObject> {
        self.root.object_value()
    }

    pub fn object_or_new(&self) -> Result<CstObject> {
        self.root.object_value_or_create().ok_or_else(|| self.wrong_shape("the file", "an object"))
    }

    /// The elements of the top-level list `name`.
    pub fn listed(&self, name: &str) -> Vec<CstNode> {
        self.object().and_then(|root| root.array_value(name)).map(|list| list.elements()).unwrap_or_default()
    }

    pub fn append_to(&self, list: &str, value: &Value) -> Result<()> {
        let found = self.object_or_new()?.array_value_or_create(list);
        found.ok_or_else(|| self.wrong_shape(&format!("`{list}`"), "a list"))?.append(insertable(value));
        Ok(())
    }

    /// A list that holds a comment stays.
    pub fn remove_if_empty(&self, list: &str) {
        let is_empty = |list: CstArray| list.elements().is_empty() && !list.children().iter().any(CstNode::is_comment);
        if let Some(property) = self.object().and_then(|root| root.get(list))
            && property.array_value().is_some_and(is_empty)
        {
            property.remove();
        }
    }

    pub fn wrong_shape(&self, what: &str, expected: &str) -> Failure {
        Failure::new(format!("{}: {what} is not {expected}", self.path.display()))
            .help("correct it and run this again; nothing was changed")
    }

    /// Whether anything changed. A file left with nothing in it is deleted.
    pub fn save(&self) -> Result<bool> {
        let text = self.root.to_string();
        if self.original.as_ref() == Some(&text) {
            return Ok(false);
        }
        if without_whitespace(&text) == "{}" && !self.path.is_symlink() {
            return std::fs::remove_file(&self.path)
                .map(|()| true)
                .map_err(|error| Failure::file("delete", &self.path, error));
        }
        files::replace(&self.path, &self.encoding().encode(&text)).map(|()| true)
    }
}

/// `value` in the form in which it can be put into a file.
pub fn insertable(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(insertable).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(name, field)| (name.clone(), insertable(field))).collect())
        }
    }
}
