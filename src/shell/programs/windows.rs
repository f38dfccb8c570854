//! PowerShell's cmdlets and the commands built into `cmd`.

use super::builtins::{change_folder, go_back};
use super::files::{copy_or_move, remove_all};
use super::find::selection;
use super::{Invocation, run};
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, Stream, listed};
use crate::shell::{Access, Dialect};

const VERBS: &str = "get set add remove clear new move copy rename start invoke out foreach where select write join";
const ALIASES: &[(&str, &str)] = &[
    ("remove-item", "rm ri del erase rd rmdir"),
    ("get-childitem", "ls dir gci"),
    ("get-item", "gi resolve-path"),
    ("get-content", "cat gc type"),
    ("set-content", "out-file tee-object export-csv"),
    ("add-content", "ac"),
    ("clear-content", "clc"),
    ("new-item", "ni"),
    ("move-item", "mv mi move"),
    ("copy-item", "cp cpi copy"),
    ("rename-item", "ren rni"),
    ("set-location", "cd sl chdir pushd push-location"),
    ("start-process", "start saps"),
    ("where-object", "? where select-object select sort-object sort"),
];
const READ_ONLY: &str = "get-location get-date get-process get-command get-help get-service get-member get-filehash \
    get-itemproperty test-path split-path measure-object format-table format-list out-string out-null write-host \
    convertto-json convertfrom-json compare-object group-object";
const VALUED: &str = "path literalpath filepath destination newname name value filter include exclude encoding itemtype \
    erroraction ea verb argumentlist args workingdirectory windowstyle totalcount tail first pattern depth childpath";

/// Whether a command given to a POSIX shell can only have been meant for Windows.
pub fn is_windows_command(name: &str, source: &str) -> bool {
    let name = name.to_lowercase();
    let is_cmdlet = name.split_once('-').is_some_and(|(verb, noun)| {
        listed(VERBS, verb) && listed("item childitem content process expression object location output path", noun)
    });
    let has_switch = || source.split_whitespace().any(|word| listed("/s /q -recurse", &word.to_lowercase()));
    is_cmdlet || listed("del erase rd ri gci out-file", &name) || (listed("rmdir rm", &name) && has_switch())
}

#[derive(Default)]
struct Parameters {
    named: Vec<(String, Option<ShellWord>)>,
    positional: Vec<ShellWord>,
}

