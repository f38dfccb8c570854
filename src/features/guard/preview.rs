//! What a rule would fire on, told before anyone meets it.

use std::path::Path;

use super::folder::Folder;
use super::patterns::{self, Globs};
use super::rules::{Condition, InterceptLevel, Trigger};
use super::{coverage, hits};
use crate::shell::{self, Dialect, Spelling, StartingPoint};
use crate::system::paths;
use crate::text::{clip, counted};

const MAX_EXAMPLES: usize = 3;
const MAX_EXAMPLE_CHARS: usize = 80;
const HITS_SEARCHED: usize = 200;
const FILES_SEARCHED: usize = 20_000;
/// A pattern that matches all of these, or a glob all of those, leaves nothing out.
const UNRELATED_COMMANDS: &[&str] = &["ls", "echo hi", "git status"];
const UNRELATED_FILES: &[&str] = &["a.txt", "src/b.rs"];

/// A sentence, and a line for each kind of example.
pub fn fires_on(level: InterceptLevel, trigger: &Trigger, folder: &Folder, root: &Path) -> Vec<String> {
    let verb = match level {
        InterceptLevel::Block => "blocks",
        InterceptLevel::Record => "records",
        InterceptLevel::Warn if trigger.is_for_every_call() => {
            return vec!["It reaches the agent once a turn.".to_owned()];
        }
        InterceptLevel::Warn => "warns the agent of",
    };
    let mut lines = vec![format!("It {verb} {}.", calls(trigger))];
    if !trigger.commands.is_empty() {
        lines.extend(examples("recent command", recent_commands(trigger, folder, root)));
    }
    if let (false, Ok(globs)) = (trigger.paths.is_empty(), Globs::new(&trigger.paths)) {
        let files = examples("file", project_files(&globs, root));
        lines.push(files.unwrap_or_else(|| "It matches no file that is here now.".to_owned()));
    }
    lines
}

pub fn warnings(level: InterceptLevel, trigger: &Trigger, root: &Path) -> Vec<String> {
    let mut warnings: Vec<String> = trigger.tools.iter().filter_map(|tool| coverage::unknown_tool(tool)).collect();
    if !trigger.commands.is_empty() && !coverage::includes_a_shell(&trigger.tools) {
        warnings.push("this rule never fires: only `bash` runs commands, and it is not among the tools".to_owned());
    }
    if level == InterceptLevel::Block && is_unbounded(trigger, root) {
        warnings.push(format!(
            "this rule blocks everything that it covers, whatever its instruction says: {}. To narrow it, disable it and save one with `--command`, `--path` or `--condition`",
            calls(trigger)
        ));
    }
    warnings
}

fn calls(trigger: &Trigger) -> String {
    let quoted = |patterns: &[String]| format!("`{}`", patterns.join("` or `"));
    let mut clauses = Vec::new();
    if !trigger.commands.is_empty() {
        clauses.push(format!("runs a command matching {}", quoted(&trigger.commands)));
    }
    if !trigger.paths.is_empty() {
        clauses.push(format!("changes a file matching {}", quoted(&trigger.paths)));
    }
    clauses.extend(meaning(trigger.condition).map(str::to_owned));
    let tools = if trigger.is_for_every_tool() { String::new() } else { format!("{} ", trigger.tools.join(" or ")) };
    if clauses.is_empty() {
        return format!("every {tools}call");
    }
    format!("every {tools}call that {}", clauses.join(" and "))
}

fn meaning(condition: Condition) -> Option<&'static str> {
    Some(match condition {
        Condition::Always => return None,
        Condition::DangerousCommand => "destroys what is hard to get back",
        Condition::Sudo => "raises privileges",
        Condition::CrossFileOrDelete => "deletes or moves a file, or changes a second one in a turn",
        Condition::UnreadFile => "changes a file that the session has not read",
        Condition::UncertaintySignal => "follows a guess of the agent's",
    })
}

fn is_unbounded(trigger: &Trigger, root: &Path) -> bool {
    let takes_any_command =
        trigger.commands.is_empty() || UNRELATED_COMMANDS.iter().all(|command| is_matched(trigger, command, root));
    let takes_any_file = trigger.paths.is_empty()
        || Globs::new(&trigger.paths)
            .is_ok_and(|globs| UNRELATED_FILES.iter().all(|file| globs.matches(root, &root.join(file))));
    trigger.condition == Condition::Always && takes_any_command && takes_any_file
}

fn is_matched(trigger: &Trigger, command: &str, root: &Path) -> bool {
    patterns::matching_command(&trigger.commands, &spellings(command, root)).is_some()
}

fn spellings(command: &str, root: &Path) -> Vec<Spelling> {
    shell::read(command, Dialect::Posix, &StartingPoint { cwd: root, project: root, home: None }).spellings
}

fn recent_commands(trigger: &Trigger, folder: &Folder, root: &Path) -> Vec<String> {
    let is_shell = |hit: &serde_json::Value| coverage::is_shell(hit["tool"].as_str().unwrap_or_default());
    let mut commands: Vec<String> = Vec::new();
    for hit in hits::latest(folder, HITS_SEARCHED, is_shell).unwrap_or_default().iter().rev() {
        let command = hit["call"].as_str().unwrap_or_default();
        if !commands.iter().any(|known| known == command) && is_matched(trigger, command, root) {
            commands.push(command.to_owned());
        }
    }
    commands
}

fn project_files(globs: &Globs, root: &Path) -> Vec<String> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let mut files = Vec::new();
    for entry in walk.build().flatten().take(FILES_SEARCHED) {
        if entry.path().is_file() && globs.matches(root, entry.path()) {
            files.push(paths::relative(root, entry.path()));
        }
    }
    files
}

fn examples(noun: &str, found: Vec<String>) -> Option<String> {
    if found.is_empty() {
        return None;
    }
    let shown: Vec<String> = found.iter().take(MAX_EXAMPLES).map(|item| clip(item, MAX_EXAMPLE_CHARS)).collect();
    let more = if found.len() > shown.len() { ", …" } else { "" };
    Some(format!("It matches {}: `{}`{more}", counted(found.len(), noun), shown.join("`, `")))
}
