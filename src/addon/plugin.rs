//! What `plugin.js` calls for each of opencode's hooks.

use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::Instant;

use napi_derive::napi;
use serde_json::{Map, Value, json};

use super::callback::{Callback, Function};
use super::off_loop;
use crate::gate;
use crate::hosts::opencode::instance::{Opencode, text_of};
use crate::hosts::opencode::v1::TOOLS;
use crate::hosts::opencode::v1::model::{self as opencode, Children, Sdk};
use crate::session::{Answer, Call, Decision};
use crate::system::failure::Failure;
use crate::system::paths;
use crate::system::settings::SettingOverrides;

#[napi]
pub struct Plugin {
    opencode: Arc<Opencode>,
    swept: Arc<Once>,
}

#[napi]
impl Plugin {
    #[napi(constructor, catch_unwind)]
    pub fn new(sdk: Function, directory: String, options: Option<Map<String, Value>>) -> Self {
        let sdk: Arc<dyn Sdk> = Arc::new(Callback(sdk));
        let children = Arc::new(Children::new(Arc::clone(&sdk), &directory));
        let directory = PathBuf::from(directory);
        let overrides =
            SettingOverrides { origin: "the plugin's options".to_owned(), values: options.unwrap_or_default() };
        let root = paths::project_root(&directory);
        let opencode = Opencode {
            sdk,
            children,
            directory,
            root,
            overrides,
            small_model: Default::default(),
            sessions: Default::default(),
        };
        Self { opencode: Arc::new(opencode), swept: Arc::new(Once::new()) }
    }

    /// The agents and commands to add where the user has none of that name.
    #[napi(catch_unwind)]
    pub fn configure(&self, small_model: Option<String>) -> Value {
        if let Ok(mut known) = self.opencode.small_model.lock() {
            *known = small_model;
        }
        let commands = gate::commands().into_iter().map(|command| {
            (command.name.to_owned(), json!({"description": command.description, "template": command.template}))
        });
        json!({"agent": {opencode::AGENT: opencode::agent()}, "command": commands.collect::<Map<_, _>>()})
    }

    #[napi(catch_unwind)]
    pub fn tools(&self) -> Value {
        gate::tools()
            .into_iter()
            .map(|tool| json!({"name": tool.name, "description": tool.description, "args": tool.args}))
            .collect()
    }

    #[napi(catch_unwind)]
    pub async fn run_tool(&self, session: String, name: String, args: Value) -> napi::Result<String> {
        let opencode = Arc::clone(&self.opencode);
        let tool = gate::tools()
            .into_iter()
            .find(|tool| tool.name == name)
            .ok_or_else(|| Failure::new(format!("there is no tool {name}")))?;
        Ok(off_loop(move || opencode.within(&session, |context| (tool.run)(context, &args))).await??)
    }

    #[napi(catch_unwind)]
    pub fn system_of(&self, session: String) -> Option<String> {
        self.opencode.children.system_of(&session)
    }

    /// `{ args }` to amend the call, `{ reject }` to refuse it, or `{}`.
    #[napi(catch_unwind)]
    pub async fn before(&self, session: String, id: String, tool: String, args: Value) -> napi::Result<Value> {
        let (opencode, started) = (Arc::clone(&self.opencode), Instant::now());
        off_loop(move || {
            let call = TOOLS.read(&id, &tool, args);
            opencode.within(&session, |context| {
                if tool == "StructuredOutput" {
                    return json!({});
                }
                let mut answer = gate::before(context, &Call::new(context, &call));
                if !answer.is_rejection() && !answer.for_agent.is_empty() {
                    let _ = context.state.put(&held(&id), &std::mem::take(&mut answer.for_agent));
                }
                // opencode runs a tool even if the user aborted while a hook was busy.
                if opencode.know(&session, |known| known.aborted_at > Some(started)) {
                    return json!({"reject": "The user aborted this call; nothing was written."});
                }
                opencode.show(&answer);
                match answer.decision {
                    Decision::Pass => json!({}),
                    Decision::Amend(edit) => json!({"args": TOOLS.input_for(&call, &edit)}),
                    Decision::Reject { message } => json!({"reject": message}),
                }
            })
        })
        .await
    }

    /// Text to append to the tool's result.
    #[napi(catch_unwind)]
    pub async fn after(&self, session: String, id: String, tool: String, args: Value) -> napi::Result<String> {
        let opencode = Arc::clone(&self.opencode);
        off_loop(move || {
            let call = TOOLS.read(&id, &tool, args);
            let answer: Answer = opencode.within(&session, |context| {
                let answer =
                    Answer { for_agent: context.state.take(&held(&id)).unwrap_or_default(), ..Answer::default() }
                        .and(gate::after(context, &Call::new(context, &call)));
                opencode.show(&answer);
                answer
            });
            answer.for_agent.iter().map(|note| format!("\n\n{note}")).collect()
        })
        .await
    }

    #[napi(catch_unwind)]
    pub async fn message(&self, session: String, message: Value, parts: Value) -> napi::Result<()> {
        let (opencode, swept) = (Arc::clone(&self.opencode), Arc::clone(&self.swept));
        if opencode.children.system_of(&session).is_some() {
            return Ok(());
        }
        off_loop(move || {
            swept.call_once(|| opencode.children.delete_orphans());
            opencode.know(&session, |known| {
                (known.model, known.agent) = (message["model"].clone(), message["agent"].clone());
                (known.idle_since, known.aborted_at) = (None, None);
            });
            let typed = text_of(&parts, false);
            if !typed.trim().is_empty() && opencode.root_of(&session).is_some_and(|root| root == session) {
                opencode.within(&session, |context| opencode.show(&gate::prompt(context, &typed)));
            }
        })
        .await
    }

    #[napi(catch_unwind)]
    pub fn event(&self, kind: String, properties: Value) {
        let opencode = Arc::clone(&self.opencode);
        let Some(id) = properties["sessionID"].as_str().or(properties["info"]["id"].as_str()).map(str::to_owned) else {
            return;
        };
        if opencode.children.system_of(&id).is_some() {
            return;
        }
        match kind.as_str() {
            "session.deleted" => drop(opencode.sessions().remove(&id)),
            "session.status" if properties["status"]["type"] == "busy" => {
                opencode.know(&id, |known| known.idle_since = None)
            }
            "session.error" if properties["error"]["name"] == "MessageAbortedError" => {
                opencode.know(&id, |known| known.aborted_at = Some(Instant::now()));
                opencode.children.abort_for(&id);
            }
            "session.idle" => {
                let now = Instant::now();
                opencode.children.abort_for(&id);
                let (was_idle, interrupted) =
                    opencode.know(&id, |known| (known.idle_since.is_some(), known.aborted_at.is_some()));
                if !was_idle {
                    opencode.know(&id, |known| known.idle_since = Some(now));
                    std::thread::spawn(move || {
                        opencode
                            .root_of(&id)
                            .filter(|root| *root == id)
                            .map(|id| opencode.attend(&id, now, interrupted))
                    });
                }
            }
            _ => {}
        }
    }

    #[napi(catch_unwind)]
    pub async fn dispose(&self) -> napi::Result<()> {
        let opencode = Arc::clone(&self.opencode);
        off_loop(move || {
            opencode
                .sessions()
                .values_mut()
                .for_each(|known| (known.idle_since, known.aborted_at) = (None, Some(Instant::now())));
            opencode.children.delete_all();
        })
        .await
    }
}

fn held(id: &str) -> String {
    format!("held-{}.json", crate::analysis::text::words::digest(&[id]))
}
