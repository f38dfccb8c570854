//! Asking a model whether a call was wanted.

use std::sync::Arc;
use std::time::Instant;

use super::folder::Folder;
use super::patterns::compile;
use super::rules::{GuardJudge, Rulebook};
use super::ruling::GuardRuling;
use super::{coverage, question};
use crate::agent::{Call, SessionContext, ToolAction};
use crate::models::Model;
use crate::models::openai::OpenAi;
use crate::project::settings::Settings;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

/// For a call that meets the judge's trigger: whether it is worth a model call.
pub fn is_wanted(judge: &GuardJudge, call: &Call) -> bool {
    match &call.tool.action {
        ToolAction::Shell { command, .. } => {
            let matches = |pattern: &String| compile(pattern).map_or(true, |pattern| pattern.is_match(command));
            let names_commands = !judge.heading.trigger.commands.is_empty();
            names_commands || coverage::may_change(call) || judge.patterns.iter().any(matches)
        }
        _ => !coverage::is_lookup(call) || coverage::is_named(call, &judge.heading.trigger.tools),
    }
}

/// All at once, under one deadline. The rulings are in the order of `judges`.
pub fn ask(
    session: &SessionContext,
    call: &Call,
    (folder, book): (&Folder, &Rulebook),
    judges: &[&GuardJudge],
    warnings: &mut Vec<String>,
) -> Vec<Result<GuardRuling>> {
    if judges.is_empty() {
        return Vec::new();
    }
    // A project's file could otherwise leave the user's guard without a model, or without time to ask it.
    let settings = Settings::personal(&session.root, &session.overrides);
    let timeout = settings.as_ref().map_or_else(|_| Settings::default().timeout, |settings| settings.timeout);
    session.deadline.watch();
    session.deadline.allow_for_model(timeout);
    let deadline = Instant::now() + timeout;
    let project_settings = session.project().ok().map(|project| &project.settings);
    let with_unknown_key = project_settings.into_iter().chain(&settings).find(|settings| settings.has_unknown_key);
    let mut prepare = |judge: &GuardJudge| {
        if let Some(settings) = with_unknown_key {
            let cause =
                format!("no model is asked while the settings hold an unknown key: {}", settings.warnings.join("; "));
            return Err(Failure::new(cause));
        }
        let instructions = instructions(folder, judge, warnings)?;
        Ok((model(session, &settings, judge)?, question::request(session, call, book, judge, &instructions)))
    };
    let questions: Vec<Result<_>> = judges.iter().map(|judge| prepare(judge)).collect();
    std::thread::scope(|scope| {
        let asking = questions.into_iter().zip(judges).map(|(question, judge)| {
            scope.spawn(move || {
                let (model, request) = question?;
                GuardRuling::read(&model.ask(&request, deadline).map_err(|failure| with_own_help(judge, failure))?)
            })
        });
        let join = |asked: std::thread::ScopedJoinHandle<_>| {
            asked.join().unwrap_or_else(|_| Err(Failure::new("internal error")))
        };
        asking.collect::<Vec<_>>().into_iter().map(join).collect()
    })
}

/// A prompt file that is not there gives the default and a warning.
fn instructions(folder: &Folder, judge: &GuardJudge, warnings: &mut Vec<String>) -> Result<String> {
    let Some(file) = &judge.prompt_file else { return Ok(question::DEFAULT_PROMPT.to_owned()) };
    let path = folder.path.join(paths::expand_home(file));
    Ok(files::read_text(&path)?.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| {
        warnings.push(format!(
            "judge {}: {} is missing or empty, so the default prompt applies",
            judge.heading.id,
            path.display()
        ));
        question::DEFAULT_PROMPT.to_owned()
    }))
}

fn model(session: &SessionContext, settings: &Result<Settings>, judge: &GuardJudge) -> Result<Arc<dyn Model>> {
    if let Some(endpoint) = &judge.api {
        return Ok(Arc::new(OpenAi::new(endpoint.clone())));
    }
    match session.host.judge(settings.as_ref().map_err(Failure::clone)?)?.as_model() {
        Some(own) => Ok(Arc::clone(&own.model)),
        None => Err(Failure::new("there is no model to ask").help("give the judge an `api`")),
    }
}

/// A back end's advice names the comment judge's settings, which a judge with an `api` does not use.
fn with_own_help(judge: &GuardJudge, failure: Failure) -> Failure {
    if judge.api.is_none() || failure == crate::models::timed_out() {
        return failure;
    }
    failure.help("check the judge's `api` in the rules file: `endpoint` is the full chat-completions URL, and `maxTokens` must leave room for reasoning")
}
