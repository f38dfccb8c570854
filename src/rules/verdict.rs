//! What a judge says of a comment, before the engine has checked it.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::fix::Action;

const SURE_PERCENT: u8 = 97;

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
}

impl Verdict {
    pub fn new(by: JudgeKind, action: Action, reason: Option<String>) -> Self {
        Self { by, action, reason, rewrite: None, rule: None, only_warns: false, confidence: None }
    }

    /// A sure verdict needs no second opinion.
    pub fn is_sure(&self) -> bool {
        self.confidence.is_some_and(|percent| percent >= SURE_PERCENT)
    }

    /// The new wording, if this is a rewrite that has one.
    pub fn text(&self) -> Option<&str> {
        self.rewrite.as_deref().map(str::trim).filter(|text| self.action == Action::Rewrite && !text.is_empty())
    }

    pub fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or("no reason given")
    }
}
