//! What a session remembers of comment chat. `features/chat` has the logic.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::text::words::Wording;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ChatMode {
    pub on: bool,
    pub single_pass: bool,
    /// As the user named them; empty for the changed files.
    pub targets: Vec<PathBuf>,
    pub sightings: BTreeMap<String, MessageSighting>,
}

/// The messages of one file that have the same words.
#[derive(Clone, Serialize, Deserialize)]
pub struct MessageSighting {
    pub path: PathBuf,
    pub count: usize,
    pub handed: usize,
    pub is_discussion: bool,
    pub still_since: SystemTime,
}

/// What tells one message from the others in its file, wherever it moves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub wording: Wording,
    /// Of the lines above and below, to tell apart messages with the same words.
    pub place: Wording,
    pub approves: Vec<Wording>,
}
