//! Programs that read, copy, move and remove files.

use super::Invocation;
use super::find::searched_files;
use crate::shell::Access;
use crate::shell::args::Arguments;
use crate::shell::loss::{holds_data, is_disk, looks_like_file};
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, Stream, listed};

pub const LISTS_FILES: &str = "-l -L --files-with-matches --files-without-match --name-only";
pub const SEARCH_VALUED: &str = "-e --regexp -f --file -A -B -C -m -g --glob -t --type -T --include --exclude --exclude-dir \
    --context --max-count";
const RSYNC_VALUED: &str = "-e --rsh --exclude --include -f --filter --exclude-from --files-from";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let each = |reader: &mut CommandReader, access, files: &[ShellWord], recursive| {
        files.iter().for_each(|file| reader.touch(access, file, recursive));
    };
    match call.name {
        "cat" | "bat" | "batcat" | "nl" | "less" | "more" | "tac" | "head" | "tail" => {
            let valued = match call.name {
                "head" | "tail" => "-n -c --lines --bytes",
                "nl" => "-b -n -w -s -v",
                "bat" | "batcat" => "-r --line-range -l --language",
                _ => "",
            };
            let files = call.args(valued).operands;
            let contents: Vec<Stream> = files.iter().map(|file| reader.read_file(file)).collect();
            return Some(match contents.as_slice() {
                [] => call.input.clone(),
                [only] => only.clone(),
                _ => Stream::MadeFrom(
                    contents.iter().filter_map(Stream::text).map(|text| Provenance::Text(text.into())).collect(),
                ),
            });
        }
        "grep" | "egrep" | "fgrep" | "rg" | "ag" | "jq" => {
            let args = call.args(if call.name == "jq" { "" } else { SEARCH_VALUED });
            let lists_all = call.name == "rg" && call.mentions("--files");
            let files = args.after(usize::from(call.name == "jq" || !(lists_all || args.has("-e --regexp -f --file"))));
            if !args.has("-l -L -c -q --files --files-with-matches --count --quiet") || call.name == "jq" {
                each(reader, Access::Read, files, false);
            }
            if files.is_empty() && matches!(call.input, Stream::Paths(_)) {
                return Some(call.input.clone());
            }
            if lists_all || args.has(LISTS_FILES) {
                let filters: Vec<ShellWord> = args.values("--include -g --glob").cloned().collect();
                return Some(searched_files(files, &filters));
            }
        }
        "sort" | "uniq" => {
            let args = call.args("-o --output -k -t -f -s");
            let output = if call.name == "sort" { args.value("-o --output") } else { args.operands.get(1) };
            output.into_iter().for_each(|file| reader.touch(Access::Write, file, false));
            return Some(if args.operands.is_empty() { call.input.clone() } else { Stream::Unknown });
        }
        "ls" => {
            let args = call.args("");
            let contents = |folder: &ShellWord| match folder.glob || args.has("-d") {
                true => folder.clone(),
                false => folder.child(&ShellWord::pattern("*")),
            };
            let paths: Vec<ShellWord> = args.operands.iter().map(contents).collect();
            return Some(Stream::Paths(if paths.is_empty() { vec![ShellWord::pattern("*")] } else { paths }));
        }
        "tee" | "sponge" => {
            let args = call.args("");
            // `sponge` reads all its input before it writes.
            let soaked = (call.name == "sponge" && call.input.text().is_none())
                .then(|| Stream::MadeFrom(call.input.stored_versions()));
            let content = soaked.as_ref().unwrap_or(call.input);
            args.operands.iter().for_each(|file| reader.write_file(file, content, args.has("-a --append")));
            return Some(call.input.clone());
        }
        "rm" | "unlink" | "rimraf" | "del-cli" | "premove" => {
            let args = call.args("");
            let recursive = args.has("-r -R --recursive") || !listed("rm unlink", call.name);
            let patterns = args.operands.iter().map(|file| match call.name {
                "rm" | "unlink" => file.clone(),
                _ => ShellWord { glob: file.text.contains('*'), ..file.clone() },
            });
            remove_all(reader, &patterns.collect::<Vec<_>>(), recursive);
        }
        "venv" | "virtualenv" if call.mentions("--clear") => {
            remove_all(reader, &call.args("-p --python --prompt").operands, true);
        }
        "rmdir" => each(reader, Access::Delete, &call.args("").operands, false),
        "trash" | "trash-put" => each(reader, Access::Delete, &call.args("").operands, true),
        "shred" | "srm" | "wipe" => {
            let args = call.args("-n --iterations -s --size");
            each(reader, if args.has("-u --remove") { Access::Delete } else { Access::Write }, &args.operands, true);
            args.operands.iter().for_each(|file| reader.wipe(file));
        }
        "truncate" => {
            let args = call.args("-s --size -r --reference");
            let shrinks = args.value("-s --size").is_some_and(|size| size.text.starts_with(['0', '-', '<']));
            each(reader, Access::Write, &args.operands, false);
            args.operands.iter().filter(|_| shrinks).for_each(|file| reader.wipe(file));
        }
        "dd" => dd(reader, call),
        "touch" => each(reader, Access::Write, &call.args("-d --date -r --reference -t").operands, false),
        "mv" | "cp" | "install" | "ln" => {
            let args = call.args("-t --target-directory -S --suffix -m --mode -o --owner -g --group");
            transfer(reader, &args, call.name == "mv");
        }
        "rsync" | "scp" => rsync(reader, call),
        "chmod" | "chown" | "chgrp" => permissions(reader, call),
        "curl" | "wget" => {
            let flags = if call.name == "curl" { "-o --output" } else { "-O --output-document" };
            call.args(flags).values(flags).for_each(|file| reader.write_file(file, &Stream::Unknown, false));
            return None;
        }
        "gzip" | "bzip2" | "xz" if !call.args("").has("-k --keep -c --stdout -l -t") => {
            each(reader, Access::MoveFrom, &call.args("").operands, false);
        }
        _ => return None,
    }
    Some(Stream::Unknown)
}

