//! Names and paths that a comment or document cites and the repository no longer holds.

mod citation;
pub mod document;
mod history;
mod names;
mod paths;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use self::citation::Citation;
use self::citation::Site;
use self::history::{History, Removal};
use super::assessment::{Advice, Assessment, Check};
use super::inventory::Inventory;
use super::scope::Reach;
use crate::fix::Severity;
use crate::review::ReviewedFile;
use crate::review::finding::Finding;
use crate::rules::rot::mention::{self, Claim, Mention, Target};
use crate::rules::rot::prose::{self, documented_go_name};
use crate::rules::rot::{definition, is_prose};
use crate::syntax::{Comment, Source};
use crate::text::{clip, find_word};

/// The larger a project, the more of other people's code its comments name.
const MOST_FILES_OF_SMALL_PROJECT: usize = 60;
const MOST_EXCERPT_CHARS: usize = 300;

/// Without the names that the file's own code holds.
pub fn in_comments(source: &Source, comments: &[Comment]) -> Vec<Citation> {
    let mut citations = Vec::new();
    for (index, comment) in comments.iter().enumerate().filter(|(_, comment)| is_prose(comment)) {
        let mut mentions: Vec<Mention> =
            prose::sentences(&comment.body).iter().flat_map(|sentence| mention::in_sentence(sentence)).collect();
        let (has_link, has_owner) = (comment.body.contains("://"), mention::names_an_owner(&comment.body));
        for mention in &mut mentions {
            if mention.claim == Claim::Faint && (has_link || has_owner) {
                mention.weaken(Claim::Foreign);
            } else if has_link {
                mention.weaken(Claim::Faint);
            }
        }
        let body = &comment.body;
        let is_own_example = |name: &str| find_word(body, name).any(|at| definition::defines(body, at, name));
        mentions.retain(|mention| !mention.name().is_some_and(is_own_example));
        mentions.splice(..0, documented_go_name(comment).and_then(|_| mention::opening(&comment.body)));
        let cite = |mention| Citation { site: Site::Comment(index), reach: Reach::Whole, mention };
        citations.extend(mentions.into_iter().map(cite));
    }
    if !citations.is_empty() && !names::is_documentation(&source.path) {
        let code = source.code_in(0..source.text.len());
        let own: HashSet<&str> = prose::words(&code).collect();
        citations.retain(|citation| citation.mention.name().is_none_or(|name| !own.contains(name)));
    }
    citations
}

/// Marks the comments whose citations are gone, and gives the findings in documents.
pub(super) fn check(
    inventory: &Inventory,
    base: Option<&str>,
    mut citations: Vec<(usize, Citation)>,
    files: &[ReviewedFile],
    assessments: &mut HashMap<String, Assessment>,
    warnings: &mut Vec<String>,
) -> Vec<(Finding, Assessment)> {
    citations.retain_mut(|(file, citation)| match &citation.mention.target {
        Target::Symbol { .. } => true,
        Target::Path { .. } => paths::is_missing(inventory, &files[*file].path, &mut citation.mention),
    });
    names::drop_those_in_code(inventory, &mut citations);
    let history = History::read(inventory, base, &citations, warnings);
    let trusts_wording = |mention: &Mention| {
        let is_call_or_path = mention.written.ends_with("()") || mention.name().is_none();
        inventory.files.len() <= MOST_FILES_OF_SMALL_PROJECT || history.is_young && is_call_or_path
    };
    let mut gone: BTreeMap<(usize, Site), Assessment> = BTreeMap::new();
    let mut seen = HashSet::new();
    for (file, Citation { site, reach, mention }) in &citations {
        let removal = history.removal(&files[*file].path, mention);
        let is_gone = match (reach, removal) {
            (Reach::WhatTheChangeRemoved, _) => removal == Some(&Removal::Change),
            (Reach::Whole, Some(_)) => true,
            (Reach::Whole, None) => {
                mention.claim == Claim::Certain || mention.claim == Claim::Plain && trusts_wording(mention)
            }
        };
        if is_gone && seen.insert((*file, *site, mention.key())) {
            let found = assess(inventory, mention, removal);
            let merged = gone.remove(&(*file, *site)).into_iter().chain([found]).reduce(Assessment::and);
            gone.extend(merged.map(|merged| ((*file, *site), merged)));
        }
    }
    let mut passages = Vec::new();
    for ((file, site), found) in gone {
        match site {
            Site::Line(line) => passages.push((on_line(&files[file], line, &found), found)),
            Site::Comment(index) => {
                let id = &files[file].comments[index].comment.id;
                let merged = match assessments.remove(id) {
                    Some(rot) => rot.and(found),
                    None => found,
                };
                assessments.insert(id.clone(), merged);
            }
        }
    }
    passages
}

fn assess(inventory: &Inventory, mention: &Mention, removal: Option<&Removal>) -> Assessment {
    let (check, mut reason) = match &mention.target {
        Target::Symbol { .. } => (Check::Symbol, format!("`{}` is nowhere in the repository's code", mention.written)),
        Target::Path { .. } => (Check::Path, format!("`{}` is not in the repository", mention.written)),
    };
    match removal {
        Some(Removal::Change) => reason.push_str(" (the current changes removed it)"),
        Some(Removal::Commit(id)) => reason.push_str(&format!(" (commit {id} removed it)")),
        None => {}
    }
    if let (Check::Path, [namesake]) = (check, inventory.named(mention.key())) {
        reason.push_str(&format!("; a namesake is at {namesake}"));
    }
    Assessment::new(Advice::Update, check, reason)
}

fn on_line(file: &ReviewedFile, line: usize, assessment: &Assessment) -> Finding {
    let text = crate::text::without_bom(&file.text).lines().nth(line - 1).unwrap_or_default();
    Finding {
        rule: None,
        severity: Severity::Error,
        path: file.path.clone(),
        line,
        end_line: line,
        action: assessment.action.name(),
        reason: assessment.reason.clone(),
        help: Some(assessment.help(None)),
        excerpt: clip(text, MOST_EXCERPT_CHARS),
        excerpt_line: line,
    }
}
