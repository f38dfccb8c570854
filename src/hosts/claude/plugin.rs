//! comment-judge as a Claude Code plugin, whose hooks run beside any that are in the settings.

use std::path::{Path, PathBuf};

use super::{PROFILE, sources};
use crate::agent::state::SessionState;
use crate::hosts::hook::{EventName, entries};
use crate::hosts::setup::{HostSettings, installed};
use crate::system::paths;

/// The name of a marketplace follows.
const ID_OPENING: &str = "comment-judge@";
const HOOKS: &str = "hooks/hooks.json";

/// The plugin's hooks, if `settings` enable it and it is installed for `cwd`.
pub fn hooks_file(cwd: &Path, settings: &[HostSettings]) -> Option<PathBuf> {
    let settings: Vec<_> = settings.iter().map(HostSettings::value).collect();
    let (_, folder) =
        sources::enabled_plugins(cwd, &settings).into_iter().find(|(id, _)| id.starts_with(ID_OPENING))?;
    Some(folder.join(HOOKS))
}

pub fn root_of(file: &Path) -> Option<PathBuf> {
    file.ancestors().nth(2).filter(|_| file.ends_with(HOOKS)).map(Path::to_owned)
}

/// Whether this is the plugin's hook, and one in the settings gets the same event. The plugin does all the reading,
/// so that an edit costs nothing more without it.
pub fn leaves_to_settings(event: EventName, state: &SessionState) -> bool {
    if paths::variable("CLAUDE_PLUGIN_ROOT").is_none() {
        if matches!(event, EventName::Start | EventName::Prompt) {
            let _ = state.update(|session| session.settings_hooks_run = true);
        }
        return false;
    }
    // Claude Code may not have loaded a file that looks right, so its hooks must have been seen to run.
    let do_run = match event {
        EventName::Start => installed::executable().is_ok_and(|executable| executable.exists()),
        _ => state.read().settings_hooks_run,
    };
    do_run && paths::variable("CLAUDE_PROJECT_DIR").is_some_and(|folder| settings_cover(event, Path::new(&folder)))
}

fn settings_cover(event: EventName, started_in: &Path) -> bool {
    let hooks = entries::find_for(PROFILE.spelling(event), &sources::loaded(&sources::files_read_from(started_in)));
    entries::unseen_tools(PROFILE.writing_tools, &hooks).is_empty()
}
