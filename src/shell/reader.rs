//! The state of a shell while its commands are read, and the facts gathered so far.

use std::collections::HashMap;
use std::rc::Rc;

use super::location::{ShellPath, portable};
use super::loss::DiskLayout;
use super::word::{Provenance, ShellWord, Stream, listed};
use super::{Danger, Dialect, ShellReading, StartingPoint};
use crate::text::first_chars;

const MAX_DEPTH: usize = 40;
const MAX_DANGERS: usize = 32;
const MAX_QUOTED_CHARS: usize = 200;
const MAX_LOOP_PASSES: usize = 64;
const BASE_BUDGET_BYTES: usize = 1 << 20;
const INERT_VARIABLES: &str = "LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE TZ TERM COLUMNS NO_COLOR FORCE_COLOR CI";
/// Already exported or read by the shell, so that assigning one changes what later commands run.
const STEERING_VARIABLES: &str = "PATH HOME PAGER MANPAGER EDITOR VISUAL SHELL ENV BASH_ENV PROMPT_COMMAND PS1 PS4";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Machine {
    Here,
    Remote,
    /// A new container with nothing mounted, whose files nobody misses.
    Throwaway,
}

#[derive(Clone)]
pub enum Redirect {
    From(ShellWord),
    Text(ShellWord),
    To { file: ShellWord, append: bool },
}

impl Redirect {
    /// `None` when the operator only copies a file descriptor.
    pub fn parse(operator: &str, file: ShellWord) -> Option<Self> {
        if operator.ends_with('&') && file.text.chars().all(|c| c.is_ascii_digit() || c == '-') {
            None
        } else if operator == "<<<" {
            Some(Self::Text(file))
        } else if operator.contains('>') {
            Some(Self::To { file, append: operator.contains(">>") || operator == "<>" })
        } else {
            Some(Self::From(file))
        }
    }
}

pub struct SimpleCommand<'a> {
    pub source: &'a str,
    pub words: Vec<ShellWord>,
    pub redirects: Vec<Redirect>,
}

/// Reads a script in the reader's current dialect.
type Walk = fn(&mut CommandReader, &str, &Stream) -> Stream;

pub struct CommandReader {
    pub reading: ShellReading,
    pub layout: DiskLayout,
    pub cwd: ShellPath,
    pub earlier_folders: Vec<ShellPath>,
    pub dialect: Dialect,
    pub machine: Machine,
    pub functions: HashMap<String, String>,
    /// Scripts that run later, if at all: traps, and functions that nothing here calls.
    pub deferred: Vec<String>,
    variables: Rc<HashMap<String, Rc<[ShellWord]>>>,
    pub written_texts: HashMap<String, ShellWord>,
    /// The files that this command has filled from version control, and its pipes with their whole provenance.
    pub provenance: HashMap<String, Vec<Provenance>>,
    walk: Walk,
    quoted_command: String,
    depth: usize,
    loop_passes: usize,
    budget: usize,
}

impl CommandReader {
    pub fn new(place: &StartingPoint, command_bytes: usize, walk: Walk) -> Self {
        Self {
            reading: ShellReading { read_only: true, folders: vec![place.cwd.to_owned()], ..ShellReading::default() },
            layout: DiskLayout {
                project: portable(place.project),
                home: place.home.map_or("/home/~".into(), portable),
            },
            cwd: ShellPath::start(place.cwd),
            earlier_folders: Vec::new(),
            dialect: Dialect::Posix,
            machine: Machine::Here,
            functions: HashMap::new(),
            deferred: Vec::new(),
            variables: Rc::default(),
            written_texts: HashMap::new(),
            provenance: HashMap::new(),
            walk,
            quoted_command: String::new(),
            depth: 0,
            loop_passes: 1,
            budget: BASE_BUDGET_BYTES + command_bytes * 16,
        }
    }

    pub fn read(mut self, command: &str, dialect: Dialect) -> ShellReading {
        self.quote(command);
        self.script(command.trim_start_matches('\u{feff}'), dialect, &Stream::Unknown);
        while let Some(script) = self.deferred.pop() {
            self.script(&script, Dialect::Posix, &Stream::Unknown);
        }
        if self.reading.cut_short {
            self.quote(command);
            self.danger("an unknown amount: it is too large or too deeply nested to check");
        }
        self.reading
    }

    pub fn script(&mut self, text: &str, dialect: Dialect, input: &Stream) -> Stream {
        let outer = std::mem::replace(&mut self.dialect, dialect);
        let output = self.nested(text.len() + 256, |reader| (reader.walk)(reader, text, input));
        self.dialect = outer;
        output
    }

    /// Bounds the stack and the work, which expansion could otherwise make exponential.
    pub fn nested(&mut self, cost: usize, read: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if !self.spend(cost) || self.depth >= MAX_DEPTH {
            self.reading.cut_short = true;
            return Stream::Unknown;
        }
        self.depth += 1;
        let output = read(self);
        self.depth -= 1;
        output
    }

