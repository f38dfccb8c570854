//! No text crashes a grammar. Each language is parsed in a child process, since a crash in C cannot be caught.

use std::process::Command;

use comment_judge::syntax::languages::ALL;
use comment_judge::syntax::{Language, Skip};

use crate::*;

const LANGUAGE: &str = "COMMENT_JUDGE_FUZZ_LANGUAGE";
const LAST_INPUT: &str = "COMMENT_JUDGE_FUZZ_INPUT";

/// Whatever some scanner keeps a stack or a count of, between spaces. `␠` is a space, and `⏎` a line feed.
const OPENERS: &str = r##"( [ { <a> <ab-cd> <é> <a␠b=" </a> <svg> <script> "${ ")${ """${ $"{ $$"""{{ @$"{ f"{ f'''{ `${ "#{ "\(
    "$( $( ${ "{$a[ ''${ %w( %{#{ /#{ ~s(#{ <<A␠ <<A⏎ <<~A⏎#{ <<<A⏎{$a[ <<-A⏎${ <<" <<' /* {- <!-- --[[ [= r# R" r"- #" $a$ $
    do␠ let␠ if␠a␠then␠ case␠a␠of␠ where␠ a␠=>⏎ {#if␠a} #if␠A⏎ -␠ ?␠ a:␠ |⏎ &a␠ !a␠ >␠ " ' ` \ # = - a {1.. @ <?php␠ <? <![CDATA[
    (* (*) {a| {%a␠ #= qq{ qq{${\ s{ s/ m<@{[ <<"A"␠ =pod⏎ format␠=⏎ sub␠a( """⏎ ~S"##;
/// Wide code points, and those whose low byte is zero, a quote, a bracket, a backslash or a line feed.
const ODD_CHARACTERS: &str = "é\u{a0}\u{ff}\u{100}\u{10a}\u{122}\u{127}\u{13e}\u{15c}\u{17b}\u{2028}\u{3000}\u{feff}\u{ffff}😀\u{f0001}\u{10ffff}\r\u{c}";
/// Around the sizes of a signed byte, a byte and a scanner's buffer, and just under our own limits.
const DEPTHS: &[usize] = &[1, 1, 2, 3, 17, 99, 127, 129, 255, 257, 340, 513, 999];

fn opener() -> impl Strategy<Value = String> + Clone {
    let openers = OPENERS.split_whitespace().map(|opener| opener.replace('␠', " ").replace('⏎', "\n"));
    prop::sample::select(openers.collect::<Vec<_>>())
}

fn odd_character() -> impl Strategy<Value = String> {
    prop::sample::select(ODD_CHARACTERS.chars().map(String::from).collect::<Vec<_>>())
}

/// Each level is further in than the last. A comment at the margin between them hides that from a count of indents.
fn staircase(step: &str, depth: usize) -> String {
    (0..depth.min(520)).map(|level| format!("{}{step}\n#\n", " ".repeat(level))).collect()
}

fn stretch() -> impl Strategy<Value = String> {
    let depth = || prop::sample::select(DEPTHS);
    let step = prop::sample::select(&["a:", "-", "if a:", "a = do", "def a ="][..]);
    prop_oneof![
        6 => (opener(), depth()).prop_map(|(opener, depth)| opener.repeat(depth)),
        2 => (opener(), opener(), depth()).prop_map(|(a, b, depth)| (a + &b).repeat(depth)),
        6 => (opener(), odd_character()).prop_map(|(opener, odd)| opener + &odd),
        3 => (opener(), prop_oneof![Just("A".to_owned()), odd_character()], depth())
            .prop_map(|(opener, letter, depth)| opener.trim_end_matches(['A', 'a', '>', ' ', '\n']).to_owned() + &letter.repeat(depth)),
        1 => (step, depth()).prop_map(|(step, depth)| staircase(step, depth)),
        4 => awkward_text(),
    ]
}

fn parse_awkward_texts(name: &str, last_input: &str) {
    let language = Language::named(name).unwrap();
    let mut heads = vec![String::new()];
    let samples = cases::all().into_iter().filter(|case| Language::from_path(&case.path) == Some(language));
    heads.extend(samples.map(|case| case.after));
    let text = (prop::sample::select(heads), any::<prop::sample::Index>(), prop::collection::vec(stretch(), 1..4));
    check(rounds(12), text, |(sample, at, stretches)| {
        let (head, tail) = sample.split_at(sample.floor_char_boundary(at.index(sample.len() + 1)));
        let text = [head, &stretches.concat(), if stretches.len() == 2 { "" } else { tail }].concat();
        std::fs::write(last_input, &text).unwrap();
        if let Ok(source) = Source::parse_as(language, "a", text, &Policy::default()) {
            let mut comments = syntax::all_comments(&source);
            comments.truncate(2);
            give_all(&source, &comments, Action::Remove, None);
        }
    });
}

/// Starts itself again for each language, since a crash in C ends the process.
#[test]
fn no_text_crashes_a_grammar() {
    if let (Ok(name), Ok(last_input)) = (std::env::var(LANGUAGE), std::env::var(LAST_INPUT)) {
        return parse_awkward_texts(&name, &last_input);
    }
    let mut crashes = Vec::new();
    for language in ALL {
        let last_input = tempfile::NamedTempFile::new().unwrap();
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "crashes::no_text_crashes_a_grammar"]);
        let output = child.env(LANGUAGE, language.to_string()).env(LAST_INPUT, last_input.path()).output().unwrap();
        if !output.status.success() || last_input.as_file().metadata().unwrap().len() == 0 {
            let (_, kept) = last_input.keep().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            crashes.push(format!("{language}: {} on {}\n{said}", output.status, kept.display()));
        }
    }
    assert!(crashes.is_empty(), "{}", crashes.join("\n"));
}

#[test]
fn a_scanner_is_stopped_before_it_overflows() {
    for (path, text) in [
        ("a.kt", format!("val s = {}", "\"${".repeat(600))),
        ("a.kt", format!("val s = {}", "\")${".repeat(2000))),
        ("a.rb", format!("s = <<{}\n", "A".repeat(300))),
        ("a.ml", "(* )\n".repeat(500_000)),
        ("a.yml", staircase("a:", 300)),
        ("a.py", staircase("if a:", 520)),
    ] {
        assert_eq!(Source::parse(path, text, &Policy::default()).err(), Some(Skip::TooDeep), "{path}");
        assert_eq!(added("a.py", "", "if a:\n    # Words\n    b()\n").1.len(), 1);
    }
}

#[test]
fn the_shell_grammar_takes_any_character() {
    for odd in ODD_CHARACTERS.chars() {
        let text = format!("\u{feff}# Words\necho {{{odd}}} {{1..{odd}}}\n");
        assert_eq!(added("a.sh", "", &text).1[0].body, "Words");
    }
}

#[test]
fn a_text_that_takes_too_much_work_is_skipped() {
    for (what, path, text) in [
        ("error recovery", "a.php", format!("<?php\n{}", "a ) b ] @ , = \n".repeat(20_000))),
        ("the grammar reads ahead", "a.c", "a /* b\n".repeat(200_000)),
        ("the scanner reads ahead", "a.lua", "a ) b ] @ , = \n".repeat(200_000)),
        ("the lexer reads ahead", "a.md", "- a\n\n".to_owned() + &"    b\n\n".repeat(50_000)),
    ] {
        assert_eq!(Source::parse(path, text, &Policy::default()).err(), Some(Skip::TooSlow), "{what}");
        assert_eq!(added("a.py", "", "# Words\nb()\n").1.len(), 1);
    }
}

#[test]
fn an_ordinary_text_of_the_largest_size_is_within_the_budget() {
    let function =
        "def total(items, rate):\n    amount = sum(item.price for item in items)\n    return round(amount * rate)\n\n";
    let text = function.repeat(syntax::skip::MAX_BYTES / function.len());
    assert_eq!(Source::parse("a.py", text, &Policy::default()).err(), None);
}

#[test]
fn a_change_too_large_to_compare_is_one_hunk() {
    let between = |middle: &[&'static str]| [&["first"], &middle.repeat(150_000)[..], &["last"]].concat();
    let diff = syntax::LineDiff::between_lines(&between(&["a", "b"]), &between(&["b", "c"]));
    assert_eq!(diff.changes().collect::<Vec<_>>(), [(1..300_001, 1..300_001)]);
    assert_eq!((diff.same_line(0), diff.same_line(300_001)), (Some(0), Some(300_001)));
}
