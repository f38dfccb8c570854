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

impl Rule {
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
}
