//! What every job knows of the host it runs in, and what it can answer.

mod call;
mod confirmation;
mod conversation;
pub mod transcript;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub use call::Call;
pub use confirmation::Confirmation;
pub use conversation::{Message, Prompt, Speaker};

pub use crate::edit::HostKind;
use crate::failure::{Failure, Result};
use crate::model::{self, Model};
use crate::store::places;
use crate::store::project::Project;
use crate::store::session::Session;
use crate::store::settings::{Given, Settings};

pub trait Host: Sync {
    fn kind(&self) -> HostKind;

    /// The host's own way to reach a model.
    fn model(&self, settings: &Settings) -> Result<Option<Arc<dyn Model>>>;

    /// The root session's last `most` messages with text in them, oldest first. Empty when the host cannot say.
    fn messages(&self, most: usize) -> Vec<Message>;

    /// Waits briefly, where `messages` can lag behind the call in hand.
    fn catch_up(&self) {}
}

/// One event in one session. Making it reads no settings and no state.
pub struct Situation<'a> {
    pub host: &'a dyn Host,
    /// Of the root session, which its subagents share.
    pub session: Session,
    pub cwd: PathBuf,
    /// The worktree's top.
    pub root: PathBuf,
    pub given: Given,
    project: OnceLock<Result<Project>>,
}

impl<'a> Situation<'a> {
    pub fn new(host: &'a dyn Host, session: Session, cwd: &Path, root: &Path, given: Given) -> Self {
        Self { host, session, cwd: cwd.to_owned(), root: root.to_owned(), given, project: OnceLock::new() }
    }

    pub fn project(&self) -> Result<&Project> {
        self.project.get_or_init(|| Project::open(&self.root, &self.given)).as_ref().map_err(Failure::clone)
    }

    /// The model that the settings choose, else the host's. `None` for the built-in judge.
    pub fn model(&self) -> Result<Option<Arc<dyn Model>>> {
        let settings = &self.project()?.settings;
        settings.backend.map_or_else(|| self.host.model(settings), |backend| model::for_backend(backend, settings))
    }

    /// `path` as a tool call spells it.
    pub fn absolute(&self, path: &str) -> PathBuf {
        let path = if self.host.kind() == HostKind::Claude { places::expand_home(path) } else { path.into() };
        places::absolute(&self.cwd, path)
    }

    /// From the root, or absolute when outside it.
    pub fn relative(&self, path: &str) -> String {
        places::relative(&self.root, &self.absolute(path))
    }
}

#[derive(Debug, Default, PartialEq)]
pub enum Decision {
    /// The host's own permissions still decide, as they do after `Amend`.
    #[default]
    Pass,
    Amend {
        input: Value,
    },
    Reject {
        message: String,
    },
}

#[derive(Debug, Default)]
pub struct Answer {
    pub decision: Decision,
    pub for_agent: Vec<String>,
    /// One line each.
    pub warnings: Vec<String>,
    pub notices: Vec<String>,
}

impl Answer {
    pub fn reject(message: impl Into<String>) -> Self {
        Self { decision: Decision::Reject { message: message.into() }, ..Self::default() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { warnings: vec![message.into()], ..Self::default() }
    }

    pub fn is_rejection(&self) -> bool {
        matches!(self.decision, Decision::Reject { .. })
    }

    /// Both answers together. A rejection outranks an amendment.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.decision = match (self.decision, other.decision) {
            (Decision::Reject { message: a }, Decision::Reject { message: b }) => {
                Decision::Reject { message: format!("{a}\n\n{b}") }
            }
            (first @ Decision::Reject { .. }, _) | (first, Decision::Pass) => first,
            (_, second) => second,
        };
        self.for_agent.extend(other.for_agent);
        self.warnings.extend(other.warnings);
        self.notices.extend(other.notices);
        self
    }
}

/// A tool that we offer the agent in opencode.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema for each argument. opencode calls them all required, yet checks nothing.
    pub args: Value,
    pub run: fn(&Situation, &Value) -> Result<String>,
}

/// A command that we offer the user in opencode. `$ARGUMENTS` in the template stands for what they type after it.
pub struct SlashCommand {
    pub name: &'static str,
    pub description: &'static str,
    pub template: &'static str,
}

/// A tool's list argument, which models also send as one string or not at all.
pub fn strings_in(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
