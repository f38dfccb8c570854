//! What a tool that we do not know, such as an MCP server's, does to files. Its name and its arguments' names tell.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{SessionContext, ToolCall};
use crate::shell::{Access, FileEffect};
use crate::system::paths;
use crate::text::names::lowercase_parts;
use crate::text::words::is_among;

const READS: &str = "read get view show cat list preview check describe inspect analyze diff compare validate";
const SEARCHES: &str = "find search grep query";
const WRITES: &str = "write overwrite rewrite edit multiedit modify replace substitute patch append prepend insert \
    truncate format reformat fix autofix refactor restore revert undo";
const DELETES: &str = "delete remove rm unlink trash erase";
const MOVES: &str = "move mv rename";
const COPIES: &str = "copy cp duplicate download";
/// These change a file only if it is their object: `create_file`, but not `create_issue`.
const MAY_WRITE: &str = "create add set put update save apply change organize clear push";
const FILE_PARTS: &str = "file files path content contents text line lines code source symbol block range cell \
    function method class import imports diff changes edits workspace";
const FOLDERS: &str = "dir directory folder";
/// The argument that holds the verb, where one tool does several jobs.
const VERB_ARGUMENTS: &str = "command operation action op mode";
const NEW_TEXTS: &str = "content contents edits replacement patch";
const WHOLE_TEXTS: [&str; 3] = ["content", "contents", "file_text"];

const PATHS: &str = "path paths file files filename filenames filepath filepaths pathname uri";
/// With one of these in its name, an argument says something about a file, and names none.
const ABOUT_FILES: &str = "content contents text type encoding id size mask pattern exclude ignore config";
const SOURCES: &str = "source sources src from";
const DESTINATIONS: &str = "destination dest dst to target";
const OUTPUTS: &str = "output out destination dest dst";
const BASES: &str = "project repo repository root workspace cwd base";

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Read,
    Write,
    Delete,
    Move,
    Copy,
    Unknown,
}

/// A text among a tool's arguments, with the words of its name.
struct Argument<'a> {
    name: Vec<String>,
    text: &'a str,
    /// The object that holds it.
    owner: &'a Value,
}

/// What a call may write, as far as its arguments show.
pub struct Writing {
    /// Each with its whole new text, where the call holds that.
    pub files: Vec<(PathBuf, Option<String>)>,
    /// All of the call's texts.
    pub text: String,
}

pub fn effects(session: &SessionContext, call: &ToolCall) -> Vec<FileEffect> {
    effects_by(session, call, &arguments_of(call), |argument, verb| argument.access(verb))
}

/// It names more files than [`effects`], since what became of them is looked at afterwards.
pub fn writing(session: &SessionContext, call: &ToolCall) -> Writing {
    let arguments = arguments_of(call);
    let text = Vec::from_iter(arguments.iter().map(|argument| argument.text)).join("\n");
    let may_write = |argument: &Argument, verb| (verb != Verb::Read && argument.is_path()).then_some(Access::Write);
    let whole_text = |path: &Path| {
        let is_named = |argument: &&Argument| argument.is_path() && path.ends_with(argument.text);
        let owner = arguments.iter().find(is_named).filter(|_| verb_of(call, &arguments) == Verb::Write)?.owner;
        WHOLE_TEXTS.iter().find_map(|name| owner[name].as_str()).map(str::to_owned)
    };
    let files = effects_by(session, call, &arguments, may_write).into_iter().map(|effect| effect.path);
    Writing { files: files.map(|path| (path.clone(), whole_text(&path))).collect(), text }
}

fn effects_by(
    session: &SessionContext,
    call: &ToolCall,
    arguments: &[Argument],
    access: impl Fn(&Argument, Verb) -> Option<Access>,
) -> Vec<FileEffect> {
    let verb = verb_of(call, arguments);
    let is_rehearsal = ["dryRun", "dry_run", "preview"].iter().any(|name| call.input[name] == true);
    let names_a_file = arguments.iter().any(|argument| argument.is_path() && !argument.is_base());
    let (bases, files): (Vec<_>, Vec<_>) = (arguments.iter())
        .partition(|argument| argument.is_base() || names_a_file && argument.is_named(FOLDERS) && !argument.is_path());

    // The tool does not say what a relative path starts from.
    let mut starts: Vec<_> =
        bases.iter().map(|base| session.absolute(base.text)).filter(|base| base.is_dir()).collect();
    if starts.is_empty() {
        starts = vec![session.cwd.clone(), session.root.clone()];
    }
    let mut effects = Vec::new();
    for argument in files.into_iter().filter(|_| !is_rehearsal) {
        let Some((access, path)) = access(argument, verb).zip(local_path(argument.text)) else { continue };
        for start in &starts {
            let mut effect = FileEffect::on_file(access, paths::absolute(start, paths::expand_home(&path)));
            effect.recursive = effect.removes();
            effects.push(effect);
        }
    }
    effects.dedup();
    effects
}

