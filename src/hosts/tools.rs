//! Reading a tool call by a host's own names, and writing an amended one.

use serde_json::{Value, json};

use crate::agent::{Capability, ToolAction, ToolCall};
use crate::edit::notebook::CellEdit;
use crate::edit::{Edit, Matching, PatchRules, QuoteRule, Replacement};
use crate::shell::Dialect;
use crate::text::words::is_among;

/// The tools that every host has under these usual names, and our own.
const LOOK_UP: &str = "read glob grep ls skill todowrite question judge_comments comment_chat";
const CHANGE_NOTHING: &str = "webfetch websearch task";
/// The arguments that send a command to the background.
const BACKGROUND_FLAGS: [&str; 4] = ["background", "run_in_background", "is_background", "detach"];

/// A host's tools.
pub struct Toolset {
    pub arguments: ArgumentNames,
    pub matching: Matching,
    /// Its own name for a tool, and the usual one. Here and below, names are in lower case.
    pub usual_names: &'static [(&'static str, &'static str)],
    /// Beside those that every host has, as are `change_nothing`.
    pub look_up: &'static str,
    pub change_nothing: &'static str,
}

pub struct ArgumentNames {
    pub path: &'static str,
    pub content: &'static str,
    pub old: &'static str,
    pub new: &'static str,
    pub all: &'static str,
    pub patch: &'static str,
    /// In which a command runs.
    pub folder: &'static str,
}

impl Toolset {
    /// Its matching forgives the most, which makes the best guess at a host that we do not replay exactly.
    pub const BASELINE: Self = Self {
        arguments: ArgumentNames {
            path: "file_path",
            content: "content",
            old: "old_string",
            new: "new_string",
            all: "replace_all",
            patch: "command",
            folder: "workdir",
        },
        matching: Matching { quotes: QuoteRule::Loose, patches: PatchRules::LENIENT },
        usual_names: &[],
        look_up: "",
        change_nothing: "",
    };

    pub fn read(&self, id: &str, tool: &str, input: Value) -> ToolCall {
        let own = tool.to_ascii_lowercase();
        let name = self.usual_names.iter().find(|(name, _)| *name == own).map_or(own.as_str(), |(_, usual)| usual);
        let action = action(&self.arguments, name, &input).unwrap_or(ToolAction::Other);
        let capability = if is_among(name, LOOK_UP) || is_among(name, self.look_up) {
            Capability::LooksUp
        } else if is_among(name, CHANGE_NOTHING) || is_among(name, self.change_nothing) {
            Capability::ChangesNothing
        } else {
            Capability::MayChange
        };
        let runs_on = BACKGROUND_FLAGS.iter().any(|flag| input[flag] == true);
        let usual_name = name.to_owned();
        ToolCall { id: id.to_owned(), usual_name, capability, runs_on, ..ToolCall::new(tool, input, action) }
    }

    /// The call's arguments, changed to carry `edit`. Those we do not know stay.
    pub fn input_for(&self, call: &ToolCall, edit: &Edit) -> Value {
        let (names, mut input) = (&self.arguments, call.input.clone());
        let set = |target: &mut Value, replacement: &Replacement| {
            target[names.old] = json!(replacement.old);
            target[names.new] = json!(replacement.new);
            if replacement.all || target.get(names.all).is_some() {
                target[names.all] = json!(replacement.all);
            }
        };
        match edit {
            Edit::Write { content, .. } => input[names.content] = json!(content),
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

fn action(names: &ArgumentNames, tool: &str, input: &Value) -> Option<ToolAction> {
    let text = |name: &str| input.get(name)?.as_str().map(str::to_owned);
    let replacement = |edit: &Value| {
        let all = edit.get(names.all).is_some_and(|all| all == true || all == "true");
        Some(Replacement {
            old: edit.get(names.old)?.as_str()?.to_owned(),
            new: edit.get(names.new)?.as_str()?.to_owned(),
            all,
        })
    };
    let shell = |dialect| {
        Some(ToolAction::Shell {
            command: command(input)?,
            dialect,
            folder: text(names.folder).filter(|folder| !folder.is_empty()),
        })
    };
    let edit = match tool {
        "write" => Edit::Write { path: text(names.path)?, content: text(names.content)? },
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
            return Some(ToolAction::Read { path: text(names.path).or_else(|| text("notebook_path"))? });
        }
        _ => return None,
    };
    Some(ToolAction::Edit(edit))
}

fn command(input: &Value) -> Option<String> {
    match input.get("command").or_else(|| input.get("cmd"))? {
        Value::Array(words) => Some(crate::text::escape::shell_command(words.iter().filter_map(Value::as_str))),
        command => command.as_str().map(str::to_owned),
    }
}
