//! Comments that go together or not at all. One heading gone leaves its code under the heading before it.

use std::collections::HashMap;
use std::ops::Range;

use crate::judge::builtin::{decoration, lexicon};
use crate::syntax::statement::is_definition;
use crate::syntax::{Kind, Place, Protection, Source, Statement};
use crate::text::is_word_char;
use crate::text::lines::is_blank;

const MAX_LABEL_WORDS: usize = 6;
const MAX_TITLE_WORDS: usize = 4;
const MAX_STEP_WORDS: usize = 12;
const LEANING_WORDS: &[&str] = &[
    "first",
    "second",
    "third",
    "then",
    "next",
    "finally",
    "lastly",
    "also",
    "and",
    "or",
    "but",
    "otherwise",
    "else",
    "same",
    "likewise",
    "similarly",
    "again",
    "ditto",
];

/// What becomes of a comment, as far as is known before its set is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Old,
    Stays,
    Goes,
}

/// Blocks go by the id of their node.
#[derive(Clone, PartialEq, Eq, Hash)]
enum SetKey {
    Headings,
    /// The word before the number, and how many such series came earlier in the file.
    Series(String, usize),
    TestLabels(usize),
    /// Over statements that open with this word.
    Labels(usize, String),
    /// Titles without a verb, or with this plural at their end.
    Titles(usize, Option<String>),
    /// Over items, and opening with the same two words, as "Tests for …" does.
    Alike(usize, String),
    Sequence(usize),
    /// Of code without a blank line, by how many blank lines come before it.
    Paragraph(usize, usize),
}

#[derive(Clone)]
struct Member {
    tokens: Range<usize>,
    line: usize,
    /// Otherwise it only follows the set: the others may go while it stays.
    holds_the_others: bool,
}

pub struct Sets(Vec<(SetKey, Vec<Member>)>);

impl Sets {
    pub fn in_file(source: &Source) -> Self {
        let mut sets: HashMap<SetKey, Vec<Member>> = HashMap::new();
        let mut series = HashMap::new();
        let blank_lines = Vec::from_iter((0..source.lines.count()).filter(|&line| is_blank(source.line(line))));
        for tokens in source.groups() {
            let first = &source.tokens[tokens.start];
            let is_for_tools = matches!(first.protection, Some(Protection::Directive | Protection::Licence));
            if first.place != Place::Alone || first.kind == Kind::Doc || is_for_tools {
                continue;
            }
            let paragraph = blank_lines.partition_point(|&line| line < first.line);
            for (key, holds_the_others) in memberships(source, &tokens, paragraph, &mut series) {
                let member = Member { tokens: tokens.clone(), line: first.line + 1, holds_the_others };
                sets.entry(key).or_default().push(member);
            }
        }
        let mut sets: Vec<_> = sets.into_iter().filter(|(_, members)| members.len() > 1).collect();
        sets.sort_by_key(|(key, members)| (members[0].line, members.len(), matches!(key, SetKey::Headings)));
        Self(sets)
    }

    /// For each token, whether an old comment of its set stays, which makes such comments the file's habit.
    pub fn habits(&self, fates: &[Fate]) -> Vec<bool> {
        let mut is_habit = vec![false; fates.len()];
        for (key, members) in &self.0 {
            let is_old = |member: &Member| member.holds_the_others && fates[member.tokens.start] == Fate::Old;
            if !matches!(key, SetKey::Sequence(_) | SetKey::Paragraph(..)) && members.iter().any(is_old) {
                members.iter().for_each(|member| is_habit[member.tokens.clone()].fill(true));
            }
        }
        is_habit
    }

    /// The first tokens of the comments that could only go together, where `may_go` picks them.
    pub fn bound_among(&self, may_go: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let bound = |(_, members): &(SetKey, Vec<Member>)| {
            let going = Vec::from_iter(members.iter().filter(|member| may_go(member.tokens.start)));
            let is_bound = going.len() > 1 && going.iter().any(|member| member.holds_the_others);
            is_bound.then(|| going.iter().map(|member| member.tokens.start).collect())
        };
        self.0.iter().filter_map(bound).collect()
    }

    /// Makes each comment stay whose set does. Gives its first token, with the line of a member that holds it.
    pub fn hold_together(&self, fates: &mut [Fate]) -> HashMap<usize, usize> {
        let mut held = HashMap::new();
        loop {
            let count_before = held.len();
            for (key, members) in &self.0 {
                let stays = |member: &&Member| fates[member.tokens.clone()].iter().any(|fate| *fate != Fate::Goes);
                let Some(holder) = members.iter().filter(|member| member.holds_the_others).find(stays) else {
                    continue;
                };
                // Code comes under a comment only from below.
                let is_ordered = matches!(key, SetKey::Paragraph(..));
                for member in members.iter().filter(|member| !is_ordered || member.line > holder.line) {
                    for token in member.tokens.clone().filter(|token| fates[*token] == Fate::Goes).collect::<Vec<_>>() {
                        fates[token] = Fate::Stays;
                        held.insert(token, holder.line);
                    }
                }
            }
            if held.len() == count_before {
                return held;
            }
        }
    }
}

