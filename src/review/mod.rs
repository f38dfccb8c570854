//! Judging the comments that an edit or a branch adds.

pub mod api;
pub mod branch;
pub mod edit;
pub mod finding;
mod fix;
mod gather;
mod memory;
pub mod summary;
pub mod tool;

use crate::analysis::rewrite::{self, Verdict};
use crate::analysis::syntax::{self, Comment, Policy, Skip, Source};
use crate::judge::{self, Brief, Judge, Waiting};
use crate::system::failure::{Failure, Result};

/// `text` as it would be written if an agent sent it as a new file. Verdicts that need its author are not carried out.
pub fn judge_text(path: &str, text: &str, judge: &dyn Judge) -> Result<String> {
    let source = match Source::parse(path, text.to_owned(), &Policy::default()) {
        Err(Skip::UnknownLanguage) => return Ok(text.to_owned()),
        parsed => parsed.map_err(|skip| Failure::new(format!("{path} cannot be judged: {skip}")))?,
    };
    let mut comments = syntax::all_comments(&source);
    comments.retain(|comment| comment.protection.is_none());
    syntax::number(&mut comments);
    let ruling =
        judge::rule_on(judge, &comments.iter().collect::<Vec<&Comment>>(), Brief::default(), Waiting::WITHOUT_PROGRESS);
    let verdicts: Vec<Verdict> = ruling.verdicts.into_iter().flatten().collect();
    ruling
        .effort
        .failures
        .into_iter()
        .next()
        .map_or_else(|| Ok(rewrite::apply(&source, &comments, &verdicts).text), Err)
}
