//! All that is particular to a host. No code outside this folder asks which one it runs in.

pub mod claude;
pub mod codex;
mod copilot;
mod cursor;
mod events;
mod gemini;
pub mod hook;
pub mod opencode;
pub mod pi;
pub mod setup;
mod tools;

use self::hook::{HookHost, HookInput, Hooks};
use self::setup::Installer;
use crate::edit::Matching;
use crate::models::Judge;
use crate::models::openai::OpenAi;
use crate::project::settings::{Backend, ModelKey, Settings};
use crate::system::failure::{Failure, Result};

/// Every host that `init` and `doctor` know.
pub const ALL: [&dyn Installer; 7] = [
    &opencode::Opencode,
    &Hooks(&claude::Claude),
    &Hooks(&codex::Codex),
    &Hooks(&copilot::Copilot),
    &pi::PiSetup,
    &Hooks(&gemini::Gemini),
    &Hooks(&cursor::Cursor),
];

/// The hosts that run `comment-judge hook <name>`.
pub const WITH_HOOKS: [&dyn HookHost; 5] =
    [&claude::Claude, &codex::Codex, &copilot::Copilot, &gemini::Gemini, &cursor::Cursor];

/// The judge behind the `backend` setting, or behind `default` where that is not set.
pub fn judge_for(default: Backend, settings: &Settings) -> Result<Judge> {
    judge_in_session(default, settings, None)
}

/// `event` comes from the host whose own back end is `own`. That back end must use the account of the event's session.
fn judge_in_session(own: Backend, settings: &Settings, event: Option<&HookInput>) -> Result<Judge> {
    let backend = settings.backend.unwrap_or(own);
    let session = event.filter(|_| backend == own).map(|event| event.session(settings.backend.is_some()));
    let model = |key| settings.models.of(key);
    Ok(match backend {
        Backend::Builtin => Judge::Builtin,
        Backend::Claude => Judge::asking(claude::ClaudeModel::new(model(ModelKey::Claude), session), settings),
        Backend::Codex => Judge::asking(codex::CodexModel::new(model(ModelKey::Codex), session), settings),
        Backend::Gemini => Judge::asking(gemini::GeminiModel::new(model(ModelKey::Gemini)), settings),
        Backend::OpenAi => Judge::asking(OpenAi::from_settings(settings)?, settings),
    })
}

/// Outside any host, the built-in judge unless `backend` names another.
pub fn judge_at_terminal(settings: &Settings) -> Result<Judge> {
    judge_for(Backend::Builtin, settings)
}

/// The name of a back end whose client is on this machine.
pub fn installed_backend() -> Option<&'static str> {
    ["claude", "codex", "gemini"].into_iter().find(|name| which::which(name).is_ok())
}

/// The readings of a patch to try, for the `host` that a caller of the JavaScript interface names.
pub fn patch_readings(host: Option<&str>) -> Result<Vec<Matching>> {
    let (codex, opencode) = (codex::TOOLS.matching, opencode::v1::TOOLS.matching);
    match host {
        None => Ok(vec![codex, opencode]),
        Some("codex") => Ok(vec![codex]),
        Some("opencode") => Ok(vec![opencode]),
        Some(other) => Err(Failure::new(format!("`host` must be opencode or codex, not {other:?}"))),
    }
}
