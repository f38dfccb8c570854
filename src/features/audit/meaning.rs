//! Judging the comments that show no rot, with the built-in judge or a model.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::assessment::{Action, Assessment, Check};
use super::guidance::Guidance;
use super::sparing::spare;
use super::{Audit, Entry};
use crate::analysis::syntax::Comment;
use crate::analysis::text::escape::printable_line;
use crate::analysis::text::secrets::mask;
use crate::analysis::text::words::digest;
use crate::analysis::text::{clip, counted};
use crate::judge::model::{Model, Request, batches};
use crate::judge::prompt::MOST_COMMENT_CHARS;
use crate::judge::{builtin, vetting};
use crate::system::cache::Cache;
use crate::system::failure::{Failure, Result};
use crate::system::log::{self, Ending, Record};

const INSTRUCTIONS: &str = include_str!("instructions.md");
const MOST_CODE_CHARS: usize = 1500;
const MOST_REASON_CHARS: usize = 300;
const MOST_FAILURES_IN_A_ROW: usize = 3;

pub struct Questions<'a> {
    audit: &'a mut Audit,
    model: Option<Arc<dyn Model>>,
    guidance: Guidance,
    cache: Option<Cache>,
}

impl Entry {
    pub(super) fn is_unjudged(&self) -> bool {
        self.assessment.is_none() && self.comment.protection.is_none()
    }
}

impl<'a> Questions<'a> {
    pub(super) fn new(audit: &'a mut Audit, model: Option<Arc<dyn Model>>) -> Self {
        let commented = audit.files.iter().filter(|file| !file.entries.is_empty()).map(|file| file.path.as_str());
        let guidance = Guidance::for_files(&audit.project.root, commented);
        let cache = model.as_ref().filter(|_| audit.project.settings.cache).and_then(|_| Cache::for_user());
        if let Some(model) = &model {
            audit.judge = model.name();
            audit.warnings.extend(guidance.warnings.iter().cloned());
        } else if let files @ [_, ..] = &guidance.with_own_rules()[..] {
            audit.warnings.push(format!(
                "the built-in judge cannot follow the free text of {}; set `backend` to a model that can",
                files.join(", ")
            ));
        }
        if let Some(cache) = &cache {
            let open = unjudged(&mut audit.files);
            let keys: Vec<String> = open.iter().map(|entry| key(&entry.comment, &guidance, &audit.judge)).collect();
            for (entry, cached) in open.into_iter().zip(cache.get(&keys)) {
                entry.assessment = cached.map(|answer| vetted(answer, &entry.comment, &guidance));
            }
        }
        Self { audit, model, guidance, cache }
    }

    pub fn comments(&self) -> usize {
        self.audit.entries().filter(|entry| entry.is_unjudged()).count()
    }

    pub fn calls(&self) -> usize {
        if self.model.is_some() { self.comments().div_ceil(batches::BATCH_SIZE) } else { 0 }
    }

    pub fn cost(&self) -> String {
        let (comments, calls) = (counted(self.comments(), "comment"), counted(self.calls(), "model call"));
        format!("Auditing {comments} takes {calls} ({}).", self.audit.judge)
    }

    /// `progress` hears the size of each batch as it ends.
    pub fn ask(mut self, progress: &(dyn Fn(usize) + Sync)) {
        let started = Instant::now();
        let mut record = Record { version: log::VERSION, outcome: Ending::Reviewed, ..Record::default() };
        match self.model.clone() {
            Some(model) => self.ask_model(model.as_ref(), &mut record, progress),
            None => unjudged(&mut self.audit.files).into_par_iter().for_each(|entry| {
                let assessment = Assessment::from_verdict(&builtin::judge(&entry.comment, None));
                entry.assessment = Some(spare(assessment, &entry.comment));
            }),
        }
        record.latency_ms = started.elapsed().as_micros() as f64 / 1000.0;
        self.audit.log(record);
    }

    fn ask_model(&mut self, model: &dyn Model, record: &mut Record, progress: &(dyn Fn(usize) + Sync)) {
        let Self { audit, guidance, cache, .. } = self;
        let (timeout, name) = (audit.project.settings.timeout, model.name());
        let mut open = unjudged(&mut audit.files);
        let (failures_in_a_row, calls) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let ask = |comments: &[&Comment]| {
            if failures_in_a_row.load(Ordering::Relaxed) >= MOST_FAILURES_IN_A_ROW {
                return Err(Failure::new("stopped asking after three failures in a row"));
            }
            calls.fetch_add(1, Ordering::Relaxed);
            failures_in_a_row.fetch_add(1, Ordering::Relaxed);
            let reply = model.ask(&request(comments, guidance), Instant::now() + timeout)?;
            let answers = answers(&reply.answer, comments.len())?;
            failures_in_a_row.store(0, Ordering::Relaxed);
            if let Some(cache) = cache.as_ref() {
                let keys: Vec<String> = comments.iter().map(|comment| key(comment, guidance, &name)).collect();
                cache.put(keys.iter().zip(&answers).filter_map(|(key, answer)| Some((key.as_str(), answer.as_ref()?))));
            }
            Ok((answers, reply.cost))
        };
        let comments: Vec<&Comment> = open.iter().map(|entry| &entry.comment).collect();
        let replies = batches::run(&comments, |batch| {
            let reply = ask(batch);
            progress(batch.len());
            reply
        });
        let mut problems = BTreeSet::new();
        for (batch, reply) in open.chunks_mut(batches::BATCH_SIZE).zip(replies) {
            let (answers, cost) = reply.unwrap_or_else(|failure| {
                problems.insert(failure.one_line());
                (Vec::new(), None)
            });
            record.cost = record.cost.into_iter().chain(cost).reduce(|a, b| a + b);
            for (entry, answer) in batch.iter_mut().zip(answers) {
                entry.assessment = answer.map(|answer| vetted(answer, &entry.comment, guidance));
            }
        }
        if problems.is_empty() && open.iter().any(|entry| entry.is_unjudged()) {
            problems.insert("the judge left some comments without a verdict; run the command again".to_owned());
        }
        record.model_calls = calls.into_inner();
        audit.problems.extend(problems);
    }
}

