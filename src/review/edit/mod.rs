//! Judging one edit before it is written, and telling the agent afterwards.

pub mod draft;
mod judging;
mod note;
mod seen;

use std::path::PathBuf;

use self::draft::Draft;
use self::note::Note;
use super::memory::Memory;
use crate::edit::notebook::Notebook;
use crate::edit::{Action, Edit, FileChange, ToolCall};
use crate::host::{Answer, Call, Decision, Situation};
use crate::shell::Access;
use crate::store::files::read_files;
use crate::store::project::Project;
use crate::store::settings::Mode;
use crate::store::{files, journal};
use crate::syntax::{Language, skip};
use crate::text::words::digest;

/// More than this from one command is a search, not a reading of code that may move.
const MOST_READS_NOTED: usize = 20;

pub fn before(situation: &Situation, call: &Call) -> Answer {
    let Action::Edit(sent) = &call.tool.action else { return Answer::default() };
    let Some(mut draft) = draft_of(situation, sent).filter(|_| !call.tool.is_remote) else { return Answer::default() };
    for (path, reason) in draft.files.iter().filter_map(|(path, text)| Some((path, text.as_ref().err()?))) {
        tracing::info!("skipped {path}: {reason}");
    }
    let touched: Vec<(bool, bool)> = draft.changes.iter().map(FileChange::may_touch_comments).collect();
    if draft.edit == *sent && touched.iter().all(|touches| *touches == (false, false)) {
        return Answer::default();
    }
    let project = match situation.project() {
        Ok(project) if project.settings.mode == Mode::Off => return Answer::default(),
        Ok(project) => project,
        Err(failure) => return once(situation, [format!("comments are not judged: {}", failure.one_line())]),
    };
    let mut note = Note { mended_quote: draft.edit != *sent, ..Note::default() };
    find_comments(situation, project, &mut draft);
    for (change, _) in draft
        .changes
        .iter()
        .zip(touched)
        .filter(|(change, (loses, _))| *loses && change.language.is_none() && skip::by_name(&change.path).is_none())
    {
        seen::note(&situation.session, &situation.absolute(&change.path), Some(&change.before));
    }
    let (edit, mut answer) = judging::judge(situation, project, call.tool, draft, &mut note);
    if answer.is_rejection() {
        return answer;
    }
    if edit != *sent {
        answer.decision = Decision::Amend { input: call.tool.input_for(situation.host.kind(), &edit) };
    }
    if !note.is_empty() && situation.session.put(&note_part(situation, call.tool), &note).is_err() {
        answer.for_agent.push(note.checked(&|_| None).0);
    }
    answer
}

pub fn after(situation: &Situation, call: &Call) -> Answer {
    let is_code = |path: &PathBuf| {
        let path = path.to_string_lossy();
        skip::by_name(&path).is_none()
            && (Language::of_path(&path).is_some()
                || path.ends_with(".ipynb")
                || !crate::syntax::language::file_name(&path).contains('.'))
    };
    for effect in call
        .effects()
        .iter()
        .filter(|effect| !effect.glob && is_code(&effect.path) && effect.path.is_file())
        .take(MOST_READS_NOTED)
    {
        let text = (effect.access == Access::Read).then(|| files::read_source(&effect.path).ok()).flatten().flatten();
        seen::note(&situation.session, &effect.path, text.as_deref());
    }
    // Older versions of opencode give this hook no arguments, so an edit comes as an unknown action.
    let is_edit = matches!(call.tool.action, Action::Edit(_) | Action::Other);
    let Some(note) = is_edit.then(|| situation.session.take::<Note>(&note_part(situation, call.tool))).flatten() else {
        return Answer::default();
    };
    let read = |path: &str| {
        let text = files::read_source(&situation.root.join(path)).ok()??;
        Some(Notebook::parse(&text).filter(|_| path.ends_with(".ipynb")).map_or(text, |notebook| notebook.code()))
    };
    let (for_agent, written) = note.checked(&read);
    let journalled = journal::record(&situation.root, situation.host.kind().name(), &written);
    let notices = note::tally(&written).into_iter().collect();
    if !written.is_empty() {
        let _ = Memory::update(&situation.session, |memory| {
            written.into_iter().for_each(|revision| memory.note_revision(revision))
        });
    }
    Answer { for_agent: vec![for_agent], notices, ..Answer::default() }
        .and(once(situation, journalled.err().map(|failure| failure.one_line())))
}

/// `None` when the host will refuse the call anyway.
fn draft_of(situation: &Situation, sent: &Edit) -> Option<Draft> {
    let host = situation.host.kind();
    let files = read_files(sent, host, &|path| situation.absolute(path));
    Draft::of(sent.clone(), host, files.clone()).ok().or_else(|| {
        let memory = Memory::read(&situation.session);
        let revisions_of = |path: &str| {
            let path = situation.relative(path);
            memory.revisions.iter().filter(|revision| revision.path == path).collect()
        };
        Draft::of(sent.mended(host, &revisions_of)?, host, files).ok()
    })
}

fn find_comments(situation: &Situation, project: &Project, draft: &mut Draft) {
    draft.find_comments(&|change| {
        let path = situation.relative(&change.path);
        let real = crate::store::places::real(&situation.absolute(&change.path));
        let skipped = project.skip(&path, change.existed, false).or_else(|| skip::by_name(&real.to_string_lossy()));
        let parsed = skipped.map_or_else(|| project.parse_as(change.language, &path, change.after.clone()), Err);
        parsed.inspect_err(|reason| tracing::info!("skipped {path}: {reason}"))
    });
    if draft.open_comments().next().is_some() {
        let own = draft.files.iter().filter_map(|(path, text)| Some((situation.absolute(path), text.clone().ok()??)));
        let known = seen::comments_like(&situation.session, draft.open_comments(), own.collect());
        draft.leave_out(known);
    }
}

/// Without an id from the host, a call is known by its paths, which amending does not change.
fn note_part(situation: &Situation, tool: &ToolCall) -> String {
    let paths = match &tool.action {
        Action::Edit(edit) if tool.id.is_empty() => format!("{:?}", edit.touches(situation.host.kind())),
        _ => String::new(),
    };
    format!("note-{}.json", digest(&[&tool.id, &paths]))
}

/// Warnings that the person hears once in a session.
fn once(situation: &Situation, warnings: impl IntoIterator<Item = String>) -> Answer {
    Answer {
        warnings: warnings.into_iter().filter(|warning| situation.session.first_time(warning)).collect(),
        ..Answer::default()
    }
}
