//! Commands that change the shell's own state, or whose output can be told from their text.

use super::Invocation;
use super::written::added_lines;
use crate::shell::ShellPatch;
use crate::shell::args::Arguments;
use crate::shell::encoding::{decode_base64, unescape};
use crate::shell::reader::{CommandReader, Machine};
use crate::shell::word::{ShellWord, Stream};

const MAX_READ_VARIABLES: usize = 8;

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let text = match call.name {
        "cd" | "pushd" | "chdir" => {
            match call.args("").operands.last() {
                Some(folder) if folder.text == "-" => go_back(reader),
                Some(folder) => change_folder(reader, folder),
                None => change_folder(reader, &ShellWord::literal("~")),
            }
            ShellWord::default()
        }
        "popd" => {
            go_back(reader);
            ShellWord::default()
        }
        ":" | "true" => ShellWord::default(),
        "pwd" => reader.cwd.word(),
        "echo" => echo(call),
        "printf" if !call.mentions("-v") => printf(call.words),
        "which" => call.args("").operands.first().map(|name| ShellWord { unresolved: true, ..name.clone() })?,
        "mktemp" => {
            reader.may_change();
            ShellWord::unknown("/tmp/${mktemp}")
        }
        "base64" if call.args("").has("-d -D --decode") && !call.args("").has("-o --output") => {
            ShellWord::literal(decode_base64(call.input.text()?))
        }
        "read" | "mapfile" | "readarray" => {
            for name in call.args("-d -n -N -p -t -u").operands.iter().take(MAX_READ_VARIABLES) {
                reader.assign(&name.text, call.input.items());
            }
            ShellWord::default()
        }
        "trap" => {
            reader.may_change();
            reader.deferred.push(call.args("").first().into());
            ShellWord::default()
        }
        "alias" => {
            for (name, value) in call.texts().filter_map(|text| text.split_once('=')) {
                reader.may_change();
                reader.functions.insert(name.into(), format!("{value} \"$@\""));
            }
            return Some(Stream::Unknown);
        }
        "apply_patch" | "applypatch" => {
            reader.may_change();
            let text = call.texts().next().filter(|text| *text != "-").or(call.input.text())?;
            reader.note_written(&added_lines(text), None);
            if reader.machine == Machine::Here {
                reader.reading.patches.push(ShellPatch { text: text.into(), cwd: reader.cwd.path.clone().into() });
            }
            return Some(Stream::Unknown);
        }
        _ => return None,
    };
    Some(Stream::Text(text))
}

pub fn change_folder(reader: &mut CommandReader, folder: &ShellWord) {
    let next = reader.locate(folder);
    if reader.machine == Machine::Here {
        reader.reading.folders.push(next.path.clone().into());
    }
    reader.earlier_folders.push(std::mem::replace(&mut reader.cwd, next));
}

pub fn go_back(reader: &mut CommandReader) {
    reader.cwd = reader.earlier_folders.pop().unwrap_or_else(|| reader.locate(&ShellWord::unknown("$OLDPWD")));
}

fn echo(call: &Invocation) -> ShellWord {
    let is_flag = |text: &&str| text.strip_prefix('-').is_some_and(|flags| flags.chars().all(|c| "neE".contains(c)));
    let (flags, words) = call.words.split_at(call.texts().take_while(is_flag).count());
    let line = ShellWord::joined(words, " ");
    if Arguments::parse(flags, "").has("-e") { line.with_text(unescape(&line.text)) } else { line }
}

fn printf(words: &[ShellWord]) -> ShellWord {
    let Some((format, values)) = words.split_first() else { return ShellWord::default() };
    let mut values = values.iter().map(|value| value.text.as_str());
    let mut text = String::new();
    for (position, piece) in unescape(&format.text).split("%s").enumerate() {
        text.extend([if position == 0 { "" } else { values.next().unwrap_or_default() }, piece]);
    }
    text.extend(values.flat_map(|value| [value, "\n"]));
    ShellWord::joined(words, "").with_text(text)
}
