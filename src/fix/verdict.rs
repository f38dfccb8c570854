//! What a judge says of a comment, and why that may not be done.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Caution, Rule, Severity};
use crate::syntax::Protection;

const SURE_PERCENT: u8 = 97;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    #[default]
    Keep,
    Remove,
    Rewrite,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Remove => "remove",
            Self::Rewrite => "rewrite",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
    /// Why it is only advice in this project. No judge gives one, and none is stored.
    #[serde(skip)]
    pub caution: Option<Caution>,
    #[serde(default, deserialize_with = "if_known", skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// The rule's, under the settings. No judge gives one.
    #[serde(default, deserialize_with = "if_known", skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// The built-in judge's estimate, in percent, that a maintainer would accept this verdict.
    #[serde(skip)]
    pub confidence: Option<u8>,
}

/// A caller's own judge may name rules and severities of its own.
fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Option<T>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(serde_json::from_value(value).ok())
}

impl Verdict {
    pub fn new(id: &str, action: Action, reason: impl Into<String>) -> Self {
        Self {
            id: id.to_owned(),
            action,
            reason: Some(reason.into()),
            rewrite: None,
            rule: None,
            severity: None,
            confidence: None,
            caution: None,
        }
    }

    /// Such verdicts need no second opinion.
    pub fn is_sure(&self) -> bool {
        self.confidence.is_some_and(|percent| percent >= SURE_PERCENT)
    }

    pub fn make_advice(&mut self, caution: Caution) {
        self.caution = Some(caution);
        self.severity = Some(Severity::Warn);
    }

    /// Whether it may reject an edit or fail a check.
    pub fn is_error(&self) -> bool {
        self.action != Action::Keep && self.severity != Some(Severity::Warn)
    }

    /// The new wording, if this is a rewrite that has one.
    pub fn text(&self) -> Option<&str> {
        self.rewrite.as_deref().map(str::trim).filter(|text| self.action == Action::Rewrite && !text.is_empty())
    }

    pub fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or("no reason given")
    }

    #[must_use]
    pub fn for_id(&self, id: &str) -> Self {
        Self { id: id.to_owned(), ..self.clone() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the rewrite has no text")]
    NoText,
    #[error("it is an old comment with changed words, which may be rewritten but not removed")]
    OldComment,
    #[error("the rewrite would change words that the comment held before")]
    OldLines,
    #[error("the docstring is its body's only statement")]
    OnlyStatement,
    #[error("the edit would be left with nothing to change")]
    NothingLeft,
    #[error("the comment is protected: {0}")]
    Protected(Protection),
    #[error("the new text cannot be written safely in this kind of comment")]
    UnsafeText,
    #[error("the whitespace around it has meaning")]
    MeaningfulSpace,
    #[error("it would create a protected comment, or move one to where it takes effect")]
    WakesDirective,
    #[error("the code would not parse the same")]
    ChangesCode,
    #[error("another comment would change")]
    ChangesComment,
    #[error("the call cannot be amended to give that result")]
    Inexpressible,
    #[error("its rule only warns")]
    OnlyWarned,
    #[error("one of the project's checks or tools may depend on it")]
    Advice,
    #[error("the proof ran out of time")]
    OutOfTime,
}

impl Refusal {
    /// The verdict is sound, but only the author can carry it out. Any other refusal simply keeps the comment.
    pub fn needs_author(self) -> bool {
        matches!(
            self,
            Self::NoText
                | Self::OldComment
                | Self::OldLines
                | Self::OnlyStatement
                | Self::NothingLeft
                | Self::OnlyWarned
        )
    }
}
