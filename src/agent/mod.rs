//! What the features know of the agent's session, and what they can answer. Nothing here depends on which host it is.

pub mod after_write;
mod answer;
mod before_edit;
pub mod briefing;
mod call;
pub mod comment_stage;
mod confirmation;
mod conversation;
mod deadline;
mod host;
pub mod judging;
mod offer;
mod other_tools;
mod pending_note;
mod stage;
pub mod state;
mod tool_call;
pub mod tracker;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use answer::{Answer, Decision};
pub use call::Call;
pub use confirmation::Confirmation;
pub use conversation::{Message, Prompt, Speaker};
pub use deadline::{Deadline, Progress};
pub use host::{Abilities, Host, NoHost};
pub use offer::{SlashCommand, Tool, strings_in};
pub use stage::{Fails, Stage};
pub use tool_call::{Capability, ToolAction, ToolCall};

use crate::agent::state::SessionState;
use crate::models::Judge;
use crate::project::Project;
use crate::project::journal::Author;
use crate::project::settings::{Mode, SettingOverrides, Settings};
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::system::threads::lock;

pub const CHANGES_COMMAND: &str = "comment-changes";

/// One event in one session. Making it reads no settings and no state.
pub struct SessionContext<'a> {
    pub host: &'a dyn Host,
    /// Of the root session, which its subagents share.
    pub state: SessionState,
    pub cwd: PathBuf,
    /// The worktree's top.
    pub root: PathBuf,
    pub overrides: SettingOverrides,
    /// It has no effect unless the host watches it.
    pub deadline: Arc<Deadline>,
    project: OnceLock<Result<Arc<Project>>>,
    /// By their roots, the other repositories whose files this event concerns.
    other_projects: Mutex<HashMap<PathBuf, Result<Arc<Project>>>>,
}

impl<'a> SessionContext<'a> {
    pub fn new(host: &'a dyn Host, state: SessionState, cwd: &Path, root: &Path, overrides: SettingOverrides) -> Self {
        let deadline = Arc::new(Deadline::new(Fails::Open));
        Self {
            host,
            state,
            cwd: cwd.to_owned(),
            root: root.to_owned(),
            overrides,
            deadline,
            project: OnceLock::new(),
            other_projects: Mutex::default(),
        }
    }

    pub fn project(&self) -> Result<&Project> {
        self.own_project().map(Arc::as_ref)
    }

    fn own_project(&self) -> Result<&Arc<Project>> {
        self.deadline.watch();
        let open = || Project::open(&self.root, &self.overrides).map(Arc::new);
        self.project.get_or_init(open).as_ref().map_err(Failure::clone)
    }

    /// The repository that holds `file`, whose settings govern it. `None` where the user has turned judging off.
    pub fn project_of(&self, file: &Path) -> Result<Option<Arc<Project>>> {
        let (real, own_root) = (paths::real(file), paths::real(&self.root));
        let is_own = |top: &&Path| own_root.starts_with(top) && real.starts_with(&own_root);
        let project = match paths::repository_top(&real).filter(|top| !is_own(top)) {
            None => Arc::clone(self.own_project()?),
            Some(top) => {
                // What keeps a folder from the judge covers a repository inside it too.
                let path = paths::relative(&self.root, file);
                if Path::new(&path).is_relative()
                    && self.project().map(|own| own.settings.mode == Mode::Off || own.ignores(&path))?
                {
                    return Ok(None);
                }
                self.deadline.watch();
                let mut others = lock(&self.other_projects);
                others
                    .entry(top.to_owned())
                    .or_insert_with(|| Project::open(top, &self.overrides).map(Arc::new))
                    .clone()?
            }
        };
        Ok(Some(project).filter(|project| project.settings.mode != Mode::Off))
    }

    /// The judge that the settings of `project` choose, else the host's.
    pub fn judge(&self, project: &Project) -> Result<Judge> {
        self.deadline.allow_for_model(project.settings.timeout);
        self.host.judge(&project.settings)
    }

    /// Leaves out the warnings that the person has already heard, so that a lasting fault does not nag at every edit.
    pub fn warn_once(&self, warnings: impl IntoIterator<Item = String>) -> Answer {
        let warnings = warnings.into_iter().filter(|warning| self.state.first_time(warning)).collect();
        Answer { warnings, ..Answer::default() }
    }

    /// As the person types it in this host.
    pub fn changes_command(&self) -> String {
        format!("{}{CHANGES_COMMAND}", self.host.abilities().command_prefix)
    }

    /// A path from the root of a project, as this session's agent and person know it.
    pub fn shown(&self, root: &Path, path: &str) -> String {
        if root == self.root { path.to_owned() } else { paths::relative(&self.root, &root.join(path)) }
    }

    /// Moves the deadline for a model that is asked from now on, and gives the time that it may take.
    pub fn allow_for_model(&self) -> Duration {
        let timeout = self.project().map_or_else(|_| Settings::default().timeout, |project| project.settings.timeout);
        self.deadline.allow_for_model(timeout);
        timeout
    }

    /// This session, under a deadline that the host watches.
    #[must_use]
    pub fn under(self, deadline: &Arc<Deadline>) -> Self {
        Self { deadline: Arc::clone(deadline), ..self }
    }

    pub fn author(&self) -> Author<'_> {
        Author { name: self.host.abilities().name, session: Some(&self.state.id) }
    }

    /// `path` as a tool call spells it.
    pub fn absolute(&self, path: &str) -> PathBuf {
        paths::absolute(&self.cwd, self.host.expand_path(path))
    }

    /// From the root, or absolute when outside it.
    pub fn relative(&self, path: &str) -> String {
        paths::relative(&self.root, &self.absolute(path))
    }
}
