//! Who judges a session's comments: the model, or the built-in judge ahead of it or in its place.

use std::collections::HashSet;
use std::time::Instant;

use super::Memory;
use crate::agent::{SessionContext, tracker};
use crate::engine::{Kept, Review};
use crate::fix::Action;
use crate::models::{BUILTIN, Effort, Judge, JudgeContext, Waiting};
use crate::project::Project;
use crate::project::git::checkout;
use crate::project::log::{self, Record};
use crate::project::written_rules::WrittenRules;
use crate::rules::{Rule, Verdict};
use crate::syntax::{Comment, Documents, Scope};
use crate::system::failure::{Failure, Result};
use crate::system::{paths, threads};
use crate::text::counted;

/// Fewer comments are judged sooner than a thread pool starts.
const MIN_FOR_THREADS: usize = 32;

const MAX_SHORT_WORDS: usize = 25;

pub struct Asked {
    /// One for each comment.
    pub verdicts: Vec<Option<Verdict>>,
    /// It has an `error` when the model failed. Nothing may be rejected then.
    pub record: Record,
    pub warnings: Vec<String>,
    started: Instant,
}

struct Asking<'a> {
    session: &'a SessionContext<'a>,
    project: &'a Project,
    memory: &'a Memory,
    context: JudgeContext<'a>,
    comments: &'a [&'a Comment],
    verdicts: Vec<Option<Verdict>>,
    gave_up_model: bool,
    warnings: Vec<String>,
}

/// A verdict, with the rule that it would fault its comment under or the reason why the comment would stay.
type Filter = fn(&Verdict, Result<Rule, Kept>) -> bool;

pub fn ask(
    session: &SessionContext,
    project: &Project,
    memory: &Memory,
    task: Option<&str>,
    comments: &[&Comment],
) -> Asked {
    let rules = WrittenRules::read(&project.root, comments.iter().map(|comment| comment.path.as_str()));
    let context = JudgeContext::new(&project.settings, task, rules.text.as_deref());
    let verdicts = comments.iter().map(|comment| memory.held_verdict(comment).cloned()).collect();
    let mut asking =
        Asking { session, project, memory, context, comments, verdicts, gave_up_model: false, warnings: Vec::new() };
    asking.warn_once(project.warnings().unwrap_or_default().into_iter().chain(rules.warning.clone()));

    let (judge, started) = (session.judge(project), Instant::now());
    let name = judge.as_ref().map_or(BUILTIN.to_owned(), Judge::name);
    let effort = if let Ok(Judge::Builtin) = judge {
        asking.warn_once(Judge::Builtin.unfollowed_rules(&rules.files()));
        asking.take_from_builtin(asking.open(), None);
        Effort { latency: started.elapsed(), ..Effort::default() }
    } else {
        asking.warn_once(rules.warnings_for_a_model.iter().cloned());
        asking.with_model(judge)
    };
    // What the user asked for must pass a later check, even where no model gave it a verdict.
    asking.take_from_builtin(asking.open(), Some(|_, rule| matches!(rule, Err(Kept::Dictated | Kept::AskedFor))));
    let name = if asking.gave_up_model && effort.model_calls == 0 { BUILTIN } else { &name };
    let record = effort.record(session.host.abilities().name, name, context.written_rules);
    Asked { verdicts: asking.verdicts, record, warnings: asking.warnings, started }
}

impl Asked {
    /// Where the model has just answered, it also confirms the lost reasons, by the same deadline.
    pub fn confirm_losses(
        &mut self,
        session: &SessionContext,
        project: &Project,
        documents: &Documents,
        review: &mut Review,
    ) {
        let has_answered = self.record.model_calls > 0 && self.record.error.is_none();
        let has_calls_left = || session.state.read().memory.model_calls < project.settings.max_calls;
        if review.on_old_comments.is_empty() && review.doubted.is_empty() || !has_answered || !has_calls_left() {
            return;
        }
        let Ok(Judge::Model(judge)) = session.judge(project) else { return };
        let may_send = |path: &str| !is_private(session, project, path);
        let calls = judge.confirm_losses(documents, review, may_send, Waiting::Agent(self.started)).model_calls;
        self.record.model_calls += calls;
        let _ = Memory::update(&session.state, |memory| memory.model_calls += calls);
    }
}

/// Completes the record and writes it, where the settings ask for a log. Gives the warnings.
pub fn log(
    session: &SessionContext,
    project: &Project,
    review: &Review,
    is_written: impl Fn(usize) -> bool,
    mut record: Record,
) -> Vec<String> {
    let (tool, comments) = (record.tool.as_deref().unwrap_or_default(), counted(review.counts().open(), "comment"));
    tracing::info!(
        "{tool}: {comments} judged by {} in {:.0} ms: {:?}",
        record.judge,
        record.latency_ms,
        record.outcome
    );
    let Some(path) = &project.settings.log else { return Vec::new() };
    record.session = Some(session.state.id.clone());
    record.comments = log::comments_of(review, is_written);
    session.warn_once(record.append_to(path).err().map(|failure| failure.one_line())).warnings
}

fn is_private(session: &SessionContext, project: &Project, path: &str) -> bool {
    let file = tracker::key(&project.root.join(path));
    session.state.read().private_files.contains(&file)
        || project.is_git_ignored(path)
        || checkout::is_in_ignored_repository(&paths::real(&session.root), &file)
}

