//! Keeping old comments, and keeping them true: the rules `lost-reason` and `stale`.

mod lost;

use std::collections::HashSet;

use serde::Serialize;

use super::comments::map_files;
use super::finding::Finding;
use super::skipping::FilePolicy;
use super::{Change, Review};
use crate::fix::{Revision, Rule, Severity};
use crate::project::settings::RuleScopes;
use crate::rules::upkeep::stale::{Stale, Suspects};
use crate::rules::upkeep::{Deleted, EditedText};
use crate::syntax::Language;
use crate::text::words::on_one_line;
use crate::text::{clip, counted, find_word};

const MOST_QUOTED_CHARS: usize = 600;

#[derive(Default)]
pub struct Upkeep {
    pub lost: Vec<LostReason>,
    pub stale: Vec<StaleComment>,
    /// Reasons that left with their code, which may yet turn up in another file.
    pub departed: Vec<Deleted>,
}

/// Its path and line are those of the code that stays.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LostReason {
    path: String,
    line: usize,
    pub text: String,
    /// The file that held the comment.
    from: String,
    rule: Rule,
    pub severity: Severity,
    #[serde(skip)]
    pub restoration: Revision,
    #[serde(skip)]
    code: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StaleComment {
    pub path: String,
    pub line: usize,
    end_line: usize,
    pub text: String,
    /// As the comment gives it.
    value: String,
    pub reason: String,
    rule: Rule,
    pub severity: Severity,
    #[serde(skip)]
    finding: Finding,
}

/// The changes of one edit or branch, read without a parser.
pub struct Survey<'a> {
    changes: Vec<&'a Change>,
    texts: Vec<EditedText<'a>>,
}

impl<'a> Survey<'a> {
    pub fn new(changes: &'a [Change]) -> Self {
        let mut survey = Self { changes: Vec::new(), texts: Vec::new() };
        for change in changes.iter().filter(|change| change.skip.is_none() && change.before != change.after) {
            let text = if change.after.is_empty() { &change.before } else { &change.after };
            if let Some(language) = change.language.or_else(|| Language::detect(&change.path, text)) {
                survey.changes.push(change);
                survey.texts.push(EditedText::new(&change.path, language, &change.before, &change.after));
            }
        }
        survey
    }

    /// The reasons of `departed` are those that earlier changes took away with their code.
    pub fn upkeep(&self, policy: &dyn FilePolicy, rules: &RuleScopes, departed: Vec<Deleted>) -> Upkeep {
        let mut upkeep = self.lost_reasons(policy, rules, departed);
        let stale_with_severity = |index, text: &EditedText| match rules.for_path(text.path).severity(Rule::Stale) {
            Severity::Off => Vec::new(),
            severity => {
                self.stale_in(index, policy).into_iter().map(|stale| StaleComment::new(stale, severity)).collect()
            }
        };
        upkeep.stale = map_files(&self.texts, stale_with_severity).into_iter().flatten().collect();
        upkeep
    }

    fn stale_in(&self, index: usize, policy: &dyn FilePolicy) -> Vec<Stale> {
        let text = &self.texts[index];
        let Some(suspects) = Suspects::find(text).filter(|_| self.changes[index].is_wanted) else { return Vec::new() };
        let Ok(source) = policy.read(Some(text.language), text.path, text.after.to_owned()) else { return Vec::new() };
        let is_in_code = |name: &str| {
            let mut lines = self.texts.iter().filter(|text| text.after.contains(name)).flat_map(EditedText::new_lines);
            lines.any(|line| find_word(line.code, name).next().is_some())
        };
        suspects.confirm(&source, &is_in_code)
    }

    /// The comment on each added line, whichever file holds it.
    fn added_comments(&self) -> HashSet<&'a str> {
        let in_text = |_, text: &EditedText<'a>| -> Vec<&'a str> {
            text.added_lines().map(|line| text.new_lines()[line].comment).collect()
        };
        map_files(&self.texts, in_text).into_iter().flatten().collect()
    }
}

impl Upkeep {
    /// At their lines after the fixes of `review`.
    pub fn findings(&self, review: &Review) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.lost.iter().map(LostReason::finding).collect();
        findings.extend(self.stale.iter().map(|stale| stale.finding.clone()));
        for finding in &mut findings {
            if let Some(file) = review.files.iter().find(|file| file.path == finding.path) {
                finding.move_below(&file.revisions);
            }
        }
        findings
    }

    pub fn summary(&self) -> Option<String> {
        if self.lost.is_empty() && self.stale.is_empty() {
            return None;
        }
        Some(format!("Old comments: {} lost, {} stale.", counted(self.lost.len(), "reason"), self.stale.len()))
    }
}

impl LostReason {
    fn finding(&self) -> Finding {
        let from = if self.from == self.path { String::new() } else { format!(" when it left {}", self.from) };
        Finding {
            path: self.path.clone(),
            line: self.line,
            end_line: self.line,
            action: "restore",
            reason: format!("this code lost its comment{from}: {}", clip(&on_one_line(&self.text), MOST_QUOTED_CHARS)),
            help: Some("put it back, unless it no longer holds".to_owned()),
            rule: Some(self.rule),
            severity: self.severity,
            excerpt: self.code.clone(),
            excerpt_line: self.line,
        }
    }
}

impl StaleComment {
    fn new(Stale { comment, value, reason }: Stale, severity: Severity) -> Self {
        let help =
            format!("bring it up to date, or undo the change: {}", clip(comment.first_line(), MOST_QUOTED_CHARS));
        let finding = Finding::on(&comment, "update", &reason, Some(help)).under(Some(Rule::Stale), Some(severity));
        let (path, line, end_line, text) = (comment.path, comment.line, comment.end_line, comment.text);
        Self { path, line, end_line, text, value, reason, rule: Rule::Stale, severity, finding }
    }
}
