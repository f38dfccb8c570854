//! Labelled cases: reading them, and making one from a journal entry.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::filled_lines;
use crate::fix::{Action, Revised};
use crate::models::JudgeContext;
use crate::project::journal;
use crate::project::settings::Settings;
use crate::syntax::{Comment, Policy, Protection, Source, all_comments};
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::secrets;

const TUNING: &str = include_str!("../../../eval/cases/tuning.jsonl");
const HELD_OUT: &str = include_str!("../../../eval/cases/held-out.jsonl");
const SHAPE: &str = r##"each line is one case, as in {"id":"a","path":"a.py","code":"# Add one\nn += 1\n","line":1,"accept":["remove"]}"##;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    #[serde(default)]
    pub id: String,
    pub path: String,
    pub code: String,
    /// A line of `code` that the comment is on, counting from 1.
    pub line: usize,
    pub accept: Vec<Action>,
    #[serde(default)]
    pub kind: String,
    #[serde(default)]
    pub labelled_by: String,
    /// The user's prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The text of a repository's written rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
}

pub struct EvalCase {
    pub label: Label,
    pub comment: Comment,
}

impl EvalCase {
    fn from_label(label: Label) -> Result<Self, String> {
        if label.accept.is_empty() {
            return Err("`accept` names no verdict".to_owned());
        }
        let source = Source::parse(&label.path, label.code.clone(), &Policy::default())
            .map_err(|skip| format!("{} cannot be judged: {skip}", label.path))?;
        let comment =
            all_comments(&source).into_iter().find(|comment| (comment.line..=comment.end_line).contains(&label.line));
        let mut comment = comment.ok_or_else(|| format!("its code has no comment on line {}", label.line))?;
        // A case may be a fragment, and nothing is written to it.
        comment.protection.take_if(|protection| *protection == Protection::Unparsed);
        Ok(Self { label, comment })
    }

    pub fn reaches_a_judge(&self) -> bool {
        self.comment.protection.is_none()
    }
}

/// Cases that a judge is asked about together, since they have one task and one set of rules.
pub struct Group<'a> {
    pub context: JudgeContext<'a>,
    /// The place of each comment's case among all the cases.
    pub places: Vec<usize>,
    pub comments: Vec<&'a Comment>,
}

/// Without the cases that reach no judge.
pub fn groups<'a>(cases: &'a [EvalCase], settings: &'a Settings) -> Vec<Group<'a>> {
    let mut groups = BTreeMap::new();
    for (place, case) in cases.iter().enumerate().filter(|(_, case)| case.reaches_a_judge()) {
        let (task, rules) = (case.label.task.as_deref(), case.label.rules.as_deref());
        let empty =
            || Group { context: JudgeContext::new(settings, task, rules), places: Vec::new(), comments: Vec::new() };
        let group = groups.entry((task, rules)).or_insert_with(empty);
        group.places.push(place);
        group.comments.push(&case.comment);
    }
    groups.into_values().collect()
}

pub fn tuning() -> Result<Vec<EvalCase>> {
    parse(TUNING, "the tuning cases")
}

pub fn held_out() -> Result<Vec<EvalCase>> {
    parse(HELD_OUT, "the held-out cases")
}

pub fn read(path: &Path) -> Result<Vec<EvalCase>> {
    let missing = || {
        Failure::file("read", path, "there is no such file")
            .help("name a JSON Lines file of cases, or none for the built-in set")
    };
    parse(&files::read_text(path)?.ok_or_else(missing)?, &path.display().to_string())
}

fn parse(text: &str, origin: &str) -> Result<Vec<EvalCase>> {
    let case = |(number, line): (usize, &str)| {
        let bad = |cause: String| Failure::new(format!("{origin}:{number} is not a usable case: {cause}")).help(SHAPE);
        let mut label: Label = serde_json::from_str(line)
            .map_err(|error| bad(error.to_string().replace(" at line 1 column", " at column")))?;
        if label.id.is_empty() {
            label.id = format!("{origin}:{number}");
        }
        EvalCase::from_label(label).map_err(bad)
    };
    let cases: Vec<EvalCase> = filled_lines(text).map(case).collect::<Result<_>>()?;
    if cases.is_empty() { Err(Failure::new(format!("{origin} holds no cases")).help(SHAPE)) } else { Ok(cases) }
}

/// One for each comment of `entry`.
pub fn from_journal(entry: &journal::JournalEntry, accept: &[Action]) -> Result<Vec<Label>> {
    let revision = &entry.revision;
    let label = |(number, revised): (usize, &Revised)| {
        let id = if revision.comments.len() == 1 { entry.id.clone() } else { format!("{}-{number}", entry.id) };
        let excerpt = secrets::mask(&revised.excerpt);
        // The excerpt may start inside a string or another comment.
        let without_first = |dropped: usize| Label {
            id: id.clone(),
            path: revision.path.clone(),
            code: excerpt.lines().skip(dropped).flat_map(|line| [line, "\n"]).collect(),
            line: revised.excerpt_line - dropped,
            accept: accept.to_vec(),
            kind: "reported".to_owned(),
            labelled_by: "user".to_owned(),
            task: None,
            rules: None,
        };
        let mut cases =
            (0..revised.excerpt_line).filter_map(|dropped| EvalCase::from_label(without_first(dropped)).ok());
        let case = cases.find(|case| case.reaches_a_judge() && case.comment.line == case.label.line);
        case.map(|case| case.label).ok_or_else(|| {
            Failure::new(format!("the few lines kept for {id} do not parse as {}", revision.path))
                .help(format!("write the case by hand; {SHAPE}"))
        })
    };
    (1..).zip(&revision.comments).map(label).collect()
}

/// Gives how many of `labels` the file did not hold yet.
pub fn append(path: &Path, labels: &[Label]) -> Result<usize> {
    let mut text = files::read_text(path)?.unwrap_or_default();
    let known = if text.trim().is_empty() { Vec::new() } else { parse(&text, &path.display().to_string())? };
    let fresh: Vec<&Label> = labels.iter().filter(|label| known.iter().all(|case| case.label.id != label.id)).collect();
    if !fresh.is_empty() {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        files::replace(path, (text + &as_lines(fresh.iter().copied())?).as_bytes())?;
    }
    Ok(fresh.len())
}

pub fn as_lines<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Result<String> {
    labels.into_iter().map(|label| Ok(serde_json::to_string(label).map_err(Failure::new)? + "\n")).collect()
}
