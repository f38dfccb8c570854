//! Taking the snapshot of the files that a call may write comments to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Written, fixing};
use crate::agent::judging::origins;
use crate::agent::other_tools::{self, Writing};
use crate::agent::state::{Before, FileSnapshot, MAX_TEXT_BYTES, Snapshot};
use crate::agent::tracker::{self, existing_files};
use crate::agent::{Answer, Call, SessionContext, ToolAction};
use crate::edit::FileChange;
use crate::project::git::{Changed, Repository, checkout};
use crate::project::skipping;
use crate::shell::{Access, FileEffect, WrittenText};
use crate::syntax::Language;
use crate::syntax::origin::Origin;
use crate::system::{files, paths};
use crate::text::decode::text_in_any_encoding;
use crate::text::is_word_char;

/// Past this many, a command is a bulk change, whose comments `check` can judge.
const MAX_FILES: usize = 200;
/// A larger file that a command does not name is more likely data than its target.
const MAX_UNNAMED_BYTES: u64 = 256 << 10;
const MAX_SNAPSHOT_BYTES: u64 = MAX_TEXT_BYTES as u64 / 2;

/// For the changes of an edit whose comments are judged once they are on disk.
pub fn expect_edit(session: &SessionContext, call: &Call, changes: &[FileChange]) -> Answer {
    let mut files = Written::new();
    for change in changes {
        let path = session.absolute(&change.path);
        if origins::may_copy(session, &path) {
            let added = Origin::lost_between(&change.after, &change.before).text;
            let before = before(session, change.existed.then_some(&change.before));
            files.insert(real_path(session, &path), FileSnapshot { before, ..writing(session, &added) });
        }
    }
    let answer = store(session, call, files, None);
    if matches!(call.tool.action, ToolAction::Edit(_)) && !session.host.abilities().replays_exactly {
        take_over_files(session, call);
    }
    answer
}

/// A host may announce several edits before it runs any, and a later one may quote what an earlier one writes. So a
/// file is fixed only after the last.
fn take_over_files(session: &SessionContext, call: &Call) {
    let (key, paths) = (call.key(), Vec::from_iter(call.effects().iter().map(|effect| tracker::key(&effect.path))));
    let waits = |file: &FileSnapshot| !file.written.is_empty() && !file.has_background_writer;
    let holds_one = |snapshot: &Snapshot| paths.iter().filter_map(|path| snapshot.files.get(path)).any(waits);
    if !session.state.read().running.iter().any(|(own, snapshot)| *own != key && holds_one(snapshot)) {
        return;
    }
    let _ = session.state.update(|state| {
        for path in paths {
            let others = state.running.iter_mut().filter(|(own, _)| *own != key);
            let Some(earlier) = others.filter_map(|(_, other)| other.files.get_mut(&path)).find(|file| waits(file))
            else {
                continue;
            };
            let mut taken = FileSnapshot { written: std::mem::take(&mut earlier.written), ..earlier.clone() };
            let own = state.snapshot_mut(&key).files.entry(path).or_default();
            taken.messages = own.messages.take();
            taken.extend(own.clone());
            *own = taken;
        }
    });
}

/// For a call that we cannot replay: a tool that we do not know, or an edit that the host may forgive its quote.
pub fn expect_other(session: &SessionContext, call: &Call) -> Answer {
    let is_unknown_tool = call.tool.action == ToolAction::Other && call.may_change();
    let may_be_forgiven = || {
        matches!(call.tool.action, ToolAction::Edit(_))
            && !session.host.abilities().replays_exactly
            && call.draft().is_none()
    };
    if call.tool.is_remote || !is_unknown_tool && !may_be_forgiven() {
        return Answer::default();
    }
    let Writing { mut files, text } = other_tools::writing(session, call.tool);
    if !is_unknown_tool {
        files = call.effects().iter().map(|effect| (effect.path.clone(), None)).collect();
    }
    files.retain(|(path, _)| may_hold_a_comment(&text) && is_source_in_project(session, path));
    let snapshot_of = |(path, whole): &(PathBuf, Option<String>)| {
        let before = before(session, files::read_source(path).ok()?.as_ref());
        let sent_whole = whole.as_ref().map(|whole| session.state.save(whole));
        Some((real_path(session, path), FileSnapshot { before, sent_whole, ..writing(session, &text) }))
    };
    store(session, call, files.iter().take(MAX_FILES).filter_map(snapshot_of).collect(), None)
}

