//! Calls that would change the guard itself. They wait for the user, whatever the rules say.

use std::path::{Path, PathBuf};

use super::folder::{self, Folder, Loaded};
use super::{coverage, tools};
use crate::agent::{Call, SessionContext, ToolAction, ToolCall};
use crate::edit::Edit;
use crate::shell::{self, Dialect, FileEffect, StartingPoint};
use crate::system::paths;
use crate::text::escape::shell_command;
use crate::text::{clip, contains};

const PROGRAM: &str = "comment-judge";
const SCRIPT_RUNNERS: &[&str] = &["node", "bun", "deno"];

/// A test of the call's text alone, so that with no rules file other calls are not parsed.
pub fn is_hinted_at(session: &SessionContext, tool: &ToolCall, folder: &Folder) -> bool {
    let name = folder.path.file_name().unwrap_or_default().to_string_lossy();
    let names_folder = |text: &str| contains(text, &name) || session.cwd.starts_with(&folder.path);
    match &tool.action {
        ToolAction::Edit(Edit::Write { path, .. } | Edit::Replace { path, .. }) => names_folder(path),
        ToolAction::Edit(Edit::Cell(cell)) => names_folder(&cell.path),
        ToolAction::Edit(Edit::Patch { text }) => names_folder(text),
        ToolAction::Shell { command, folder: workdir, .. } => {
            names_folder(command)
                || workdir.as_deref().is_some_and(names_folder)
                || contains(command, folder::VARIABLE)
                || contains(command, PROGRAM) && contains(command, "guard")
        }
        ToolAction::Read { .. } => false,
        ToolAction::Other => {
            [coverage::REMEMBER, coverage::RULES].contains(&tool.tool.as_str()) || names_folder(&tool.input.to_string())
        }
    }
}

/// What the call would do to the guard, completing "it would …".
pub fn threat(session: &SessionContext, call: &Call, folder: &Folder, loaded: &Loaded) -> Option<String> {
    if let Some(order) = tools::order(&call.tool.tool, &call.tool.input) {
        return order.ok()?.needing_consent();
    }
    let reading = call.shell().filter(|reading| !reading.read_only);
    let commands = reading.map_or(&[][..], |reading| &reading.commands);
    if let Some(words) = commands.iter().find(|words| changes_rules(words)) {
        return Some(format!("run `{}`", clip(&words.join(" "), 400)));
    }
    if reading.is_none() && !call.effects().iter().any(FileEffect::changes) {
        return None;
    }
    let mut rules_files = loaded.projects.iter().map(|root| Folder::of_project(root).rules_file());
    if let Some(file) = rules_files.find(|file| call.effects().iter().any(|effect| is_threat_to(file, effect))) {
        return Some(format!("change {}", file.display()));
    }
    let prompts = loaded.book.judges.iter().filter_map(|judge| judge.prompt_file.as_deref());
    let prompts = prompts.map(|file| folder.path.join(paths::expand_home(file)));
    let guarded: Vec<PathBuf> =
        [folder.path.clone(), folder.rules_file()].into_iter().chain(prompts).map(|path| paths::real(&path)).collect();
    let is_guarded = |path: &Path| {
        let real = paths::real(path);
        path.starts_with(&folder.path)
            || guarded.iter().any(|guarded| real.starts_with(guarded))
            || contains(&path.to_string_lossy(), folder::VARIABLE)
    };
    if let Some(effect) = call.effects().iter().find(|effect| effect.changes() && is_guarded(&effect.path)) {
        return Some(format!("change {}", effect.path.display()));
    }
    let name = folder.path.file_name()?.to_string_lossy();
    let names_guarded_file =
        |word: &String| contains(word, &name) && is_guarded(&paths::absolute(&session.cwd, paths::expand_home(word)));
    let words =
        commands.iter().find(|words| words.iter().any(names_guarded_file) && has_unknown_effects(session, words))?;
    Some(format!("hand the guard's files to `{}`", words.first()?))
}

/// A formatter that is run over the whole project is none.
fn is_threat_to(rules_file: &Path, effect: &FileEffect) -> bool {
    let effect = FileEffect { path: paths::real(&effect.path), ..effect.clone() };
    let is_aimed = rules_file.parent().is_some_and(|folder| effect.path.starts_with(folder));
    effect.changes()
        && (effect.path == paths::real(rules_file) || (effect.removes() || is_aimed) && effect.covers(rules_file))
}

fn has_unknown_effects(session: &SessionContext, words: &[String]) -> bool {
    let command = shell_command(words.iter().map(String::as_str));
    let reading =
        shell::read(&command, Dialect::Posix, &StartingPoint { cwd: &session.cwd, project: &session.root, home: None });
    !reading.read_only && !reading.files.iter().any(FileEffect::changes)
}

/// Any `guard` command but those known to only show something.
fn changes_rules(words: &[String]) -> bool {
    let is_script = words.first().is_some_and(|program| SCRIPT_RUNNERS.contains(&program.as_str()));
    let is_ours = |word: &String| word.rsplit(['/', '\\']).next().is_some_and(|name| name.contains(PROGRAM));
    let mut from_program = words.iter().skip_while(|word| is_script && !is_ours(word));
    if !from_program.next().is_some_and(is_ours) {
        return false;
    }
    // A flag such as `--verbose` may stand before the command.
    let arguments: Vec<&str> = from_program.map(String::as_str).skip_while(|word| word.starts_with('-')).collect();
    arguments.first() == Some(&"guard") && !shell::only_shows_the_guard(&arguments)
}
