//! Shows the settings in force, and tries each hook and the back end for real.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::hooks::{self, Hook};
use super::jsonc::SettingsFile;
use super::{HOSTS, Level, plugin_entry, title};
use crate::edit::HostKind;
use crate::failure::{Failure, Result};
use crate::judge::{Brief, Judge, Timing};
use crate::store::project::Project;
use crate::store::rules::{self, Rules};
use crate::store::settings::{BACKENDS, Backend, Given, MODES, Settings};
use crate::store::{files, places};
use crate::syntax::{self, Policy, Source};
use crate::text::secrets::mask;
use crate::{model, process};

const SAMPLE_PATH: &str = "sample.js";
const SAMPLE: &str = "// Loop over the items\nfor (const item of items) use(item);\n";
const HOOK_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Line {
    Heading(String),
    Fact(String),
    Ok(String),
    Warning(String),
    Fault(String),
}

/// `say` gets each line as soon as it is known.
pub fn examine(project: &Project, say: &mut dyn FnMut(Line)) {
    show_settings(project, say);
    let mut backends = Vec::new();
    for host in HOSTS {
        let mut files = Vec::new();
        let paths = [Level::User, Level::Project(&project.root)]
            .map(|level| level.settings_files(host).unwrap_or_default())
            .concat();
        say(Line::Heading(title(host).to_owned()));
        for (_, path) in paths.iter().enumerate().filter(|(index, path)| !paths[..*index].contains(path)) {
            SettingsFile::open(path).map_or_else(|failure| say(Line::Fault(failure.cause)), |file| files.push(file));
        }
        if !files.iter().any(|file| super::is_set_up_in(file, host)) {
            say(Line::Fact(format!("not set up; run `comment-judge init {}` if you use it", host.name())));
        } else if host == HostKind::Opencode {
            examine_plugin(project, &files, say);
        } else {
            examine_hooks(project, host, &files, say);
            backends.push(if host == HostKind::Claude { Backend::Claude } else { Backend::Codex });
        }
    }
    say(Line::Heading("Judge".to_owned()));
    if project.settings.backend.is_some() || backends.is_empty() {
        backends = vec![project.settings.backend.unwrap_or(Backend::Builtin)];
    }
    for backend in backends {
        say(judge_sample(backend, &project.settings).map_or_else(|failure| Line::Fault(failure.one_line()), Line::Ok));
    }
}

fn show_settings(project: &Project, say: &mut dyn FnMut(Line)) {
    fn name_of<T: PartialEq>(names: &[(&str, T)], value: &T) -> Option<String> {
        names.iter().find(|(_, known)| known == value).map(|(name, _)| (*name).to_owned())
    }
    let settings = &project.settings;
    let list = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
    say(Line::Heading("Settings".to_owned()));
    for (name, value, default) in [
        (
            "backend",
            settings.backend.and_then(|backend| name_of(BACKENDS, &backend)),
            "the host's model; builtin at the terminal",
        ),
        ("model", settings.model.clone(), "the back end's own choice"),
        ("mode", name_of(MODES, &settings.mode), ""),
        ("timeoutMs", Some(settings.timeout.as_millis().to_string()), ""),
        ("log", settings.log.as_ref().map(|log| log.display().to_string()), "none"),
        ("endpoint", settings.endpoint.as_deref().map(|url| mask(url.split('?').next().unwrap_or(url))), "none"),
        ("apiKey", settings.api_key.as_ref().map(|_| "set".to_owned()), "none"),
        ("cache", Some(settings.cache.to_string()), ""),
        ("ignore", list(&settings.ignore), "none"),
        ("protect", list(&settings.protect), "none"),
    ] {
        let origin = settings.origins.get(name).map_or("default", String::as_str);
        say(Line::Fact(format!("{name:<10} {} ({origin})", value.as_deref().unwrap_or(default))));
    }
    let rules = Rules::read(&project.root);
    say(Line::Fact(format!(
        "{:<10} {}",
        "rules",
        rules.text.map_or("none".to_owned(), |text| format!("{}, {} bytes", rules::FILE, text.len()))
    )));
    settings.warnings.iter().cloned().chain(rules.warning).for_each(|warning| say(Line::Warning(warning)));
}

fn expensive_judge(model: &str, remedy: &str) -> Line {
    Line::Warning(format!(
        "the judge is the session's own model ({model}), which costs more and is slower than it needs to be; {remedy}"
    ))
}

