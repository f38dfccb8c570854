//! Which model each back end asks: `model` names one for all of them, and `models` one for each.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// A key of the `models` table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ModelKey {
    Claude,
    Codex,
    Opencode,
    OpenAi,
}

impl ModelKey {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, Clone)]
pub struct ChosenModel {
    pub name: String,
    pub origin: String,
}

#[derive(Debug, Clone, Default)]
pub struct Models {
    pub for_all: Option<String>,
    pub for_each: BTreeMap<ModelKey, ChosenModel>,
}

impl Models {
    /// `None` leaves the choice to the back end.
    pub fn of(&self, key: ModelKey) -> Option<&str> {
        self.for_each.get(&key).map(|chosen| chosen.name.as_str()).or(self.for_all.as_deref())
    }

    /// A later place beats an earlier one. Within one place, `models` beats `model`.
    pub(super) fn overlay(&mut self, for_all: Option<&str>, for_each: &BTreeMap<ModelKey, String>, origin: &str) {
        if let Some(name) = for_all {
            self.for_all = Some(name.to_owned());
            self.for_each.retain(|_, chosen| chosen.origin == origin);
        }
        for (&key, name) in for_each.iter().filter(|(_, name)| !name.trim().is_empty()) {
            self.for_each.insert(key, ChosenModel { name: name.trim().to_owned(), origin: origin.to_owned() });
        }
    }
}
