//! What the features know of the agent's session, and what they can answer. Nothing here depends on which host it is.

mod answer;
mod call;
mod confirmation;
mod conversation;
mod deadline;
mod offer;
mod other_tools;
mod stage;
pub mod state;
mod tool_call;
pub mod tracker;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use answer::{Answer, Decision};
pub use call::Call;
pub use confirmation::Confirmation;
pub use conversation::{Message, Prompt, Speaker};
pub use deadline::{Deadline, Progress};
pub use offer::{SlashCommand, Tool, strings_in};
pub use stage::{Fails, Stage};
pub use tool_call::{Capability, ToolAction, ToolCall};

use crate::agent::state::SessionState;
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::judge::{BuiltinJudge, Judge};
use crate::project::Project;
use crate::project::journal::Author;
use crate::project::settings::{SettingOverrides, Settings};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// A running host, as far as one session needs it.
pub trait Host: Sync {
    /// For logs and the journal. Never decide anything by it.
    fn name(&self) -> &'static str;

    fn matching(&self) -> Matching;

    /// The judge that `settings` choose, else the host's own.
    fn judge(&self, settings: &Settings) -> Result<Box<dyn Judge>>;

    /// The root session's last `most` messages with text in them, oldest first. Empty when the host cannot say.
    fn messages(&self, most: usize) -> Vec<Message>;

    /// Waits briefly, where `messages` can lag behind the call in hand.
    fn catch_up(&self) {}

    /// What the host's tools take `path` to mean, before they join it to the working directory.
    fn expand_path(&self, path: &str) -> PathBuf {
        path.into()
    }

    /// False where another hook may change this tool's input too, since the host would take only one of the two.
    fn may_amend(&self, _tool: &str) -> bool {
        true
    }

    /// Whether the host's own rules keep the agent from reading or editing this file, where it asks us before them.
    fn denies(&self, _file: &Path) -> bool {
        false
    }

    /// Whether the host refuses an edit of a file that the agent has not read, before it asks us.
    fn requires_reading_first(&self) -> bool {
        false
    }

    /// What the person types before the name of one of our commands.
    fn command_prefix(&self) -> char {
        '/'
    }

    /// Whether we can start a turn after the agent has fallen idle.
    fn can_be_woken(&self) -> bool {
        false
    }
}

/// Stands in where a call is only tried out, with no agent behind it.
pub struct NoHost;

impl Host for NoHost {
    fn name(&self) -> &'static str {
        "none"
    }

    fn matching(&self) -> Matching {
        Matching { quotes: QuoteRule::Exact, patches: PatchRules::STRICT }
    }

    fn judge(&self, _: &Settings) -> Result<Box<dyn Judge>> {
        Ok(Box::new(BuiltinJudge))
    }

    fn messages(&self, _: usize) -> Vec<Message> {
        Vec::new()
    }
}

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
    project: OnceLock<Result<Project>>,
}

impl<'a> SessionContext<'a> {
    pub fn new(host: &'a dyn Host, state: SessionState, cwd: &Path, root: &Path, overrides: SettingOverrides) -> Self {
        let deadline = Arc::new(Deadline::new(Fails::Open));
        Self { host, state, cwd: cwd.to_owned(), root: root.to_owned(), overrides, deadline, project: OnceLock::new() }
    }

    pub fn project(&self) -> Result<&Project> {
        self.deadline.watch();
        self.project.get_or_init(|| Project::open(&self.root, &self.overrides)).as_ref().map_err(Failure::clone)
    }

    /// The judge that the settings choose, else the host's.
    pub fn judge(&self) -> Result<Box<dyn Judge>> {
        self.allow_for_model();
        self.host.judge(&self.project()?.settings)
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
        Author { name: self.host.name(), session: Some(&self.state.id) }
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
