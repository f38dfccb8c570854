//! What a judge says of a comment, before the engine has checked it.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::fix::Action;

const SURE_PERCENT: u8 = 95;
const PROBABLE_PERCENT: u8 = 75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JudgeKind {
    Builtin,
    /// Written rules may ask a model for a longer wording, or a translation.
    Model {
        had_written_rules: bool,
    },
    /// A program that uses the JavaScript functions. Its verdicts are held to the proof alone.
    Caller,
}

impl JudgeKind {
    pub fn had_written_rules(self) -> bool {
        self == Self::Model { had_written_rules: true }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub by: JudgeKind,
    pub action: Action,
    pub reason: Option<String>,
    pub rewrite: Option<String>,
    pub rule: Option<Rule>,
    /// A doubt, which stops no edit whatever the severity of its rule.
    pub only_warns: bool,
    /// The built-in judge's estimate, in percent, that a maintainer would accept this verdict.
    pub confidence: Option<u8>,
    #[serde(default)]
    pub second_look: SecondLook,
}

/// What a model said when it was asked only what its rewrite loses.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecondLook {
    #[default]
    NotTaken,
    Passed,
    Lost(String),
}

impl Verdict {
    pub fn new(by: JudgeKind, action: Action, reason: Option<String>) -> Self {
        Self {
            by,
            action,
            reason,
            rewrite: None,
            rule: None,
            only_warns: false,
            confidence: None,
            second_look: SecondLook::NotTaken,
        }
    }

    /// A sure verdict needs no second opinion.
    pub fn is_sure(&self) -> bool {
        self.confidence.is_some_and(|percent| percent >= SURE_PERCENT)
    }

    pub fn is_probable(&self) -> bool {
        self.confidence.is_some_and(|percent| percent >= PROBABLE_PERCENT)
    }

    /// The new wording, if this is a rewrite that has one.
    pub fn text(&self) -> Option<&str> {
        self.rewrite.as_deref().map(str::trim).filter(|text| self.action == Action::Rewrite && !text.is_empty())
    }

    pub fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or("no reason given")
    }
}