fn unjudged(files: &mut [super::File]) -> Vec<&mut Entry> {
    files.iter_mut().flat_map(|file| &mut file.entries).filter(|entry| entry.is_unjudged()).collect()
}

fn key(comment: &Comment, guidance: &Guidance, model: &str) -> String {
    let described = describe(comment, "", guidance).to_string();
    let mut parts = vec![INSTRUCTIONS, model, &described, &comment.text];
    parts.extend(guidance.over(&comment.path).iter().map(|(_, text)| *text));
    digest(&parts)
}

fn describe(comment: &Comment, id: &str, guidance: &Guidance) -> Value {
    json!({
        "id": id,
        "path": comment.path,
        "inside": comment.context.enclosing,
        "guidance": guidance.over(&comment.path).iter().map(|(path, _)| *path).collect::<Vec<_>>(),
        "above": mask(&comment.context.code_above),
        "comment": clip(&mask(&comment.text), MOST_COMMENT_CHARS),
        "code": clip(&mask(&comment.context.subject), MOST_CODE_CHARS),
    })
}

fn request(comments: &[&Comment], guidance: &Guidance) -> Request {
    let files: BTreeMap<&str, &str> = comments.iter().flat_map(|comment| guidance.over(&comment.path)).collect();
    let described: Vec<Value> =
        comments.iter().zip(1..).map(|(comment, number)| describe(comment, &format!("c{number}"), guidance)).collect();
    let text = json!({"type": "string"});
    let action = json!({"type": "string", "enum": ["keep", "delete", "update", "investigate"]});
    let schema = json!({
        "type": "object",
        "properties": {"verdicts": {"type": "array", "items": {
            "type": "object",
            "properties": {"id": text, "reason": text, "action": action, "rewrite": text},
            "required": ["id", "reason", "action", "rewrite"],
            "additionalProperties": false,
        }}},
        "required": ["verdicts"],
        "additionalProperties": false,
    });
    let prompt = json!({"guidance": files, "comments": described}).to_string();
    Request { system: INSTRUCTIONS.trim_end().to_owned(), prompt, schema }
}

/// One for each of `c1` to `c<count>`. An id with no verdict, or with two that disagree, is unjudged.
fn answers(answer: &Value, count: usize) -> Result<Vec<Option<Assessment>>> {
    let quoted: Option<Value> = answer["verdicts"].as_str().and_then(|json| serde_json::from_str(json).ok());
    let items = quoted.as_ref().or(answer.get("verdicts")).unwrap_or(answer).as_array().map_or(&[][..], Vec::as_slice);
    let agreed = |number: usize| {
        let id = format!("c{number}");
        let mut given = items.iter().filter(|item| item["id"].as_str().map(str::trim) == Some(&id)).filter_map(read);
        given.next().filter(|first| given.all(|other| other.action == first.action))
    };
    let answers: Vec<Option<Assessment>> = (1..=count).map(agreed).collect();
    if answers.iter().all(Option::is_none) {
        return Err(Failure::new("the judge's answer holds no verdict on these comments")
            .help("choose a `model` that follows a schema"));
    }
    Ok(answers)
}

fn read(item: &Value) -> Option<Assessment> {
    let text = |name: &str| item[name].as_str().map(str::trim).filter(|text| !text.is_empty());
    let action: Action = serde_json::from_value(text("action")?.to_lowercase().into()).ok()?;
    let check = if action == Action::Investigate { Check::Meaning } else { Check::Wording };
    let reason = clip(&printable_line(text("reason").unwrap_or("no reason given")), MOST_REASON_CHARS);
    let rewrite = text("rewrite").filter(|_| action == Action::Update).map(str::to_owned);
    Some(Assessment { rewrite, ..Assessment::new(action, check, reason) })
}

fn vetted(mut answer: Assessment, comment: &Comment, guidance: &Guidance) -> Assessment {
    if matches!(answer.action, Action::Delete | Action::Update) && comment.text.chars().count() > MOST_COMMENT_CHARS {
        return Assessment::keep("the comment is too long for the judge to read whole");
    }
    let has_rules = guidance.over(&comment.path).iter().any(|(path, _)| path.ends_with(crate::system::rules::FILE));
    if let Some(fault) = answer.rewrite.as_deref().and_then(|text| vetting::rewrite_fault(text, comment, has_rules)) {
        answer.rewrite = None;
        answer.reason = format!("{} ({fault})", answer.reason);
    }
    spare(answer, comment)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_missing_and_contradicted_ids_are_unjudged() {
        let answer = json!({"verdicts": [
            {"id": "c1", "action": "Investigate"}, {"id": "c2", "action": "remove"}, {"id": "c9", "action": "delete"},
            {"id": "c3", "action": "delete"}, {"id": "c3", "action": "keep"}, {"id": "c4", "action": "burn"},
        ]});
        let actions: Vec<_> = answers(&answer, 5).unwrap().into_iter().map(|answer| Some(answer?.action)).collect();
        assert_eq!(actions, [Some(Action::Investigate), Some(Action::Delete), None, None, None]);
        assert!(answers(&json!({"ok": true}), 1).is_err());
    }
}
