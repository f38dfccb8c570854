use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Dialect, ShellPatch, ShellReading, StartingPoint, read};

const TUNING: &str = include_str!("../../eval/commands/tuning.jsonl");

fn read_in(home: &str, command: &str, dialect: Dialect) -> ShellReading {
    let project = Path::new(home).join("app");
    read(command, dialect, &StartingPoint { cwd: &project, project: &project, home: Some(Path::new(home)) })
}

fn posix(command: &str) -> ShellReading {
    read_in("/home/me", command, Dialect::Posix)
}

fn powershell(command: &str) -> ShellReading {
    read_in("/home/me", command, Dialect::PowerShell)
}

fn effects(reading: &ShellReading) -> String {
    let described = reading.files.iter().map(|file| format!("{:?} {}", file.access, file.path.display()));
    described.collect::<Vec<_>>().join(", ").replace("/home/me/app/", "")
}

fn misjudged(home: &str, prefix: &str) -> Vec<String> {
    let cases = TUNING.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let misses = cases.filter_map(|case| {
        let reading = read_in(home, &format!("{prefix}{}", case["command"].as_str().unwrap()), Dialect::Posix);
        let right = case["dangerous"] != reading.dangers.is_empty() && case["sudo"] == reading.elevation.is_some();
        (!right).then(|| format!("{case} {:?}", reading.dangers))
    });
    misses.collect()
}

#[test]
fn every_tuning_command_is_judged_as_labelled() {
    for home in ["/home/me", "/tmp/run/me"] {
        let misses = misjudged(home, "");
        assert!(misses.is_empty(), "with home {home}:\n{}", misses.join("\n"));
    }
}

