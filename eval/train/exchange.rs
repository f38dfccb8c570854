//! The files through which the trainer talks to `teacher.py` and `student.py`. Numbers are little-endian.
//!
//! - `examples.jsonl`: one [`Line`] for each comment.
//! - `features.bin`: each comment's features in that order, as a `u64` key and an `f32` value.
//! - `rows.bin`: for each feature of the table, a `u64` key and an `f32` for each question.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use comment_judge::fix::Action;
use comment_judge::judge::builtin::convention;
use comment_judge::judge::builtin::features::features;
use comment_judge::judge::builtin::weights::{QUESTIONS, Question, Row, Weights};
use comment_judge::rules::Rule;
use comment_judge::syntax::{Comment, Kind, Place};
use serde::Serialize;

use crate::Result;
use crate::corpus::{Example, Label};

const ROW_BYTES: usize = size_of::<u64>() + size_of::<Row>();

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    /// The repository. Each invented case is a source of its own.
    source: &'a str,
    fold: Option<usize>,
    form: String,
    body: &'a str,
    code: &'a str,
    /// `None` for an unlabelled comment.
    targets: Option<[Option<f32>; QUESTIONS.len()]>,
    importance: f32,
    /// How many it has in `features.bin`.
    features: usize,
}

pub fn write_examples(folder: &Path, examples: &[Example], fold_of: impl Fn(&Example) -> Option<usize>) -> Result<()> {
    let mut lines = BufWriter::new(File::create(folder.join("examples.jsonl"))?);
    let mut numbers = BufWriter::new(File::create(folder.join("features.bin"))?);
    for example in examples {
        let comment = &example.comment;
        let features = features(&comment.body, comment);
        for feature in &features {
            numbers.write_all(&feature.key.to_le_bytes())?;
            numbers.write_all(&feature.value.to_le_bytes())?;
        }
        let line = Line {
            id: &example.id,
            source: example.repo.as_deref().unwrap_or(&example.id),
            fold: fold_of(example),
            form: form(comment),
            body: &comment.body,
            code: &comment.context.subject,
            targets: example.label.as_ref().map(|label| QUESTIONS.map(|question| target(label, comment, question))),
            importance: importance(example),
            features: features.len(),
        };
        writeln!(lines, "{}", serde_json::to_string(&line)?)?;
    }
    lines.flush()?;
    Ok(numbers.flush()?)
}

/// Returns the contents of a `weights.bin`.
pub fn read_table(file: &Path) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    for bytes in std::fs::read(file)?.chunks_exact(ROW_BYTES) {
        let (key, weights) = bytes.split_at(size_of::<u64>());
        let (weights, _) = weights.as_chunks();
        rows.push((u64::from_le_bytes(key.try_into()?), std::array::from_fn(|at| f32::from_le_bytes(weights[at]))));
    }
    Ok(Weights::encode(&rows))
}

/// Words that tell the teacher where the comment stands.
fn form(comment: &Comment) -> String {
    let place = match (comment.kind, comment.place) {
        _ if convention::documents_public_name(comment) => "public",
        (Kind::Doc, _) => "private",
        (_, Place::Alone) => "above",
        _ => "beside",
    };
    format!("{} {place}", if convention::is_in_test(comment) { "test" } else { "source" })
}

/// Between 0 and 1 where maintainers differ, and `None` where the question does not apply.
fn target(label: &Label, comment: &Comment, question: Question) -> Option<f32> {
    use Action::{Keep, Remove};
    let (keeps, removes) = (label.accept.contains(&Keep), label.accept.contains(&Remove));
    let is_story = matches!(label.rule, Some(Rule::History | Rule::Chatter));
    let yes_if = |condition: bool| Some(f32::from(condition));
    match question {
        Question::Needless if keeps && removes => Some(if label.accept[0] == Remove { 0.75 } else { 0.45 }),
        Question::Needless | Question::AcceptsRemoval => yes_if(removes),
        // A test's short account of the failure that it guards against is no history.
        Question::Story if is_story && keeps => Some(if convention::is_in_test(comment) { 0.1 } else { 0.4 }),
        Question::Story => yes_if(is_story),
        Question::Chatter if is_story => yes_if(label.rule == Some(Rule::Chatter)),
        Question::Banner if removes => yes_if(label.rule == Some(Rule::Banner)),
        Question::Chatter | Question::Banner => None,
        Question::AcceptsKeeping => yes_if(keeps),
    }
}

/// The invented reasons were written to look like noise, which is the mistake that costs most.
fn importance(example: &Example) -> f32 {
    match (&example.repo, &example.label) {
        (None, Some(label)) if label.accept == [Action::Keep] => 3.5,
        (None, _) => 2.0,
        (Some(_), _) => 1.0,
    }
}
