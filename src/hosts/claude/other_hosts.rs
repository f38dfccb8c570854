//! Other hosts run the hooks in Claude Code's settings too. They have their own tools, answers and accounts.

use std::path::Path;

use crate::hosts::hook::Fields;
use crate::system::paths;

pub const REMARK: &str = "other hosts can run these hooks too, where they do nothing: Copilot CLI and Cursor need an `init` of their own, and Devin, Grok Build and VS Code are not supported";

/// Fields that Claude Code does not send: Cursor's, Grok Build's, and that of Copilot CLI and VS Code.
const FIELDS: [&str; 3] = ["cursor_version", "hookEventName", "timestamp"];
/// A Claude Code that was started in such a host's terminal inherits these.
const VARIABLES: [&str; 4] = ["COPILOT_CLI", "CURSOR_VERSION", "DEVIN_PROJECT_DIR", "GROK_HOOK_EVENT"];

/// Whether one of those hosts sent the event with these `fields`.
pub fn sent(fields: &Fields) -> bool {
    let text = |name: &str| fields.get(name)?.as_str();
    let is_session = |id: Option<&str>| id.is_some() && id == text("session_id");
    if is_session(paths::variable("CLAUDE_CODE_SESSION_ID").as_deref()) {
        return false;
    }
    // Versions of Claude Code without that variable show themselves by where they keep the transcript.
    let transcript = text("transcript_path").map(Path::new);
    let has_claudes_transcript = is_session(transcript.and_then(|path| path.file_stem()?.to_str()))
        && transcript.and_then(|path| path.ancestors().nth(2)).is_some_and(|folder| folder.ends_with("projects"));
    FIELDS.iter().any(|name| fields.contains_key(*name))
        || !has_claudes_transcript && VARIABLES.iter().any(|name| paths::variable(name).is_some())
}
