//! The change to one comment, before it is proved.

use std::ops::Range;

use super::refusal::Refusal;
use super::{removal, render};
use crate::syntax::{Comment, Source};
use crate::text::splice::{self, Splice};
use crate::text::words::letters;

/// One comment's tokens, and what is to stand in their place: nothing for a removal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub(super) tokens: Range<usize>,
    pub(super) rewritten: Option<String>,
}

impl Step {
    /// `comment` must have been found in `source`, as for a rewrite.
    pub fn removal(source: &Source, comment: &Comment) -> Result<Self, Refusal> {
        changeable(source, comment)?;
        if comment.earlier.is_some() {
            return Err(Refusal::OldComment);
        }
        removal::check(source, &comment.tokens)?;
        Ok(Self { tokens: comment.tokens.clone(), rewritten: None })
    }

    /// `None` when the comment reads that way already.
    pub fn rewrite(source: &Source, comment: &Comment, wording: Option<&str>) -> Result<Option<Self>, Refusal> {
        changeable(source, comment)?;
        let text = render::render(source, &comment.tokens, wording.ok_or(Refusal::NoText)?)?;
        if !keeps_old_words(comment, &text) {
            return Err(Refusal::OldLines);
        }
        Ok((text != comment.text).then(|| Self { tokens: comment.tokens.clone(), rewritten: Some(text) }))
    }

    /// The comment as it would be written. `None` for a removal.
    pub fn new_text(&self) -> Option<&str> {
        self.rewritten.as_deref()
    }

    /// The whole lines that this step alone changes. The blank lines around a removal stay.
    pub fn edits(&self, source: &Source) -> Vec<Splice> {
        let splice = match &self.rewritten {
            Some(text) => Splice::new(source.span_of(&self.tokens), text),
            None => removal::without_tidying(source, self.tokens.clone()),
        };
        splice::by_whole_lines(&source.text, &[splice])
    }
}

fn changeable(source: &Source, comment: &Comment) -> Result<(), Refusal> {
    match comment.protection {
        Some(protection) => Err(Refusal::Protected(protection)),
        None if source.tokens[comment.tokens.start].is_unprovable => Err(Refusal::Unprovable),
        None => Ok(()),
    }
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

/// Neighbouring removals are one splice, so that the blank lines around them are tidied once.
pub(super) fn splices_for(source: &Source, steps: &[&Step]) -> Vec<Splice> {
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
