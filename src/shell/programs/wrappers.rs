//! Programs that run the command in their arguments.

use super::builtins::change_folder;
use super::shells::child_shell;
use super::{Invocation, run};
use crate::shell::args::Arguments;
use crate::shell::reader::{CommandReader, Machine};
use crate::shell::word::{ShellWord, Stream, listed};

#[derive(Clone, Copy, PartialEq)]
enum WrapperKind {
    /// Does nothing of its own.
    Plain,
    /// May install, log or build before it runs the command.
    Runner,
    Elevates,
    Remote,
    NewContainer,
}
use WrapperKind::{Elevates, NewContainer, Plain, Remote, Runner};

const SUDO_VALUED: &str = "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir";
const NODE_VALUED: &str = "-p --package -c --call -w --workspace -F --filter -C --dir --cwd --prefix";
const PYTHON_VALUED: &str = "--with --from --python -p --project --directory --extra --group --env-file --package --spec \
    -n --name -e --environment";
const CONTAINER_VALUED: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name \
    --network --net --entrypoint --platform -l --label -h --hostname -m --memory --cpus --gpus --add-host --restart \
    --volumes-from --index --pull --cap-add --device --link";
const CLUSTER_VALUED: &str = "-n --namespace -c --container --context --kubeconfig -a --app";
/// Flags with a value that may stand before a wrapper's subcommand.
const GLOBAL_VALUED: &str = "-f --file -p --project-name --profile --env-file -H --host --context -n --namespace \
    --kubeconfig -F --filter -C --dir --cwd --prefix --directory --project";

/// Programs, subcommand, kind, flags with a value, and how many operands come before the command.
const WRAPPERS: &[(&str, &str, WrapperKind, &str, usize)] = &[
    ("sudo sudo-rs doas pkexec run0 gsudo gksudo kdesudo dzdo pfexec", "", Elevates, SUDO_VALUED, 0),
    ("command builtin exec busybox toybox noglob unbuffer call", "", Plain, "-a", 0),
    ("env", "", Plain, "-u --unset -C --chdir -S --split-string", 0),
    ("time", "", Plain, "-f --format -o --output", 0),
    ("nice ionice stdbuf", "", Plain, "-n --adjustment -c --class -i -o -e", 0),
    ("timeout", "", Plain, "-s --signal -k --kill-after", 1),
    ("{ ! then do else coproc", "", Plain, "", 0),
    ("nohup setsid caffeinate chronic cross-env fakeroot xvfb-run corepack winpty shx", "", Runner, "", 0),
    ("strace ltrace dotenv systemd-run sshpass", "", Runner, "-e -o -p -u -f", 0),
    ("flock taskset chrt", "", Runner, "-w --timeout -E", 1),
    ("chroot", "", Remote, "", 1),
    ("wsl", "", Runner, "-d --distribution -u --user", 0),
    ("npx bunx pnpx", "", Runner, NODE_VALUED, 0),
    ("npm pnpm yarn bun", "exec|dlx|x", Runner, NODE_VALUED, 0),
    ("uvx", "", Runner, PYTHON_VALUED, 0),
    ("uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba", "run", Runner, PYTHON_VALUED, 0),
    ("bundle rbenv pyenv asdf composer", "exec", Runner, "", 0),
    ("doppler op infisical railway dotenvx", "run", Runner, "-f -c -p --env", 0),
    ("direnv aws-vault", "exec", Runner, "", 1),
    ("docker podman nerdctl docker-compose podman-compose", "exec", Remote, CONTAINER_VALUED, 1),
    ("docker podman nerdctl", "compose|container exec", Remote, CONTAINER_VALUED, 1),
    ("docker podman nerdctl", "compose run", Remote, CONTAINER_VALUED, 1),
    ("docker-compose podman-compose", "run", Remote, CONTAINER_VALUED, 1),
    ("docker podman nerdctl", "run", NewContainer, CONTAINER_VALUED, 1),
    ("kubectl oc lxc incus", "exec|rsh", Remote, CLUSTER_VALUED, 1),
    ("heroku", "run", Remote, CLUSTER_VALUED, 0),
    ("adb", "shell", Remote, "", 0),
];
/// Package managers run a dependency's program when they are given its name.
const PACKAGE_PROGRAMS: &str = "rimraf del-cli shx prisma sequelize typeorm knex drizzle-kit supabase wrangler cdk \
    serverless prettier eslint biome comment-judge shadcn";

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    match call.name {
        "xargs" | "parallel" => return Some(xargs(reader, call)),
        "command" if Arguments::leading(call.words, "").has("-v -V") => {
            return Some(Stream::Paths(call.args("").operands));
        }
        "sudoedit" | "runas" => {
            reader.elevate();
            let script = call.texts().last().filter(|_| call.name == "runas")?;
            return Some(child_shell(reader, script, &[], call.input));
        }
        _ => {}
    }
    let mut rows = WRAPPERS.iter().filter(|(programs, ..)| listed(programs, call.name));
    let found = rows.find_map(|&(_, subcommand, kind, valued, skipped)| {
        Some((after_subcommand(call.words, subcommand)?, kind, valued, skipped))
    });
    let Some((words, kind, valued, skipped)) = found else { return package_program(reader, call) };
    let args = Arguments::leading(&words, valued);
    if args.has("--help --version") && args.operands.is_empty() {
        return None;
    }
    if kind != Plain || (call.name == "time" && args.has("-o --output")) {
        reader.may_change();
    }
    if kind == Elevates {
        reader.elevate();
    }
    let inner = Arguments::leading(args.after(skipped), valued);
    let read_inner = |reader: &mut CommandReader| {
        match kind {
            NewContainer if !args.has("-v --volume --mount --volumes-from --privileged") => {
                reader.machine = Machine::Throwaway
            }
            NewContainer | Remote => reader.machine = Machine::Remote,
            _ => args.values("-C -D --chdir --dir --cwd --directory").for_each(|folder| change_folder(reader, folder)),
        }
        let script = match call.name {
            "env" => args.value("-S --split-string").map(|script| script.text.as_str()),
            "npx" | "npm" => args.value("-c --call").map(|script| script.text.as_str()),
            "flock" if inner.has("-c") => Some(inner.first()),
            _ if kind == Elevates && args.has("-s -i") && inner.operands.len() < 2 => {
                inner.operands.first().map(|script| script.text.as_str()).or(call.input.text())
            }
            _ => None,
        };
        if let Some(script) = script {
            return child_shell(reader, script, &[], &Stream::Unknown);
        }
        let names =
            inner.operands.iter().map_while(|word| word.text.split_once('=').filter(|(name, _)| !name.contains(' ')));
        let assignments = names.inspect(|(name, _)| reader.export(name)).count();
        match inner.after(assignments) {
            [] => Stream::Unknown,
            command => run(reader, command, call.input),
        }
    };
    let same_shell = listed("command builtin time { ! then do else", call.name);
    Some(if same_shell { read_inner(reader) } else { reader.subshell(read_inner) })
}

