//! Shows the settings in force, and tries each hook and the back end for real.

use std::fmt::Display;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Checkup, Diagnosis, HostSettings, Installer};
use crate::features::api::review_text;
use crate::fix::Action;
use crate::hosts;
use crate::models::Waiting;
use crate::project::Project;
use crate::project::keep_file::KEEP_FILE;
use crate::project::settings::{Backend, Mode, Settings};
use crate::project::written_rules::WrittenRules;
use crate::rules::{Rule, Severity};
use crate::system::failure::{Failure, Result};
use crate::text::counted;
use crate::text::secrets::mask;

pub const SAMPLE_PATH: &str = "sample.js";
pub const SAMPLE: &str = "// Loop over the items\nfor (const item of items) use(item);\n";

/// Only if no line is a fault would an edit be judged.
pub fn examine(checkup: &Checkup) -> Vec<Diagnosis> {
    let settings = &checkup.project.settings;
    let mut lines = show_settings(checkup.project);
    lines.extend(fault_if_off(settings));
    let set_up: Vec<_> = hosts::ALL.into_iter().filter(|host| examine_host(*host, checkup, &mut lines)).collect();
    if set_up.is_empty() {
        let fault = "none is set up for this folder, so no edit is judged; run `comment-judge init`";
        lines.extend([Diagnosis::Heading("Hosts".to_owned()), Diagnosis::Fault(fault.to_owned())]);
    }
    let mut backends = super::without_repeats(set_up.iter().filter_map(|host| host.backend()));
    if settings.backend.is_some() || backends.is_empty() {
        backends = vec![settings.backend.unwrap_or(Backend::Builtin)];
    }
    lines.push(Diagnosis::Heading("Judge".to_owned()));
    lines.extend(backends.into_iter().map(|backend| judge_sample(backend, settings)));
    lines
}

/// False for a host in which we were never set up, which is no fault.
fn examine_host(host: &dyn Installer, checkup: &Checkup, lines: &mut Vec<Diagnosis>) -> bool {
    let files = super::every_file(host, checkup.cwd);
    if !super::is_present(host, checkup.cwd) && !files.iter().any(|file| file.exists()) {
        return false;
    }
    lines.push(Diagnosis::Heading(host.title().to_owned()));
    let mut is_set_up = false;
    for path in files {
        match HostSettings::open(&path) {
            Ok(file) => is_set_up |= host.is_set_up_in(&file),
            Err(failure) => lines.push(Diagnosis::Fault(failure.cause)),
        }
    }
    if is_set_up {
        lines.extend(host.examine(checkup));
        lines.extend(super::obstacles(host, checkup.cwd));
    } else {
        lines.push(Diagnosis::Fact(format!("not set up; run `comment-judge init {}` if you use it", host.name())));
    }
    is_set_up
}

pub fn fault_if_off(settings: &Settings) -> Option<Diagnosis> {
    let origin = settings.origins.get("mode").filter(|_| settings.mode == Mode::Off)?;
    Some(Diagnosis::Fault(format!("`mode` is off in {origin}, so no edit is judged; take that setting out")))
}

pub fn setting(name: &str, value: impl Display) -> Diagnosis {
    Diagnosis::Fact(format!("{name:<10} {value}"))
}

