//! What keeps opencode from loading a plugin that is in its settings, or has it load too much.

use std::path::Path;

use strum::IntoEnumIterator;

use super::Opencode;
use super::config::{self, PROJECTS_OFF};
use super::entry::{self, Entry, OLD_NAME};
use super::releases::Major;
use crate::hosts::setup::{self, Diagnosis, HostSettings, OLD_PACKAGE};
use crate::system::paths;

const OLD_GUARD: &str = "opencode-tamer-judge";
/// How opencode 2 is told to leave a plugin out.
const REMOVALS: [&str; 2] = ["-comment-judge", "-*"];

pub fn find(cwd: &Path) -> Vec<Diagnosis> {
    let mut found: Vec<_> = Major::iter().map(|major| (major, in_version(cwd, major))).collect();
    // Asking opencode for its version is slow.
    if found[0].1 != found[1].1 {
        found.retain(|(major, _)| Major::in_use().contains(major));
    }
    setup::without_repeats(found.into_iter().flat_map(|(_, lines)| lines))
}

fn in_version(cwd: &Path, major: Major) -> Vec<Diagnosis> {
    let plugins = config::plugins(cwd, major);
    let ours: Vec<&Entry> = plugins.iter().filter(|entry| entry.is_ours()).collect();
    let mut lines: Vec<Diagnosis> = plugins.iter().filter_map(predecessor).collect();
    match ours[..] {
        [] => lines.push(Diagnosis::Fault(why_unread(cwd, major))),
        [_] => {}
        [first, .., last] => lines.push(Diagnosis::Warning(format!(
            "{} and {} name different copies of comment-judge; opencode 1 may run both, and opencode 2 runs the first; run {} and {}",
            first.file.display(),
            last.file.display(),
            setup::init_command(&Opencode, &first.file),
            setup::init_command(&Opencode, &last.file)
        ))),
    }
    if let Some(entry) = ours.iter().find(|entry| entry.spec.contains(entry::HOME) && !entry::can_name_home()) {
        lines.push(Diagnosis::Fault(format!(
            "opencode cannot use {} in {}, since HOME is unset or holds a backslash or a quote; run {}",
            entry::HOME,
            entry.file.display(),
            setup::init_command(&Opencode, &entry.file)
        )));
    }
    let after_ours = plugins.iter().rev().take_while(|entry| !entry.is_ours());
    for removal in after_ours.filter(|entry| major == Major::Two && REMOVALS.contains(&entry.spec.as_str())) {
        lines.push(Diagnosis::Fault(format!(
            "`{}` in {} turns us off; take it out",
            removal.spec,
            removal.file.display()
        )));
    }
    if major == Major::One && paths::is_switched_on("OPENCODE_PURE") {
        lines.push(Diagnosis::Fault("OPENCODE_PURE turns every plugin off; unset it".to_owned()));
    }
    lines
}

fn predecessor(entry: &Entry) -> Option<Diagnosis> {
    let listed = format!("{} lists {} as well as comment-judge", entry.file.display(), entry.spec);
    match entry.package() {
        OLD_PACKAGE => Some(Diagnosis::Fault(format!(
            "{listed}, and both would change the same edit; move its `model` and `timeoutMs` options to our entry, and take it out"
        ))),
        OLD_GUARD => Some(Diagnosis::Warning(format!("{listed}, whose guard reads the same rules; take it out"))),
        _ => None,
    }
}

fn why_unread(cwd: &Path, major: Major) -> String {
    let files = HostSettings::open_readable(&setup::every_file(&Opencode, cwd));
    let Some(entry) = files.iter().flat_map(entry::all).rfind(Entry::is_ours) else {
        return "no file that opencode reads here names us; run `comment-judge init opencode`".to_owned();
    };
    let (file, init) = (entry.file.display(), setup::init_command(&Opencode, &entry.file));
    match (major, config::overriding(&entry.file)) {
        (Major::One, _) if entry.is_only_for_version_2 => {
            format!("opencode 1 ignores `plugins` in {file}; move our entry to `plugin`")
        }
        (Major::One, Some(later)) => {
            format!(
                "opencode 1 takes the `plugin` list of {} in place of the one in {file}; run {init}",
                later.display()
            )
        }
        (Major::Two, _) if entry.file.ends_with(OLD_NAME) => format!("opencode 2 does not read {file}; run {init}"),
        _ if paths::is_switched_on(PROJECTS_OFF) => {
            format!(
                "{PROJECTS_OFF} keeps opencode from reading {file}; unset it, or run `comment-judge init opencode --global`"
            )
        }
        _ => format!("opencode does not read {file} when it is started here; run `comment-judge init opencode`"),
    }
}
