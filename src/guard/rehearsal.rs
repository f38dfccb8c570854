//! What the guard would do with a shell command. Nothing is run, asked or recorded.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::evaluation::Evaluation;
use super::folder::{Folder, Loaded};
use super::rules::Level;
use crate::edit::ToolCall;
use crate::failure::{Failure, Result};
use crate::host::{Call, Host, HostKind, Message, Situation};
use crate::model::Model;
use crate::store::places;
use crate::store::session::Session;
use crate::store::settings::{Given, Settings};

pub struct Rehearsal {
    pub is_blocked: bool,
    pub lines: Vec<String>,
}

pub(super) struct NoConversation;

impl Host for NoConversation {
    fn kind(&self) -> HostKind {
        HostKind::Claude
    }

    fn model(&self, _: &Settings) -> Result<Option<Arc<dyn Model>>> {
        Ok(None)
    }

    fn messages(&self, _: usize) -> Vec<Message> {
        Vec::new()
    }
}

/// As the first call of a new session in `cwd`. `tool` is `bash` or `powershell`.
pub fn rehearse(folder: &Folder, loaded: &Loaded, cwd: &Path, tool: &str, command: &str) -> Result<Rehearsal> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let session = Session::under(scratch.path(), "");
    let situation = Situation::new(&NoConversation, session, cwd, &places::project_root(cwd), Given::default());
    let tool = ToolCall::read(HostKind::Claude, "", tool, json!({"command": command}));
    let call = Call::new(&situation, &tool);
    let evaluation = Evaluation::of(&situation, &call, folder, loaded);
    let (judges, is_blocked) = (evaluation.judges(), !evaluation.objections.is_empty());
    let outcome = match () {
        () if is_blocked => "Blocked until the user confirms it.",
        () if !judges.is_empty() => "A judge would decide.",
        () if evaluation.matches.iter().any(|found| found.rule.level == Level::Warn) => "Allowed, with a warning.",
        () => "Allowed.",
    };
    let mut details = evaluation.objections.clone();
    details
        .extend(evaluation.matches.iter().filter(|found| found.rule.level != Level::Block).map(|found| found.advice()));
    details.extend(judges.iter().map(|judge| format!("Judge {} would be asked.", judge.heading.label())));
    if let Some(reading) = call.shell() {
        details.extend(reading.dangers.iter().map(|danger| format!("Destroys: {}", danger.destroys)));
        details.extend(reading.elevation.iter().map(|command| format!("Raises privileges: {command}")));
        details.push(if reading.read_only { "It is read-only." } else { "It may change something." }.to_owned());
    }
    let lines = std::iter::once(outcome.to_owned()).chain(details.iter().map(|detail| format!("  {detail}"))).collect();
    Ok(Rehearsal { is_blocked, lines })
}
