//! Shows the settings in force, and tries each hook and the back end for real.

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
pub fn examine(checkup: &Checkup, say: &mut dyn FnMut(Diagnosis)) {
    let project = checkup.project;
    show_settings(project, say);
    fault_if_off(&project.settings).into_iter().for_each(&mut *say);
    let set_up: Vec<_> = hosts::ALL.into_iter().filter(|host| examine_host(*host, checkup, say)).collect();
    if set_up.is_empty() {
        say(Diagnosis::Heading("Hosts".to_owned()));
        say(Diagnosis::Fault(
            "none is set up for this folder, so no edit is judged; run `comment-judge init`".to_owned(),
        ));
    }
    let mut backends = super::without_repeats(set_up.iter().filter_map(|host| host.backend()));
    say(Diagnosis::Heading("Judge".to_owned()));
    if project.settings.backend.is_some() || backends.is_empty() {
        backends = vec![project.settings.backend.unwrap_or(Backend::Builtin)];
    }
    for backend in backends {
        say(judge_sample(backend, &project.settings));
    }
}

/// False for a host in which we were never set up, which is no fault.
fn examine_host(host: &dyn Installer, checkup: &Checkup, say: &mut dyn FnMut(Diagnosis)) -> bool {
    let files = super::every_file(host, checkup.cwd);
    if !super::is_present(host, checkup.cwd) && !files.iter().any(|file| file.exists()) {
        return false;
    }
    say(Diagnosis::Heading(host.title().to_owned()));
    let mut is_set_up = false;
    for path in files {
        match HostSettings::open(&path) {
            Ok(file) => is_set_up |= host.is_set_up_in(&file),
            Err(failure) => say(Diagnosis::Fault(failure.cause)),
        }
    }
    if is_set_up {
        host.examine(checkup, say);
        super::obstacles(host, checkup.cwd).into_iter().for_each(say);
    } else {
        say(Diagnosis::Fact(format!("not set up; run `comment-judge init {}` if you use it", host.name())));
    }
    is_set_up
}

pub fn fault_if_off(settings: &Settings) -> Option<Diagnosis> {
    let origin = settings.origins.get("mode").filter(|_| settings.mode == Mode::Off)?;
    Some(Diagnosis::Fault(format!("`mode` is off in {origin}, so no edit is judged; take that setting out")))
}

fn show_settings(project: &Project, say: &mut dyn FnMut(Diagnosis)) {
    let spelled = |choice: Value| choice.as_str().map(str::to_owned);
    let settings = &project.settings;
    let list = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
    let table = settings.rule_table();
    let limit = |limit: Option<usize>| match (limit, table.severity(Rule::TooLong)) {
        (None, _) => None,
        (Some(limit), Severity::Off) => Some(format!("{limit}, unused since too-long is off")),
        (Some(limit), _) => Some(limit.to_string()),
    };
    say(Diagnosis::Heading("Settings".to_owned()));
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
        say(Diagnosis::Fact(format!("{name:<10} {} ({origin})", value.as_deref().unwrap_or(default))));
    }
    super::models::show_choices(settings, say);
    for severity in [Severity::Error, Severity::Warn, Severity::Off] {
        let held_to = Rule::all().filter(|&rule| !rule.is_only_audited() && table.severity(rule) == severity);
        let names: Vec<&str> = held_to.map(Rule::name).collect();
        if !names.is_empty() {
            say(Diagnosis::Fact(format!("{:<10} {}", &severity.to_string(), names.join(", "))));
        }
    }
    for (paths, differences) in settings.rules.exceptions() {
        let changes = if differences.is_empty() { "changes nothing".to_owned() } else { differences.join(", ") };
        say(Diagnosis::Fact(format!("{:<10} {paths}: {changes}", "override")));
    }
    match project.keep_file() {
        Ok(file) => {
            say(Diagnosis::Fact(format!("{:<10} {} in {KEEP_FILE}", "kept", counted(file.entries().len(), "comment"))));
            file.warnings.iter().cloned().for_each(|warning| say(Diagnosis::Warning(warning)));
        }
        Err(failure) => say(Diagnosis::Fault(failure.one_line())),
    }
    let rules = WrittenRules::read(&project.root, []);
    say(Diagnosis::Fact(format!(
        "{:<10} {}",
        "rules",
        rules.text.map_or("none".to_owned(), |text| format!("{}, {} bytes", rules.sources.join(", "), text.len()))
    )));
    settings
        .warnings
        .iter()
        .cloned()
        .chain(rules.warning)
        .chain(rules.warnings_for_a_model)
        .for_each(|warning| say(Diagnosis::Warning(warning)));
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
