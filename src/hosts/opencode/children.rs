//! The child sessions that judge, from their creation to their deletion.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::sessions::ModelName;
use super::version::{BRIEF_CALL_TIME, ChildAnswer, ChildPrompt, Version};
use crate::models::{Model, Reply, Request, program};
use crate::system::failure::{Failure, Result};
use crate::system::threads::lock;
use crate::system::{files, paths};
use crate::text::words::digest;

/// Notifier plugins take a child that is deleted at once for a finished root session.
const LINGER: Duration = Duration::from_secs(3);

struct Child {
    parent: String,
    system: String,
    running: bool,
    /// A locked file that outlives a killed opencode, and tells the next one to delete this session.
    marker: Option<(PathBuf, File)>,
}

pub struct Children {
    version: Arc<dyn Version>,
    directory: PathBuf,
    alive: Mutex<HashMap<String, Child>>,
    sends_schemas: AtomicBool,
}

impl Children {
    pub fn new(version: Arc<dyn Version>, directory: &Path) -> Self {
        let sends_schemas = version.takes_schemas().into();
        Self { version, directory: directory.to_owned(), alive: Mutex::default(), sends_schemas }
    }

    /// The whole system prompt of a session, if it is one of ours.
    pub fn system_of(&self, session: &str) -> Option<String> {
        lock(&self.alive).get(session).map(|child| child.system.clone())
    }

    /// Stops the children that still work for `parent`.
    pub fn interrupt_those_of(&self, parent: &str) {
        for (id, child) in lock(&self.alive).iter_mut() {
            if child.parent == parent && child.running {
                child.running = false;
                self.version.interrupt(id);
            }
        }
    }

    pub fn delete_all(&self) {
        let ids: Vec<String> = lock(&self.alive).keys().cloned().collect();
        for id in ids {
            self.delete(&id);
        }
    }

    /// Deletes children whose opencode was killed before it could.
    pub fn delete_orphans(&self) {
        let Some(Ok(markers)) = self.marker_folder().map(std::fs::read_dir) else { return };
        for marker in markers.flatten() {
            if File::open(marker.path()).is_ok_and(|file| file.try_lock().is_ok()) {
                let _ = self.version.delete(&marker.file_name().to_string_lossy());
                let _ = std::fs::remove_file(marker.path());
            }
        }
    }

    fn marker_folder(&self) -> Option<PathBuf> {
        Some(paths::state_folder().ok()?.join("children").join(digest(&[&self.directory.to_string_lossy()])))
    }

    fn mark(&self, id: &str) -> Option<(PathBuf, File)> {
        let folder = self.marker_folder()?;
        files::create_private_folder(&folder).ok()?;
        Some((folder.join(id), files::open_locked(&folder.join(id)).ok()?))
    }

    fn delete(&self, id: &str) {
        let Some(running) = lock(&self.alive).get(id).map(|child| child.running) else { return };
        if running {
            self.version.interrupt(id);
        }
        let is_deleted = self.version.delete(id).is_ok();
        if let Some(Child { marker: Some((path, _)), .. }) = lock(&self.alive).remove(id)
            && is_deleted
        {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// Asks a model through a new child session of `parent` for each request.
pub struct ChildJudge {
    pub children: Arc<Children>,
    pub parent: String,
    /// `None` leaves the choice to opencode.
    pub model: Option<ModelName>,
}

impl ChildJudge {
    fn ask_new_child(&self, request: &Request, with_schema: bool, deadline: Instant) -> Result<ChildAnswer> {
        let (children, model) = (Arc::clone(&self.children), self.model.as_ref());
        // A child whose id came too late could never be deleted.
        let created =
            children.version.create_child(&self.parent, model, deadline.max(Instant::now() + BRIEF_CALL_TIME))?;
        let id =
            created["id"].as_str().ok_or_else(|| Failure::new("opencode made no session for the judge"))?.to_owned();
        let system = if with_schema { request.system.clone() } else { request.system_with_schema() };
        let marker = children.mark(&id);
        let child = Child { parent: self.parent.clone(), system: system.clone(), running: true, marker };
        lock(&children.alive).insert(id.clone(), child);
        let schema = with_schema.then(|| request.strict_schema());
        let answer = children.version.ask(&id, &ChildPrompt { system, text: &request.prompt, schema, model }, deadline);
        if answer.is_err() {
            children.version.interrupt(&id);
        }
        lock(&children.alive).entry(id.clone()).and_modify(|child| child.running = false);
        std::thread::spawn(move || {
            std::thread::sleep(LINGER);
            children.delete(&id);
        });
        answer
    }
}

impl Model for ChildJudge {
    fn name(&self) -> String {
        self.model.as_ref().map_or("opencode (its default model)".to_owned(), |model| format!("opencode {model}"))
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let with_schema = self.children.sends_schemas.load(Ordering::Relaxed);
        let mut answer = self.ask_new_child(request, with_schema, deadline)?;
        if with_schema && matches!(answer, ChildAnswer::Failed { blames_schema: true, .. }) {
            answer = self.ask_new_child(request, false, deadline)?;
            self.children.sends_schemas.store(!matches!(answer, ChildAnswer::Given(_)), Ordering::Relaxed);
        }
        match answer {
            ChildAnswer::Given(reply) => reply,
            ChildAnswer::Interrupted => Err(interrupted()),
            ChildAnswer::Failed { cause, .. } => {
                Err(Failure::new(format!("{} failed: {}", self.name(), program::quoted(&cause)))
                    .help("check the `model` option and your provider login"))
            }
        }
    }
}

pub fn interrupted() -> Failure {
    Failure::new("the judge was interrupted")
}
