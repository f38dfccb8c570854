//! Gemini CLI. It takes seconds to start, so the built-in judge is its default.

mod model;

use std::path::{Path, PathBuf};

pub use model::GeminiModel;
use serde_json::Value;

use super::hook::{Codec, EventName, Fields, HookFile, HookHost, HookReply, HostProfile, entries};
use super::setup::{Diagnosis, HostSettings};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::{Abilities, Speaker};
use crate::system::failure::Failure;
use crate::system::paths;

const PROFILE: HostProfile = HostProfile {
    title: "Gemini CLI",
    // Of a slash command, a hook is told only the arguments.
    abilities: Abilities { name: "gemini", command_prefix: '$', ..Abilities::BASELINE },
    events: &[
        (EventName::Before, "BeforeTool"),
        (EventName::After, "AfterTool"),
        (EventName::Prompt, "BeforeAgent"),
        (EventName::Stop, "AfterAgent"),
        (EventName::Start, "SessionStart"),
    ],
    tools: Toolset {
        arguments: ArgumentNames { all: "allow_multiple", folder: "dir_path", ..Toolset::BASELINE.arguments },
        usual_names: &[
            ("write_file", "write"),
            ("replace", "edit"),
            ("run_shell_command", if cfg!(windows) { "powershell" } else { "bash" }),
            ("read_file", "read"),
            ("grep_search", "grep"),
            ("list_directory", "ls"),
            ("write_todos", "todowrite"),
            ("activate_skill", "skill"),
            ("ask_user", "question"),
            ("web_fetch", "webfetch"),
            ("google_web_search", "websearch"),
            ("invoke_agent", "task"),
        ],
        look_up: "read_many_files update_topic list_background_processes read_background_output enter_plan_mode \
            exit_plan_mode complete_task",
        ..Toolset::BASELINE
    },
    writing_tools: &[&["replace"], &["write_file"], &["run_shell_command"]],
    read_transcript_entry,
    ignore_file: Some(".geminiignore"),
    ..HostProfile::BASELINE
};

pub struct Gemini;

fn read_transcript_entry(entry: &Value) -> Option<(Speaker, String)> {
    let speaker = match entry["type"].as_str()? {
        "user" => Speaker::User,
        "gemini" => Speaker::Agent,
        _ => return None,
    };
    let Some(parts) = entry["content"].as_array() else {
        return Some((speaker, entry["content"].as_str()?.to_owned()));
    };
    Some((speaker, typed(&Vec::from_iter(parts.iter().filter_map(|part| part["text"].as_str())).join("\n"))))
}

/// It adds what hooks said to a prompt, and then the files that the prompt mentions.
fn typed(prompt: &str) -> String {
    let prompt = prompt.split_once("--- Content from referenced files ---").map_or(prompt, |(typed, _)| typed);
    let pieces = prompt
        .split("<hook_context>")
        .map(|piece| piece.split_once("</hook_context>").map_or(piece, |(_, after)| after));
    String::from_iter(pieces).trim().to_owned()
}

impl Codec for Gemini {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn decode(&self, fields: &mut Fields) {
        if let Some(Value::String(prompt)) = fields.get_mut("prompt") {
            *prompt = typed(prompt);
        }
        let has_failed = fields.get("tool_response").is_some_and(|response| !response["error"].is_null());
        fields.insert("has_failed".into(), has_failed.into());
    }

    fn encode(&self, event: EventName, reply: HookReply) -> String {
        let instead = reply.denial.or(reply.instead);
        HookReply { denial: None, instead, ..reply }.into_json(&PROFILE, event).to_string()
    }
}

impl HookHost for Gemini {
    fn file(&self) -> &'static HookFile {
        &HookFile {
            folder: ".gemini",
            name: "settings.json",
            timeout_units_per_second: 1000,
            needs_name: true,
            remark: Some(HookFile::FIXES_AFTER_WRITE),
            ..HookFile::BASELINE
        }
    }

    fn home(&self) -> Option<PathBuf> {
        Some(paths::variable("GEMINI_CLI_HOME").map(PathBuf::from).or_else(paths::home)?.join(self.file().folder))
    }

    /// It reads that of the folder in which it starts, and no parent's.
    fn file_for(&self, cwd: &Path) -> PathBuf {
        self.file().path_in(cwd)
    }

    /// It takes comments, but no trailing comma, and does not start where a file is wrong.
    fn refusal(&self, _: &HostSettings) -> Option<Failure> {
        None
    }

    fn obstacles(&self, cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis> {
        let hooks = entries::find_for(PROFILE.before_edits(), loaded);
        let is_ours = |name: &Value| hooks.iter().any(|hook| *name == hook.command || *name == hook.fields["name"]);
        let mut causes = Vec::new();
        for file in loaded {
            let switches = &file.value()["hooksConfig"];
            if switches["enabled"] == false || switches["disabled"].as_array().into_iter().flatten().any(is_ours) {
                causes.push(format!("`hooksConfig` in {} turns our hooks off; take it out", file.path.display()));
            }
        }
        if !self.trusts(cwd, loaded) {
            causes.push(
                "Gemini CLI runs no hook in a folder that you have not trusted; start it here and trust it".into(),
            );
        }
        causes.into_iter().map(Diagnosis::Fault).collect()
    }
}

impl Gemini {
    /// The rule for the nearest folder decides.
    fn trusts(&self, cwd: &Path, loaded: &[HostSettings]) -> bool {
        let users = loaded.iter().find(|file| Some(&file.path) == self.users_file().as_ref());
        if users.is_some_and(|file| file.value()["security"]["folderTrust"]["enabled"] == false)
            || paths::variable("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|value| value == "true")
        {
            return true;
        }
        let listed = HostSettings::open(&self.home().unwrap_or_default().join("trustedFolders.json"));
        let listed = listed.map(|file| file.value()).unwrap_or_default();
        let covering = listed.as_object().into_iter().flatten().filter(|(folder, level)| {
            let reach = Path::new(folder).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
            reach.is_some_and(|reach| paths::real(cwd).starts_with(paths::real(reach)))
        });
        covering.max_by_key(|(folder, _)| folder.len()).is_some_and(|(_, level)| level != "DO_NOT_TRUST")
    }
}
