//! Runs each of our hooks as the host has it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::entries::{self, Hook};
use super::{EventName, HookHost};
use crate::analysis::text::secrets::mask;
use crate::hosts::setup::doctor::{Line, SAMPLE, SAMPLE_PATH};
use crate::hosts::setup::{Level, SettingsFile, models};
use crate::system::failure::{Failure, Result};
use crate::system::project::Project;
use crate::system::{files, process};

const HOOK_TIME: Duration = Duration::from_secs(60);

pub fn examine(host: &dyn HookHost, project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
    let settings = &project.settings;
    let user_folder = host.folder(Level::User).unwrap_or_default();
    let user_files: Vec<_> = host.settings_names(Level::User).iter().map(|name| user_folder.join(name)).collect();
    let mut events = Vec::new();
    for file in files {
        let found = entries::find(file);
        if !found.is_empty() {
            say(Line::Fact(file.path.display().to_string()));
        }
        for hook in found {
            let started = Instant::now();
            let may_run = user_files.contains(&file.path) || entries::runs_only_us(&hook.command, host.name());
            say(match may_run.then(|| try_hook(&hook, host, &project.root)) {
                None => Line::Warning(format!(
                    "{} `{}` was not tried, since a cloned project could have put any command there; read it, or run `comment-judge init {}`",
                    hook.event,
                    mask(&hook.command),
                    host.name()
                )),
                Some(Ok(())) => Line::Ok(format!("{} answered in {} ms", hook.event, started.elapsed().as_millis())),
                Some(Err(failure)) => {
                    Line::Fault(format!("{} `{}`: {}", hook.event, mask(&hook.command), failure.one_line()))
                }
            });
            if let Some(seconds) = hook
                .timeout_seconds
                .filter(|seconds| *seconds <= entries::seconds_needed(&hook.event, settings.timeout))
            {
                say(Line::Warning(format!(
                    "its timeout of {seconds} s leaves no room for `timeoutMs`; run `comment-judge init {}` again",
                    host.name()
                )));
            }
            events.push(hook.event);
        }
    }
    for missing in host.events().into_iter().map(EventName::spelled).filter(|event| !events.contains(event)) {
        say(Line::Warning(format!("there is no {missing} hook; `comment-judge init {}` adds it", host.name())));
    }
    if let Some(reminder) = host.reminder() {
        say(Line::Fact(reminder.to_owned()));
    }
    models::examine_hook_host(host, settings, files, say);
}

/// Runs the command as the host would, on a sample in a scratch folder, with the built-in judge so that it costs nothing.
fn try_hook(hook: &Hook, host: &dyn HookHost, root: &Path) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))?;
    files::create_private_folder(scratch.path()).map_err(|error| Failure::file("create", scratch.path(), error))?;
    let (tool, input) = host.sample_call(&scratch.path().join(SAMPLE_PATH), SAMPLE);
    let event = json!({"session_id": "doctor", "cwd": scratch.path(), "hook_event_name": hook.event, "tool_name": tool, "tool_input": input, "tool_use_id": "doctor", "prompt": "Hello"});
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &hook.command])
        .current_dir(root)
        .env("CLAUDE_PROJECT_DIR", root)
        .env("XDG_STATE_HOME", scratch.path());
    shell.env("COMMENT_JUDGE_BACKEND", "builtin").env("COMMENT_JUDGE_LOG", scratch.path().join("log"));
    let finished = process::run(&mut shell, &event.to_string(), Instant::now() + HOOK_TIME)
        .map_err(|error| Failure::new(format!("cannot start a shell: {error}")))?;
    let again = format!("run `comment-judge init {}`", host.name());
    if !finished.succeeded() {
        let status = finished.status.map_or("no answer in time".to_owned(), |status| status.to_string());
        return Err(Failure::new(format!("{status}: {}", finished.stderr.trim())).help(again));
    }
    let answer = serde_json::from_str::<Value>(&finished.stdout).ok().filter(Value::is_object);
    answer
        .map(drop)
        .ok_or_else(|| Failure::new("it gave no answer, so comment-judge is not installed where it points").help(again))
}