    /// Counts `cost` bytes of work, and says whether more may be done.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.reading.cut_short |= self.budget == 0;
        self.budget > 0
    }

    pub fn is_deep(&self) -> bool {
        self.depth >= MAX_DEPTH / 2
    }

    pub fn subshell<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.cwd.clone(), self.variables.clone(), self.machine);
        let result = read(self);
        (self.cwd, self.variables, self.machine) = saved;
        result
    }

    /// Reads `body` for each value, or once with them all when there are too many.
    pub fn for_each(&mut self, name: &str, values: Vec<ShellWord>, mut body: impl FnMut(&mut Self)) {
        let outer = self.loop_passes;
        if values.is_empty() || outer * values.len() > MAX_LOOP_PASSES {
            self.assign(name, values);
            return body(self);
        }
        self.loop_passes *= values.len();
        for value in values {
            self.assign(name, vec![value]);
            body(self);
        }
        self.loop_passes = outer;
    }

    pub fn redirected_input(&mut self, redirects: &[Redirect]) -> Option<Stream> {
        redirects.iter().fold(None, |input, redirect| match redirect {
            Redirect::From(file) => Some(self.read_file(file)),
            Redirect::Text(text) => Some(Stream::Text(text.clone())),
            Redirect::To { .. } => input,
        })
    }

    pub fn redirect_output(&mut self, redirects: &[Redirect], output: Stream) -> Stream {
        for redirect in redirects {
            if let Redirect::To { file, append } = redirect {
                self.write_file(file, &output, *append);
            }
        }
        output
    }

    pub fn quote(&mut self, source: &str) {
        self.quoted_command = first_chars(source.trim_start(), MAX_QUOTED_CHARS).trim_end().into();
    }

    pub fn assign(&mut self, name: &str, values: Vec<ShellWord>) {
        if listed(STEERING_VARIABLES, name) || name.starts_with("env:") {
            self.may_change();
        }
        // A table that a subshell shares is copied on the first write.
        let copied = if Rc::strong_count(&self.variables) > 1 { self.variables.len() * 8 } else { 0 };
        if self.spend(copied) {
            let key = self.variable_key(name);
            Rc::make_mut(&mut self.variables).insert(key, values.into());
        }
    }

    pub fn export(&mut self, name: &str) {
        if !listed(INERT_VARIABLES, name) {
            self.may_change();
        }
    }

    pub fn set_arguments(&mut self, arguments: &[ShellWord]) {
        for position in 1..=9 {
            self.assign(&position.to_string(), arguments.get(position - 1).into_iter().cloned().collect());
        }
        self.assign("@", arguments.to_vec());
        self.assign("*", arguments.to_vec());
    }

    pub fn variable(&mut self, name: &str) -> Option<Vec<ShellWord>> {
        if let Some(values) = self.variables.get(&self.variable_key(name)).cloned() {
            let bytes = values.iter().map(|value| value.text.len() + 1).sum();
            return self.spend(bytes).then(|| values.to_vec());
        }
        let name = if self.dialect == Dialect::Posix { name.to_owned() } else { name.to_uppercase() };
        let value = match name.trim_start_matches("ENV:") {
            "HOME" | "USERPROFILE" => ShellWord::literal(&self.layout.home),
            "PWD" | "CD" => self.cwd.word(),
            "CLAUDE_PROJECT_DIR" => ShellWord::literal(&self.layout.project),
            "TMPDIR" | "TEMP" | "TMP" | "RUNNER_TEMP" => ShellWord::unknown("/tmp/${user}"),
            "XDG_CACHE_HOME" => ShellWord::unknown(format!("{}/.cache", self.layout.home)),
            "SYSTEMROOT" | "WINDIR" => ShellWord::literal("C:/Windows"),
            "IFS" => ShellWord::literal(" "),
            _ => return None,
        };
        Some(vec![value])
    }

    fn variable_key(&self, name: &str) -> String {
        if self.dialect == Dialect::Posix { name.into() } else { name.to_lowercase() }
    }

    pub fn locate(&self, word: &ShellWord) -> ShellPath {
        let text = if self.dialect == Dialect::Posix { word.text.clone() } else { word.text.replace('\\', "/") };
        let text = match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{}{rest}", self.layout.home),
            Some(user) if user.starts_with(char::is_alphabetic) => format!("/home/{user}"),
            _ => text,
        };
        self.cwd.join(&word.with_text(text))
    }

    pub fn may_change(&mut self) {
        self.reading.read_only = false;
    }

    pub fn danger(&mut self, destroys: impl Into<String>) {
        self.may_change();
        let danger = Danger { command: self.quoted_command.clone(), destroys: destroys.into() };
        if self.reading.dangers.len() < MAX_DANGERS && !self.reading.dangers.contains(&danger) {
            self.reading.dangers.push(danger);
        }
    }

    pub fn elevate(&mut self) {
        self.may_change();
        self.reading.elevation.get_or_insert_with(|| self.quoted_command.clone());
    }
}
