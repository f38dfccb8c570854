//! The gate's stage that judges comments, before an edit or after a write, and tells the agent afterwards.

use super::before_edit::{self, JudgedEdit};
use super::judging::upkeep::{self, UpkeepNote};
use super::judging::{self, Draft, Memory, Note, origins};
use super::{Answer, Call, Decision, Fails, SessionContext, Stage, ToolAction, ToolCall, after_write};
use crate::edit::{Edit, FileChange};
use crate::project::journal;
use crate::syntax::Skip;
use crate::system::files::read_files;
use crate::text::words::digest;

#[derive(Default)]
pub struct CommentJudging {
    /// What to remember if the call goes ahead: the draft, the changes that wait, and each project's share.
    pending: Option<(Draft, Vec<FileChange>, Vec<JudgedEdit>)>,
}

impl Stage for CommentJudging {
    fn name(&self) -> &'static str {
        "comment judging"
    }

    fn fails(&self) -> Fails {
        Fails::Open
    }

    fn yields_to_confirmation(&self) -> bool {
        false
    }

    fn check(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let ToolAction::Edit(sent) = &call.tool.action else { return Answer::default() };
        if call.tool.is_remote {
            return Answer::default();
        }
        let Some(draft) = replay(session, sent) else { return Answer::default() };
        let corrected_quote = draft.edit != *sent;
        if !may_touch_comments(&draft) && !corrected_quote && !upkeep::may_concern(session, &draft) {
            return Answer::default();
        }
        let (shares, mut answer) = judging::shares(session, &draft.changes);
        let may_amend = shares.is_empty() || session.host.may_amend(&call.tool.tool);
        if shares.is_empty() || corrected_quote && !may_amend {
            return answer;
        }
        let (mut edit, mut deferred, mut all) = (draft.edit.clone(), Vec::new(), Vec::new());
        for share in &shares {
            // A patch may reach several repositories, and each amends what the one before has left.
            let replayed =
                (edit != draft.edit).then(|| Draft::replay(edit.clone(), draft.matchings[0], draft.files.clone()));
            let Ok(replayed) = replayed.transpose() else { break };
            let current = replayed.as_ref().unwrap_or(&draft);
            let mut judged = before_edit::judge(session, share, &call.tool.tool, current, may_amend);
            answer = answer.and(std::mem::take(&mut judged.answer));
            if answer.is_rejection() {
                return answer;
            }
            deferred.extend(current.changes.iter().filter(|change| judged.is_deferred && share.holds(change)).cloned());
            judged.note.corrected_quote = corrected_quote && all.is_empty();
            edit = judged.amended.clone().unwrap_or(edit);
            all.push(judged);
        }
        if edit != *sent {
            answer.decision = Decision::Amend(edit);
        }
        self.pending = Some((draft, deferred, all));
        answer
    }

    fn commit(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let mut answer = after_write::before_call(session, call);
        let Some((draft, deferred, all)) = self.pending.take() else { return answer };
        after_write::expect_edit(session, call, &deferred);
        origins::keep_what_leaves(session, &draft);
        let mut notes = Vec::new();
        for JudgedEdit { project, review, amended, note, upkeep, .. } in all {
            Memory::settle(session, &project, &review, |_| amended.is_some(), |finding| !finding.needs_author());
            notes.extend((!note.is_empty() || !upkeep.is_empty()).then_some((note, upkeep)));
        }
        if !notes.is_empty() && session.state.put(&note_part(session, call.tool), &notes).is_err() {
            answer.for_agent.extend(notes.into_iter().map(|(note, _)| note.checked(session, &|_| None).0));
        }
        answer
    }

    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let answer = after_write::after_call(session, call);
        origins::keep_what_was_read(session, call);
        answer.and(deliver_note(session, call))
    }

    fn on_prompt(&mut self, session: &SessionContext, _: &str) -> Answer {
        after_write::take_untold(session)
    }
}

fn deliver_note(session: &SessionContext, call: &Call) -> Answer {
    // Older versions of opencode give this hook no arguments, so an edit comes as an unknown action.
    if !matches!(call.tool.action, ToolAction::Edit(_) | ToolAction::Other) {
        return Answer::default();
    }
    let notes: Vec<(Note, UpkeepNote)> = session.state.take(&note_part(session, call.tool)).unwrap_or_default();
    let deliver = |(note, upkeep): (Note, UpkeepNote)| {
        let (root, on_old_comments) = (note.root.clone(), upkeep.deliver(session));
        let (answer, written) = note.deliver(session);
        let recorded = journal::record(&root, session.author(), &written.iter().collect::<Vec<_>>());
        answer.and(on_old_comments).and(session.warn_once(recorded.err().map(|failure| failure.one_line())))
    };
    notes.into_iter().map(deliver).fold(Answer::default(), Answer::and)
}

/// `None` when the host will refuse the call anyway.
fn replay(session: &SessionContext, sent: &Edit) -> Option<Draft> {
    let matching = session.host.matching();
    let files = read_files(sent, matching, &|path| session.absolute(path));
    let would_fail = match Draft::replay(sent.clone(), matching, files.clone()) {
        Ok(draft) => return Some(draft),
        Err(would_fail) => would_fail,
    };
    tracing::debug!("the edit does not apply as sent: {would_fail}");
    let memory = Memory::read(&session.state);
    let revisions_of = |path: &str| {
        let path = session.relative(path);
        memory.revisions.iter().filter(|revision| revision.path == path).collect()
    };
    Draft::replay(sent.requoted(matching, &revisions_of)?, matching, files).ok()
}

/// Most edits end here, before any settings are read or any file is parsed.
fn may_touch_comments(draft: &Draft) -> bool {
    for (path, text) in &draft.files {
        if let Err(reason) = text {
            tracing::info!("skipped {path}: {reason}");
        }
    }
    for change in draft.changes.iter().filter(|change| change.known_language().is_none()) {
        tracing::info!("skipped {}: {}", change.path, Skip::UnknownLanguage);
    }
    draft.changes.iter().any(|change| change.may_add_comments() || change.may_lose_comments())
}

/// Without an id from the host, a call is known by its paths, which amending does not change.
fn note_part(session: &SessionContext, tool: &ToolCall) -> String {
    let paths = match &tool.action {
        ToolAction::Edit(edit) if tool.id.is_empty() => format!("{:?}", edit.touches(session.host.matching())),
        _ => String::new(),
    };
    format!("note-{}.json", digest(&[&tool.id, &paths]))
}
