//! The names and paths that a file cites, to be looked up in the repository.

use std::collections::HashSet;

use super::definition;
use super::mention::{self, Certainty, Mention};
use super::prose::{self, documented_go_name};
use crate::syntax::language::file_name;
use crate::syntax::{Comment, Source};
use crate::text::find_word;
use crate::text::words::is_among;

pub struct Citation {
    pub cited_in: CitedIn,
    pub mention: Mention,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CitedIn {
    /// By the offset at which it starts.
    Comment(usize),
    /// A line of a README or an instruction file, counting from 1.
    Line(usize),
}

/// A citation that the repository does not hold.
pub struct DeadCitation {
    pub cited_in: CitedIn,
    pub mention: Mention,
    pub removal: Option<Removal>,
    /// The only file with the cited name, in another folder.
    pub namesake: Option<String>,
    /// Where the file is there but the cited line is not, how many lines it has.
    pub file_lines: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Removal {
    /// Since the audit's base, committed or not.
    Change,
    Commit(String),
}

impl DeadCitation {
    /// In parentheses after a space. Empty where history does not tell.
    pub fn how_removed(&self) -> String {
        match &self.removal {
            Some(Removal::Change) => " (the current changes removed it)".to_owned(),
            Some(Removal::Commit(id)) => format!(" (commit {id} removed it)"),
            None => String::new(),
        }
    }
}

/// Without the names that the file's own code holds.
pub fn in_comments<'a>(source: &Source, comments: impl Iterator<Item = &'a Comment>) -> Vec<Citation> {
    let mut citations = Vec::new();
    for comment in comments.filter(|comment| comment.is_prose()) {
        let mut mentions: Vec<Mention> =
            prose::sentences(&comment.body).iter().flat_map(|sentence| mention::in_sentence(sentence)).collect();
        let (has_link, has_owner) = (comment.body.contains("://"), mention::names_an_owner(&comment.body));
        for mention in &mut mentions {
            if mention.claim == Certainty::Faint && (has_link || has_owner) {
                mention.weaken(Certainty::Foreign);
            } else if has_link {
                mention.weaken(Certainty::Faint);
            }
        }
        let body = &comment.body;
        let is_own_example = |name: &str| find_word(body, name).any(|at| definition::defines(body, at, name));
        mentions.retain(|mention| !mention.name().is_some_and(is_own_example));
        mentions.splice(..0, documented_go_name(comment).and_then(|_| mention::opening(&comment.body)));
        let cite = |mention| Citation { cited_in: CitedIn::Comment(comment.span.start), mention };
        citations.extend(mentions.into_iter().map(cite));
    }
    if !citations.is_empty() && !is_documentation(&source.path) {
        let code = source.code_in(0..source.text.len());
        let own: HashSet<&str> = prose::words(&code).collect();
        citations.retain(|citation| citation.mention.name().is_none_or(|name| !own.contains(name)));
    }
    citations
}

pub fn is_documentation(path: &str) -> bool {
    let name = file_name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    is_among(extension, "md mdx mdc markdown rst adoc rdoc patch diff cursorrules")
        || is_among(extension, "txt") && !is_among(stem, "CMakeLists requirements")
        || extension.is_empty() && is_among(stem, "readme changelog changes news history")
}
