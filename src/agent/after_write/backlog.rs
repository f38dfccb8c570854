//! The files whose comments wait for the turn's end. It outlasts an interrupted turn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Written;
use crate::agent::SessionContext;
use crate::system::files;
use crate::text::words::{digest, letters};

const PART: &str = "backlog.json";

/// Each file with its fingerprint after the agent's latest call. Its texts are in a part of its own.
type Backlog = BTreeMap<PathBuf, Option<String>>;

fn part_of(path: &Path) -> String {
    format!("backlog-{}.json", digest(&[&path.to_string_lossy()]))
}

/// Of the letters alone, so that a formatter which runs after each edit does not count as someone else.
fn fingerprint(path: &Path) -> Option<String> {
    Some(digest(&[&letters(&files::read_source(path).ok()??)]))
}

/// The entries for `paths`, or with `None` for all files, that no longer match their file, with its new fingerprint.
fn outdated(session: &SessionContext, paths: Option<&[&Path]>) -> Backlog {
    let mut outdated = Backlog::new();
    for (path, known) in session.state.read::<Backlog>(PART) {
        if paths.is_none_or(|paths| paths.contains(&path.as_path())) {
            let now = fingerprint(&path);
            if now != known {
                outdated.insert(path, now);
            }
        }
    }
    outdated
}

pub fn add(session: &SessionContext, written: Vec<Written>) {
    for file in written {
        let Ok(Some(now)) = files::read_source(&file.path) else { continue };
        if file.before.as_ref() == Some(&now) {
            continue;
        }
        let (path, part) = (file.path.clone(), part_of(&file.path));
        let _ = session.state.update(&part, |waiting: &mut Option<Written>| match waiting {
            Some(earlier) => earlier.sent += &file.sent,
            None => *waiting = Some(file),
        });
        let known = fingerprint(&path);
        let _ = session.state.update(PART, |backlog: &mut Backlog| backlog.insert(path, known));
    }
}

/// Before the agent's next call: a file that differs now was changed by someone else.
pub fn leave_what_others_changed(session: &SessionContext, paths: Option<&[&Path]>) {
    for path in outdated(session, paths).keys() {
        tracing::info!("skipped {}: someone changed it since the agent did", path.display());
        let _ = session.state.update(PART, |backlog: &mut Backlog| backlog.remove(path));
        session.state.take::<Written>(&part_of(path));
    }
}

/// After a call: what differs now is the agent's own work.
pub fn follow(session: &SessionContext, paths: Option<&[&Path]>) {
    let mut outdated = outdated(session, paths);
    if !outdated.is_empty() {
        let _ = session.state.update(PART, |backlog: &mut Backlog| backlog.append(&mut outdated));
    }
}

pub fn take(session: &SessionContext) -> Vec<Written> {
    let backlog: Backlog = session.state.take(PART).unwrap_or_default();
    backlog.keys().filter_map(|path| session.state.take(&part_of(path))).collect()
}