/// Most commands write no text that could hold a comment, and end here before any settings are read.
pub fn expect_command(session: &SessionContext, call: &Call) -> Answer {
    let (ToolAction::Shell { command, folder, .. }, Some(reading)) = (&call.tool.action, call.shell()) else {
        return Answer::default();
    };
    let texts: Vec<&WrittenText> = reading.written.iter().filter(|one| may_hold_a_comment(&one.text)).collect();
    if call.tool.is_remote || reading.read_only || texts.is_empty() {
        return Answer::default();
    }
    let snapshot_of = |path: Option<&Path>| {
        let goes_there = |one: &&&WrittenText| one.file.as_ref().is_none_or(|file| path == Some(&tracker::key(file)));
        let mut records = reading.recorded.iter().filter(|record| record.follows_a_write);
        FileSnapshot {
            is_recorded: records.any(|record| path.is_none_or(|path| fixing::covers(&record.files, path))),
            has_background_writer: call.tool.runs_on || reading.has_background_job,
            ..writing(session, &Vec::from_iter(texts.iter().filter(goes_there).map(|one| one.text.as_str())).join("\n"))
        }
    };
    let folder = session.absolute(folder.as_deref().unwrap_or("."));
    let mut named = named_files(call, command, &folder);
    named.retain(|path| is_source_in_project(session, path));
    let may_write_unnamed = texts.iter().any(|one| one.file.is_none()) && is_vague(call, &named);
    let unnamed = may_write_unnamed.then(|| uncommitted_near(session, &folder)).flatten();

    let (mut files, mut room) = (Written::new(), MAX_SNAPSHOT_BYTES);
    let named = named.iter().take(2 * MAX_FILES).map(|path| (path, MAX_SNAPSHOT_BYTES));
    let others = unnamed.iter().flat_map(|(_, dirty)| dirty).map(|path| (path, MAX_UNNAMED_BYTES));
    for (path, max_bytes) in named.chain(others) {
        files.entry(real_path(session, path)).or_insert_with_key(|path| {
            let bytes = path.metadata().map_or(0, |metadata| metadata.len());
            let Some(Ok(text)) = (bytes <= max_bytes.min(room)).then(|| files::read_source(path)) else {
                tracing::info!("skipped {}: its text before the command cannot be kept", path.display());
                return FileSnapshot::default();
            };
            room -= bytes;
            FileSnapshot { before: before(session, text.as_ref()), ..snapshot_of(Some(path)) }
        });
    }
    store(session, call, files, unnamed.map(|(root, _)| (root, snapshot_of(None))))
}

/// The files that the snapshot lacks and that differ from HEAD now, each with the text that it has there.
pub fn unnamed_changes(session: &SessionContext, snapshot: &Snapshot) -> Written {
    let mut found = Written::new();
    let Some((root, unnamed)) = &snapshot.unnamed_files else { return found };
    let Some((repository, changed)) = uncommitted(root) else { return found };
    for file in changed.into_iter().take(MAX_FILES) {
        let path = root.join(&file.path);
        let is_listed = |own: &FileSnapshot| own.messages.is_none() || !matches!(own.before, Before::Unknown);
        if snapshot.files.get(&tracker::key(&path)).is_some_and(is_listed) || !is_source_in_project(session, &path) {
            continue;
        }
        let committed = |id: &String| text_in_any_encoding(repository.blobs(&[id]).ok()?.pop()?);
        let before = match &file.old_blob {
            Some(id) => committed(id).map_or(Before::Unknown, |text| before(session, Some(&text))),
            None => Before::Absent,
        };
        found.insert(tracker::key(&path), FileSnapshot { before, ..unnamed.clone() });
    }
    found
}

/// A snapshot knows a file by this alone, so a link that keeps it from a model is remembered here.
fn real_path(session: &SessionContext, path: &Path) -> PathBuf {
    let real = tracker::key(path);
    if real != path && checkout::is_behind_ignored_link(&session.root, path) {
        let _ = session.state.update(|state| state.private_files.insert(real.clone()));
    }
    real
}

