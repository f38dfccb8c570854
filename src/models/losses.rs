//! Has a model confirm the lost reasons of a change. Words alone cannot show that a reason has become obsolete.

use std::collections::HashMap;

use serde_json::json;

use super::effort::{Effort, Waiting};
use super::model_judge::{ModelJudge, ModelQuestion};
use super::{Request, code, prompt};
use crate::engine::{Finding, Review};
use crate::fix::Action;
use crate::rules::{Detail, Rule};
use crate::syntax::{Comment, Documents, all_comments};
use crate::text::clip;
use crate::text::secrets::mask;
use crate::text::words::digest;

const INSTRUCTIONS: &str = include_str!("losses.md");
const LINES_ABOVE: usize = 10;
const LINES_SHOWN: usize = 30;
const MAX_CODE_CHARS: usize = 2000;

/// The code under each deleted comment, keyed by that comment's file and offset.
struct Losses(HashMap<(String, usize), String>);

impl ModelJudge {
    /// Drops the lost reasons that the model dismisses. One that it does not answer for stays.
    pub fn confirm_losses(
        &self,
        documents: &Documents,
        review: &mut Review,
        may_send: impl Fn(&str) -> bool,
        waiting: Waiting,
    ) -> Effort {
        let document = |path: &str| {
            let index = review.files.iter().position(|file| file.path == path).filter(|_| may_send(path))?;
            Some(documents.get(index))
        };
        let locate = |(index, Finding { rule, at, detail, .. }): (usize, &Finding)| {
            let (Rule::LostReason, Detail::Lost { from, .. }) = (rule, detail) else { return None };
            let comment =
                all_comments(document(from)?.old_source().ok()?).into_iter().find(|old| old.text == at.comment)?;
            let new = document(&at.path)?;
            let now = Vec::from_iter(new.after.lines().skip(at.line.saturating_sub(LINES_ABOVE)).take(LINES_SHOWN));
            Some((index, comment, clip(&mask(&now.join("\n")), MAX_CODE_CHARS)))
        };
        let lost = Vec::from_iter(review.on_old_comments.iter().enumerate().filter_map(locate));
        if lost.is_empty() {
            return Effort::default();
        }
        let losses =
            Losses(lost.iter().map(|(_, old, now)| ((old.path.clone(), old.span.start), now.clone())).collect());
        let ruling = self.ask(&losses, &Vec::from_iter(lost.iter().map(|(_, comment, _)| comment)), waiting);
        for ((index, ..), opinion) in lost.iter().zip(ruling.answers).rev() {
            if opinion.is_some_and(|opinion| opinion.action == Action::Rewrite && opinion.rewrite.is_none()) {
                review.on_old_comments.remove(*index);
            }
        }
        ruling.effort
    }
}

impl ModelQuestion for Losses {
    type Action = Action;

    fn request(&self, comments: &[&Comment]) -> Request {
        let described = code::with_ids_and_code(comments, |comment| {
            let now = &self.0[&(comment.path.clone(), comment.span.start)];
            json!({"path": comment.path, "comment": clip(&mask(&comment.text), prompt::MAX_COMMENT_CHARS), "now": now})
        });
        let (prompt, schema) = (json!({"comments": described}).to_string(), prompt::schema(&["keep", "rewrite"]));
        Request { system: format!("{INSTRUCTIONS}\n{}", code::EXPLANATION), prompt, schema }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        digest(&[INSTRUCTIONS, model, &self.request(&[comment]).prompt])
    }
}
