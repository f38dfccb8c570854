//! Programs that change a file in place.

use super::interpreters::add_strings;
use super::written::{ScriptTexts, added_lines};
use super::{Invocation, UNCOMMITTED};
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
    let mut texts = ScriptTexts::default();
    let (files, writes) = match call.name {
        "sed" => {
            let args = sed_args(call);
            let inline = !args.has("-e --expression -f --file");
            let script = script_of(&args, "-e --expression", inline);
            texts.add_sed(&script);
            // The `r` command inserts a file.
            for rest in script.split("r ").skip(1) {
                reader.pass_on(&ShellWord::literal(rest.lines().next().unwrap_or_default().trim()));
            }
            (args.after(usize::from(inline)).to_vec(), args.has("-i -I --in-place"))
        }
        "awk" | "gawk" => {
            let args = call.args("-F -v -f -i");
            add_strings(&mut texts, &script_of(&args, "", !args.has("-f")));
            texts.written.extend(args.values("-v").map(|value| value.text.clone()));
            (args.after(usize::from(!args.has("-f"))).to_vec(), call.mentions("inplace"))
        }
        "perl" | "ruby" => {
            let args = Arguments::parse(&without_backup_suffix(call.words), "-e -E -I -M -r");
            let other_code = texts.add_substitutions(&script_of(&args, "-e -E", false));
            add_strings(&mut texts, &other_code);
            (args.has("-i").then(|| args.after(usize::from(!args.has("-e -E"))).to_vec())?, true)
        }
        "yq" => {
            let args = call.args("");
            (args.operands.last().into_iter().cloned().collect(), args.has("-i --inplace --in-place"))
        }
        "sd" => {
            let args = call.args("");
            texts.sought.push(args.first().to_owned());
            texts.written.extend(args.operands.get(1).map(|replacement| replacement.text.clone()));
            (args.after(2).to_vec(), !call.mentions("-p --preview"))
        }
        "ed" | "ex" => {
            reader.note_written(call.input.text().unwrap_or_default(), None);
            return format(reader, call);
        }
        "patch" => {
            let args = call.args("-p -i -d -o --input");
            apply_diff(reader, call, args.value("-i --input"));
            (args.operands.into_iter().take(1).collect(), true)
        }
        _ => return format(reader, call),
    };
    files.iter().for_each(|file| reader.touch(if writes { Access::Write } else { Access::Read }, file, false));
    let text = texts.new_text();
    if !writes {
        return Some(Stream::MadeFrom(vec![Provenance::Text(text)]));
    }
    reader.note_written(&text, files.first().filter(|_| files.len() == 1));
    Some(Stream::Unknown)
}

fn script_of(args: &Arguments, flags: &str, is_first_operand: bool) -> String {
    let parts = args.values(flags).chain(args.operands.first().filter(|_| is_first_operand));
    Vec::from_iter(parts.map(|part| part.text.as_str())).join("\n")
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
        reader.danger(UNCOMMITTED);
    }
    reader.note_written(&added_lines(diff.text().unwrap_or_default()), None);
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
