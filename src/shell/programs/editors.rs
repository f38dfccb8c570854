//! Programs that change a file in place.

use super::Invocation;
use crate::shell::Access;
use crate::shell::args::Arguments;
use crate::shell::loss::looks_like_file;
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, Stream, listed};

const FORMATTER_VALUED: &str = "-c --config --config-path --ignore-path --ext --parser --plugin --rule --select --ignore \
    --exclude --line-length --edition --profile";
const ONLY_CHECKS: &str = "--check --check-only --diff";
/// Programs, the subcommands to pass over, and the flags that make them write: none if they always do.
const FORMATTERS: &[(&str, &str, &str)] = &[
    ("prettier gofmt gofumpt goimports shfmt", "", "-w --write"),
    ("eslint stylelint oxlint standard markdownlint swiftlint", "", "--fix"),
    ("biome", "check format lint", "--write --fix --apply"),
    ("ruff", "check", "--fix"),
    ("rubocop", "", "-a -A --autocorrect --autocorrect-all"),
    ("clang-format autopep8 yapf autoflake", "", "-i --in-place"),
    ("black isort rustfmt stylua swiftformat dos2unix unix2dos ed ex vi vim nvim nano", "", ""),
];

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let (files, writes) = match call.name {
        "sed" => {
            let args = sed_args(call);
            (args.after(usize::from(!args.has("-e --expression -f --file"))).to_vec(), args.has("-i -I --in-place"))
        }
        "awk" | "gawk" => {
            let args = call.args("-F -v -f -i");
            (args.after(usize::from(!args.has("-f"))).to_vec(), call.mentions("inplace"))
        }
        "perl" | "ruby" => {
            let args = Arguments::parse(&without_backup_suffix(call.words), "-e -E -I -M -r");
            (args.has("-i").then(|| args.after(usize::from(!args.has("-e -E"))).to_vec())?, true)
        }
        "yq" => {
            let args = call.args("");
            (args.operands.last().into_iter().cloned().collect(), args.has("-i --inplace --in-place"))
        }
        "sd" => (call.args("").after(2).to_vec(), !call.mentions("-p --preview")),
        "patch" => {
            let args = call.args("-p -i -d -o --input");
            apply_diff(reader, call, args.value("-i --input"));
            (args.operands.into_iter().take(1).collect(), true)
        }
        _ => return format(reader, call),
    };
    files.iter().for_each(|file| reader.touch(if writes { Access::Write } else { Access::Read }, file, false));
    Some(Stream::Unknown)
}

pub fn sed_args(call: &Invocation) -> Arguments {
    Arguments::parse(&without_backup_suffix(call.words), "-e --expression -f --file")
}

/// Drops the `.bak` of `-i.bak`, and the empty suffix that BSD's `-i ''` takes.
fn without_backup_suffix(words: &[ShellWord]) -> Vec<ShellWord> {
    let trimmed = |word: &ShellWord| match word.text.split_once("i.") {
        Some((flags, _)) if flags.starts_with('-') && flags.len() < 5 => ShellWord::literal(format!("{flags}i")),
        _ => word.clone(),
    };
    words.iter().filter(|word| !word.text.is_empty()).map(trimmed).collect()
}

/// For `patch` and `git apply`, which read the diff from `file` or from their input.
pub fn apply_diff(reader: &mut CommandReader, call: &Invocation, file: Option<&ShellWord>) {
    let from_file = file.filter(|file| file.text != "-").map(|file| reader.read_file(file));
    let diff = from_file.as_ref().unwrap_or(call.input);
    let undoing = Provenance::UncommittedDiff { reversed: !call.args("-p").has("-R --reverse") };
    if diff.provenance().contains(&undoing) {
        reader.danger("uncommitted changes");
    }
    let headers = diff.text().unwrap_or_default().lines();
    for header in headers.filter_map(|line| line.strip_prefix("+++ ").or(line.strip_prefix("--- "))) {
        let path = header.split('\t').next().unwrap_or_default();
        let path = path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path);
        reader.touch(Access::Write, &ShellWord::literal(path), false);
    }
}

fn format(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let (subcommands, writing_flags) = match (call.name, call.texts().next()) {
        ("ruff" | "dart", Some("format")) | ("deno" | "dprint" | "zig", Some("fmt")) => ("format fmt", ""),
        _ => FORMATTERS.iter().find(|row| listed(row.0, call.name)).map(|row| (row.1, row.2))?,
    };
    let args = call.args(FORMATTER_VALUED);
    if (writing_flags.is_empty() || args.has(writing_flags)) && !call.mentions(ONLY_CHECKS) {
        for file in args.after(usize::from(listed(subcommands, args.first()))) {
            // Formatters expand quoted patterns themselves.
            let file = ShellWord { glob: file.glob || file.text.contains('*'), ..file.clone() };
            reader.touch(Access::Write, &file, !looks_like_file(file.base_name()));
        }
    }
    Some(Stream::Unknown)
}
