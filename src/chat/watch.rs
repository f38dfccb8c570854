//! Compares the messages before and after a call, to learn which of them the agent wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::ledger::{self, Ledger, Print};
use super::marker::{self, MARKER};
use super::message::{Message, Page};
use super::mode::Mode;
use super::reach::Reached;
use super::scan::{MarkedFile, Scan};
use crate::edit::{Action, Edit, ToolCall};
use crate::failure::Result;
use crate::host::{Answer, Call, Situation};
use crate::shell::{Access, FileEffect};
use crate::store::{files, places};
use crate::text::first_chars;
use crate::text::words::{Wording, without_whitespace};

const PART: &str = "chat-calls.json";
const MOST_OPEN: usize = 50;
const MOST_QUOTES: usize = 100;
const QUOTE_CHARS: usize = 300;

#[derive(Default, Serialize, Deserialize)]
struct Calls {
    open: Vec<Watch>,
    /// Marked lines that the agent has written anywhere, such as in a script that it may run later.
    quotes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Watch {
    call: String,
    /// Each with whether it is a pattern, and whether it reaches into folders.
    paths: Vec<(PathBuf, bool, bool)>,
    /// What an edit will write. The user may save a message of their own while the edit waits for its turn.
    expected: Option<Vec<Wording>>,
    elsewhere: Elsewhere,
    before: BTreeMap<PathBuf, Vec<Print>>,
}

/// Which new messages are the agent's in files that the call does not name. The user keeps typing while tests run.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Elsewhere {
    None,
    Quoted,
    All,
}

/// `reached` is what the call's effects change.
pub fn open(situation: &Situation, call: &Call, reached: &Reached) -> Result<()> {
    let input = if is_marked(&call.tool.input) { call.tool.input.to_string() } else { String::new() };
    let (mut expected, mut elsewhere, mut quotes) = (None, Elsewhere::None, quotes_in(&input));
    match &call.tool.action {
        Action::Read { .. } => return Ok(()),
        Action::Edit(_) | Action::Other if input.is_empty() && reached.files.is_empty() => return Ok(()),
        Action::Edit(edit) => {
            expected = written_by(situation, edit);
            quotes.retain(|quote| {
                !reached.files.iter().flat_map(|file| &file.page.messages).any(|old| is_quote_of(quote, old))
            });
        }
        Action::Other => elsewhere = Elsewhere::Quoted,
        Action::Shell { .. } if call.shell().is_some_and(|reading| reading.read_only) => return Ok(()),
        Action::Shell { command, .. } if marker::is_in(command) => elsewhere = Elsewhere::All,
        Action::Shell { .. } if situation.session.read::<Calls>(PART).quotes.is_empty() => {}
        Action::Shell { .. } => elsewhere = Elsewhere::Quoted,
    }
    let changes = || call.effects().iter().filter(|effect| effect.changes() && !effect.unresolved);
    let resolved = super::lock::resolved_by(situation, call);
    if elsewhere == Elsewhere::None && resolved.is_empty() && changes().all(|effect| effect.access == Access::Delete) {
        return Ok(());
    }
    Ledger::forget_deleted(&situation.root);
    let paths = changes().chain(&resolved).map(|effect| (effect.path.clone(), effect.glob, effect.recursive)).collect();
    let (others, resolved) = (files_elsewhere(situation, elsewhere), Reached::by(&resolved));
    let before = reached.files.iter().chain(&others).chain(&resolved.files);
    let before = before.map(|file| (places::real(&file.path), ledger::prints(&file.page))).collect();
    situation.session.update(PART, |calls: &mut Calls| {
        calls.open.push(Watch { call: call.tool.id.clone(), paths, expected, elsewhere, before });
        calls.open.drain(..calls.open.len().saturating_sub(MOST_OPEN));
        calls.quotes.extend(quotes);
        calls.quotes.drain(..calls.quotes.len().saturating_sub(MOST_QUOTES));
    })
}

/// After `call` has run, or with `None`, between turns: hosts do not report the end of a call that failed.
pub fn close(situation: &Situation, call: Option<&ToolCall>) -> Answer {
    let is_due = |watch: &Watch| call.is_none_or(|call| call.id == watch.call);
    let Calls { mut open, quotes } = match call.map(|call| &call.action) {
        Some(Action::Read { .. }) => return Answer::default(),
        _ => situation.session.read(PART),
    };
    open.retain(is_due);
    if open.is_empty() {
        return Answer::default();
    }
    let answers: Vec<Answer> = open.iter().map(|watch| watch.compare(situation, &quotes)).collect();
    let _ = situation.session.update(PART, |calls: &mut Calls| calls.open.retain(|watch| !is_due(watch)));
    answers.into_iter().fold(Answer::default(), Answer::and)
}

