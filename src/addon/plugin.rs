//! What `plugin.js` calls for each of opencode's hooks. Only the fields named here are read from opencode's objects.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use napi_derive::napi;
use serde_json::{Map, Value};

use super::callback::{Callback, Function, SdkRequest};
use super::off_loop;
use crate::agent::{SlashCommand, Tool};
use crate::gate;
use crate::hosts::opencode::v1::{self, Version1};
use crate::hosts::opencode::v2::{self, Version2};
use crate::hosts::opencode::{ModelName, NAME, ProjectPlugin, options_as_overrides};

/// A tool call, under opencode 2's names.
#[napi(object)]
pub struct ToolEvent {
    #[napi(js_name = "sessionID")]
    pub session: String,
    pub id: Option<String>,
    pub tool: String,
    #[napi(ts_type = "object")]
    pub input: Option<Value>,
    /// Only after the tool has run, and only in opencode 2.
    pub status: Option<String>,
}

#[napi(object)]
pub struct ToolDecision {
    /// The call's new arguments.
    #[napi(ts_type = "object")]
    pub input: Option<Value>,
    /// The message with which to refuse it.
    pub reject: Option<String>,
}

#[napi(object)]
pub struct ModelReference {
    #[napi(js_name = "providerID")]
    pub provider: String,
    /// opencode 1's name for `id`.
    #[napi(js_name = "modelID")]
    pub model_id: Option<String>,
    pub id: Option<String>,
}

#[napi(object)]
pub struct MessagePart {
    pub id: Option<String>,
    #[napi(js_name = "type")]
    pub kind: String,
    pub text: Option<String>,
    /// Added by opencode or a plugin.
    pub synthetic: Option<bool>,
    /// For the person alone.
    pub ignored: Option<bool>,
}

#[napi(object)]
pub struct OfferedTool {
    pub name: String,
    pub description: String,
    /// A JSON Schema for each argument.
    #[napi(ts_type = "Record<string, object>")]
    pub args: Value,
}

#[napi(object)]
pub struct OfferedCommand {
    pub description: String,
    pub template: String,
}

/// The part of opencode 1's settings that we add to.
#[napi(object)]
pub struct OpencodeSettings {
    #[napi(ts_type = "Record<string, object>")]
    pub agent: Option<HashMap<String, Value>>,
    pub command: Option<HashMap<String, OfferedCommand>>,
}

#[napi]
pub struct Plugin {
    plugin: Arc<ProjectPlugin>,
    version_1: Option<Arc<Version1>>,
}

impl Plugin {
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<ProjectPlugin>) -> T + Send + 'static,
    ) -> napi::Result<T> {
        let plugin = Arc::clone(&self.plugin);
        off_loop(move || work(&plugin)).await
    }
}

#[napi]
impl Plugin {
    #[napi(factory, catch_unwind)]
    pub fn for_version1(
        #[napi(ts_arg_type = "(request: SdkRequest) => Promise<unknown>")] sdk: Function<SdkRequest>,
        directory: String,
        #[napi(ts_arg_type = "object | undefined")] options: Option<Map<String, Value>>,
    ) -> Self {
        let version = Arc::new(Version1::new(Arc::new(Callback(sdk))));
        let overrides = options_as_overrides(options.unwrap_or_default());
        let plugin = ProjectPlugin::new(version.clone(), directory.into(), overrides);
        Self { plugin: Arc::new(plugin), version_1: Some(version) }
    }

    #[napi(factory, catch_unwind)]
    pub fn for_version2(
        #[napi(ts_arg_type = "(request: SdkRequest) => Promise<unknown>")] sdk: Function<SdkRequest>,
        directory: String,
        #[napi(ts_arg_type = "object | undefined")] options: Option<Map<String, Value>>,
        is_service: bool,
    ) -> Self {
        let directory = PathBuf::from(directory);
        let mut overrides = options_as_overrides(options.unwrap_or_default());
        overrides.has_foreign_environment = is_service && !v2::service_was_started_in(&directory);
        let version = Version2 { sdk: Arc::new(Callback(sdk)), directory: directory.clone() };
        Self { plugin: Arc::new(ProjectPlugin::new(Arc::new(version), directory, overrides)), version_1: None }
    }

    /// For opencode 1: the agents and commands to add where the user has none of that name.
    #[napi(catch_unwind)]
    pub fn configure(&self, small_model: Option<String>) -> OpencodeSettings {
        if let Some(version) = &self.version_1 {
            version.set_small_model(small_model.as_deref());
        }
        OpencodeSettings { agent: Some([(NAME.to_owned(), v1::judge_agent())].into()), command: Some(self.commands()) }
    }

    #[napi(catch_unwind)]
    pub fn commands(&self) -> HashMap<String, OfferedCommand> {
        let offer = |SlashCommand { name, description, template, .. }| {
            (name.to_owned(), OfferedCommand { description: description.to_owned(), template: template.to_owned() })
        };
        gate::commands().into_iter().map(offer).collect()
    }

    /// For opencode 2. Gives the prompt to send, unless the command has been carried out.
    #[napi(catch_unwind)]
    pub async fn run_command(&self, session: String, name: String, typed: String) -> napi::Result<Option<String>> {
        self.run(move |plugin| plugin.run_command(&session, &name, &typed)).await
    }