impl Parameters {
    fn parse(words: &[ShellWord], slash_switches: bool) -> Self {
        let mut parameters = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let lower = word.text.to_lowercase();
            if slash_switches
                && lower.starts_with('/')
                && lower.split('/').all(|switch| switch.len() < 2)
                && lower != "/"
            {
                parameters.named.extend(lower.split('/').skip(1).map(|switch| (format!("/{switch}"), None)));
            } else if let Some(name) = lower.strip_prefix('-') {
                let takes_value = name.len() > 1 && VALUED.split_ascii_whitespace().any(|full| full.starts_with(name));
                match name.split_once(':') {
                    Some((_, "$false")) => {}
                    Some((name, _)) => {
                        let value = word.text.split_once(':').map(|(_, value)| word.with_text(value));
                        parameters.named.push((name.into(), value));
                    }
                    None => {
                        parameters.named.push((name.into(), if takes_value { words.next().cloned() } else { None }))
                    }
                }
            } else {
                parameters.positional.push(word.clone());
            }
        }
        parameters
    }

    fn given<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Option<ShellWord>> {
        let abbreviates = |given: &str| !given.is_empty() && names.split(' ').any(|name| name.starts_with(given));
        self.named.iter().filter(move |(given, _)| abbreviates(given)).map(|(_, value)| value)
    }

    fn has(&self, names: &str) -> bool {
        self.given(names).next().is_some()
    }

    fn values(&self, names: &str) -> Vec<ShellWord> {
        self.given(names).flatten().cloned().collect()
    }

    /// Cmdlets expand wildcards themselves, quoted or not.
    fn paths(&self) -> Vec<ShellWord> {
        let paths = [self.values("path literalpath filepath"), self.positional.clone()].concat().into_iter();
        paths.map(|path| ShellWord { glob: path.glob || path.text.contains('*'), ..path }).collect()
    }
}

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let native = reader.dialect != Dialect::Posix;
    if !native && !is_windows_command(call.name, "") {
        return None;
    }
    let cmdlet = ALIASES.iter().find(|(_, aliases)| listed(aliases, call.name)).map_or(call.name, |(cmdlet, _)| cmdlet);
    let parameters = Parameters::parse(call.words, call.name != cmdlet);
    let paths = parameters.paths();
    let piped_or_named = || if paths.is_empty() { call.input.items() } else { paths.clone() };
    let recursive = parameters.has("recurse /s rf fr -recursive");
    match cmdlet {
        "remove-item" | "clear-content" | "move-item" if parameters.has("whatif") || call.mentions("/? --help") => {}
        "remove-item" => {
            reader.may_change();
            let names = parameters.values("include filter");
            let mut targets = if names.is_empty() { piped_or_named() } else { selection(&paths, "**/", &names) };
            targets.retain(|target| {
                !["env:", "variable:", "alias:"].iter().any(|drive| target.text.to_lowercase().starts_with(drive))
            });
            remove_all(reader, &targets, recursive);
        }
        "get-childitem" => {
            let (patterns, roots): (Vec<ShellWord>, Vec<ShellWord>) =
                paths.into_iter().partition(|path| path.text.starts_with('*'));
            let names = [parameters.values("include filter"), patterns].concat();
            return Some(Stream::Paths(selection(&roots, if recursive { "**/" } else { "" }, &names)));
        }
        "get-item" => return Some(Stream::Paths(paths)),
        "join-path" => {
            return Some(Stream::Text(ShellWord::joined(&[paths, parameters.values("childpath")].concat(), "/")));
        }
        "write-output" => return Some(Stream::Text(ShellWord::joined(call.words, " "))),
        "where-object" => return Some(call.input.clone()),
        // Its script block has been read already; anything else names a method to call.
        "foreach-object" | "%" | "foreach" if call.words.iter().all(|word| word.unresolved || word.glob) => {}
        "get-content" => paths.iter().for_each(|file| reader.touch(Access::Read, file, false)),
        "select-string" => {
            let unnamed = parameters.positional.iter().skip(usize::from(parameters.values("pattern").is_empty()));
            parameters.values("path").iter().chain(unnamed).for_each(|file| reader.touch(Access::Read, file, false));
        }
        "set-content" | "add-content" | "new-item" => {
            reader.may_change();
            let append = cmdlet != "set-content" || parameters.has("append");
            let values = parameters.values("value inputobject").into_iter().chain(parameters.positional.clone());
            let given = values.map(|value| Provenance::Text(value.text));
            let piped = call.input.text().map(|text| Provenance::Text(text.into()));
            let content = Stream::MadeFrom(given.chain(piped).collect());
            paths.iter().take(1).for_each(|file| reader.write_file(file, &content, append));
        }
        "clear-content" => {
            reader.may_change();
            piped_or_named().iter().for_each(|file| reader.write_file(file, &Stream::empty(), false));
        }
        "move-item" | "copy-item" | "rename-item" => {
            reader.may_change();
            let mut sources = paths;
            let target = parameters.values("destination newname").pop().or_else(|| sources.pop())?;
            let sources = if sources.is_empty() { call.input.items() } else { sources };
            let target = match sources.first().filter(|_| cmdlet == "rename-item") {
                Some(source) => source.child(&ShellWord::literal("..")).child(&target),
                None => target,
            };
            copy_or_move(reader, &sources, &target, cmdlet != "copy-item");
        }
        "set-location" => change_folder(reader, paths.first()?),
        "pop-location" => go_back(reader),
        "start-process" => start_process(reader, &parameters),
        "robocopy" if parameters.positional.iter().any(|word| listed("/mir /purge", &word.text.to_lowercase())) => {
            reader.remove(paths.get(1)?, true);
        }
        "if" if reader.dialect == Dialect::Cmd => {
            let condition = call.texts().position(|text| text.eq_ignore_ascii_case("exist"))?;
            return Some(run(reader, call.words.get(condition + 2..)?, call.input));
        }
        name if name.ends_with("directory]::delete") => reader.remove(paths.first()?, paths.len() > 1),
        name if name.ends_with("file]::delete") => reader.remove(paths.first()?, false),
        name if name.contains("file]::write") || name.contains("file]::append") => {
            reader.touch(Access::Write, paths.first()?, false);
        }
        name if listed(READ_ONLY, name) => {}
        _ => return None,
    }
    Some(Stream::Unknown)
}

fn start_process(reader: &mut CommandReader, parameters: &Parameters) {
    reader.may_change();
    if parameters.values("verb").iter().any(|verb| verb.text.eq_ignore_ascii_case("runas")) {
        reader.elevate();
    }
    let mut command = parameters.paths();
    let arguments = parameters.values("argumentlist args");
    command.splice(command.len().min(1)..command.len().min(1), arguments);
    reader.subshell(|reader| {
        reader.script(&ShellWord::joined(&command, " ").text, Dialect::PowerShell, &Stream::Unknown)
    });
}
