//! Where Claude Code keeps its settings, and how `doctor` tries it.

use std::path::{Path, PathBuf};

use super::sources::{self, MANAGED, PERSONAL, SHARED, loaded};
use super::{Claude, PROFILE, other_hosts, plugin, validation};
use crate::hosts::hook::{HookFile, HookHost, Hooks, WindowsShell, entries};
use crate::hosts::setup::{Diagnosis, HostSettings, SetupLevel, is_users_own, models};
use crate::project::settings::{ModelKey, Settings};
use crate::system::failure::Failure;
use crate::system::paths;

const VARIABLES_AGAINST_HOOKS: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

/// Each turns us off from wherever it stands: a `false` in another file does not undo it.
fn switches(files: &[HostSettings]) -> Vec<Diagnosis> {
    let managed = loaded(&[MANAGED.into()]);
    let mut causes = Vec::new();
    for file in files.iter().chain(&managed) {
        let (settings, path) = (file.value(), file.path.display());
        if settings["disableAllHooks"] == true {
            causes.push(format!("`disableAllHooks` in {path} turns every hook off; take it out"));
        }
        if settings["allowManagedHooksOnly"] == true && file.path == Path::new(MANAGED) {
            causes.push(format!("`allowManagedHooksOnly` in {path} turns our hooks off; ask your administrator"));
        }
        if settings["env"]["COMMENT_JUDGE_MODE"] == "off" {
            causes.push(format!("`env` in {path} sets COMMENT_JUDGE_MODE to off; take it out"));
        }
    }
    let set = VARIABLES_AGAINST_HOOKS.into_iter().filter(|name| paths::is_switched_on(name));
    causes.extend(set.map(|name| format!("{name} turns every hook off; unset it")));
    causes.into_iter().map(Diagnosis::Fault).collect()
}

/// A command that stands in several files is run only once.
fn judged_twice(files: &[&HostSettings]) -> Option<Diagnosis> {
    let settings = files.iter().copied().filter(|file| plugin::root_of(&file.path).is_none());
    let hooks = entries::find_for(PROFILE.before_edits(), settings);
    let warning = "our PreToolUse hooks differ, so each edit is judged twice; keep one, or give them the same command";
    hooks.iter().any(|hook| hook.command != hooks[0].command).then(|| Diagnosis::Warning(warning.to_owned()))
}

fn only_here(cwd: &Path, files: &[&HostSettings]) -> Option<Diagnosis> {
    let [only] = files else { return None };
    let note = "Claude Code reads these hooks only in this very folder; to start it in a subfolder, run `comment-judge init claude` there once";
    (only.path == cwd.join(SHARED) && !is_users_own(&Hooks(&Claude), &only.path))
        .then(|| Diagnosis::Fact(note.to_owned()))
}

impl HookHost for Claude {
    fn file(&self) -> &'static HookFile {
        &HookFile {
            folder: ".claude",
            name: "settings.json",
            on_windows: WindowsShell::GitBashElsePowerShell,
            remark: Some(other_hosts::REMARK),
            ..HookFile::BASELINE
        }
    }

    fn home(&self) -> Option<PathBuf> {
        sources::home()
    }

    fn project_files(&self, cwd: &Path) -> Vec<PathBuf> {
        let root = paths::project_root(cwd);
        vec![root.join(SHARED), root.join(PERSONAL), cwd.join(SHARED), cwd.join(PERSONAL), sources::personal_file(cwd)]
    }

    fn file_for(&self, cwd: &Path) -> PathBuf {
        sources::personal_file(cwd)
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        let mut files = sources::files_read_from(cwd);
        files.extend(plugin::hooks_file(cwd, &loaded(&files)));
        files
    }

    fn ask_about(&self, file: &HostSettings) -> Option<Failure> {
        validation::complaint(file)
    }

    fn plugin_root(&self, file: &Path) -> Option<PathBuf> {
        plugin::root_of(file)
    }

    fn obstacles(&self, cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis> {
        let holding_us: Vec<&HostSettings> = loaded.iter().filter(|file| entries::are_in(file)).collect();
        switches(loaded).into_iter().chain(judged_twice(&holding_us)).chain(only_here(cwd, &holding_us)).collect()
    }

    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf> {
        Some(level.folder(self.file().folder, self.home())?.join("skills"))
    }

    fn examine_model(&self, files: &[HostSettings], settings: &Settings) -> Option<Diagnosis> {
        let own = paths::variable("ANTHROPIC_MODEL").or_else(|| HostSettings::last_string(files, "model"));
        models::examine_backend(ModelKey::Claude, PROFILE.title, own.as_deref(), true, settings)
    }
}
