//! Judging one edit before it is written, and telling the agent afterwards.

pub mod draft;
mod judging;
mod note;
mod seen;

use std::path::PathBuf;

use self::draft::Draft;
use self::note::Note;
use super::memory::Memory;
use crate::analysis::edit::notebook::Notebook;
use crate::analysis::edit::{Edit, FileChange};
use crate::analysis::shell::Access;
use crate::analysis::syntax::{Language, skip};
use crate::analysis::text::words::digest;
use crate::session::{Answer, Call, Decision, Fails, SessionContext, Stage, ToolAction, ToolCall};
use crate::system::files::read_files;
use crate::system::project::Project;
use crate::system::settings::Mode;
use crate::system::{files, journal};

/// More than this from one command is a search, not a reading of code that may move.
const MOST_READS_NOTED: usize = 20;

/// Judges the comments that an edit adds.
pub struct CommentJudging;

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
        before(session, call)
    }

    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        after(session, call)
    }
}

fn before(session: &SessionContext, call: &Call) -> Answer {
    let ToolAction::Edit(sent) = &call.tool.action else { return Answer::default() };
    let Some(mut draft) = draft_of(session, sent).filter(|_| !call.tool.is_remote) else { return Answer::default() };
    for (path, reason) in draft.files.iter().filter_map(|(path, text)| Some((path, text.as_ref().err()?))) {
        tracing::info!("skipped {path}: {reason}");
    }
    let touched: Vec<(bool, bool)> = draft.changes.iter().map(FileChange::may_touch_comments).collect();
    if draft.edit == *sent && touched.iter().all(|touches| *touches == (false, false)) {
        return Answer::default();
    }
    let project = match session.project() {
        Ok(project) if project.settings.mode == Mode::Off => return Answer::default(),
        Ok(project) => project,
        Err(failure) => return once(session, [format!("comments are not judged: {}", failure.one_line())]),
    };
    let mut note = Note { corrected_quote: draft.edit != *sent, ..Note::default() };
    find_comments(session, project, &mut draft);
    for (change, _) in draft
        .changes
        .iter()
        .zip(touched)
        .filter(|(change, (loses, _))| *loses && change.language.is_none() && skip::by_name(&change.path).is_none())
    {
        seen::note(&session.state, &session.absolute(&change.path), Some(&change.before));
    }
    let (edit, mut answer) = judging::judge(session, project, call.tool, draft, &mut note);
    if answer.is_rejection() {
        return answer;
    }
    if edit != *sent {
        answer.decision = Decision::Amend(edit);
    }
    if !note.is_empty() && session.state.put(&note_part(session, call.tool), &note).is_err() {
        answer.for_agent.push(note.checked(&|_| None).0);
    }
    answer
}

fn after(session: &SessionContext, call: &Call) -> Answer {
    let is_code = |path: &PathBuf| {
        let path = path.to_string_lossy();
        skip::by_name(&path).is_none()
            && (Language::of_path(&path).is_some()
                || path.ends_with(".ipynb")
                || !crate::analysis::syntax::language::file_name(&path).contains('.'))
    };
    for effect in call
        .effects()
        .iter()
        .filter(|effect| !effect.glob && is_code(&effect.path) && effect.path.is_file())
        .take(MOST_READS_NOTED)
    {
        let text = (effect.access == Access::Read).then(|| files::read_source(&effect.path).ok()).flatten().flatten();
        seen::note(&session.state, &effect.path, text.as_deref());
    }
    // Older versions of opencode give this hook no arguments, so an edit comes as an unknown action.
    let is_edit = matches!(call.tool.action, ToolAction::Edit(_) | ToolAction::Other);
    let Some(note) = is_edit.then(|| session.state.take::<Note>(&note_part(session, call.tool))).flatten() else {
        return Answer::default();
    };
    let read = |path: &str| {
        let text = files::read_source(&session.root.join(path)).ok()??;
        Some(Notebook::parse(&text).filter(|_| path.ends_with(".ipynb")).map_or(text, |notebook| notebook.code()))
    };
    let (for_agent, written) = note.checked(&read);
    let journalled = journal::record(&session.root, session.host.name(), &written);
    let notices = note::tally(&written).into_iter().collect();
    if !written.is_empty() {
        let _ = Memory::update(&session.state, |memory| {
            written.into_iter().for_each(|revision| memory.note_revision(revision))
        });
    }
    Answer { for_agent: vec![for_agent], notices, ..Answer::default() }
        .and(once(session, journalled.err().map(|failure| failure.one_line())))
}

/// `None` when the host will refuse the call anyway.
fn draft_of(session: &SessionContext, sent: &Edit) -> Option<Draft> {
    let matching = session.host.matching();
    let files = read_files(sent, matching, &|path| session.absolute(path));
    Draft::replay(sent.clone(), matching, files.clone()).ok().or_else(|| {
        let memory = Memory::read(&session.state);
        let revisions_of = |path: &str| {
            let path = session.relative(path);
            memory.revisions.iter().filter(|revision| revision.path == path).collect()
        };
        Draft::replay(sent.requoted(matching, &revisions_of)?, matching, files).ok()
    })
}

fn find_comments(session: &SessionContext, project: &Project, draft: &mut Draft) {
    draft.find_comments(&|change| {
        let path = session.relative(&change.path);
        let real = crate::system::paths::real(&session.absolute(&change.path));
        let skipped = project.skip(&path, change.existed, false).or_else(|| skip::by_name(&real.to_string_lossy()));
        let parsed = skipped.map_or_else(|| project.parse_as(change.language, &path, change.after.clone()), Err);
        parsed.inspect_err(|reason| tracing::info!("skipped {path}: {reason}"))
    });
    if draft.open_comments().next().is_some() {
        let own = draft.files.iter().filter_map(|(path, text)| Some((session.absolute(path), text.clone().ok()??)));
        let known = seen::comments_like(&session.state, draft.open_comments(), own.collect());
        draft.leave_out(known);
    }
}

/// Without an id from the matching, a call is known by its paths, which amending does not change.
fn note_part(session: &SessionContext, tool: &ToolCall) -> String {
    let paths = match &tool.action {
        ToolAction::Edit(edit) if tool.id.is_empty() => format!("{:?}", edit.touches(session.host.matching())),
        _ => String::new(),
    };
    format!("note-{}.json", digest(&[&tool.id, &paths]))
}

/// Warnings that the person hears once in a session.
fn once(session: &SessionContext, warnings: impl IntoIterator<Item = String>) -> Answer {
    Answer {
        warnings: warnings.into_iter().filter(|warning| session.state.first_time(warning)).collect(),
        ..Answer::default()
    }
}
