//! The plugin of one project, in either version of opencode. Nothing in it is shared with another project.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::{Dispatch, Level};

use super::children::{ChildJudge, Children};
use super::sessions::{ModelAndAgent, ModelName, Sessions};
use super::small_model::{SmallModels, SmallOrOwn};
use super::version::Version;
use crate::agent::state::SessionState;
use crate::agent::{Abilities, Answer, Deadline, Decision, Fails, Host, Message, SessionContext};
use crate::edit::Matching;
use crate::gate::{self, Idle};
use crate::hosts;
use crate::hosts::events::{self, Event};
use crate::models::Judge;
use crate::project::settings::{ModelKey, SettingOverrides, Settings};
use crate::system::failure::{Failure, Result};
use crate::system::{paths, trace};

const MAX_ANCESTORS: usize = 16;
const IDLE_POLL: Duration = Duration::from_secs(1);
/// opencode lets no plugin keep a prompt from the agent.
const ALREADY_ANSWERED: &str =
    "comment-judge has carried out this command and shown the user the result. Use no tool, and answer only: Done.";

/// What an event says of a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Working,
    /// The user stopped it. It may go on for a moment.
    Interrupted,
    Idle,
    Gone,
}

pub struct ProjectPlugin {
    version: Arc<dyn Version>,
    directory: PathBuf,
    root: PathBuf,
    overrides: SettingOverrides,
    sessions: Sessions,
    children: Arc<Children>,
    small_models: Arc<SmallModels>,
    orphans_deleted: Once,
    log: Dispatch,
}

impl ProjectPlugin {
    pub fn new(version: Arc<dyn Version>, directory: PathBuf, overrides: SettingOverrides) -> Self {
        let logger = Arc::clone(&version);
        Self {
            children: Arc::new(Children::new(Arc::clone(&version), &directory)),
            root: paths::project_root(&directory),
            log: trace::dispatch(false, move |level, line| logger.log(level, line)),
            sessions: Sessions::default(),
            small_models: Arc::default(),
            orphans_deleted: Once::new(),
            version,
            directory,
            overrides,
        }
    }

    /// The system prompt that must replace opencode's, if `session` is one of our judges.
    pub fn judge_instructions(&self, session: &str) -> Option<String> {
        self.children.system_of(session)
    }

    fn is_judge(&self, session: &str) -> bool {
        self.judge_instructions(session).is_some()
    }

    /// What to add to the agent's system prompt.
    pub fn briefing(&self, session: &str) -> Option<String> {
        if self.sessions.has(session) { self.sessions.with(session, |known| known.briefing.clone()) } else { None }
    }

    pub fn note_selection(&self, session: &str, model: Option<ModelName>, agent: Option<String>) {
        if !self.is_judge(session) {
            self.sessions.with(session, |known| known.selection = ModelAndAgent { model, agent });
        }
    }

    /// `text` is a new message to `session`, without what opencode or a plugin added to it.
    pub fn prompt(self: &Arc<Self>, session: &str, text: &str) -> Answer {
        self.take_prompt(session, text, true)
    }

    fn take_prompt(self: &Arc<Self>, session: &str, text: &str, reaches_agent: bool) -> Answer {
        if self.is_judge(session) {
            return Answer::default();
        }
        self.orphans_deleted.call_once(|| self.children.delete_orphans());
        self.sessions.with(session, |known| (known.idle_since, known.interrupted_at) = (None, None));
        let is_from_person = !text.trim().is_empty() && self.is_root(session);
        let (plugin, id, text) = (Arc::clone(self), session.to_owned(), text.to_owned());
        let mut answer = self.answer_in_time(session, Fails::Open, move |context| {
            let briefing = gate::briefing(context);
            plugin.sessions.with(&id, |known| known.briefing = briefing);
            if is_from_person { events::answer(context, Event::Prompt(&text)) } else { Answer::default() }
        });
        self.show(session, &answer);
        if answer.reply.is_some() {
            answer.for_agent.push(ALREADY_ANSWERED.to_owned());
        }
        if !reaches_agent {
            answer.for_agent.clear();
        }
        self.version.answer_prompt(session, &answer);
        answer
    }

    /// Carries out one of our commands, or else returns the prompt with which the agent is to.
    pub fn run_command(self: &Arc<Self>, session: &str, name: &str, arguments: &str) -> Option<String> {
        let command = gate::commands().into_iter().find(|command| command.name == name)?;
        let text = command.template.replace("$ARGUMENTS", arguments);
        if !command.needs_agent {
            self.take_prompt(session, &text, false);
        }
        command.needs_agent.then_some(text)
    }

