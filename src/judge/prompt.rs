//! What a model is sent. The prompt is JSON, so no comment can pose as part of the instructions.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{Brief, policy};
use crate::fix::{Rule, Severity};
use crate::models::Request;
use crate::project::settings::RuleTable;
use crate::syntax::{Comment, Place, number};
use crate::text::secrets::mask;
use crate::text::words::digest;
use crate::text::{clip, first_chars};

const INSTRUCTIONS: &str = include_str!("instructions.md");
pub const MOST_TASK_CHARS: usize = 2000;
/// Of a longer comment the model sees only the start, so its verdict cannot be trusted.
pub const MOST_COMMENT_CHARS: usize = 20_000;
/// A comment is shown with twice its own length of code, within these bounds.
const CODE_BYTES: RangeInclusive<usize> = 700..=2000;
/// The other rules are not about a comment's wording.
const RULES: [Rule; 9] = [
    Rule::Restatement,
    Rule::DocRestatement,
    Rule::Banner,
    Rule::TestLabel,
    Rule::DeadCode,
    Rule::History,
    Rule::Chatter,
    Rule::Reference,
    Rule::TooLong,
];
/// Stands for the comment in its code, so that a long one is not sent twice.
const PLACEHOLDER: &str = "<the comment>";

/// Its ids are `c1`, `c2`, … in the order of `comments`.
pub fn request(comments: &[&Comment], brief: Brief) -> Request {
    let mut prompt = preamble(brief);
    let described = comments.iter().zip(1..).map(|(comment, number)| describe(comment, &format!("c{number}"), brief));
    prompt["comments"] = described.collect();
    let schema = schema(&["keep", "remove", "rewrite"]);
    Request { system: INSTRUCTIONS.trim_end().to_owned(), prompt: prompt.to_string(), schema }
}

/// What holds for all the comments of a request.
fn preamble(brief: Brief) -> Value {
    let task = brief.task.map(mask);
    let mut preamble = json!({
        "rules": brief.rules,
        "task": task.as_deref().map(|task| first_chars(task, MOST_TASK_CHARS)),
    });
    for (name, value) in told_of(&brief.scopes.general()) {
        preamble[name] = value;
    }
    without_nulls(preamble)
}

fn told_of(table: &RuleTable) -> [(&'static str, Value); 4] {
    [
        ("style", json!(table.style.name())),
        ("maxWords", json!(table.max_words)),
        ("maxLines", json!(table.max_lines)),
        ("off", json!(rules_off(table))),
    ]
}

pub fn rules_off(table: &RuleTable) -> Vec<Rule> {
    RULES.into_iter().filter(|&rule| table.severity(rule) == Severity::Off).collect()
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

pub fn is_sent_whole(comment: &Comment) -> bool {
    comment.text.chars().count() <= MOST_COMMENT_CHARS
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
    number(&mut sent);
    sent
}

pub fn cache_key(comment: &Comment, brief: Brief, model: &str) -> String {
    let described = describe(comment, "", brief).to_string();
    digest(&[INSTRUCTIONS, model, &preamble(brief).to_string(), &described, &comment.text])
}

fn describe(comment: &Comment, id: &str, brief: Brief) -> Value {
    let table = brief.table_for(comment);
    let mut described = json!({
        "id": id,
        "path": comment.path,
        "inside": comment.context.enclosing,
        "comment": clip(&mask(&comment.text), MOST_COMMENT_CHARS),
        "earlier": comment.earlier.as_deref().map(|earlier| clip(&mask(earlier), MOST_COMMENT_CHARS)),
        "code": code_around(comment),
        "overLimit": policy::is_too_long(comment, &table).then_some(true),
    });
    for ((name, own), (_, general)) in told_of(&table).into_iter().zip(told_of(&brief.scopes.general())) {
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
    let mut names: Vec<&str> = RULES.map(Rule::name).to_vec();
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
