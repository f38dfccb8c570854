//! What `pi.js` calls for each of pi's events.

use std::sync::Arc;
use std::time::Instant;

use napi_derive::napi;
use serde_json::Value;

use super::callback::{Callback, Function};
use super::off_loop;
use crate::hosts::hook::HookReply;
use crate::hosts::pi;

#[napi(object)]
pub struct PiReply {
    pub denial: Option<String>,
    pub for_agent: Option<String>,
    pub for_person: Option<String>,
    pub instead: Option<String>,
}

#[napi(object)]
pub struct PiModelRequest {
    pub provider: String,
    pub id: String,
    #[napi(ts_type = "object")]
    pub context: Value,
    pub milliseconds: u32,
}

/// `complete` asks one of pi's models.
#[napi(catch_unwind)]
pub async fn answer_pi(
    event: String,
    #[napi(ts_arg_type = "(request: PiModelRequest) => Promise<unknown>")] complete: Function<PiModelRequest>,
) -> napi::Result<PiReply> {
    let complete = Callback(complete);
    let ask = move |provider: &str, id: &str, context, deadline: Instant| {
        let milliseconds = deadline.saturating_duration_since(Instant::now()).as_millis() as u32;
        complete.call(PiModelRequest { provider: provider.into(), id: id.into(), context, milliseconds }, deadline)
    };
    let HookReply { denial, for_agent, for_person, instead, .. } =
        off_loop(move || pi::respond(&event, Arc::new(ask))).await?;
    Ok(PiReply { denial, for_agent, for_person, instead })
}