    /// Gives the call's new arguments, if they change. An error is the message with which to reject it.
    pub fn before(
        self: &Arc<Self>,
        session: &str,
        id: &str,
        tool: &str,
        input: Value,
    ) -> Result<Option<Value>, String> {
        // A judge hands its answer in through a tool, and guarding that would have it judge itself.
        if self.is_judge(session) {
            return Ok(None);
        }
        let (started, tools) = (Instant::now(), self.version.tools());
        let call = Arc::new(tools.read(id, tool, input));
        let checked = Arc::clone(&call);
        let work = move |context: &SessionContext| events::answer(context, Event::Before(&checked));
        let answer = self.answer_in_time(session, Fails::Closed, work);
        // opencode 1 runs a tool even if the user interrupted while a hook was busy.
        if self.sessions.with(session, |known| known.interrupted_at > Some(started)) {
            return Err("The user aborted this call; nothing was written.".to_owned());
        }
        self.show(session, &answer);
        match answer.decision {
            Decision::Pass => Ok(None),
            Decision::Amend(edit) => Ok(Some(tools.input_for(&call, &edit))),
            Decision::Reject { message } => Err(message),
        }
    }

    /// For a call that did not reach `before`, or broke it. Gives the message with which to reject it, if any.
    pub fn unreadable_call(&self, session: &str, cause: &str) -> Option<String> {
        let denial = if self.is_judge(session) { None } else { gate::unguarded_call(&self.directory, cause) };
        let answer = denial.unwrap_or_else(|| gate::left_unchecked(cause));
        self.show(session, &answer);
        match answer.decision {
            Decision::Reject { message } => Some(message),
            Decision::Pass | Decision::Amend(_) => None,
        }
    }

    /// Gives the text to add to the tool's result. `has_run` is false for a call that the tool refused.
    pub fn after(self: &Arc<Self>, session: &str, id: &str, tool: &str, input: Value, has_run: bool) -> String {
        if self.is_judge(session) {
            return String::new();
        }
        let call = Arc::new(self.version.tools().read(id, tool, input));
        let ended = Arc::clone(&call);
        let answer = self.answer_in_time(session, Fails::Open, move |context| {
            events::answer(context, if has_run { Event::After(&ended) } else { Event::Failed(&ended) })
        });
        self.show(session, &answer);
        if !answer.for_agent.is_empty() {
            tracing::dispatcher::with_default(&self.log, || self.version.show_as_written(session, &call));
        }
        answer.for_agent.iter().map(|note| format!("\n\n{note}")).collect()
    }

    fn answer_in_time(
        self: &Arc<Self>,
        session: &str,
        fails: Fails,
        work: impl FnOnce(&SessionContext) -> Answer + Send + 'static,
    ) -> Answer {
        let (plugin, id) = (Arc::clone(self), session.to_owned());
        events::answer_in_time(&self.directory, fails, move |deadline| plugin.within_deadline(&id, deadline, work))
    }

    pub fn run_tool(&self, session: &str, name: &str, args: &Value) -> Result<String> {
        let tool = gate::tools().into_iter().find(|tool| tool.name == name);
        let tool = tool.ok_or_else(|| Failure::new(format!("there is no tool {name}")))?;
        self.within(session, |context| (tool.run)(context, args))
    }

    /// Just before a session would fall idle: judges what waits for the turn's end. True if the turn then goes on.
    pub fn finishing(self: &Arc<Self>, session: &str) -> bool {
        if self.is_judge(session) || !self.is_root(session) {
            return false;
        }
        let answer = self.answer_in_time(session, Fails::Open, |context| events::answer(context, Event::Stop));
        self.show(session, &answer);
        if !answer.notices.is_empty() {
            tracing::dispatcher::with_default(&self.log, || self.version.mark_turn(session, &answer.notices));
        }
        for text in &answer.for_agent {
            self.wake(session, text);
        }
        !answer.for_agent.is_empty()
    }

    /// Returns at once. Events come from every project of the service, and only our own sessions have passed our hooks.
    pub fn observe(self: &Arc<Self>, session: &str, activity: Activity) {
        if !self.sessions.has(session) {
            return;
        }
        match activity {
            Activity::Gone => self.sessions.forget(session),
            Activity::Working => self.sessions.with(session, |known| known.idle_since = None),
            Activity::Interrupted => {
                self.sessions.with(session, |known| known.interrupted_at = Some(Instant::now()));
                self.children.interrupt_those_of(session);
            }
            Activity::Idle => {
                self.children.interrupt_those_of(session);
                let now = Instant::now();
                if self.sessions.with(session, |known| *known.idle_since.get_or_insert(now)) == now {
                    let (plugin, session) = (Arc::clone(self), session.to_owned());
                    std::thread::spawn(move || plugin.attend(&session, now));
                }
            }
        }
    }

    /// Tells the person that a hook broke down.
    pub fn failed(&self, session: &str, cause: &str) {
        self.show(session, &gate::left_unchecked(cause));
    }

    pub fn dispose(&self) {
        self.sessions.interrupt_all();
        self.children.delete_all();
    }

