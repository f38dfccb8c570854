//! The way in from JavaScript. `napi build` writes its types to `native/binding.d.cts`.

mod callback;
mod command;
mod functions;
mod pi;
mod plugin;

use crate::system::failure::Failure;

impl From<Failure> for napi::Error {
    fn from(failure: Failure) -> Self {
        Self::from_reason(failure.to_string())
    }
}

/// Runs `work` off the event loop. A panic in it becomes an error.
async fn off_loop<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> napi::Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| napi::Error::from_reason(format!("internal error: {error}")))
}
