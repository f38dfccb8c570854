//! The command lines of our hooks. They are the same on every machine, so that a team can share them.

use serde_json::json;
use strum::VariantArray;

use super::EventName;
use crate::hosts::setup::installed::EXECUTABLE;

/// Stands inside single quotes in both shells, so it must hold none.
pub const NOT_INSTALLED: &str = "comment-judge: its hooks are in the settings, but do nothing on this machine. Install comment-judge, then run: comment-judge init";

/// Someone who has not run `init` is told so once a session.
fn hint(event: &str) -> Option<String> {
    (event == EventName::SessionStart.as_ref()).then(|| json!({"systemMessage": NOT_INSTALLED}).to_string())
}

/// Git Bash finds the executable without its `.exe`.
pub fn posix(host: &str, event: &str) -> String {
    let executable = format!("\"$HOME/{EXECUTABLE}\"");
    match hint(event) {
        Some(hint) => format!("test -x {executable} && exec {executable} hook {host}; echo '{hint}'"),
        None => format!("test ! -x {executable} || exec {executable} hook {host}"),
    }
}

/// Has no double quote, which Windows may strip from an argument.
pub fn powershell(host: &str, event: &str) -> String {
    let otherwise = hint(event).map_or(String::new(), |_| {
        format!(" else {{ ConvertTo-Json -Compress @{{ systemMessage = '{NOT_INSTALLED}' }} }}")
    });
    format!(
        "$judge = Join-Path $HOME '{EXECUTABLE}.exe'; if (Test-Path -LiteralPath $judge) {{ & $judge hook {host} }}{otherwise}"
    )
}

/// Whether running `line` can start nothing but a comment-judge that this user installed.
pub fn runs_only_us(line: &str, host: &str) -> bool {
    let events = EventName::VARIANTS.iter().map(EventName::as_ref);
    let written = events.flat_map(|event| [posix(host, event), powershell(host, event)]);
    written.chain([format!("comment-judge hook {host}"), format!("comment-judge-{host}")]).any(|own| own == line.trim())
}

pub fn is_ours(line: &str) -> bool {
    line.contains("comment-judge-claude")
        || line.contains("comment-judge")
            && crate::hosts::WITH_HOOKS.iter().any(|host| line.contains(&format!("hook {}", host.profile().name)))
}

/// A line that sets one of our variables was tuned by its owner.
pub fn is_tuned(line: &str) -> bool {
    line.contains("COMMENT_JUDGE_")
}