fn examine_plugin(project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
    let Some((file, entry)) = files.iter().rev().find_map(|file| Some((file, plugin_entry::find(file)?))) else {
        return;
    };
    let local = entry.spec.replace("{env:HOME}", &places::home().unwrap_or_default().to_string_lossy());
    let local = local.trim_start_matches("file://");
    say(if Path::new(local).is_absolute() && !Path::new(local).exists() {
        Line::Fault(format!(
            "{} names {}, which is missing; run `comment-judge init opencode`",
            file.path.display(),
            entry.spec
        ))
    } else if entry.spec != plugin_entry::spec() {
        Line::Warning(format!(
            "{} names {}; `comment-judge init opencode` pins this version",
            file.path.display(),
            entry.spec
        ))
    } else {
        Line::Ok(format!("{} names {}", file.path.display(), entry.spec))
    });
    for (name, value) in &entry.options {
        say(Line::Fact(format!(
            "{name:<10} {} (the plugin's options)",
            if name == "apiKey" { "set".to_owned() } else { mask(&value.to_string()) }
        )));
    }
    let settings = match Settings::load(
        &project.root,
        &Given { origin: "the plugin's options".to_owned(), values: entry.options },
    ) {
        Ok(settings) => settings,
        Err(failure) => return say(Line::Fault(failure.one_line())),
    };
    settings
        .warnings
        .iter()
        .filter(|warning| !project.settings.warnings.contains(warning))
        .for_each(|warning| say(Line::Warning(warning.clone())));
    let configured = |name: &str| files.iter().rev().find_map(|file| Some(file.value()[name].as_str()?.to_owned()));
    say(match (settings.backend, settings.model.clone().or_else(|| configured("small_model"))) {
        (Some(backend), _) => {
            judge_sample(backend, &settings).map_or_else(|failure| Line::Fault(failure.one_line()), Line::Ok)
        }
        (None, Some(model)) if !model.contains('/') => {
            Line::Fault(format!("`model` is \"{model}\"; in opencode, write it as provider/model"))
        }
        (None, Some(model)) if Some(&model) != configured("model").as_ref() => {
            Line::Fact(format!("the judge is {model}, which only opencode itself can reach"))
        }
        (None, _) => expensive_judge(
            configured("model").as_deref().unwrap_or("whichever is selected"),
            "set `small_model`, or the plugin's `model` option",
        ),
    });
}

fn examine_hooks(project: &Project, host: HostKind, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
    let settings = &project.settings;
    let mut events = Vec::new();
    for file in files {
        let found = hooks::find(file);
        if !found.is_empty() {
            say(Line::Fact(file.path.display().to_string()));
        }
        for hook in found {
            let started = Instant::now();
            say(match try_hook(&hook, host, &project.root) {
                Ok(()) => Line::Ok(format!("{} answered in {} ms", hook.event, started.elapsed().as_millis())),
                Err(failure) => {
                    Line::Fault(format!("{} `{}`: {}", hook.event, mask(&hook.command), failure.one_line()))
                }
            });
            if let Some(seconds) =
                hook.timeout_seconds.filter(|seconds| *seconds <= hooks::seconds_needed(&hook.event, settings.timeout))
            {
                say(Line::Warning(format!(
                    "its timeout of {seconds} s leaves no room for `timeoutMs`; run `comment-judge init {}` again",
                    host.name()
                )));
            }
            events.push(hook.event);
        }
    }
    for missing in hooks::EVENTS.iter().filter(|event| !events.iter().any(|present| present == *event)) {
        say(Line::Warning(format!("there is no {missing} hook; `comment-judge init {}` adds it", host.name())));
    }
    let (own_backend, own_model) = if host == HostKind::Codex {
        say(Line::Fact("Codex silently skips hooks that you have not trusted; check them under /hooks".to_owned()));
        (Backend::Codex, model::codex::configured_model())
    } else {
        (
            Backend::Claude,
            places::variable("ANTHROPIC_MODEL")
                .or_else(|| files.iter().rev().find_map(|file| Some(file.value()["model"].as_str()?.to_owned()))),
        )
    };
    let is_large = |model: &String| {
        Some(model) == own_model.as_ref() && !model.contains("haiku")
            || ["opus", "sonnet"].iter().any(|large| model.contains(large))
    };
    if settings.backend.is_none_or(|backend| backend == own_backend)
        && settings.model.as_ref().map_or(host == HostKind::Codex, is_large)
    {
        say(expensive_judge(
            settings.model.as_ref().or(own_model.as_ref()).map_or("its default", String::as_str),
            "set `model` to a small one",
        ));
    }
}

/// Runs the command as the host would, on a sample in a scratch folder, with the built-in judge so that it costs nothing.
fn try_hook(hook: &Hook, host: HostKind, root: &Path) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))?;
    files::create_private_folder(scratch.path()).map_err(|error| Failure::file("create", scratch.path(), error))?;
    let (tool, input) = match host {
        HostKind::Codex => (
            "apply_patch",
            json!({"command": format!("*** Begin Patch\n*** Add File: {SAMPLE_PATH}\n+{}\n*** End Patch", SAMPLE.trim_end().replace('\n', "\n+"))}),
        ),
        _ => ("Write", json!({"file_path": scratch.path().join(SAMPLE_PATH), "content": SAMPLE})),
    };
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

fn judge_sample(backend: Backend, settings: &Settings) -> Result<String> {
    let settings = Settings { cache: false, ..settings.clone() };
    let judge = Judge::new(model::for_backend(backend, &settings)?, &settings);
    let source = Source::parse(SAMPLE_PATH, SAMPLE.to_owned(), &Policy::default()).map_err(Failure::new)?;
    let comments = syntax::all_comments(&source);
    let ruling = judge.judge(&comments.iter().collect::<Vec<_>>(), Brief::default(), Timing::OneDeadline, &|_| {});
    match (ruling.verdicts.first(), ruling.failures.into_iter().next()) {
        (Some(Some(verdict)), _) => Ok(format!(
            "{} judged a sample comment in {} ms: {} ({})",
            judge.name(),
            ruling.latency.as_millis(),
            verdict.action.name(),
            verdict.reason()
        )),
        (_, failure) => Err(failure.map_or_else(
            || Failure::new("the judge gave no verdict"),
            |failure| Failure { cause: format!("{} (the judge is {})", failure.cause, judge.name()), ..failure },
        )),
    }
}
