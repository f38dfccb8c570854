//! From files that the agent has written, through the pipeline, to fixes on disk.

use std::collections::HashMap;

use super::Written;
use crate::agent::{Answer, SessionContext};
use crate::edit::{FileChange, notebook};
use crate::project::Project;
use crate::project::log::Ending;
use crate::project::settings::Mode;
use crate::review::edit::draft::Draft;
use crate::review::edit::note::{self, Note};
use crate::review::edit::{asking, marked, origins, placeholders};
use crate::review::memory::Memory;
use crate::review::{Review, ReviewedComment, skipping};
use crate::syntax::Comment;
use crate::system::files;

/// Rejects nothing: what we cannot carry out ourselves becomes advice. `tool` is for the log.
pub fn judge_and_fix(session: &SessionContext, tool: &str, written: Vec<Written>) -> Answer {
    if written.is_empty() {
        return Answer::default();
    }
    let Ok(project) = session.project() else { return Answer::default() };
    let draft = as_draft(&written);
    let mut review = agents_new_comments(session, project, &draft, &written);
    if review.comments().next().is_none() || project.settings.mode == Mode::Off {
        return Answer::default();
    }
    let mut answer = placeholders::answer(session, project, &review, false);
    answer.notices.extend(marked::notice(&review));
    let mut note = Note::default();
    note.suggestions = placeholders::advice(project, &review);
    let memory = Memory::read(&session.state);
    memory.leave_out_decided(&mut review, project);
    if review.comments().next().is_some() {
        let mut asked = asking::ask(session, project, &memory, &mut review);
        answer.warnings.append(&mut asked.warnings);
        review.weigh(project);
        if project.settings.mode == Mode::Apply {
            let fixed = review.write_fixes(project, session.author());
            answer.warnings.extend(fixed.failures.into_iter().map(|failure| failure.cause));
        }
        let is_advice = |reviewed: &ReviewedComment| {
            project.settings.mode == Mode::Suggest || reviewed.needs_author() || reviewed.caution().is_some()
        };
        note.suggestions.extend(note::suggestions(&review, is_advice));
        note.add_revisions(&review, &draft);
        asked.record.outcome = match review.comments().any(|reviewed| reviewed.is_fixed) {
            _ if asked.record.error.is_some() => Ending::Unjudged,
            true => Ending::Amended,
            false if note.suggestions.is_empty() => Ending::Passed,
            false => Ending::Suggested,
        };
        answer.warnings.extend(asking::log(session, project, &review, tool, asked.record));
        Memory::settle(session, &review, |reviewed| !reviewed.is_fixed);
    }
    if note.is_empty() {
        return answer;
    }
    answer.and(note.deliver(session).0)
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
            Err(reason) => drop(skipping::skipped_file(path, reason)),
        }
    }
    Draft::already_written(changes)
}

fn agents_new_comments(session: &SessionContext, project: &Project, draft: &Draft, written: &[Written]) -> Review {
    let mut review = origins::new_comments(session, project, draft);
    let sent_for = |file: &Written| (session.relative(&file.path.to_string_lossy()), comparable(&file.sent));
    let sent: HashMap<String, String> = written.iter().map(sent_for).collect();
    review.drop_where(|comment| {
        let is_the_agents = sent.get(&comment.path).is_some_and(|sent| stands_in(comment, sent));
        (!is_the_agents).then_some("its words are not in what the agent sent")
    });
    review
}

/// Without what quoting and escaping add to a text, or take from it.
fn comparable(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !"\\'\"`".contains(*c)).collect()
}

/// With its markers, so that the same words in a commit message or a search do not count.
fn stands_in(comment: &Comment, sent: &str) -> bool {
    comment.text.lines().all(|line| sent.contains(&comparable(line)))
}
