//! The commands known to change nothing. Any other may.

use super::Invocation;
use super::editors::sed_args;
use super::git::GLOBAL_VALUED;
use crate::shell::args::Arguments;
use crate::shell::word::listed;

const ALWAYS: &str = "ls dir cat head tail nl tac wc grep egrep fgrep cut tr paste column fold rev comm join cmp diff od \
    hexdump strings stat du df basename dirname realpath readlink whoami id groups uname nproc uptime free ps pgrep lsof \
    lsblk printenv type whereis which test [ false sleep seq expr jq md5sum sha1sum sha256sum shasum cksum more set exit \
    return break continue wait locale getconf";
/// Programs, and the flags with which they write or run something.
const UNLESS_FLAGGED: &[(&str, &str)] = &[
    ("rg", "--pre --hostname-bin"),
    ("sort", "-o --output --compress-program"),
    ("tree base64", "-o --output"),
    ("less", "-o -O --log-file"),
    ("bat batcat man", "-P --pager -H --html"),
    ("file", "-C --compile"),
    ("yq", "-i --inplace --in-place -s --split-exp"),
];
const SUBCOMMANDS: &[(&str, &str)] = &[
    ("docker podman", "ps images logs inspect version info top"),
    ("kubectl oc", "get describe logs top version explain api-resources"),
    ("helm", "list ls status history"),
    ("npm pnpm", "ls list view outdated why root"),
    ("pip pip3", "list show freeze"),
    ("systemctl", "status is-active is-enabled list-units"),
];
const TELL_THEIR_VERSION: &str = "node npm pnpm yarn bun deno python python3 pip cargo rustc ruby java gcc clang make \
    git docker gh uv";
const GIT_QUERIES: &str = "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog \
    cat-file merge-base show-ref for-each-ref name-rev diff-tree check-ignore count-objects cherry range-diff version";

pub fn is_read_only(call: &Invocation) -> bool {
    if listed(ALWAYS, call.name) {
        return true;
    }
    // An unknown word could be any flag.
    if call.words.iter().any(|word| word.unresolved && word.text.starts_with(['$', '-'])) {
        return false;
    }
    if call.words.len() == 1 && call.mentions("--version --help") && listed(TELL_THEIR_VERSION, call.name) {
        return true;
    }
    let row = |table: &[(&str, &'static str)]| table.iter().find(|row| listed(row.0, call.name)).map(|row| row.1);
    if let Some(flags) = row(UNLESS_FLAGGED) {
        return !call.args("").has(flags);
    }
    if let Some(subcommands) = row(SUBCOMMANDS) {
        return listed(subcommands, Arguments::leading(call.words, "-n --namespace --context").first());
    }
    match call.name {
        "git" => git(call),
        "sed" => sed(call),
        "comment-judge" => only_shows_the_guard(&call.texts().collect::<Vec<_>>()),
        "awk" | "gawk" => {
            let acts = |text: &str| text.contains(['>', '|', '@']) || text.contains("system");
            let args = call.args("-F -v");
            !args.has("-f -i -l -E -e -o -p -d --file --include --load --exec --source") && !acts(args.first())
        }
        "uniq" | "xxd" => call.args("-f -s -l").operands.len() < 2,
        "tee" | "hostname" => call.words.is_empty(),
        "date" => {
            let args = call.args("-d --date -r");
            !args.has("-s --set") && args.operands.iter().all(|format| format.text.starts_with('+'))
        }
        "gh" => {
            let mut words = call.texts();
            words.next().is_some_and(|noun| listed("pr issue repo run release workflow", noun))
                && words.next().is_some_and(|verb| listed("view list status diff checks", verb))
        }
        _ => false,
    }
}

/// `arguments` are those of our own command.
pub fn only_shows_the_guard(arguments: &[&str]) -> bool {
    // `--command` takes any word as its value.
    let mut pairs = arguments.windows(2).take_while(|pair| pair[1] != "--");
    let asks_for_help = pairs.any(|pair| listed("-h --help", pair[1]) && pair[0] != "--command");
    match arguments {
        ["guard"] | ["guard", "test" | "hits" | "help", ..] | ["guard", "rules"] | ["guard", "rules", "list", ..] => {
            true
        }
        ["guard", ..] => asks_for_help,
        _ => false,
    }
}

fn git(call: &Invocation) -> bool {
    let global = Arguments::leading(call.words, GLOBAL_VALUED);
    let args = Arguments::parse(global.after(1), "--contains --merged --no-merged --points-at --sort --format");
    if global.has("-c --config-env --exec-path") || args.has("--output --ext-diff -O --open-files-in-pager") {
        return false;
    }
    match global.first() {
        "branch" | "tag" => {
            let changes = args
                .has("-d -D -m -M -c -C -f -u --delete --move --set-upstream-to --unset-upstream --edit-description");
            !changes && (args.operands.is_empty() || args.has("-l --list"))
        }
        "remote" => matches!(args.first(), "" | "show" | "get-url"),
        "reflog" => matches!(args.first(), "" | "show"),
        "stash" | "worktree" | "submodule" => listed("list show status", args.first()),
        "config" => args.has("--get --get-all --get-regexp -l --list") || listed("get list", args.first()),
        subcommand => listed(GIT_QUERIES, subcommand),
    }
}

fn sed(call: &Invocation) -> bool {
    let args = sed_args(call);
    let mut scripts =
        args.values("-e --expression").chain(args.operands.first().filter(|_| !args.has("-e --expression")));
    !args.has("-i -I --in-place -f --file") && scripts.all(|script| !script.unresolved && sed_only_prints(&script.text))
}

/// Accepts addresses, printing commands, and substitutions with neither the `w` nor the `e` flag.
fn sed_only_prints(script: &str) -> bool {
    let mut letters = script.chars();
    while let Some(letter) = letters.next() {
        let (delimiter, fields) = match letter {
            '/' => (Some('/'), 1),
            's' => (letters.next(), 2),
            _ if letter.is_ascii_digit() || " \n,;$!~+{}=pPdqnNgI".contains(letter) => continue,
            _ => return false,
        };
        let mut open = fields;
        while open > 0 {
            match letters.next() {
                None => return false,
                Some('\\') => drop(letters.next()),
                next => open -= i32::from(next == delimiter),
            }
        }
    }
    true
}
