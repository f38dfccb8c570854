//! Asking a model about the comments that show no rot, and whether each is still true.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::guidance::Guidance;
use super::{Audit, AuditOptions, MAX_CALLS_UNASKED};
use crate::engine::Standard;
use crate::fix::Action;
use crate::models::prompt::{self, MAX_COMMENT_CHARS};
use crate::models::reply::Opinion;
use crate::models::{ModelJudge, ModelQuestion, Request, Ruling, Waiting};
use crate::project::written_rules;
use crate::rules::{JudgeKind, Rule, RuleTables, Verdict};
use crate::syntax::Comment;
use crate::system::failure::Result;
use crate::text::secrets::mask;
use crate::text::words::digest;
use crate::text::{clip, counted};

static INSTRUCTIONS: LazyLock<String> = LazyLock::new(|| {
    let names: Vec<&str> = prompt::wording_rules().map(Rule::name).collect();
    let (last, others) = names.split_last().unwrap_or((&"", &[]));
    include_str!("instructions.md").trim_end().replace("$RULES", &format!("{} or {last}", others.join(", ")))
});
const MAX_CODE_CHARS: usize = 1500;

/// What a model may answer in an audit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Advice {
    Investigate,
    #[serde(alias = "rewrite")]
    Update,
    #[serde(alias = "remove")]
    Delete,
    #[default]
    Keep,
}

/// Fails, having sent nothing, where the user does not consent to the cost.
pub fn ask(
    audit: &Audit,
    judge: &ModelJudge,
    comments: &[&Comment],
    options: &AuditOptions,
) -> Result<Ruling<Verdict>> {
    let project = &audit.project;
    let mut ignored: BTreeSet<&String> = comments.iter().map(|comment| &comment.path).collect();
    // The inventory lists no ignored file, so git is asked only about those that the user named.
    ignored.retain(|path| audit.inventory.files.binary_search(path).is_err() && project.is_git_ignored(path));
    let sendable: Vec<&Comment> = comments.iter().copied().filter(|comment| !ignored.contains(&comment.path)).collect();
    let guidance = Guidance::for_files(project, sendable.iter().map(|comment| comment.path.as_str()));

    let cached = judge.cached(&guidance, &sendable);
    let open: Vec<&Comment> =
        sendable.iter().zip(cached).filter(|(_, known)| known.is_none()).map(|(one, _)| *one).collect();
    let calls = judge.batch_sizes(&guidance, &open).len();
    if calls > MAX_CALLS_UNASKED {
        let (comments, calls) = (counted(open.len(), "comment"), counted(calls, "model call"));
        (options.consent)(&format!("Auditing {comments} takes {calls} ({}).", judge.model.name()))?;
    }
    let Ruling { answers, effort } = judge.ask(&guidance, &sendable, Waiting::Person(options.progress));
    let (mut opinions, standard) = (answers.into_iter(), Standard::new(&project.settings.rules, None));
    let verdict = |comment: &&Comment| match ignored.contains(&comment.path) {
        true => Some(standard.builtin_verdict(comment)),
        false => Some(guidance.verdict(opinions.next()??, comment)),
    };
    let mut ruling = Ruling { answers: comments.iter().map(verdict).collect(), effort };
    judge.look_again(comments, &mut ruling, Waiting::Person(options.progress), usize::MAX);
    Ok(ruling)
}

impl ModelQuestion for Guidance {
    type Action = Advice;

    fn request(&self, comments: &[&Comment]) -> Request {
        let files: BTreeMap<&str, &str> = comments.iter().flat_map(|comment| self.files.over(&comment.path)).collect();
        let described: Vec<Value> =
            comments.iter().zip(1..).map(|(comment, number)| self.describe(comment, &format!("c{number}"))).collect();
        Request {
            system: INSTRUCTIONS.clone(),
            prompt: json!({"guidance": files, "comments": described}).to_string(),
            schema: prompt::schema(&["keep", "delete", "update", "investigate"]),
        }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        let described = self.describe(comment, "").to_string();
        let mut parts = vec![INSTRUCTIONS.as_str(), model, &described, &comment.text];
        parts.extend(self.files.over(&comment.path).iter().map(|(_, text)| *text));
        digest(&parts)
    }
}

impl Guidance {
    fn describe(&self, comment: &Comment, id: &str) -> Value {
        json!({
            "id": id,
            "path": comment.path,
            "inside": comment.context.enclosing,
            "guidance": self.files.over(&comment.path).iter().map(|(path, _)| *path).collect::<Vec<_>>(),
            "off": prompt::rules_off(&self.rules.for_path(&comment.path)),
            "above": mask(&comment.context.code_above),
            "comment": clip(&mask(&comment.text), MAX_COMMENT_CHARS),
            "code": clip(&mask(&comment.context.subject), MAX_CODE_CHARS),
        })
    }

    fn verdict(&self, opinion: Opinion<Advice>, comment: &Comment) -> Verdict {
        let had_written_rules =
            self.files.over(&comment.path).iter().any(|(path, _)| path.ends_with(written_rules::FILE));
        let (action, rule, rewrite) = match opinion.action {
            Advice::Investigate => (Action::Rewrite, Some(Rule::Meaning), None),
            Advice::Update => (Action::Rewrite, opinion.rule.filter(|rule| rule.is_about_wording()), opinion.rewrite),
            Advice::Delete => (Action::Remove, opinion.rule, None),
            Advice::Keep => (Action::Keep, None, None),
        };
        Verdict { rule, rewrite, ..Verdict::new(JudgeKind::Model { had_written_rules }, action, opinion.reason) }
    }
}
