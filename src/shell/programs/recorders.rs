//! Programs that record a file's bytes, so that a later change would no longer match what they made.

use super::Invocation;
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, listed};

/// Besides every name that ends in `sum`.
const OF_OPERANDS: &str = "md5 sha1 sha256 sha512 crc32 rhash openssl gpg gpg2 minisign signify cosign ssh-keygen \
    get-filehash certutil tar gtar bsdtar zip 7z 7za 7zz rar jar ar cpio compress-archive gzip bzip2 xz zstd brotli scp";
/// Subcommands that take in their whole folder.
const OF_FOLDER: &str = "pack package publish";

pub fn read(reader: &mut CommandReader, call: &Invocation) {
    let is_first = |names| call.texts().next().is_some_and(|first| listed(names, first));
    if call.name.ends_with("sum") || listed(OF_OPERANDS, call.name) || call.name == "git" && is_first("hash-object") {
        let args = call.args("-C --directory");
        let folder = args.value("-C --directory").filter(|_| call.name.ends_with("tar"));
        args.operands.iter().chain(folder).for_each(|file| reader.note_recorded(file));
        for source in call.input.passed_on() {
            match source {
                Provenance::File(path) => reader.note_recorded(&ShellWord::pattern(path)),
                // It may be what this command has just written to a file, or a list of files.
                _ => reader.note_recorded(&ShellWord::unknown_list()),
            }
        }
    } else if is_first(OF_FOLDER) {
        reader.note_recorded(&ShellWord::literal("."));
    }
}
