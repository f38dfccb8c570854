//! Compares the messages before and after a call, to learn which of them the agent wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::ledger::{self, Fingerprint, Ledger};
use super::marked_file::MarkedFile;
use super::marked_text::MarkedText;
use super::marker::{self, MARKER};
use super::message::ChatMessage;
use super::mode::ChatMode;
use super::reach::Reached;
use super::scan::ChatScan;
use crate::agent::tracker::{FileTracker, Snapshot};
use crate::agent::{Answer, Call, SessionContext, ToolAction, ToolCall};
use crate::edit::Edit;
use crate::shell::{Access, FileEffect};
use crate::system::failure::Result;
use crate::system::{files, paths};
use crate::text::first_chars;
use crate::text::words::{Wording, without_whitespace};

/// Marked lines that the agent has written anywhere, such as in a script that it may run later.
const QUOTES: &str = "chat-quotes.json";
const MAX_QUOTES: usize = 100;
const QUOTE_CHARS: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
struct Watch {
    /// Each with whether it is a pattern, and whether it reaches into folders.
    paths: Vec<(PathBuf, bool, bool)>,
    /// What an edit will write. The user may save a message of their own while the edit waits for its turn.
    expected: Option<Vec<Wording>>,
    elsewhere: Elsewhere,
    before: BTreeMap<PathBuf, Vec<Fingerprint>>,
}

impl Snapshot for Watch {
    const PART: &'static str = "chat-watches.json";
}

/// Which new messages are the agent's in files that the call does not name. The user keeps typing while tests run.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Elsewhere {
    None,
    Quoted,
    All,
}

/// `reached` is what the call's effects change.
pub fn open(session: &SessionContext, call: &Call, reached: &Reached) -> Result<()> {
    let input = if is_marked(&call.tool.input) { call.tool.input.to_string() } else { String::new() };
    let (mut expected, mut elsewhere, mut quotes) = (None, Elsewhere::None, quotes_in(&input));
    match &call.tool.action {
        ToolAction::Read { .. } => return Ok(()),
        ToolAction::Edit(_) | ToolAction::Other if input.is_empty() && reached.files.is_empty() => return Ok(()),
        ToolAction::Edit(edit) => {
            expected = written_by(session, edit);
            quotes.retain(|quote| {
                !reached.files.iter().flat_map(|file| &file.page.messages).any(|old| is_quote_of(quote, old))
            });
        }
        ToolAction::Other => elsewhere = Elsewhere::Quoted,
        ToolAction::Shell { .. } if call.shell().is_some_and(|reading| reading.read_only) => return Ok(()),
        ToolAction::Shell { command, .. } if marker::is_in(command) => elsewhere = Elsewhere::All,
        ToolAction::Shell { .. } if session.state.read::<Vec<String>>(QUOTES).is_empty() => {}
        ToolAction::Shell { .. } => elsewhere = Elsewhere::Quoted,
    }
    let changes = || call.effects().iter().filter(|effect| effect.changes() && !effect.unresolved);
    let resolved = super::lock::resolved_by(session, call);
    if elsewhere == Elsewhere::None && resolved.is_empty() && changes().all(|effect| effect.access == Access::Delete) {
        return Ok(());
    }
    Ledger::forget_deleted(&session.root);
    let paths = changes().chain(&resolved).map(|effect| (effect.path.clone(), effect.glob, effect.recursive)).collect();
    let (others, resolved) = (files_elsewhere(session, elsewhere), Reached::by(&session.root, &resolved));
    let before = reached.files.iter().chain(&others).chain(&resolved.files);
    let before = before.map(|file| (paths::real(&file.path), ledger::prints(&file.page))).collect();
    FileTracker(&session.state).begin_call(&call.tool.id, Watch { paths, expected, elsewhere, before })?;
    if quotes.is_empty() {
        return Ok(());
    }
    session.state.update(QUOTES, |all: &mut Vec<String>| {
        all.extend(quotes);
        all.drain(..all.len().saturating_sub(MAX_QUOTES));
    })
}

/// After `call` has run, or with `None`, between turns.
pub fn close(session: &SessionContext, call: Option<&ToolCall>) -> Answer {
    if call.is_some_and(|call| matches!(call.action, ToolAction::Read { .. })) {
        return Answer::default();
    }
    let (tracker, id) = (FileTracker(&session.state), call.map(|call| call.id.as_str()));
    let watches: Vec<Watch> = tracker.snapshots(id);
    if watches.is_empty() {
        return Answer::default();
    }
    let answer = compare_all(session, &watches);
    let _ = tracker.end_call::<Watch>(id);
    answer
}

/// For a scan in the middle of a turn, when calls may still be running.
pub fn compare_open(session: &SessionContext) {
    compare_all(session, &FileTracker(&session.state).snapshots(None));
}

fn compare_all(session: &SessionContext, watches: &[Watch]) -> Answer {
    let quotes: Vec<String> = session.state.read(QUOTES);
    watches.iter().map(|watch| watch.compare(session, &quotes)).fold(Answer::default(), Answer::and)
}

impl Watch {
    fn compare(&self, session: &SessionContext, quotes: &[String]) -> Answer {
        let effects: Vec<FileEffect> = (self.paths.iter().cloned())
            .map(|(path, glob, recursive)| FileEffect { glob, recursive, ..FileEffect::on_file(Access::Write, path) })
            .collect();
        let (mut files, others) =
            (Reached::by(&session.root, &effects).files, files_elsewhere(session, self.elsewhere));
        let named: Vec<PathBuf> = files.iter().map(|file| paths::real(&file.path)).collect();
        files.extend(others.into_iter().filter(|file| !named.contains(&paths::real(&file.path))));
        if files.is_empty() && self.before.is_empty() {
            return Answer::default();
        }
        let (known, mut written) = (Ledger::read(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let prints = ledger::prints(&file.page);
            let added = ledger::added(&self.earlier(&file.path, &known), &prints);
            let is_the_agents = |message: &ChatMessage| match &self.expected {
                Some(expected) => expected.contains(&message.wording()),
                None if index < named.len() || self.elsewhere == Elsewhere::All => true,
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
            let _ = ChatMode::update(session, |mode| mode.observe(&files, |path| self.before.contains_key(path)));
        }
        answer
    }

    /// The file's messages before the call, with the user's from any file that the call moved away.
    fn earlier(&self, path: &Path, ledger: &Ledger) -> Vec<Fingerprint> {
        let moved = self
            .before
            .iter()
            .filter(|(from, _)| !from.exists())
            .flat_map(|(from, prints)| prints.iter().filter(|print| !ledger.holds(from, print.wording)));
        self.before.get(&paths::real(path)).into_iter().flatten().chain(moved).cloned().collect()
    }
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
fn written_by(session: &SessionContext, edit: &Edit) -> Option<Vec<Wording>> {
    let matching = session.host.matching();
    let files = files::read_files(edit, matching, &|path| session.absolute(path));
    if matches!(edit, Edit::Cell(_)) || files.values().any(std::result::Result::is_err) {
        return None;
    }
    let pages = edit.replay(matching, &files).ok()?.into_iter().filter_map(|change| {
        MarkedText::read(&paths::real(&session.absolute(&change.path)).to_string_lossy(), change.after)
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
