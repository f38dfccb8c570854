//! What the model sees of a comment. Training and judging both use this, so a change here needs a retraining.

use std::ops::Range;

use super::code::{Code, Echo};
use super::tokens::{ProseToken, WordShape, tokens};
use super::{convention, decoration, lexicon};
use crate::syntax::{Comment, Kind, Place};
use crate::text::names::name_parts;
use crate::text::stem::stem;
use crate::text::words::Wording;

const MAX_TOKENS: usize = 400;
/// Past this many tokens each counts for less, so that faint signs do not pile up in a long comment.
const FULL_WEIGHT_TOKENS: f32 = 5.0;
const DILUTION: f32 = 0.4;

// The value of each kind of feature. Training leans more on a kind with a larger value.
const CLASS: f32 = 1.5;
const TRIPLE: f32 = 0.7;
const FACT: f32 = 0.6;
const COUNT: f32 = 0.5;

#[derive(Debug, Clone)]
pub struct Feature {
    /// A hash, so that the weights hold no one's words.
    pub key: u64,
    pub value: f32,
}

/// A token at each level of detail at which the model reads it.
struct Term {
    span: Range<usize>,
    shape: WordShape,
    echo: Echo,
    class: Option<&'static str>,
    word: u64,
    stem: u64,
    /// The word's class or ending, and whether it repeats the code.
    role: u64,
}

impl Term {
    fn new(token: ProseToken, text: &str, lowercase: &str, code: &Code) -> Self {
        let ProseToken { span, shape } = token;
        let (written, lower) = (&text[span.clone()], &lowercase[span.clone()]);
        let class = if shape == WordShape::Word { lexicon::class(lower) } else { None };
        let is_plain = shape == WordShape::Mark || class == Some(lexicon::FILLER);
        let echo = match shape {
            _ if is_plain => Echo::None,
            WordShape::Name => name_parts(written).map(|part| code.echo(&lower[part])).min().unwrap_or(Echo::None),
            _ => code.echo(lower),
        };
        let word = match shape {
            WordShape::Word => lower,
            WordShape::Name => "<name>",
            WordShape::Number => "<number>",
            WordShape::Mark => &lower[..lower.ceil_char_boundary(lower.len().min(2))],
        };
        let is_echo = echo == Echo::Subject;
        let role = match class {
            _ if is_plain || shape != WordShape::Word => word,
            Some(class) => class,
            None => "<word>",
        };
        let ending = if matches!(class, None | Some(lexicon::VERB | lexicon::NOUN)) { ending(word) } else { "" };
        Self {
            word: hash(word),
            stem: hash(stem(word)),
            role: combine("role", &[hash(role), hash(ending), u64::from(is_echo)]),
            span,
            shape,
            echo,
            class,
        }
    }

    /// Stands before the first token and after the last.
    fn edge(at: usize) -> Self {
        let key = hash("<edge>");
        let (span, shape, echo) = (at..at, WordShape::Mark, Echo::None);
        Self { span, shape, echo, class: None, word: key, stem: key, role: key }
    }

    fn is_content(&self) -> bool {
        self.shape != WordShape::Mark && self.class != Some(lexicon::FILLER)
    }
}

fn ending(word: &str) -> &'static str {
    let endings = ["ed", "ing", "ly", "ss", "s"];
    endings.into_iter().find(|ending| word.len() > 3 && word.ends_with(ending)).unwrap_or("")
}

fn hash(text: &str) -> u64 {
    Wording::new(text).number()
}

