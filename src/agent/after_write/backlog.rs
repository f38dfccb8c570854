//! The snapshot of a whole turn: the files whose comments wait for its end.

use std::path::{Path, PathBuf};

use super::{Written, fixing};
use crate::agent::state::Before;
use crate::agent::{Answer, Call, SessionContext, tracker};
use crate::system::files;
use crate::text::words::Wording;

/// Judging that is cut short is tried again, but a file that always hangs it must not slow every turn.
const MAX_ATTEMPTS: u8 = 3;

/// Of the letters alone, so that a formatter which runs after each edit does not count as someone else.
fn fingerprint(path: &Path) -> Option<Wording> {
    Some(Wording::of_letters(&files::read_source(path).ok()??))
}

/// The files among `paths`, or with `None` among all, that changed since the agent's call, with their new fingerprints.
fn outdated(session: &SessionContext, paths: Option<&[&Path]>) -> Vec<(PathBuf, Option<Wording>)> {
    let state = session.state.read();
    let is_wanted = |path: &Path| paths.is_none_or(|paths| paths.iter().any(|wanted| tracker::key(wanted) == path));
    let wanted = state.backlog.files.iter().filter(|(path, _)| is_wanted(path));
    wanted
        .filter_map(|(path, file)| Some((path.clone(), fingerprint(path))).filter(|(_, now)| *now != file.after))
        .collect()
}

pub fn add(session: &SessionContext, mut written: Written) -> Answer {
    written.retain(|path, file| {
        (file.after, file.sent_whole) = (fingerprint(path), None);
        file.after.is_some() && !file.written.is_empty() && !matches!(file.before, Before::Unknown)
    });
    if written.is_empty() {
        return Answer::default();
    }
    let added = session.state.update(|state| {
        for (path, file) in written {
            state.backlog.files.entry(path).and_modify(|earlier| earlier.extend(file.clone())).or_insert(file);
        }
    });
    fixing::warn_if_unjudged(session, added)
}

/// Before the agent's next call: a file that differs now was changed by someone else.
pub fn leave_what_others_changed(session: &SessionContext, paths: Option<&[&Path]>) {
    for (path, _) in outdated(session, paths) {
        tracing::info!("skipped {}: someone changed it since the agent did", path.display());
        let _ = session.state.update(|state| state.backlog.files.remove(&path));
    }
}

/// After a call: what differs now is the agent's own work.
pub fn follow(session: &SessionContext, paths: Option<&[&Path]>) {
    let outdated = outdated(session, paths);
    if !outdated.is_empty() {
        let _ = session.state.update(|state| {
            for (path, now) in outdated {
                state.backlog.files.entry(path).and_modify(|file| file.after = now);
            }
        });
    }
}

/// Whether the command stages files, or records the bytes of one that waits.
pub fn is_recorded_by(session: &SessionContext, call: &Call) -> bool {
    let (Some(reading), state) = (call.shell(), session.state.read()) else { return false };
    let stages = |words: &Vec<String>| {
        words.first().is_some_and(|program| program == "git")
            && words.iter().any(|word| ["add", "stage", "commit", "stash", "update-index"].contains(&word.as_str()))
    };
    let is_recorded = |path: &PathBuf| reading.recorded.iter().any(|record| fixing::covers(&record.files, path));
    !state.backlog.files.is_empty()
        && (reading.commands.iter().any(stages) || state.backlog.files.keys().any(is_recorded))
}

/// A file leaves the backlog only once it is judged, so that a hook that is killed loses nothing.
pub fn judge(session: &SessionContext, tool: &str) -> Answer {
    if session.state.read().backlog.files.is_empty() {
        return Answer::default();
    }
    let started = session.state.update(|state| {
        state.backlog.files.retain(|_, file| {
            file.attempts += 1;
            file.attempts <= MAX_ATTEMPTS
        });
        state.backlog.files.clone()
    });
    let written = started.unwrap_or_default();
    let answer = fixing::judge_and_fix(session, tool, &written);
    let _ = session.state.update(|state| {
        // A parallel call may have written to one of them since.
        state.backlog.files.retain(|path, now| written.get(path).is_none_or(|judged| judged.written != now.written));
    });
    answer
}