/// For a scan in the middle of a turn, when calls may still be running.
pub fn compare_open(situation: &Situation) {
    let Calls { open, quotes } = situation.session.read(PART);
    open.iter().for_each(|watch| drop(watch.compare(situation, &quotes)));
}

impl Watch {
    fn compare(&self, situation: &Situation, quotes: &[String]) -> Answer {
        let effects: Vec<FileEffect> = (self.paths.iter().cloned())
            .map(|(path, glob, recursive)| FileEffect {
                access: Access::Write,
                path,
                glob,
                recursive,
                unresolved: false,
            })
            .collect();
        let (mut files, others) = (Reached::by(&effects).files, files_elsewhere(situation, self.elsewhere));
        let named: Vec<PathBuf> = files.iter().map(|file| places::real(&file.path)).collect();
        files.extend(others.into_iter().filter(|file| !named.contains(&places::real(&file.path))));
        if files.is_empty() && self.before.is_empty() {
            return Answer::default();
        }
        let (known, mut written) = (Ledger::read(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let prints = ledger::prints(&file.page);
            let added = ledger::added(&self.earlier(&file.path, &known), &prints);
            let is_the_agents = |message: &Message| match &self.expected {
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
        let answer = record(situation, written);
        Ledger::forget_deleted(&situation.root);
        if Mode::read(situation).on {
            let known = Ledger::read();
            files.iter_mut().for_each(|file| known.note_authors(file));
            let _ = Mode::update(situation, |mode| mode.observe(&files, |path| self.before.contains_key(path)));
        }
        answer
    }

    /// The file's messages before the call, with the user's from any file that the call moved away.
    fn earlier(&self, path: &Path, ledger: &Ledger) -> Vec<Print> {
        let moved = self
            .before
            .iter()
            .filter(|(from, _)| !from.exists())
            .flat_map(|(from, prints)| prints.iter().filter(|print| !ledger.holds(from, print.wording)));
        self.before.get(&places::real(path)).into_iter().flatten().chain(moved).cloned().collect()
    }
}

fn record(situation: &Situation, written: Vec<(PathBuf, usize, Print)>) -> Answer {
    let Some((path, line, _)) = written.first() else { return Answer::default() };
    let place = format!("{}:{line}", places::relative(&situation.root, path));
    let notice =
        format!("the agent wrote or changed the message at {place}, so it is ignored; reword it to make it yours");
    let recorded =
        Ledger::update(|ledger| written.into_iter().for_each(|(path, _, print)| ledger.record(&path, print)));
    match recorded {
        Ok(()) => Answer { notices: vec![notice], ..Answer::default() },
        Err(failure) => Answer::warning(failure.one_line()),
    }
}

fn files_elsewhere(situation: &Situation, elsewhere: Elsewhere) -> Vec<MarkedFile> {
    if elsewhere == Elsewhere::None {
        return Vec::new();
    }
    let changed = Scan::of(&situation.root, &[], &|_| true).unwrap_or_default();
    let mode = Some(Mode::read(situation)).filter(|mode| mode.on && !mode.targets.is_empty());
    let mut files = mode.and_then(|mode| mode.scan(situation).ok()).unwrap_or_default().files;
    files.retain(|file| changed.files.iter().all(|other| other.path != file.path));
    files.into_iter().chain(changed.files).collect()
}

/// `None` when we cannot tell what the edit leaves on disk.
fn written_by(situation: &Situation, edit: &Edit) -> Option<Vec<Wording>> {
    let host = situation.host.kind();
    let files = files::read_files(edit, host, &|path| situation.absolute(path));
    if matches!(edit, Edit::Cell(_)) || files.values().any(std::result::Result::is_err) {
        return None;
    }
    let pages = edit.replay(host, &files).ok()?.into_iter().filter_map(|change| {
        Page::read(&places::real(&situation.absolute(&change.path)).to_string_lossy(), change.after)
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
    let quotes = json.match_indices(MARKER).take(MOST_QUOTES).map(|(at, _)| {
        let rest = first_chars(&json[at..], QUOTE_CHARS);
        without_whitespace(rest.split(['\\', '"', '\'', '`', '$', '%', '{']).next().unwrap_or(rest))
    });
    quotes.filter(|quote| quote.len() > MARKER.len()).collect()
}

fn is_quote_of(quote: &str, message: &Message) -> bool {
    let said = without_whitespace(message.text.find(MARKER).map_or("", |at| &message.text[at..]));
    said.starts_with(quote) || quote.starts_with(&said)
}
