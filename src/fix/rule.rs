//! The kinds of fault that a finding can name.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Restatement,
    DocRestatement,
    Banner,
    TestLabel,
    DeadCode,
    History,
    Chatter,
    Reference,
    TooLong,
    Placeholder,
    LostReason,
    Stale,
}

/// What follows when a comment breaks a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The comment stays.
    Off,
    /// A judge's new wording is written. Anything else is advice, which rejects no edit and fails no check.
    Warn,
    /// It is fixed where it can be. Otherwise it rejects the edit once, and fails a check.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Warn => "warn",
            Self::Error => "error",
        }
    }
}

impl Rule {
    pub const ALL: [Self; 12] = [
        Self::Restatement,
        Self::DocRestatement,
        Self::Banner,
        Self::TestLabel,
        Self::DeadCode,
        Self::History,
        Self::Chatter,
        Self::Reference,
        Self::TooLong,
        Self::Placeholder,
        Self::LostReason,
        Self::Stale,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Restatement => "restatement",
            Self::DocRestatement => "doc-restatement",
            Self::Banner => "banner",
            Self::TestLabel => "test-label",
            Self::DeadCode => "dead-code",
            Self::History => "history",
            Self::Chatter => "chatter",
            Self::Reference => "reference",
            Self::TooLong => "too-long",
            Self::Placeholder => "placeholder",
            Self::LostReason => "lost-reason",
            Self::Stale => "stale",
        }
    }

    /// False where code or a comment is missing or untrue. Keeping the comment as it is would mend nothing.
    pub fn is_about_wording(self) -> bool {
        !matches!(self, Self::Placeholder | Self::LostReason | Self::Stale)
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Restatement => "Narration of the code, in its words or in others",
            Self::DocRestatement => "A doc comment that only respells its declaration",
            Self::Banner => "A separator, section label or step number",
            Self::TestLabel => "Arrange, Act, Assert; given, when, then",
            Self::DeadCode => "New commented-out code",
            Self::History => "What the code used to do, or the request or review behind it",
            Self::Chatter => "Talk to the reader, or thinking aloud",
            Self::Reference => "A plan phase, review round or ticket number that explains nothing",
            Self::TooLong => "More prose than the limit",
            Self::Placeholder => "A comment that stands in for code",
            Self::LostReason => "A reason deleted while its code stays",
            Self::Stale => "An old comment that this change made false",
        }
    }
}
