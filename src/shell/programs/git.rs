//! What `git` destroys and which files it changes.

use super::builtins::change_folder;
use super::editors::apply_diff;
use super::files::{LISTS_FILES, SEARCH_VALUED, transfer};
use super::find::searched_files;
use super::shells::child_shell;
use super::{Invocation, UNCOMMITTED, run};
use crate::shell::Access;
use crate::shell::args::Arguments;
use crate::shell::loss::looks_like_file;
use crate::shell::reader::CommandReader;
use crate::shell::word::{Provenance, ShellWord, Stream, listed};

pub const GLOBAL_VALUED: &str = "-C -c --git-dir --work-tree --namespace --config-env";
const HISTORY: &str = "git history";
const BRANCH_COMMITS: &str = "the commits that only that branch holds";
const RECOVERY: &str = "the commits that git keeps for recovery";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let global = match call.name {
        "git" => Arguments::leading(call.words, GLOBAL_VALUED),
        "git-filter-repo" | "bfg" if !call.mentions("--analyze --version") => {
            reader.danger(HISTORY);
            return Some(Stream::Unknown);
        }
        "hg" | "sl" | "svn" | "jj" if call.texts().next() == Some("diff") && !call.mentions("-r -c --from") => {
            let reversed = call.mentions("--reverse");
            return Some(Stream::MadeFrom(vec![Provenance::UncommittedDiff { reversed }]));
        }
        _ => return None,
    };
    if global.first() == "rev-parse" && call.mentions("--show-toplevel") {
        return Some(Stream::Text(ShellWord::literal(&reader.layout.project)));
    }
    let stored = reader.subshell(|reader| {
        global.values("-C --work-tree").for_each(|folder| change_folder(reader, folder));
        let subcommand = Invocation { name: global.first(), words: global.after(1), input: call.input };
        if let Some(lost) = loss(reader, &subcommand).filter(|_| !subcommand.mentions("-h")) {
            reader.danger(lost);
        }
        provenance(reader, &subcommand)
    });
    if !stored.is_empty() {
        return Some(Stream::MadeFrom(stored));
    }
    if global.has("-C --work-tree") {
        return Some(Stream::Unknown);
    }
    Some(listed_files(global.first(), global.after(1)))
}

/// Where the subcommand's output comes from, if writing it back would undo uncommitted work.
fn provenance(reader: &CommandReader, call: &Invocation) -> Vec<Provenance> {
    let args = call.args("--format --prefix -o --output --remote");
    let stored = |path: &ShellWord| Provenance::StoredVersion(reader.locate(path).path);
    match call.name {
        "show" | "cat-file" => {
            // `:2:a.js` is one side of a conflict, and a stash holds the user's own work.
            let objects = args.operands.iter().filter(|object| !object.text.starts_with("stash"));
            let paths = objects.filter_map(|object| Some(object.with_text(object.text.split_once(':')?.1)));
            let root = ShellWord::literal(&reader.layout.project);
            paths.flat_map(|path| [stored(&root.child(&path)), stored(&path)]).collect()
        }
        "archive" if !args.has("--prefix --remote") => vec![stored(&ShellWord::literal("."))],
        "diff" | "diff-files" | "diff-index" if !args.has("--no-index") => {
            let before_dashes = args.operands.iter().take(args.before_dashes.unwrap_or(usize::MAX));
            let revisions: Vec<&str> =
                before_dashes.filter(|word| !is_path(word)).map(|word| word.text.as_str()).collect();
            let is_between_commits = match revisions[..] {
                [] => false,
                [only] => only.contains(".."),
                [first, second, ..] => first != "HEAD" || second.starts_with("HEAD"),
            };
            Vec::from_iter((!is_between_commits).then_some(Provenance::UncommittedDiff { reversed: args.has("-R") }))
        }
        _ => Vec::new(),
    }
}

fn listed_files(subcommand: &str, words: &[ShellWord]) -> Stream {
    let args = Arguments::parse(words, if subcommand == "grep" { SEARCH_VALUED } else { "" });
    let pathspecs = match subcommand {
        "grep" if args.has(LISTS_FILES) => args.after(usize::from(!args.has("-e -f"))),
        "ls-files" if !args.has("-o --others -m --modified -d --deleted -i --ignored -u --unmerged") => args.after(0),
        _ => return Stream::Unknown,
    };
    let (filters, places): (Vec<ShellWord>, Vec<ShellWord>) =
        pathspecs.iter().cloned().partition(|spec| spec.text.contains('*'));
    searched_files(&places, &filters)
}

