//! What a project asks of the comments in one file.

use crate::fix::Rule;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Standard {
    /// A comment that breaks only these stays.
    pub rules_off: Vec<Rule>,
    pub max_words: Option<usize>,
    pub max_lines: Option<usize>,
    /// Also faults the comments on which careful maintainers would differ.
    pub is_strict: bool,
}

impl Default for Standard {
    fn default() -> Self {
        Self { rules_off: vec![Rule::TestLabel], max_words: Some(60), max_lines: None, is_strict: false }
    }
}

impl Standard {
    pub fn enforces(&self, rule: Rule) -> bool {
        !self.rules_off.contains(&rule)
    }
}
