//! Which comments of a document are open to judgement. In doubt a comment is old, since old ones are never touched.

use super::job::Job;
use super::outcome::{Judged, Outcome};
use crate::rules::rot::instructions;
use crate::syntax::origin::{self, Origin, Origins};
use crate::syntax::{self, Comment, Document, Language, Scope, Skip};

/// What left each file of the change and may have moved to another, with the driver's own texts.
pub fn shared_origins(job: &Job) -> Origins {
    let has_others = job.documents.count() > 1;
    let departed = job.documents.map_with_old_text(|_, old| {
        let is_needed = has_others || old.before.contains(char::REPLACEMENT_CHARACTER);
        is_needed.then(|| Origin { except: Some(old.path.clone()), ..Origin::lost_between(&old.before, &old.after) })
    });
    Origins::new(departed.into_iter().flatten().chain(job.driver.shared_origins()))
}

pub fn comments(job: &Job, index: usize, document: &Document, shared: &Origins) -> Result<Vec<Judged>, Skip> {
    let is_plain_text = || instructions::is_checked(&document.path) && Language::from_path(&document.path).is_none();
    let mut comments = match (document.scope, document.skip) {
        (Scope::Unwanted | Scope::OldComments | Scope::ArrivedCode, _) => return Ok(Vec::new()),
        (_, Some(skip)) => return Err(skip),
        (Scope::Citations, None) => return Ok(Vec::new()),
        (Scope::AllComments, None) if is_plain_text() => return Ok(Vec::new()),
        (Scope::AllComments, None) => syntax::all_comments(document.new_source()?).into_iter().map(open).collect(),
        (Scope::NewComments, None) => new_comments(job, index, document, shared)?,
    };
    for judged in &mut comments {
        if judged.outcome == Outcome::Old {
            left_alone(&judged.comment, "it is old: an earlier version or another file holds it");
        } else if let Some(reason) = job.driver.exemption(&judged.comment) {
            left_alone(&judged.comment, reason);
            judged.outcome = Outcome::Exempt(reason);
        } else if let Some(protection) = judged.comment.protection {
            left_alone(&judged.comment, protection);
        }
    }
    Ok(comments)
}

fn open(comment: Comment) -> Judged {
    Judged { comment, verdict: None, outcome: Outcome::Unjudged }
}

fn new_comments(job: &Job, index: usize, document: &Document, shared: &Origins) -> Result<Vec<Judged>, Skip> {
    let added = syntax::added_comments(document)?;
    if added.is_empty() {
        tracing::debug!("{} has no new comment", document.path);
        return Ok(Vec::new());
    }
    let found = origin::find_in(&[shared, &Origins::new(job.driver.origins(index, &added))], &added);
    let mut comments = Vec::new();
    for (comment, found) in added.into_iter().zip(found) {
        let is_partly_old = found.is_part() && comment.protection.is_none();
        if !found.is_whole && !is_partly_old || job.driver.is_known_to_be_new(&comment) {
            comments.push(open(comment));
        } else if found.is_whole {
            comments.push(Judged { outcome: Outcome::Old, ..open(comment) });
        } else {
            left_alone(&comment, "some of its lines are old; only the others are judged");
            comments.extend(found.new_parts(comment, document.new_source()?).into_iter().map(open));
        }
    }
    Ok(comments)
}

/// Gives the place alone, since the words may hold a secret.
pub fn left_alone(comment: &Comment, reason: impl std::fmt::Display) {
    tracing::debug!("left {}:{} alone: {reason}", comment.path, comment.line);
}
