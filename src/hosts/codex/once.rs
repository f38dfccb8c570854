//! Codex runs our hook once for each place in which it is set up. The first to arrive decides, and the others repeat
//! that, so that a confirmation is used up once and a model is asked once.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::TOOLS;
use crate::agent::state::SessionState;
use crate::agent::{Answer, Decision, SessionContext, ToolAction, ToolCall};
use crate::hosts::hook::{EventName, HookInput};
use crate::system::files;
use crate::text::words::digest;

const RECORD_PREFIX: &str = "answer-";
const POLL: Duration = Duration::from_millis(2);

#[derive(Serialize, Deserialize)]
struct DecisionRecord {
    /// A digest of the call's folder and arguments.
    call: String,
    decided: RecordedDecision,
}

#[derive(Serialize, Deserialize)]
enum RecordedDecision {
    Pass,
    Amend {
        input: Value,
    },
    /// It stands only until the user speaks, who may confirm the call.
    Reject {
        message: String,
        turn: Option<String>,
    },
}

/// Where no record can be kept, each hook decides for itself.
pub fn answer(session: &SessionContext, tool: &ToolCall, decide: impl FnOnce() -> Answer) -> Answer {
    let Some(path) = record_path(session, tool) else { return decide() };
    let Ok(lock) = files::open_private(&path.with_extension("lock")) else { return decide() };
    wait_for_turn(session, &lock);
    let call = digest(&[&session.cwd.to_string_lossy(), &tool.input.to_string()]);
    if let Ok(record) = serde_json::from_slice::<DecisionRecord>(&fs::read(&path).unwrap_or_default())
        && record.call == call
        && let Some(decision) = repeat(session, tool, record.decided)
    {
        // Some providers reuse call ids, and a repeated edit must get through.
        if matches!(decision, Decision::Reject { .. }) {
            let _ = fs::remove_file(&path);
        }
        return Answer { decision, ..Answer::default() };
    }
    let answer = decide();
    let decided = match &answer.decision {
        Decision::Pass => RecordedDecision::Pass,
        Decision::Amend(edit) => RecordedDecision::Amend { input: TOOLS.input_for(tool, edit) },
        Decision::Reject { message } => RecordedDecision::Reject { message: message.clone(), turn: session.turn() },
    };
    if let Ok(bytes) = serde_json::to_vec(&DecisionRecord { call, decided }) {
        let _ = files::write_private(&path, &bytes);
    }
    answer
}

/// For the events that are about no call. Codex adds up the answers to those, so only the first hook gives one.
pub fn is_repeat(name: EventName, input: &HookInput, state: &SessionState) -> bool {
    if name == EventName::Prompt {
        forget_all(state);
    }
    let progress = || Some(input.transcript_path.as_ref()?.metadata().ok()?.len().to_string());
    let moment = match name {
        // These can come again within a turn, but only once the transcript has grown.
        EventName::Start => progress(),
        EventName::Stop if input.stop_hook_active => progress(),
        EventName::Prompt | EventName::Stop if !input.turn_id.is_empty() => Some(input.prompt.clone()),
        _ => None,
    };
    moment.is_some_and(|moment| !state.first_time(&digest(&[name.as_ref(), &input.agent_id, &input.turn_id, &moment])))
}

/// For a call that has run.
pub fn forget(session: &SessionContext, tool: &ToolCall) {
    if let Some(path) = record_path(session, tool) {
        let _ = fs::remove_file(path.with_extension("lock"));
        let _ = fs::remove_file(path);
    }
}

/// For the calls of earlier turns that failed or were rejected.
fn forget_all(state: &SessionState) {
    let files = state.folder().into_iter().flat_map(fs::read_dir).flatten().flatten();
    for record in files.filter(|file| file.file_name().to_string_lossy().starts_with(RECORD_PREFIX)) {
        let _ = fs::remove_file(record.path());
    }
}

fn record_path(session: &SessionContext, tool: &ToolCall) -> Option<PathBuf> {
    if tool.id.is_empty() {
        return None;
    }
    Some(session.state.folder().ok()?.join(format!("{RECORD_PREFIX}{}.json", digest(&[&tool.id, &tool.tool]))))
}

/// The other hook may be waiting for a model. The event's deadline ends this wait.
fn wait_for_turn(session: &SessionContext, file: &File) {
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        session.allow_for_model();
        std::thread::sleep(POLL);
    }
}

fn repeat(session: &SessionContext, tool: &ToolCall, decided: RecordedDecision) -> Option<Decision> {
    match decided {
        RecordedDecision::Pass => Some(Decision::Pass),
        RecordedDecision::Amend { input } => match TOOLS.read(&tool.id, &tool.tool, input).action {
            ToolAction::Edit(edit) => Some(Decision::Amend(edit)),
            _ => None,
        },
        RecordedDecision::Reject { message, turn } if turn == session.turn() => Some(Decision::Reject { message }),
        RecordedDecision::Reject { .. } => None,
    }
}
