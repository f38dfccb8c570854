//! Writes verdicts into a text, and proves that nothing else changed.

pub mod advice;
mod caution;
pub mod edges;
mod proof;
mod removal;
mod render;
mod revision;
mod rule;
mod same_tree;
mod undo;
mod verdict;

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

pub use caution::Caution;
pub use revision::{Revised, Revision, carry_over, growth_above};
pub use rule::{Rule, Severity};
pub use undo::CannotUndo;
pub use verdict::{Action, Refusal, Verdict};

use crate::syntax::{Comment, Policy, Skip, Source};
use crate::text::splice::{self, Splice};
use crate::text::words::letters;

/// When verdicts keep failing the proof, the search for those that pass stops after this long.
const SEARCH_TIME: Duration = Duration::from_millis(1200);

#[derive(Debug, Default)]
pub struct Rewritten {
    pub text: String,
    /// What turns the source's text into `text`, in order.
    pub splices: Vec<Splice>,
    pub applied: Vec<String>,
    pub refused: Vec<(String, Refusal)>,
}

/// One comment's tokens, and what is to stand in their place: nothing for a removal.
#[derive(Debug, Clone)]
struct Step<'a> {
    id: &'a str,
    tokens: Range<usize>,
    rewritten: Option<String>,
}

/// `comments` must have been found in `source`. A verdict for any other id is ignored.
pub fn apply(source: &Source, comments: &[Comment], verdicts: &[Verdict]) -> Rewritten {
    let by_id: HashMap<&str, &Verdict> = verdicts.iter().rev().map(|verdict| (verdict.id.as_str(), verdict)).collect();
    let mut refused = Vec::new();
    let mut steps = Vec::new();
    for comment in comments {
        match by_id.get(comment.id.as_str()).map(|verdict| plan(source, comment, verdict)) {
            Some(Ok(Some(step))) => steps.push(step),
            Some(Err(refusal)) => refused.push((comment.id.clone(), refusal)),
            Some(Ok(None)) | None => {}
        }
    }
    steps.sort_by_key(|step| step.tokens.start);
    let (proved, splices) = prove_most(source, &steps, &mut refused);
    let applied = proved.iter().map(|step| step.id.to_owned()).collect();
    Rewritten { text: splice::apply(&source.text, &splices), splices, applied, refused }
}

/// The lines that the verdict would change and what would stand there. It is not proved.
pub fn preview(source: &Source, comment: &Comment, verdict: &Verdict) -> Result<Option<Splice>, Refusal> {
    let Some(step) = plan(source, comment, verdict)? else { return Ok(None) };
    let splice = match step.rewritten {
        Some(text) => Splice::new(source.span_of(&step.tokens), text),
        None => removal::without_tidying(source, step.tokens),
    };
    Ok(splice::by_whole_lines(&source.text, &[splice]).pop())
}

/// Whether two versions of a file differ in nothing but comments and whitespace without meaning.
pub fn same_code(path: &str, a: &str, b: &str) -> Result<bool, Skip> {
    let parse = |text: &str| Source::parse(path, text.to_owned(), &Policy::default());
    Ok(same_tree::same_code(&parse(a)?, &parse(b)?))
}

fn plan<'a>(source: &Source, comment: &'a Comment, verdict: &Verdict) -> Result<Option<Step<'a>>, Refusal> {
    let rewritten = match (verdict.action, comment.protection) {
        (Action::Keep, _) => return Ok(None),
        (_, Some(protection)) => return Err(Refusal::Protected(protection)),
        _ if verdict.caution.is_some() => return Err(Refusal::Advice),
        (Action::Remove, _) if verdict.severity == Some(Severity::Warn) => return Err(Refusal::OnlyWarned),
        (Action::Remove, _) if comment.earlier.is_some() => return Err(Refusal::OldComment),
        (Action::Remove, _) => removal::check(source, &comment.tokens).map(|()| None)?,
        (Action::Rewrite, _) => Some(render::render(source, &comment.tokens, verdict.text().ok_or(Refusal::NoText)?)?),
    };
    if rewritten.as_ref().is_some_and(|text| !keeps_old_words(comment, text)) {
        return Err(Refusal::OldLines);
    }
    let changes_something = rewritten.as_ref() != Some(&comment.text);
    Ok(changes_something.then(|| Step { id: &comment.id, tokens: comment.tokens.clone(), rewritten }))
}

/// Whether each line and sentence that the change left standing in an old comment is in `rewritten` too.
fn keeps_old_words(comment: &Comment, rewritten: &str) -> bool {
    let Some(earlier) = &comment.earlier else { return true };
    let is_kept = |line: &&str| comment.body.lines().any(|own| own.trim() == *line);
    let keeps_lines = earlier.lines().map(str::trim).filter(is_kept).all(|line| rewritten.contains(line));
    let (body, rewritten) = (letters(&comment.body), letters(rewritten));
    let mut sentences = earlier.split(['.', '!', '?', '。']).filter(|part| part.trim().contains(' ')).map(letters);
    keeps_lines && sentences.all(|sentence| !body.contains(&sentence) || rewritten.contains(&sentence))
}

fn splices_for(source: &Source, steps: &[Step]) -> Vec<Splice> {
    let mut splices = Vec::new();
    for cluster in steps.chunk_by(|a, b| {
        a.rewritten.is_none() && b.rewritten.is_none() && removal::go_together(source, &a.tokens, &b.tokens)
    }) {
        let tokens = cluster[0].tokens.start..cluster[cluster.len() - 1].tokens.end;
        splices.push(match &cluster[0].rewritten {
            Some(text) => Splice::new(source.span_of(&tokens), text),
            None => removal::splice(source, tokens),
        });
    }
    splices
}

/// Tries all the steps at once, then halves of what fails, always on top of what has passed.
fn prove_most<'a>(
    source: &Source,
    steps: &[Step<'a>],
    refused: &mut Vec<(String, Refusal)>,
) -> (Vec<Step<'a>>, Vec<Splice>) {
    let deadline = Instant::now() + SEARCH_TIME;
    let (mut proved, mut splices) = (Vec::new(), Vec::new());
    let mut pending = if steps.is_empty() { Vec::new() } else { vec![steps] };
    while let Some(batch) = pending.pop() {
        if Instant::now() > deadline {
            refused.extend(batch.iter().map(|step| (step.id.to_owned(), Refusal::OutOfTime)));
            continue;
        }
        let tried = [proved.as_slice(), batch].concat();
        let candidate = splices_for(source, &tried);
        match (proof::prove(source, &tried, &candidate), batch) {
            (Ok(()), _) => (proved, splices) = (tried, candidate),
            (Err(refusal), [step]) => refused.push((step.id.to_owned(), refusal)),
            (Err(_), _) => pending.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]]),
        }
    }
    (proved, splices)
}
