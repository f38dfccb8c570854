//! Telling the agent of the reasons that its edit loses, and of the comments that it makes false.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::note::{listed, quoted};
use super::{code_now, once};
use crate::agent::tracker::FileTracker;
use crate::agent::{Answer, SessionContext};
use crate::fix::{Revision, Severity};
use crate::judge::asked;
use crate::project::Project;
use crate::project::git::versions;
use crate::project::journal;
use crate::project::settings::Mode;
use crate::review::Change;
use crate::review::memory::Memory;
use crate::review::skipping::FilePolicy;
use crate::review::upkeep::{LostReason, StaleComment, Survey, Upkeep};
use crate::rules::upkeep::stale::Suspects;
use crate::rules::upkeep::{self, Deleted, EditedText};
use crate::system::{files, paths};
use crate::text::counted;
use crate::text::escape::{fenced, printable_line};
use crate::text::words::Wording;

const DEPARTED: &str = "departed-reasons.json";
const MOST_DEPARTED: usize = 40;
const MOST_FILES_SEARCHED: usize = 12;

/// What an edit does to old comments. It waits between the call and its result.
#[derive(Default, Serialize, Deserialize)]
pub struct Warnings {
    lost: Vec<Revision>,
    stale: Vec<String>,
    departed: Vec<Deleted>,
    /// The reasons that had departed earlier and whose code this edit writes.
    arrived: Vec<Deleted>,
    /// Each file's text before the edit, which shows whether the edit was made.
    before: Vec<(String, Wording)>,
}

/// Reads no settings and parses nothing.
pub fn may_concern(session: &SessionContext, draft: &Draft) -> bool {
    let mut texts = Vec::new();
    for change in &draft.changes {
        if let Some(language) = change.known_language() {
            texts.push(EditedText::new(&change.path, language, &change.before, &change.after));
        }
    }
    if texts.is_empty() {
        return false;
    }
    let departed: Vec<Deleted> = session.state.read(DEPARTED);
    texts.iter().any(|text| Suspects::find(text).is_some())
        || departed.iter().any(|deleted| upkeep::follow(deleted, &texts, None).is_some())
}

/// `Err` is the text of the rejection, which a rule set to `error` gives once.
pub fn check(session: &SessionContext, project: &Project, draft: &Draft) -> Result<Warnings, String> {
    // Our own fixes may have moved lines.
    let written = draft.edit.replay(session.host.matching(), &draft.files).unwrap_or_default();
    let changes: Vec<Change> =
        written.iter().map(|change| change.for_review(project, &session.relative(&change.path))).collect();
    let rules = &project.settings.rules;
    let earlier: Vec<Deleted> = session.state.read(DEPARTED);
    let mut found = Survey::new(&changes).upkeep(project, rules, earlier.clone());
    let arrived = earlier.iter().filter(|deleted| !found.departed.contains(deleted)).cloned().collect();
    found.departed.retain(|deleted| !earlier.contains(deleted));
    if !found.departed.is_empty() {
        let others = written_earlier(session, project, &changes, &found.departed);
        let elsewhere = Survey::new(&others).follow_departed(project, rules, found.departed);
        found.lost.extend(elsewhere.lost);
        found.departed = elsewhere.departed;
    }
    if !found.lost.is_empty() || !found.departed.is_empty() {
        let prompts: Vec<String> = session.prompts().into_iter().map(|prompt| prompt.text).collect();
        if asked::wants_comments_gone(&prompts) {
            (found.lost, found.departed) = Default::default();
        }
    }
    if project.settings.mode != Mode::Suggest && is_first_error(session, &found) {
        return Err(rejection(&found));
    }
    Ok(Warnings {
        stale: found.stale.iter().map(describe_stale).collect(),
        lost: found.lost.into_iter().map(|lost| lost.restoration).collect(),
        departed: found.departed,
        arrived,
        before: changes.iter().map(|change| (change.path.clone(), Wording::new(&change.before))).collect(),
    })
}

/// What the session's latest files have gained since the last commit. An agent often copies code before it deletes it.
fn written_earlier(session: &SessionContext, project: &Project, changes: &[Change], sought: &[Deleted]) -> Vec<Change> {
    let mut others = Vec::new();
    for file in FileTracker(&session.state).known().iter().rev().take(MOST_FILES_SEARCHED) {
        let path = paths::relative(&session.root, file);
        let is_other = Path::new(&path).is_relative() && changes.iter().all(|change| change.path != path);
        if is_other
            && project.skip(&path, true, false).is_none()
            && let Ok(Some(text)) = files::read_source(file)
            && sought.iter().any(|deleted| deleted.may_have_code_in(&text))
        {
            others.push(Change::new(&path, String::new(), text));
        }
    }
    if !others.is_empty() {
        let paths: Vec<String> = others.iter().map(|change| change.path.clone()).collect();
        let committed = versions::committed_versions(&session.root, &paths);
        for (change, versions) in others.iter_mut().zip(committed) {
            change.before = versions.into_iter().next().unwrap_or_default();
        }
    }
    others
}

