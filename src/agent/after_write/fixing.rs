//! From files that the agent has written, through the engine, to fixes on disk.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::Written;
use crate::agent::judging::{self, Advice, Asked, Draft, Memory, Note, SessionDriver, Share, TurnNews, placeholders};
use crate::agent::state::{Before, FileSnapshot, SavedText};
use crate::agent::{Answer, SessionContext};
use crate::edit::{FileChange, notebook};
use crate::engine::{self, Finding, Fixing, Job, Judging, Questions};
use crate::project::fixing;
use crate::project::git::versions;
use crate::project::log::Ending;
use crate::project::settings::Mode;
use crate::project::surroundings::ProjectSurroundings;
use crate::shell::FileEffect;
use crate::syntax::{Comment, Scope};
use crate::system::failure::Result;
use crate::system::{files, paths};

/// Rejects nothing: what we cannot carry out ourselves becomes advice. `tool` is for the log.
pub fn judge_and_fix(session: &SessionContext, tool: &str, written: &Written) -> Answer {
    let draft = as_draft(session, written);
    let (shares, mut answer) = judging::shares(session, &draft.changes);
    // After an interrupted turn, each file is still judged by what the user asked for when it was written.
    let all_tasks: BTreeSet<&[SavedText]> =
        written.values().filter(|file| !file.written.is_empty()).map(|file| file.tasks.as_slice()).collect();
    for tasks in all_tasks {
        for share in &shares {
            answer = answer.and(fix_share(session, tool, share, &draft, written, tasks));
        }
    }
    answer
}

pub fn warn_if_unjudged(session: &SessionContext, stored: Result<()>) -> Answer {
    session.warn_once(stored.err().map(|failure| format!("comments on disk are not judged: {}", failure.one_line())))
}

/// `file` is a real path, which those in a command need not be.
pub fn covers(effect: &FileEffect, file: &Path) -> bool {
    effect.unresolved || FileEffect { path: paths::real(&effect.path), ..effect.clone() }.covers(file)
}

fn fix_share(
    session: &SessionContext,
    tool: &str,
    share: &Share,
    draft: &Draft,
    written: &Written,
    tasks: &[SavedText],
) -> Answer {
    let (project, root) = (&*share.project, &share.project.root);
    let snapshot_of = |change: &FileChange| &written[Path::new(&change.path)];
    let is_judged = |change: &FileChange| {
        let file = snapshot_of(change);
        file.tasks == tasks && !file.written.is_empty() && change.may_add_comments()
    };
    let scope_of = |change: &FileChange| if is_judged(change) { Scope::NewComments } else { Scope::Unwanted };
    let documents = share.documents(session, &draft.changes, scope_of);
    let joined =
        |texts: &[SavedText]| Vec::from_iter(texts.iter().filter_map(|text| session.state.text(text))).join("\n");
    let sent: HashMap<String, String> =
        written.iter().map(|(path, file)| (paths::relative(root, path), comparable(&joined(&file.written)))).collect();
    let is_the_agents = |comment: &Comment| sent.get(&comment.path).is_some_and(|sent| stands_in(comment, sent));
    let mut driver = SessionDriver::new(session, project, draft, &documents);
    driver.is_the_agents = &is_the_agents;
    driver.task = (!tasks.is_empty()).then(|| joined(tasks)).into();
    let (surroundings, may_change) =
        (ProjectSurroundings::new(root, Some("HEAD")), project.settings.mode == Mode::Apply);
    let job = Job {
        driver: &driver,
        is_on_disk: true,
        fixing: if may_change { Fixing::Prove } else { Fixing::Plan },
        ..project.job(&documents, &surroundings)
    };
    let mut asked = None;
    let mut ask = |questions: Questions| std::mem::take(&mut asked.insert(driver.ask(&questions.comments)).verdicts);
    let mut review = engine::review(&job, Judging::Ask(&mut ask));

    let mut answer = placeholders::warnings(session, root, &review);
    TurnNews::note_marked(session, &review);
    for index in review.files_to_fix() {
        let change = &draft.changes[index];
        if let Some(reason) = why_to_leave(session, root, change, snapshot_of(change)) {
            tracing::info!("left {} as it is: {reason}", change.path);
            review.files[index].splices.clear();
        }
    }
    let mut fixed = fixing::write(root, session.author(), &documents, &review);
    let mut note = Note::new(root);
    let is_told = |finding: &Finding| {
        !may_change || finding.needs_no_judge() || finding.is_worth_telling() || finding.will_be_fixed()
    };
    note.advice = Advice::on_each(session, root, &fixed.left, is_told);
    let is_written = |index| fixed.revisions.contains_key(&index);
    if let Some(Asked { mut record, warnings, .. }) = asked {
        answer.warnings.extend(warnings.into_iter().chain(fixed.failures.iter().map(|failure| failure.cause.clone())));
        record.tool = Some(tool.to_owned());
        record.outcome = match fixed.count() {
            _ if record.error.is_some() => Ending::Unjudged,
            0 if note.advice.is_empty() => Ending::Passed,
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

/// Why a fix on disk could do harm, if it could.
fn why_to_leave(
    session: &SessionContext,
    root: &Path,
    change: &FileChange,
    file: &FileSnapshot,
) -> Option<&'static str> {
    let path = Path::new(&change.path);
    if text_elsewhere(session, path, file).is_some() {
        Some("the tool wrote it somewhere else")
    } else if file.is_recorded {
        Some("a command has recorded its bytes")
    } else if file.has_background_writer && files::is_open_for_writing(path) != Some(false) {
        Some("a command in the background may still write to it")
    } else if versions::is_staged(root, &paths::relative(root, path), &change.after) {
        Some("git's index holds it, and would keep the unfixed text")
    } else {
        None
    }
}

/// What a tool was sent for `path`, if it has left that file as it was.
pub fn text_elsewhere(session: &SessionContext, path: &Path, file: &FileSnapshot) -> Option<String> {
    let sent = session.state.text(file.sent_whole.as_ref()?)?;
    let before = if let Before::Text(saved) = &file.before { session.state.text(saved) } else { None };
    (files::read_source(path).ok()? == before).then_some(sent)
}

fn as_draft(session: &SessionContext, written: &Written) -> Draft {
    let change_of = |(path, file): (&std::path::PathBuf, &FileSnapshot)| {
        let before = match &file.before {
            Before::Unknown => return None,
            Before::Absent => None,
            Before::Text(saved) => Some(session.state.text(saved)?),
        };
        let name = path.to_str().filter(|name| !notebook::is_notebook(name))?;
        let after = files::read_source(path).inspect_err(|reason| tracing::info!("skipped {name}: {reason}")).ok()?;
        let after = text_elsewhere(session, path, file).or(after);
        Some(FileChange::new(name, before.as_deref(), after.unwrap_or_default()))
    };
    Draft::already_written(written.iter().filter_map(change_of).collect())
}

/// Without what quoting and escaping add to a text, or take from it.
fn comparable(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !"\\'\"`".contains(*c)).collect()
}

/// With its markers, so that the same words in a commit message or a search do not count.
fn stands_in(comment: &Comment, sent: &str) -> bool {
    comment.text.lines().all(|line| sent.contains(&comparable(line)))
}
