//! All that is particular to a host. No code outside this folder asks which one it runs in.

pub mod claude;
pub mod codex;
pub mod hook;
pub mod opencode;
pub mod setup;
mod tools;

use std::sync::Arc;

use self::hook::HookHost;
use self::setup::Installer;
use crate::analysis::edit::Matching;
use crate::judge::Judge;
use crate::judge::model::Model;
use crate::judge::model::openai::OpenAi;
use crate::system::failure::{Failure, Result};
use crate::system::settings::{Backend, Settings};

/// Every host that `init` and `doctor` know.
pub const ALL: [&dyn Installer; 3] = [&opencode::Opencode, &hook::Hooks(&claude::Claude), &hook::Hooks(&codex::Codex)];

/// The hosts that run `comment-judge hook <name>`.
pub const WITH_HOOKS: [&dyn HookHost; 2] = [&claude::Claude, &codex::Codex];

/// The model behind the `backend` setting, or behind `default` where that is not set. `None` for the built-in judge.
pub fn model_for(default: Backend, settings: &Settings) -> Result<Option<Arc<dyn Model>>> {
    Ok(Some(match settings.backend.unwrap_or(default) {
        Backend::Builtin => return Ok(None),
        Backend::Claude => Arc::new(claude::ClaudeModel::new(settings.model.as_deref())),
        Backend::Codex => Arc::new(codex::CodexModel::new(settings.model.as_deref())),
        Backend::OpenAi => Arc::new(OpenAi::from_settings(settings)?),
    }))
}

/// Outside any host, the built-in judge unless `backend` names another.
pub fn judge_at_terminal(settings: &Settings) -> Result<Judge> {
    Ok(Judge::new(model_for(Backend::Builtin, settings)?, settings))
}

/// The readings of a patch to try, for the `host` that a caller of the JavaScript interface names.
pub fn patch_readings(host: Option<&str>) -> Result<Vec<Matching>> {
    let (codex, opencode) = (codex::TOOLS.matching, opencode::v1::TOOLS.matching);
    match host {
        None => Ok(vec![codex, opencode]),
        Some("codex" | "claude") => Ok(vec![codex]),
        Some("opencode") => Ok(vec![opencode]),
        Some(other) => Err(Failure::new(format!("`host` must be opencode or codex, not {other:?}"))),
    }
}
