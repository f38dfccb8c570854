//! What a model is sent. The prompt is JSON, so no comment can pose as part of the instructions.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::Request;
use crate::engine::Standard;
use crate::project::settings::{RuleScopes, Settings};
use crate::rules::{Check, Rule, RuleTable, too_long};
use crate::syntax::{Comment, Place};
use crate::text::secrets::mask;
use crate::text::words::digest;
use crate::text::{clip, first_chars};

static INSTRUCTIONS: LazyLock<String> = LazyLock::new(|| {
    let describe = |rule: Rule| match rule.definition().check {
        Check::Wording { for_model, .. } => Some(format!("- {}: {for_model}", rule.name())),
        _ => None,
    };
    let rules: Vec<String> = Rule::all().filter_map(describe).collect();
    include_str!("instructions.md").trim_end().replace("$RULES", &rules.join("\n"))
});
pub const MAX_TASK_CHARS: usize = 2000;
/// Of a longer comment the model sees only the start, so its verdict cannot be trusted.
pub const MAX_COMMENT_CHARS: usize = 20_000;
/// A comment is shown with twice its own length of code, within these bounds.
const CODE_BYTES: RangeInclusive<usize> = 700..=2000;
/// Stands for the comment in its code, so that a long one is not sent twice.
const PLACEHOLDER: &str = "<the comment>";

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

pub fn wording_rules() -> impl Iterator<Item = Rule> {
    Rule::all().filter(|rule| rule.is_about_wording())
}

/// Its ids are `c1`, `c2`, … in the order of `comments`.
pub fn request(comments: &[&Comment], context: JudgeContext) -> Request {
    let mut prompt = preamble(context);
    let described = comments.iter().zip(1..).map(|(comment, number)| describe(comment, &format!("c{number}"), context));
    prompt["comments"] = described.collect();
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

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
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

pub fn cache_key(comment: &Comment, context: JudgeContext, model: &str) -> String {
    let described = describe(comment, "", context).to_string();
    digest(&[&INSTRUCTIONS, model, &preamble(context).to_string(), &described, &comment.text])
}

fn describe(comment: &Comment, id: &str, context: JudgeContext) -> Value {
    let table = context.standard.table_for(comment);
    let mut described = json!({
        "id": id,
        "path": comment.path,
        "inside": comment.context.enclosing,
        "comment": clip(&mask(&comment.text), MAX_COMMENT_CHARS),
        "earlier": comment.earlier.as_deref().map(|earlier| clip(&mask(earlier), MAX_COMMENT_CHARS)),
        "code": code_around(comment),
        "overLimit": too_long::is_over_limit(comment, &table).then_some(true),
    });
    for ((name, own), (_, general)) in told_of(&table).into_iter().zip(told_of(&context.scopes.general())) {
        if own != general {
            described[name] = own;
        }
    }
    without_nulls(described)
}

/// A few lines above the comment and the code that it speaks of, cut from its far ends until it fits.
fn code_around(comment: &Comment) -> String {
    let excerpt: Vec<&str> = comment.context.excerpt.split('\n').collect();
    let (above, rest) = excerpt.split_at((comment.line - comment.context.first_line).min(excerpt.len()));
    let (own, below) = rest.split_at((comment.end_line + 1 - comment.line).min(rest.len()));
    let (opening, closing) = (comment.text.lines().next().unwrap_or(""), comment.text.lines().last().unwrap_or(""));
    let lead = own.first().map_or("", |line| line.rfind(first_chars(opening, 12)).map_or("", |at| &line[..at]));
    let tail = own.last().and_then(|line| line.rsplit_once(closing)).map_or("", |(_, tail)| tail);
    let own = format!("{lead}{PLACEHOLDER}{tail}");
    let subject: Vec<&str> = comment.context.subject.lines().collect();
    let shows_more = comment.place == Place::Alone && subject.len() > below.len();
    let most_bytes = (2 * comment.text.len()).clamp(*CODE_BYTES.start(), *CODE_BYTES.end());
    let (mut above, mut below) = (above, if shows_more { subject.as_slice() } else { below });
    loop {
        let code = [above, &[own.as_str()], below].concat().join("\n");
        match (above, below) {
            _ if code.len() <= most_bytes => return mask(&code),
            (_, [kept @ .., _]) if kept.len() > above.len() => below = kept,
            ([_, kept @ ..], _) => above = kept,
            _ => return mask(&code),
        }
    }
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
