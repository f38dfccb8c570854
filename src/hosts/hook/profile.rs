//! The facts that differ between the hosts that send us events as JSON.

use std::path::{Path, PathBuf};

use super::input::EventName;
use super::transcript::ReadEntry;
use crate::agent::Abilities;
use crate::hosts::tools::Toolset;
use crate::project::settings::Backend;

pub struct HostProfile {
    pub title: &'static str,
    pub abilities: Abilities,
    /// The events to register, in the order in which `init` writes them, each with the host's name for it.
    pub events: &'static [(EventName, &'static str)],
    pub tools: Toolset,
    /// The tools that can write files, each with every name by which a matcher finds it. The shell is last.
    pub writing_tools: &'static [&'static [&'static str]],
    pub read_transcript_entry: ReadEntry,
    /// The back end that judges where the settings choose none. It must use the session's own account, or no model.
    pub backend: Backend,
    /// A file like `.gitignore`, at a project's top, that hides files from the agent.
    pub ignore_file: Option<&'static str>,
}

impl HostProfile {
    /// A host with Claude Code's names for its events, whose transcript we do not read.
    pub const BASELINE: Self = Self {
        title: "",
        abilities: Abilities::BASELINE,
        events: &[
            (EventName::Before, "PreToolUse"),
            (EventName::After, "PostToolUse"),
            (EventName::Prompt, "UserPromptSubmit"),
            (EventName::Stop, "Stop"),
            (EventName::Start, "SessionStart"),
            (EventName::Failed, "PostToolUseFailure"),
        ],
        tools: Toolset::BASELINE,
        writing_tools: &[&["Edit"], &["Write"], &["Bash"]],
        read_transcript_entry: |_| None,
        backend: Backend::Builtin,
        ignore_file: None,
    };

    pub fn name(&self) -> &'static str {
        self.abilities.name
    }

    pub fn spelling(&self, event: EventName) -> &'static str {
        self.events.iter().find(|(name, _)| *name == event).map_or("", |(_, spelled)| spelled)
    }

    pub fn event_spelled(&self, spelled: &str) -> Option<EventName> {
        self.events.iter().find(|(_, own)| *own == spelled).map(|(name, _)| *name)
    }

    /// The event without which no edit is judged.
    pub fn before_edits(&self) -> &'static str {
        self.spelling(EventName::Before)
    }
}

/// Where a host keeps its hooks, and how it writes one.
pub struct HookFile {
    /// In a project.
    pub folder: &'static str,
    /// In that folder, and in the user's.
    pub name: &'static str,
    /// Whether hooks stand in groups that share a matcher. Otherwise the file has a `version`, and lists them directly.
    pub has_groups: bool,
    pub command_field: &'static str,
    pub on_windows: WindowsShell,
    pub timeout_field: &'static str,
    pub timeout_units_per_second: u64,
    /// Whether the host would show the whole command of a hook that has no `name`.
    pub needs_name: bool,
    /// Whether a hook that crashes blocks the call.
    pub blocks_on_crash: bool,
    /// What `doctor` always says of this host's hooks.
    pub remark: Option<&'static str>,
}

impl HookFile {
    pub const BASELINE: Self = Self {
        folder: "",
        name: "hooks.json",
        has_groups: true,
        command_field: "command",
        on_windows: WindowsShell::PowerShell,
        timeout_field: "timeout",
        timeout_units_per_second: 1,
        needs_name: false,
        blocks_on_crash: false,
        remark: None,
    };

    pub const FIXES_AFTER_WRITE: &str =
        "comments are fixed just after each write, by the built-in judge unless you set `backend`";

    pub fn path_in(&self, project: &Path) -> PathBuf {
        project.join(self.folder).join(self.name)
    }
}

/// What runs a hook on Windows.
#[derive(Clone, Copy, PartialEq)]
pub enum WindowsShell {
    GitBashElsePowerShell,
    PowerShell,
    /// PowerShell, on a second command in this field.
    PowerShellFrom(&'static str),
}
