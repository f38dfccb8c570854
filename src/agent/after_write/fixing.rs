//! From files that the agent has written, through the engine, to fixes on disk.

use std::collections::HashMap;

use super::Written;
use crate::agent::judging::{self, Asked, Draft, Memory, Note, SessionDriver, Share, placeholders};
use crate::agent::{Answer, SessionContext};
use crate::edit::{FileChange, notebook};
use crate::engine::{self, Finding, Fixing, Job, Judging, Questions};
use crate::project::checks::ChecksOnDisk;
use crate::project::fixing;
use crate::project::log::Ending;
use crate::project::settings::Mode;
use crate::syntax::{Comment, Scope};
use crate::system::{files, paths};

/// Rejects nothing: what we cannot carry out ourselves becomes advice. `tool` is for the log.
pub fn judge_and_fix(session: &SessionContext, tool: &str, written: Vec<Written>) -> Answer {
    let draft = as_draft(&written);
    let (shares, warnings) = judging::shares(session, &draft.changes);
    shares.iter().map(|share| fix_share(session, tool, share, &draft, &written)).fold(warnings, Answer::and)
}

fn fix_share(session: &SessionContext, tool: &str, share: &Share, draft: &Draft, written: &[Written]) -> Answer {
    let (project, root) = (&*share.project, &share.project.root);
    let scope_of = |change: &FileChange| if change.may_add_comments() { Scope::NewComments } else { Scope::Unwanted };
    let documents = share.documents(session, &draft.changes, scope_of);
    let sent: HashMap<String, String> =
        written.iter().map(|file| (paths::relative(root, &file.path), comparable(&file.sent))).collect();
    let is_the_agents = |comment: &Comment| sent.get(&comment.path).is_some_and(|sent| stands_in(comment, sent));
    let mut driver = SessionDriver::new(session, project, draft, &documents);
    driver.is_the_agents = &is_the_agents;
    let (checks, may_change) = (ChecksOnDisk::new(root), project.settings.mode == Mode::Apply);
    let job = Job {
        driver: &driver,
        checks: Some(&checks),
        fixing: if may_change { Fixing::Prove } else { Fixing::Plan },
        ..Job::new(&documents, &project.settings.rules)
    };
    let mut asked = None;
    let mut ask = |questions: Questions| std::mem::take(&mut asked.insert(driver.ask(&questions.comments)).verdicts);
    let review = engine::review(&job, Judging::Ask(&mut ask));

    let mut answer = placeholders::warnings(session, root, &review);
    answer.notices.extend(judging::notice_of_marked(&review));
    let mut fixed = fixing::write(root, session.author(), &documents, &review);
    let mut note = Note::new(root);
    note.suggestions = placeholders::advice(session, root, &review);
    let is_told = |finding: &Finding| !may_change || finding.is_left_to_author();
    note.suggestions.extend(judging::suggestions(session, root, &fixed.left, is_told));
    let is_written = |index| fixed.revisions.contains_key(&index);
    if let Some(Asked { mut record, warnings, .. }) = asked {
        answer.warnings.extend(warnings.into_iter().chain(fixed.failures.iter().map(|failure| failure.cause.clone())));
        record.tool = Some(tool.to_owned());
        record.outcome = match fixed.count() {
            _ if record.error.is_some() => Ending::Unjudged,
            0 if note.suggestions.is_empty() => Ending::Passed,
            0 => Ending::Suggested,
            _ => Ending::Amended,
        };
        answer.warnings.extend(judging::log(session, project, &review, is_written, record));
    }
    Memory::settle(session, project, &review, is_written, |_| true);
    for index in review.files_to_fix() {
        note.add_revisions(draft, index, &review.files[index], fixed.revisions.remove(&index).unwrap_or_default());
    }
    if note.is_empty() { answer } else { answer.and(note.deliver(session).0) }
}

fn as_draft(written: &[Written]) -> Draft {
    let mut changes = Vec::new();
    for file in written {
        let path = file.path.to_string_lossy().into_owned();
        match files::read_source(&file.path) {
            Ok(_) if notebook::is_notebook(&path) => {}
            Ok(after) => changes.push(FileChange {
                path,
                existed: file.before.is_some(),
                before: file.before.clone().unwrap_or_default(),
                after: after.unwrap_or_default(),
                language: None,
            }),
            Err(reason) => tracing::info!("skipped {path}: {reason}"),
        }
    }
    Draft::already_written(changes)
}

/// Without what quoting and escaping add to a text, or take from it.
fn comparable(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !"\\'\"`".contains(*c)).collect()
}

/// With its markers, so that the same words in a commit message or a search do not count.
fn stands_in(comment: &Comment, sent: &str) -> bool {
    comment.text.lines().all(|line| sent.contains(&comparable(line)))
}
