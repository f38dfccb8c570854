//! Telling the agent of the reasons that its edit loses, and of the comments that it makes false.

use std::path::Path;

use super::advice;
use super::draft::Draft;
use super::origins::may_quote;
pub use crate::agent::state::UpkeepNote;
use crate::agent::state::{Advice, Memory, Note};
use crate::agent::{Answer, SessionContext};
use crate::engine::{self, Finding, Job, Judging, Review, Upkeep};
use crate::fix::Revision;
use crate::project::git::versions;
use crate::project::settings::Mode;
use crate::project::{Project, journal};
use crate::rules::upkeep::stale::Suspects;
use crate::rules::upkeep::{self, Deleted, EditedText};
use crate::rules::{Detail, orphaned_doc};
use crate::syntax::{Document, Documents, Scope};
use crate::system::{files, paths};
use crate::text::escape::printable_line;
use crate::text::secrets::mask;
use crate::text::words::Wording;

const MAX_FILES_SEARCHED: usize = 12;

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
    let has_arrived = |deleted: &Deleted| texts.iter().any(|text| upkeep::follow_elsewhere(deleted, text).is_some());
    let is_suspect =
        |text: &EditedText| Suspects::find(text).is_some() || !orphaned_doc::suspected_lines(text).is_empty();
    texts.iter().any(is_suspect) || departed(session).iter().any(has_arrived)
}

/// The reasons that earlier edits took away with their code.
pub fn departed(session: &SessionContext) -> Vec<Deleted> {
    session.state.read().departed.clone()
}

/// `review` is what `job` made of the draft. `Err` is the text of the rejection, which a rule set to `error` gives once.
pub fn check(
    session: &SessionContext,
    project: &Project,
    draft: &Draft,
    job: &Job,
    review: &Review,
) -> Result<UpkeepNote, String> {
    let (documents, root) = (job.documents.as_slice().unwrap_or_default(), &project.root);
    let arrived = job.departed.iter().filter(|deleted| !review.departed.contains(deleted)).cloned().collect();
    let mut departed: Vec<Deleted> =
        review.departed.iter().filter(|one| !job.departed.contains(one)).cloned().collect();
    let mut findings = review.on_old_comments.clone();
    if !departed.is_empty() {
        let others = Documents::held(written_earlier(session, project, documents, &departed));
        let job = Job { upkeep: Upkeep::AsGiven, departed: &departed, ..Job::new(&others, job.tables) };
        let elsewhere = engine::review(&job, Judging::Builtin);
        findings.extend(elsewhere.on_old_comments);
        departed = elsewhere.departed;
    }
    if project.settings.mode != Mode::Suggest && is_first_error(session, &findings) {
        return Err(rejection(session, root, draft, &findings));
    }
    Ok(UpkeepNote {
        root: root.clone(),
        advice: Advice::on_each(session, root, &findings, |_| true),
        lost: findings.iter().filter_map(restoration).cloned().collect(),
        departed,
        arrived,
    })
}

/// What the session's latest files have gained since the last commit. An agent often copies code before it deletes it.
fn written_earlier(
    session: &SessionContext,
    project: &Project,
    edited: &[Document],
    sought: &[Deleted],
) -> Vec<Document> {
    let mut others = Vec::new();
    for file in session.state.read().known_files.iter().rev().take(MAX_FILES_SEARCHED) {
        let path = paths::relative(&project.root, file);
        let is_other = Path::new(&path).is_relative() && edited.iter().all(|document| document.path != path);
        if is_other
            && project.skip(&path, true, false).is_none()
            && let Ok(Some(text)) = files::read_source(file)
            && sought.iter().any(|deleted| deleted.may_have_code_in(&text))
        {
            others.push(project.document(&path, String::new(), text, Scope::ArrivedCode));
        }
    }
    if !others.is_empty() {
        let paths: Vec<String> = others.iter().map(|document| document.path.clone()).collect();
        for (document, versions) in others.iter_mut().zip(versions::committed_versions(&project.root, &paths)) {
            document.before = versions.into_iter().next().unwrap_or_default();
        }
    }
    others
}

fn restoration(finding: &Finding) -> Option<&Revision> {
    let Detail::Lost { restoration, .. } = &finding.detail else { return None };
    Some(restoration)
}

fn is_first_error(session: &SessionContext, findings: &[Finding]) -> bool {
    let identity = |Finding { at, message, .. }: &Finding| Wording::new(&at.path).then(&at.comment).then(message);
    let errors: Vec<Wording> = findings.iter().filter(|finding| finding.is_error()).map(identity).collect();
    // Without memory the repeat would be rejected too, and the agent could never get through.
    !errors.is_empty() && Memory::update(&session.state, |memory| memory.note_rejection(errors)) == Ok(true)
}

fn rejection(session: &SessionContext, root: &Path, draft: &Draft, findings: &[Finding]) -> String {
    let is_quotable =
        |finding: &Finding| draft.quotes(finding.at.first_line()) || may_quote(session, &root.join(&finding.at.path));
    let describe = |finding: &Finding| {
        let (Finding { at, rule, .. }, advice) = (finding, Advice::on(session, root, finding));
        let path = printable_line(&session.shown(root, &at.path));
        let unquoted = || format!("- {path}:{} [{}]: read the file first", at.line, rule.name());
        Advice { item: if is_quotable(finding) { advice.item } else { unquoted() }, ..advice }
    };
    mask(&advice::rejection("of what it does to comments", &Vec::from_iter(findings.iter().map(describe))))
}

impl UpkeepNote {
    pub fn is_empty(&self) -> bool {
        self.advice.is_empty() && self.departed.is_empty() && self.arrived.is_empty()
    }

    /// Once the edit is made. The journal gets what was lost, so that `undo` can restore it.
    pub fn add_to(self, note: &mut Note, session: &SessionContext) -> Answer {
        if !self.departed.is_empty() || !self.arrived.is_empty() {
            let _ = session.state.update(|state| {
                state.departed.retain(|deleted| !self.arrived.contains(deleted));
                state.departed.extend(self.departed);
            });
        }
        note.advice.extend(self.advice);
        let recorded = journal::record(&self.root, session.author(), &Vec::from_iter(&self.lost));
        session.warn_once(recorded.err().map(|failure| failure.one_line()))
    }
}
