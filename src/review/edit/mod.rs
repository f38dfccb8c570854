//! Judging one edit before it is written, and telling the agent afterwards.

mod asking;
mod briefing;
pub mod draft;
mod judging;
mod marked;
mod note;
mod origins;
mod placeholders;
mod upkeep;
mod written;

pub use self::briefing::briefing;
use self::draft::Draft;
use self::judging::Judging;
use self::note::Note;
pub use self::written::{at_turn_end, take_untold, tell_agent_later};
use super::memory::Memory;
use super::{Review, skipping};
use crate::agent::{Answer, Call, Decision, Fails, SessionContext, Stage, ToolAction, ToolCall};
use crate::edit::{Edit, notebook};
use crate::project::journal;
use crate::project::settings::Mode;
use crate::syntax::Skip;
use crate::system::files::{read_files, read_source};
use crate::text::words::digest;

/// Judges the comments that an edit adds.
#[derive(Default)]
pub struct CommentJudging {
    /// What to remember if the call goes ahead.
    pending: Option<(Draft, Review, Note)>,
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
        let project = match session.project().and_then(|project| project.keep_file().map(|_| project)) {
            Ok(project) if project.settings.mode == Mode::Off => return Answer::default(),
            Ok(project) => project,
            Err(failure) => return once(session, [format!("comments are not judged: {}", failure.one_line())]),
        };
        let Judging { draft, review, mut note, mut answer, .. } =
            Judging::run(session, project, &call.tool.tool, draft);
        if answer.is_rejection() {
            return answer;
        }
        match upkeep::check(session, project, &draft) {
            Ok(warnings) => note.upkeep = warnings,
            Err(rejection) => return answer.and(Answer::reject(rejection)),
        }
        if draft.edit != *sent {
            answer.decision = Decision::Amend(draft.edit.clone());
        }
        note.corrected_quote = corrected_quote;
        self.pending = Some((draft, review, note));
        answer
    }

    fn commit(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let mut answer = written::before_call(session, call);
        let Some((draft, review, note)) = self.pending.take() else { return answer };
        if session.project().is_ok_and(|project| draft.waits_for_turn(&project.settings)) {
            written::expect_edit(session, call, &draft);
        }
        origins::keep_what_leaves(session, &draft);
        Memory::settle(session, &review, |reviewed| !reviewed.is_fixed && !reviewed.needs_author());
        if !note.is_empty() && session.state.put(&note_part(session, call.tool), &note).is_err() {
            answer.for_agent.push(note.checked(&|_| None).0);
        }
        answer
    }

    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let answer = written::after_call(session, call);
        origins::keep_what_was_read(session, call);
        answer.and(deliver_note(session, call))
    }

    fn on_prompt(&mut self, session: &SessionContext, _: &str) -> Answer {
        take_untold(session)
    }
}

fn deliver_note(session: &SessionContext, call: &Call) -> Answer {
    // Older versions of opencode give this hook no arguments, so an edit comes as an unknown action.
    if !matches!(call.tool.action, ToolAction::Edit(_) | ToolAction::Other) {
        return Answer::default();
    }
    let Some(note) = session.state.take::<Note>(&note_part(session, call.tool)) else { return Answer::default() };
    let (answer, written) = note.deliver(session);
    let recorded = journal::record(&session.root, session.author(), &written.iter().collect::<Vec<_>>());
    answer.and(once(session, recorded.err().map(|failure| failure.one_line())))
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
            skipping::skipped_file(path.clone(), *reason);
        }
    }
    for change in draft.changes.iter().filter(|change| change.known_language().is_none()) {
        skipping::skipped_file(change.path.clone(), Skip::UnknownLanguage);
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

/// What a file holds on disk. Of a notebook, that is the code of its cells.
fn code_now(session: &SessionContext, path: &str) -> Option<String> {
    Some(notebook::code_in(path, read_source(&session.root.join(path)).ok()??))
}

/// Leaves out those that the person has already heard, so that a lasting fault does not nag at every edit.
fn once(session: &SessionContext, warnings: impl IntoIterator<Item = String>) -> Answer {
    Answer {
        warnings: warnings.into_iter().filter(|warning| session.state.first_time(warning)).collect(),
        ..Answer::default()
    }
}
