//! Judging the comments that show no rot. A model is also asked whether each is still true.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Audit;
use super::assessment::{Advice, Assessment, Check};
use super::guidance::Guidance;
use super::sparing::spare;
use crate::fix::Severity;
use crate::judge::prompt::{self, MOST_COMMENT_CHARS};
use crate::judge::reply::Opinion;
use crate::judge::{self, Brief, Judge, Waiting, vetting};
use crate::models::Question;
use crate::models::Request;
use crate::project::written_rules;
use crate::syntax::Comment;
use crate::text::secrets::mask;
use crate::text::words::digest;
use crate::text::{clip, counted};

const INSTRUCTIONS: &str = include_str!("instructions.md");
const MOST_CODE_CHARS: usize = 1500;

pub struct Questions<'a> {
    audit: &'a mut Audit,
    judge: &'a dyn Judge,
    guidance: Guidance,
}

impl<'a> Questions<'a> {
    pub(super) fn new(audit: &'a mut Audit, judge: &'a dyn Judge) -> Self {
        let mut guidance = Guidance::for_files(&audit.project.root, audit.review.paths_with_comments());
        guidance.rules = audit.project.settings.rules.clone();
        audit.judge = judge.name();
        audit.warnings.extend(judge::unfollowed_rules(judge, &guidance.with_own_rules()));
        if let Some(model) = judge.as_model() {
            audit.warnings.extend(guidance.files.warnings.iter().cloned());
            let cached = model.cached(&guidance, &audit.unjudged());
            audit.assess(cached, |opinion, comment| guidance.vetted(opinion, comment));
        }
        Self { audit, judge, guidance }
    }

    pub fn comments(&self) -> usize {
        self.audit.unjudged().len()
    }

    pub fn calls(&self) -> usize {
        self.judge.as_model().map_or(0, |model| model.batch_sizes(&self.guidance, &self.audit.unjudged()).len())
    }

    pub fn cost(&self) -> String {
        let (comments, calls) = (counted(self.comments(), "comment"), counted(self.calls(), "model call"));
        format!("Auditing {comments} takes {calls} ({}).", self.audit.judge)
    }

    pub fn ask(self, waiting: Waiting) {
        let Self { audit, judge, guidance } = self;
        let effort = if let Some(model) = judge.as_model() {
            let ruling = model.ask(&guidance, &audit.unjudged(), waiting);
            audit.assess(ruling.verdicts, |opinion, comment| guidance.vetted(opinion, comment));
            ruling.effort
        } else {
            let brief = Brief::new(&audit.project.settings, None, None);
            let ruling = judge::rule_on(judge, &audit.unjudged(), brief, waiting);
            audit.assess(ruling.verdicts, |verdict, _| Assessment::from_verdict(&verdict));
            ruling.effort
        };
        audit.problems.extend(effort.problems(audit.unjudged().len()));
        audit.log(&effort);
    }
}

impl Audit {
    pub(super) fn unjudged(&self) -> Vec<&Comment> {
        let unassessed = self.comments().filter(|(_, assessment)| assessment.is_none());
        unassessed.map(|(reviewed, _)| &reviewed.comment).filter(|comment| comment.protection.is_none()).collect()
    }

    /// `answers` has one for each unjudged comment.
    fn assess<T>(&mut self, answers: Vec<Option<T>>, assessment: impl Fn(T, &Comment) -> Assessment) {
        let mut assessed = Vec::new();
        for (comment, answer) in self.unjudged().into_iter().zip(answers) {
            if let Some(answer) = answer {
                assessed.push((comment.id.clone(), spare(assessment(answer, comment), comment)));
            }
        }
        self.assessments.extend(assessed);
    }
}

impl Question for Guidance {
    type Action = Advice;

    fn request(&self, comments: &[&Comment]) -> Request {
        let files: BTreeMap<&str, &str> = comments.iter().flat_map(|comment| self.files.over(&comment.path)).collect();
        let described: Vec<Value> =
            comments.iter().zip(1..).map(|(comment, number)| self.describe(comment, &format!("c{number}"))).collect();
        Request {
            system: INSTRUCTIONS.trim_end().to_owned(),
            prompt: json!({"guidance": files, "comments": described}).to_string(),
            schema: prompt::schema(&["keep", "delete", "update", "investigate"]),
        }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        let described = self.describe(comment, "").to_string();
        let mut parts = vec![INSTRUCTIONS, model, &described, &comment.text];
        parts.extend(self.files.over(&comment.path).iter().map(|(_, text)| *text));
        digest(&parts)
    }
}

impl Guidance {
    fn describe(&self, comment: &Comment, id: &str) -> Value {
        json!({
            "id": id,
            "path": comment.path,
            "inside": comment.context.enclosing,
            "guidance": self.files.over(&comment.path).iter().map(|(path, _)| *path).collect::<Vec<_>>(),
            "off": prompt::rules_off(&self.rules.for_path(&comment.path)),
            "above": mask(&comment.context.code_above),
            "comment": clip(&mask(&comment.text), MOST_COMMENT_CHARS),
            "code": clip(&mask(&comment.context.subject), MOST_CODE_CHARS),
        })
    }

    /// A faulty rewrite is dropped, but the finding stands for a person to act on.
    fn vetted(&self, opinion: Opinion<Advice>, comment: &Comment) -> Assessment {
        let check = if opinion.action == Advice::Investigate { Check::Meaning } else { Check::Wording };
        let mut assessment =
            Assessment::new(opinion.action, check, opinion.reason.as_deref().unwrap_or("no reason given"));
        if let (Advice::Update | Advice::Delete, Some(rule)) = (opinion.action, opinion.rule) {
            let severity = self.rules.for_path(&comment.path).severity(rule);
            if severity == Severity::Off {
                return Assessment::keep(format!("the rule `{}` is off", rule.name()));
            }
            (assessment.rule, assessment.severity) = (Some(rule), Some(severity));
        }
        if let (Advice::Update, Some(rewrite)) = (opinion.action, opinion.rewrite) {
            let has_rules = self.files.over(&comment.path).iter().any(|(path, _)| path.ends_with(written_rules::FILE));
            match vetting::rewrite_fault(&rewrite, comment, has_rules) {
                Some(fault) => assessment.reason = format!("{} ({fault})", assessment.reason),
                None => assessment.rewrite = Some(rewrite),
            }
        }
        assessment
    }
}
