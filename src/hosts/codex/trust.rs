//! Codex skips, without a word, the hooks of a project that the user has not trusted, and each hook that they have not.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::route::Route;
use crate::hosts::hook::{entries, lines};
use crate::hosts::setup::{Diagnosis, HostSettings, folders_down_to};
use crate::project::git::checkout;
use crate::system::{paths, process};

const ANSWER_TIME: Duration = Duration::from_secs(20);
const TRUST_HOOKS: &str = "start Codex here, open /hooks and trust ours";

/// Codex's own account of the hooks for one folder.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Listing {
    hooks: Vec<Listed>,
    warnings: Vec<String>,
    errors: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    event_name: String,
    command: Option<String>,
    enabled: bool,
    trust_status: String,
}

impl Listed {
    fn runs(&self) -> bool {
        self.enabled && ["trusted", "managed"].contains(&self.trust_status.as_str())
    }

    fn is_before_edits(&self) -> bool {
        self.event_name.eq_ignore_ascii_case(super::PROFILE.before_edits())
    }
}

pub fn obstacles(cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis> {
    let files: Vec<&Path> = loaded
        .iter()
        .filter(|file| !entries::find_for(super::PROFILE.before_edits(), [*file]).is_empty())
        .map(|file| &*file.path)
        .collect();
    if files.is_empty() {
        return Vec::new();
    }
    let config = json!(Route::default().configs().pop());
    let Some(mut listing) = ask_codex(cwd) else {
        return vec![
            why_unloaded(cwd, &files, &config).map_or_else(|| recorded_trust(&files, &config), Diagnosis::Fault),
        ];
    };
    listing.hooks.retain(|hook| hook.command.as_deref().is_some_and(lines::is_ours));
    let is_run = |event: &str| listing.hooks.iter().any(|hook| hook.event_name == event && hook.runs());
    let skipped: Vec<&Listed> = listing.hooks.iter().filter(|hook| !is_run(&hook.event_name)).collect();
    vec![if !listing.hooks.iter().any(Listed::is_before_edits) {
        Diagnosis::Fault(why_unloaded(cwd, &files, &config).unwrap_or_else(|| in_its_own_words(&listing)))
    } else if skipped.iter().any(|hook| hook.is_before_edits()) {
        Diagnosis::Fault(format!("Codex skips our hooks, since they are new, changed or turned off; {TRUST_HOOKS}"))
    } else if !skipped.is_empty() {
        Diagnosis::Warning(format!(
            "Codex skips {} of our hooks, which are new, changed or turned off; {TRUST_HOOKS}",
            skipped.len()
        ))
    } else {
        Diagnosis::Ok("Codex lists our hooks as trusted".to_owned())
    }]
}

/// This starts no session, so nothing of the project's is run.
fn ask_codex(cwd: &Path) -> Option<Listing> {
    let client = json!({"name": "comment-judge", "version": env!("CARGO_PKG_VERSION")});
    let greeting = json!({"id": "greeting", "method": "initialize", "params": {"clientInfo": client}});
    let question = json!({"id": "hooks", "method": "hooks/list", "params": {"cwds": [cwd]}});
    let mut codex = Command::new(which::which("codex").ok()?);
    codex.args(["-c", "features.plugins=false", "app-server"]).current_dir(cwd);
    let read = |line: &str| serde_json::from_str::<Value>(line).ok().filter(|message| message["id"] == "hooks");
    let answer = process::ask(&mut codex, &format!("{greeting}\n{question}\n"), Instant::now() + ANSWER_TIME, read)?;
    Listing::deserialize(answer.pointer("/result/data/0")?).ok()
}

/// The causes that show in the user's `config.toml`.
fn why_unloaded(cwd: &Path, files: &[&Path], config: &Value) -> Option<String> {
    let home = super::home()?;
    if config["features"]["hooks"] == false {
        return Some(format!(
            "`features.hooks` in {} turns every hook off; take it out",
            home.join("config.toml").display()
        ));
    }
    let main_checkout = checkout::main_checkout(&paths::project_root(cwd));
    let mut folders = folders_down_to(cwd).into_iter().rev().chain([main_checkout.as_path()]);
    let level = folders.find_map(|folder| {
        let projects = config["projects"].as_object()?;
        projects.iter().find(|(path, _)| paths::real(Path::new(path)) == paths::real(folder))?.1["trust_level"].as_str()
    });
    (level != Some("trusted") && !files.contains(&home.join("hooks.json").as_path())).then(|| {
        format!(
            "Codex does not trust this project, so it ignores {}; start Codex here, trust the project, then open /hooks and trust ours",
            files[0].display()
        )
    })
}

fn in_its_own_words(listing: &Listing) -> String {
    let errors = listing.errors.iter().filter_map(|error| error["message"].as_str());
    match errors.chain(listing.warnings.iter().map(String::as_str)).next() {
        Some(complaint) => format!("Codex does not load our hooks; correct what it reports: {complaint}"),
        None => "Codex does not load our hooks; look for `features.hooks` in the project's and the system's config.toml, and for `allow_managed_hooks_only`".to_owned(),
    }
}

/// Where Codex cannot be asked. Its record does not show whether a hook has changed since.
fn recorded_trust(files: &[&Path], config: &Value) -> Diagnosis {
    let is_trusted = |(key, state): (&String, &Value)| {
        let is_for = |file: &&Path| key.starts_with(&format!("{}:pre_tool_use:", file.display()));
        files.iter().any(is_for) && state["trusted_hash"].is_string() && state["enabled"] != false
    };
    if config["hooks"]["state"].as_object().into_iter().flatten().any(is_trusted) {
        Diagnosis::Warning(
            "`codex` could not be asked whether it still trusts our hooks; open /hooks in it to see".to_owned(),
        )
    } else {
        Diagnosis::Fault(format!("Codex skips hooks that you have not trusted; {TRUST_HOOKS}"))
    }
}
