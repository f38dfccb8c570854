//! One wrong value makes Claude Code drop a whole settings file, and only it knows which values are right.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::hosts::setup::HostSettings;
use crate::system::failure::Failure;
use crate::system::{files, process};

const ANSWER_TIME: Duration = Duration::from_secs(20);
const KEPT_VARIABLES: [&str; 2] = ["PATH", "SystemRoot"];
/// How it words a complaint that costs only that one entry.
const HARMLESS: [&str; 2] = ["ignored", "skipped"];

/// `claude doctor` sees a copy in a scratch folder, with no login and no `env`, since the file may be a cloned project's.
pub fn complaint(file: &HostSettings) -> Option<Failure> {
    let scratch = tempfile::tempdir().ok()?;
    let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
    let mut settings = file.value();
    settings.as_object_mut()?.remove("env");
    files::replace(&project.join(".claude/settings.json"), settings.to_string().as_bytes()).ok()?;

    let mut claude = Command::new(which::which("claude").ok()?);
    claude.arg("doctor").current_dir(project).env_clear();
    claude.envs(KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    claude.envs(["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR"].map(|name| (name, &home)));
    claude.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let report = process::run(&mut claude, "", Instant::now() + ANSWER_TIME).ok()?.stdout;
    let mut complaints = report.lines().filter_map(|line| Some(line.split_once("settings.json › ")?.1));
    let fatal = complaints.find(|complaint| !HARMLESS.iter().any(|word| complaint.contains(word)))?;
    Some(Failure::new(fatal).help("correct that value"))
}
