//! Fixes that a person chooses one by one, in place of those that the review chose.

use std::collections::BTreeMap;

use super::finding::{Finding, Fix, Safety};
use super::outcome::FileReview;
use super::safety::Sets;
use crate::fix::{self, Refusal, Step};
use crate::rules::{Detail, JudgeKind, Remedy};
use crate::syntax::{Comment, Source, all_comments};
use crate::text::splice::Splice;

/// The file's review must list its comments, and have been made of `source`.
pub struct Picks<'a> {
    source: &'a Source,
    file: &'a FileReview,
    /// By the offset of each comment.
    picked: BTreeMap<usize, Picked>,
    splices: Vec<Splice>,
}

#[derive(Clone)]
struct Picked {
    finding: usize,
    step: Step,
    wording: Option<String>,
}

impl<'a> Picks<'a> {
    pub fn new(source: &'a Source, file: &'a FileReview) -> Self {
        Self { source, file, picked: BTreeMap::new(), splices: Vec::new() }
    }

    /// The indices of the findings in the order of the file, with the removals of one set together.
    pub fn choices(&self) -> Vec<Vec<usize>> {
        let findings = &self.file.findings;
        let mut choices: Vec<Vec<usize>> = (0..findings.len()).map(|index| vec![index]).collect();
        let removals = (0..findings.len()).filter(|&index| findings[index].remedy == Remedy::Remove);
        let by_token: BTreeMap<usize, usize> =
            removals.filter_map(|index| Some((self.comment_of(index)?.tokens.start, index))).collect();
        for set in Sets::in_file(self.source).bound_among(|token| by_token.contains_key(&token)) {
            let members = Vec::from_iter(set.iter().map(|token| by_token[token]));
            let joined = choices.extract_if(.., |choice| choice.iter().any(|index| members.contains(index)));
            let joined = joined.flatten().collect();
            choices.push(joined);
        }
        choices.iter_mut().for_each(|choice| choice.sort_by_key(|&index| findings[index].at.span.start));
        choices.sort_by_key(|choice| findings[choice[0]].at.span.start);
        choices
    }

    /// `None` where the comment is gone, or the finding is on prose.
    pub fn comment_of(&self, finding: usize) -> Option<Comment> {
        let at = &self.file.findings[finding].at;
        let is_it = |comment: &Comment| comment.span.start == at.span.start && comment.text == at.comment;
        let listed = self.file.comments.iter().map(|judged| &judged.comment).find(|comment| is_it(comment));
        let comment = listed.cloned().or_else(|| all_comments(self.source).into_iter().find(is_it))?;
        // A person may change old words too.
        Some(Comment { earlier: None, ..comment })
    }

    /// Takes what each of these findings proposes, or none of it.
    pub fn accept(&mut self, findings: &[usize]) -> Result<(), Refusal> {
        let proposal = |&index: &usize| match &self.file.findings[index] {
            finding if finding.remedy == Remedy::Remove => self.plan(index, None),
            finding => self.plan(index, Some(finding.wording().ok_or(Refusal::NoText)?)),
        };
        self.add(findings.iter().map(proposal).collect::<Result<_, _>>()?)
    }

    /// Without any words, the comment is removed.
    pub fn reword(&mut self, finding: usize, words: &str) -> Result<(), Refusal> {
        self.add(vec![self.plan(finding, Some(words).filter(|words| !words.is_empty()))?])
    }

    pub fn splices(&self) -> &[Splice] {
        &self.splices
    }

    /// The file's review with these fixes as its chosen ones, and without the `dropped` findings.
    pub fn into_review(self, dropped: &[usize]) -> FileReview {
        let mut findings = self.file.findings.clone();
        findings.iter_mut().flat_map(|finding| &mut finding.fix).for_each(|fix| fix.is_chosen = false);
        for Picked { finding, step, wording } in self.picked.into_values() {
            let finding = &mut findings[finding];
            finding.remedy = if wording.is_some() { Remedy::Rewrite } else { Remedy::Remove };
            finding.detail = Detail::Judged { by: JudgeKind::Caller, wording, flaw: None, only_warns: false };
            finding.fix = Some(Fix { edits: step.edits(self.source), safety: Safety::Safe, is_chosen: true, step });
        }
        let left = findings.into_iter().enumerate().filter(|(index, _)| !dropped.contains(index));
        let mut findings: Vec<Finding> = left.map(|(_, finding)| finding).collect();
        findings.sort_by_key(|finding| finding.at.span.start);
        let FileReview { path, counts, fingerprint, .. } = self.file;
        let (path, counts, fingerprint, splices) = (path.clone(), *counts, *fingerprint, self.splices);
        FileReview { path, counts, findings, splices, fingerprint, ..FileReview::default() }
    }

    fn plan(&self, finding: usize, wording: Option<&str>) -> Result<Option<Picked>, Refusal> {
        let comment = self.comment_of(finding).ok_or(Refusal::NoText)?;
        let step = match wording {
            Some(_) => Step::rewrite(self.source, &comment, wording)?,
            None => Some(Step::removal(self.source, &comment)?),
        };
        Ok(step.map(|step| Picked { finding, step, wording: wording.map(str::to_owned) }))
    }

    fn add(&mut self, new: Vec<Option<Picked>>) -> Result<(), Refusal> {
        let mut picked = self.picked.clone();
        picked.extend(new.into_iter().flatten().map(|one| (self.file.findings[one.finding].at.span.start, one)));
        let proved = fix::prove(self.source, &Vec::from_iter(picked.values().map(|one| &one.step)));
        if let Some(refusal) = proved.refusals.into_iter().flatten().next() {
            return Err(refusal);
        }
        (self.picked, self.splices) = (picked, proved.splices);
        Ok(())
    }
}

/// What `--fix --unsafe-fixes` would write into a file, whichever fixes its review chose.
pub fn splices_of_all_fixes(source: &Source, file: &FileReview) -> Vec<Splice> {
    let taken = file.findings.iter().filter(|finding| finding.is_fixable_on_request());
    fix::prove(source, &Vec::from_iter(taken.filter_map(|finding| Some(&finding.fix.as_ref()?.step)))).splices
}
