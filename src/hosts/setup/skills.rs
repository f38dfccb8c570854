//! Our skills. A file that its owner has edited is never replaced or removed.

use std::path::{Path, PathBuf};

use super::SetupLevel;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::words::{digest, without_whitespace};

macro_rules! skill_files {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../../../skills/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = &skill_files!(
    "judge-comments/SKILL.md",
    "judge-comments/agents/openai.yaml",
    "comment-changes/SKILL.md",
    "comment-changes/agents/openai.yaml",
    "comment-audit/SKILL.md",
    "comment-audit/agents/openai.yaml",
    "agent-comment-chat/SKILL.md",
    "agent-comment-chat/agents/openai.yaml"
);
const SHARED_FOLDER: &str = ".agents/skills";
const STAMP: &str = "comment-judge:installed ";

/// The folder that every host but Claude Code reads.
pub fn shared_folder(level: SetupLevel) -> Option<PathBuf> {
    level.folder(SHARED_FOLDER, paths::home().map(|home| home.join(SHARED_FOLDER)))
}

/// Only Codex reads the files beside a `SKILL.md`.
fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, &'static str)> {
    let wanted = FILES.iter().filter(|(path, _)| path.ends_with("SKILL.md") || folder.ends_with(SHARED_FOLDER));
    wanted.map(|(path, text)| (folder.join(path), *text))
}

fn checksum(text: &str) -> String {
    digest(&[&without_whitespace(text)])[..12].to_owned()
}

fn is_as_installed(text: &str) -> bool {
    text.trim_end().rsplit_once('\n').is_some_and(|(body, last)| last.contains(&format!("{STAMP}{}", checksum(body))))
}

fn stamped(path: &Path, text: &str) -> String {
    let stamp = format!("{STAMP}{}", checksum(text));
    if path.ends_with("SKILL.md") { format!("{text}\n<!-- {stamp} -->\n") } else { format!("{text}# {stamp}\n") }
}

/// Whether `install` would write any.
pub fn are_outdated(folder: &Path) -> bool {
    files_in(folder).any(|(path, text)| {
        let is_older = |current: String| is_as_installed(&current) && current != stamped(&path, text);
        files::read_text(&path).is_ok_and(|current| current.is_none_or(is_older))
    })
}

pub fn install(folder: &Path) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for (path, text) in files_in(folder) {
        let stamped = stamped(&path, text);
        match files::read_text(&path)? {
            Some(current) if current == stamped => {}
            Some(current) if !is_as_installed(&current) => lines.push(format!("  kept your own {}", path.display())),
            _ => {
                files::replace(&path, stamped.as_bytes())?;
                lines.extend(path.ends_with("SKILL.md").then(|| format!("  installed {}", path.display())));
            }
        }
    }
    Ok(lines)
}

pub fn remove(folder: &Path) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for (path, _) in files_in(folder) {
        match files::read_text(&path)? {
            Some(current) if is_as_installed(&current) => {
                std::fs::remove_file(&path).map_err(|error| Failure::file("delete", &path, error))?;
                let ours = path.ancestors().skip(1).take(if path.ends_with("SKILL.md") { 3 } else { 4 });
                let _ = ours.map(std::fs::remove_dir).find(Result::is_err);
            }
            Some(_) => lines.push(format!("  kept your own {}", path.display())),
            None => {}
        }
    }
    Ok(lines)
}
