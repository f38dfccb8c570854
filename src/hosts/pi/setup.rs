//! Our entry under `extensions` in pi's settings, and whether pi will load it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use jsonc_parser::cst::CstNode;

use crate::hosts::setup::local_copy::{self, LocalCopy};
use crate::hosts::setup::{self, Checkup, Diagnosis, Edited, HostSettings, Installer, SetupLevel};
use crate::hosts::setup::{installed, models, no_home, skills};
use crate::project::settings::{ModelKey, Settings};
use crate::system::failure::Result;
use crate::system::{paths, process};

const COPY: LocalCopy = LocalCopy { folder_name: "pi", script_name: "pi.js", script: include_str!("../../../pi.js") };
const SETTINGS: &str = "settings.json";
const LIST: &str = "extensions";
const ANSWER_TIME: Duration = Duration::from_secs(20);

pub struct PiSetup;

fn home() -> Option<PathBuf> {
    let chosen = paths::variable("PI_CODING_AGENT_DIR").map(|folder| paths::expand_home(&folder));
    chosen.or_else(|| Some(paths::home()?.join(".pi/agent")))
}

fn entry() -> String {
    format!("~/{}/{}", COPY.under_home(), COPY.script_name)
}

fn entries_in(file: &HostSettings) -> Vec<CstNode> {
    file.listed(LIST).into_iter().filter(|node| node.to_serde_value().is_some_and(|value| value == entry())).collect()
}

/// The decision for the nearest folder counts, and else the user's default.
fn trusts(cwd: &Path) -> bool {
    let read = |name| HostSettings::open(&home().unwrap_or_default().join(name)).map(|file| file.value());
    let decisions = read("trust.json").unwrap_or_default();
    let decided = paths::real(cwd).ancestors().find_map(|folder| decisions[folder.to_str()?].as_bool());
    decided.unwrap_or_else(|| read(SETTINGS).is_ok_and(|settings| settings["defaultProjectTrust"] == "always"))
}

/// Under an old Node, npm installs a pi that lacks events which we need.
fn outdated_release() -> Option<Diagnosis> {
    let mut pi = Command::new(which::which("pi").ok()?);
    let answer = process::run(pi.arg("--version").env("PI_OFFLINE", "1"), "", Instant::now() + ANSWER_TIME).ok()?;
    let version = [answer.stdout, answer.stderr].concat();
    let remedy = "install it again under Node 22.19 or later";
    version.starts_with("0.").then(|| Diagnosis::Fault(format!("pi {} is too old; {remedy}", version.trim())))
}

impl Installer for PiSetup {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn title(&self) -> &'static str {
        "pi"
    }

    /// pi reads that of the folder in which it starts, and no parent's.
    fn folder(&self, level: SetupLevel) -> Result<PathBuf> {
        match level {
            SetupLevel::Project(cwd) => Ok(cwd.join(".pi")),
            SetupLevel::User => home().ok_or_else(no_home),
        }
    }

    fn settings_files(&self, level: SetupLevel) -> Result<Vec<PathBuf>> {
        Ok(vec![self.folder(level)?.join(SETTINGS)])
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        [SetupLevel::User, SetupLevel::Project(cwd)]
            .into_iter()
            .flat_map(|level| self.settings_files(level))
            .flatten()
            .collect()
    }

    fn is_set_up_in(&self, file: &HostSettings) -> bool {
        !entries_in(file).is_empty()
    }

    fn add_to(&self, files: Vec<HostSettings>, _: SetupLevel, _: &Settings) -> Result<Vec<Edited>> {
        for file in files.iter().filter(|file| !self.is_set_up_in(file)) {
            file.append_to(LIST, &entry().into())?;
        }
        Ok(files.into_iter().map(|file| Edited { file, notes: Vec::new() }).collect())
    }

    fn remove_from(&self, file: &HostSettings) {
        entries_in(file).into_iter().for_each(CstNode::remove);
        file.remove_if_empty(LIST);
    }

    fn install_files(&self, _: SetupLevel) -> Result<Vec<String>> {
        COPY.install().map(|()| Vec::new())
    }

    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf> {
        skills::shared_folder(level)
    }

    fn obstacles(&self, cwd: &Path) -> Vec<Diagnosis> {
        let mut files = HostSettings::open_readable(&self.files_read_from(cwd));
        files.retain(|file| self.is_set_up_in(file));
        let dropped = |file: &HostSettings| {
            Some(format!("pi drops all of {}: {}", file.path.display(), file.fault_as_plain_json()?.one_line()))
        };
        let mut causes: Vec<String> = files.iter().filter_map(dropped).collect();
        if !trusts(cwd) && !files.iter().any(|file| setup::is_users_own(self, &file.path)) {
            causes.push(
                "pi skips the extensions of a project that you have not trusted; start it here and trust it".into(),
            );
        }
        causes.into_iter().map(Diagnosis::Fault).collect()
    }

    fn examine(&self, checkup: &Checkup) -> Vec<Diagnosis> {
        let mut lines = Vec::from_iter(outdated_release());
        let folder = installed::under_home(&COPY.under_home()).unwrap_or_default();
        lines.push(if !folder.join(COPY.script_name).exists() || COPY.is_outdated(&folder) {
            Diagnosis::Fault(format!("{} is missing, or is another build's; run `comment-judge init pi`", entry()))
        } else if local_copy::has_another_addon(&folder) {
            Diagnosis::Warning("running `comment-judge init pi` again would have pi run this build".to_owned())
        } else {
            Diagnosis::Ok(format!("its settings name {}", entry()))
        });
        let settings = &checkup.project.settings;
        if settings.backend.is_none() {
            lines.push(models::examine_named(ModelKey::Pi, settings.models.of(ModelKey::Pi), None));
        }
        lines
    }
}
