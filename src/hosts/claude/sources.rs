//! Where Claude Code takes its settings and hooks from.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::hosts::hook::other_hooks::{self, HookSource};
use crate::hosts::setup::{HostSettings, without_repeats};
use crate::project::git::checkout;
use crate::system::command_line::CommandLine;
use crate::system::paths;

pub const SHARED: &str = ".claude/settings.json";
pub const PERSONAL: &str = ".claude/settings.local.json";
pub const MANAGED: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

pub fn home() -> Option<PathBuf> {
    paths::variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(paths::home()?.join(".claude")))
}

/// The Claude Code that started this process.
pub fn running_claude() -> Option<CommandLine> {
    let process_id: u32 = paths::variable("CLAUDE_PID")?.parse().ok()?;
    CommandLine::of_ancestors().into_iter().find(|line| line.process_id == process_id)
}

/// The folder in which the session was started, which it may since have left for `cwd`.
pub fn started_in(cwd: &Path) -> PathBuf {
    paths::variable("CLAUDE_PROJECT_DIR").map_or(cwd.to_owned(), PathBuf::from)
}

/// Claude Code reads this file in every folder and worktree of the project.
pub fn personal_file(cwd: &Path) -> PathBuf {
    checkout::main_checkout(&paths::project_root(cwd)).join(PERSONAL)
}

/// The files that it reads when started in `cwd`, each under its name in `--setting-sources`.
fn named_files(cwd: Option<&Path>) -> Vec<(&'static str, PathBuf)> {
    let users = home().map(|folder| ("user", folder.join("settings.json")));
    let projects =
        |cwd: &Path| [("project", cwd.join(SHARED)), ("local", cwd.join(PERSONAL)), ("local", personal_file(cwd))];
    users.into_iter().chain(cwd.into_iter().flat_map(projects)).collect()
}

pub fn files_read_from(cwd: &Path) -> Vec<PathBuf> {
    without_repeats(named_files(Some(cwd)).into_iter().map(|(_, path)| path))
}

/// Those of `paths` that Claude Code does not drop.
pub fn loaded(paths: &[PathBuf]) -> Vec<HostSettings> {
    HostSettings::open_readable(paths).into_iter().filter(|file| file.fault_as_plain_json().is_none()).collect()
}

/// The user's and the project's settings, as `claude`'s flags choose them. A later one beats an earlier one.
pub fn in_force(project: Option<&Path>, claude: Option<&CommandLine>) -> Vec<HookSource> {
    let flag = |name: &str| claude?.values(&[name]).pop();
    let is_loaded = |source: &str| flag("--setting-sources").is_none_or(|chosen| chosen.contains(source));
    let files = named_files(project).into_iter().filter(|(source, _)| is_loaded(source));
    let given = flag("--settings").and_then(|given| match serde_json::from_str(given) {
        Ok(settings @ Value::Object(_)) => Some(("--settings".into(), settings)),
        _ => other_hooks::read(project.unwrap_or(Path::new(".")).join(given)),
    });
    files.filter_map(|(_, path)| other_hooks::read(path)).chain(given).collect()
}

/// The settings in force, and after them an organisation's.
pub fn with_managed(cwd: &Path, claude: Option<&CommandLine>) -> Vec<HookSource> {
    let drop_ins = Path::new(MANAGED).with_extension("d").read_dir().into_iter().flatten().flatten();
    let fetched = home().map(|home| home.join("remote-settings.json"));
    let managed = [MANAGED.into()].into_iter().chain(drop_ins.map(|entry| entry.path())).chain(fetched);
    in_force(Some(cwd), claude).into_iter().chain(managed.filter_map(other_hooks::read)).collect()
}

/// Every settings file and plugin from which a session that was started in `cwd` may have hooks.
pub fn hook_sources(cwd: &Path) -> Vec<HookSource> {
    let claude = running_claude();
    let mut sources = with_managed(cwd, claude.as_ref());
    let settings: Vec<Value> = sources.iter().map(|(_, settings)| settings.clone()).collect();
    let plugins = enabled_plugins(cwd, &settings);
    sources.extend(plugins.iter().filter_map(|(id, _)| marketplace_entry(id)));
    let given = claude.iter().flat_map(|line| line.values(&["--plugin-dir"])).map(|folder| cwd.join(folder));
    for folder in plugins.into_iter().map(|(_, folder)| folder).chain(given) {
        sources.extend(other_hooks::of_plugin(&folder, ".claude-plugin"));
    }
    sources
}

/// The id and folder of each plugin that `settings` enable and that is installed for `cwd`.
pub fn enabled_plugins(cwd: &Path, settings: &[Value]) -> Vec<(String, PathBuf)> {
    let is_enabled = |id: &str| settings.iter().rev().find_map(|settings| settings["enabledPlugins"][id].as_bool());
    let main_checkout = checkout::main_checkout(&paths::project_root(cwd));
    let is_for_here = |install: &&Value| {
        install["projectPath"].as_str().is_none_or(|path| cwd.starts_with(path) || main_checkout == Path::new(path))
    };
    let register = plugin_register("installed_plugins.json").unwrap_or_default();
    let installed = register["plugins"].as_object().into_iter().flatten();
    let folder =
        |installs: &Value| Some(installs.as_array()?.iter().find(is_for_here)?["installPath"].as_str()?.into());
    let enabled = installed.filter(|(id, _)| is_enabled(id) == Some(true));
    enabled.filter_map(|(id, installs)| Some((id.clone(), folder(installs)?))).collect()
}

fn plugin_register(name: &str) -> Option<Value> {
    Some(other_hooks::read(home()?.join("plugins").join(name))?.1)
}

/// A marketplace can give a plugin hooks that are in none of its files.
fn marketplace_entry(id: &str) -> Option<HookSource> {
    let (name, marketplace) = id.rsplit_once('@')?;
    let folder = PathBuf::from(plugin_register("known_marketplaces.json")?[marketplace]["installLocation"].as_str()?);
    let (path, listing) = other_hooks::read(folder.join(".claude-plugin/marketplace.json"))?;
    Some((path, listing["plugins"].as_array()?.iter().find(|entry| entry["name"] == name)?.clone()))
}
