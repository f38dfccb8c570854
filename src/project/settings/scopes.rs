//! Which rules hold in which files: `style`, the limits, `[rules]` and `[[override]]`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use crate::project::path_patterns::PathPatterns;
use crate::rules::{Rule, RuleTable, RuleTables, Severity, Share, Style};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RuleChoices {
    pub style: Option<Style>,
    /// `None` leaves it to the style: 60 words of prose in one comment by default, or 25 when strict.
    pub max_words: Option<NonZeroUsize>,
    pub max_lines: Option<NonZeroUsize>,
    pub max_share: Option<Share>,
    pub rules: BTreeMap<Rule, Severity>,
}

#[derive(Debug, Clone)]
pub struct Override {
    pub paths: PathPatterns,
    pub choices: RuleChoices,
}

#[derive(Debug, Clone)]
enum RuleScope {
    Everywhere(RuleChoices),
    Only(Override),
}

/// Every choice that the settings make about rules, weakest first.
#[derive(Debug, Clone, Default)]
pub struct RuleScopes(Vec<RuleScope>);

impl RuleChoices {
    pub fn overlay(&mut self, stronger: &Self) {
        self.style = stronger.style.or(self.style);
        self.max_words = stronger.max_words.or(self.max_words);
        self.max_lines = stronger.max_lines.or(self.max_lines);
        self.max_share = stronger.max_share.or(self.max_share);
        self.rules.extend(&stronger.rules);
    }

    fn names(&self) -> Vec<&'static str> {
        let mut names: Vec<&str> = self.rules.keys().map(|rule| rule.name()).collect();
        names.extend(self.style.map(|_| "style"));
        names.extend(self.max_words.map(|_| "maxWords"));
        names.extend(self.max_lines.map(|_| "maxLines"));
        names.extend(self.max_share.map(|_| "maxShare"));
        names
    }

    fn table(&self) -> RuleTable {
        let mut table = RuleTable::new(self.style.unwrap_or_default());
        for (&rule, &severity) in &self.rules {
            table.set(rule, severity);
        }
        // The relaxed style has no limit of its own to go with the rule.
        if table.severity(Rule::TooLong) != Severity::Off {
            table.max_words = table.max_words.or(RuleTable::default().max_words);
        }
        table.max_words = self.max_words.map(usize::from).or(table.max_words);
        table.has_chosen_limit = self.max_words.is_some();
        table.max_lines = self.max_lines.map(usize::from);
        table.max_share = self.max_share;
        table
    }
}

impl RuleTables for RuleScopes {
    fn for_path(&self, path: &str) -> RuleTable {
        self.table(|one| one.paths.covers(path))
    }
}

impl RuleScopes {
    /// They outrank all that was added before.
    pub fn add(&mut self, everywhere: RuleChoices, overrides: Vec<Override>) {
        if everywhere != RuleChoices::default() {
            self.0.push(RuleScope::Everywhere(everywhere));
        }
        self.0.extend(overrides.into_iter().map(RuleScope::Only));
    }

    pub fn vary_by_path(&self) -> bool {
        self.0.iter().any(|scope| matches!(scope, RuleScope::Only(_)))
    }

    /// For the files that no override covers.
    pub fn general(&self) -> RuleTable {
        self.table(|_| false)
    }

    /// Each override's paths, with what holds there because of it. That may be the general value, after an earlier override.
    pub fn exceptions(&self) -> Vec<(String, Vec<String>)> {
        let mut exceptions = Vec::new();
        for scope in &self.0 {
            if let RuleScope::Only(own) = scope {
                let table = self.table(|one| std::ptr::eq(one, own));
                let differences = table.differences_from(&self.general(), &own.choices.names());
                exceptions.push((own.paths.written.join(", "), differences));
            }
        }
        exceptions
    }

    fn table(&self, applies: impl Fn(&Override) -> bool) -> RuleTable {
        let mut chosen = RuleChoices::default();
        for scope in &self.0 {
            match scope {
                RuleScope::Everywhere(choices) => chosen.overlay(choices),
                RuleScope::Only(one) if applies(one) => chosen.overlay(&one.choices),
                RuleScope::Only(_) => {}
            }
        }
        chosen.table()
    }
}
