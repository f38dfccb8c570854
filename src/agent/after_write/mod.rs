//! Judging comments that are already on disk: those of each call that we do not amend.

mod backlog;
mod expecting;
mod fixing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::expecting::expect_edit;
use crate::agent::state::{FileSnapshot, Snapshot};
use crate::agent::{Answer, Call, SessionContext};
use crate::project::Project;
use crate::project::settings::When;

/// Files that the agent may have added comments to.
type Written = BTreeMap<PathBuf, FileSnapshot>;

/// For any call that goes ahead.
pub fn before_call(session: &SessionContext, call: &Call) -> Answer {
    let mut answer = Answer::default();
    if call.may_change() {
        backlog::leave_what_others_changed(session, reached_by(call).as_deref());
    }
    // Once a file is staged or its checksum is taken, it is too late for a fix on disk.
    if call.shell().is_some() && backlog::is_recorded_by(session, call) {
        answer = backlog::judge(session, &call.tool.tool);
    }
    take_untold(session)
        .and(answer)
        .and(expecting::expect_command(session, call))
        .and(expecting::expect_other(session, call))
}

pub fn after_call(session: &SessionContext, call: &Call) -> Answer {
    if !call.may_change() || call.tool.runs_on {
        return Answer::default();
    }
    backlog::follow(session, reached_by(call).as_deref());
    let (state, key) = (session.state.read(), call.key());
    let written = state.snapshots(Some(&key)).flat_map(|snapshot| written_by(session, snapshot));
    judge_when_due(session, call, written.collect())
}

/// A call that failed has written nothing, but may have taken files over from earlier ones.
pub fn after_failure(session: &SessionContext, call: &Call) -> Answer {
    let (state, key) = (session.state.read(), call.key());
    let mut written: Written = state.snapshots(Some(&key)).flat_map(|snapshot| snapshot.files.clone()).collect();
    written.retain(|_, file| file.sent_whole.is_none());
    judge_when_due(session, call, written)
}

fn judge_when_due(session: &SessionContext, call: &Call, written: Written) -> Answer {
    let waits = |(path, file): &(PathBuf, FileSnapshot)| {
        let is_for_the_turn = |project: Arc<Project>| project.settings.when == When::Turn;
        fixing::text_elsewhere(session, path, file).is_none()
            && session.project_of(path).is_ok_and(|project| project.is_some_and(is_for_the_turn))
    };
    let (waiting, due) = written.into_iter().partition(waits);
    backlog::add(session, waiting).and(fixing::judge_and_fix(session, &call.tool.tool, &due))
}

/// For the calls whose end was never reported, such as a command in the background.
pub fn shelve_open_calls(session: &SessionContext) -> Answer {
    backlog::leave_what_others_changed(session, None);
    let state = session.state.read();
    let shelved = state.snapshots(None).map(|snapshot| backlog::add(session, written_by(session, snapshot)));
    shelved.fold(Answer::default(), Answer::and)
}

/// The agent cannot be told now without making it go on, so its notes wait for [`take_untold`].
pub fn at_turn_end(session: &SessionContext) -> Answer {
    let mut answer = backlog::judge(session, "turn");
    tell_agent_later(session, std::mem::take(&mut answer.for_agent));
    answer
}

/// The agent gets `notes` with its next prompt or call.
pub fn tell_agent_later(session: &SessionContext, notes: Vec<String>) {
    if !notes.is_empty() {
        let _ = session.state.update(|state| state.untold.extend(notes));
    }
}

pub fn take_untold(session: &SessionContext) -> Answer {
    if session.state.read().untold.is_empty() {
        return Answer::default();
    }
    let for_agent = session.state.update(|state| std::mem::take(&mut state.untold)).unwrap_or_default();
    Answer { for_agent, ..Answer::default() }
}

fn written_by(session: &SessionContext, snapshot: &Snapshot) -> Written {
    let mut written = snapshot.files.clone();
    written.extend(expecting::unnamed_changes(session, snapshot));
    written
}

/// `None` for a call that may change any file, as a formatter does.
fn reached_by<'a>(call: &'a Call) -> Option<Vec<&'a Path>> {
    if call.shell().is_some() || call.effects().is_empty() {
        return None;
    }
    Some(call.effects().iter().map(|effect| effect.path.as_path()).collect())
}
