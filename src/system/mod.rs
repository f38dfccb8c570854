//! This machine: files, paths, processes, git, settings and what we keep on disk.

pub mod cache;
pub mod capped_log;
pub mod checks;
pub mod command_line;
pub mod decisions;
pub mod failure;
pub mod files;
pub mod git;
pub mod journal;
pub mod keep_file;
pub mod log;
pub mod path_patterns;
pub mod paths;
mod private_folder;
pub mod process;
pub mod project;
pub mod reach;
pub mod rules;
pub mod settings;
pub mod state;
pub mod trace;
pub mod tracker;

/// The present moment in RFC 3339, to the millisecond.
pub fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
