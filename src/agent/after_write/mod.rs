//! Judging comments that are already on disk: those that a shell command wrote, and with `when = "turn"` all of them.

mod backlog;
mod fixing;
mod shell;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::judging::origins;
use crate::agent::tracker::{FileTracker, Snapshot};
use crate::agent::{Answer, Call, SessionContext};
use crate::edit::FileChange;
use crate::project::settings::When;
use crate::syntax::origin::Origin;

const UNTOLD: &str = "untold.json";

/// A file that the agent may have added comments to.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Written {
    path: PathBuf,
    /// `None` where there was no such file.
    before: Option<String>,
    /// What the agent itself sent. A comment whose words are not in it came from somewhere else.
    sent: String,
}

/// What a call that has not ended may write.
#[derive(Default, Serialize, Deserialize)]
struct Expected {
    files: Vec<(PathBuf, Option<String>)>,
    sent: String,
    /// The repository in which it may also write files that it does not name. Those that `files` lacks were as git
    /// has them.
    reaches_unnamed: Option<PathBuf>,
}

impl Snapshot for Expected {
    const PART: &'static str = "expected-writes.json";
}

impl Expected {
    fn into_written(mut self, session: &SessionContext) -> Vec<Written> {
        if let Some(root) = &self.reaches_unnamed {
            let others = shell::newly_changed(session, root, &self.files);
            self.files.extend(others);
        }
        self.files.into_iter().map(|(path, before)| Written { path, before, sent: self.sent.clone() }).collect()
    }
}

/// For the changes of an edit whose comments are judged once they are on disk.
pub fn expect_edit(session: &SessionContext, call: &Call, changes: &[FileChange]) {
    let mut expected = Expected::default();
    for change in changes {
        let path = session.absolute(&change.path);
        if origins::may_copy(session, &path) {
            expected.sent += &Origin::lost_between(&change.after, &change.before).text;
            expected.files.push((path, change.existed.then(|| change.before.clone())));
        }
    }
    if !expected.files.is_empty() {
        let _ = FileTracker(&session.state).begin_call(&call.tool.id, expected);
    }
}

/// For any call that goes ahead.
pub fn before_call(session: &SessionContext, call: &Call) -> Answer {
    let mut answer = Answer::default();
    if call.may_change() {
        backlog::leave_what_others_changed(session, reached_by(call).as_deref());
        // Once a file is staged, a fix on disk no longer reaches the commit.
        if shell::stages_or_commits(call) {
            answer = fixing::judge_and_fix(session, &call.tool.tool, backlog::take(session));
        }
        if let Some(expected) = shell::expected_of(session, call) {
            let _ = FileTracker(&session.state).begin_call(&call.tool.id, expected);
        }
    }
    take_untold(session).and(answer)
}

pub fn after_call(session: &SessionContext, call: &Call) -> Answer {
    if !call.may_change() || call.tool.runs_on {
        return Answer::default();
    }
    backlog::follow(session, reached_by(call).as_deref());
    let waits = |file: &Written| {
        session.project_of(&file.path).is_ok_and(|project| project.is_some_and(|own| own.settings.when == When::Turn))
    };
    let (waiting, written) = ended(session, Some(&call.tool.id)).into_iter().partition(waits);
    backlog::add(session, waiting);
    fixing::judge_and_fix(session, &call.tool.tool, written)
}

/// The agent cannot be told now without making it go on, so its notes wait for [`take_untold`].
pub fn at_turn_end(session: &SessionContext) -> Answer {
    backlog::leave_what_others_changed(session, None);
    backlog::add(session, ended(session, None));
    let mut answer = fixing::judge_and_fix(session, "turn", backlog::take(session));
    tell_agent_later(session, std::mem::take(&mut answer.for_agent));
    answer
}

/// The agent gets `notes` with its next prompt or call.
pub fn tell_agent_later(session: &SessionContext, notes: Vec<String>) {
    if !notes.is_empty() {
        let _ = session.state.update(UNTOLD, |untold: &mut Vec<String>| untold.extend(notes));
    }
}

pub fn take_untold(session: &SessionContext) -> Answer {
    Answer { for_agent: session.state.take(UNTOLD).unwrap_or_default(), ..Answer::default() }
}

/// With `None`, of every call whose end was never reported, such as a command in the background.
fn ended(session: &SessionContext, call_id: Option<&str>) -> Vec<Written> {
    let tracker = FileTracker(&session.state);
    let expected: Vec<Expected> = tracker.snapshots(call_id);
    if !expected.is_empty() {
        let _ = tracker.end_call::<Expected>(call_id);
    }
    expected.into_iter().flat_map(|expected| expected.into_written(session)).collect()
}

/// `None` for a call that may change any file, as a formatter does.
fn reached_by<'a>(call: &'a Call) -> Option<Vec<&'a Path>> {
    if call.shell().is_some() || call.effects().is_empty() {
        return None;
    }
    Some(call.effects().iter().map(|effect| effect.path.as_path()).collect())
}
