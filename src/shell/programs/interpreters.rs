//! Code handed to an interpreter: the calls in it that delete, write, or run a command.

use std::collections::HashMap;

use super::shells::child_shell;
use super::written::ScriptTexts;
use super::{Invocation, run, sql};
use crate::shell::Access;
use crate::shell::args::Arguments;
use crate::shell::reader::CommandReader;
use crate::shell::word::{ShellWord, Stream, listed};
use crate::text::is_word_char;

const REMOVE_TREE: &str = "rmtree remove_tree rm_rf rm_r remove_dir remove_entry removeSync emptyDirSync rimrafSync";
const REMOVE_FILE: &str = "rmSync rmdirSync rm unlink unlinkSync";
const WRITE_FILE: &str = "writeFileSync writeFile appendFileSync writeTextFileSync file_put_contents";
const RUN_COMMAND: &str = "system popen execSync spawnSync execFileSync shell_exec check_call check_output Popen";
const DROP_DATA: &str = "dropDatabase drop_database drop_collection drop_all flushall flushdb";
/// Their first argument is a text to look for.
const SEARCH: &str = "replace replaceAll sub subn gsub index indexOf find search match includes startswith startsWith split count compile";
const CHECKSUM: &str = "hashlib createHash Digest md5_file hash_file zipfile tarfile";
const MAX_TOKENS_SEARCHED: usize = 5000;
const MAX_ARGUMENT_TOKENS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum CodeToken<'a> {
    Name(&'a str),
    Text(&'a str),
    Mark(char),
}
use CodeToken::{Mark, Name, Text};

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let language = call.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let code_flags = match language {
        "python" | "pypy" | "py" => "-c",
        "node" | "nodejs" | "bun" | "tsx" | "ts-node" => "-e --eval -p --print",
        "ruby" | "perl" => "-e -E",
        "php" => "-r",
        "deno" | "rails" if listed("eval runner", call.texts().next()?) => {
            call.texts().skip(1).for_each(|code| read_code(reader, code));
            return Some(Stream::Unknown);
        }
        _ => return None,
    };
    let args = Arguments::leading(call.words, &format!("{code_flags} -M -I -W -X -r --require --import"));
    if args.has(code_flags) {
        args.values(code_flags).for_each(|code| read_code(reader, &code.text));
    } else if matches!(args.first(), "" | "-") {
        read_code(reader, call.input.text().unwrap_or_default());
    } else if let Some(code) = args.operands.first().and_then(|file| reader.known_text(file)) {
        read_code(reader, &code.text);
    } else if args.has("-m") || listed("manage.py artisan console", args.operands.first()?.base_name()) {
        return Some(run(reader, &args.operands, call.input));
    } else if language == "bun" {
        // It is a package manager too.
        return None;
    }
    Some(Stream::Unknown)
}

/// We do not follow a script's data, so every string that it does not search for may be written.
pub fn add_strings(texts: &mut ScriptTexts, code: &str) {
    let tokens = tokens(code);
    let is_sought_variable = |variable| {
        tokens.windows(3).any(
            |call| matches!(call, [Name(name), Mark('('), Name(first)] if *first == variable && listed(SEARCH, name)),
        )
    };
    for (at, token) in tokens.iter().enumerate() {
        let Text(text) = *token else { continue };
        let is_sought = match &tokens[..at] {
            _ if tokens.get(at + 1) == Some(&Name("in")) => true,
            [.., Name(name), Mark('(')] | [.., Name(name), Mark('('), Name("r")] => listed(SEARCH, name),
            [.., Name(variable), Mark('=')] if tokens.len() <= MAX_TOKENS_SEARCHED => is_sought_variable(*variable),
            _ => false,
        };
        if is_sought { &mut texts.sought } else { &mut texts.written }.push(text.to_owned());
    }
}

