//! Programs that take a script as text.

use super::{Invocation, run};
use crate::shell::Dialect;
use crate::shell::args::Arguments;
use crate::shell::encoding::decode_base64;
use crate::shell::reader::{CommandReader, Machine};
use crate::shell::word::{ShellWord, Stream, listed};

const SHELLS: &str = "shell sh bash zsh dash ksh mksh ash fish csh tcsh";
const SSH_VALUED: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let joined = |words: &[ShellWord]| ShellWord::joined(words, " ");
    Some(match call.name {
        name if listed(SHELLS, name) => shell(reader, call),
        "source" | "." if reader.dialect == Dialect::PowerShell => run(reader, call.words, call.input),
        "source" | "." => {
            reader.may_change();
            let script = script_file(reader, call.words.first(), call.input)?;
            reader.script(&script, Dialect::Posix, &Stream::Unknown)
        }
        "eval" => evaluate(reader, &joined(call.words), Dialect::Posix, call.input),
        "watch" => {
            let script = joined(&Arguments::leading(call.words, "-n --interval").operands);
            reader.subshell(|reader| evaluate(reader, &script, Dialect::Posix, call.input))
        }
        "at" | "batch" => child_shell(reader, call.input.text()?, &[], &Stream::Unknown),
        "su" | "runuser" | "sg" | "script" | "nix-shell" | "concurrently" => {
            if listed("su runuser sg", call.name) && !call.is_rehearsal() {
                reader.elevate();
            }
            reader.may_change();
            let args = call.args("-c --command --run -u -s -g");
            let scripts =
                args.values("-c --command --run").chain(args.operands.iter().filter(|_| call.name == "concurrently"));
            for script in scripts.map(|script| script.text.as_str()).chain(call.input.text()) {
                child_shell(reader, script, &[], &Stream::Unknown);
            }
            run(reader, args.after(args.before_dashes.unwrap_or(usize::MAX)), call.input);
            Stream::Unknown
        }
        "ssh" => {
            let command = Arguments::leading(Arguments::leading(call.words, SSH_VALUED).after(1), SSH_VALUED).operands;
            let script = if command.is_empty() { call.input.text()?.into() } else { joined(&command).text };
            reader.subshell(|reader| {
                reader.machine = Machine::Remote;
                child_shell(reader, &script, &[], if command.is_empty() { &Stream::Unknown } else { call.input })
            })
        }
        "pwsh" | "powershell" => {
            let script = powershell_script(call).or_else(|| call.input.text().map(ShellWord::literal))?;
            reader.subshell(|reader| evaluate(reader, &script, Dialect::PowerShell, &Stream::Unknown))
        }
        "invoke-expression" | "iex" if reader.dialect == Dialect::PowerShell || call.name != "iex" => {
            let script = call.args("").operands.pop().or_else(|| call.input.text().map(ShellWord::literal))?;
            evaluate(reader, &script, Dialect::PowerShell, &Stream::Unknown)
        }
        "cmd" => {
            let switch = call.texts().position(|text| listed("/c /k //c", &text.to_lowercase()))?;
            let script = match call.words.get(switch + 1..)? {
                [script] => script.clone(),
                words => joined(&words.iter().map(requoted).collect::<Vec<_>>()),
            };
            reader.subshell(|reader| evaluate(reader, &script, Dialect::Cmd, call.input))
        }
        _ => return None,
    })
}

pub fn child_shell(reader: &mut CommandReader, script: &str, arguments: &[ShellWord], input: &Stream) -> Stream {
    reader.may_change();
    reader.subshell(|reader| {
        reader.set_arguments(arguments);
        reader.script(script, Dialect::Posix, input)
    })
}

fn evaluate(reader: &mut CommandReader, script: &ShellWord, dialect: Dialect, input: &Stream) -> Stream {
    if script.unresolved {
        reader.may_change();
    }
    reader.script(&script.text, dialect, input)
}

fn shell(reader: &mut CommandReader, call: &Invocation) -> Stream {
    let args = Arguments::leading(call.words, "-o -O --rcfile --init-file");
    if args.has("--rcfile --init-file") {
        reader.may_change();
    }
    if args.has("-n") {
        return Stream::Unknown;
    }
    if let Some(script) = args.operands.first().filter(|_| args.has("-c --command")) {
        return reader.subshell(|reader| {
            reader.assign("0", args.after(1).iter().take(1).cloned().collect());
            reader.set_arguments(args.after(2));
            evaluate(reader, script, Dialect::Posix, call.input)
        });
    }
    let file = args.operands.first().filter(|_| !args.has("-s"));
    let script = script_file(reader, file, call.input).unwrap_or_default();
    child_shell(reader, &script, args.after(usize::from(file.is_some())), &Stream::Unknown)
}

fn script_file(reader: &mut CommandReader, file: Option<&ShellWord>, input: &Stream) -> Option<String> {
    match file.filter(|file| !listed("- /dev/stdin", &file.text)) {
        Some(file) => reader.known_text(file).map(|script| script.text),
        None => input.text().map(String::from),
    }
}

fn powershell_script(call: &Invocation) -> Option<ShellWord> {
    let mut words = call.words;
    while let Some((word, rest)) = words.split_first() {
        let flag = word.text.to_lowercase().replace("--", "-");
        let abbreviates = |name: &str| flag.len() > 1 && name.starts_with(&flag);
        words = if !flag.starts_with('-') {
            return Some(ShellWord::joined(words, " "));
        } else if abbreviates("-command") {
            return Some(ShellWord::joined(rest, " ")).filter(|script| script.text != "-");
        } else if abbreviates("-encodedcommand") || flag == "-ec" {
            return Some(ShellWord::literal(decode_base64(&rest.first()?.text)));
        } else if ["-executionpolicy", "-ep", "-windowstyle", "-workingdirectory", "-version"]
            .into_iter()
            .any(abbreviates)
        {
            rest.get(1..)?
        } else {
            rest
        };
    }
    None
}

fn requoted(word: &ShellWord) -> ShellWord {
    if word.text.contains(' ') { word.with_text(format!("\"{}\"", word.text)) } else { word.clone() }
}
