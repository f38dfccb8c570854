//! Has a model confirm the lost reasons of a change. Words alone cannot show that a reason has become obsolete.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::json;

use super::effort::{Effort, Waiting};
use super::model_judge::{ModelJudge, ModelQuestion};
use super::reply::Opinion;
use super::{Request, code, prompt};
use crate::engine::{Finding, Review};
use crate::fix::Action;
use crate::rules::{Detail, Rule};
use crate::syntax::{Comment, Document, Documents, all_comments};
use crate::text::clip;
use crate::text::secrets::mask;
use crate::text::telling::telling_words;
use crate::text::words::digest;

const INSTRUCTIONS: &str = include_str!("losses.md");
const LINES_ABOVE: usize = 10;
const LINES_SHOWN: usize = 30;
const MAX_CODE_CHARS: usize = 2000;
const MAX_SIMILAR: usize = 2;
const MAX_SIMILAR_CHARS: usize = 800;
const MIN_SHARED_WORDS: usize = 3;
const MAX_DOUBTED: usize = 40;

/// What became of each deleted comment's place, keyed by that comment's file and offset.
struct Losses(HashMap<(String, usize), Afterwards>);

struct Afterwards {
    code: String,
    /// The file's other comments that share the most words with the deleted one.
    similar: Vec<String>,
}

impl Afterwards {
    /// The code of `deleted` now starts on `line` of `document`.
    fn new(deleted: &Comment, document: &Document, line: usize) -> Self {
        let first = line.saturating_sub(LINES_ABOVE);
        let code = Vec::from_iter(document.after.lines().skip(first).take(LINES_SHOWN)).join("\n");
        let (words, mut others) =
            (telling_words(&deleted.body), document.new_source().map_or(Vec::new(), all_comments));
        let shared = |other: &Comment| telling_words(&other.body).intersection(&words).count();
        let is_shown = |other: &Comment| other.line > first && other.end_line <= first + LINES_SHOWN;
        others.retain(|other| !is_shown(other) && shared(other) >= MIN_SHARED_WORDS);
        others.sort_by_cached_key(|other| Reverse(shared(other)));
        let similar = others.iter().take(MAX_SIMILAR).map(|other| clip(&mask(&other.body), MAX_SIMILAR_CHARS));
        Self { code: clip(&mask(&code), MAX_CODE_CHARS), similar: similar.collect() }
    }
}

impl ModelJudge {
    /// Drops the lost reasons that the model dismisses, and adds the doubted ones that it confirms.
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
            let afterwards = Afterwards::new(&comment, &*document(&at.path)?, at.line);
            let key = (comment.path.clone(), comment.span.start);
            Some(((index, comment), (key, afterwards)))
        };
        let candidates = review.on_old_comments.iter().chain(review.doubted.iter().take(MAX_DOUBTED));
        let (lost, losses): (Vec<_>, _) = candidates.enumerate().filter_map(locate).unzip();
        if lost.is_empty() {
            return Effort::default();
        }
        let ruling = self.ask(&Losses(losses), &Vec::from_iter(lost.iter().map(|(_, comment)| comment)), waiting);
        let is_wanted_back: HashMap<usize, bool> = (lost.iter().zip(ruling.answers))
            .filter_map(|((index, _), opinion)| match opinion? {
                Opinion { action: Action::Keep, .. } => Some((*index, true)),
                Opinion { action: Action::Rewrite, rewrite: None, .. } => Some((*index, false)),
                _ => None,
            })
            .collect();
        let undoubted = review.on_old_comments.len();
        let all = std::mem::take(&mut review.on_old_comments).into_iter().chain(review.doubted.drain(..));
        let stays = |(index, _): &(usize, Finding)| is_wanted_back.get(index).copied().unwrap_or(*index < undoubted);
        review.on_old_comments = all.enumerate().filter(stays).map(|(_, finding)| finding).collect();
        review.on_old_comments.sort_by_key(|finding| finding.rule);
        ruling.effort
    }
}

impl ModelQuestion for Losses {
    type Action = Action;

    fn request(&self, comments: &[&Comment]) -> Request {
        let described = code::with_ids_and_code(comments, |comment| {
            let Afterwards { code, similar } = &self.0[&(comment.path.clone(), comment.span.start)];
            let text = clip(&mask(&comment.text), prompt::MAX_COMMENT_CHARS);
            json!({"path": comment.path, "comment": text, "now": code, "similar": similar})
        });
        let (prompt, schema) = (json!({"comments": described}).to_string(), prompt::schema(&["keep", "rewrite"]));
        Request { system: format!("{INSTRUCTIONS}\n{}", code::EXPLANATION), prompt, schema }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        digest(&[INSTRUCTIONS, model, &self.request(&[comment]).prompt])
    }
}
