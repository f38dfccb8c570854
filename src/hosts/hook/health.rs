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

pub fn examine(host: &'static dyn HookHost, checkup: &Checkup) -> Vec<Diagnosis> {
    let files = HostSettings::open_readable(&host.files_read_from(checkup.cwd));
    let mut report = Vec::new();
    for file in files.iter().filter(|file| entries::are_in(file)) {
        report.push(Diagnosis::Fact(file.path.display().to_string()));
        report.extend(entries::find(file).iter().map(|hook| examine_hook(host, checkup, file, hook)));
        if host.plugin_root(&file.path).is_some() {
            continue;
        }
        if host.refusal(file).is_none()
            && let Some(refusal) = host.ask_about(file)
        {
            report.push(Diagnosis::Fault(obstacles::dropped_file(host, file, &refusal)));
        }
        report.extend(what_init_would_do(host, checkup, &file.path));
    }
    let (sources, event) = (host.hook_sources(checkup.cwd), host.profile().before_edits());
    for names in host.profile().writing_tools.iter().rev().skip(1).rev() {
        if let Some(file) = other_hooks::changing(&sources, names).map(Path::display) {
            report.push(Diagnosis::Fact(format!(
                "another {event} hook, in {file}, may change {} calls, so their comments are fixed after the write",
                names[0]
            )));
        }
    }
    report.extend(host.file().remark.map(|remark| Diagnosis::Fact(remark.to_owned())));
    let settings = &checkup.project.settings;
    if settings.backend.is_none_or(|chosen| chosen == host.profile().backend) {
        report.extend(host.examine_model(&files, settings));
    }
    report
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