pub fn read_code(reader: &mut CommandReader, code: &str) {
    let mut texts = ScriptTexts::default();
    add_strings(&mut texts, code);
    reader.note_written(&texts.new_text(), None);
    let tokens = tokens(code);
    if tokens.iter().any(|token| matches!(token, Name(name) if listed(CHECKSUM, name))) {
        reader.note_recorded(&ShellWord::unknown_list());
    }
    let in_scratch = code.contains("mkdtemp") || code.contains("TemporaryDirectory") || code.contains(":memory:");
    let mut constants = HashMap::new();
    let listing = tokens.windows(3).find_map(|call| match call {
        [Name("glob" | "rglob"), Mark('('), Text(pattern)] => Some(ShellWord::pattern(*pattern)),
        _ => None,
    });
    for (at, token) in tokens.iter().enumerate() {
        let Name(name) = *token else { continue };
        let (before, after) = tokens.split_at(at);
        let after = after.get(1..).unwrap_or_default();
        if let [Mark('='), Text(value), ..]
        | [Mark('='), Name("Path"), Mark('('), Text(value), ..]
        | [Mark('='), Name("pathlib"), Mark('.'), Name("Path"), Mark('('), Text(value), ..] = after
        {
            constants.insert(name, *value);
        }
        if !matches!(after.first(), Some(Mark('(') | Text(_))) && !listed("delete_all destroy_all", name) {
            continue;
        }
        let owner = match before {
            [.., Name(owner), Mark('.')] => owner,
            [.., Text(path), Mark(')'), Mark('.')] => path,
            _ => "",
        };
        let arguments = arguments(after);
        let texts: Vec<&str> =
            arguments.iter().filter_map(|token| if let Text(text) = token { Some(*text) } else { None }).collect();
        let path = match (arguments, texts.first()) {
            ([Name(variable), ..], _) if constants.contains_key(variable) => constants.get(variable).copied(),
            (_, text) => text.copied(),
        };
        let file = path.map_or(ShellWord::unknown("${path}"), ShellWord::literal);
        let own_path = || ShellWord::literal(constants.get(owner).copied().unwrap_or(owner));
        let is_one_of = |names| listed(names, name);
        let no_filter = matches!(arguments, [] | [Mark('{'), Mark('}')]);
        if is_one_of(REMOVE_TREE)
            || is_one_of(REMOVE_FILE)
            || (listed("os Deno File", owner) && is_one_of("remove delete"))
        {
            let recursive = is_one_of(REMOVE_TREE) || arguments.contains(&Name("recursive"));
            if let Some(listing) = listing.as_ref().filter(|_| path.is_none() && !in_scratch) {
                reader.remove(listing, recursive);
            } else if arguments.is_empty() {
                reader.remove(&own_path(), false);
            } else if path.is_some() || !in_scratch {
                reader.remove(&file, recursive);
            }
        } else if is_one_of(WRITE_FILE) || (name == "open" && texts.iter().any(|mode| listed("w wb a w+ r+", mode))) {
            reader.touch(Access::Write, &file, false);
        } else if is_one_of("write_text write_bytes") {
            reader.touch(Access::Write, &own_path(), false);
        } else if is_one_of(RUN_COMMAND) || (is_one_of("run call exec") && listed("subprocess child_process", owner)) {
            child_shell(reader, &texts.join(" "), &[], &Stream::Unknown);
        } else if is_one_of("execute executescript exec query") && !in_scratch {
            path.and_then(sql::loss).into_iter().for_each(|lost| reader.danger(lost));
        } else if is_one_of(DROP_DATA)
            || (no_filter && is_one_of("deleteMany delete_many"))
            || (no_filter && is_one_of("drop remove") && before.iter().rev().take(7).any(|token| *token == Name("db")))
            || (is_one_of("delete_all destroy_all") && matches!(before, [.., Name(_), Mark('.')]))
            || (name == "delete" && matches!(before, [.., Name("all"), Mark('('), Mark(')'), Mark('.')]))
        {
            reader.danger("a database, or every record of a collection");
        }
    }
}

fn arguments<'a>(after_name: &'a [CodeToken<'a>]) -> &'a [CodeToken<'a>] {
    let [Mark('('), inside @ ..] = after_name else { return after_name.get(..1).unwrap_or_default() };
    let mut depth = 1;
    let count = inside.iter().take(MAX_ARGUMENT_TOKENS).take_while(|token| {
        depth += i32::from(**token == Mark('(')) - i32::from(**token == Mark(')'));
        depth > 0
    });
    inside.get(..count.count()).unwrap_or_default()
}

fn tokens(code: &str) -> Vec<CodeToken<'_>> {
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| rest.starts_with(quote));
        let length = if let Some(quote) = quote {
            let inside = rest.get(quote.len()..).unwrap_or_default();
            let escaped =
                |end: usize| inside.bytes().take(end).rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            let end =
                inside.match_indices(quote).map(|(end, _)| end).find(|&end| !escaped(end)).unwrap_or(inside.len());
            tokens.push(Text(inside.get(..end).unwrap_or_default()));
            end + 2 * quote.len()
        } else if first == '#' || rest.starts_with("// ") {
            rest.find('\n').unwrap_or(rest.len())
        } else if is_word_char(first) {
            let name = rest.split(|c| !is_word_char(c)).next().unwrap_or_default();
            tokens.push(Name(name));
            name.len()
        } else {
            tokens.push(Mark(first));
            first.len_utf8()
        };
        rest = rest.get(length..).unwrap_or_default().trim_start();
    }
    tokens
}
