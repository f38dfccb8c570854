//! Who gives the verdicts: the built-in judge, or a model.

use std::time::Instant;

use super::Model;
use super::effort::{Effort, Ruling, Waiting};
use super::model_judge::ModelJudge;
use super::prompt::{JudgeContext, is_sent_whole};
use super::reply::Opinion;
use crate::fix::Action;
use crate::project::settings::Settings;
use crate::rules::{JudgeKind, Rule, Verdict, too_long};
use crate::syntax::Comment;

pub const BUILTIN: &str = "builtin";

pub enum Judge {
    Builtin,
    Model(ModelJudge),
}

impl Judge {
    pub fn asking(model: impl Model + 'static, settings: &Settings) -> Self {
        Self::Model(ModelJudge::new(model, settings))
    }

    pub fn name(&self) -> String {
        self.as_model().map_or(BUILTIN.to_owned(), |judge| judge.model.name())
    }

    pub fn as_model(&self) -> Option<&ModelJudge> {
        match self {
            Self::Builtin => None,
            Self::Model(judge) => Some(judge),
        }
    }

    /// Its own opinions, which the engine then checks.
    pub fn verdicts(&self, comments: &[&Comment], context: JudgeContext, waiting: Waiting) -> Ruling<Verdict> {
        let Self::Model(judge) = self else {
            let started = Instant::now();
            let answers = comments.iter().map(|comment| Some(context.standard.builtin_verdict(comment))).collect();
            return Ruling { answers, effort: Effort { latency: started.elapsed(), ..Effort::default() } };
        };
        let Ruling { answers: opinions, effort } = judge.ask(&context, comments, waiting);
        let by = JudgeKind::Model { had_written_rules: context.written_rules.is_some() };
        let verdict = |comment: &Comment, Opinion { action, reason, rewrite, rule }| {
            if !is_sent_whole(comment) && too_long::is_over_limit(comment, &context.standard.table_for(comment)) {
                let reason = Some("it is far over the limit".to_owned());
                return Verdict { rule: Some(Rule::TooLong), ..Verdict::new(by, Action::Rewrite, reason) };
            }
            Verdict { rewrite, rule, ..Verdict::new(by, action, reason) }
        };
        let answers =
            comments.iter().zip(opinions).map(|(comment, opinion)| Some(verdict(comment, opinion?))).collect();
        Ruling { answers, effort }
    }

    /// With the second look, for verdicts that may be written. It gets the calls that `most_calls` leaves.
    pub fn reviewed_verdicts(
        &self,
        comments: &[&Comment],
        context: JudgeContext,
        waiting: Waiting,
        most_calls: usize,
    ) -> Ruling<Verdict> {
        let mut ruling = self.verdicts(comments, context, waiting);
        if let Self::Model(judge) = self {
            let calls_left = most_calls.saturating_sub(ruling.effort.model_calls);
            judge.look_again(comments, &mut ruling, waiting, calls_left);
        }
        ruling
    }

    /// The warning for a judge that cannot follow the written rules in `files`.
    pub fn unfollowed_rules(&self, files: &[&str]) -> Option<String> {
        if self.as_model().is_some() || files.is_empty() {
            return None;
        }
        let files = files.join(", ");
        Some(format!("the built-in judge cannot follow the free text of {files}; set `backend` to a model that can"))
    }
}
