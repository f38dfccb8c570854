//! Cursor, from its published protocol.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hook::{Codec, EventName, Fields, HookFile, HookHost, HookInput, HookReply, HostProfile};
use super::setup::{Diagnosis, HostSettings};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::Abilities;
use crate::agent::state::SessionState;
use crate::models::without_nulls;
use crate::system::paths;

const PROFILE: HostProfile = HostProfile {
    title: "Cursor",
    abilities: Abilities { name: "cursor", hears_at_prompt: false, ..Abilities::BASELINE },
    events: &[
        (EventName::Before, "preToolUse"),
        (EventName::After, "postToolUse"),
        (EventName::Prompt, "beforeSubmitPrompt"),
        (EventName::Stop, "stop"),
        (EventName::Start, "sessionStart"),
        (EventName::Failed, "postToolUseFailure"),
    ],
    tools: Toolset {
        arguments: ArgumentNames { folder: "working_directory", ..Toolset::BASELINE.arguments },
        usual_names: &[("strreplace", "edit"), ("shell", if cfg!(windows) { "powershell" } else { "shell" })],
        look_up: "list readlints semanticsearch askquestion",
        ..Toolset::BASELINE
    },
    writing_tools: &[&["Write"], &["Shell"]],
    ignore_file: Some(".cursorignore"),
    ..HostProfile::BASELINE
};

pub struct Cursor;

impl Codec for Cursor {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn decode(&self, fields: &mut Fields) {
        if let Some(conversation) = fields.remove("conversation_id") {
            fields.insert("session_id".into(), conversation);
        }
        if let Some(root) = fields.get("workspace_roots").and_then(|roots| roots.get(0)).cloned() {
            if fields.get("cwd").and_then(Value::as_str).is_none_or(str::is_empty) {
                fields.insert("cwd".into(), root.clone());
            }
            fields.insert("workspace_cwd".into(), root);
        }
        // An MCP tool's arguments can come as text.
        if let Some(input) = fields.get_mut("tool_input")
            && let Some(arguments) = input.as_str().and_then(|text| serde_json::from_str(text).ok())
        {
            *input = arguments;
        }
        // After an interruption, no work may be handed to the agent.
        if fields.get("hook_event_name").is_some_and(|name| name == "stop")
            && fields.get("status").is_some_and(|status| status != "completed")
        {
            fields.remove("hook_event_name");
        }
    }

    /// It shows the person a message only with a denial or a blocked prompt.
    fn encode(&self, event: EventName, reply: HookReply) -> String {
        let json = match (event, reply.denial, reply.instead) {
            (_, Some(why), _) => json!({"permission": "deny", "agent_message": why, "user_message": reply.for_person}),
            (EventName::Prompt, _, shown) => json!({"continue": shown.is_none(), "user_message": shown}),
            (EventName::Stop, _, work) => json!({"followup_message": work}),
            _ => json!({"additional_context": reply.for_agent}),
        };
        without_nulls(json).to_string()
    }

    /// It runs the user's hooks in their own folder, and a project's in the project.
    fn is_answered_elsewhere(&self, name: EventName, _: &HookInput, _: &SessionState) -> bool {
        let is_project = |here: PathBuf| self.file_for(&here).exists() && Some(here) != paths::home();
        std::env::current_dir().is_ok_and(is_project) && self.is_set_up_for_user(PROFILE.spelling(name))
    }
}

impl HookHost for Cursor {
    fn file(&self) -> &'static HookFile {
        &HookFile {
            folder: ".cursor",
            has_groups: false,
            remark: Some(HookFile::FIXES_AFTER_WRITE),
            ..HookFile::BASELINE
        }
    }

    fn home(&self) -> Option<PathBuf> {
        Some(paths::home()?.join(self.file().folder))
    }

    /// It reads that of the folder that is open.
    fn file_for(&self, cwd: &Path) -> PathBuf {
        self.file().path_in(cwd)
    }

    fn obstacles(&self, _: &Path, _: &[HostSettings]) -> Vec<Diagnosis> {
        let caveat = "our hooks follow Cursor's published protocol, and have never been run in Cursor itself; it runs a project's only if you trust the workspace, which we cannot see";
        vec![Diagnosis::Warning(caveat.to_owned())]
    }
}
