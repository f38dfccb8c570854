//! What the model makes of one comment.

use super::features::{Feature, features};
use super::weights::{Answers, Question, Weights};
use super::{Standard, convention, decoration};
use crate::fix::Rule;
use crate::syntax::{Comment, Kind};
use crate::text::clip;
use crate::text::words::on_one_line;

const MOST_QUOTED_CHARS: usize = 60;

pub struct Reading<'a> {
    pub comment: &'a Comment,
    pub standard: &'a Standard,
    pub answers: Answers,
    weights: Weights<'a>,
    features: Vec<Feature>,
}

/// A rule, and how the comment breaks it, in words that follow "it".
pub struct Fault {
    pub rule: Rule,
    pub words: String,
}

impl<'a> Reading<'a> {
    pub fn new(weights: Weights<'a>, comment: &'a Comment, standard: &'a Standard) -> Self {
        let features = features(&comment.body, comment);
        Self { comment, standard, answers: weights.answer(&features), weights, features }
    }

    /// As if `text` were the whole comment.
    pub fn answers_on(&self, text: &str) -> Answers {
        self.weights.answer(&features(text.trim(), self.comment))
    }

    pub fn is_doc(&self) -> bool {
        self.comment.kind == Kind::Doc || convention::documents_by_name(self.comment)
    }

    /// Its fault, supposing that it says nothing that the code does not.
    pub fn as_narration(&self) -> Fault {
        let body = &self.comment.body;
        let (rule, words) = if decoration::banner_title(body).is_some() {
            (Rule::Banner, "is a banner")
        } else if self.is_doc() {
            (Rule::DocRestatement, "only respells the signature")
        } else if decoration::after_step_number(body).is_some() {
            (Rule::Banner, "numbers a step that the code shows")
        } else if self.answers[Question::Banner] >= 0.5 {
            (Rule::Banner, "only labels a part of the file")
        } else {
            (Rule::Restatement, "only says what the code beside it says")
        };
        Fault { rule, words: words.to_owned() }
    }

    /// Its fault, supposing that it is a story. It quotes the words that weighed most.
    pub fn as_story(&self) -> Fault {
        let sign = &self.comment.body[self.weights.strongest_sign(&self.features, Question::Story)];
        let sign = quoted(sign.trim_matches(|c: char| !c.is_alphanumeric()));
        if self.answers[Question::Chatter] >= 0.5 {
            Fault { rule: Rule::Chatter, words: format!("talks to the reader ({sign})") }
        } else {
            Fault { rule: Rule::History, words: format!("tells of the change ({sign})") }
        }
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(&on_one_line(text), MOST_QUOTED_CHARS))
}