fn before(session: &SessionContext, text: Option<&String>) -> Before {
    text.map_or(Before::Absent, |text| Before::Text(session.state.save(text)))
}

/// Of a file to which the agent writes `text` for its present task.
fn writing(session: &SessionContext, text: &str) -> FileSnapshot {
    if text.is_empty() {
        return FileSnapshot::default();
    }
    let tasks = session.task().iter().map(|task| session.state.save(task)).collect();
    FileSnapshot { written: vec![session.state.save(text)], tasks, ..FileSnapshot::default() }
}

fn store(session: &SessionContext, call: &Call, files: Written, unnamed: Option<(PathBuf, FileSnapshot)>) -> Answer {
    if files.values().all(|file| file.written.is_empty()) && unnamed.is_none() {
        return Answer::default();
    }
    let stored = session.state.update(|state| {
        let snapshot = state.snapshot_mut(&call.key());
        snapshot.unnamed_files = unnamed;
        for (path, file) in files {
            let entry = snapshot.files.entry(path).or_default();
            *entry = FileSnapshot { messages: entry.messages.take(), ..file };
        }
    });
    fixing::warn_if_unjudged(session, stored)
}

/// Whether the command may write files that are not among `named`.
fn is_vague(call: &Call, named: &BTreeSet<PathBuf>) -> bool {
    let mut changes = call.effects().iter().filter(|effect| effect.changes()).peekable();
    if changes.peek().is_none() {
        return !named.iter().any(|path| path.exists());
    }
    changes.any(|effect| effect.unresolved || effect.glob || effect.path.is_dir())
}

/// The root of the repository at `folder`, and its source files that git cannot give back.
fn uncommitted_near(session: &SessionContext, folder: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let root = paths::project_root(&session.project_of(folder).ok()??.root);
    let (_, dirty) = uncommitted(&root).filter(|(_, files)| files.len() <= MAX_FILES)?;
    let dirty = dirty.iter().map(|file| root.join(&file.path)).filter(|path| is_source_in_project(session, path));
    Some((root.clone(), dirty.collect()))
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

/// With the files that the command reads or moves, since a comment that it takes from one is old.
fn named_files(call: &Call, command: &str, folder: &Path) -> BTreeSet<PathBuf> {
    // A script names its files in a language that we do not read, so every word that looks like a source file counts.
    let words = command.split(|c: char| !is_word_char(c) && !"./-@".contains(c));
    let spelled: BTreeSet<&str> =
        words.filter(|word| word.contains('.') && Language::from_path(word).is_some()).collect();
    let mut named: BTreeSet<PathBuf> =
        spelled.into_iter().take(MAX_FILES).map(|name| paths::absolute(folder, name)).collect();
    let effects: Vec<&FileEffect> = call.effects().iter().filter(|effect| !effect.unresolved).collect();
    for effect in &effects {
        named.extend(if effect.glob { existing_files(effect) } else { vec![effect.path.clone()] });
    }
    let mut source = None;
    for effect in effects {
        match (effect.access, source) {
            (Access::MoveFrom, _) => source = Some(&effect.path),
            (Access::MoveTo, Some(source)) => {
                let in_moved_folder = named.iter().filter_map(|path| path.strip_prefix(&effect.path).ok());
                named.extend(Vec::from_iter(
                    in_moved_folder.map(|inside| source.components().chain(inside.components()).collect()),
                ));
            }
            _ => {}
        }
    }
    named
}

/// Whether some comment marker stands in it, other than in a flag, a pattern or an address.
fn may_hold_a_comment(text: &str) -> bool {
    let plain = text.replace('\\', "").replace("://", "");
    let opens_words = |marker: &str| {
        plain.match_indices(marker).any(|(at, _)| {
            let rest = &plain[at + marker.len()..];
            match marker {
                "/*" => !rest.starts_with(['.', '/', '"', '\'']) && rest.contains("*/"),
                _ => !rest.trim_start().is_empty(),
            }
        })
    };
    ["//", "#", "/*", "-- ", "<!--", "\"\"\"", "'''", "{-", ";; ", "%% ", "(* "].into_iter().any(opens_words)
}
