//! What each program does with its arguments.

mod archives;
mod builtins;
mod databases;
mod editors;
mod files;
mod find;
mod git;
mod interpreters;
mod read_only;
mod recorders;
mod services;
mod shells;
mod spelling;
mod sql;
mod windows;
mod wrappers;
mod written;

pub use read_only::only_shows_the_guard;
pub use windows::is_windows_command;

use super::Dialect;
use super::args::Arguments;
use super::reader::{CommandReader, Machine, SimpleCommand};
use super::word::{Provenance, ShellWord, Stream, listed};

const UNCOMMITTED: &str = "uncommitted changes";
const SYSTEM_BIN_FOLDERS: &str = "/bin /usr/bin /usr/local/bin /opt/homebrew/bin";
const TEXT_FILTERS: &str = "sort uniq cut shuf rev fmt fold expand column paste comm join iconv perl";
/// GNU tools as Homebrew names them.
const PREFIXED_TOOLS: &str = "grm gsed gfind gxargs gmv gcp gdd gshred gtruncate gtimeout gchmod gchown";

pub struct Invocation<'a> {
    pub name: &'a str,
    pub words: &'a [ShellWord],
    pub input: &'a Stream,
}

impl Invocation<'_> {
    fn args(&self, valued: &str) -> Arguments {
        Arguments::parse(self.words, valued)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.text.as_str())
    }

    /// Only an exact spelling counts.
    fn mentions(&self, words: &str) -> bool {
        self.texts().any(|text| listed(words, text))
    }

    fn is_rehearsal(&self) -> bool {
        let mut flags = self.texts().take_while(|text| *text != "--").filter(|text| text.starts_with('-'));
        flags.any(|flag| match flag.split_once('=') {
            Some((flag, value)) => flag == "--dry-run" && !listed("none false", value),
            None => listed("--help -help --dry-run --dryrun --what-if --pretend -whatif", &flag.to_lowercase()),
        })
    }
}

/// Gives the program's output, or `None` when the program is not one of its own.
type Family = fn(&mut CommandReader, &Invocation) -> Option<Stream>;

const RUN_OTHER_COMMANDS: [Family; 5] = [windows::read, builtins::read, shells::read, wrappers::read, find::read];
const DO_THE_WORK: [Family; 7] =
    [git::read, archives::read, files::read, editors::read, databases::read, interpreters::read, services::read];

pub fn run_redirected(reader: &mut CommandReader, command: SimpleCommand, input: &Stream) -> Stream {
    reader.quote(command.source);
    let redirected = reader.redirected_input(&command.redirects);
    let output = run(reader, &command.words, redirected.as_ref().unwrap_or(input));
    reader.quote(command.source);
    reader.redirect_output(&command.redirects, output)
}

fn run(reader: &mut CommandReader, words: &[ShellWord], input: &Stream) -> Stream {
    let Some((program, arguments)) = words.split_first() else { return Stream::empty() };
    reader.nested(words.iter().map(|word| word.text.len() + 1).sum(), |reader| {
        reader.spend(input.bytes());
        let name = program_name(program);
        let spelled = arguments.iter().map(|word| word.text.clone());
        reader.reading.commands.push(std::iter::once(name.clone()).chain(spelled).collect());
        reader.reading.spellings.extend(spelling::spellings(&name, program, arguments));
        if let Some(output) = run_own_script(reader, program, arguments, input) {
            return output;
        }
        let folder = program.text.rsplit_once(['/', '\\']).map(|(folder, _)| folder);
        if program.unresolved || folder.is_some_and(|folder| !listed(SYSTEM_BIN_FOLDERS, folder)) {
            reader.may_change();
        }
        let call = Invocation { name: &name, words: arguments, input };
        if let Some(output) = RUN_OTHER_COMMANDS.iter().find_map(|read| read(reader, &call)) {
            return output;
        }
        if !read_only::is_read_only(&call) {
            reader.may_change();
        }
        if call.is_rehearsal() {
            return Stream::Unknown;
        }
        recorders::read(reader, &call);
        let effects_before = reader.reading.files.len();
        match DO_THE_WORK.iter().find_map(|read| read(reader, &call)).unwrap_or_default() {
            known @ (Stream::Text(_) | Stream::Paths(_)) => known,
            _ if reader.machine != Machine::Here => Stream::Unknown,
            output => {
                let mut read = reader.files_read_since(effects_before);
                if read.is_empty() {
                    read = likely_inputs(reader, &call);
                }
                let is_filter = output.provenance().iter().all(|from| matches!(from, Provenance::Text(_)));
                let passed_on = if is_filter { input.passed_on() } else { Vec::new() };
                Stream::MadeFrom([output.provenance(), &passed_on, &read].concat())
            }
        }
    })
}

/// The arguments that look like files for the program to read.
fn likely_inputs(reader: &CommandReader, call: &Invocation) -> Vec<Provenance> {
    // A search has told its files, and the rest is its pattern. `export -f requirements.txt` names a format.
    if listed("grep egrep fgrep rg ag curl wget", call.name) || call.mentions("export") {
        return Vec::new();
    }
    let names_no_input = |flag: &str| {
        listed("-I -x", flag)
            || ["--exclude", "--ignore", "--stdin", "--name"].iter().any(|start| flag.starts_with(start))
    };
    let is_file = |word: &ShellWord| word.text.contains(['.', '/', '$']) || listed(TEXT_FILTERS, call.name);
    let after_flags = std::iter::once("").chain(call.texts()).zip(call.words);
    let files = after_flags.filter(|(flag, word)| is_file(word) && !names_no_input(flag));
    files.map(|(_, word)| Provenance::File(reader.locate(word).path)).collect()
}

fn program_name(program: &ShellWord) -> String {
    // A variable that holds a program is as a rule named for it: `$GIT`, `${SUDO}`.
    let name = program.base_name().trim_matches(['$', '{', '}']).to_lowercase();
    let name = name.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(&name);
    let name = [".exe", ".cmd", ".bat", ".com"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    name.get(usize::from(listed(PREFIXED_TOOLS, name))..).unwrap_or(name).into()
}

/// `None` unless this same command defined the function or wrote the script.
fn run_own_script(
    reader: &mut CommandReader,
    program: &ShellWord,
    arguments: &[ShellWord],
    input: &Stream,
) -> Option<Stream> {
    // Out of the table while it runs, so that recursion ends.
    if let Some(body) = reader.functions.remove(&program.text) {
        reader.deferred.retain(|script| *script != body);
        reader.set_arguments(arguments);
        let output = reader.script(&body, Dialect::Posix, input);
        reader.functions.insert(program.text.clone(), body);
        return Some(output);
    }
    let script = Some(program).filter(|program| program.text.contains('/')).and_then(|file| reader.known_text(file))?;
    let interpreter = script.text.lines().next().filter(|line| line.starts_with("#!"));
    interpreter
        .is_none_or(|line| line.ends_with("sh"))
        .then(|| shells::child_shell(reader, &script.text, arguments, input))
}