fn combine(name: &str, parts: &[u64]) -> u64 {
    let mix = |key: u64, part: &u64| (key.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    parts.iter().fold(hash(name), mix)
}

/// `text` is the comment's body, or one sentence of it.
pub fn features(text: &str, comment: &Comment) -> Vec<Feature> {
    let code = Code::beside(comment);
    let lowercase = text.to_ascii_lowercase();
    let mut terms = vec![Term::edge(0)];
    terms.extend(tokens(text).take(MAX_TOKENS).map(|token| Term::new(token, text, &lowercase, &code)));
    terms.push(Term::edge(terms[terms.len() - 1].span.end));

    let form = match (comment.kind, comment.place) {
        (Kind::Doc, _) => "doc",
        _ if convention::documents_by_name(comment) => "doc",
        (_, Place::Alone) => "alone",
        _ => "beside code",
    };
    let mut list = FeatureList { features: Vec::with_capacity(8 * terms.len() + 100), form: hash(form) };
    list.add_wording(&terms);
    list.add_counts(&terms, text);
    list.add_layout(&terms, text);
    list.add_setting(comment, &code, &terms[1]);
    list.features
}

struct FeatureList {
    features: Vec<Feature>,
    /// Whether it is a doc comment, stands alone or shares a line with code.
    form: u64,
}

impl FeatureList {
    fn add(&mut self, name: &str, parts: &[u64], value: f32) {
        self.features.push(Feature { key: combine(name, parts), value });
    }

    /// Adds it twice, so that it can also weigh differently in each form of comment.
    fn add_fact(&mut self, name: &str, fact: u64, value: f32) {
        self.add(name, &[fact], value);
        self.add(name, &[fact, self.form], value);
    }

    fn add_count(&mut self, name: &str, count: usize, steps: &[usize]) {
        for &step in steps.iter().filter(|&&step| count >= step) {
            self.add_fact(name, step as u64, COUNT);
        }
    }

    fn add_wording(&mut self, terms: &[Term]) {
        let value = (FULL_WEIGHT_TOKENS / terms.len() as f32).min(1.0).powf(DILUTION);
        for term in &terms[1..terms.len() - 1] {
            self.add("word", &[term.word], value);
            self.add("stem", &[term.stem, term.echo as u64], value);
            if term.is_content() && term.class.is_some() {
                self.add("role", &[term.role], value);
            }
        }
        for pair in terms.windows(2) {
            self.add("words", &[pair[0].word, pair[1].word], value);
            self.add("roles", &[pair[0].role, pair[1].role], value);
        }
        for run in terms.windows(3) {
            self.add("roles", &[run[0].role, run[1].role, run[2].role], value * TRIPLE);
        }
    }

    fn add_counts(&mut self, terms: &[Term], text: &str) {
        let count = |test: &dyn Fn(&Term) -> bool| terms.iter().filter(|term| term.is_content() && test(term)).count();
        let content = count(&|_| true);
        let echoed = count(&|term| term.echo == Echo::Subject);
        let new = count(&|term| term.echo == Echo::None);
        let echoed_percent = 50 * (content + echoed - new) / content.max(1);
        self.add_count("content", content, &[2, 3, 4, 6, 8, 11, 15, 20, 28, 40]);
        self.add_count("new", new, &[1, 2, 3, 4, 5, 7, 10, 15, 25]);
        self.add_count(
            "rare",
            count(&|term| term.echo == Echo::None && !matches!(term.class, Some(lexicon::VERB | lexicon::NOUN))),
            &[1, 2, 3, 4, 6, 9],
        );
        self.add_count("echoed", echoed, &[1, 2, 3, 5]);
        self.add_count("echoed percent", echoed_percent, &[15, 30, 45, 60, 75, 90]);
        self.add_count("lines", text.lines().count(), &[2, 3, 5]);
        let is_new = |term: &Term, shape| term.shape == shape && term.echo == Echo::None;
        self.add_count("new names", count(&|term| is_new(term, WordShape::Name)), &[1, 2, 4]);
        self.add_count("new numbers", count(&|term| is_new(term, WordShape::Number)), &[1, 2, 4]);
        let is_shouted = |term: &Term| text[term.span.clone()].bytes().all(|byte| byte.is_ascii_uppercase());
        self.add_count("shouted", count(&|term| term.class.is_some() && term.span.len() > 1 && is_shouted(term)), &[1]);

        let mut classes = Vec::new();
        for term in terms.iter().filter(|term| term.is_content() && term.echo != Echo::Subject) {
            if let Some(class) = term.class.filter(|class| !classes.contains(class)) {
                classes.push(class);
                self.add("has", &[hash(class)], CLASS);
            }
        }
    }

    fn add_layout(&mut self, terms: &[Term], text: &str) {
        let (first, last) = (&terms[1], &terms[terms.len() - 2]);
        self.add("first", &[first.word], 1.0);
        self.add("first", &[first.role, self.form], 1.0);
        self.add_fact("last", if last.shape == WordShape::Mark { last.word } else { 0 }, FACT);
        self.add_fact("capital", text.starts_with(char::is_uppercase).into(), FACT);
        self.add_fact("ruled", decoration::banner_title(text).is_some().into(), FACT);
        self.add_fact("step", decoration::after_step_number(text).is_some().into(), FACT);
    }

    fn add_setting(&mut self, comment: &Comment, code: &Code, first: &Term) {
        let context = &comment.context;
        let opener = tokens(code.subject).next().map_or("", |token| &code.subject[token.span]);
        self.add_fact("any", 0, 1.0);
        self.add_fact("opener", hash(opener), FACT);
        self.add_fact("above", context.code_above.chars().next_back().map_or(0, u64::from), FACT);
        self.add_fact("test", convention::is_in_test(comment).into(), FACT);
        self.add_fact("blank below", context.blank_line_below.into(), FACT);
        self.add_fact("public", convention::documents_public_name(comment).into(), FACT);
        self.add_fact("bare number", code.has_bare_number().into(), FACT);
        self.add_fact("terse", code.is_terse().into(), FACT);
        self.add_count("subject lines", context.subject.lines().count(), &[2, 4, 9, 20]);
        self.add("first and opener", &[first.stem, hash(opener)], 1.0);
    }
}