    #[napi(catch_unwind)]
    pub fn tools(&self) -> Vec<OfferedTool> {
        let offer = |Tool { name, description, args, .. }| OfferedTool {
            name: name.into(),
            description: description.into(),
            args,
        };
        gate::tools().into_iter().map(offer).collect()
    }

    #[napi(catch_unwind)]
    pub async fn run_tool(
        &self,
        session: String,
        name: String,
        #[napi(ts_arg_type = "object")] args: Option<Value>,
    ) -> napi::Result<String> {
        Ok(self.run(move |plugin| plugin.run_tool(&session, &name, &args.unwrap_or_default())).await??)
    }

    /// The system prompt that must replace opencode's, if `session` is one of our judges.
    #[napi(catch_unwind)]
    pub fn judge_instructions(&self, session: Option<String>) -> Option<String> {
        self.plugin.judge_instructions(&session?)
    }

    /// What to add to the agent's system prompt.
    #[napi(catch_unwind)]
    pub fn briefing(&self, session: Option<String>) -> Option<String> {
        self.plugin.briefing(&session?)
    }

    /// Whether we added this for the person alone: in opencode 1 a part, by its id; in opencode 2 a message, by its text.
    #[napi(catch_unwind)]
    pub fn is_mark(&self, key: Option<String>) -> bool {
        key.is_some_and(|key| if self.version_1.is_some() { v1::messages::is_mark(&key) } else { key == v2::MARK })
    }

    #[napi(catch_unwind)]
    pub fn note_selection(&self, session: String, model: Option<ModelReference>, agent: Option<String>) {
        let model =
            model.and_then(|model| Some(ModelName { provider: model.provider, id: model.model_id.or(model.id)? }));
        self.plugin.note_selection(&session, model, agent);
    }

    /// Gives the parts that opencode 1 is to add to the message. opencode 2 has been sent them.
    #[napi(catch_unwind)]
    pub async fn prompt(&self, session: String, parts: Vec<MessagePart>) -> napi::Result<Vec<MessagePart>> {
        let is_typed =
            |part: &&MessagePart| part.kind == "text" && part.synthetic != Some(true) && part.ignored != Some(true);
        let typed =
            parts.iter().filter(is_typed).filter_map(|part| part.text.as_deref()).collect::<Vec<_>>().join("\n");
        let answer = self.run(move |plugin| plugin.prompt(&session, &typed)).await?;
        // opencode sorts a message's parts by their ids.
        let last_id = parts.last().and_then(|part| part.id.as_deref()).unwrap_or_default();
        let part = |name: &str, text, is_for_agent: bool| MessagePart {
            id: Some(format!("{last_id}_{name}")),
            kind: "text".to_owned(),
            text: Some(text),
            synthetic: is_for_agent.then_some(true),
            ignored: (!is_for_agent).then_some(true),
        };
        let note = (!answer.for_agent.is_empty()).then(|| part("note", answer.for_agent.join("\n\n"), true));
        Ok(answer.reply.map(|reply| part("reply", reply, false)).into_iter().chain(note).collect())
    }

    #[napi(catch_unwind)]
    pub async fn before(&self, event: ToolEvent) -> napi::Result<ToolDecision> {
        let (id, input) = (event.id.unwrap_or_default(), event.input.unwrap_or_default());
        Ok(match self.run(move |plugin| plugin.before(&event.session, &id, &event.tool, input)).await? {
            Ok(input) => ToolDecision { input, reject: None },
            Err(message) => ToolDecision { input: None, reject: Some(message) },
        })
    }

    /// Text to append to the tool's result.
    #[napi(catch_unwind)]
    pub async fn after(&self, event: ToolEvent) -> napi::Result<String> {
        let (id, input) = (event.id.unwrap_or_default(), event.input.unwrap_or_default());
        let has_run = event.status.is_none_or(|status| status == "completed");
        self.run(move |plugin| plugin.after(&event.session, &id, &event.tool, input, has_run)).await
    }

    #[napi(catch_unwind)]
    pub async fn finishing(&self, session: String) -> napi::Result<bool> {
        self.run(move |plugin| plugin.finishing(&session)).await
    }

    /// `detail` is the type of the event's status, or the name of its error.
    #[napi(catch_unwind)]
    pub fn event(&self, kind: String, session: Option<String>, detail: Option<String>) {
        let Some(session) = session else { return };
        let activities =
            if self.version_1.is_some() { v1::activities(&kind, detail.as_deref()) } else { v2::activities(&kind) };
        for activity in activities {
            self.plugin.observe(&session, *activity);
        }
    }

    /// For a call on which `before` threw.
    #[napi(catch_unwind)]
    pub async fn unreadable_call(&self, session: Option<String>, cause: String) -> napi::Result<ToolDecision> {
        let reject = self.run(move |plugin| plugin.unreadable_call(&session.unwrap_or_default(), &cause)).await?;
        Ok(ToolDecision { input: None, reject })
    }

    /// Tells the person that a hook broke down.
    #[napi(catch_unwind)]
    pub async fn failed(&self, session: Option<String>, cause: String) -> napi::Result<()> {
        self.run(move |plugin| plugin.failed(&session.unwrap_or_default(), &cause)).await
    }

    #[napi(catch_unwind)]
    pub async fn dispose(&self) -> napi::Result<()> {
        self.run(|plugin| plugin.dispose()).await
    }
}
