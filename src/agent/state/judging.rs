//! What a session remembers of comment judging. `agent/judging` has the logic.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::fix::Revision;
use crate::rules::Verdict;
use crate::rules::upkeep::Deleted;
use crate::text::words::Wording;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Comments that went through as they are, by their place, and wordings that we proposed ourselves.
    pub settled: Vec<Wording>,
    /// Where rules vary by path: the agent's own comments that stayed, each with its file.
    pub written: Vec<(Wording, String)>,
    /// Verdicts on the comments of rejected calls, by their place.
    pub waiting: Vec<(Wording, Verdict)>,
    /// The comments and losses for which a call was rejected.
    pub rejected: Vec<Wording>,
    /// What we changed, by the paths that the session knows, without the context that only the journal needs.
    pub revisions: Vec<Revision>,
    pub model_calls: usize,
    pub failures_in_a_row: u32,
    /// In seconds since 1970.
    pub paused_until: i64,
}

#[derive(Serialize, Deserialize)]
pub struct PendingNote {
    pub note: Note,
    pub upkeep: UpkeepNote,
    /// The journal's id for each of the note's revisions. Empty while the journal does not hold them.
    pub ids: Vec<String>,
    /// The edited files as they were, which shows whether the edit was made.
    pub before: Vec<(String, Wording)>,
}

/// Waits between a call and its result.
#[derive(Default, Serialize, Deserialize)]
pub struct Note {
    /// Of the project, to which the paths are relative.
    pub root: PathBuf,
    pub revisions: Vec<Revision>,
    /// For each revision, how often its first comment is in the file if it was written as we amended it.
    pub copies_left: Vec<usize>,
    pub suggestions: Vec<String>,
    pub corrected_quote: bool,
}

/// What an edit does to old comments. It waits between the call and its result.
#[derive(Default, Serialize, Deserialize)]
pub struct UpkeepNote {
    /// Of the project, to which the paths are relative.
    pub root: PathBuf,
    pub lost: Vec<Revision>,
    pub stale: Vec<String>,
    pub departed: Vec<Deleted>,
    /// The reasons that had departed earlier and whose code this edit writes.
    pub arrived: Vec<Deleted>,
}
