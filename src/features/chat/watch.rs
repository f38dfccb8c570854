//! Compares the messages before and after a call, to learn which of them the agent wrote.

use std::path::{Path, PathBuf};

use super::ledger::{self, Ledger};
use super::marked_file::MarkedFile;
use super::marked_text::MarkedText;
use super::marker::{self, MARKER};
use super::message::ChatMessage;
use super::reach::Reached;
use super::scan::ChatScan;
use crate::agent::state::{ChatMode, Elsewhere, Fingerprint, MessageScope, Snapshot};
use crate::agent::{Answer, Call, SessionContext, ToolAction, tracker};
use crate::edit::Edit;
use crate::shell::Access;
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::first_chars;
use crate::text::words::{Wording, without_whitespace};

const MAX_QUOTES: usize = 100;
const QUOTE_CHARS: usize = 300;

/// `reached` is what the call's effects change.
pub fn open(session: &SessionContext, call: &Call, reached: &Reached) -> Result<()> {
    let input = if is_marked(&call.tool.input) { call.tool.input.to_string() } else { String::new() };
    let (mut expected, mut elsewhere, mut quotes) = (None, Elsewhere::None, quotes_in(&input));
    match &call.tool.action {
        ToolAction::Read { .. } => return Ok(()),
        ToolAction::Edit(_) | ToolAction::Other if input.is_empty() && reached.files.is_empty() => return Ok(()),
        ToolAction::Edit(_) => {
            expected = written_by(session, call);
            quotes.retain(|quote| {
                !reached.files.iter().flat_map(|file| &file.page.messages).any(|old| is_quote_of(quote, old))
            });
        }
        ToolAction::Other => elsewhere = Elsewhere::Quoted,
        ToolAction::Shell { .. } if call.shell().is_some_and(|reading| reading.read_only) => return Ok(()),
        ToolAction::Shell { command, .. } if marker::is_in(command) => elsewhere = Elsewhere::All,
        ToolAction::Shell { .. } if session.state.read().chat_quotes.is_empty() => {}
        ToolAction::Shell { .. } => elsewhere = Elsewhere::Quoted,
    }
    let changes = || call.effects().iter().filter(|effect| effect.changes() && !effect.unresolved);
    let resolved = super::lock::resolved_by(session, call);
    if elsewhere == Elsewhere::None && resolved.is_empty() && changes().all(|effect| effect.access == Access::Delete) {
        return Ok(());
    }
    Ledger::forget_deleted(&session.root);
    let changes = changes().chain(&resolved).cloned().collect();
    let (others, resolved) = (files_elsewhere(session, elsewhere), Reached::by(&session.root, &resolved));
    session.state.update(|state| {
        state.chat_quotes.extend(quotes);
        let snapshot = state.snapshot_mut(&call.key());
        snapshot.message_scope = Some(MessageScope { changes, expected, elsewhere });
        for file in reached.files.iter().chain(&others).chain(&resolved.files) {
            snapshot.files.entry(tracker::key(&file.path)).or_default().messages = Some(ledger::prints(&file.page));
        }
    })
}

/// Records the messages that the call with this key has written, or with `None`, every call that has not ended.
pub fn compare(session: &SessionContext, key: Option<&str>) -> Answer {
    let state = session.state.read();
    let answers = state.snapshots(key).map(|snapshot| compare_with(session, snapshot, &state.chat_quotes));
    answers.fold(Answer::default(), Answer::and)
}

