//! The files that a shell command may write comments to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Expected;
use crate::agent::judging::origins;
use crate::agent::tracker::existing_files;
use crate::agent::{Call, SessionContext, ToolAction};
use crate::project::git::{Changed, Repository};
use crate::project::skipping;
use crate::shell::FileEffect;
use crate::syntax::Language;
use crate::system::{files, paths};
use crate::text::decode::text_in_any_encoding;
use crate::text::is_word_char;

/// Past this many, a command is a bulk change, whose comments `check` can judge.
const MAX_FILES: usize = 200;

/// `None` unless it is a command whose own text could hold a comment. Most end here, before any settings are read.
pub fn expected_of(session: &SessionContext, call: &Call) -> Option<Expected> {
    let ToolAction::Shell { command, folder, .. } = &call.tool.action else { return None };
    if call.tool.is_remote || !may_hold_a_comment(command) {
        return None;
    }
    let is_judged = |path: &PathBuf| is_source_in_project(session, path);
    let mut candidates = named_by_effects(call);
    let folder = session.absolute(folder.as_deref().unwrap_or("."));
    candidates.extend(spelled_in(command, &folder));
    candidates.retain(is_judged);
    let is_vague = |effect: &FileEffect| effect.changes() && (effect.unresolved || effect.glob || effect.path.is_dir());
    let writes_no_named_file = !call.effects().iter().any(FileEffect::changes);
    let names_none = writes_no_named_file && !candidates.iter().any(|path| path.exists());
    let mut reaches_unnamed = None;
    if (names_none || call.effects().iter().any(is_vague))
        && let Ok(Some(project)) = session.project_of(&folder)
        && let Some((_, dirty)) = uncommitted(&project.root).filter(|(_, files)| files.len() <= MAX_FILES)
    {
        reaches_unnamed = Some(project.root.clone());
        candidates.extend(dirty.iter().map(|file| project.root.join(&file.path)).filter(is_judged));
    }
    let mut expected = Expected { sent: command.clone(), reaches_unnamed, ..Expected::default() };
    for path in candidates.into_iter().take(2 * MAX_FILES) {
        if let Ok(before) = files::read_source(&path) {
            expected.files.push((path, before));
        } else {
            // Its earlier text is unknown, and must not be taken for the one that git has.
            expected.reaches_unnamed = None;
        }
    }
    (expected.reaches_unnamed.is_some() || !expected.files.is_empty()).then_some(expected)
}

/// The files outside `known` that differ from HEAD now, each with the text that it has there.
pub fn newly_changed(
    session: &SessionContext,
    root: &Path,
    known: &[(PathBuf, Option<String>)],
) -> Vec<(PathBuf, Option<String>)> {
    let Some((repository, changed)) = uncommitted(root) else { return Vec::new() };
    let mut found = Vec::new();
    for file in changed.into_iter().take(MAX_FILES) {
        let path = root.join(&file.path);
        if known.iter().any(|(known, _)| *known == path) || !is_source_in_project(session, &path) {
            continue;
        }
        let Some(id) = &file.old_blob else {
            found.push((path, None));
            continue;
        };
        let blob = repository.blobs(&[id]).ok().and_then(|mut blobs| blobs.pop());
        found.extend(blob.and_then(|blob| text_in_any_encoding(&blob)).map(|text| (path, Some(text))));
    }
    found
}

pub fn stages_or_commits(call: &Call) -> bool {
    let does_so = |words: &Vec<String>| {
        words.first().is_some_and(|program| program == "git")
            && words.iter().any(|word| ["add", "stage", "commit"].contains(&word.as_str()))
    };
    call.shell().is_some_and(|reading| reading.commands.iter().any(does_so))
}

fn uncommitted(root: &Path) -> Option<(Repository, Vec<Changed>)> {
    let repository = Repository::open(root).ok().filter(|found| found.root == paths::real(root))?;
    let mut changed = repository.uncommitted().ok()?;
    changed.retain(|file| !skipping::is_of_unknown_language(&file.path));
    Some((repository, changed))
}

fn is_source_in_project(session: &SessionContext, path: &Path) -> bool {
    let real = paths::real(path);
    (real.starts_with(paths::real(&session.root)) || paths::repository_top(&real).is_some())
        && !skipping::is_of_unknown_language(&path.to_string_lossy())
        && !path.is_dir()
        && origins::may_copy(session, path)
}

/// With the files that it reads, since a comment that it copies from one is old.
fn named_by_effects(call: &Call) -> BTreeSet<PathBuf> {
    let mut named = BTreeSet::new();
    for effect in call.effects().iter().filter(|effect| !effect.unresolved) {
        if effect.glob {
            named.extend(existing_files(effect));
        } else {
            named.insert(effect.path.clone());
        }
    }
    named
}

/// A script names its files in a language that we do not read, so every word that looks like a source file counts.
fn spelled_in(command: &str, folder: &Path) -> Vec<PathBuf> {
    let words = command.split(|c: char| !is_word_char(c) && !"./-@".contains(c));
    let names: BTreeSet<&str> =
        words.filter(|word| word.contains('.') && Language::from_path(word).is_some()).collect();
    names.into_iter().take(MAX_FILES).map(|name| paths::absolute(folder, name)).collect()
}

/// Whether some comment marker stands in it, other than in a flag, a pattern or an address.
fn may_hold_a_comment(command: &str) -> bool {
    let plain = command.replace('\\', "").replace("://", "");
    let opens_words = |marker: &str| {
        plain.match_indices(marker).any(|(at, _)| {
            let rest = &plain[at + marker.len()..];
            let next_word = rest.split_whitespace().next().unwrap_or_default();
            match marker {
                // `git checkout -- a.js` and `npm test -- --watch` are followed by no prose.
                "-- " => {
                    rest.split_whitespace().take(2).all(|word| !word.contains(['.', '/', '-'])) && !next_word.is_empty()
                }
                "/*" => !rest.starts_with(['.', '/', '"', '\'']) && rest.contains("*/"),
                _ => !next_word.is_empty(),
            }
        })
    };
    ["//", "#", "/*", "-- ", "<!--", "\"\"\"", "'''", "{-"].into_iter().any(opens_words)
}
