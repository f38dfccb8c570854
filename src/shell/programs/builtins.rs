//! Commands that change the shell's own state, or whose output can be told from their text.

use super::Call;
use crate::shell::Patch;
use crate::shell::args::Args;
use crate::shell::encoding::{decode_base64, unescape};
use crate::shell::reader::{CommandReader, Site};
use crate::shell::word::{Stream, Word};

const MAX_READ_VARIABLES: usize = 8;

pub fn read(reader: &mut CommandReader, call: &Call) -> Option<Stream> {
    let text = match call.name {
        "cd" | "pushd" | "chdir" => {
            match call.args("").operands.last() {
                Some(folder) if folder.text == "-" => go_back(reader),
                Some(folder) => change_folder(reader, folder),
                None => change_folder(reader, &Word::literal("~")),
            }
            Word::default()
        }
        "popd" => {
            go_back(reader);
            Word::default()
        }
        ":" | "true" => Word::default(),
        "pwd" => reader.cwd.word(),
        "echo" => echo(call),
        "printf" if !call.mentions("-v") => printf(call.words),
        "which" => call.args("").operands.first().map(|name| Word { unresolved: true, ..name.clone() })?,
        "mktemp" => {
            reader.may_change();
            Word::unknown("/tmp/${mktemp}")
        }
        "base64" if call.args("").has("-d -D --decode") && !call.args("").has("-o --output") => {
            Word::literal(decode_base64(call.input.text()?))
        }
        "read" | "mapfile" | "readarray" => {
            for name in call.args("-d -n -N -p -t -u").operands.iter().take(MAX_READ_VARIABLES) {
                reader.assign(&name.text, call.input.items());
            }
            Word::default()
        }
        "trap" => {
            reader.may_change();
            reader.deferred.push(call.args("").first().into());
            Word::default()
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
            if reader.site == Site::Here {
                reader.reading.patches.push(Patch { text: text.into(), cwd: reader.cwd.path.clone().into() });
            }
            return Some(Stream::Unknown);
        }
        _ => return None,
    };
    Some(Stream::Text(text))
}

pub fn change_folder(reader: &mut CommandReader, folder: &Word) {
    let next = reader.locate(folder);
    if reader.site == Site::Here {
        reader.reading.folders.push(next.path.clone().into());
    }
    reader.earlier_folders.push(std::mem::replace(&mut reader.cwd, next));
}

pub fn go_back(reader: &mut CommandReader) {
    reader.cwd = reader.earlier_folders.pop().unwrap_or_else(|| reader.locate(&Word::unknown("$OLDPWD")));
}

fn echo(call: &Call) -> Word {
    let is_flag = |text: &&str| text.strip_prefix('-').is_some_and(|flags| flags.chars().all(|c| "neE".contains(c)));
    let (flags, words) = call.words.split_at(call.texts().take_while(is_flag).count());
    let line = Word::joined(words, " ");
    if Args::parse(flags, "").has("-e") { line.with_text(unescape(&line.text)) } else { line }
}

fn printf(words: &[Word]) -> Word {
    let Some((format, values)) = words.split_first() else { return Word::default() };
    let mut values = values.iter().map(|value| value.text.as_str());
    let mut text = String::new();
    for (position, piece) in unescape(&format.text).split("%s").enumerate() {
        text.extend([if position == 0 { "" } else { values.next().unwrap_or_default() }, piece]);
    }
    text.extend(values.flat_map(|value| [value, "\n"]));
    Word::joined(words, "").with_text(text)
}
