//! The way in from JavaScript. `napi build` writes its types to `native/binding.d.cts`.

mod callback;
mod command;
mod functions;
mod plugin;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::system::failure::Failure;

impl From<Failure> for napi::Error {
    fn from(failure: Failure) -> Self {
        Self::from_reason(failure.to_string())
    }
}

/// `expected` completes "`name` must be".
fn argument<T: DeserializeOwned>(value: Value, name: &str, expected: &str) -> napi::Result<T> {
    serde_json::from_value(value)
        .map_err(|error| napi::Error::new(napi::Status::InvalidArg, format!("`{name}` must be {expected}: {error}")))
}

/// Runs `work` off the event loop. A panic in it becomes an error.
async fn off_loop<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> napi::Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| napi::Error::from_reason(format!("internal error: {error}")))
}
