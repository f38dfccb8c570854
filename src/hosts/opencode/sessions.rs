//! What one project's plugin knows of the sessions that it has met.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Mutex;
use std::time::Instant;

use crate::system::failure::Failure;
use crate::system::threads::lock;

const MAX_SESSIONS: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelName {
    pub provider: String,
    pub id: String,
}

impl FromStr for ModelName {
    type Err = Failure;

    fn from_str(name: &str) -> Result<Self, Failure> {
        match name.split_once('/') {
            Some((provider, id)) => Ok(Self { provider: provider.to_owned(), id: id.to_owned() }),
            None => Err(Failure::new(format!("`model` is \"{name}\"")).help("in opencode, write it as provider/model")),
        }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.provider, self.id)
    }
}

/// The model and the agent that a session last worked with.
#[derive(Default, Clone)]
pub struct ModelAndAgent {
    pub model: Option<ModelName>,
    pub agent: Option<String>,
}

#[derive(Default)]
pub struct KnownSession {
    pub root: Option<String>,
    pub selection: ModelAndAgent,
    pub briefing: Option<String>,
    /// When it fell idle, unless it has worked since.
    pub idle_since: Option<Instant>,
    pub interrupted_at: Option<Instant>,
    used: Option<Instant>,
}

#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, KnownSession>>);

impl Sessions {
    /// Adds the session if it is new, forgetting the one that was used longest ago.
    pub fn with<R>(&self, id: &str, change: impl FnOnce(&mut KnownSession) -> R) -> R {
        let mut all = lock(&self.0);
        if all.len() >= MAX_SESSIONS && !all.contains_key(id) {
            let oldest = all.iter().min_by_key(|(_, known)| known.used).map(|(id, _)| id.clone());
            all.remove(&oldest.unwrap_or_default());
        }
        let known = all.entry(id.to_owned()).or_default();
        known.used = Some(Instant::now());
        change(known)
    }

    pub fn has(&self, id: &str) -> bool {
        lock(&self.0).contains_key(id)
    }

    pub fn has_been_idle_since(&self, id: &str, since: Instant) -> bool {
        lock(&self.0).get(id).is_some_and(|known| known.idle_since == Some(since))
    }

    pub fn forget(&self, id: &str) {
        lock(&self.0).remove(id);
    }

    pub fn interrupt_all(&self) {
        for known in lock(&self.0).values_mut() {
            known.idle_since = None;
            known.interrupted_at = Some(Instant::now());
        }
    }
}
