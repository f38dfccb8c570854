//! What a review comes to: for each file its findings and fixes, and what became of each comment.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::finding::Finding;
use crate::fix::{Action, Revised, Revision};
use crate::rules::upkeep::Deleted;
use crate::rules::{Location, Rule, Verdict};
use crate::syntax::{Comment, Protection, Skip};
use crate::text::splice::Splice;

/// The exemption of a comment that we changed and its author put back. A later check lets it stand too.
pub const PUT_BACK: &str = "its author put it back";

#[derive(Default)]
pub struct Review {
    /// One for each document.
    pub files: Vec<FileReview>,
    /// What the change does to old comments, by rule.
    pub on_old_comments: Vec<Finding>,
    /// Lost reasons that join those only if a model confirms them.
    pub doubted: Vec<Finding>,
    /// Reasons that left with their code, which may yet turn up in another file.
    pub departed: Vec<Deleted>,
    /// Whether the safe fixes have passed the proof, and so may be written.
    pub is_proved: bool,
}

#[derive(Default)]
pub struct FileReview {
    pub path: String,
    pub skip: Option<Skip>,
    /// Empty where the job does not list them.
    pub comments: Vec<Judged>,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    /// The comments that would be errors but for an earlier decision.
    pub errors_let_stand: Vec<Location>,
    /// What carries out all the chosen fixes together, once they are proved.
    pub splices: Vec<Splice>,
    pub(super) fingerprint: u64,
}

#[derive(Clone)]
pub struct Judged {
    pub comment: Comment,
    /// As its judge gave it.
    pub verdict: Option<Verdict>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// An earlier version or another file holds it.
    Old,
    /// The driver left it out, for this reason.
    Exempt(&'static str),
    Protected(Protection),
    Unjudged,
    Kept(Kept),
    /// With the index of its finding in the file.
    Faulted(usize),
}

/// Why a comment that was judged stays.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Kept {
    #[error("{0}")]
    ByJudge(String),
    #[error("the user's prompt asked for this comment")]
    Dictated,
    #[error("the user asked for such comments")]
    AskedFor,
    #[error("the rule `{}` is off", .0.name())]
    RuleOff(Rule),
    #[error("the rule `{}` is not selected", .0.name())]
    NotSelected(Rule),
    #[error("it stands in for code")]
    StandsForCode,
    #[error("such comments are this file's habit")]
    Habit,
    #[error("{}", .0.reason())]
    Earlier(Decider),
}

/// Who let a comment stand on this machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decider {
    /// Kept the comment, or worded it, in an agent's session.
    Judge,
    /// Put the comment back with `undo`.
    Person,
}

#[derive(Debug, Default, Clone, Copy, serde::Serialize)]
pub struct Counts {
    pub keep: usize,
    pub remove: usize,
    pub rewrite: usize,
    pub unjudged: usize,
    #[serde(skip)]
    pub exempt: usize,
    #[serde(skip)]
    pub protected: usize,
    /// Comments that stay because the code around them does not parse.
    #[serde(skip)]
    pub unparsed: usize,
}

impl Decider {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Judge => "it was let stand on this machine when the agent wrote it",
            Self::Person => "`undo` restored it on this machine",
        }
    }
}

impl Outcome {
    /// Whether the comment was for a judge or a rule to decide on.
    pub fn was_open(&self) -> bool {
        matches!(self, Self::Unjudged | Self::Kept(_) | Self::Faulted(_))
    }
}

impl Judged {
    /// In one word, given its finding: the remedy, `keep` or `unjudged`.
    pub fn action(&self, finding: Option<&Finding>) -> String {
        match (finding, &self.outcome) {
            (Some(finding), _) => finding.remedy.to_string(),
            (None, Outcome::Unjudged) => "unjudged".to_owned(),
            (None, _) => Action::Keep.to_string(),
        }
    }

