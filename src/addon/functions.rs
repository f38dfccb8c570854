//! The functions of `index.js`.

use std::path::PathBuf;

use napi_derive::napi;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::callback::{Callback, CallersJudge, Function};
use super::{argument, off_loop};
use crate::engine::Fixing;
use crate::features::api::{CallersVerdict, PatchText, TextChange};
use crate::features::check::{Branch, BranchRequest, Purpose};
use crate::models::{Judge, ModelJudge, Silent};
use crate::project::settings::SettingOverrides;
use crate::system::failure::Failure;
use crate::system::trace;

#[derive(Deserialize)]
struct BranchOptions {
    cwd: PathBuf,
    base: Option<String>,
    paths: Option<Vec<String>>,
    staged: Option<bool>,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

#[derive(Deserialize)]
struct PatchInput {
    patch: String,
    cwd: PathBuf,
    host: Option<String>,
}

/// Through serde, so that these shapes are the very ones that the command prints.
fn to_json(value: &impl Serialize) -> napi::Result<Value> {
    Ok(serde_json::to_value(value).map_err(Failure::new)?)
}

fn change(value: Value) -> napi::Result<TextChange> {
    argument(value, "change", "{ path, before, after }")
}

fn patch(value: Value) -> napi::Result<PatchText> {
    let PatchInput { patch, cwd, host } = argument(value, "patch", "{ patch, cwd }")?;
    Ok(PatchText { patch, cwd, matchings: crate::hosts::patch_readings(host.as_deref())? })
}

fn verdicts(value: Value) -> napi::Result<Vec<CallersVerdict>> {
    argument(value, "verdicts", "a list of { id, action, reason?, rewrite? }")
}

#[napi(catch_unwind)]
pub fn find_added_comments(input: Value) -> napi::Result<Value> {
    trace::start(false);
    to_json(&if input.get("patch").is_some() {
        patch(input)?.added_comments()
    } else {
        change(input)?.added_comments()
    })
}

#[napi(catch_unwind)]
pub fn skip_reason(input: Value) -> napi::Result<Option<String>> {
    if input.get("patch").is_some() {
        return Ok(patch(input)?.replay().err().map(|failure| failure.cause));
    }
    Ok(change(input)?.skip().map(|skip| skip.to_string()))
}

#[napi(catch_unwind)]
pub fn apply_verdicts(input: Value, given: Value) -> napi::Result<Value> {
    to_json(&change(input)?.apply(&verdicts(given)?))
}

#[napi(catch_unwind)]
pub fn rewrite_patch(input: Value, given: Value) -> napi::Result<Value> {
    to_json(&patch(input)?.apply(&verdicts(given)?))
}

#[napi(catch_unwind)]
pub async fn judge_branch(options: Value, judge: Option<Function>) -> napi::Result<Value> {
    trace::start(false);
    let options: BranchOptions = argument(options, "options", "{ cwd, base?, paths? }")?;
    let cwd = std::path::absolute(&options.cwd).map_err(|error| Failure::file("open", &options.cwd, error))?;
    let request = BranchRequest {
        cwd,
        base: options.base,
        paths: options.paths.unwrap_or_default(),
        staged: options.staged == Some(true),
    };
    let names_backend = options.settings.contains_key("backend");
    let overrides = SettingOverrides::new("the options", options.settings);
    off_loop(move || {
        let branch = Branch::find(&request, &overrides)?;
        let settings = &branch.project.settings;
        let judge = match judge {
            Some(function) => Judge::Model(ModelJudge::uncached(CallersJudge(Callback(function)), settings)),
            None if names_backend => crate::hosts::judge_at_terminal(settings)?,
            None => Judge::Builtin,
        };
        let purpose = Purpose { by: "check", fixing: Fixing::Plan, lists_comments: true, progress: &Silent };
        to_json(&branch.check(&judge, purpose).to_json())
    })
    .await?
}
