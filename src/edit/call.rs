//! Each host's tools and argument names.

use serde_json::{Value, json};

use super::notebook::CellEdit;
use super::{Edit, HostKind, Replacement};
use crate::shell::Dialect;

#[derive(Debug, Clone)]
pub struct ToolCall {
    /// The host's id for this call; empty if it gave none.
    pub id: String,
    pub tool: String,
    pub input: Value,
    pub action: Action,
    /// Its files are on another machine.
    pub is_remote: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Edit(Edit),
    /// `folder` is where the call says to run, if it says.
    Shell {
        command: String,
        dialect: Dialect,
        folder: Option<String>,
    },
    Read {
        path: String,
    },
    Other,
}

struct Names {
    path: &'static str,
    old: &'static str,
    new: &'static str,
    all: &'static str,
    patch: &'static str,
}

fn names(host: HostKind) -> Names {
    match host {
        HostKind::Opencode => {
            Names { path: "filePath", old: "oldString", new: "newString", all: "replaceAll", patch: "patchText" }
        }
        HostKind::Claude | HostKind::Codex => {
            Names { path: "file_path", old: "old_string", new: "new_string", all: "replace_all", patch: "command" }
        }
    }
}

impl ToolCall {
    pub fn read(host: HostKind, id: &str, tool: &str, input: Value) -> Self {
        let action = action(&names(host), tool, &input).unwrap_or(Action::Other);
        Self { id: id.to_owned(), tool: tool.to_owned(), input, action, is_remote: false }
    }

    /// This call's arguments, changed to carry `edit`. Those we do not know stay.
    pub fn input_for(&self, host: HostKind, edit: &Edit) -> Value {
        let (names, mut input) = (names(host), self.input.clone());
        let set = |target: &mut Value, replacement: &Replacement| {
            target[names.old] = json!(replacement.old);
            target[names.new] = json!(replacement.new);
            if replacement.all || target.get(names.all).is_some() {
                target[names.all] = json!(replacement.all);
            }
        };
        match edit {
            Edit::Write { content, .. } => input["content"] = json!(content),
            Edit::Patch { text } => input[names.patch] = json!(text),
            Edit::Cell(cell) => input["new_source"] = json!(cell.source),
            Edit::Replace { replacements, .. } => match input.get_mut("edits").and_then(Value::as_array_mut) {
                Some(edits) => {
                    edits.truncate(replacements.len());
                    edits.iter_mut().zip(replacements).for_each(|(edit, replacement)| set(edit, replacement));
                }
                None => replacements.iter().for_each(|replacement| set(&mut input, replacement)),
            },
        }
        input
    }
}

fn action(names: &Names, tool: &str, input: &Value) -> Option<Action> {
    let text = |name: &str| input.get(name)?.as_str().map(str::to_owned);
    let replacement = |edit: &Value| {
        let all = edit.get(names.all).is_some_and(|all| all == true || all == "true");
        Some(Replacement {
            old: edit.get(names.old)?.as_str()?.to_owned(),
            new: edit.get(names.new)?.as_str()?.to_owned(),
            all,
        })
    };
    let shell = |dialect| Some(Action::Shell { command: command(input)?, dialect, folder: text("workdir") });
    let edit = match tool.to_ascii_lowercase().as_str() {
        "write" => Edit::Write { path: text(names.path)?, content: text("content")? },
        "edit" | "multiedit" => {
            let edits = input.get("edits").and_then(Value::as_array).map_or(std::slice::from_ref(input), Vec::as_slice);
            Edit::Replace {
                path: text(names.path)?,
                replacements: edits.iter().map(replacement).collect::<Option<_>>()?,
            }
        }
        "apply_patch" | "patch" => Edit::Patch { text: text(names.patch)? },
        "notebookedit" => Edit::Cell(CellEdit {
            path: text("notebook_path")?,
            cell_id: text("cell_id"),
            cell_type: text("cell_type"),
            mode: text("edit_mode"),
            source: text("new_source").unwrap_or_default(),
        }),
        "bash" | "shell" | "shell_command" | "exec_command" | "local_shell" | "monitor" => {
            return shell(Dialect::Posix);
        }
        "powershell" => return shell(Dialect::PowerShell),
        "read" | "notebookread" => {
            return Some(Action::Read { path: text(names.path).or_else(|| text("notebook_path"))? });
        }
        _ => return None,
    };
    Some(Action::Edit(edit))
}

fn command(input: &Value) -> Option<String> {
    match input.get("command").or_else(|| input.get("cmd"))? {
        Value::Array(words) => Some(
            words.iter().filter_map(Value::as_str).map(crate::text::escape::shell_word).collect::<Vec<_>>().join(" "),
        ),
        command => command.as_str().map(str::to_owned),
    }
}
