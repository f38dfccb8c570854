//! The gate's stage that judges comments, before an edit or after a write, and tells the agent afterwards.

use std::sync::Arc;

use super::before_edit::{self, JudgedEdit};
use super::judging::{self, Draft, Memory, origins, upkeep};
use super::state::PendingNote;
use super::{Answer, Call, Decision, Fails, SessionContext, Stage, ToolAction, after_write, pending_note};
use crate::edit::FileChange;
use crate::project::journal;
use crate::syntax::Skip;
use crate::text::words::Wording;

#[derive(Default)]
pub struct CommentJudging {
    pending: Option<Pending>,
}

/// What to remember if the call goes ahead.
struct Pending {
    draft: Arc<Draft>,
    /// The changes whose comments are judged once they are on disk.
    deferred: Vec<FileChange>,
    /// One for each project.
    judged: Vec<JudgedEdit>,
    notes: Vec<PendingNote>,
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
        let (ToolAction::Edit(sent), Some(draft)) = (&call.tool.action, call.draft()) else { return Answer::default() };
        let corrected_quote = draft.edit != *sent;
        if !may_touch_comments(draft) && !corrected_quote && !upkeep::may_concern(session, draft) {
            return Answer::default();
        }
        let (shares, mut answer) = judging::shares(session, &draft.changes);
        let has_rival = || !shares.is_empty() && session.host.has_rival_hook(&call.tool.tool);
        let may_amend = session.host.abilities().replays_exactly && !has_rival();
        if shares.is_empty() || corrected_quote && !may_amend {
            return answer;
        }
        let (mut edit, mut deferred, mut all) = (draft.edit.clone(), Vec::new(), Vec::new());
        for share in &shares {
            // A patch may reach several repositories, and each amends what the one before has left.
            let replayed =
                (edit != draft.edit).then(|| Draft::replay(edit.clone(), draft.matchings[0], draft.files.clone()));
            let Ok(replayed) = replayed.transpose() else { break };
            let current = replayed.as_ref().unwrap_or(draft);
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
        let mut notes: Vec<PendingNote> = all.iter_mut().map(|judged| as_pending(draft, judged)).collect();
        if let Err(failure) = notes.iter_mut().try_for_each(|note| note.record(session)) {
            for (note, judged) in notes.iter_mut().zip(&mut all) {
                note.withdraw();
                note.note.revisions.clear();
                judged.amended = None;
            }
            edit = draft.edit.clone();
            answer = answer.and(session.warn_once([journal::nothing_fixed(&failure).one_line()]));
        }
        if edit != *sent {
            answer.decision = Decision::Amend(edit);
        }
        notes.retain(|note| !note.is_empty());
        self.pending = Some(Pending { draft: Arc::clone(draft), deferred, judged: all, notes });
        answer
    }

    fn commit(&mut self, session: &SessionContext, call: &Call) -> Answer {
        pending_note::withdraw_unmade(session, Some(call));
        let answer = after_write::before_call(session, call);
        let deferred = self.pending.as_ref().map_or(&[][..], |pending| &pending.deferred);
        let mut answer = answer.and(after_write::expect_edit(session, call, deferred));
        let Some(Pending { draft, judged, notes, .. }) = self.pending.take() else { return answer };
        origins::keep_what_leaves(session, &draft);
        for JudgedEdit { project, review, amended, .. } in judged {
            Memory::settle(session, &project, &review, |_| amended.is_some(), |finding| !finding.needs_author());
        }
        answer.for_agent.extend(pending_note::hold(session, call, notes));
        answer
    }

    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let answer = after_write::after_call(session, call);
        origins::keep_what_was_read(session, call);
        answer.and(pending_note::deliver(session, call))
    }

    fn between_turns(&mut self, session: &SessionContext) -> Answer {
        pending_note::withdraw_unmade(session, None);
        after_write::shelve_open_calls(session)
    }

    fn on_prompt(&mut self, session: &SessionContext, _: &str) -> Answer {
        after_write::take_untold(session)
    }
}

fn as_pending(draft: &Draft, judged: &mut JudgedEdit) -> PendingNote {
    let files = judged.review.files.iter().enumerate();
    let before = files.map(|(index, file)| (file.path.clone(), Wording::new(&draft.code_on_disk(index)))).collect();
    PendingNote::new(std::mem::take(&mut judged.note), std::mem::take(&mut judged.upkeep), before)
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
