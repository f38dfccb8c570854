//! Claude Code's rules that deny a file. It applies them to its own tools before our hook, but a command gets past them.

use std::path::{Path, PathBuf};

use super::sources;
use crate::project::path_patterns::covers_from;
use crate::system::command_line::CommandLine;
use crate::system::paths;

/// Whether a rule of the session that was started in `project` denies reading or editing `file`.
pub fn deny(project: &Path, file: &Path) -> bool {
    let claude = sources::running_claude();
    let covers = |rule: &str, settings_folder: &Path| {
        let pattern = ["Read(", "Edit("].iter().find_map(|tool| rule.trim().strip_prefix(tool)?.strip_suffix(')'));
        pattern.is_some_and(|pattern| matches(pattern, project, settings_folder, file))
    };
    let in_settings = sources::with_managed(project, claude.as_ref()).iter().any(|(path, settings)| {
        let users_folder = sources::home().filter(|home| path.parent() == Some(home));
        let rules = settings["permissions"]["deny"].as_array().into_iter().flatten();
        rules.filter_map(|rule| rule.as_str()).any(|rule| covers(rule, users_folder.as_deref().unwrap_or(project)))
    });
    in_settings || claude.iter().flat_map(disallowed_by_flag).any(|rule| covers(rule, project))
}

/// The flag takes every word up to the next flag, and each word can hold several rules.
fn disallowed_by_flag(claude: &CommandLine) -> impl Iterator<Item = &str> {
    let flags = claude.words.chunk_by(|_, next| !next.starts_with('-'));
    let words = flags.filter(|words| words[0].starts_with("--disallowed")).flatten();
    words.flat_map(|word| word.split_inclusive(')')).filter_map(|rule| {
        let (before, _) = rule.split_once('(')?;
        Some(&rule[before.rfind([' ', ',', '=']).map_or(0, |at| at + 1)..])
    })
}

/// A pattern is a line of `.gitignore`, whose opening says in which folder it stands.
fn matches(pattern: &str, project: &Path, settings_folder: &Path, file: &Path) -> bool {
    let (folder, line): (PathBuf, &str) = match pattern.split_at_checked(2) {
        Some(("//", _)) => ("/".into(), &pattern[1..]),
        Some(("~/", _)) => (paths::home().unwrap_or_default(), &pattern[1..]),
        Some(("./", rest)) => (project.into(), rest),
        _ if pattern.starts_with('/') => (settings_folder.into(), pattern),
        _ => (project.into(), pattern),
    };
    let line = line.strip_suffix("/**").filter(|folder| !folder.is_empty()).unwrap_or(line);
    covers_from(&folder, line, file) || covers_from(&paths::real(&folder), line, &paths::real(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_it_does_in_claude_code() {
        for (pattern, covered, spared) in [
            ("one/**", "/work/deep/one/a.js", "/work/ones/a.js"),
            ("./two.js", "/work/deep/two.js", "/two.js"),
            ("three/x/**", "/work/three/x/a.js", "/work/deep/three/x/a.js"),
            ("/four/**", "/settings/four/a.js", "/work/four/a.js"),
            ("//five/*.js", "/five/a.js", "/work/five/a.js"),
        ] {
            let covers = |file| matches(pattern, Path::new("/work"), Path::new("/settings"), Path::new(file));
            assert_eq!((covers(covered), covers(spared)), (true, false), "{pattern}");
        }
    }
}
