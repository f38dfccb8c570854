//! One more request about a model's rewrites, which asks only what they lose or make false.

use serde_json::json;

use super::effort::{Ruling, Waiting};
use super::follow_up::FollowUp;
use super::model_judge::ModelJudge;
use crate::fix::Action;
use crate::judge::vetting;
use crate::rules::{JudgeKind, SecondLook, Verdict};
use crate::syntax::Comment;
use crate::text::secrets::mask;

const INSTRUCTIONS: &str = include_str!("second_look.md");

impl ModelJudge {
    /// Fills in the second look of each verdict that needs one, in at most `most_calls` calls. A failure is not
    /// reported, since it only leaves those rewrites unsafe.
    pub fn look_again(&self, comments: &[&Comment], ruling: &mut Ruling<Verdict>, waiting: Waiting, most_calls: usize) {
        let (mut rewrites, mut due, mut verdicts) = (FollowUp::new(INSTRUCTIONS), Vec::new(), Vec::new());
        for (&comment, verdict) in comments.iter().zip(&mut ruling.answers) {
            if let Some(verdict) = verdict
                && let Some(wording) = verdict.text().filter(|wording| is_due(wording, comment, verdict))
            {
                let told = json!({"path": comment.path, "comment": mask(&comment.text), "rewrite": mask(wording)});
                rewrites.add(comment, told);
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
        && vetting::needs_second_look(wording, comment)
        && vetting::rewrite_fault(wording, comment, has_rules).is_none()
}
