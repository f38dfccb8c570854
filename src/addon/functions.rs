//! The functions of `index.js`. Comments and reports cross as JSON, so that they are what `--format json` prints.

use napi::bindgen_prelude::{Either, Null};
use napi_derive::napi;
use serde::Serialize;
use serde_json::{Map, Value};

use super::callback::{Callback, CallersJudge, Function};
use super::off_loop;
use crate::engine::Fixing;
use crate::features::api::{Amendment, CallersVerdict, PatchText, TextChange};
use crate::features::check::{Branch, BranchRequest, Purpose};
use crate::models::{Judge, ModelJudge, Silent};
use crate::project::settings::SettingOverrides;
use crate::system::failure::Failure;
use crate::system::trace;

#[napi(object)]
pub struct Change {
    pub path: String,
    /// Empty or left out for a new file.
    pub before: Option<String>,
    pub after: String,
}

#[napi(object)]
pub struct Patch {
    /// `apply_patch` text. Its paths are relative to `cwd`.
    pub patch: String,
    pub cwd: String,
    /// Whose reading of the patch counts. By default Codex's, or opencode's where Codex would refuse it.
    #[napi(ts_type = "'opencode' | 'codex'")]
    pub host: Option<Either<String, Null>>,
}

#[napi(object)]
pub struct BareVerdict {
    pub id: String,
    #[napi(ts_type = "'keep' | 'remove' | 'rewrite'")]
    pub action: String,
    #[napi(ts_type = "string")]
    pub rewrite: Option<Either<String, Null>>,
    /// A report's comments may be handed back as verdicts, and a `warn` among them removes nothing.
    #[napi(ts_type = "'error' | 'warn'")]
    pub severity: Option<Either<String, Null>>,
}

/// A `keep` verdict, or one for an unknown id, is in neither list.
#[napi(object, js_name = "Outcome")]
pub struct AmendedText {
    pub text: String,
    pub applied: Vec<String>,
    pub refused: Vec<RefusedVerdict>,
}

#[napi(object)]
pub struct RefusedVerdict {
    pub id: String,
    pub reason: String,
}

#[napi(object)]
pub struct BranchScope {
    pub cwd: String,
    pub base: Option<String>,
    pub paths: Option<Vec<String>>,
    /// Read the index instead of the working tree.
    pub staged: Option<bool>,
}

impl From<Change> for TextChange {
    fn from(Change { path, before, after }: Change) -> Self {
        Self { path, before: before.unwrap_or_default(), after }
    }
}

impl From<Amendment> for AmendedText {
    fn from(Amendment { text, applied, refused }: Amendment) -> Self {
        Self { text, applied, refused: refused.into_iter().map(|(id, reason)| RefusedVerdict { id, reason }).collect() }
    }
}

fn unless_null(text: Option<Either<String, Null>>) -> Option<String> {
    if let Some(Either::A(text)) = text { Some(text) } else { None }
}

fn read_patch(Patch { patch, cwd, host }: Patch) -> napi::Result<PatchText> {
    Ok(PatchText { patch, cwd: cwd.into(), matchings: crate::hosts::patch_readings(unless_null(host).as_deref())? })
}

fn read_verdicts(verdicts: Vec<BareVerdict>) -> napi::Result<Vec<CallersVerdict>> {
    let read = |BareVerdict { id, action, rewrite, severity }| {
        let action = serde_json::from_value(Value::String(action))
            .map_err(|error| Failure::new(format!("the `action` of verdict {id} is wrong: {error}")))?;
        let only_warns = unless_null(severity).is_some_and(|severity| severity == "warn");
        Ok(CallersVerdict { id, action, rewrite: unless_null(rewrite), only_warns })
    };
    verdicts.into_iter().map(read).collect()
}

/// Through serde, so that these shapes are the very ones that the command prints.
fn to_json(value: &impl Serialize) -> napi::Result<Value> {
    Ok(serde_json::to_value(value).map_err(Failure::new)?)
}

#[napi(catch_unwind, ts_return_type = "import('../index.js').Comment[]")]
pub fn comments_in_change(change: Change) -> napi::Result<Value> {
    trace::start(false);
    to_json(&TextChange::from(change).added_comments())
}

#[napi(catch_unwind, ts_return_type = "import('../index.js').Comment[]")]
pub fn comments_in_patch(patch: Patch) -> napi::Result<Value> {
    trace::start(false);
    to_json(&read_patch(patch)?.added_comments())
}

#[napi(catch_unwind)]
pub fn why_skipped(change: Change) -> Option<String> {
    TextChange::from(change).skip().map(|skip| skip.to_string())
}

#[napi(catch_unwind)]
pub fn why_patch_fails(patch: Patch) -> napi::Result<Option<String>> {
    Ok(read_patch(patch)?.replay().err().map(|failure| failure.cause))
}

#[napi(catch_unwind)]
pub fn apply_verdicts(change: Change, verdicts: Vec<BareVerdict>) -> napi::Result<AmendedText> {
    Ok(TextChange::from(change).apply(&read_verdicts(verdicts)?).into())
}

#[napi(catch_unwind)]
pub fn rewrite_patch(patch: Patch, verdicts: Vec<BareVerdict>) -> napi::Result<AmendedText> {
    Ok(read_patch(patch)?.apply(&read_verdicts(verdicts)?).into())
}

#[napi(catch_unwind, ts_return_type = "Promise<import('../index.js').Report>")]
pub async fn judge_branch(
    scope: BranchScope,
    #[napi(ts_arg_type = "object")] settings: Map<String, Value>,
    #[napi(ts_arg_type = "(request: import('../index.js').JudgeRequest) => Promise<unknown>")] judge: Option<Function>,
) -> napi::Result<Value> {
    trace::start(false);
    let request = BranchRequest {
        cwd: std::path::absolute(&scope.cwd).map_err(|error| Failure::file("open", scope.cwd.as_ref(), error))?,
        base: scope.base,
        paths: scope.paths.unwrap_or_default(),
        staged: scope.staged == Some(true),
    };
    let names_backend = settings.contains_key("backend");
    let overrides = SettingOverrides::new("the options", settings);
    off_loop(move || {
        let branch = Branch::find(&request, &overrides)?;
        let settings = &branch.project.settings;
        let judge = match judge {
            Some(function) => Judge::Model(ModelJudge::uncached(CallersJudge(Callback(function)), settings)),
            None if names_backend => crate::hosts::judge_at_terminal(settings)?,
            None => Judge::Builtin,
        };
        let purpose =
            Purpose { by: "check", fixing: Fixing::ProveAll, lists_comments: true, selected: &[], progress: &Silent };
        let mut checked = branch.check(&judge, purpose);
        checked.log(None);
        to_json(&checked.to_json())
    })
    .await?
}
