//! Which model each back end asks: `model` names one for all of them, and `models` one for each.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// A key of the `models` table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ModelKey {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Pi,
    OpenAi,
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
    pub(super) fn set_for_all(&mut self, name: String, origin: &str) {
        self.for_all = Some(name);
        self.for_each.retain(|_, chosen| chosen.origin == origin);
    }

    pub(super) fn set_for_each(&mut self, names: BTreeMap<ModelKey, String>, origin: &str) {
        for (key, name) in names.into_iter().filter(|(_, name)| !name.trim().is_empty()) {
            self.for_each.insert(key, ChosenModel { name: name.trim().to_owned(), origin: origin.to_owned() });
        }
    }
}
