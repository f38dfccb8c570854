//! One running opencode, as the gate needs to see it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::diagnostics::ToOpencodeLog;
use crate::gate::{self, Idle};
use crate::hosts::opencode::v1::model::{ChildSession, Children, Sdk};
use crate::judge::{Judge, ModelJudge};
use crate::session::{Answer, Host, Message, SessionContext, Speaker};
use crate::system::failure::Result;
use crate::system::settings::{SettingOverrides, Settings};
use crate::system::state::SessionState;

const MOST_SESSIONS: usize = 256;
const MOST_ANCESTORS: usize = 16;
const IDLE_POLL: Duration = Duration::from_secs(1);

#[derive(Default, Clone)]
pub struct Known {
    root: Option<String>,
    /// The model and agent of its latest message, as opencode spells them.
    pub model: Value,
    pub agent: Value,
    /// When it fell idle, unless it has worked since.
    pub idle_since: Option<Instant>,
    pub aborted_at: Option<Instant>,
    used: Option<Instant>,
}

pub struct Opencode {
    pub sdk: Arc<dyn Sdk>,
    pub children: Arc<Children>,
    pub directory: PathBuf,
    pub root: PathBuf,
    pub overrides: SettingOverrides,
    pub small_model: Mutex<Option<String>>,
    pub sessions: Mutex<HashMap<String, Known>>,
}

struct InSession<'a> {
    opencode: &'a Opencode,
    id: &'a str,
    root: &'a str,
}

impl Opencode {
    pub fn sessions(&self) -> MutexGuard<'_, HashMap<String, Known>> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn know<R>(&self, id: &str, change: impl FnOnce(&mut Known) -> R) -> R {
        let mut sessions = self.sessions();
        if sessions.len() >= MOST_SESSIONS && !sessions.contains_key(id) {
            let oldest = sessions.iter().min_by_key(|(_, known)| known.used).map(|(id, _)| id.clone());
            sessions.remove(&oldest.unwrap_or_default());
        }
        let known = sessions.entry(id.to_owned()).or_default();
        known.used = Some(Instant::now());
        change(known)
    }

    /// `None` when opencode cannot say.
    pub fn root_of(&self, id: &str) -> Option<String> {
        if let Some(root) = self.know(id, |known| known.root.clone()) {
            return Some(root);
        }
        let mut root = id.to_owned();
        for _ in 0..MOST_ANCESTORS {
            let session = self.sdk.call_briefly("get", json!({"path": {"id": root}})).ok()?;
            let Some(parent) = session["parentID"].as_str() else { break };
            parent.clone_into(&mut root);
        }
        self.know(id, |known| known.root = Some(root.clone()));
        Some(root)
    }

    pub fn within<R>(&self, id: &str, work: impl FnOnce(&SessionContext) -> R) -> R {
        let root = self.root_of(id).unwrap_or_else(|| id.to_owned());
        let host = InSession { opencode: self, id, root: &root };
        let session =
            SessionContext::new(&host, SessionState::new(&root), &self.directory, &self.root, self.overrides.clone());
        tracing::subscriber::with_default(ToOpencodeLog(Arc::clone(&self.sdk)), || work(&session))
    }

    pub fn show(&self, answer: &Answer) {
        answer.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let lines = answer
            .warnings
            .iter()
            .map(|line| (line, "warning"))
            .chain(answer.notices.iter().map(|line| (line, "info")));
        for (line, variant) in lines {
            self.sdk.send("toast", json!({"body": {"title": "comment-judge", "message": line, "variant": variant}}));
        }
    }

    /// Hands the session whatever waits for it, now or for as long as it stays idle.
    pub fn attend(&self, id: &str, since: Instant, interrupted: bool) {
        let still_idle = || self.sessions().get(id).is_some_and(|known| known.idle_since == Some(since));
        let mut next = if interrupted { None } else { self.within(id, gate::stop) };
        while next.is_none() && still_idle() {
            match self.within(id, gate::idle) {
                Idle::Leave => return,
                Idle::Wait => std::thread::sleep(IDLE_POLL),
                Idle::Wake(text) => next = Some(text),
            }
        }
        if let Some(text) = next {
            let known = self.know(id, |known| known.clone());
            let mut body = json!({"parts": [{"type": "text", "text": text, "synthetic": true}]});
            for (name, value) in
                [("model", known.model), ("agent", known.agent)].into_iter().filter(|(_, value)| !value.is_null())
            {
                body[name] = value;
            }
            let _ = self.sdk.call_briefly("wake", json!({"path": {"id": id}, "body": body}));
        }
    }
}

/// The text of a message's parts: what a person or an agent wrote, or else what opencode or a plugin added.
pub fn text_of(parts: &Value, synthetic: bool) -> String {
    let parts =
        parts.as_array().into_iter().flatten().filter(|part| {
            part["type"] == "text" && part["ignored"] != true && (part["synthetic"] == true) == synthetic
        });
    parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}

impl Host for InSession<'_> {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn matching(&self) -> crate::analysis::edit::Matching {
        super::v1::TOOLS.matching
    }

    fn can_be_woken(&self) -> bool {
        true
    }

    fn judge(&self, settings: &Settings) -> Result<Box<dyn Judge>> {
        if let Some(backend) = settings.backend {
            return crate::hosts::judge_for(backend, settings);
        }
        let small = || self.opencode.small_model.lock().ok()?.clone();
        let own = || {
            self.opencode.know(self.id, |known| {
                Some(format!("{}/{}", known.model["providerID"].as_str()?, known.model["modelID"].as_str()?))
            })
        };
        let model = settings.model.clone().or_else(small).or_else(own);
        let child = ChildSession { children: Arc::clone(&self.opencode.children), parent: self.id.to_owned(), model };
        Ok(Box::new(ModelJudge::new(child, settings)))
    }

    fn messages(&self, most: usize) -> Vec<Message> {
        // Most of an agent's messages are tool calls without text.
        let query = json!({"path": {"id": self.root}, "query": {"limit": (most * 5).clamp(50, 300)}});
        let all = self.opencode.sdk.call_briefly("messages", query).unwrap_or_default();
        let read = |message: &Value| {
            let (written, added) = (text_of(&message["parts"], false), text_of(&message["parts"], true));
            let (speaker, text) = match message["info"]["role"].as_str()? {
                "assistant" => (Speaker::Agent, written),
                _ if written.trim().is_empty() => (Speaker::Host, added),
                _ => (Speaker::User, written),
            };
            (!text.trim().is_empty()).then(|| Message { id: message["info"]["id"].to_string(), speaker, text })
        };
        let mut messages: Vec<Message> = all.as_array().into_iter().flatten().filter_map(read).collect();
        messages.split_off(messages.len().saturating_sub(most))
    }
}
