//! Everything we read from or keep on disk: settings, a project's rules, session state, logs and caches.

pub mod cache;
pub mod files;
pub mod journal;
pub mod log;
pub mod places;
pub mod project;
pub mod rules;
pub mod session;
pub mod settings;

/// The present moment in RFC 3339, to the millisecond.
pub fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