fn show_settings(project: &Project) -> Vec<Diagnosis> {
    let spelled = |choice: Value| choice.as_str().map(str::to_owned);
    let settings = &project.settings;
    let list = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
    let table = settings.rule_table();
    let limit = |limit: Option<usize>| match (limit, table.severity(Rule::TooLong)) {
        (None, _) => None,
        (Some(limit), Severity::Off) => Some(format!("{limit}, unused since too-long is off")),
        (Some(limit), _) => Some(limit.to_string()),
    };
    let mut lines = vec![Diagnosis::Heading("Settings".to_owned())];
    for (name, value, default) in [
        ("backend", spelled(json!(settings.backend)), "the host's model; builtin at the terminal"),
        ("model", settings.models.for_all.clone(), "the back end's own choice"),
        ("mode", spelled(json!(settings.mode)), ""),
        ("style", Some(table.style.to_string()), ""),
        ("maxWords", limit(table.max_words), "no limit"),
        ("maxLines", limit(table.max_lines), "no limit"),
        ("maxShare", table.max_share.map(|share| f64::from(share).to_string()), "no limit"),
        ("when", spelled(json!(settings.when)), ""),
        ("triage", settings.triage.map(|is_on| is_on.to_string()), "on with the host's own model and no written rules"),
        ("maxCalls", Some(settings.max_calls.to_string()), ""),
        ("brief", Some(settings.brief.to_string()), ""),
        ("timeoutMs", Some(settings.timeout.as_millis().to_string()), ""),
        ("log", settings.log.as_ref().map(|log| log.display().to_string()), "none"),
        ("endpoint", settings.endpoint.as_deref().map(|url| mask(url.split('?').next().unwrap_or(url))), "none"),
        ("apiKey", settings.api_key.as_ref().map(|_| "set".to_owned()), "none"),
        ("cache", Some(settings.cache.to_string()), ""),
        ("ignore", list(&settings.ignore), "none"),
        ("protect", list(&settings.protect), "none"),
        ("forbid", list(&settings.forbid), "none"),
    ] {
        let origin = settings.origins.get(name).map_or("default", String::as_str);
        lines.push(setting(name, format!("{} ({origin})", value.as_deref().unwrap_or(default))));
    }
    for (key, chosen) in &settings.models.for_each {
        lines.push(setting("models", format!("{} for {key} ({})", chosen.name, chosen.origin)));
    }
    for (name, value) in [("contextTokens", settings.context_tokens), ("callsAtOnce", settings.calls_at_once)] {
        if let (Some(value), Some(origin)) = (value, settings.origins.get(name)) {
            lines.push(setting(name, format!("{value} ({origin})")));
        }
    }
    for severity in [Severity::Error, Severity::Warn, Severity::Off] {
        let held_to = Rule::all().filter(|&rule| !rule.is_only_audited() && table.severity(rule) == severity);
        let names: Vec<&str> = held_to.map(Rule::name).collect();
        if !names.is_empty() {
            lines.push(setting(&severity.to_string(), names.join(", ")));
        }
    }
    for (paths, differences) in settings.rules.exceptions() {
        let changes = if differences.is_empty() { "changes nothing".to_owned() } else { differences.join(", ") };
        lines.push(setting("override", format!("{paths}: {changes}")));
    }
    match project.keep_file() {
        Ok(file) => {
            lines.push(setting("kept", format!("{} in {KEEP_FILE}", counted(file.entries().len(), "comment"))));
            lines.extend(file.warnings.iter().cloned().map(Diagnosis::Warning));
        }
        Err(failure) => lines.push(Diagnosis::Fault(failure.one_line())),
    }
    let rules = WrittenRules::read(&project.root, []);
    let read = rules.text.map(|text| format!("{}, {} bytes", rules.sources.join(", "), text.len()));
    lines.push(setting("rules", read.as_deref().unwrap_or("none")));
    let warnings = settings.warnings.iter().cloned().chain(rules.warning).chain(rules.warnings_for_a_model);
    lines.extend(warnings.map(Diagnosis::Warning));
    lines
}

pub fn judge_sample(backend: Backend, settings: &Settings) -> Diagnosis {
    try_sample(backend, settings).unwrap_or_else(|failure| Diagnosis::Fault(failure.one_line()))
}

fn try_sample(backend: Backend, settings: &Settings) -> Result<Diagnosis> {
    let settings = Settings { cache: false, ..settings.clone() };
    let judge = hosts::judge_for(backend, &settings)?;
    let (review, effort) = review_text(SAMPLE_PATH, SAMPLE, &judge, Waiting::Agent(Instant::now()));
    let verdict = review.comments().find_map(|(judged, _)| judged.verdict.as_ref());
    match (verdict, effort.failures.into_iter().next()) {
        (Some(verdict), _) if verdict.action == Action::Keep && settings.rule_table().enforces(Rule::Restatement) => {
            Ok(Diagnosis::Warning(format!(
                "{} kept a sample comment that only repeats its code, so it may keep everything; choose a stronger `model`",
                judge.name()
            )))
        }
        (Some(verdict), _) => Ok(Diagnosis::Ok(format!(
            "{} judged a sample comment in {} ms: {} ({})",
            judge.name(),
            effort.latency.as_millis(),
            verdict.action.name(),
            verdict.reason()
        ))),
        (_, failure) => Err(failure.map_or_else(
            || Failure::new("the judge gave no verdict"),
            |failure| Failure { cause: format!("{} (the judge is {})", failure.cause, judge.name()), ..failure },
        )),
    }
}
