//! What the audit says of one comment.

use serde::{Deserialize, Serialize};

use crate::fix::{self, Rule, Severity, Verdict};

/// What to do about a comment. In order of risk, highest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Advice {
    Investigate,
    #[serde(alias = "rewrite")]
    Update,
    #[serde(alias = "remove")]
    Delete,
    #[default]
    Keep,
}

/// In order of risk within an action, highest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    Number,
    Meaning,
    Parameter,
    Symbol,
    Path,
    Vague,
    Wording,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assessment {
    pub action: Advice,
    pub check: Check,
    pub reason: String,
    pub rewrite: Option<String>,
    /// Only a fault in the wording has these.
    pub rule: Option<Rule>,
    pub severity: Option<Severity>,
}

impl Advice {
    pub fn name(self) -> &'static str {
        match self {
            Self::Investigate => "investigate",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Keep => "keep",
        }
    }
}

impl Check {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Number | Self::Meaning => "find out which is right; the code may be what is wrong",
            Self::Parameter => "document the parameters that the signature has",
            Self::Symbol | Self::Path => "name what took its place, or drop the mention",
            Self::Vague => "say what ends it or who still needs it, or remove the code",
            Self::Wording => "keep only what will still be true and useful in a year",
        }
    }
}

impl Assessment {
    pub fn new(action: Advice, check: Check, reason: impl Into<String>) -> Self {
        Self { action, check, reason: reason.into(), rewrite: None, rule: None, severity: None }
    }

    pub fn keep(reason: impl Into<String>) -> Self {
        Self::new(Advice::Keep, Check::Wording, reason)
    }

    pub fn from_verdict(verdict: &Verdict) -> Self {
        let action = match verdict.action {
            fix::Action::Keep => Advice::Keep,
            fix::Action::Remove => Advice::Delete,
            fix::Action::Rewrite => Advice::Update,
        };
        Self {
            rewrite: verdict.text().map(str::to_owned),
            rule: verdict.rule,
            severity: verdict.severity,
            ..Self::new(action, Check::Wording, verdict.reason())
        }
    }

    /// Both reasons, under the action of the riskier.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let (first, second) = if other.risk() < self.risk() { (other, self) } else { (self, other) };
        Self { reason: format!("{}; {}", first.reason, second.reason), ..first }
    }

    pub fn risk(&self) -> (Advice, Check) {
        (self.action, self.check)
    }

    /// `None` where a person must decide.
    pub fn safe_fix(&self, id: &str) -> Option<Verdict> {
        let action = match (self.action, &self.rewrite) {
            (Advice::Delete, _) => fix::Action::Remove,
            (Advice::Update, Some(_)) => fix::Action::Rewrite,
            _ => return None,
        };
        Some(Verdict {
            rewrite: self.rewrite.clone(),
            rule: self.rule,
            severity: self.severity,
            ..Verdict::new(id, action, &self.reason)
        })
    }

    /// `refusal` is why `--fix` left the comment.
    pub fn help(&self, refusal: Option<fix::Refusal>) -> String {
        match (refusal, self.action, &self.rewrite) {
            (Some(refusal), ..) => format!("not fixed, because {refusal}"),
            (None, Advice::Delete, _) => "delete the comment".to_owned(),
            (None, _, Some(text)) => format!("write instead: {text}"),
            (None, _, None) => self.check.advice().to_owned(),
        }
    }
}
