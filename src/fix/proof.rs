//! The proof: after the splices, the code and every other comment read as before.

use super::refusal::Refusal;
use super::same_tree;
use super::step::{Step, splices_for};
use crate::syntax::protect::directive;
use crate::syntax::{Protection, Source, Token, second_reading};
use crate::text::splice::{self, Splice};

/// When steps keep failing, the search for those that pass stops after parsing this much.
const MAX_BYTES_PARSED: usize = 6 << 20;

#[derive(Default)]
pub struct Proved {
    /// What carries out all the steps that passed, in order.
    pub splices: Vec<Splice>,
    /// The text after them. `None` when none passed.
    pub result: Option<Source>,
    /// For each step, why it failed.
    pub refusals: Vec<Option<Refusal>>,
}

/// Tries all the steps at once, then halves of what fails, always on top of what has passed. They must be in order.
pub fn prove(source: &Source, steps: &[&Step]) -> Proved {
    let mut proved = Proved { refusals: vec![None; steps.len()], ..Proved::default() };
    let (mut passed, mut bytes_parsed) = (Vec::new(), 0);
    let mut pending = Vec::from_iter((!steps.is_empty()).then_some(0..steps.len()));
    while let Some(batch) = pending.pop() {
        if bytes_parsed > MAX_BYTES_PARSED {
            proved.refusals[batch].fill(Some(Refusal::TooMuchWork));
            continue;
        }
        bytes_parsed += source.text.len();
        let tried = [&passed, &steps[batch.clone()]].concat();
        let splices = splices_for(source, &tried);
        match prove_together(source, &tried, &splices) {
            Ok(result) => (passed, proved.splices, proved.result) = (tried, splices, Some(result)),
            Err(refusal) if batch.len() == 1 => proved.refusals[batch.start] = Some(refusal),
            Err(_) => {
                let middle = batch.start + batch.len() / 2;
                pending.extend([middle..batch.end, batch.start..middle]);
            }
        }
    }
    proved
}

fn prove_together(source: &Source, steps: &[&Step], splices: &[Splice]) -> Result<Source, Refusal> {
    if !splice::in_order_and_apart(splices) {
        return Err(Refusal::MeaningfulSpace);
    }
    let result = source.spliced(splices).map_err(|_| Refusal::TooMuchWork)?;
    same_comments(source, &result, steps)?;
    if reads_the_same(source, &result) { Ok(result) } else { Err(Refusal::ChangesCode) }
}

/// To both the grammar and the lexer.
pub(super) fn reads_the_same(a: &Source, b: &Source) -> bool {
    second_reading::outside_tokens(a).eq(second_reading::outside_tokens(b)) && same_tree::same_code(a, b)
}

/// Walks the old and the new tokens side by side.
fn same_comments(source: &Source, result: &Source, steps: &[&Step]) -> Result<(), Refusal> {
    let mut new_tokens = result.tokens.iter().peekable();
    let mut steps = steps.iter().peekable();
    let mut index = 0;
    while let Some(old) = source.tokens.get(index) {
        let Some(step) = steps.next_if(|step| step.tokens.start == index) else {
            let new = new_tokens.next().filter(|new| new.text(&result.text) == old.text(&source.text));
            keeps_its_standing(old, new.ok_or(Refusal::ChangesComment)?, &source.text)?;
            index += 1;
            continue;
        };
        index = step.tokens.end;
        let mut unread = step.rewritten.as_deref().unwrap_or("");
        while !unread.is_empty() {
            let new = new_tokens.next().ok_or(Refusal::UnsafeText)?;
            unread = unread.strip_prefix(new.text(&result.text)).ok_or(Refusal::UnsafeText)?.trim_start();
            if new.protection.is_some() {
                return Err(Refusal::WakesDirective);
            }
            if new.shape != old.shape {
                return Err(Refusal::UnsafeText);
            }
        }
    }
    new_tokens.next().map_or(Ok(()), |_| Err(Refusal::ChangesComment))
}

pub(super) fn keeps_its_standing(old: &Token, new: &Token, text: &str) -> Result<(), Refusal> {
    let is_protected = |token: &Token| token.protection.is_some_and(|why| why != Protection::Unparsed);
    let rose_in_the_head =
        new.between_code.start == 0 && new.line < old.line && directive::depends_on_position(old.text(text));
    let fell_in_the_head = old.line < 2 && new.line > old.line && directive::depends_on_position(old.text(text));
    if is_protected(old) != is_protected(new) || is_protected(new) && (rose_in_the_head || fell_in_the_head) {
        return Err(Refusal::WakesDirective);
    }
    Ok(())
}