    pub fn reason(&self, finding: Option<&Finding>) -> Option<String> {
        match &self.outcome {
            Outcome::Kept(kept) => Some(kept.to_string()),
            Outcome::Exempt(reason) => Some((*reason).to_owned()),
            _ => finding.map(|finding| finding.message.clone()),
        }
    }
}

impl Counts {
    pub fn open(&self) -> usize {
        self.keep + self.remove + self.rewrite + self.unjudged
    }

    pub(super) fn count(&mut self, outcome: &Outcome, findings: &[Finding]) {
        *match outcome {
            Outcome::Old => return,
            Outcome::Exempt(_) => &mut self.exempt,
            Outcome::Protected(Protection::Unparsed) => &mut self.unparsed,
            Outcome::Protected(_) => &mut self.protected,
            Outcome::Unjudged => &mut self.unjudged,
            Outcome::Kept(_) => &mut self.keep,
            Outcome::Faulted(index) if findings[*index].action() == Action::Remove => &mut self.remove,
            Outcome::Faulted(_) => &mut self.rewrite,
        } += 1;
    }
}

pub(super) fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

impl FileReview {
    pub fn finding_on(&self, judged: &Judged) -> Option<&Finding> {
        let Outcome::Faulted(index) = judged.outcome else { return None };
        Some(&self.findings[index])
    }

    /// Whether `text` is the one that was reviewed.
    pub fn is_of(&self, text: &str) -> bool {
        self.fingerprint == fingerprint(text)
    }

    /// The lines that its splices change in `text`, which must be the one that was reviewed.
    pub fn revisions(&self, text: &str) -> Vec<Revision> {
        let revised = |finding: &Finding| Revised {
            text: finding.at.comment.clone(),
            action: finding.action(),
            reason: finding.message.clone(),
            rule: Some(finding.rule.name().to_owned()),
            rewrite: finding.wording().map(str::to_owned),
            excerpt: finding.at.excerpt.clone(),
            excerpt_line: finding.at.line + 1 - finding.at.excerpt_line,
        };
        let fixed = self.findings.iter().filter(|finding| finding.will_be_fixed());
        let comments = fixed.map(|finding| (finding.at.span.start, revised(finding))).collect();
        Revision::list(&self.path, text, &self.splices, comments)
    }
}

impl Review {
    /// Without those on old comments.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    /// Moves the findings on old comments to the end of their files' own.
    pub fn sort_all_into_files(&mut self) {
        for finding in std::mem::take(&mut self.on_old_comments) {
            match self.files.iter_mut().find(|file| file.path == finding.at.path) {
                Some(file) => file.findings.push(finding),
                None => self.on_old_comments.push(finding),
            }
        }
    }

    /// Each listed comment, with its finding if it has one.
    pub fn comments(&self) -> impl Iterator<Item = (&Judged, Option<&Finding>)> {
        self.files.iter().flat_map(|file| file.comments.iter().map(|judged| (judged, file.finding_on(judged))))
    }

    pub fn counts(&self) -> Counts {
        let sum = |count: fn(&Counts) -> usize| self.files.iter().map(|file| count(&file.counts)).sum();
        Counts {
            keep: sum(|counts| counts.keep),
            remove: sum(|counts| counts.remove),
            rewrite: sum(|counts| counts.rewrite),
            unjudged: sum(|counts| counts.unjudged),
            exempt: sum(|counts| counts.exempt),
            protected: sum(|counts| counts.protected),
            unparsed: sum(|counts| counts.unparsed),
        }
    }

    pub fn paths_with_open_comments(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| file.counts.open() > 0).map(|file| file.path.as_str())
    }

    /// The indices of the files that have splices.
    pub fn files_to_fix(&self) -> Vec<usize> {
        (0..self.files.len()).filter(|&index| !self.files[index].splices.is_empty()).collect()
    }

    pub fn splices(&self) -> Vec<&[Splice]> {
        self.files.iter().map(|file| file.splices.as_slice()).collect()
    }
}