/// Each set of the comment, with whether it holds the others there. `series` has, by their word, how many there
/// were and the latest number.
fn memberships(
    source: &Source,
    tokens: &Range<usize>,
    paragraph: usize,
    series: &mut HashMap<String, (usize, u8)>,
) -> Vec<(SetKey, bool)> {
    let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
    let body = source.body_of(tokens);
    let title = decoration::banner_title(&body);
    let text = title.as_deref().unwrap_or(&body);
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    let opening = words.first().map_or("", |word| word.trim_end_matches([',', ':']));
    let is_short = words.len() <= MAX_LABEL_WORDS && !text.contains('\n') && !text.ends_with('.');
    let below = Statement::below(source, last);
    let is_label = is_short && below.as_ref().is_some_and(|below| labels_a_list(source, tokens, below, &words));

    let mut sets = Vec::new();
    let is_file_header = first.between_code.start == 0 && text.contains('\n');
    let is_set_apart = is_short && is_blank(source.line(last.end_line + 1)) && below.is_some();
    if title.is_some() && !is_file_header
        || is_set_apart
        || is_label && below.as_ref().is_some_and(Statement::is_top_level)
    {
        sets.push((SetKey::Headings, true));
    }
    if let Some((word, number, is_first)) = number_of(&words) {
        let (count, latest) = series.entry(word.clone()).or_insert((0, u8::MAX));
        *count += usize::from(is_first && (*latest, number) != (0, 1));
        *latest = number;
        sets.push((SetKey::Series(word, *count), true));
    }
    let Some(below) = below else { return sets };
    let block = below.block().id();
    if decoration::after_test_label(text.lines().next().unwrap_or("")).is_some() {
        sets.push((SetKey::TestLabels(block), true));
    }
    if is_short {
        let code = &source.text[below.node.start_byte()..];
        let lead = code.split(|c| !is_word_char(c)).next().unwrap_or("");
        sets.push((SetKey::Labels(block, lead.to_owned()), is_label));
    }
    if words.len() > 2 && !text.contains('\n') && is_definition(below.item()) {
        sets.push((SetKey::Alike(block, words[..2].join(" ")), true));
    }
    if is_short && words.len() <= MAX_TITLE_WORDS {
        sets.extend((!may_narrate(opening)).then_some((SetKey::Titles(block, None), true)));
        let plural = words.last().filter(|ending| is_plural(ending));
        sets.extend(plural.map(|ending| (SetKey::Titles(block, Some(ending.clone())), true)));
    }
    let leans = LEANING_WORDS.contains(&opening) || words.last().is_some_and(|ending| ending == "first");
    if leans || words.len() <= MAX_STEP_WORDS {
        sets.push((SetKey::Sequence(block), leans));
    }
    sets.push((SetKey::Paragraph(block, paragraph), is_short && !lexicon::marks_reason(text)));
    sets
}

/// Whether it names a group of statements, where narration says what they do.
fn labels_a_list(source: &Source, tokens: &Range<usize>, below: &Statement, words: &[String]) -> bool {
    let (Some(opening), Some(ending)) = (words.first(), words.last()) else { return false };
    let mut statements = below.onwards().skip_while(|node| *node != below.item());
    let (Some(one), Some(two)) = (statements.next(), statements.next()) else { return false };
    let is_commented_itself = |token: &crate::syntax::Token| token.between_code.end == two.start_byte();
    let next = source.tokens.partition_point(|token| token.span.start < one.end_byte()).max(tokens.end);
    if source
        .tokens
        .get(next)
        .is_some_and(|token| token.place == Place::Alone && token.kind != Kind::Doc && is_commented_itself(token))
    {
        return false;
    }
    let lead = |node: tree_sitter::Node| source.text[node.start_byte()..].split(['(', ' ']).next();
    let is_run = two.start_position().row <= one.end_position().row + 1 && lead(one) == lead(two);
    let is_plural = is_plural(ending);
    let is_among_items = below.is_top_level() || below.is_in_type() || !below.is_in_block;
    match may_narrate(opening) {
        true => is_plural && (is_run && words.len() <= 3 || is_among_items && words.len() == 2),
        false => is_run || is_plural && is_among_items,
    }
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !word.ends_with("ss")
}

fn may_narrate(opening: &str) -> bool {
    lexicon::class(opening) == Some(lexicon::VERB) || opening == "should"
}

/// The word before the number in "Step 2:", "Priority 3b." or "4)", the number, and whether a series may open so.
fn number_of(words: &[String]) -> Option<(String, u8, bool)> {
    let is_word = |word: &&String| word.chars().all(char::is_alphabetic);
    let label = words.first().filter(is_word);
    let numbered = words.get(usize::from(label.is_some()))?.trim_start_matches(['(', '[', '#']);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: u8 = numbered[..numbered.len() - rest.len()].parse().ok()?;
    let is_marked = rest.ends_with([':', '.', ')', ']', '\u{20e3}'])
        || label.is_some() && words.get(2).is_none_or(|next| !next.starts_with(char::is_alphanumeric) || next == "of");
    let is_first = number <= 1 && !rest.trim_start_matches('.').starts_with(|c: char| c.is_alphanumeric() && c != 'a');
    is_marked.then(|| (label.cloned().unwrap_or_default(), number, is_first))
}
