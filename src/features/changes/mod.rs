//! `/comment-changes`: showing, undoing and keeping from inside a host. We answer it ourselves, without the agent.

pub mod history;
pub mod keep;
pub mod undo;

use self::history::Filter;
use self::keep::keep;
use self::undo::{Undone, undo};
use crate::agent::after_write::tell_agent_later;
use crate::agent::{CHANGES_COMMAND, SessionContext, SlashCommand};
use crate::project::journal::{self, JournalEntry};
use crate::system::failure::{Failure, Result};
use crate::text::escape::printable;
use crate::text::{clip, counted};

const MAX_SHOWN: usize = 12;
/// Claude Code and Codex put a longer answer of a hook in a file.
const MAX_CHARS: usize = 6000;

pub fn command() -> SlashCommand {
    SlashCommand {
        name: CHANGES_COMMAND,
        description: "See what comment-judge changed: [paths… | --all | undo <id or path>… | undo --edit [id] | keep <id>…]",
        template: "/comment-changes $ARGUMENTS",
        needs_agent: false,
    }
}

/// What to show the person, if `prompt` is this command.
pub fn reply(session: &SessionContext, prompt: &str) -> Option<String> {
    let words = words_in(arguments_in(prompt)?);
    let replied = match words.split_first() {
        Some((verb, rest)) if verb == "undo" => put_back(session, rest),
        Some((verb, rest)) if verb == "keep" => keep_for_all(session, rest),
        _ => show(session, &words),
    };
    Some(printable(replied.unwrap_or_else(|failure| format!("error: {failure}")).trim_end()))
}

fn arguments_in(prompt: &str) -> Option<&str> {
    // `opencode run` puts a prompt with spaces in quotation marks.
    let prompt = prompt.trim();
    let prompt = prompt.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(prompt);
    // Codex's app writes a skill's mention as a Markdown link, and a plugin's command may start with its name.
    let (mention, arguments) = match prompt.strip_prefix('[') {
        Some(link) => link.split_once("](").and_then(|(text, rest)| Some((text, rest.split_once(')')?.1)))?,
        None => prompt.split_once(char::is_whitespace).unwrap_or((prompt, "")),
    };
    let name = mention.strip_prefix(['/', '$'])?;
    (name.trim_start_matches("comment-judge:") == CHANGES_COMMAND).then_some(arguments)
}

/// Quotation marks hold a path together, and a backslash stays what it is in a Windows path.
fn words_in(arguments: &str) -> Vec<String> {
    let words = shlex::split(&arguments.replace('\\', "/"));
    let words = words.unwrap_or_else(|| arguments.split_whitespace().map(str::to_owned).collect());
    words.iter().map(|word| word.trim_end_matches(',').to_owned()).collect()
}

fn take_flag(flag: &str, words: &[String]) -> (bool, Vec<String>) {
    let rest: Vec<String> = words.iter().filter(|word| *word != flag).cloned().collect();
    (rest.len() < words.len(), rest)
}

fn show(session: &SessionContext, words: &[String]) -> Result<String> {
    let (of_all_sessions, named) = take_flag("--all", words);
    let (journal, command) = (journal::entries()?, session.changes_command());
    // The hosts complete a path after an `@`.
    let paths = named.iter().map(|path| session.absolute(path.strip_prefix('@').unwrap_or(path))).collect();
    let filter = Filter { project: Some(&session.root), paths, session: None };
    let in_project: Vec<&JournalEntry> = filter.choose(&journal).collect();
    let mut entries = in_project.clone();
    entries.retain(|entry| of_all_sessions || entry.session.as_ref() == Some(&session.state.id));
    let place = if named.is_empty() { String::new() } else { format!(" in {}", named.join(", ")) };
    let scope = if of_all_sessions { "this project" } else { "this session" };
    let mut parts = vec![match entries.len() {
        0 => format!("comment-judge has changed no comment{place} in {scope}.\n"),
        all => format!("comment-judge made {}{place} in {scope}, newest first:\n", counted(all, "change")),
    }];
    let mut room = MAX_CHARS;
    for described in history::describe(&entries[..entries.len().min(MAX_SHOWN)], &session.cwd) {
        let described = clip(&described, MAX_CHARS);
        if described.chars().count() > room && parts.len() > 1 {
            break;
        }
        room = room.saturating_sub(described.chars().count());
        parts.push(described);
    }
    let mut hints = Vec::new();
    if let left @ 1.. = entries.len() - (parts.len() - 1) {
        hints.push(format!("{command} <path>          narrows the list, which leaves out {left}"));
    }
    if let others @ 1.. = in_project.len() - entries.len() {
        hints.push(format!("{command} --all           adds the project's other {}", counted(others, "change")));
    }
    if !entries.is_empty() {
        hints.push(format!("{command} undo <id>…      puts comments back; with --edit, all those of the same edit"));
        hints.push(format!("{command} keep <id>…      also records them for your team and CI"));
    }
    parts.push(hints.join("\n"));
    Ok(parts.join("\n"))
}

fn put_back(session: &SessionContext, words: &[String]) -> Result<String> {
    let (whole_edits, ids) = take_flag("--edit", words);
    let ids: Vec<String> = ids.iter().map(|word| word.trim_start_matches('@').to_owned()).collect();
    if ids.is_empty() && !whole_edits {
        let help =
            format!("{} lists the ids; `undo --edit` takes the whole of the latest edit", session.changes_command());
        return Err(Failure::new("undo needs an id or a path").help(help));
    }
    let Undone { mut lines, restored, failures } = undo(&ids, whole_edits, &session.cwd, Some(&session.state.id))?;
    if !restored.is_empty() {
        tell_agent(session, &lines.join("\n"));
    }
    lines.extend(failures.iter().map(|failure| format!("error: {failure}")));
    Ok(lines.join("\n"))
}

fn keep_for_all(session: &SessionContext, targets: &[String]) -> Result<String> {
    if targets.is_empty() {
        return Err(Failure::new("keep needs an id or a path:line")
            .help(format!("{} lists the ids", session.changes_command())));
    }
    let said = keep(session.project()?, &session.cwd, targets)?;
    tell_agent(session, said.trim_end());
    Ok(said)
}

/// It was told earlier not to add these comments back.
fn tell_agent(session: &SessionContext, outcome: &str) {
    let note = format!(
        "comment-judge: the user wants some comments as they were written. Leave them, and read their files again before you edit them. The user was shown:\n{}",
        clip(outcome, MAX_CHARS / 2)
    );
    tell_agent_later(session, vec![note]);
}