fn loss(reader: &mut CommandReader, call: &Invocation) -> Option<&'static str> {
    let args = call.args(match call.name {
        "checkout" | "switch" => "-b -B -c -C --force-create --orphan",
        "restore" => "-s --source",
        "clean" => "-e --exclude",
        "push" => "-o --push-option --repo",
        "rebase" => "-x --exec",
        _ => "",
    });
    let forced = args.has("-f --force");
    let (lost, destroys) = match call.name {
        "reset" => (args.has("--hard"), UNCOMMITTED),
        // Without a start point the branch moves to where the work is, which is how scripts make one.
        "checkout" if args.has("-B") && !args.operands.is_empty() => (true, BRANCH_COMMITS),
        "switch" if args.has("-C --force-create") && !args.operands.is_empty() => (true, BRANCH_COMMITS),
        "branch" if forced && !args.has("-d -D --delete") && args.operands.len() > 1 => (true, BRANCH_COMMITS),
        "switch" => (forced || args.has("--discard-changes"), UNCOMMITTED),
        "checkout" => {
            let paths = checked_out_paths(&args);
            let discards = overwrite(reader, paths, Access::Write) && !args.has("--ours --theirs -p --patch");
            (discards || (forced && paths.is_empty()), UNCOMMITTED)
        }
        "restore" => {
            let in_worktree = !args.has("-S --staged") || args.has("-W --worktree");
            let discards = in_worktree && overwrite(reader, &args.operands, Access::Write);
            (discards && !args.has("--ours --theirs -p --patch"), UNCOMMITTED)
        }
        "checkout-index" => (forced && !args.has("--prefix"), UNCOMMITTED),
        "read-tree" => (args.has("--reset") && args.has("-u"), UNCOMMITTED),
        "clean" if !args.has("-n -i --interactive") => {
            (args.operands.is_empty() || overwrite(reader, &args.operands, Access::Delete), "untracked files")
        }
        "rm" if !args.has("--cached -n") => {
            let whole_folder = args.has("-r") && !args.operands.iter().all(|path| looks_like_file(path.base_name()));
            (overwrite(reader, &args.operands, Access::Delete) && forced && whole_folder, UNCOMMITTED)
        }
        "push" if !args.has("-n") => {
            let by_refspec =
                args.operands.iter().any(|refspec| refspec.text.len() > 1 && refspec.text.starts_with(['+', ':']));
            (by_refspec || args.has("-f --force-with-lease --mirror -d --delete --prune"), "history on the remote")
        }
        "branch" => {
            let deletes = args.has("-D") || (forced && args.has("-d --delete"));
            (deletes && !args.has("-r --remotes"), "a branch that may not be merged")
        }
        "stash" => (listed("drop clear", args.first()), "stashed changes"),
        "reflog" => (listed("expire delete drop", args.first()) && !args.has("-n"), RECOVERY),
        "gc" => (args.value("--prune").is_some_and(|when| listed("now all", &when.text)), RECOVERY),
        "prune" => (!args.has("-n"), RECOVERY),
        "update-ref" => (args.has("-d"), HISTORY),
        "filter-branch" | "filter-repo" => (!args.has("--analyze"), HISTORY),
        "worktree" => (args.first() == "remove" && forced, "a worktree's uncommitted changes"),
        "submodule" if args.first() == "deinit" => (forced, "a submodule's uncommitted changes"),
        _ => {
            side_effects(reader, call, &args);
            return None;
        }
    };
    lost.then_some(destroys)
}

fn side_effects(reader: &mut CommandReader, call: &Invocation, args: &Arguments) {
    match call.name {
        "mv" if !args.has("-n") => transfer(reader, args, true),
        "apply" if !args.has("--check --stat --cached") => apply_diff(reader, call, args.operands.first()),
        "submodule" if args.first() == "foreach" => {
            let command = Arguments::leading(Arguments::leading(call.words, "").after(1), "").operands;
            child_shell(reader, &ShellWord::joined(&command, " ").text, &[], &Stream::Unknown);
        }
        "rebase" => {
            args.values("-x --exec").for_each(|script| drop(child_shell(reader, &script.text, &[], call.input)))
        }
        "bisect" if args.first() == "run" => drop(run(reader, call.words.get(1..).unwrap_or_default(), call.input)),
        _ => {}
    }
}

fn is_path(word: &ShellWord) -> bool {
    let spelled_as_path = word.text.starts_with(['.', ':', '/']) || word.text.ends_with('/');
    spelled_as_path || (word.glob && !word.unresolved) || looks_like_file(word.base_name())
}

/// Without `--`, a lone operand is a branch unless it is spelled like a path.
fn checked_out_paths(args: &Arguments) -> &[ShellWord] {
    match args.before_dashes {
        Some(revisions) => args.after(revisions),
        None if args.has("-b -B --orphan -t --track --detach") => &[],
        None => args.after(usize::from(!args.operands.first().is_some_and(is_path))),
    }
}

/// True if any of `paths` is worth keeping. The change is recorded either way.
fn overwrite(reader: &mut CommandReader, paths: &[ShellWord], access: Access) -> bool {
    let mut worth_keeping = false;
    for path in paths {
        let path = match path.text.strip_prefix(":/") {
            Some(from_root) => ShellWord::literal(&reader.layout.project).child(&ShellWord::pattern(from_root)),
            None if !path.glob && path.text.starts_with('*') => ShellWord::pattern(format!("**/{}", path.text)),
            None => path.clone(),
        };
        reader.touch(access, &path, true);
        worth_keeping |= !reader.layout.is_disposable(&reader.locate(&path));
    }
    worth_keeping
}
