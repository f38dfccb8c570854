//! What the guard would do with a shell command. Nothing is run, asked or recorded.

use std::path::Path;

use super::evaluation::Evaluation;
use super::folder::{Folder, Loaded};
use super::rules::InterceptLevel;
use crate::agent::state::SessionState;
use crate::agent::{Call, NoHost, SessionContext, ToolCall};
use crate::project::settings::SettingOverrides;
use crate::shell::Dialect;
use crate::system::failure::{Failure, Result};
use crate::system::paths;

pub struct Rehearsal {
    pub is_blocked: bool,
    pub lines: Vec<String>,
}

/// As the first call of a new session in `cwd`. `tool` is `bash` or `powershell`.
pub fn rehearse(folder: &Folder, loaded: &Loaded, cwd: &Path, tool: &str, command: &str) -> Result<Rehearsal> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let state = SessionState::under(scratch.path(), "");
    let session = SessionContext::new(&NoHost, state, cwd, &paths::project_root(cwd), SettingOverrides::default());
    let dialect = if tool == "powershell" { Dialect::PowerShell } else { Dialect::Posix };
    let tool = ToolCall::shell(tool, command, dialect);
    let call = Call::new(&session, &tool);
    let evaluation = Evaluation::new(&session, &call, folder, loaded);
    let (judges, is_blocked) = (evaluation.judges(), !evaluation.objections.is_empty());
    let outcome = match () {
        () if is_blocked => "Blocked until the user confirms it.",
        () if !judges.is_empty() => "A judge would decide.",
        () if evaluation.matches.iter().any(|found| found.rule.level == InterceptLevel::Warn) => {
            "Allowed, with a warning."
        }
        () => "Allowed.",
    };
    let mut details = evaluation.objections.clone();
    details.extend(
        evaluation.matches.iter().filter(|found| found.rule.level != InterceptLevel::Block).map(|found| found.advice()),
    );
    details.extend(judges.iter().map(|judge| format!("Judge {} would be asked.", judge.heading.label())));
    if let Some(reading) = call.shell() {
        details.extend(reading.dangers.iter().map(|danger| format!("Destroys: {}", danger.destroys)));
        details.extend(reading.elevation.iter().map(|command| format!("Raises privileges: {command}")));
        details.push(if reading.read_only { "It is read-only." } else { "It may change something." }.to_owned());
    }
    let lines = std::iter::once(outcome.to_owned()).chain(details.iter().map(|detail| format!("  {detail}"))).collect();
    Ok(Rehearsal { is_blocked, lines })
}
