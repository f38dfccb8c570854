//! What each style does about each rule.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::analysis::rewrite::Severity::{Error, Off, Warn};
use crate::analysis::rewrite::{Rule, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Relaxed,
    #[default]
    Standard,
    Strict,
}

/// Each rule's severity when relaxed, standard and strict.
const SEVERITIES: [(Rule, [Severity; 3]); 12] = [
    (Rule::Restatement, [Error, Error, Error]),
    (Rule::DocRestatement, [Off, Error, Error]),
    (Rule::Banner, [Off, Error, Error]),
    (Rule::TestLabel, [Off, Off, Error]),
    (Rule::DeadCode, [Error, Error, Error]),
    (Rule::History, [Error, Error, Error]),
    (Rule::Chatter, [Error, Error, Error]),
    (Rule::Reference, [Off, Warn, Error]),
    (Rule::TooLong, [Off, Warn, Error]),
    (Rule::Placeholder, [Error, Error, Error]),
    (Rule::LostReason, [Warn, Warn, Error]),
    (Rule::Stale, [Warn, Warn, Error]),
];

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Relaxed => "relaxed",
            Self::Standard => "standard",
            Self::Strict => "strict",
        }
    }

    fn max_words(self) -> Option<usize> {
        match self {
            Self::Relaxed => None,
            Self::Standard => Some(60),
            Self::Strict => Some(25),
        }
    }
}

/// The rules and limits that a comment is held to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RuleTable {
    pub style: Style,
    pub max_words: Option<usize>,
    pub max_lines: Option<usize>,
    severities: [(Rule, Severity); SEVERITIES.len()],
}

impl Default for RuleTable {
    fn default() -> Self {
        Self::new(Style::default())
    }
}

impl RuleTable {
    pub fn new(style: Style) -> Self {
        let severities = SEVERITIES.map(|(rule, by_style)| (rule, by_style[style as usize]));
        Self { style, max_words: style.max_words(), max_lines: None, severities }
    }

    pub fn severity(&self, rule: Rule) -> Severity {
        let row = self.severities.iter().find(|(listed, _)| *listed == rule);
        row.map_or(Off, |(_, severity)| *severity)
    }

    pub fn set(&mut self, rule: Rule, severity: Severity) {
        for row in &mut self.severities {
            if row.0 == rule {
                row.1 = severity;
            }
        }
    }

    pub fn rules_with(&self, severity: Severity) -> Vec<Rule> {
        self.severities.iter().filter(|row| row.1 == severity).map(|row| row.0).collect()
    }
}
