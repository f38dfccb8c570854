//! What each style does about each rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Rule;
use super::definition::Severity;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    Relaxed,
    #[default]
    Standard,
    Strict,
    Minimal,
}

impl Style {
    fn max_words(self) -> Option<usize> {
        match self {
            Self::Relaxed => None,
            Self::Standard => Some(60),
            Self::Strict | Self::Minimal => Some(25),
        }
    }
}

/// A part of a whole, written as a number from 0 to 1 and held in thousandths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0, "maximum" = 1))]
pub struct Share(u16);

impl TryFrom<f64> for Share {
    type Error = &'static str;

    fn try_from(share: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&share).then(|| Self((1000.0 * share).round() as u16)).ok_or("not from 0 to 1")
    }
}

impl From<Share> for f64 {
    fn from(share: Share) -> Self {
        Self::from(share.0) / 1000.0
    }
}

/// The rules and limits that a comment is held to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RuleTable {
    pub style: Style,
    pub max_words: Option<usize>,
    /// `max_words` is the user's, and not the style's.
    pub has_chosen_limit: bool,
    pub max_lines: Option<usize>,
    pub max_share: Option<Share>,
    severities: [Severity; Rule::VARIANTS.len()],
    is_users_choice: [bool; Rule::VARIANTS.len()],
}

/// The rules that hold in each file of a project.
pub trait RuleTables: Sync {
    /// `path` is relative to the root, or absolute when outside.
    fn for_path(&self, path: &str) -> RuleTable;
}

impl RuleTables for RuleTable {
    fn for_path(&self, _: &str) -> RuleTable {
        *self
    }
}

impl Default for RuleTable {
    fn default() -> Self {
        Self::new(Style::default())
    }
}

impl RuleTable {
    pub fn new(style: Style) -> Self {
        let severities = std::array::from_fn(|index| match (Rule::VARIANTS[index], style) {
            (Rule::NoComments, Style::Minimal) => Severity::Error,
            (rule, _) => rule.definition().severities[style.min(Style::Strict) as usize],
        });
        Self {
            style,
            max_words: style.max_words(),
            has_chosen_limit: false,
            max_lines: None,
            max_share: None,
            severities,
            is_users_choice: [false; _],
        }
    }

    pub fn severity(&self, rule: Rule) -> Severity {
        self.severities[rule as usize]
    }

    pub fn enforces(&self, rule: Rule) -> bool {
        self.severity(rule) != Severity::Off
    }

    pub fn set(&mut self, rule: Rule, severity: Severity) {
        (self.severities[rule as usize], self.is_users_choice[rule as usize]) = (severity, true);
    }

    /// Whether the rule's severity holds even where we cannot fix a comment safely.
    pub fn is_firm(&self, rule: Rule) -> bool {
        self.style >= Style::Strict || rule.is_ban() || self.is_users_choice[rule as usize]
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
        let mut settings = vec![("style", Some(self.style.to_string()))];
        settings.extend(Rule::all().map(|rule| (rule.name(), Some(self.severity(rule).to_string()))));
        for (name, limit) in [("maxWords", self.max_words), ("maxLines", self.max_lines)] {
            settings.push((name, limit.map(|limit| limit.to_string())));
        }
        settings.push(("maxShare", self.max_share.map(|share| f64::from(share).to_string())));
        settings
    }

    pub fn strictness(&self) -> Strictness {
        Strictness {
            style: self.style,
            off: Rule::all().filter(|&rule| !self.enforces(rule)).collect(),
            limits: [self.max_words, self.max_lines],
        }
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