fn arguments_of(call: &ToolCall) -> Vec<Argument<'_>> {
    let mut arguments = Vec::new();
    collect_arguments("", &call.input, &call.input, &mut arguments);
    arguments
}

fn collect_arguments<'a>(name: &str, value: &'a Value, owner: &'a Value, found: &mut Vec<Argument<'a>>) {
    match value {
        Value::String(text) => found.push(Argument { name: lowercase_parts(name), text, owner }),
        Value::Array(items) => items.iter().for_each(|item| collect_arguments(name, item, owner, found)),
        Value::Object(fields) => fields.iter().for_each(|(name, field)| collect_arguments(name, field, value, found)),
        _ => {}
    }
}

fn verb_of(call: &ToolCall, arguments: &[Argument]) -> Verb {
    let own_name = call.tool.rsplit("__").next().unwrap_or_default();
    let chosen =
        arguments.iter().filter(|argument| matches!(&argument.name[..], [name] if is_among(name, VERB_ARGUMENTS)));
    let mut names = chosen.map(|argument| argument.text).filter(|text| !text.contains(' ')).chain([own_name]);
    names.find_map(|name| verb_in(&lowercase_parts(name))).unwrap_or_else(|| {
        let brings_text = arguments.iter().any(|argument| argument.is_named(NEW_TEXTS) || argument.is_named("new"));
        if brings_text { Verb::Write } else { Verb::Unknown }
    })
}

/// The first verb decides: `get_edit_history` reads. A search may come before one: `find_and_replace`.
fn verb_in(words: &[String]) -> Option<Verb> {
    let verb_at = |(at, word): (usize, &String)| {
        let object = &words[at + 1..];
        // `git_add` only stages a file.
        let is_about = |nouns| object.is_empty() && word != "add" || object.iter().any(|noun| is_among(noun, nouns));
        let takes_whole_files = is_about("file files path") || is_about(FOLDERS);
        Some(match word {
            word if is_among(word, READS) => Verb::Read,
            word if is_among(word, WRITES) => Verb::Write,
            word if is_among(word, COPIES) => Verb::Copy,
            word if is_among(word, DELETES) && takes_whole_files => Verb::Delete,
            word if is_among(word, MOVES) && takes_whole_files => Verb::Move,
            word if [DELETES, MOVES, MAY_WRITE].iter().all(|verbs| !is_among(word, verbs)) => return None,
            _ if is_about(FILE_PARTS) => Verb::Write,
            _ => Verb::Unknown,
        })
    };
    let searches = words.iter().any(|word| is_among(word, SEARCHES));
    words.iter().enumerate().find_map(verb_at).or(searches.then_some(Verb::Unknown))
}

impl Argument<'_> {
    fn is_named(&self, words: &str) -> bool {
        self.name.iter().any(|word| is_among(word, words))
    }

    fn is_path(&self) -> bool {
        self.is_named(PATHS) && !self.is_named(ABOUT_FILES)
    }

    /// `project_path`, but not `pathInProject`.
    fn is_base(&self) -> bool {
        self.name.first().is_some_and(|word| is_among(word, BASES)) && !self.is_named("file relative")
    }

    fn access(&self, verb: Verb) -> Option<Access> {
        let is_destination = self.is_named(DESTINATIONS) || self.is_named("new") && self.is_path();
        match verb {
            Verb::Move if is_destination => Some(Access::MoveTo),
            Verb::Copy if is_destination => Some(Access::Write),
            Verb::Move if self.is_path() || self.is_named(SOURCES) => Some(Access::MoveFrom),
            Verb::Delete if self.is_path() || self.is_named(FOLDERS) => Some(Access::Delete),
            _ if !self.is_path() => None,
            _ if self.is_named(OUTPUTS) => Some(Access::Write),
            Verb::Write => Some(Access::Write),
            Verb::Read => Some(Access::Read),
            _ => None,
        }
    }
}

fn local_path(text: &str) -> Option<String> {
    match text.strip_prefix("file://") {
        Some(path) => Some(percent_decode_str(path).decode_utf8_lossy().into_owned()),
        None => (!text.is_empty() && !text.contains("://") && !text.contains('\n')).then(|| text.to_owned()),
    }
}
