//! A number in a comment that an altered line used to bear out, and no longer does.

use super::swaps::AlteredLine;
use super::tokens::{LineToken, LineTokenKind, tokens};
use crate::rules::rot::constant::{Constant, Unit, literal_value};
use crate::rules::rot::mention::{self, is_compound};
use crate::rules::rot::numbers::{NUMBER_WORDS, Quantity, quantities};
use crate::rules::rot::prose::words;
use crate::text::names::lowercase_parts;
use crate::text::words::is_among;

/// The number after one of these is a label.
const LABELS: &str = "step phase stage part case test scenario example section issue line rule option pass round";
/// With one of these a comment gives someone else's limit, which a lower value still keeps to.
const OTHERS_LIMITS: &str = "rejects refuses allows accepts permits supports throttles bans drops closes kills";
/// Code and prose are both full of numbers up to this one.
const MAX_COMMONPLACE: f64 = 2.0;

/// Compiles no regular expression.
pub fn changes_an_amount(line: &AlteredLine) -> bool {
    let is_number = |token: &&LineToken| token.kind == LineTokenKind::Number;
    let (old, new) = (tokens(line.old), tokens(line.new));
    let (old, new) = (old.iter().filter(is_number), new.iter().filter(is_number));
    let is_unit = |name: &str| lowercase_parts(name).iter().any(|part| Unit::spelled(part).is_some());
    let has_numbers = old.clone().next().is_some() && new.clone().next().is_some();
    // The name that took a number's place may well stand for it.
    let is_named = new.clone().count() < old.clone().count()
        && words(line.new).any(|word| is_compound(word) && !line.old.contains(word));
    has_numbers && !is_named && (!old.eq(new) || line.swaps.iter().any(|swap| is_unit(swap.old)))
}

/// Compiles no regular expression.
pub fn may_give_a_number(comment: &str) -> bool {
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || NUMBER_WORDS.iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    words(comment).any(is_number)
}

/// The quantity as the comment writes it. `subject` is all of the comment's code, as it is now.
pub fn outdated<'a>(sentences: &'a [String], line: &AlteredLine, subject: &str, is_adjacent: bool) -> Option<&'a str> {
    let said: Vec<Quantity> = sentences.iter().flat_map(|sentence| quantities(sentence)).collect();
    let (old, new) = (line.old, line.new);
    if said.iter().any(|quantity| bears_out(new, quantity) && !bears_out(old, quantity)) {
        return None;
    }
    for quantity in said.iter().filter(|quantity| bears_out(old, quantity) && !bears_out(new, quantity)) {
        let is_label = words(quantity.lead).last().is_some_and(|word| is_among(word, LABELS))
            || quantity.lead.is_empty() && quantity.noun.is_empty() && sentences != [quantity.written];
        let is_calculation = quantity.sentence.matches(['*', '+', '=', '×']).count() > 1;
        if is_calculation && quantity.unit.is_none() {
            continue;
        }
        if is_label || mention::is_absent(quantity.sentence, quantity.lead.len(), 0) || keeps_to_limit(quantity, line) {
            continue;
        }
        let is_own = Constant::on(old).is_some_and(|constant| quantity.describes(&constant));
        let is_telling = quantity.unit.is_some() || quantity.value > MAX_COMMONPLACE || is_adjacent;
        if is_own || is_telling && !subject.lines().any(|code| bears_out(code, quantity)) {
            return Some(quantity.written);
        }
    }
    None
}

fn bears_out(code: &str, quantity: &Quantity) -> bool {
    if let Some(constant) = Constant::on(code) {
        let is_other_dimension =
            matches!((constant.unit, quantity.unit), (Some(a), Some(b)) if a.dimension != b.dimension);
        return !is_other_dimension && quantity.agrees_with(&constant);
    }
    products(code).into_iter().any(|factors| {
        let value = factors.iter().product();
        quantity.agrees_with(&Constant { name: "", written: "", value, factors, unit: None })
    })
}

/// Each number in `code`, with those that it is multiplied by.
fn products(code: &str) -> Vec<Vec<f64>> {
    let mut products: Vec<Vec<f64>> = Vec::new();
    let tokens = tokens(code);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == LineTokenKind::Number) {
        let Some(value) = literal_value(token.text) else { continue };
        let continues =
            matches!(tokens[..at], [.., LineToken { kind: LineTokenKind::Number, .. }, LineToken { text: "*", .. }]);
        match products.last_mut() {
            Some(factors) if continues => factors.push(value),
            _ => products.push(vec![value]),
        }
    }
    products
}

fn keeps_to_limit(quantity: &Quantity, line: &AlteredLine) -> bool {
    let total = |code: &str| products(code).iter().map(|factors| factors.iter().product::<f64>()).sum::<f64>();
    let is_others_limit = words(quantity.lead).skip(1).any(|word| is_among(word, OTHERS_LIMITS));
    is_others_limit && total(line.new) < total(line.old)
}