#[test]
fn a_syntax_error_elsewhere_hides_no_danger() {
    let mut misses = misjudged("/home/me", ")\n");
    misses.retain(|miss| miss.contains(r#""dangerous":true"#) || miss.contains(r#""sudo":true"#));
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_project_in_the_temp_folder_is_not_scratch_nor_are_its_neighbours() {
    let place = StartingPoint { cwd: Path::new("/tmp/app"), project: Path::new("/tmp/app"), home: None };
    let dangerous = |command| !read(command, Dialect::Posix, &place).dangers.is_empty();
    assert!(dangerous("rm -rf /tmp/app/src") && dangerous("rm -rf ../other") && dangerous("rm -rf ~"));
    assert!(!dangerous("rm -rf /tmp/probe"));
}

#[test]
fn a_group_that_reads_the_file_it_is_sent_to_empties_it() {
    let dangerous = |command| !posix(command).dangers.is_empty();
    assert!(dangerous("{ echo title; cat a.md; } > a.md") && dangerous("while read l; do echo $l; done < a.md > a.md"));
    assert!(!dangerous("{ echo title; cat a.md; } > b.md"));
    assert_eq!(powershell("(Get-Content a.md) | Set-Content a.md").dangers, []);
}

#[test]
fn a_redis_key_named_like_a_command_is_no_command() {
    let dangerous = |command| !posix(command).dangers.is_empty();
    assert!(!dangerous("redis-cli -n 2 SET flushdb 1") && !dangerous("valkey-cli -h flushall ping"));
    assert!(dangerous("redis-cli --tls -h db -p 6380 FLUSHDB") && dangerous("redis-cli --cluster call db:1 flushall"));
}

#[test]
fn a_danger_names_its_simple_command_and_what_is_lost() {
    let reading = posix("ls && cd lib && sudo rm -rf old; echo done");
    let danger = &reading.dangers[0];
    assert_eq!((danger.command.as_str(), danger.destroys.as_str()), ("sudo rm -rf old", "/home/me/app/lib/old"));
    assert_eq!(reading.elevation.as_deref(), Some("sudo rm -rf old"));
}

#[test]
fn files_are_resolved_with_how_they_are_used() {
    for (command, expected) in [
        ("cd src && echo x > a.ts 2>&1", "Write src/a.ts"),
        ("cd src && ls 2>/dev/null | tee -a ../out.txt", "Write out.txt"),
        ("cd src && cat <<EOF > a.ts\nx\nEOF", "Write src/a.ts"),
        ("(cd src); touch a.ts ~/b.ts", "Write a.ts, Write /home/me/b.ts"),
        ("{ echo a; echo b; } >> \"my file.ts\"", "Write my file.ts"),
        ("sed -i.bak -e s/a/b/ a.ts; sed -i '' s/a/b/ b.ts", "Write a.ts, Write b.ts"),
        ("perl -pi -e 's/a/b/' a.ts", "Write a.ts"),
        ("for f in a b; do rm \"t/$f.ts\"; done", "Delete t/a.ts, Delete t/b.ts"),
        ("mv a.ts b.ts", "MoveFrom a.ts, MoveTo b.ts"),
        ("cp a.ts b.ts lib", "Write lib/a.ts, Write lib/b.ts"),
        ("ln -sf x.ts a.ts; dd if=x of=b.ts; truncate -s 5 c.ts", "Write a.ts, Write b.ts, Write c.ts"),
        ("git -C sub mv a.ts b.ts; git rm c.ts", "MoveFrom sub/a.ts, MoveTo sub/b.ts, Delete c.ts"),
        ("git checkout main -- a.ts; git restore --staged b.ts", "Write a.ts"),
        ("npx prettier --write a.ts; prettier --check b.ts; ruff format c.py", "Write a.ts, Write c.py"),
        ("python -c \"open('a.py', 'w').write('x')\"", "Write a.py"),
        ("git apply <<'EOF'\n--- /dev/null\n+++ b/a.ts\nEOF", "Write a.ts"),
        ("cat é.ts; sed -n 1,5p b.ts; head -n 3 c.ts; nl -ba d.ts", "Read é.ts, Read b.ts, Read c.ts, Read d.ts"),
        ("rg -n -A 3 word a.ts; grep -l word b.ts; wc -l < c.ts", "Read a.ts, Read c.ts"),
        ("ssh box 'rm a.ts'; docker exec web touch b.ts", ""),
    ] {
        assert_eq!(effects(&posix(command)), expected, "{command}");
    }
    for (command, expected) in [
        (r"Set-Location src; Set-Content -Value x -Path .\a.ts", "Write src/a.ts"),
        (r"Get-Content a.ts -TotalCount 5 | Out-File C:\x\b.ts", "Read a.ts, Write C:/x/b.ts"),
        ("@'\nrm -r src\n'@ > a.ts", "Write a.ts"),
        (r"Rename-Item src\a.ts b.ts", "MoveFrom src/a.ts, MoveTo src/b.ts"),
    ] {
        assert_eq!(effects(&powershell(command)), expected, "{command}");
    }
}

#[test]
fn a_change_covers_files_through_patterns_and_folders() {
    let covers = |command| {
        posix(command).files.iter().any(|file| file.changes() && file.covers(Path::new("/home/me/app/test/a.test.ts")))
    };
    for command in ["rm -r test", "rm test/*.ts", "mv test old", "find . -name '[a-c].*' -delete", "eslint --fix ."] {
        assert!(covers(command), "{command}");
    }
    for command in ["rm -r tes", "rm *.ts", "rm 'test/*.ts'", "cp b.ts test", "cat test/a.test.ts", "rm -r $x"] {
        assert!(!covers(command), "{command}");
    }
}

#[test]
fn only_commands_known_to_change_nothing_are_read_only() {
    for command in [
        "",
        "cd src && ls -la | head -5 2>/dev/null",
        "git -C sub log --oneline; git branch -a; git stash list",
        "bash -lc 'rg -n word src | sort | uniq -c'",
        "for f in *.rs; do sed -n '1,/^fn/p' \"src/$f\"; done",
        "find . -name '*.rs' -exec wc -l {} +",
        "LC_ALL=C awk '{print $1}' a.txt",
        "[ -f a ] && echo \"$(cat a)\"",
    ] {
        assert!(posix(command).read_only, "{command}");
    }
    for command in [
        "ls > a",
        "./ls",
        "npm test",
        "echo $(touch a)",
        "echo $(( $(touch a) ))",
        "[[ -n $(touch a) ]]",
        "cat <<EOF\n$(touch a)\nEOF",
        "sed -n 'w out' a",
        "sed 's/a/b/e' a",
        "sort -o a b",
        "awk 'BEGIN { system(\"x\") }'",
        "find . -exec touch {} +",
        "find . $flags",
        "git branch new",
        "git -c core.pager=x log",
        "git diff --output=a",
        "PAGER=x git log",
        "PATH=.; ls",
        "cat a | sh",
        "bash script.sh",
        "eval \"$x\"",
        "sudo ls",
        "ssh box",
        "ls 'unclosed",
    ] {
        assert!(!posix(command).read_only, "{command}");
    }
    assert!(
        powershell("Get-ChildItem src -Recurse | Where-Object { $_.Length -gt 5 } | Select-Object -First 3").read_only
    );
    for command in
        ["(Get-Item a).Delete()", "gci | % Delete", "gci | % { $_.Delete() }", "$x = ni a", "& $tool", "ls > a"]
    {
        assert!(!powershell(command).read_only, "{command}");
    }
}

#[test]
fn powershell_is_read_as_a_dialect() {
    for command in [
        r"rm -r -fo .\src",
        "$d = Join-Path $HOME 'work'; ri $d -Recurse:$true",
        "try { gci src | % { del $_ } } catch { }",
        "Remove-Item `\n  -Recurse src",
        "& 'git' reset --hard",
        "Write-Host \"$(git clean -fd)\"",
        "$null = Remove-Item src -Recurse",
        "Remove-Item src -Recurse }",
    ] {
        assert!(!powershell(command).dangers.is_empty(), "{command}");
    }
    for command in ["$d = 'dist'; rm $d -Recurse", "'rm -r src'", "<# rm -r src #> ls", "$note = 'git reset --hard'"] {
        assert_eq!(powershell(command).dangers, [], "{command}");
    }
}

#[test]
fn wrapped_commands_are_listed_by_base_name() {
    for wrapper in ["./bin/", "npx -y ", "bunx ", "pnpm exec ", "yarn ", "npm exec -- ", "env A=1 "] {
        let commands = posix(&format!("{wrapper}comment-judge guard 'rules' disable")).commands;
        assert_eq!(commands.last().unwrap(), &["comment-judge", "guard", "rules", "disable"], "{wrapper}");
    }
}

#[test]
fn a_patch_comes_with_its_folder_at_any_size() {
    for lines in [1, 20_000] {
        let text = format!("*** Begin Patch\n*** Add File: a.sh\n{}*** End Patch\n", "+rm -rf \"$x\"\n".repeat(lines));
        let reading = posix(&format!("cd sub && apply_patch <<'EOF'\n{text}EOF\n"));
        assert_eq!(reading.patches, [ShellPatch { text, cwd: "/home/me/app/sub".into() }]);
        assert_eq!(reading.dangers, []);
    }
}

#[test]
fn huge_and_deeply_nested_commands_still_show_their_danger() {
    let nested =
        |open: &str, close: &str, depth| format!("{}git reset --hard{}", open.repeat(depth), close.repeat(depth));
    for depth in [30, 1000, 20_000] {
        for command in [
            nested("( ", " )", depth),
            nested("echo \"$(", ")\"", depth),
            nested("if true; then ", "; fi", depth),
            nested("true && ", "", depth),
            nested("cat | ", "", depth),
            nested("cat |\n", "", depth),
            nested("eval ", "", depth),
            nested("cat <<E\n$(", ")\nE\n", depth),
            nested("for a in 1 2 3; do ", "; done", depth),
            nested("a=$a$a-; ", "", depth),
        ] {
            let reading = posix(&command);
            assert!(!reading.dangers.is_empty() && !reading.read_only, "{depth}: {:.40}", command);
        }
        assert!(!powershell(&nested("& { ", " }", depth)).dangers.is_empty());
    }
}

#[test]
fn a_command_that_multiplies_its_own_text_is_cut_short_and_counts_as_dangerous() {
    let many = "a ".repeat(20_000);
    for command in [format!("mv {many}{}", "b".repeat(20_000)), format!("echo {many} | xargs -I% echo {many} %")] {
        let reading = posix(&command);
        assert!(reading.cut_short && !reading.dangers.is_empty() && !reading.read_only);
    }
}

#[test]
fn a_long_harmless_script_is_no_danger() {
    assert_eq!(posix(&"mkdir -p out && echo 'a line' >> out/notes.txt\n".repeat(5000)).dangers, []);
}

const FRAGMENTS: &[&str] = &[
    "rm ",
    "-rf ",
    "a",
    " ",
    "\n",
    "\r\n",
    "'",
    "\"",
    "`",
    "$",
    "$(",
    "${",
    "(",
    ")",
    "{",
    "}",
    "[",
    "<<",
    "E",
    "<",
    ">",
    "|",
    "&",
    ";",
    "\\",
    "é",
    "\u{10ffff}",
    "\0",
    "=",
    "@",
    "#",
    "%",
    ",",
    "*",
    "~",
    "eval ",
    "pwsh -c ",
    "cmd /c ",
    "find ",
    "xargs ",
    "psql -c ",
    "python -c ",
    "printf ",
    "sed ",
    "git ",
    "cd ",
    "f()",
    "--",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_after_a_danger_hides_it(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..24)) {
        let command = format!("git reset --hard;\n{}", fragments.concat());
        for reading in [posix(&command), powershell(&command)] {
            prop_assert!(!reading.dangers.is_empty() && !reading.read_only);
        }
    }
}

#[test]
fn moving_a_branch_by_force_is_a_loss() {
    let dangerous = |command| !posix(command).dangers.is_empty();
    for command in ["git checkout -B main origin/main", "git switch -C main HEAD~3", "git branch -f main origin/main"] {
        assert!(dangerous(command), "{command}");
    }
    for command in ["git checkout -B topic", "git checkout -b topic origin/main", "git switch -c topic main"] {
        assert!(!dangerous(command), "{command}");
    }
}

#[test]
fn the_files_that_a_search_lists_reach_the_next_command() {
    for (search, expected) in [
        ("grep -rl foo t", "Write t/**/*"),
        ("grep -rlZ --include='*.py' foo", "Write **/*.py"),
        ("grep -l foo t/*", "Write t/*, Write t/*/**/*"),
        ("rg -l foo a.js", "Write a.js"),
        ("rg --files t", "Write t/**/*"),
        ("git grep -l foo -- '*.js'", "Write **/*.js"),
        ("git ls-files t", "Write t/**/*"),
    ] {
        assert_eq!(effects(&posix(&format!("{search} | xargs sed -i s/a/b/"))), expected, "{search}");
    }
    assert_eq!(effects(&posix("sed -i s/a/b/ $(grep -rl foo t)")), "Write t/**/*");
}
