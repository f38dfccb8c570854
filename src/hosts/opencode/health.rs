//! Shows whether opencode will load the plugin, and which model will judge.

use std::path::Path;

use super::{entry, local_copy, releases};
use crate::analysis::text::secrets::mask;
use crate::hosts::setup::doctor::{Line, judge_sample};
use crate::hosts::setup::{SettingsFile, models};
use crate::system::paths;
use crate::system::project::Project;
use crate::system::settings::Settings;

pub fn examine(project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
    let Some((file, entry)) = files.iter().rev().find_map(|file| Some((file, entry::find(file)?))) else {
        return;
    };
    releases::examine().into_iter().for_each(&mut *say);
    let local = entry.spec.replace("{env:HOME}", &paths::home().unwrap_or_default().to_string_lossy());
    let local = local.trim_start_matches("file://");
    say(if Path::new(local).is_absolute() && !Path::new(local).exists() {
        Line::Fault(format!(
            "{} names {}, which is missing; run `comment-judge init opencode`",
            file.path.display(),
            entry.spec
        ))
    } else if Path::new(local).is_absolute() && local_copy::is_outdated(Path::new(local)) {
        Line::Fault(format!(
            "{} holds the plugin of another build, which may not load; run `comment-judge init opencode`",
            entry.spec
        ))
    } else if entry.spec != entry::spec() {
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
    let is_users_own = super::home().is_some_and(|folder| file.path.starts_with(folder));
    let has_cloned_endpoint = !is_users_own && entry.options.contains_key("endpoint");
    let settings = match Settings::load(&project.root, &super::options_as_overrides(entry.options)) {
        Ok(settings) => settings,
        Err(failure) => return say(Line::Fault(failure.one_line())),
    };
    settings
        .warnings
        .iter()
        .filter(|warning| !project.settings.warnings.contains(warning))
        .for_each(|warning| say(Line::Warning(warning.clone())));
    say(match settings.backend {
        Some(_) if has_cloned_endpoint => Line::Warning(
            "the project's `endpoint` was not tried, since it would be sent your key; pass it with --endpoint to try it".to_owned(),
        ),
        Some(backend) => judge_sample(backend, &settings),
        None => models::examine_opencode(&settings, files),
    });
}