pub fn remove_all(reader: &mut CommandReader, files: &[ShellWord], recursive: bool) {
    // `bin` is often source, but beside `obj` it is .NET's output.
    let with_obj = files.iter().any(|file| file.base_name() == "obj");
    for file in files {
        if with_obj && file.base_name() == "bin" && !file.text.starts_with(['/', '~']) {
            reader.touch(Access::Delete, file, recursive);
        } else {
            reader.remove(file, recursive);
        }
    }
}

fn dd(reader: &mut CommandReader, call: &Invocation) {
    let operand = |key| call.words.iter().find_map(|word| Some(word.with_text(word.text.strip_prefix(key)?)));
    let Some(output) = operand("of=") else { return };
    let filler = operand("if=").is_some_and(|input| input.text.starts_with("/dev/") && !is_disk(&input.text));
    let target = reader.locate(&output);
    // With a count, filling a file is how test data and swap files are made.
    let blanks = filler && (operand("count=").is_none() || holds_data(&target));
    let content = match operand("if=") {
        _ if blanks => Stream::empty(),
        Some(input) if !call.mentions("conv=notrunc") => {
            Stream::MadeFrom(vec![Provenance::File(reader.locate(&input).path)])
        }
        Some(_) => Stream::Unknown,
        None => Stream::MadeFrom(call.input.passed_on()),
    };
    reader.write_file(&output, &content, false);
}

pub fn transfer(reader: &mut CommandReader, args: &Arguments, moves: bool) {
    match (args.value("-t --target-directory"), args.operands.split_last()) {
        (Some(folder), _) => copy_or_move(reader, &args.operands, folder, moves),
        (None, Some((target, sources))) => copy_or_move(reader, sources, target, moves),
        (None, None) => {}
    }
}

/// The text cannot say whether `target` is a folder, so both readings are given unless it is named like a file.
pub fn copy_or_move(reader: &mut CommandReader, sources: &[ShellWord], target: &ShellWord, moves: bool) {
    let arrival = if moves { Access::MoveTo } else { Access::Write };
    let location = reader.locate(target);
    for source in sources {
        if !reader.spend(target.text.len()) {
            return;
        }
        reader.pass_on(source);
        if moves {
            reader.touch(Access::MoveFrom, source, true);
            if target.text == "/dev/null" || reader.layout.is_foundation(&reader.locate(source)) {
                reader.wipe(source);
            }
        }
        if let Some(provenance) = reader.provenance.get(&reader.locate(source).path).cloned() {
            reader.check_overwrite(target, &provenance);
        }
        if source.text == "/dev/null" {
            reader.wipe(target);
        }
        if !looks_like_file(target.base_name()) && !target.text.starts_with("/dev/") {
            reader.touch(arrival, &target.child(&source.with_text(source.base_name())), true);
        }
    }
    if sources.len() == 1 && !target.text.ends_with(['/', '.']) {
        reader.touch(arrival, target, false);
        if reader.layout.is_vital(&location) {
            reader.lose(&location);
        }
    }
    // The two may be meant to stay alike.
    if !moves && sources.iter().any(|source| reader.is_in_project(source)) {
        sources.iter().chain([target]).for_each(|file| reader.note_recorded(file));
    }
}

fn rsync(reader: &mut CommandReader, call: &Invocation) {
    let args = call.args(if call.name == "rsync" { RSYNC_VALUED } else { "-i -P -o -F" });
    let Some((target, sources)) = args.operands.split_last().filter(|_| !args.has("-n")) else { return };
    let remote = target.text.split_once(':').map(|(_, path)| target.with_text(path));
    if call.texts().any(|flag| flag == "--del" || flag.starts_with("--delete")) {
        match &remote {
            Some(_) => reader.danger("the files at the destination that the source lacks"),
            None => reader.remove(target, true),
        }
    }
    if call.mentions("--remove-source-files --remove-sent-files") {
        sources.iter().for_each(|source| reader.remove_by_flag(source));
    }
    if remote.is_none() {
        let contents =
            |source: &ShellWord| if source.text.ends_with('/') { ShellWord::pattern("*") } else { source.clone() };
        copy_or_move(reader, &sources.iter().map(contents).collect::<Vec<_>>(), target, false);
    }
}

fn permissions(reader: &mut CommandReader, call: &Invocation) {
    let args = call.args("");
    let mode = args.first();
    let sets_user_id =
        mode.contains("+s") && !mode.starts_with('g') || (mode.len() == 4 && mode.starts_with(['4', '6']));
    if call.name == "chmod" && sets_user_id {
        reader.elevate();
    }
    let foundation = |file: &ShellWord| reader.layout.is_foundation(&reader.locate(file));
    if args.has("-R --recursive") && args.operands.iter().any(foundation) {
        reader.danger("the owners or permissions of a system or home folder");
    }
}
