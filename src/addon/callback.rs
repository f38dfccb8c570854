//! Calling an async JavaScript function from a worker thread, under a deadline.

use std::time::Instant;

use napi::Status;
use napi::bindgen_prelude::Promise;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::model;

/// Takes one JSON value and promises JSON text. It is weak, so it keeps no process from exiting.
pub type Function = ThreadsafeFunction<Value, Promise<String>, Value, Status, false, true>;

pub struct Callback(pub Function);

impl Callback {
    pub fn call(&self, argument: Value, deadline: Instant) -> Result<Value> {
        // Plain `call_async` can end the host when the function throws.
        let answer = async { self.0.call_async_catch(argument).await?.await };
        let text = napi::bindgen_prelude::block_on(async { tokio::time::timeout_at(deadline.into(), answer).await })
            .map_err(|_| model::timed_out())?;
        let text = text.map_err(|error| Failure::new(error.reason.trim_start_matches("Error: ")))?;
        serde_json::from_str(&text).map_err(|error| Failure::new(format!("the answer is not JSON: {error}")))
    }

    pub fn send(&self, argument: Value) {
        self.0.call(argument, ThreadsafeFunctionCallMode::NonBlocking);
    }
}
