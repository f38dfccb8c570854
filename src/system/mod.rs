//! This machine: files, paths and processes.

pub mod capped_log;
pub mod command_line;
pub mod editor;
pub mod failure;
pub mod files;
pub mod paths;
mod private_folder;
pub mod process;
mod replace;
pub mod threads;
pub mod trace;

/// The present moment in RFC 3339, to the millisecond.
pub fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
