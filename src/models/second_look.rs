//! One more request about a model's rewrites, which asks only what they lose or make false.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::effort::{Ruling, Waiting};
use super::model_judge::{ModelJudge, ModelQuestion};
use super::{Request, code, prompt};
use crate::fix::Action;
use crate::judge::vetting;
use crate::rules::{JudgeKind, SecondLook, Verdict};
use crate::syntax::Comment;
use crate::text::secrets::mask;
use crate::text::words::digest;

const INSTRUCTIONS: &str = include_str!("second_look.md");

/// The new wordings, by the file and offset of their comments.
struct Rewrites<'a>(HashMap<(&'a str, usize), String>);

impl ModelJudge {
    /// Fills in the second look of each verdict that needs one, in at most `most_calls` calls. A failure is not
    /// reported, since it only leaves those rewrites unsafe.
    pub fn look_again(&self, comments: &[&Comment], ruling: &mut Ruling<Verdict>, waiting: Waiting, most_calls: usize) {
        let (mut rewrites, mut due, mut verdicts) = (Rewrites(HashMap::new()), Vec::new(), Vec::new());
        for (&comment, verdict) in comments.iter().zip(&mut ruling.answers) {
            if let Some(verdict) = verdict
                && let Some(wording) = verdict.text().filter(|wording| is_due(wording, comment, verdict))
            {
                rewrites.0.insert((&comment.path, comment.span.start), mask(wording));
                due.push(comment);
                verdicts.push(verdict);
            }
        }
        let has_time = self.has_time_for(ruling.effort.latency, waiting);
        due.truncate(self.batch_sizes(&rewrites, &due).iter().take(most_calls).sum());
        if due.is_empty() || !has_time {
            return;
        }
        let Ruling { answers, effort } = self.ask(&rewrites, &due, waiting);
        for (verdict, opinion) in verdicts.into_iter().zip(answers) {
            verdict.second_look = opinion.map_or(SecondLook::NotTaken, |opinion| match opinion.action {
                Action::Rewrite => SecondLook::Passed,
                _ => SecondLook::Lost(opinion.reason.unwrap_or_else(|| "it did not say which".to_owned())),
            });
        }
        ruling.effort.add_follow_up(&effort);
    }
}

fn is_due(wording: &str, comment: &Comment, verdict: &Verdict) -> bool {
    let has_rules = verdict.by.had_written_rules();
    // The built-in judge stands in for a model on files that no model may see.
    matches!(verdict.by, JudgeKind::Model { .. })
        && vetting::needs_second_look(wording, comment, has_rules)
        && vetting::rewrite_fault(wording, comment, has_rules).is_none()
}

impl Rewrites<'_> {
    fn describe(&self, comment: &Comment) -> Value {
        let rewrite = &self.0[&(comment.path.as_str(), comment.span.start)];
        json!({"path": comment.path, "comment": mask(&comment.text), "rewrite": rewrite})
    }
}

impl ModelQuestion for Rewrites<'_> {
    type Action = Action;

    fn request(&self, comments: &[&Comment]) -> Request {
        let described = code::with_ids_and_code(comments, |comment| self.describe(comment));
        let (prompt, schema) = (json!({"comments": described}).to_string(), prompt::schema(&["keep", "rewrite"]));
        Request { system: format!("{INSTRUCTIONS}\n{}", code::EXPLANATION), prompt, schema }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        digest(&[INSTRUCTIONS, model, &self.request(&[comment]).prompt])
    }
}
