//! What the trained model makes of one comment, and the verdicts that several rules draw from that alike.

use std::cell::OnceCell;

use super::trim::{self, Trim};
use crate::fix::Action;
use crate::judge::builtin::code::Code;
use crate::judge::builtin::features::features;
use crate::judge::builtin::weights::{Answers, Question, Weights};
use crate::judge::builtin::{convention, decoration, lexicon, thresholds};
use crate::rules::{JudgeKind, Rule, RuleTable, Style, Verdict};
use crate::syntax::{Comment, Kind};
use crate::text::clip;
use crate::text::words::on_one_line;

const MAX_QUOTED_CHARS: usize = 60;
/// From this length on a comment's other words dilute the signs of a fault.
const LONG_BYTES: usize = 180;
const SUREST_OF_LONG: f32 = 0.9;
const MAX_WORDS_OF_ACCOUNT: usize = 60;

pub struct Reading<'a> {
    pub comment: &'a Comment,
    pub table: &'a RuleTable,
    pub answers: Answers,
    weights: Weights<'a>,
    is_needless: OnceCell<bool>,
    trim: OnceCell<Option<Trim>>,
}

/// What a comment is, supposing that it says nothing that the code does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Narration {
    Banner,
    Doc,
    Step,
    Label,
    Code,
}

/// How a comment breaks one rule, in words that follow "it". `None` where another rule fits it better.
type Wrong = fn(&Reading) -> Option<String>;

impl<'a> Reading<'a> {
    pub fn new(weights: Weights<'a>, comment: &'a Comment, table: &'a RuleTable) -> Self {
        let features = features(&comment.body, comment);
        let (is_needless, trim) = (OnceCell::new(), OnceCell::new());
        Self { comment, table, answers: weights.answer(&features), weights, is_needless, trim }
    }

    /// As if `text` were the whole comment.
    pub fn answers_on(&self, text: &str) -> Answers {
        self.weights.answer(&features(text.trim(), self.comment))
    }

    pub fn is_doc(&self) -> bool {
        self.comment.kind == Kind::Doc || convention::documents_by_name(self.comment)
    }

    pub fn is_strict(&self) -> bool {
        self.table.style >= Style::Strict
    }

    pub fn has_words(&self) -> bool {
        self.comment.body.contains(char::is_alphanumeric)
    }

    pub fn is_needless(&self) -> bool {
        *self.is_needless.get_or_init(|| {
            let (comment, score) = (self.comment, self.answers[Question::Needless]);
            let scores_enough = score >= thresholds::REMOVE
                || score >= thresholds::REMOVE_HEADING && decoration::is_heading(&comment.body)
                || score >= thresholds::remove_echo(self.is_doc()) && Code::beside(comment).says_all(&comment.body);
            scores_enough && !lexicon::marks_reason(&comment.body) && !convention::may_explain(comment)
        })
    }

    pub fn may_be_needless(&self) -> bool {
        let (comment, score) = (self.comment, self.answers[Question::Needless]);
        score >= thresholds::advise(self.is_strict(), self.is_doc())
            && (score >= thresholds::REMOVE || !lexicon::marks_reason(&comment.body))
            && !convention::may_explain(comment)
    }

    fn is_story(&self) -> bool {
        self.answers[Question::Story] >= thresholds::STORY
            && !convention::quotes_an_example(&self.comment.body)
            && !self.accounts_for_failure()
    }

    /// A regression test may say in short what failed, since nothing else tells why the test exists.
    fn accounts_for_failure(&self) -> bool {
        let body = &self.comment.body;
        (convention::is_in_test(self.comment) || body.starts_with("Regression"))
            && body.split_whitespace().count() <= MAX_WORDS_OF_ACCOUNT
            && self.answers[Question::AcceptsRemoval] < 0.5
            && !self.is_chatter()
    }

    pub fn narration(&self) -> Narration {
        let body = &self.comment.body;
        if decoration::banner_title(body).is_some() {
            Narration::Banner
        } else if self.is_doc() {
            Narration::Doc
        } else if decoration::after_step_number(body).is_some() {
            Narration::Step
        } else if self.answers[Question::Banner] >= 0.5 {
            Narration::Label
        } else {
            Narration::Code
        }
    }

    /// Supposing that it is a story, whether it is told to the reader.
    pub fn is_chatter(&self) -> bool {
        self.answers[Question::Chatter] >= 0.5
    }

    pub fn keep(&self, reason: &str) -> Verdict {
        let mut chance = self.answers[Question::AcceptsKeeping] * (1.0 - self.answers[Question::Story]);
        if self.comment.body.len() >= LONG_BYTES {
            chance = chance.min(SUREST_OF_LONG);
        }
        Verdict { confidence: Some(percent(chance)), ..verdict(Action::Keep, reason) }
    }

    pub fn remove(&self, reason: &str) -> Verdict {
        Verdict { confidence: Some(percent(self.answers[Question::AcceptsRemoval])), ..verdict(Action::Remove, reason) }
    }

    pub fn reword(&self, reason: &str) -> Verdict {
        verdict(Action::Rewrite, reason)
    }

    pub fn doubt(&self, wrong: &str) -> Verdict {
        Verdict { only_warns: true, ..self.reword(&format!("it probably {wrong}")) }
    }

    pub fn remove_narration(&self, wrong: Wrong) -> Option<Verdict> {
        let applies = self.has_words() && self.is_needless() && !self.is_story();
        Some(self.remove(&format!("it {}", applies.then(|| wrong(self))??)))
    }

    pub fn doubt_narration(&self, wrong: Wrong) -> Option<Verdict> {
        let applies = self.may_be_needless() && self.has_words() && convention::why_needed(self.comment).is_none();
        Some(self.doubt(&applies.then(|| wrong(self))??))
    }

    pub fn remove_story(&self, wrong: Wrong) -> Option<Verdict> {
        let applies = self.has_words() && self.is_needless() && self.is_story();
        Some(self.remove(&format!("it {}", applies.then(|| wrong(self))??)))
    }

    pub fn reword_story(&self, wrong: Wrong) -> Option<Verdict> {
        let wrong = self.is_story().then(|| wrong(self))??;
        Some(self.reword(&format!("it {wrong}")))
    }

    /// Drops parts of the comment, if the first of them breaks `rule`. `wrong` says how.
    pub fn trim(&self, rule: Rule, wrong: &str) -> Option<Verdict> {
        let trim = self.trim.get_or_init(|| if self.may_be_needless() { None } else { trim::trim(self) });
        let trim = trim.as_ref().filter(|trim| trim.rule == rule)?;
        Some(Verdict { rewrite: Some(trim.text.clone()), ..self.reword(&format!("{} {wrong}", quoted(&trim.dropped))) })
    }
}

fn verdict(action: Action, reason: &str) -> Verdict {
    Verdict::new(JudgeKind::Builtin, action, Some(reason.to_owned()))
}

fn percent(chance: f32) -> u8 {
    (100.0 * chance) as u8
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(&on_one_line(text), MAX_QUOTED_CHARS))
}
