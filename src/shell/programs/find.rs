//! `find` and `fd`: what they select, as patterns, and what they do to it.

use super::Invocation;
use super::wrappers::run_on_items;
use crate::shell::Access;
use crate::shell::args::Arguments;
use crate::shell::loss::looks_like_file;
use crate::shell::reader::CommandReader;
use crate::shell::word::{ShellWord, Stream, listed};

const MAX_PATTERNS: usize = 256;

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let paths = match call.name {
        "find" => find(reader, call),
        "fd" | "fdfind" => fd(reader, call),
        _ => return None,
    };
    if call.words.iter().any(|word| word.unresolved) {
        reader.may_change();
    }
    Some(Stream::Paths(paths))
}

fn find(reader: &mut CommandReader, call: &Invocation) -> Vec<ShellWord> {
    let words =
        call.words.get(call.texts().take_while(|text| listed("-H -L -P -E", text)).count()..).unwrap_or_default();
    let (roots, expression) =
        words.split_at(words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count());
    let mut expression = expression.iter();
    let (mut names, mut commands) = (Vec::new(), Vec::new());
    let (mut negated, mut negated_group, mut only_empty, mut deletes) = (false, false, false, false);
    let (mut branch_is_named, mut unnamed_branch) = (false, false);
    let mut folders = "**/";
    while let Some(word) = expression.next() {
        let excluded = std::mem::take(&mut negated) || negated_group;
        match word.text.as_str() {
            "!" | "-not" => negated = true,
            "(" => negated_group = excluded,
            ")" => negated_group = false,
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let name = expression.next().filter(|_| !excluded);
                branch_is_named |= name.is_some();
                names.extend(name.map(|name| name.with_text(name.text.trim_start_matches("./"))));
            }
            "-prune" if expression.as_slice().first().is_some_and(|next| listed("-o -or", &next.text)) => {
                expression.next();
                names.clear();
                branch_is_named = false;
            }
            "-o" | "-or" => unnamed_branch |= !std::mem::take(&mut branch_is_named),
            "-maxdepth" if expression.next().is_some_and(|depth| depth.text == "1") => folders = "",
            "-empty" | "-xtype" => only_empty = !excluded,
            "-delete" => deletes = true,
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                commands.push(
                    expression.by_ref().take_while(|word| !listed("; +", &word.text)).cloned().collect::<Vec<_>>(),
                );
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                expression.next().into_iter().for_each(|file| reader.touch(Access::Write, file, false));
            }
            _ => {}
        }
    }
    if unnamed_branch || !branch_is_named {
        names.push(ShellWord::pattern("*"));
    }
    let paths = if only_empty && !call.mentions("-o -or") { Vec::new() } else { selection(roots, folders, &names) };
    if deletes {
        reader.may_change();
        paths.iter().for_each(|path| reader.remove(path, false));
    }
    for command in commands {
        run_on_items(reader, &command, "{}", &paths);
    }
    paths
}

fn fd(reader: &mut CommandReader, call: &Invocation) -> Vec<ShellWord> {
    let mut parts = call.words.splitn(2, |word| listed("-x -X --exec --exec-batch", &word.text));
    let valued = "-e --extension -t --type -E --exclude -d --max-depth -S --size --changed-within --changed-before";
    let args = Arguments::parse(parts.next().unwrap_or_default(), valued);
    let mut names: Vec<ShellWord> =
        args.values("-e --extension").map(|end| ShellWord::pattern(format!("*.{}", end.text))).collect();
    if names.is_empty() {
        let name = args.first().trim_matches(['^', '$']).replace("\\.", "*.");
        names.push(ShellWord::pattern(if matches!(name.as_str(), "" | ".") { "*".into() } else { name }));
    }
    if args.has("-x -X --exec --exec-batch") {
        reader.may_change();
    }
    let paths = selection(args.after(1), "**/", &names);
    if let Some(command) = parts.next() {
        run_on_items(reader, command, "{}", &paths);
    }
    paths
}

/// What a search of `places` may list. The text cannot say which files hold the words, so it is all of them.
pub fn searched_files(places: &[ShellWord], filters: &[ShellWord]) -> Stream {
    let here = [ShellWord::literal(".")];
    let names: Vec<ShellWord> = filters.iter().filter(|glob| !glob.text.starts_with('!')).cloned().collect();
    let mut paths = Vec::new();
    for place in if places.is_empty() { &here } else { places } {
        let is_file = looks_like_file(place.base_name());
        if is_file || place.glob {
            paths.push(place.clone());
        }
        if !is_file {
            paths.extend(selection(std::slice::from_ref(place), "**/", &names));
        }
    }
    Stream::Paths(paths)
}

/// With no `names`, it selects every file.
pub fn selection(roots: &[ShellWord], folders: &str, names: &[ShellWord]) -> Vec<ShellWord> {
    let (here, any) = ([ShellWord::literal(".")], [ShellWord::pattern("*")]);
    let roots = if roots.is_empty() { &here } else { roots };
    let names = if names.is_empty() { &any } else { names };
    if roots.len() * names.len() > MAX_PATTERNS {
        return vec![ShellWord::unknown_list()];
    }
    let pattern = |name: &ShellWord| ShellWord { glob: true, ..name.with_text(format!("{folders}{}", name.text)) };
    roots.iter().flat_map(|root| names.iter().map(move |name| root.child(&pattern(name)))).collect()
}
