//! What one rule consists of.

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::RuleTable;
use super::fault::Fault;
use super::rot::citation::DeadCitation;
use super::upkeep::{Survey, Surveyed};
use super::wording::{BuiltinCheck, Sign};
use crate::syntax::{Comment, Document, Source};

pub struct Definition {
    pub summary: &'static str,
    /// When relaxed, standard and strict. Minimal is strict, with `no-comments` as an error.
    pub severities: [Severity; 3],
    pub check: Check,
    /// What to do about a finding that comes without new wording.
    pub help: &'static str,
    pub briefing: Briefing,
    pub why: &'static str,
    /// A change to a JavaScript file that breaks the rule, as a diff.
    pub found: &'static str,
    /// The file as it should be after that change.
    pub better: &'static str,
}

pub enum Check {
    /// Judges find it. A model is told `for_model`, and the built-in judge runs `builtin`.
    Wording {
        for_model: &'static str,
        builtin: &'static [(Sign, BuiltinCheck)],
    },
    /// Runs on each comment that a change adds.
    NewComment(fn(&Source, &Comment) -> Option<Fault>),
    /// Words the finding for a new comment that the project refuses, whatever its judge said.
    Ban(fn(&Candidate) -> Option<String>),
    /// Runs on the comments that a change adds to one file.
    NewComments(fn(&Document, &[&Comment], &RuleTable) -> Vec<Fault>),
    /// Runs once on the whole change.
    Change(fn(&Survey) -> Surveyed),
    /// Runs on each comment of an audit.
    AnyComment(fn(&Source, &Comment) -> Option<Fault>),
    /// Words the finding for a name or path that an audit could not find in the repository.
    Citation(fn(&DeadCitation) -> Option<String>),
    /// An audit's judge finds it.
    Meaning,
    Several(&'static [Self]),
}

/// A comment, or the words that would replace it, as a ban sees them.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub comment: &'a Comment,
    /// Without markers.
    pub words: &'a str,
    pub is_asked_for: bool,
    /// The `forbid` setting.
    pub forbidden: &'a [Regex],
}

/// What an agent hears of the rule when its session starts.
pub enum Briefing {
    /// Completes "Leave out …".
    LeaveOut(&'static str),
    Sentence(&'static str),
    Nothing,
}

/// What follows when a comment breaks a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// The comment stays.
    Off,
    /// A safe new wording is written. Anything else is advice, which rejects no edit and fails no check.
    Warn,
    /// It is fixed where it can be. Otherwise it rejects the edit once, and fails a check.
    Error,
}
