//! A child session of opencode as a judge.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::analysis::text::words::digest;
use crate::judge::model::{Model, Reply, Request, json_in, program};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

pub const AGENT: &str = "comment-judge";
/// Notifier plugins take a child that is deleted at once for a finished root session.
const LINGER: Duration = Duration::from_secs(3);
const ERRAND_TIME: Duration = Duration::from_secs(3);

/// opencode's SDK, as `plugin.js` lends it.
pub trait Sdk: Send + Sync {
    fn call(&self, method: &str, args: Value, deadline: Instant) -> Result<Value>;

    /// Does not wait for the result.
    fn send(&self, method: &str, args: Value);

    fn call_briefly(&self, method: &str, args: Value) -> Result<Value> {
        self.call(method, args, Instant::now() + ERRAND_TIME)
    }
}

/// The hidden agent that children run as. Denying `*` alone would deny structured output too.
pub fn agent() -> Value {
    json!({
        "mode": "subagent",
        "hidden": true,
        "description": "Used internally by comment-judge. Never call it.",
        "prompt": "Answer only as the instructions ask.",
        "permission": {"*": "deny", "StructuredOutput": "allow"},
    })
}

struct Child {
    parent: String,
    system: String,
    running: bool,
    /// A locked file that outlives a killed opencode, and tells the next one to delete this session.
    marker: Option<(PathBuf, File)>,
}

/// Our child sessions, from creation to deletion.
pub struct Children {
    sdk: Arc<dyn Sdk>,
    directory: String,
    alive: Mutex<HashMap<String, Child>>,
    refuses_schemas: AtomicBool,
}

impl Children {
    pub fn new(sdk: Arc<dyn Sdk>, directory: &str) -> Self {
        Self { sdk, directory: directory.to_owned(), alive: Mutex::default(), refuses_schemas: AtomicBool::new(false) }
    }

    fn alive(&self) -> MutexGuard<'_, HashMap<String, Child>> {
        self.alive.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The whole system prompt of a session, if it is one of ours.
    pub fn system_of(&self, session: &str) -> Option<String> {
        self.alive().get(session).map(|child| child.system.clone())
    }

    /// Stops the children that still work for `parent`.
    pub fn abort_for(&self, parent: &str) {
        for (id, child) in self.alive().iter_mut().filter(|(_, child)| child.parent == parent && child.running) {
            child.running = false;
            self.sdk.send("abort", json!({"path": {"id": id}}));
        }
    }

    pub fn delete_all(&self) {
        let ids: Vec<String> = self.alive().keys().cloned().collect();
        ids.iter().for_each(|id| self.delete(id));
    }

    /// Deletes children whose opencode was killed before it could.
    pub fn delete_orphans(&self) {
        for marker in self.markers().and_then(|folder| std::fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
            if File::open(marker.path()).is_ok_and(|file| file.try_lock().is_ok()) {
                let _ = self.sdk.call_briefly("delete", json!({"path": {"id": marker.file_name().to_string_lossy()}}));
                let _ = std::fs::remove_file(marker.path());
            }
        }
    }

    fn markers(&self) -> Option<PathBuf> {
        Some(paths::state_folder().ok()?.join("children").join(digest(&[&self.directory])))
    }

    fn create(&self, parent: &str, system: String, deadline: Instant) -> Result<String> {
        let session = self.sdk.call(
            "create",
            json!({"body": {"parentID": parent, "title": AGENT}}),
            deadline.max(Instant::now() + ERRAND_TIME),
        )?;
        let id = session["id"].as_str().ok_or_else(|| Failure::new("opencode made no session for the judge"))?;
        let mark = |folder: PathBuf| {
            files::create_private_folder(&folder).ok()?;
            Some((folder.join(id), files::open_locked(&folder.join(id)).ok()?))
        };
        self.alive().insert(
            id.to_owned(),
            Child { parent: parent.to_owned(), system, running: true, marker: self.markers().and_then(mark) },
        );
        Ok(id.to_owned())
    }

    fn delete(&self, id: &str) {
        let Some(running) = self.alive().get(id).map(|child| child.running) else { return };
        let session = json!({"path": {"id": id}});
        if running {
            let _ = self.sdk.call_briefly("abort", session.clone());
        }
        let deleted = self.sdk.call_briefly("delete", session);
        if let Some((path, _)) = self.alive().remove(id).and_then(|child| child.marker).filter(|_| deleted.is_ok()) {
            let _ = std::fs::remove_file(path);
        }
    }
}

pub struct ChildSession {
    pub children: Arc<Children>,
    pub parent: String,
    /// `provider/model`; `None` leaves the choice to opencode.
    pub model: Option<String>,
}

impl ChildSession {
    fn prompt(&self, request: &Request, structured: bool, deadline: Instant) -> Result<Value> {
        let system = if structured { request.system.clone() } else { request.system_with_schema() };
        let mut body = json!({"agent": AGENT, "system": system, "parts": [{"type": "text", "text": request.prompt}]});
        if structured {
            body["format"] = json!({"type": "json_schema", "schema": request.schema});
        }
        if let Some(model) = &self.model {
            let wrong =
                || Failure::new(format!("`model` is \"{model}\"")).help("in opencode, write it as provider/model");
            let (provider, model) = model.split_once('/').ok_or_else(wrong)?;
            body["model"] = json!({"providerID": provider, "modelID": model});
        }
        let id = self.children.create(&self.parent, system, deadline)?;
        let answer = self.children.sdk.call("prompt", json!({"path": {"id": id}, "body": body}), deadline);
        if answer.is_err() {
            self.children.sdk.send("abort", json!({"path": {"id": id}}));
        }
        self.children.alive().entry(id.clone()).and_modify(|child| child.running = false);
        let children = Arc::clone(&self.children);
        std::thread::spawn(move || {
            std::thread::sleep(LINGER);
            children.delete(&id);
        });
        answer
    }
}

impl Model for ChildSession {
    fn name(&self) -> String {
        format!("opencode {}", self.model.as_deref().unwrap_or("(its default model)"))
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let structured = !self.children.refuses_schemas.load(Ordering::Relaxed);
        let mut answer = self.prompt(request, structured, deadline)?;
        // Structured output sets `tool_choice: "required"`, which some providers refuse.
        let complaint = answer["info"]["error"]["data"].to_string().to_lowercase();
        if structured
            && answer["info"]["error"]["name"] == "APIError"
            && ["tool", "function"].iter().any(|word| complaint.contains(word))
        {
            answer = self.prompt(request, false, deadline)?;
            self.children.refuses_schemas.store(answer["info"]["error"].is_null(), Ordering::Relaxed);
        }
        let (info, parts) = (&answer["info"], answer["parts"].as_array().map_or(&[][..], Vec::as_slice));
        let text: String =
            parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect();
        let answer = match (&info["structured"], info["error"]["name"].as_str()) {
            (Value::Null, None | Some("StructuredOutputError")) => json_in(&text)?,
            (Value::Null, Some("MessageAbortedError")) => return Err(Failure::new("the judge was interrupted")),
            (Value::Null, Some(name)) => {
                let cause = program::quoted(info["error"]["data"]["message"].as_str().unwrap_or(name));
                return Err(Failure::new(format!("{} failed: {cause}", self.name()))
                    .help("check the `model` option and your provider login"));
            }
            (structured, _) => structured.clone(),
        };
        Ok(Reply { answer, cost: info["cost"].as_f64() })
    }
}
