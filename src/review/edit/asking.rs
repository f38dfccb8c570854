//! Who judges a session's comments: the model, or the built-in judge ahead of it or in its place.

use super::once;
use crate::agent::SessionContext;
use crate::fix::{Action, Verdict};
use crate::judge::{self, Brief, BuiltinJudge, Effort, Judge, Waiting};
use crate::project::Project;
use crate::project::log::Record;
use crate::project::written_rules::WrittenRules;
use crate::review::Review;
use crate::review::memory::Memory;
use crate::system::failure::{Failure, Result};
use crate::text::counted;

pub struct Asked {
    /// It has an `error` when the model failed. Nothing may be rejected then.
    pub record: Record,
    pub warnings: Vec<String>,
}

struct Asking<'a> {
    session: &'a SessionContext<'a>,
    project: &'a Project,
    memory: &'a Memory,
    brief: Brief<'a>,
    /// The built-in judge cannot follow them, so it must not stand in for the model.
    has_written_rules: bool,
    gave_up_model: bool,
    warnings: Vec<String>,
}

/// Gives verdicts to the comments of `review` that have none.
pub fn ask(session: &SessionContext, project: &Project, memory: &Memory, review: &mut Review) -> Asked {
    let (rules, task) = (WrittenRules::read(&project.root, review.paths_with_comments()), session.task());
    let brief = Brief::new(&project.settings, task.as_deref(), rules.text.as_deref());
    let mut asking = Asking {
        session,
        project,
        memory,
        brief,
        has_written_rules: rules.text.is_some(),
        gave_up_model: false,
        warnings: Vec::new(),
    };
    asking.warn_once(project.warnings().unwrap_or_default().into_iter().chain(rules.warning.clone()));
    let judge = session.judge();
    let name = judge.as_ref().map_or_else(|_| BuiltinJudge.name(), |judge| judge.name());
    let effort = match judge {
        Ok(judge) if judge.as_model().is_none() => {
            asking.warn_once(judge::unfollowed_rules(&*judge, &rules.files()));
            review.judge(&*judge, brief, Waiting::Agent)
        }
        model => {
            asking.warn_once(rules.warnings_for_a_model.iter().cloned());
            asking.with_model(model, review)
        }
    };
    // What the user asked for must pass a later check, even where no model gave it a verdict.
    asking.take_from_builtin(review, judge::honours_request);
    let name = if asking.gave_up_model && effort.model_calls == 0 { BuiltinJudge.name() } else { name };
    Asked { record: effort.record(session.host.name(), &name, brief), warnings: asking.warnings }
}

/// Completes the record and writes it, where the settings ask for a log. Gives the warnings.
pub fn log(
    session: &SessionContext,
    project: &Project,
    review: &Review,
    tool: &str,
    mut record: Record,
) -> Vec<String> {
    let comments = counted(review.comments().count(), "comment");
    tracing::info!(
        "{tool}: {comments} judged by {} in {:.0} ms: {:?}",
        record.judge,
        record.latency_ms,
        record.outcome
    );
    let Some(log) = &project.settings.log else { return Vec::new() };
    record.session = Some(session.state.id.clone());
    record.tool = Some(tool.to_owned());
    record.comments = review.for_log();
    once(session, record.append_to(log).err().map(|failure| failure.one_line())).warnings
}

/// A model can word a rewrite, which spares the agent a rejection, so rewrites are always left to it.
fn needs_no_model(verdict: &Verdict) -> bool {
    verdict.is_sure() && verdict.action != Action::Rewrite
}

impl Asking<'_> {
    fn warn_once(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(once(self.session, warnings).warnings);
    }

    fn with_model(&mut self, model: Result<Box<dyn Judge>>, review: &mut Review) -> Effort {
        let settings = &self.project.settings;
        if settings.triage.unwrap_or(settings.backend.is_none() && !self.has_written_rules) {
            self.take_from_builtin(review, needs_no_model);
        }
        let waiting = review.unjudged().len();
        if waiting == 0 {
            return Effort::default();
        }
        let reached = model.as_ref().ok().and_then(|judge| judge.as_model());
        if let Some(Err(doubt)) = reached.map(|judge| judge.model.check_account()) {
            let cause = format!("no model is asked, since it might not use your account and provider: {}", doubt.cause);
            self.go_on_without_model(review, Failure { cause, ..doubt });
            return Effort::default();
        }
        let sizes = reached.map_or(vec![waiting], |judge| judge.batch_sizes(&self.brief, &review.unjudged()));
        let affordable = sizes.iter().take(settings.max_calls.saturating_sub(self.memory.model_calls)).sum();
        let failed = |failure| Effort { failures: vec![failure], ..Effort::default() };
        let effort = match model {
            _ if affordable == 0 => Effort::default(),
            _ if self.memory.is_paused() => failed(Failure::new("paused after three failures in a row")),
            Err(failure) => self.count(failed(failure)),
            Ok(model) => self.count(review.judge_some(&*model, self.brief, Waiting::Agent, affordable, |_| true)),
        };
        if !effort.failures.is_empty() {
            self.fall_back(review);
        } else if waiting > affordable {
            let spent = counted(settings.max_calls, "model call");
            self.go_on_without_model(review, Failure::new(format!("this session has made its {spent} (`maxCalls`)")));
        }
        effort
    }

    fn take_from_builtin(&self, review: &mut Review, is_taken: fn(&Verdict) -> bool) {
        review.judge_some(&BuiltinJudge, self.brief, Waiting::Agent, usize::MAX, is_taken);
    }

    fn fall_back(&self, review: &mut Review) {
        if self.has_written_rules {
            review.set_verdicts(|_| None);
        } else {
            self.take_from_builtin(review, |verdict| verdict.is_sure() && verdict.action == Action::Remove);
        }
    }

    fn go_on_without_model(&mut self, review: &mut Review, why: Failure) {
        self.gave_up_model = true;
        let from_now_on = if self.has_written_rules {
            "comments now go unjudged, since the built-in judge cannot follow your written rules"
        } else {
            self.take_from_builtin(review, |_| true);
            "the built-in judge answers from now on"
        };
        self.warn_once([Failure { cause: format!("{}; {from_now_on}", why.cause), ..why }.one_line()]);
    }

    /// Counts the calls and the failures in a row, and warns of this one.
    fn count(&mut self, effort: Effort) -> Effort {
        let failure = effort.failures.first();
        if failure.is_none() && effort.model_calls == 0 {
            return effort;
        }
        let pauses = Memory::update(&self.session.state, |memory| {
            memory.model_calls += effort.model_calls;
            memory.count_call(failure.is_some())
        });
        if let Some(failure) = failure {
            let fallback = if self.has_written_rules { "" } else { ", but for the built-in judge's sure removals" };
            let pause = if pauses == Ok(true) {
                " After three failures in a row, the judge is not asked for a minute."
            } else {
                ""
            };
            self.warnings.push(format!("the edit was written unjudged{fallback}: {}.{pause}", failure.one_line()));
        }
        effort
    }
}
