//! Runs each of our hooks as the host has it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::entries::{self, Hook};
use super::{HookHost, Hooks, WindowsShell, lines, obstacles, other_hooks};
use crate::hosts::setup::doctor::{SAMPLE, SAMPLE_PATH};
use crate::hosts::setup::{self, Checkup, Diagnosis, HostSettings, SetupLevel, installed, skills};
use crate::system::failure::{Failure, Result};
use crate::system::{files, process};
use crate::text::secrets::mask;

const HOOK_TIME: Duration = Duration::from_secs(60);

pub fn examine(host: &'static dyn HookHost, checkup: &Checkup, say: &mut dyn FnMut(Diagnosis)) {
    let files = HostSettings::open_readable(&host.files_read_from(checkup.cwd));
    for file in files.iter().filter(|file| !entries::find(file).is_empty()) {
        say(Diagnosis::Fact(file.path.display().to_string()));
        for hook in entries::find(file) {
            say(examine_hook(host, checkup, file, &hook));
        }
        if host.refusal(file).is_none() {
            host.ask_about(file)
                .iter()
                .for_each(|refusal| say(Diagnosis::Fault(obstacles::dropped_file(host, file, refusal))));
        }
        if host.plugin_root(&file.path).is_none() {
            what_init_would_do(host, checkup, &file.path).into_iter().for_each(&mut *say);
        }
    }
    let sources = host.hook_sources(checkup.cwd);
    for names in host.profile().writing_tools.iter().rev().skip(1).rev() {
        if let Some(file) = other_hooks::changing(&sources, names) {
            say(Diagnosis::Fact(format!(
                "another {} hook, in {}, may change {} calls, so their comments are fixed after the write",
                host.profile().before_edits(),
                file.display(),
                names[0]
            )));
        }
    }
    host.file().remark.into_iter().for_each(|remark| say(Diagnosis::Fact(remark.to_owned())));
    let settings = &checkup.project.settings;
    if settings.backend.is_none_or(|chosen| chosen == host.profile().backend) {
        host.examine_model(&files, settings).into_iter().for_each(say);
    }
}

fn examine_hook(host: &'static dyn HookHost, checkup: &Checkup, file: &HostSettings, hook: &Hook) -> Diagnosis {
    let in_powershell = lines::runs_in_powershell(host);
    let line = match host.file().on_windows {
        WindowsShell::PowerShellFrom(field) if in_powershell => hook.fields[field].as_str().unwrap_or(&hook.command),
        _ => &hook.command,
    };
    let (init, plugin) = (setup::init_command(&Hooks(host), &file.path), host.plugin_root(&file.path));
    let is_users_own = plugin.is_some() || setup::is_users_own(&Hooks(host), &file.path);
    if !is_users_own && !checkup.may_run_any_hook && !lines::runs_only_us(line, host) {
        let diagnosis = if hook.event == host.profile().before_edits() { Diagnosis::Fault } else { Diagnosis::Warning };
        return diagnosis(format!(
            "{} `{}` was not tried, since a cloned project could have put any command there; read it, then pass --run-project-hooks",
            hook.event,
            mask(line)
        ));
    }
    let posix_shell = cfg!(windows).then(lines::git_bash).flatten().unwrap_or_else(|| "sh".into());
    let mut shell = if in_powershell { Command::new("powershell") } else { Command::new(posix_shell) };
    shell.args(if in_powershell { &["-NoProfile", "-Command"][..] } else { &["-c"] }).arg(line);
    shell.current_dir(checkup.cwd).env("CLAUDE_PROJECT_DIR", checkup.cwd);
    shell.envs(plugin.iter().map(|root| ("CLAUDE_PLUGIN_ROOT", root)));
    let started = Instant::now();
    match try_hook(&mut shell, &hook.event, host) {
        Ok(()) => Diagnosis::Ok(format!("{} answered in {} ms", hook.event, started.elapsed().as_millis())),
        Err(failure) => {
            Diagnosis::Fault(format!("{} `{}`: {}; run {init}", hook.event, mask(line), failure.one_line()))
        }
    }
}

/// Sends an edit in a scratch folder, with the built-in judge so that it costs nothing.
fn try_hook(shell: &mut Command, event: &str, host: &dyn HookHost) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))?;
    files::create_private_folder(scratch.path()).map_err(|error| Failure::file("create", scratch.path(), error))?;
    let (tool, input) = host.sample_call(&scratch.path().join(SAMPLE_PATH), SAMPLE);
    let sample = json!({"session_id": "doctor", "cwd": scratch.path(), "hook_event_name": event, "tool_name": tool, "tool_input": input, "prompt": "Hello"});
    let log = scratch.path().join("log");
    shell.env("XDG_STATE_HOME", scratch.path()).env("COMMENT_JUDGE_LOG", &log);
    shell.env("COMMENT_JUDGE_BACKEND", "builtin").env("COMMENT_JUDGE_WHEN", "edit");
    let finished = process::run(shell, &sample.to_string(), Instant::now() + HOOK_TIME)
        .map_err(|error| Failure::new(format!("cannot start a shell: {error}")))?;
    if !finished.succeeded() {
        let status = finished.status.map_or("no answer in time".to_owned(), |status| status.to_string());
        return Err(Failure::new(format!("{status}: {}", finished.stderr.trim())));
    }
    let answer = serde_json::from_str::<Value>(finished.stdout.lines().last().unwrap_or_default()).unwrap_or_default();
    if !answer.is_object() || finished.stdout.contains(lines::NOT_INSTALLED) {
        return Err(Failure::new("it gave no answer, so comment-judge is not installed where it points"));
    }
    let was_judged = log.exists() || answer.get("hookSpecificOutput").is_some();
    match answer["systemMessage"].as_str() {
        Some(message) if event == host.profile().before_edits() && !was_judged => Err(Failure::new(message)),
        _ => Ok(()),
    }
}

fn what_init_would_do(host: &'static dyn HookHost, checkup: &Checkup, path: &Path) -> Option<Diagnosis> {
    let unsaved = HostSettings::open(path).ok()?;
    let mut changes = entries::add(&unsaved, host, checkup.project.settings.timeout).ok()?;
    let level =
        if setup::is_users_own(&Hooks(host), path) { SetupLevel::User } else { SetupLevel::Project(checkup.cwd) };
    if host.skills_folder(level).is_some_and(|folder| skills::are_outdated(&folder)) {
        changes.push("install the current skills".to_owned());
    }
    if installed::is_another_build() {
        changes.push("have the hooks run this build of comment-judge".to_owned());
    }
    let changes = setup::without_repeats(changes).join(", ");
    let init = setup::init_command(&Hooks(host), path);
    (!changes.is_empty()).then(|| Diagnosis::Warning(format!("running {init} again would {changes}")))
}
