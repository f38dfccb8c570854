//! What `plugin.js` calls for each of opencode's hooks. Only the fields named here are read from opencode's objects.

use std::path::PathBuf;
use std::sync::Arc;

use napi_derive::napi;
use serde_json::{Map, Value, json};

use super::callback::{Callback, Function};
use super::off_loop;
use crate::agent::{SlashCommand, Tool};
use crate::gate;
use crate::hosts::opencode::v1::{self, Version1};
use crate::hosts::opencode::v2::{self, Version2};
use crate::hosts::opencode::{self, ModelName, options_as_overrides};

#[napi(object)]
pub struct ToolEvent {
    pub session: String,
    pub id: Option<String>,
    pub tool: String,
    pub input: Option<Value>,
    /// Only after the tool has run, and only in opencode 2.
    pub status: Option<String>,
}

#[napi(object)]
pub struct ToolDecision {
    /// The call's new arguments.
    pub input: Option<Value>,
    /// The message with which to refuse it.
    pub reject: Option<String>,
}

#[napi(object)]
pub struct ModelReference {
    #[napi(js_name = "providerID")]
    pub provider: String,
    /// opencode 1 calls it `modelID`.
    #[napi(js_name = "modelID")]
    pub model_id: Option<String>,
    pub id: Option<String>,
}

#[napi(object)]
pub struct MessagePart {
    #[napi(js_name = "type")]
    pub kind: String,
    pub text: Option<String>,
    pub synthetic: Option<bool>,
    pub ignored: Option<bool>,
}

#[napi(object)]
pub struct OfferedTool {
    pub name: String,
    pub description: String,
    /// A JSON Schema for each argument.
    pub args: Value,
}

#[napi(object)]
pub struct OfferedCommand {
    pub name: String,
    pub description: String,
    pub template: String,
    pub needs_agent: bool,
}

#[napi(object)]
pub struct PromptAnswer {
    /// Text to add for the agent.
    pub note: String,
    /// Text to show the person alone.
    pub reply: Option<String>,
}

#[napi]
pub struct Plugin {
    plugin: Arc<opencode::Plugin>,
    version_1: Option<Arc<Version1>>,
}

impl Plugin {
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<opencode::Plugin>) -> T + Send + 'static,
    ) -> napi::Result<T> {
        let plugin = Arc::clone(&self.plugin);
        off_loop(move || work(&plugin)).await
    }
}

#[napi]
impl Plugin {
    #[napi(factory, catch_unwind)]
    pub fn for_version1(sdk: Function, directory: String, options: Option<Map<String, Value>>) -> Self {
        let version = Arc::new(Version1::new(Arc::new(Callback(sdk))));
        let overrides = options_as_overrides(options.unwrap_or_default());
        let plugin = opencode::Plugin::new(version.clone(), directory.into(), overrides);
        Self { plugin: Arc::new(plugin), version_1: Some(version) }
    }

    #[napi(factory, catch_unwind)]
    pub fn for_version2(
        sdk: Function,
        directory: String,
        options: Option<Map<String, Value>>,
        is_service: bool,
    ) -> Self {
        let directory = PathBuf::from(directory);
        let mut overrides = options_as_overrides(options.unwrap_or_default());
        overrides.has_foreign_environment = is_service && !v2::service_was_started_in(&directory);
        let version = Version2 { sdk: Arc::new(Callback(sdk)), directory: directory.clone() };
        Self { plugin: Arc::new(opencode::Plugin::new(Arc::new(version), directory, overrides)), version_1: None }
    }

    /// For opencode 1: the agents and commands to add where the user has none of that name.
    #[napi(catch_unwind)]
    pub fn configure(&self, small_model: Option<String>) -> Value {
        if let Some(version) = &self.version_1 {
            version.set_small_model(small_model.as_deref());
        }
        let commands = gate::commands().into_iter().map(|command| {
            (command.name.to_owned(), json!({"description": command.description, "template": command.template}))
        });
        json!({"agent": v1::agents(), "command": commands.collect::<Map<_, _>>()})
    }

    #[napi(catch_unwind)]
    pub fn commands(&self) -> Vec<OfferedCommand> {
        let offer = |command: SlashCommand| OfferedCommand {
            name: command.name.to_owned(),
            description: command.description.to_owned(),
            template: command.template.to_owned(),
            needs_agent: command.needs_agent,
        };
        gate::commands().into_iter().map(offer).collect()
    }

    #[napi(catch_unwind)]
    pub fn tools(&self) -> Vec<OfferedTool> {
        let offer = |tool: Tool| OfferedTool {
            name: tool.name.to_owned(),
            description: tool.description.to_owned(),
            args: tool.args,
        };
        gate::tools().into_iter().map(offer).collect()
    }

    #[napi(catch_unwind)]
    pub async fn run_tool(&self, session: String, name: String, args: Option<Value>) -> napi::Result<String> {
        Ok(self.run(move |plugin| plugin.run_tool(&session, &name, &args.unwrap_or_default())).await??)
    }

    #[napi(catch_unwind)]
    pub fn judge_instructions(&self, session: String) -> Option<String> {
        self.plugin.judge_instructions(&session)
    }

    #[napi(catch_unwind)]
    pub fn briefing(&self, session: String) -> Option<String> {
        self.plugin.briefing(&session)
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

    #[napi(catch_unwind)]
    pub async fn prompt(&self, session: String, parts: Vec<MessagePart>) -> napi::Result<PromptAnswer> {
        let read = |part: MessagePart| v1::messages::Part {
            kind: part.kind,
            text: part.text.unwrap_or_default(),
            synthetic: part.synthetic == Some(true),
            ignored: part.ignored == Some(true),
        };
        let typed = v1::messages::text_of(&parts.into_iter().map(read).collect::<Vec<_>>(), false);
        let answer = self.run(move |plugin| plugin.prompt(&session, &typed)).await?;
        Ok(PromptAnswer { note: answer.for_agent.join("\n\n"), reply: answer.reply })
    }

    #[napi(catch_unwind)]
    pub async fn before(&self, event: ToolEvent) -> napi::Result<ToolDecision> {
        let (id, input) = (event.id.unwrap_or_default(), event.input.unwrap_or_default());
        let decided = self.run(move |plugin| plugin.before(&event.session, &id, &event.tool, input)).await?;
        Ok(match decided {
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
        let line = format!("a call was left unchecked: {cause}");
        self.run(move |plugin| plugin.warn(&session.unwrap_or_default(), &line)).await
    }

    #[napi(catch_unwind)]
    pub async fn dispose(&self) -> napi::Result<()> {
        self.run(|plugin| plugin.dispose()).await
    }
}
