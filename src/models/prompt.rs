//! What a model is sent. The prompt is JSON, so no comment can pose as part of the instructions.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{ModelQuestion, Request, code, without_nulls};
use crate::engine::Standard;
use crate::fix::Action;
use crate::project::settings::{RuleScopes, Settings};
use crate::rules::{Check, Rule, RuleTable, too_long};
use crate::syntax::Comment;
use crate::text::secrets::mask;
use crate::text::words::digest;
use crate::text::{clip, first_chars};

static INSTRUCTIONS: LazyLock<String> = LazyLock::new(|| {
    let describe = |rule: Rule| match rule.definition().check {
        Check::Wording { for_model, .. } => Some(format!("- {}: {for_model}", rule.name())),
        _ => None,
    };
    let rules: Vec<String> = Rule::all().filter_map(describe).collect();
    include_str!("instructions.md").trim_end().replace("$RULES", &rules.join("\n")).replace("$CODE", code::EXPLANATION)
});
pub const MAX_TASK_CHARS: usize = 2000;
/// Of a longer comment the model sees only the start, so its verdict cannot be trusted.
pub const MAX_COMMENT_CHARS: usize = 20_000;

/// What a judge knows besides the comments.
#[derive(Clone, Copy)]
pub struct JudgeContext<'a> {
    pub standard: Standard<'a>,
    /// The repository's own instructions.
    pub written_rules: Option<&'a str>,
    scopes: &'a RuleScopes,
}

impl<'a> JudgeContext<'a> {
    pub fn new(settings: &'a Settings, task: Option<&'a str>, written_rules: Option<&'a str>) -> Self {
        Self { standard: Standard::new(&settings.rules, task), written_rules, scopes: &settings.rules }
    }
}

impl ModelQuestion for JudgeContext<'_> {
    type Action = Action;

    fn request(&self, comments: &[&Comment]) -> Request {
        request(comments, *self)
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        digest(&[&INSTRUCTIONS, model, &self.request(&[comment]).prompt, &comment.text])
    }
}

pub fn wording_rules() -> impl Iterator<Item = Rule> {
    Rule::all().filter(|rule| rule.is_about_wording())
}

/// Its ids are `c1`, `c2`, … in the order of `comments`.
pub fn request(comments: &[&Comment], context: JudgeContext) -> Request {
    let mut prompt = preamble(context);
    prompt["comments"] = code::with_ids_and_code(comments, |comment| describe(comment, context)).into();
    let schema = schema(&["keep", "remove", "rewrite"]);
    Request { system: INSTRUCTIONS.clone(), prompt: prompt.to_string(), schema }
}

/// What holds for all the comments of a request.
fn preamble(context: JudgeContext) -> Value {
    let task = context.standard.task.map(mask);
    let mut preamble = json!({
        "rules": context.written_rules,
        "task": task.as_deref().map(|task| first_chars(task, MAX_TASK_CHARS)),
    });
    for (name, value) in told_of(&context.scopes.general()) {
        preamble[name] = value;
    }
    without_nulls(preamble)
}

fn told_of(table: &RuleTable) -> [(&'static str, Value); 4] {
    [
        ("style", json!(table.style)),
        ("maxWords", json!(table.max_words)),
        ("maxLines", json!(table.max_lines)),
        ("off", json!(rules_off(table))),
    ]
}

pub fn rules_off(table: &RuleTable) -> Vec<Rule> {
    wording_rules().filter(|&rule| !table.enforces(rule)).collect()
}

pub fn is_sent_whole(comment: &Comment) -> bool {
    comment.text.chars().count() <= MAX_COMMENT_CHARS
}

/// The comments as a caller's own judge may see them.
pub fn as_sent(comments: &[&Comment]) -> Vec<Comment> {
    let mut sent: Vec<Comment> = comments.iter().map(|comment| (*comment).clone()).collect();
    for comment in &mut sent {
        for text in
            [&mut comment.text, &mut comment.body, &mut comment.context.excerpt].into_iter().chain(&mut comment.earlier)
        {
            *text = mask(text);
        }
    }
    sent
}

fn describe(comment: &Comment, context: JudgeContext) -> Value {
    let table = context.standard.table_for(comment);
    let mut described = json!({
        "path": comment.path,
        "inside": comment.context.enclosing,
        "comment": clip(&mask(&comment.text), MAX_COMMENT_CHARS),
        "earlier": comment.earlier.as_deref().map(|earlier| clip(&mask(earlier), MAX_COMMENT_CHARS)),
        "overLimit": too_long::is_over_limit(comment, &table).then_some(true),
    });
    for ((name, own), (_, general)) in told_of(&table).into_iter().zip(told_of(&context.scopes.general())) {
        if own != general {
            described[name] = own;
        }
    }
    without_nulls(described)
}

/// `rule` is optional: a verdict is of use without it.
pub fn schema(actions: &[&str]) -> Value {
    let text = json!({"type": "string"});
    let mut names: Vec<&str> = wording_rules().map(Rule::name).collect();
    names.push("none");
    let rule = json!({"type": "string", "enum": names});
    let action = json!({"type": "string", "enum": actions});
    json!({
        "type": "object",
        "properties": {"verdicts": {"type": "array", "items": {
            "type": "object",
            "properties": {"id": text, "reason": text, "rule": rule, "action": action, "rewrite": text},
            "required": ["id", "reason", "action", "rewrite"],
            "additionalProperties": false,
        }}},
        "required": ["verdicts"],
        "additionalProperties": false,
    })
}
