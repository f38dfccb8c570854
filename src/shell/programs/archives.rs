//! Archivers, which can delete what they pack and overwrite what they unpack.

use super::{Invocation, UNCOMMITTED};
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, Stream};

const TAR_VALUED: &str = "-f --file -C --directory --exclude -T --files-from -X --exclude-from";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let (args, removes, packed_from) = match call.name {
        "tar" | "gtar" | "bsdtar" => return tar(reader, call),
        "zip" => {
            let args = call.args("-x -i -P -b -n");
            (args.after(0).to_vec(), args.has("-m --move"), 1)
        }
        "7z" | "7za" | "7zz" | "rar" => {
            let args = call.args("");
            (args.after(0).to_vec(), call.mentions("-sdel -df -dw") || args.first() == "m", 2)
        }
        _ => return None,
    };
    args.iter().skip(packed_from).filter(|_| removes).for_each(|file| reader.remove_by_flag(file));
    Some(Stream::Unknown)
}

fn tar(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let mut words = call.words.to_vec();
    // Its first flags need no dash.
    if !words.first()?.text.starts_with('-') {
        words[0].text.insert(0, '-');
    }
    let args = Invocation { words: &words, ..*call }.args(TAR_VALUED);
    let folder = args.value("-C --directory").cloned().unwrap_or_else(|| ShellWord::literal("."));
    let in_folder =
        |file: &ShellWord| if file.text.starts_with(['/', '~']) { file.clone() } else { folder.child(file) };
    if args.has("--remove-files") {
        let files = if args.has("-T --files-from") { call.input.items() } else { args.operands.clone() };
        files.iter().for_each(|file| reader.remove_by_flag(&in_folder(file)));
    }
    if args.has("-x --extract --get") && !args.has("-O --to-stdout -k --keep-old-files --skip-old-files") {
        let is_stored_tree = call.input.provenance().contains(&Provenance::StoredVersion(reader.locate(&folder).path));
        if is_stored_tree {
            reader.danger(UNCOMMITTED);
        } else if args.has("--overwrite --recursive-unlink -U --unlink-first") {
            reader.wipe(&folder);
        }
    }
    Some(Stream::Unknown)
}
