//! Has a model confirm the lost reasons of a change. Words alone cannot show that a reason has become obsolete.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::{Value, json};

use super::effort::{Effort, Waiting};
use super::follow_up::FollowUp;
use super::model_judge::ModelJudge;
use super::prompt::MAX_COMMENT_CHARS;
use super::reply::Opinion;
use crate::engine::{Finding, Review};
use crate::fix::Action;
use crate::rules::{Detail, Rule};
use crate::syntax::{Comment, Document, Documents, all_comments};
use crate::text::clip;
use crate::text::secrets::mask;
use crate::text::telling::telling_words;

const INSTRUCTIONS: &str = include_str!("losses.md");
const LINES_ABOVE: usize = 10;
const LINES_SHOWN: usize = 30;
const MAX_CODE_CHARS: usize = 2000;
const MAX_SIMILAR: usize = 2;
const MAX_SIMILAR_CHARS: usize = 800;
const MIN_SHARED_WORDS: usize = 3;
const MAX_DOUBTED: usize = 40;

/// `deleted`, its code, which now starts on `line` of `document`, and the comments there that share most of its words.
fn describe(deleted: &Comment, document: &Document, line: usize) -> Value {
    let first = line.saturating_sub(LINES_ABOVE);
    let code = Vec::from_iter(document.after.lines().skip(first).take(LINES_SHOWN)).join("\n");
    let (words, mut others) = (telling_words(&deleted.body), document.new_source().map_or(Vec::new(), all_comments));
    let shared = |other: &Comment| telling_words(&other.body).intersection(&words).count();
    let is_shown = |other: &Comment| other.line > first && other.end_line <= first + LINES_SHOWN;
    others.retain(|other| !is_shown(other) && shared(other) >= MIN_SHARED_WORDS);
    others.sort_by_cached_key(|other| Reverse(shared(other)));
    let similar = others.iter().take(MAX_SIMILAR).map(|other| clip(&mask(&other.body), MAX_SIMILAR_CHARS));
    json!({
        "path": deleted.path,
        "comment": clip(&mask(&deleted.text), MAX_COMMENT_CHARS),
        "now": clip(&mask(&code), MAX_CODE_CHARS),
        "similar": Vec::from_iter(similar),
    })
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
        let mut losses = FollowUp::new(INSTRUCTIONS);
        let locate = |(index, Finding { rule, at, detail, .. }): (usize, &Finding)| {
            let (Rule::LostReason, Detail::Lost { from, .. }) = (rule, detail) else { return None };
            let comment =
                all_comments(document(from)?.old_source().ok()?).into_iter().find(|old| old.text == at.comment)?;
            losses.add(&comment, describe(&comment, &*document(&at.path)?, at.line));
            Some((index, comment))
        };
        let candidates = review.on_old_comments.iter().chain(review.doubted.iter().take(MAX_DOUBTED));
        let lost: Vec<_> = candidates.enumerate().filter_map(locate).collect();
        if lost.is_empty() {
            return Effort::default();
        }
        let ruling = self.ask(&losses, &Vec::from_iter(lost.iter().map(|(_, comment)| comment)), waiting);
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
