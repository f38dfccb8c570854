//! What a session remembers of comment judging. `agent/judging` has the logic.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::fix::Revision;
use crate::rules::upkeep::Deleted;
use crate::rules::{Rule, Verdict};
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
    pub advice: Vec<Advice>,
    pub corrected_quote: bool,
}

/// What an edit does to old comments. It waits between the call and its result.
#[derive(Default, Serialize, Deserialize)]
pub struct UpkeepNote {
    /// Of the project, to which the paths are relative.
    pub root: PathBuf,
    pub lost: Vec<Revision>,
    pub advice: Vec<Advice>,
    pub departed: Vec<Deleted>,
    /// The reasons that had departed earlier and whose code this edit writes.
    pub arrived: Vec<Deleted>,
}

/// A finding that is left to the agent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Advice {
    /// Lower is surer.
    pub rank: u8,
    /// The finding itself, as an item of a list.
    pub item: String,
    /// Said once, above all the items that share it.
    pub remedy: String,
    /// Set where the person is to hear of it too, unless it is mended within the turn.
    pub watched: Option<OpenFinding>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenFinding {
    pub rule: Rule,
    pub file: PathBuf,
    /// As the person is shown it.
    pub place: String,
    /// It is open while the file holds all of `present`, and none of `absent`.
    pub present: Vec<String>,
    pub absent: Vec<String>,
}

/// What the person is told at the turn's end.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnNews {
    pub removed: usize,
    pub rewritten: usize,
    pub files: Vec<String>,
    pub open: Vec<OpenFinding>,
    /// Where the agent exempted a comment of its own.
    pub marked: Vec<String>,
}
