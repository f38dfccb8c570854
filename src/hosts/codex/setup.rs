//! Where Codex keeps its settings, and how `doctor` tries it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Codex, route, trust};
use crate::hosts::hook::other_hooks::{self, HookSource};
use crate::hosts::hook::{HookFile, HookHost, WindowsShell};
use crate::hosts::setup::{Diagnosis, HostSettings, folders_down_to, models, without_repeats};
use crate::project::git::checkout;
use crate::project::settings::{ModelKey, Settings};
use crate::system::command_line::CommandLine;
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::text::decode::Encoding;

const FOLDER: &str = ".codex";
const HOOKS: &str = ".codex/hooks.json";
const SYSTEM_FILES: [&str; 4] = ["hooks.json", "config.toml", "managed_config.toml", "requirements.toml"];

/// In a linked worktree, Codex takes a folder's hooks from the same place in the main checkout.
fn hooks_file_for(folder: &Path) -> PathBuf {
    let root = paths::project_root(folder);
    checkout::main_checkout(&root).join(folder.strip_prefix(&root).unwrap_or(folder)).join(HOOKS)
}

/// Hooks can also stand in any `config.toml`, in `-c`, and in a plugin.
pub fn hook_sources(cwd: &Path) -> Vec<HookSource> {
    let ancestors = CommandLine::of_ancestors();
    let flag = |names| route::codex_among(&ancestors).map(|line| line.values(names)).unwrap_or_default();
    let home = super::home().unwrap_or_default();
    let mut files = Codex.files_read_from(cwd);
    let configs: Vec<PathBuf> = files.iter().map(|hooks| hooks.with_file_name("config.toml")).collect();
    files.extend(configs);
    files.extend(folders_down_to(cwd).iter().map(|folder| folder.join(FOLDER).join("config.toml")));
    files.extend(SYSTEM_FILES.map(|name| Path::new("/etc/codex").join(name)));
    files.extend(flag(&["-p", "--profile"]).iter().map(|profile| home.join(format!("{profile}.config.toml"))));
    let mut sources: Vec<HookSource> = without_repeats(files).into_iter().filter_map(other_hooks::read).collect();
    let given = flag(&["-c", "--config"]).into_iter().filter_map(|setting| toml::from_str(setting).ok());
    sources.extend(given.map(|settings| ("-c".into(), settings)));

    let plugins = sources.iter().filter_map(|(_, settings)| settings["plugins"].as_object()).flatten();
    let enabled = plugins.filter(|(_, plugin)| plugin["enabled"] != false).filter_map(|(id, _)| id.rsplit_once('@'));
    let cached = enabled.map(|(name, marketplace)| home.join("plugins/cache").join(marketplace).join(name));
    let versions: Vec<_> = cached.flat_map(|folder| folder.read_dir()).flatten().flatten().collect();
    for version in versions {
        for manifest_folder in [".codex-plugin", ".claude-plugin"] {
            sources.extend(other_hooks::of_plugin(&version.path(), manifest_folder));
        }
    }
    sources
}

impl HookHost for Codex {
    fn file(&self) -> &'static HookFile {
        &HookFile { folder: FOLDER, on_windows: WindowsShell::PowerShellFrom("commandWindows"), ..HookFile::BASELINE }
    }

    fn home(&self) -> Option<PathBuf> {
        super::home()
    }

    fn project_files(&self, cwd: &Path) -> Vec<PathBuf> {
        let own = paths::project_root(cwd).join(HOOKS);
        folders_down_to(cwd).into_iter().map(hooks_file_for).chain([own]).collect()
    }

    fn file_for(&self, cwd: &Path) -> PathBuf {
        hooks_file_for(&paths::project_root(cwd))
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        let with_settings = folders_down_to(cwd).into_iter().filter(|folder| folder.join(FOLDER).is_dir());
        without_repeats(self.users_file().into_iter().chain(with_settings.map(hooks_file_for)))
    }

    /// A linked worktree needs the folder, though its hooks come from the main checkout.
    fn prepare_project(&self, cwd: &Path) -> Result<()> {
        let folder = paths::project_root(cwd).join(FOLDER);
        std::fs::create_dir_all(&folder).map_err(|error| Failure::file("create", &folder, error))
    }

    fn refusal(&self, file: &HostSettings) -> Option<Failure> {
        let is_marked = file.encoding() != Encoding::Utf8;
        let marked =
            is_marked.then(|| Failure::new("it is not plain UTF-8").help("save it as UTF-8 without a byte order mark"));
        marked.or_else(|| file.fault_as_plain_json())
    }

    fn obstacles(&self, cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis> {
        trust::obstacles(cwd, loaded)
    }

    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value) {
        let added = text.trim_end().replace('\n', "\n+");
        let patch = format!("*** Begin Patch\n*** Add File: {}\n+{added}\n*** End Patch", path.display());
        ("apply_patch", json!({"command": patch}))
    }

    fn examine_model(&self, _: &[HostSettings], settings: &Settings) -> Option<Diagnosis> {
        let own = super::model::configured_model();
        models::examine_backend(ModelKey::Codex, super::PROFILE.title, own.as_deref(), false, settings)
    }
}
