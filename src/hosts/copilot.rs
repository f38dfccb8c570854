//! GitHub Copilot CLI. Its hooks are not told the session's provider, so the built-in judge is its default.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hook::transcript::wait_until;
use super::hook::{Codec, EventName, Fields, HookFile, HookHost, HookInput, HookReply, HostProfile, WindowsShell};
use super::setup::{Diagnosis, HostSettings};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::state::SessionState;
use crate::agent::{Abilities, Speaker, ToolCall};
use crate::system::paths;

const PROFILE: HostProfile = HostProfile {
    title: "Copilot CLI",
    abilities: Abilities { name: "copilot", hears_before_call: true, ..Abilities::BASELINE },
    tools: Toolset {
        arguments: ArgumentNames {
            path: "path",
            content: "file_text",
            old: "old_str",
            new: "new_str",
            ..Toolset::BASELINE.arguments
        },
        // It calls its shell `Bash` on Windows too, where it is PowerShell.
        usual_names: &[("agent", "task"), ("bash", if cfg!(windows) { "powershell" } else { "bash" })],
        look_up: "askuserquestion read_bash list_bash read_agent list_agents sql session_store_sql lsp report_intent",
        change_nothing: "write_agent fetch_copilot_cli_documentation",
        ..Toolset::BASELINE
    },
    read_transcript_entry,
    ..HostProfile::BASELINE
};

pub struct Copilot;

fn home() -> Option<PathBuf> {
    paths::variable("COPILOT_HOME").map(PathBuf::from).or_else(|| Some(paths::home()?.join(".copilot")))
}

fn read_transcript_entry(entry: &Value) -> Option<(Speaker, String)> {
    let speaker = match entry["type"].as_str()? {
        _ if entry["agentId"].is_string() => return None,
        "user.message" if entry["data"]["source"].is_string() => Speaker::Host,
        "user.message" => Speaker::User,
        "assistant.message" => Speaker::Agent,
        _ => return None,
    };
    Some((speaker, entry["data"]["content"].as_str()?.to_owned()))
}

/// In a terminal, a skill's whole text stands in place of the command that the person typed.
fn typed_command(prompt: &str) -> Option<String> {
    let (command, skill) = prompt.strip_prefix("The user explicitly invoked the \"")?.split_once('"')?;
    let arguments = skill.rsplit_once("\nARGUMENTS: ").map_or("", |(_, arguments)| arguments);
    Some(format!("{command} {}", arguments.trim_end().trim_end_matches("</skill-context>").trim_end()))
}

impl Codec for Copilot {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    /// VS Code reads the same folders, with tools and answers of its own.
    fn is_another_hosts_event(&self, fields: &Fields) -> bool {
        paths::variable("COPILOT_CLI").is_none() && fields.contains_key("transcript_path")
    }

    fn decode(&self, fields: &mut Fields) {
        if let Some(root) = fields.remove("parent_agent_id") {
            fields.insert("session_id".into(), root);
        }
        let session = fields.get("session_id").and_then(Value::as_str).unwrap_or_default();
        let transcript = home().map(|home| home.join("session-state").join(session).join("events.jsonl"));
        fields.entry("transcript_path").or_insert(transcript.as_deref().and_then(Path::to_str).into());
        if let Some(command) = fields.get("prompt").and_then(Value::as_str).and_then(typed_command) {
            fields.insert("prompt".into(), command.into());
        }
        match fields.get_mut("tool_input") {
            Some(patch) if patch.as_str().is_some_and(|text| text.contains("*** Begin Patch")) => {
                *patch = json!({PROFILE.tools.arguments.patch: patch});
                fields.insert("tool_name".into(), "apply_patch".into());
            }
            Some(call) if call["mode"] == "async" => call["detach"] = true.into(),
            _ => {}
        }
    }

    /// It never gets an `allow`, which would skip its approval. It shows the person only lines of progress.
    fn encode(&self, event: EventName, mut reply: HookReply) -> String {
        let (for_agent, for_person) = (reply.for_agent.take(), reply.for_person.take());
        let mut json = reply.into_json(&PROFILE, event);
        if let Some(text) = for_agent {
            json["additionalContext"] = text.into();
        }
        let progress = for_person.map(|message| json!({"type": "progress", "message": message}));
        Vec::from_iter(progress.into_iter().chain([json]).map(|line| line.to_string())).join("\n")
    }

    /// Its hooks get no id, so the call is known by its arguments.
    fn catch_up(&self, input: &HookInput, call: &ToolCall) {
        let texts = call.input.as_object().into_iter().flat_map(|all| all.values()).filter(|one| one.is_string());
        let parts =
            Vec::from_iter([&json!("hook.start"), &json!("preToolUse")].into_iter().chain(texts).map(Value::to_string));
        let opens_this_hook = |line: &str| parts.iter().all(|part| line.contains(part));
        wait_until(input.transcript_path.as_deref(), |tail| tail.lines().last().is_some_and(opens_this_hook));
    }

    /// It runs the hooks of every file, and the user's whether or not it trusts the project.
    fn is_answered_elsewhere(&self, name: EventName, _: &HookInput, _: &SessionState) -> bool {
        let is_of_project = |folder: String| Path::new(&folder).ends_with(self.file().folder);
        paths::variable("COPILOT_HOOK_DIR").is_some_and(is_of_project)
            && self.is_set_up_for_user(PROFILE.spelling(name))
    }
}

impl HookHost for Copilot {
    fn file(&self) -> &'static HookFile {
        &HookFile {
            folder: ".github/hooks",
            name: "comment-judge.json",
            has_groups: false,
            command_field: "bash",
            on_windows: WindowsShell::PowerShellFrom("powershell"),
            timeout_field: "timeoutSec",
            blocks_on_crash: true,
            remark: Some(HookFile::FIXES_AFTER_WRITE),
            ..HookFile::BASELINE
        }
    }

    fn home(&self) -> Option<PathBuf> {
        Some(home()?.join("hooks"))
    }

    fn obstacles(&self, cwd: &Path, _: &[HostSettings]) -> Vec<Diagnosis> {
        let own = ["config.json", "settings.json"].map(|name| home().unwrap_or_default().join(name));
        let projects = ["settings.json", "settings.local.json"].map(|name| format!(".github/copilot/{name}"));
        let projects = projects.map(|path| paths::project_root(cwd).join(path));
        let mut causes = Vec::new();
        for file in HostSettings::open_readable(&[&own[..], &projects].concat()) {
            if file.value()["disableAllHooks"] == true {
                causes.push(format!("`disableAllHooks` in {} turns every hook off; take it out", file.path.display()));
            }
        }
        let trusts = |file: &HostSettings| {
            let (settings, here) = (file.value(), paths::real(cwd));
            let mut folders = settings["trustedFolders"].as_array().into_iter().flatten().filter_map(Value::as_str);
            folders.any(|folder| here.starts_with(paths::real(Path::new(folder))))
        };
        let is_trusted = HostSettings::open_readable(&own).iter().any(trusts)
            || paths::variable("COPILOT_ALLOW_ALL").is_some_and(|value| value == "true");
        if !is_trusted && !self.is_set_up_for_user(PROFILE.before_edits()) {
            let remedy = "start it here and have it remember that you trust the folder";
            causes.push(format!("Copilot CLI skips the hooks of a folder that you have not trusted; {remedy}"));
        }
        causes.into_iter().map(Diagnosis::Fault).collect()
    }
}
