//! What we say to a host about one event.

use crate::edit::Edit;
use crate::system::failure::Result;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Decision {
    /// The host's own permissions still decide, as they do after `Amend`.
    #[default]
    Pass,
    Amend(Edit),
    Reject {
        message: String,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Answer {
    pub decision: Decision,
    pub for_agent: Vec<String>,
    /// For the person, one line each, as are `notices`.
    pub warnings: Vec<String>,
    pub notices: Vec<String>,
    /// For the person, to a prompt that was meant for us and not for the agent.
    pub reply: Option<String>,
}

impl Answer {
    pub fn reject(message: impl Into<String>) -> Self {
        Self { decision: Decision::Reject { message: message.into() }, ..Self::default() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { warnings: vec![message.into()], ..Self::default() }
    }

    pub fn warning_unless_ok(result: Result<()>) -> Self {
        result.map_or_else(|failure| Self::warning(failure.one_line()), |()| Self::default())
    }

    pub fn is_rejection(&self) -> bool {
        matches!(self.decision, Decision::Reject { .. })
    }

    /// Both answers together. A rejection outranks an amendment.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.decision = match (self.decision, other.decision) {
            (first @ Decision::Reject { .. }, _) | (first, Decision::Pass) => first,
            (_, second) => second,
        };
        self.for_agent.extend(other.for_agent);
        self.warnings.extend(other.warnings);
        self.notices.extend(other.notices);
        self.reply = self.reply.or(other.reply);
        self
    }
}
