//! pi, which loads us as an extension. `pi.js` hands each event over in the shape of a hook's input.

mod setup;

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
pub use setup::PiSetup;

use super::events;
use super::hook::transcript::text_of;
use super::hook::{Codec, EventName, HookInput, HookReply, HostProfile, codec};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::{Abilities, Fails, Speaker};
use crate::gate;
use crate::models::{Judge, Model, Reply, Request, program};
use crate::project::settings::{ModelKey, Settings};
use crate::system::failure::{Failure, Result};

const PROFILE: HostProfile = HostProfile {
    title: "pi",
    abilities: Abilities { name: "pi", ..Abilities::BASELINE },
    events: &[
        (EventName::Before, "tool_call"),
        (EventName::After, "tool_result"),
        (EventName::Prompt, "input"),
        (EventName::Stop, "agent_before_settle"),
        (EventName::Start, "before_agent_start"),
    ],
    tools: Toolset {
        arguments: ArgumentNames { path: "path", old: "oldText", new: "newText", ..Toolset::BASELINE.arguments },
        usual_names: &[("find", "glob")],
        look_up: "tool_search",
        // The calls that its script makes are announced one by one.
        change_nothing: "codemode",
        ..Toolset::BASELINE
    },
    read_transcript_entry,
    ..HostProfile::BASELINE
};

/// Asks a provider's model about a context, by a deadline, and gives pi's message.
pub type Complete = Arc<dyn Fn(&str, &str, Value, Instant) -> Result<Value> + Send + Sync>;

struct Pi(Complete);

fn read_transcript_entry(entry: &Value) -> Option<(Speaker, String)> {
    let speaker = match entry["message"]["role"].as_str()? {
        "user" => Speaker::User,
        "assistant" => Speaker::Agent,
        _ => return None,
    };
    Some((speaker, text_of(&entry["message"]["content"], speaker)))
}

impl Codec for Pi {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn judge(&self, input: &HookInput, settings: &Settings) -> Result<Judge> {
        if let Some(backend) = settings.backend {
            return super::judge_for(backend, settings);
        }
        let Some(name) = settings.models.of(ModelKey::Pi).or(input.model.as_deref()) else { return Ok(Judge::Builtin) };
        Ok(Judge::asking(PiModel { name: name.to_owned(), complete: Arc::clone(&self.0) }, settings))
    }
}

/// `event` is JSON, since a call's arguments can hold text that Node-API would change.
pub fn respond(event: &str, complete: Complete) -> HookReply {
    let read = HookInput::fields(event.as_bytes()).and_then(|fields| HookInput::read(fields, &PROFILE));
    let (name, mut input) = match read {
        Ok(input @ HookInput { name: Some(name), .. }) => (name, input),
        Ok(_) => return HookReply::default(),
        Err(cause) => {
            let denial = gate::unguarded_call(&std::env::current_dir().unwrap_or_default(), &cause);
            return HookReply::new(EventName::Before, denial.unwrap_or_else(|| gate::left_unchecked(&cause)));
        }
    };
    let (pi, cwd) = (Pi(complete), input.cwd.clone());
    let fails = if name == EventName::Before { Fails::Closed } else { Fails::Open };
    let answer = events::answer_in_time(&cwd, fails, move |deadline| {
        let call = codec::take_call(&pi, &mut input);
        codec::answer(&pi, name, &input, &call, deadline)
    });
    HookReply::new(name, answer)
}

struct PiModel {
    /// `provider/model`.
    name: String,
    complete: Complete,
}

impl Model for PiModel {
    fn name(&self) -> String {
        format!("pi {}", self.name)
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let (provider, id) = self.name.split_once('/').ok_or_else(|| {
            Failure::new(format!("the judge's model is {:?}", self.name)).help("in pi, write it as provider/model")
        })?;
        let messages = json!([{"role": "user", "content": request.prompt, "timestamp": 0}]);
        let context = json!({"systemPrompt": request.system_with_schema(), "messages": messages});
        let message = (self.complete)(provider, id, context, deadline)?;
        let (text, cost) = (text_of(&message["content"], Speaker::Agent), message["usage"]["cost"]["total"].as_f64());
        match message["errorMessage"].as_str() {
            _ if message.is_null() => Err(Failure::new(format!("pi has no model {}", self.name))),
            Some(error) => Err(Failure::new(format!("{} failed: {}", self.name, program::quoted(error)))),
            None => Reply::in_text(&text, cost),
        }
    }
}
