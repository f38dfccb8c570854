//! Calling an async JavaScript function from a worker thread, under a deadline.

use std::time::Instant;

use napi::Status;
use napi::bindgen_prelude::{Promise, ToNapiValue};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;
use serde_json::{Value, json};

use crate::hosts::opencode::Sdk;
use crate::models::prompt;
use crate::models::{self, Model, Reply, Request};
use crate::syntax::Comment;
use crate::system::failure::{Failure, Result};

/// Takes one argument and promises a JSON value. It is weak, so it keeps no process from exiting.
pub type Function<Argument = Value> =
    ThreadsafeFunction<Argument, Promise<Option<Value>>, Argument, Status, false, true>;

pub struct Callback<Argument: ToNapiValue + 'static = Value>(pub Function<Argument>);

impl<Argument: ToNapiValue> Callback<Argument> {
    pub fn call(&self, argument: Argument, deadline: Instant) -> Result<Value> {
        // Plain `call_async` can end the host when the function throws.
        let answer = async { self.0.call_async_catch(argument).await?.await };
        let answer = napi::bindgen_prelude::block_on(async { tokio::time::timeout_at(deadline.into(), answer).await })
            .map_err(|_| models::timed_out())?;
        answer.map(Option::unwrap_or_default).map_err(|error| Failure::new(error.reason.trim_start_matches("Error: ")))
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
        argument["comments"] = json!(crate::report::json::comments(&prompt::as_sent(comments)));
        Ok(Reply::structured(self.0.call(argument, deadline)?, None))
    }
}

/// A call to opencode's own interface.
#[napi(object)]
pub struct SdkRequest {
    /// A path such as `session.get`.
    pub method: String,
    #[napi(ts_type = "object")]
    pub args: Value,
    /// Nothing waits for the result, so it must not reject.
    pub quiet: bool,
}

impl Sdk for Callback<SdkRequest> {
    fn call(&self, method: &str, args: Value, deadline: Instant) -> Result<Value> {
        Callback::call(self, SdkRequest { method: method.to_owned(), args, quiet: false }, deadline)
    }

    fn send(&self, method: &str, args: Value) {
        self.0
            .call(SdkRequest { method: method.to_owned(), args, quiet: true }, ThreadsafeFunctionCallMode::NonBlocking);
    }
}
