//! Shows whether opencode can load the plugin, and which model will judge.

use std::path::Path;

use serde_json::Map;

use super::entry::{self, Entry};
use super::releases::{self, Major};
use super::{Opencode, config};
use crate::hosts::setup::doctor::{fault_if_off, judge_sample, setting};
use crate::hosts::setup::{self, Checkup, Diagnosis, HostSettings, local_copy, models};
use crate::project::settings::{Mode, Settings};
use crate::system::paths;
use crate::text::secrets::mask;

pub fn examine(checkup: &Checkup) -> Vec<Diagnosis> {
    let mut lines = releases::examine();
    if releases::is_on_path(Major::Two) {
        lines.extend(variables_lost_on_service());
    }
    let in_force = Major::in_use().into_iter().flat_map(|major| config::plugins(checkup.cwd, major));
    let entries: Vec<Entry> = in_force.filter(Entry::is_ours).collect();
    lines.extend(setup::without_repeats(entries.iter().map(examine_target)));
    if let Some(entry) = entries.last() {
        examine_options(checkup, entry, &mut lines);
    }
    lines
}

fn variables_lost_on_service() -> impl Iterator<Item = Diagnosis> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| name.starts_with("COMMENT_JUDGE_") && paths::variable(name).is_some()).map(|name| {
        Diagnosis::Fault(format!(
            "{name} does not reach opencode 2's service once that is running; unset it, and use a settings file"
        ))
    })
}

fn examine_target(entry: &Entry) -> Diagnosis {
    let spec = entry.spec.replace(entry::HOME, &paths::home().unwrap_or_default().to_string_lossy());
    let target = spec.trim_start_matches("file://");
    let is_local = target.starts_with('.') || Path::new(target).is_absolute();
    let folder = entry.file.with_file_name("").join(target);
    let names = format!("{} names {}", entry.file.display(), entry.spec);
    let init = setup::init_command(&Opencode, &entry.file);
    if is_local && !folder.exists() {
        Diagnosis::Fault(format!("{names}, which is missing; run {init}"))
    } else if is_local && !cfg!(windows) && target.contains('\\') {
        Diagnosis::Fault(format!(
            "{names}, but opencode cannot load a path with a backslash; copy that folder elsewhere, and name the copy"
        ))
    } else if is_local && entry::LOCAL_COPY.is_outdated(&folder) {
        Diagnosis::Fault(format!("{} holds the plugin of another build, which may not load; run {init}", entry.spec))
    } else if entry.spec != entry::spec() || is_local && local_copy::has_another_addon(&folder) {
        Diagnosis::Warning(format!("{names}; running {init} again would pin this build"))
    } else {
        Diagnosis::Ok(names)
    }
}

fn examine_options(checkup: &Checkup, entry: &Entry, lines: &mut Vec<Diagnosis>) {
    let project = checkup.project;
    let projects_options = if setup::is_users_own(&Opencode, &entry.file) { Map::new() } else { entry.options.clone() };
    let has_cloned_endpoint = projects_options.contains_key("endpoint");
    let overrides = super::options_as_overrides(projects_options);
    for (name, value) in &overrides.values {
        let value = if name == "apiKey" { "set".to_owned() } else { mask(&value.to_string()) };
        lines.push(setting(name, format!("{value} (the plugin's options)")));
    }
    let settings = match Settings::load(&project.root, &overrides) {
        Ok(settings) => settings,
        Err(failure) => return lines.push(Diagnosis::Fault(failure.one_line())),
    };
    lines.extend(fault_if_off(&settings).filter(|_| project.settings.mode != Mode::Off));
    let new_warnings = settings.warnings.iter().filter(|warning| !project.settings.warnings.contains(warning));
    lines.extend(new_warnings.cloned().map(Diagnosis::Warning));
    let files = HostSettings::open_readable(&config::files_of_any_version(checkup.cwd));
    lines.push(match settings.backend {
        Some(_) if has_cloned_endpoint => Diagnosis::Warning(
            "the project's `endpoint` was not tried, since it would be sent your key; pass it with --endpoint to try it".to_owned(),
        ),
        Some(backend) => judge_sample(backend, &settings),
        None => models::examine_opencode(&settings, &files),
    });
}
