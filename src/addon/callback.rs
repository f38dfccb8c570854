//! Calling an async JavaScript function from a worker thread, under a deadline.

use std::time::Instant;

use napi::Status;
use napi::bindgen_prelude::Promise;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use serde_json::{Value, json};

use crate::hosts::opencode::Sdk;
use crate::judge::prompt;
use crate::models::{self, Model, Reply, Request};
use crate::syntax::Comment;
use crate::system::failure::{Failure, Result};

/// Takes one JSON value and promises another. It is weak, so it keeps no process from exiting.
pub type Function = ThreadsafeFunction<Value, Promise<Option<Value>>, Value, Status, false, true>;

pub struct Callback(pub Function);

impl Callback {
    pub fn call(&self, argument: Value, deadline: Instant) -> Result<Value> {
        // Plain `call_async` can end the host when the function throws.
        let answer = async { self.0.call_async_catch(argument).await?.await };
        let answer = napi::bindgen_prelude::block_on(async { tokio::time::timeout_at(deadline.into(), answer).await })
            .map_err(|_| models::timed_out())?;
        answer.map(Option::unwrap_or_default).map_err(|error| Failure::new(error.reason.trim_start_matches("Error: ")))
    }

    pub fn send(&self, argument: Value) {
        self.0.call(argument, ThreadsafeFunctionCallMode::NonBlocking);
    }
}

/// The `judge` function given to `judgeBranch`.
pub struct CallersJudge(pub Callback);

impl Model for CallersJudge {
    fn name(&self) -> String {
        "callback".to_owned()
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        self.ask_about(&[], request, deadline)
    }

    fn ask_about(&self, comments: &[&Comment], request: &Request, deadline: Instant) -> Result<Reply> {
        let mut argument = request.to_json();
        argument["comments"] = json!(prompt::as_sent(comments));
        Ok(Reply::structured(self.0.call(argument, deadline)?, None))
    }
}

impl Sdk for Callback {
    fn call(&self, method: &str, args: Value, deadline: Instant) -> Result<Value> {
        Callback::call(self, json!({"method": method, "args": args}), deadline)
    }

    fn send(&self, method: &str, args: Value) {
        Callback::send(self, json!({"method": method, "args": args, "quiet": true}));
    }
}