fn is_sure_removal(verdict: &Verdict, rule: Result<Rule, Kept>) -> bool {
    verdict.is_sure() && verdict.action == Action::Remove && rule.is_ok()
}

impl Asking<'_> {
    fn warn_once(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(self.session.warn_once(warnings).warnings);
    }

    /// The built-in judge cannot follow written rules, so it must not then stand in for the model.
    fn has_written_rules(&self) -> bool {
        self.context.written_rules.is_some()
    }

    /// The indices of the comments that have no verdict yet.
    fn open(&self) -> Vec<usize> {
        (0..self.comments.len()).filter(|&index| self.verdicts[index].is_none()).collect()
    }

    fn take_from_builtin(&mut self, indices: Vec<usize>, filter: Option<Filter>) {
        let standard = self.context.standard;
        let comments = self.comments;
        let verdicts = threads::map(&indices, MIN_FOR_THREADS, |&index| standard.builtin_verdict(comments[index]));
        for (index, verdict) in indices.into_iter().zip(verdicts) {
            let comment = comments[index];
            let rule = || standard.rule_broken(&verdict, comment, Scope::NewComments);
            if filter.is_none_or(|is_taken| is_taken(&verdict, rule())) {
                self.verdicts[index] = Some(verdict);
            }
        }
    }

    /// The open comments that a model may see. Those of git-ignored files are left to the built-in judge.
    fn sendable(&mut self) -> Vec<usize> {
        let mut ignored: HashSet<&str> =
            self.open().into_iter().map(|index| self.comments[index].path.as_str()).collect();
        ignored.retain(|path| is_private(self.session, self.project, path));
        let (private, sendable): (Vec<usize>, _) =
            self.open().into_iter().partition(|&index| ignored.contains(self.comments[index].path.as_str()));
        self.gave_up_model |= !private.is_empty() && sendable.is_empty();
        if !self.has_written_rules() {
            self.take_from_builtin(private, None);
        }
        sendable
    }

    /// Whether it is long, or the built-in judge is in doubt. The others then go along, since they cost no wait.
    fn needs_model(&self, comment: &Comment) -> bool {
        let verdict = self.context.standard.builtin_verdict(comment);
        let rule = self.context.standard.rule_broken(&verdict, comment, Scope::NewComments);
        let is_settled = verdict.action == Action::Keep && verdict.is_probable() || is_sure_removal(&verdict, rule);
        !is_settled || comment.body.split_whitespace().count() > MAX_SHORT_WORDS
    }

    fn with_model(&mut self, judge: Result<Judge>) -> Effort {
        let settings = &self.project.settings;
        let mut waiting = self.sendable();
        let has_triage = settings.triage.unwrap_or(settings.backend.is_none() && !self.has_written_rules());
        if has_triage && !waiting.iter().any(|&index| self.needs_model(self.comments[index])) {
            self.take_from_builtin(std::mem::take(&mut waiting), None);
        }
        if waiting.is_empty() {
            return Effort::default();
        }
        let reached = judge.as_ref().ok().and_then(Judge::as_model);
        let doubt_of_account = |doubt: Failure| {
            let cause = format!("no model is asked, since it might not use your account and provider: {}", doubt.cause);
            Failure { cause, ..doubt }
        };
        let checked = reached
            .map(|judge| judge.check_settings().and_then(|()| judge.model.check_account().map_err(doubt_of_account)));
        if let Some(Err(failure)) = checked {
            self.go_on_without_model(failure);
            return Effort::default();
        }
        let mut comments: Vec<&Comment> = waiting.iter().map(|&index| self.comments[index]).collect();
        let sizes = reached.map_or(vec![waiting.len()], |judge| judge.batch_sizes(&self.context, &comments));
        let calls_left = settings.max_calls.saturating_sub(self.memory.model_calls);
        let affordable = sizes.iter().take(calls_left).sum();
        let is_over_budget = waiting.len() > affordable;
        waiting.truncate(affordable);
        comments.truncate(affordable);
        let failed = |failure| Effort { failures: vec![failure], ..Effort::default() };
        let effort = match judge {
            _ if affordable == 0 => Effort::default(),
            _ if self.memory.is_paused() => failed(Failure::new("paused after three failures in a row")),
            Err(failure) => self.count(failed(failure)),
            Ok(judge) => {
                let ruling =
                    judge.reviewed_verdicts(&comments, self.context, Waiting::Agent(Instant::now()), calls_left);
                for (index, verdict) in waiting.into_iter().zip(ruling.answers) {
                    self.verdicts[index] = verdict;
                }
                self.count(ruling.effort)
            }
        };
        if !effort.failures.is_empty() {
            self.fall_back();
        } else if is_over_budget {
            let spent = counted(settings.max_calls, "model call");
            self.go_on_without_model(Failure::new(format!("this session has made its {spent} (`maxCalls`)")));
        }
        effort
    }

    fn fall_back(&mut self) {
        if self.has_written_rules() {
            self.verdicts.fill(None);
        } else {
            self.take_from_builtin(self.open(), Some(is_sure_removal));
        }
    }

    fn go_on_without_model(&mut self, why: Failure) {
        self.gave_up_model = true;
        let from_now_on = if self.has_written_rules() {
            "comments now go unjudged, since the built-in judge cannot follow your written rules"
        } else {
            self.take_from_builtin(self.open(), None);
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
            let fallback = if self.has_written_rules() { "" } else { ", but for the built-in judge's sure removals" };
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