fn is_first_error(session: &SessionContext, found: &Upkeep) -> bool {
    let mut errors = Vec::new();
    for lost in found.lost.iter().filter(|lost| lost.severity == Severity::Error) {
        errors.push(Wording::new(&lost.restoration.path).then(&lost.text));
    }
    for stale in found.stale.iter().filter(|stale| stale.severity == Severity::Error) {
        errors.push(Wording::new(&stale.path).then(&stale.text).then(&stale.reason));
    }
    // Without memory the repeat would be rejected too, and the agent could never get through.
    !errors.is_empty() && Memory::update(&session.state, |memory| memory.note_rejection(errors)) == Ok(true)
}

fn rejection(found: &Upkeep) -> String {
    let lost: Vec<&Revision> = found.lost.iter().map(|LostReason { restoration, .. }| restoration).collect();
    let stale: Vec<String> = found.stale.iter().map(describe_stale).collect();
    format!(
        "comment-judge: this edit was not written.\n{}\nSend it again with that mended. If you send the same edit again, it goes through as it is.",
        sections(&lost, &stale).join("\n")
    )
}

fn describe_stale(stale: &StaleComment) -> String {
    let (path, reason) = (printable_line(&stale.path), printable_line(&stale.reason));
    format!("- {path}:{} {}: {reason} [stale]", stale.line, quoted(&stale.text))
}

fn sections(lost: &[&Revision], stale: &[String]) -> Vec<String> {
    let describe = |lost: &&Revision| {
        format!("- {}:{} [lost-reason]\n{}", printable_line(&lost.path), lost.line, fenced(&lost.sent))
    };
    let mut sections = Vec::new();
    if !lost.is_empty() {
        let lines: Vec<String> = lost.iter().map(describe).collect();
        sections.push(format!(
            "The code stays, but the comment that gave its reason is gone. Restore it, unless it no longer holds:\n{}",
            listed(&lines)
        ));
    }
    if !stale.is_empty() {
        sections.push(format!(
            "The code changes, but a comment still gives the old value. Bring it up to date, unless it shows that the change is wrong:\n{}",
            listed(stale)
        ));
    }
    sections
}

impl Warnings {
    pub fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.stale.is_empty() && self.departed.is_empty() && self.arrived.is_empty()
    }

    /// Once the call has run.
    pub fn deliver(self, session: &SessionContext) -> Answer {
        let is_unchanged =
            |(path, before): &(String, Wording)| Wording::new(&code_now(session, path).unwrap_or_default()) == *before;
        if self.is_empty() || self.before.iter().all(is_unchanged) {
            return Answer::default();
        }
        if !self.departed.is_empty() || !self.arrived.is_empty() {
            let _ = session.state.update(DEPARTED, |departed: &mut Vec<Deleted>| {
                departed.retain(|deleted| !self.arrived.contains(deleted));
                departed.extend(self.departed);
                departed.drain(..departed.len().saturating_sub(MOST_DEPARTED));
            });
        }
        let lost: Vec<&Revision> = self.lost.iter().collect();
        let for_agent =
            sections(&lost, &self.stale).iter().map(|section| format!("comment-judge: {section}")).collect();
        let answer = Answer { for_agent, ..Answer::default() };
        match journal::record(&session.root, session.author(), &lost) {
            Ok(ids) => Answer { notices: notice(&lost, &ids).into_iter().collect(), ..answer },
            Err(failure) => answer.and(once(session, [failure.one_line()])),
        }
    }
}

fn notice(lost: &[&Revision], ids: &[String]) -> Option<String> {
    match (lost, ids) {
        ([], _) => None,
        ([only], [id]) => Some(format!(
            "the agent deleted a reason at {}:{}, {}; `comment-judge undo {id}` restores it",
            printable_line(&only.path),
            only.line,
            quoted(&only.comments[0].text)
        )),
        _ => Some(format!("the agent deleted {}; `comment-judge last` lists them", counted(lost.len(), "reason"))),
    }
}
