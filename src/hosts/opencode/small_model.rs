//! The small model that opencode would choose for itself where `small_model` is not set. Plugins are not told it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::children::{self, ChildJudge};
use super::sessions::ModelName;
use super::version::Version;
use crate::models::{Model, Reply, Request};
use crate::system::failure::Result;
use crate::system::threads::lock;

/// For each provider that was looked up, its small model, unless it has none that works.
#[derive(Default)]
pub struct SmallModels(Mutex<HashMap<String, Option<ModelName>>>);

impl SmallModels {
    /// Always of the same provider as `own`, the session's model.
    pub fn beside(&self, own: &ModelName, version: &dyn Version) -> Option<ModelName> {
        if let Some(known) = lock(&self.0).get(&own.provider) {
            return known.clone();
        }
        let id = version.small_model_beside(own).ok()?;
        let small = id.map(|id| ModelName { provider: own.provider.clone(), id });
        lock(&self.0).insert(own.provider.clone(), small.clone());
        small
    }
}

/// A provider can list a model that the user's plan does not include. The session's own model then takes over.
pub struct SmallOrOwn {
    pub small: ChildJudge,
    pub own: ChildJudge,
    pub small_models: Arc<SmallModels>,
}

impl Model for SmallOrOwn {
    fn name(&self) -> String {
        self.small.name()
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        match self.small.ask(request, deadline) {
            Err(failure) if Instant::now() < deadline && failure != children::interrupted() => {
                tracing::info!("the session's own model judges, since {}", failure.cause);
                let reply = self.own.ask(request, deadline)?;
                lock(&self.small_models.0).extend(self.own.model.iter().map(|own| (own.provider.clone(), None)));
                Ok(reply)
            }
            answer => answer,
        }
    }
}

/// The id of the first model of the first of `families` that has one. `models` are as opencode lists them.
pub fn first_of(families: &[&str], models: &[&serde_json::Value], own: &ModelName) -> Option<String> {
    // Bedrock lists a model once for each group of regions, and the account may be held to the session's.
    let region = |id: &str| id.rsplitn(3, '.').nth(2).map(str::to_owned);
    let is_reachable = |id: &&str| own.provider != "amazon-bedrock" || region(id) == region(&own.id);
    families.iter().find_map(|family| {
        let members = models.iter().filter(|model| model["family"] == *family);
        members.filter_map(|model| model["id"].as_str()).find(is_reachable).map(str::to_owned)
    })
}
