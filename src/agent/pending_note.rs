//! What waits between an edit's call and its result: our notes, and the journal's entries for its fixes.

use super::judging::code_now;
use super::state::{Note, PendingNote, UpkeepNote};
use super::{Answer, Call, SessionContext};
use crate::project::journal;
use crate::shell::FileEffect;
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::words::Wording;

impl PendingNote {
    pub fn new(note: Note, upkeep: UpkeepNote, before: Vec<(String, Wording)>) -> Self {
        Self { note, upkeep, ids: Vec::new(), before }
    }

    pub fn is_empty(&self) -> bool {
        self.note.is_empty() && self.upkeep.is_empty()
    }

    /// Comes before the host writes, since a change that the journal lacks cannot be undone.
    pub fn record(&mut self, session: &SessionContext) -> Result<()> {
        self.ids = journal::record(&self.note.root, session.author(), &Vec::from_iter(&self.note.revisions))?;
        Ok(())
    }

    pub fn withdraw(&mut self) {
        let _ = journal::forget(&std::mem::take(&mut self.ids));
    }

    fn is_unmade(&self) -> bool {
        let now = |path| Wording::new(&code_now(&self.note.root, path).unwrap_or_default());
        self.before.iter().all(|(path, before)| now(path) == *before)
    }

    fn is_overtaken_by(&self, call: &Call) -> bool {
        let path_of = |effect: &FileEffect| paths::relative(&self.note.root, &effect.path);
        let mut changed = call.effects().iter().filter(|effect| effect.changes()).map(path_of);
        changed.any(|changed| self.before.iter().any(|(path, _)| *path == changed))
    }

    fn deliver(mut self, session: &SessionContext) -> Answer {
        let recorded = if self.ids.is_empty() { self.record(session) } else { Ok(()) };
        let is_made = !self.upkeep.is_empty() && !self.is_unmade();
        let on_old_comments = if is_made { self.upkeep.add_to(&mut self.note, session) } else { Answer::default() };
        let amended = self.note.revisions.clone();
        let (answer, written) = self.note.deliver(session);
        let mut written = written.iter().peekable();
        let unwritten = amended.iter().zip(self.ids).filter(|(revision, _)| written.next_if_eq(revision).is_none());
        let recorded = recorded.and(journal::forget(&Vec::from_iter(unwritten.map(|(_, id)| id))));
        answer.and(on_old_comments).and(session.warn_once(recorded.err().map(|failure| failure.one_line())))
    }
}

/// Keeps `notes` until the call has run. Where they cannot be kept, gives what to tell the agent at once.
pub fn hold(session: &SessionContext, call: &Call, mut notes: Vec<PendingNote>) -> Vec<String> {
    if notes.is_empty() {
        return Vec::new();
    }
    let key = call.key();
    let _ = session.state.update(|state| {
        // A call that is sent again has not run yet.
        for (_, mut earlier) in state.notes.extract_if(.., |(own, _)| *own == key) {
            if earlier.is_unmade() {
                earlier.withdraw();
            }
        }
        state.notes.extend(notes.drain(..).map(|note| (key.clone(), note)));
    });
    notes.into_iter().map(|pending| pending.note.checked(session, &|_| None).0).collect()
}

/// Once the call has run.
pub fn deliver(session: &SessionContext, call: &Call) -> Answer {
    let key = call.key();
    if session.state.read().notes.iter().all(|(own, _)| *own != key) {
        return Answer::default();
    }
    let notes = session.state.update(|state| Vec::from_iter(state.notes.extract_if(.., |(own, _)| *own == key)));
    notes.into_iter().flatten().map(|(_, note)| note.deliver(session)).fold(Answer::default(), Answer::and)
}

/// Hosts do not report an edit that failed or that the user refused. Its note stays, in case it only waits.
/// Once the `next` call has changed the edit's file, it is too late to tell.
pub fn withdraw_unmade(session: &SessionContext, next: Option<&Call>) {
    let is_due = |note: &PendingNote| {
        !note.ids.is_empty() && next.is_none_or(|call| note.is_overtaken_by(call)) && note.is_unmade()
    };
    if session.state.read().notes.iter().any(|(_, note)| is_due(note)) {
        let _ = session.state.update(|state| {
            state.notes.iter_mut().filter(|(_, note)| is_due(note)).for_each(|(_, note)| note.withdraw());
        });
    }
}