    /// Hands the session whatever waits for it, now or for as long as it stays idle.
    fn attend(self: &Arc<Self>, session: &str, idle_since: Instant) {
        if !self.is_root(session) {
            return;
        }
        let was_interrupted = self.sessions.with(session, |known| known.interrupted_at.is_some());
        if !was_interrupted && self.finishing(session) {
            return;
        }
        while self.sessions.has_been_idle_since(session, idle_since) {
            match self.within(session, gate::idle) {
                Idle::Leave => return,
                Idle::Wait => std::thread::sleep(IDLE_POLL),
                Idle::Wake(text) => return self.wake(session, &text),
            }
        }
    }

    fn wake(&self, session: &str, text: &str) {
        let selection = self.sessions.with(session, |known| {
            known.interrupted_at = None;
            known.selection.clone()
        });
        self.version.wake(session, text, &selection);
    }

    fn is_root(&self, session: &str) -> bool {
        self.root_of(session).is_some_and(|root| root == session)
    }

    /// `None` when opencode cannot say.
    fn root_of(&self, session: &str) -> Option<String> {
        if let Some(root) = self.sessions.with(session, |known| known.root.clone()) {
            return Some(root);
        }
        let mut root = session.to_owned();
        for _ in 0..MAX_ANCESTORS {
            let info = self.version.info(&root).ok()?;
            let Some(parent) = info["parentID"].as_str() else { break };
            root = parent.to_owned();
        }
        self.sessions.with(session, |known| known.root = Some(root.clone()));
        Some(root)
    }

    fn within<R>(&self, session: &str, work: impl FnOnce(&SessionContext) -> R) -> R {
        self.within_deadline(session, &Arc::new(Deadline::new(Fails::Open)), work)
    }

    fn within_deadline<R>(
        &self,
        session: &str,
        deadline: &Arc<Deadline>,
        work: impl FnOnce(&SessionContext) -> R,
    ) -> R {
        let root_session = self.root_of(session).unwrap_or_else(|| session.to_owned());
        let host = InSession { plugin: self, session, root_session: &root_session };
        let state = SessionState::new(&root_session);
        let context = SessionContext::new(&host, state, &self.directory, &self.root, self.overrides.clone());
        tracing::dispatcher::with_default(&self.log, || work(&context.under(deadline)))
    }

    /// The person watches the root session, also while a subagent works.
    fn show(&self, session: &str, answer: &Answer) {
        let root = self.sessions.with(session, |known| known.root.clone());
        let watched = root.as_deref().unwrap_or(session);
        for warning in &answer.warnings {
            tracing::dispatcher::with_default(&self.log, || tracing::warn!("{warning}"));
            self.version.show(watched, Level::WARN, warning);
        }
        for notice in &answer.notices {
            self.version.show(watched, Level::INFO, notice);
        }
    }
}

struct InSession<'a> {
    plugin: &'a ProjectPlugin,
    session: &'a str,
    root_session: &'a str,
}

impl Host for InSession<'_> {
    fn abilities(&self) -> &Abilities {
        &Abilities { name: "opencode", replays_exactly: true, can_be_woken: true, ..Abilities::BASELINE }
    }

    fn matching(&self) -> Matching {
        self.plugin.version.tools().matching
    }

    fn judge(&self, settings: &Settings) -> Result<Judge> {
        if let Some(backend) = settings.backend {
            return hosts::judge_for(backend, settings);
        }
        let ProjectPlugin { version, sessions, children, small_models, .. } = self.plugin;
        let child = |model| ChildJudge { children: Arc::clone(children), parent: self.session.to_owned(), model };
        let chosen = settings.models.of(ModelKey::Opencode).map(str::parse).transpose()?;
        let own = sessions.with(self.session, |known| known.selection.model.clone());
        let is_at_own_provider = |small: &ModelName| own.as_ref().is_some_and(|own| own.provider == small.provider);
        if let Some(model) = chosen.or_else(|| version.small_model().filter(is_at_own_provider)) {
            return Ok(Judge::asking(child(Some(model)), settings));
        }
        let small = own.as_ref().and_then(|own| small_models.beside(own, &**version));
        if small.is_none() || small == own {
            return Ok(Judge::asking(child(own), settings));
        }
        let judge = SmallOrOwn { small: child(small), own: child(own), small_models: Arc::clone(small_models) };
        Ok(Judge::asking(judge, settings))
    }

    fn messages(&self, limit: usize) -> Vec<Message> {
        let mut messages = self.plugin.version.messages(self.root_session, limit);
        messages.retain(|message| !message.text.trim().is_empty());
        messages.split_off(messages.len().saturating_sub(limit))
    }

    /// True also where opencode does not answer.
    fn denies(&self, file: &Path) -> bool {
        let ProjectPlugin { version, sessions, directory, .. } = self.plugin;
        let agent = sessions.with(self.session, |known| known.selection.agent.clone());
        version.denies(self.session, agent.as_deref(), directory, file).unwrap_or_else(|failure| {
            tracing::warn!("{} is left alone, since opencode's rules are unknown: {}", file.display(), failure.cause);
            true
        })
    }
}
