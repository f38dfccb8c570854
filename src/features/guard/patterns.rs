//! A trigger's `command` and `path`.

use std::path::{Component, Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::{Regex, RegexBuilder};

use super::activity;
use crate::agent::{Call, SessionContext};
use crate::project::reach::{self, Searched};
use crate::shell::Spelling;
use crate::system::paths;

pub fn compile(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|error| {
        let cause = error.to_string();
        format!("bad pattern {pattern:?}: {}", cause.lines().last().unwrap_or("").trim_start_matches("error: "))
    })
}

/// The first of `commands` that one of `patterns` matches. A bad pattern matches every command.
pub fn matching_command<'a>(patterns: &[String], commands: &'a [Spelling]) -> Option<&'a Spelling> {
    for pattern in patterns {
        let opening = plain_opening(pattern);
        let mut candidates =
            commands.iter().filter(|command| command.line.to_lowercase().contains(&opening)).peekable();
        if candidates.peek().is_none() {
            continue;
        }
        let Ok(regex) = compile(pattern) else { return commands.first() };
        if let Some(command) = candidates.find(|command| is_match(&regex, command)) {
            return Some(command);
        }
    }
    None
}

/// Letters that every match holds. Compiling a pattern takes longer than all the rest of a hook.
fn plain_opening(pattern: &str) -> String {
    let has_odd_escape = pattern.split('\\').skip(1).any(|rest| !rest.starts_with(['b', 's', 'S', 'w', 'd', '.']));
    // Such a pattern may open in several ways, or be a bad one.
    if has_odd_escape || pattern.contains(['|', '(', ')', '[', '{']) {
        return String::new();
    }
    let pattern = pattern.trim_start_matches('^').trim_start_matches("\\b");
    let mut length = pattern.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b" -".contains(byte)).count();
    if pattern[length..].starts_with(['?', '*']) {
        length = length.saturating_sub(1);
    }
    pattern[..length].to_ascii_lowercase()
}

/// A match may not begin inside a word, so that `npm` is not found in `pnpm`.
fn is_match(regex: &Regex, command: &Spelling) -> bool {
    let mut from = 0;
    while let Some(found) = regex.find_at(&command.line, from) {
        if found.start() > 0 && command.only_prints {
            return false;
        }
        let (before, rest) = command.line.split_at(found.start());
        if !(before.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric)) {
            return true;
        }
        from = command.line.ceil_char_boundary(found.start() + 1);
    }
    false
}

/// Globs as in `.gitignore`. One that opens with `/` or `~/` is also tried as a whole path.
pub struct Globs {
    from_root: Gitignore,
    whole_paths: Gitignore,
}

impl Globs {
    pub fn new(globs: &[String]) -> Result<Self, String> {
        let (mut from_root, mut whole_paths) = (GitignoreBuilder::new(""), GitignoreBuilder::new(""));
        for glob in globs {
            let bad = |error| format!("bad glob {glob:?}: {error}");
            let line = paths::expand_home(glob).to_string_lossy().into_owned();
            match line.strip_prefix("./") {
                Some(inside) => from_root.add_line(None, &format!("/{inside}")),
                None => from_root.add_line(None, &line),
            }
            .map_err(bad)?;
            if Path::new(&line).has_root() {
                whole_paths.add_line(None, &line).map_err(bad)?;
            }
        }
        let build = |builder: GitignoreBuilder| builder.build().map_err(|error| format!("bad glob: {error}"));
        Ok(Self { from_root: build(from_root)?, whole_paths: build(whole_paths)? })
    }

    /// Outside the project at `root`, a glob without a folder is held against the file's name.
    pub fn matches(&self, root: &Path, file: &Path) -> bool {
        let holds = |globs: &Gitignore, path: &Path| globs.matched_path_or_any_parents(path, false).is_ignore();
        let without_root: PathBuf = file.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let elsewhere = Path::new("…").join(file.file_name().unwrap_or_default());
        holds(&self.whole_paths, &without_root) || holds(&self.from_root, file.strip_prefix(root).unwrap_or(&elsewhere))
    }
}

/// What the call changes among the files of `globs`, completing "it changes …". A bad glob matches every file.
/// The globs of a `project` hold in each of its worktrees, and the user's own in every repository.
pub fn matching_change(
    globs: &[String],
    project: Option<&Path>,
    session: &SessionContext,
    call: &Call,
) -> Option<String> {
    let changes: Vec<_> = activity::changes(session, call).collect();
    let shown = |file: &Path| paths::relative(&session.root, file);
    let first = changes.first()?;
    let Ok(globs) = Globs::new(globs) else { return Some(shown(&first.path)) };
    let root = paths::real(project.unwrap_or(&session.root));
    let is_covered =
        |top: &&Path| project.is_none() || paths::shared_git_folder(top) == paths::shared_git_folder(&root);
    let is_match = |file: &Path| {
        // A link counts by its own name, and by its target's.
        let spelled =
            file.strip_prefix(&session.root).map_or(file.to_owned(), |rest| paths::real(&session.root).join(rest));
        [file, &spelled, &paths::real(file)].iter().any(|file| {
            globs.matches(&root, file)
                || paths::repository_top(file).filter(|top| globs.matches(top, file)).filter(is_covered).is_some()
        })
    };
    if let Some(effect) = changes.iter().find(|effect| is_match(&effect.path)) {
        return Some(shown(&effect.path));
    }
    let mut found = None;
    let searched = reach::visit_files(&session.root, changes, &mut |file| {
        if found.is_none() && is_match(file) {
            found = Some(shown(file));
        }
    });
    if found.is_none() && searched == Searched::CutShort {
        return Some("too many files to check".to_owned());
    }
    found
}