fn after_subcommand(words: &[ShellWord], subcommand: &str) -> Option<Vec<ShellWord>> {
    subcommand.split_ascii_whitespace().try_fold(words.to_vec(), |words, choices| {
        let args = Arguments::leading(&words, GLOBAL_VALUED);
        choices.split('|').any(|choice| choice == args.first()).then(|| args.after(1).to_vec())
    })
}

fn package_program(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let args = listed("pnpm yarn bun", call.name).then(|| Arguments::leading(call.words, GLOBAL_VALUED))?;
    let command = args.after(usize::from(args.first() == "run"));
    listed(PACKAGE_PROGRAMS, &command.first()?.text).then(|| {
        reader.may_change();
        run(reader, command, call.input)
    })
}

fn xargs(reader: &mut CommandReader, call: &Invocation) -> Stream {
    let valued = "-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --arg-file --jobs";
    let args = Arguments::leading(call.words, valued);
    let mut parts = args.operands.splitn(2, |word| word.text == ":::");
    let command = parts.next().unwrap_or_default();
    let items = match parts.next() {
        Some(items) => items.to_vec(),
        None if args.has("-a --arg-file") => Stream::Unknown.items(),
        None => call.input.items(),
    };
    let placeholder = args.value("-I -J --replace").map_or("{}", |word| &word.text);
    match command {
        [] => Stream::Paths(items),
        [script] if call.name == "parallel" => {
            let script = format!("{} \"$@\"", script.text.replace(placeholder, "\"$@\""));
            child_shell(reader, &script, &items, &Stream::Unknown)
        }
        _ => run_on_items(reader, command, placeholder, &items),
    }
}

/// Runs `command` with each item in place of `placeholder`, or with them all at its end.
pub fn run_on_items(
    reader: &mut CommandReader,
    command: &[ShellWord],
    placeholder: &str,
    items: &[ShellWord],
) -> Stream {
    if items.is_empty() || placeholder.is_empty() || !command.iter().any(|word| word.text.contains(placeholder)) {
        reader.subshell(|reader| run(reader, &[command, items].concat(), &Stream::Unknown));
        return Stream::Unknown;
    }
    let uses: usize = command.iter().map(|word| word.text.matches(placeholder).count()).sum();
    for item in items {
        let fill = |word: &ShellWord| match word.text.contains(placeholder) {
            true => ShellWord::joined(&[word.clone(), item.clone()], "")
                .with_text(word.text.replace(placeholder, &item.text)),
            false => word.clone(),
        };
        reader.nested(uses * item.text.len() + 1, |reader| {
            reader.subshell(|reader| run(reader, &command.iter().map(fill).collect::<Vec<_>>(), &Stream::Unknown))
        });
    }
    Stream::Unknown
}
