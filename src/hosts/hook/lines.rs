//! The command lines of our hooks. They are the same on every machine, so that a team can share them.

use std::path::PathBuf;

use super::{EventName, HookHost, HookReply, WindowsShell};
use crate::hosts::setup::installed::EXECUTABLE;
use crate::system::paths;

/// Stands inside single quotes in both shells, so it must hold none.
pub const NOT_INSTALLED: &str = "comment-judge: its hooks are in the settings, but do nothing on this machine. Install comment-judge, then run: comment-judge init";

/// Each command of the hook for `event`, by its field. Someone who has not run `init` is told so once a session.
pub fn commands(host: &dyn HookHost, event: EventName) -> Vec<(&'static str, String)> {
    let file = host.file();
    match file.on_windows {
        WindowsShell::PowerShellFrom(field) => {
            vec![(file.command_field, posix(host, event)), (field, powershell(host, event))]
        }
        _ if runs_in_powershell(host) => vec![(file.command_field, powershell(host, event))],
        _ => vec![(file.command_field, posix(host, event))],
    }
}

/// On this machine.
pub fn runs_in_powershell(host: &dyn HookHost) -> bool {
    cfg!(windows) && (host.file().on_windows != WindowsShell::GitBashElsePowerShell || git_bash().is_none())
}

/// Git for Windows puts only `git` on PATH.
pub fn git_bash() -> Option<PathBuf> {
    let beside_git = || Some(which::which("git").ok()?.parent()?.with_file_name("bin").join("bash.exe"));
    paths::variable("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from).or_else(beside_git).filter(|bash| bash.exists())
}

/// Git Bash finds the executable without its `.exe`.
fn posix(host: &dyn HookHost, event: EventName) -> String {
    let (executable, name) = (format!("\"$HOME/{EXECUTABLE}\""), host.profile().name());
    if event == EventName::Start {
        let hint = host.encode(event, HookReply { for_person: Some(NOT_INSTALLED.to_owned()), ..HookReply::default() });
        format!("test -x {executable} && exec {executable} hook {name}; echo '{hint}'")
    } else if host.file().blocks_on_crash {
        format!("test ! -x {executable} || {executable} hook {name} || true")
    } else {
        format!("test ! -x {executable} || exec {executable} hook {name}")
    }
}

/// Has no double quote, which Windows may strip from an argument.
fn powershell(host: &dyn HookHost, event: EventName) -> String {
    let hint = format!(" else {{ ConvertTo-Json -Compress @{{ systemMessage = '{NOT_INSTALLED}' }} }}");
    let (otherwise, name) = (if event == EventName::Start { &hint } else { "" }, host.profile().name());
    format!(
        "$judge = Join-Path $HOME '{EXECUTABLE}.exe'; if (Test-Path -LiteralPath $judge) {{ & $judge hook {name} }}{otherwise}"
    )
}

/// Whether running `line` can start nothing but a comment-judge that this user installed.
pub fn runs_only_us(line: &str, host: &dyn HookHost) -> bool {
    let (events, name) = (host.profile().events.iter(), host.profile().name());
    let written = events.flat_map(|(event, _)| [posix(host, *event), powershell(host, *event)]);
    written.chain([format!("comment-judge hook {name}"), format!("comment-judge-{name}")]).any(|own| own == line.trim())
}

pub fn is_ours(line: &str) -> bool {
    line.contains("comment-judge-claude")
        || line.contains("comment-judge")
            && crate::hosts::WITH_HOOKS.iter().any(|host| line.contains(&format!("hook {}", host.profile().name())))
}

/// A line that sets one of our variables was tuned by its owner.
pub fn is_tuned(line: &str) -> bool {
    line.contains("COMMENT_JUDGE_")
}
