//! The code that a model sees with the comments. Comments that stand close together share one stretch of it.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::syntax::{Comment, Place};
use crate::text::first_chars;
use crate::text::secrets::mask;

pub const EXPLANATION: &str = "In `code`, <c1> is the comment c1. `codeIn` names whose `code` holds a comment.";
/// A comment is shown with twice its own length of code, within these bounds.
const CODE_BYTES: RangeInclusive<usize> = 700..=2000;

/// The lines around one comment.
struct Window<'a> {
    above: Vec<&'a str>,
    /// With the comment's id in its place, so that a long one is not sent twice.
    own: String,
    below: Vec<&'a str>,
    /// `below` ends where the next comment starts.
    reaches_next: bool,
}

/// What `describe` says of each comment, with the ids `c1`, `c2`, … and the code.
pub fn with_ids_and_code(comments: &[&Comment], describe: impl Fn(&Comment) -> Value) -> Vec<Value> {
    let mut described = Vec::from_iter(comments.iter().map(|comment| describe(comment)));
    let (mut first, mut lines) = (0, Vec::new());
    for (index, comment) in comments.iter().enumerate() {
        let id = |index: usize| format!("c{}", index + 1);
        let window = Window::around(comment, &id(index), comments.get(index + 1).copied());
        described[index]["id"] = id(index).into();
        if index == first {
            lines.extend(window.above.into_iter().map(str::to_owned));
        } else {
            described[index]["codeIn"] = id(first).into();
        }
        lines.push(window.own);
        lines.extend(window.below.into_iter().map(str::to_owned));
        if !window.reaches_next {
            described[first]["code"] = mask(&std::mem::take(&mut lines).join("\n")).into();
            first = index + 1;
        }
    }
    described
}

impl<'a> Window<'a> {
    /// A few lines above the comment and the code that it speaks of, cut from their far ends until they fit.
    fn around(comment: &'a Comment, id: &str, next: Option<&Comment>) -> Self {
        let excerpt: Vec<&str> = comment.context.excerpt.split('\n').collect();
        let (above, rest) = excerpt.split_at((comment.line - comment.context.first_line).min(excerpt.len()));
        let (own, below) = rest.split_at((comment.end_line + 1 - comment.line).min(rest.len()));
        let (opening, closing) = (comment.text.lines().next().unwrap_or(""), comment.text.lines().last().unwrap_or(""));
        let lead = own.first().map_or("", |line| line.rfind(first_chars(opening, 12)).map_or("", |at| &line[..at]));
        let tail = own.last().and_then(|line| line.rsplit_once(closing)).map_or("", |(_, tail)| tail);
        let own = format!("{lead}<{id}>{tail}");

        let next = next.filter(|next| next.path == comment.path);
        let lines_to_next = next.and_then(|next| next.line.checked_sub(comment.end_line + 1)).unwrap_or(usize::MAX);
        if lines_to_next <= below.len() {
            return Self { above: above.to_vec(), own, below: below[..lines_to_next].to_vec(), reaches_next: true };
        }
        let subject: Vec<&str> = comment.context.subject.lines().take(lines_to_next).collect();
        let shows_more = comment.place == Place::Alone && subject.len() > below.len();
        let below = if shows_more { subject } else { below.to_vec() };
        let mut window = Self { above: above.to_vec(), own, below, reaches_next: false };
        window.cut_to((2 * comment.text.len()).clamp(*CODE_BYTES.start(), *CODE_BYTES.end()));
        window
    }

    fn cut_to(&mut self, most_bytes: usize) {
        while self.above.iter().chain(&self.below).map(|line| line.len() + 1).sum::<usize>() > most_bytes {
            if self.below.len() > self.above.len() + 1 || self.above.is_empty() {
                self.below.pop();
            } else {
                self.above.remove(0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::syntax::{Policy, Source, all_comments};

    #[test]
    fn close_comments_share_their_code() {
        let far = "step();\n".repeat(20);
        let text = format!("open();\n// One\nread();\nparse(); // Two\n{far}// Three\nclose();\n");
        let comments = all_comments(&Source::parse("a.js", text, &Policy::default()).unwrap());
        let sent = with_ids_and_code(&Vec::from_iter(&comments), |_| json!({}));
        assert!(sent[0]["code"].as_str().unwrap().starts_with("open();\n<c1>\nread();\nparse(); <c2>\nstep();"));
        assert_eq!(sent[1], json!({"id": "c2", "codeIn": "c1"}));
        assert!(sent[2]["code"].as_str().unwrap().contains("step();\n<c3>\nclose();"));
    }
}