fn compare_with(session: &SessionContext, snapshot: &Snapshot, quotes: &[String]) -> Answer {
    let Some(scope) = &snapshot.message_scope else { return Answer::default() };
    let (mut files, others) =
        (Reached::by(&session.root, &scope.changes).files, files_elsewhere(session, scope.elsewhere));
    let named: Vec<PathBuf> = files.iter().map(|file| paths::real(&file.path)).collect();
    files.extend(others.into_iter().filter(|file| !named.contains(&paths::real(&file.path))));
    if files.is_empty() && snapshot.files.values().all(|file| file.messages.is_none()) {
        return Answer::default();
    }
    let (known, mut written) = (Ledger::read(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let prints = ledger::prints(&file.page);
        let added = ledger::added(&earlier(snapshot, &file.path, &known), &prints);
        let is_the_agents = |message: &ChatMessage| match &scope.expected {
            Some(expected) => expected.contains(&message.wording()),
            None if index < named.len() || scope.elsewhere == Elsewhere::All => true,
            None => quotes.iter().any(|quote| is_quote_of(quote, message)),
        };
        let new = file.page.messages.iter().zip(prints).zip(added).filter(|(_, is_new)| *is_new);
        written.extend(
            new.filter(|((message, _), _)| is_the_agents(message))
                .map(|((message, print), _)| (file.path.clone(), message.line, print)),
        );
    }
    let answer = record(session, written);
    Ledger::forget_deleted(&session.root);
    if ChatMode::read(session).on {
        let known = Ledger::read();
        files.iter_mut().for_each(|file| known.note_authors(file));
        let was_marked = |path: &Path| snapshot.files.get(path).is_some_and(|file| file.messages.is_some());
        let _ = ChatMode::update(session, |mode| mode.observe(&files, was_marked));
    }
    answer
}

/// The file's messages before the call, with the user's from any file that the call moved away.
fn earlier(snapshot: &Snapshot, path: &Path, ledger: &Ledger) -> Vec<Fingerprint> {
    let own = snapshot.files.get(&tracker::key(path)).and_then(|file| file.messages.as_ref());
    let gone = snapshot.files.iter().filter(|(from, _)| !from.exists());
    let moved =
        gone.flat_map(|(from, file)| file.messages.iter().flatten().filter(|print| !ledger.holds(from, print.wording)));
    own.into_iter().flatten().chain(moved).cloned().collect()
}

fn record(session: &SessionContext, written: Vec<(PathBuf, usize, Fingerprint)>) -> Answer {
    let Some((path, line, _)) = written.first() else { return Answer::default() };
    let place = format!("{}:{line}", paths::relative(&session.root, path));
    let notice =
        format!("the agent wrote or changed the message at {place}, so it is ignored; reword it to make it yours");
    let recorded =
        Ledger::update(|ledger| written.into_iter().for_each(|(path, _, print)| ledger.record(&path, print)));
    match recorded {
        Ok(()) => Answer { notices: vec![notice], ..Answer::default() },
        Err(failure) => Answer::warning(failure.one_line()),
    }
}

fn files_elsewhere(session: &SessionContext, elsewhere: Elsewhere) -> Vec<MarkedFile> {
    if elsewhere == Elsewhere::None {
        return Vec::new();
    }
    let changed = ChatScan::run(&session.root, &[], &|_| true).unwrap_or_default();
    let mode = Some(ChatMode::read(session)).filter(|mode| mode.on && !mode.targets.is_empty());
    let mut files = mode.and_then(|mode| mode.scan(session).ok()).unwrap_or_default().files;
    files.retain(|file| changed.files.iter().all(|other| other.path != file.path));
    files.into_iter().chain(changed.files).collect()
}

/// `None` when we cannot tell what the edit leaves on disk.
fn written_by(session: &SessionContext, call: &Call) -> Option<Vec<Wording>> {
    let draft = call.draft()?;
    if matches!(draft.edit, Edit::Cell(_)) || draft.files.values().any(std::result::Result::is_err) {
        return None;
    }
    let pages = draft.changes.iter().filter_map(|change| {
        MarkedText::read(&paths::real(&session.absolute(&change.path)).to_string_lossy(), change.after.clone())
    });
    Some(pages.flat_map(|page| page.messages).map(|message| message.wording()).collect())
}

fn is_marked(input: &serde_json::Value) -> bool {
    match input {
        serde_json::Value::String(text) => marker::is_in(text),
        serde_json::Value::Array(items) => items.iter().any(is_marked),
        serde_json::Value::Object(fields) => fields.values().any(is_marked),
        _ => false,
    }
}

/// Each marker with what follows it, up to where quoting or an escape could make the written text differ.
fn quotes_in(json: &str) -> Vec<String> {
    let quotes = json.match_indices(MARKER).take(MAX_QUOTES).map(|(at, _)| {
        let rest = first_chars(&json[at..], QUOTE_CHARS);
        without_whitespace(rest.split(['\\', '"', '\'', '`', '$', '%', '{']).next().unwrap_or(rest))
    });
    quotes.filter(|quote| quote.len() > MARKER.len()).collect()
}

fn is_quote_of(quote: &str, message: &ChatMessage) -> bool {
    let said = without_whitespace(message.text.find(MARKER).map_or("", |at| &message.text[at..]));
    said.starts_with(quote) || quote.starts_with(&said)
}
