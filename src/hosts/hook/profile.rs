//! The facts that differ between the hosts that run hooks.

use serde::Serialize;

use super::event::EventName;
use crate::hosts::tools::Toolset;
use crate::project::settings::{Backend, ModelKey};

pub struct HostProfile {
    /// As the user types it, which is also the name of its executable.
    pub name: &'static str,
    pub title: &'static str,
    /// The file in its folder that holds hooks.
    pub settings_name: &'static str,
    /// The events to register.
    pub events: &'static [EventName],
    pub tools: &'static Toolset,
    /// The tools that can write files, each with every name by which a matcher finds it.
    pub writing_tools: &'static [&'static [&'static str]],
    /// What must come with a changed input for the host to use it.
    pub permission_to_amend: Option<Permission>,
    /// See [`crate::agent::Host::requires_reading_first`].
    pub requires_reading_first: bool,
    /// What the person types before the name of one of our commands.
    pub command_prefix: char,
    /// Whether it runs a hook's `commandWindows` in PowerShell on Windows.
    pub uses_powershell: bool,
    /// Whether it reads a skill's `agents/openai.yaml` too.
    pub reads_skill_metadata: bool,
    /// The back end that reaches this host's own model.
    pub backend: Backend,
    pub model_key: ModelKey,
    /// When no model is chosen.
    pub judges_with_small_model: bool,
    /// What `doctor` always says of this host's hooks.
    pub remark: Option<&'static str>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Deny,
}
