//! What each style does about each rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fix::Severity::{Error, Off, Warn};
use crate::fix::{Rule, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Relaxed,
    #[default]
    Standard,
    Strict,
}

/// Each rule's severity when relaxed, standard and strict.
const SEVERITIES: [(Rule, [Severity; 3]); Rule::ALL.len()] = [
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

    /// The settings that differ from `other`, and those that are `named`. Each is written as "banner off".
    pub fn differences_from(&self, other: &Self, named: &[&str]) -> Vec<String> {
        let mut differences = Vec::new();
        for ((name, own), (_, others)) in self.as_settings().into_iter().zip(other.as_settings()) {
            if own != others || named.contains(&name) {
                differences.extend(own.map(|value| format!("{name} {value}")));
            }
        }
        differences
    }

    fn as_settings(&self) -> Vec<(&'static str, Option<String>)> {
        let mut settings = vec![("style", Some(self.style.name().to_owned()))];
        settings.extend(self.severities.map(|(rule, severity)| (rule.name(), Some(severity.name().to_owned()))));
        for (name, limit) in [("maxWords", self.max_words), ("maxLines", self.max_lines)] {
            settings.push((name, limit.map(|limit| limit.to_string())));
        }
        settings
    }

    pub fn strictness(&self) -> Strictness {
        Strictness { style: self.style, off: self.rules_with(Off), limits: [self.max_words, self.max_lines] }
    }
}

/// The part of a [`RuleTable`] that decides whether a judge faults a comment.
#[derive(Serialize, Deserialize)]
pub struct Strictness {
    style: Style,
    off: Vec<Rule>,
    limits: [Option<usize>; 2],
}

impl Strictness {
    /// Whether `rule` asks more now than it did `earlier`.
    pub fn exceeds(&self, earlier: &Self, rule: Rule) -> bool {
        let is_lower =
            |(now, then): (&Option<usize>, &Option<usize>)| now.unwrap_or(usize::MAX) < then.unwrap_or(usize::MAX);
        let has_lower_limit = rule == Rule::TooLong && self.limits.iter().zip(&earlier.limits).any(is_lower);
        self.style > earlier.style || earlier.off.contains(&rule) || has_lower_limit
    }
}
