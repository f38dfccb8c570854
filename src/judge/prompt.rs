//! What a model is sent. The prompt is JSON, so no comment can pose as part of the instructions.

use serde_json::{Map, Value, json};

use super::Brief;
use crate::analysis::syntax::{Comment, number};
use crate::analysis::text::secrets::mask;
use crate::analysis::text::words::digest;
use crate::analysis::text::{clip, first_chars};
use crate::judge::model::Request;

const INSTRUCTIONS: &str = include_str!("instructions.md");
pub const MOST_TASK_CHARS: usize = 2000;
/// Of a longer comment the model sees only the start, so its verdict cannot be trusted.
pub const MOST_COMMENT_CHARS: usize = 6000;
const MOST_CODE_BYTES: usize = 700;
/// Stands for the comment in its code, so that a long one is not sent twice.
const PLACEHOLDER: &str = "<the comment>";

/// Its ids are `c1`, `c2`, … in the order of `comments`.
pub fn request(comments: &[&Comment], brief: Brief) -> Request {
    let mut prompt = Map::new();
    prompt.extend(brief.rules.map(|rules| ("rules".to_owned(), rules.into())));
    prompt.extend(brief.task.map(|task| ("task".to_owned(), first_chars(&mask(task), MOST_TASK_CHARS).into())));
    let described = comments.iter().enumerate().map(|(index, comment)| describe(comment, &format!("c{}", index + 1)));
    prompt.insert("comments".to_owned(), described.collect());
    let schema = schema(&["keep", "remove", "rewrite"]);
    Request { system: INSTRUCTIONS.trim_end().to_owned(), prompt: Value::Object(prompt).to_string(), schema }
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
    let described = describe(comment, "").to_string();
    digest(&[INSTRUCTIONS, model, brief.task.unwrap_or(""), brief.rules.unwrap_or(""), &described, &comment.text])
}

fn describe(comment: &Comment, id: &str) -> Value {
    let mut fields = json!({
        "id": id,
        "path": comment.path,
        "inside": comment.context.enclosing,
        "comment": clip(&mask(&comment.text), MOST_COMMENT_CHARS),
        "earlier": comment.earlier.as_deref().map(|earlier| clip(&mask(earlier), MOST_COMMENT_CHARS)),
        "code": code_around(comment),
    });
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}

/// The excerpt, cut from its far ends until it fits.
fn code_around(comment: &Comment) -> String {
    let excerpt: Vec<&str> = comment.context.excerpt.split('\n').collect();
    let (above, rest) = excerpt.split_at((comment.line - comment.context.first_line).min(excerpt.len()));
    let (own, below) = rest.split_at((comment.end_line + 1 - comment.line).min(rest.len()));
    let (opening, closing) = (comment.text.lines().next().unwrap_or(""), comment.text.lines().last().unwrap_or(""));
    let lead = own.first().map_or("", |line| line.rfind(first_chars(opening, 12)).map_or("", |at| &line[..at]));
    let tail = own.last().and_then(|line| line.rsplit_once(closing)).map_or("", |(_, tail)| tail);
    let own = format!("{lead}{PLACEHOLDER}{tail}");
    let (mut above, mut below) = (above, below);
    loop {
        let code = [above, &[own.as_str()], below].concat().join("\n");
        match (above, below) {
            _ if code.len() <= MOST_CODE_BYTES => return mask(&code),
            (_, [kept @ .., _]) if kept.len() > above.len() => below = kept,
            ([_, kept @ ..], _) => above = kept,
            _ => return mask(&code),
        }
    }
}

pub fn schema(actions: &[&str]) -> Value {
    let text = json!({"type": "string"});
    json!({
        "type": "object",
        "properties": {"verdicts": {"type": "array", "items": {
            "type": "object",
            "properties": {"id": text, "reason": text, "action": {"type": "string", "enum": actions}, "rewrite": text},
            "required": ["id", "reason", "action", "rewrite"],
            "additionalProperties": false,
        }}},
        "required": ["verdicts"],
        "additionalProperties": false,
    })
}
