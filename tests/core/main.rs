//! The core, from outside. One test program, since each one links every grammar.

mod cases;
mod crashes;
mod edits;
mod language_table;
mod layers;
mod literals;
mod properties;
mod settings;
mod syn_agrees;

use comment_judge::fix::{self, Action, Rewritten, Verdict};
use comment_judge::syntax::{self, Comment, Policy, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn added(path: &str, before: &str, after: &str) -> (Source, Vec<Comment>) {
    let source = Source::parse(path, after.to_owned(), &Policy::default()).unwrap();
    let mut comments = syntax::added_comments(before, &source).unwrap();
    syntax::number(&mut comments);
    (source, comments)
}

fn give_all(source: &Source, comments: &[Comment], action: Action, text: Option<&str>) -> Rewritten {
    let verdict =
        |comment: &Comment| Verdict { rewrite: text.map(str::to_owned), ..Verdict::new(&comment.id, action, "") };
    fix::apply(source, comments, &comments.iter().map(verdict).collect::<Vec<_>>())
}

/// The seed is fixed, so a failure repeats.
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let run = |value| {
        test(value);
        Ok(())
    };
    runner.run(&strategy, run).unwrap_or_else(|error| panic!("{error}"));
}

/// `quick`, or as many times more as COMMENT_JUDGE_FUZZ says.
fn rounds(quick: u32) -> u32 {
    quick * std::env::var("COMMENT_JUDGE_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// Wording that tries to leave its comment, or to become something else in it.
fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "*/",
        "/*",
        "//",
        "-->",
        "--!>",
        "<!--",
        "--",
        "]]",
        "]=]",
        "-}",
        "*)",
        "(*",
        "{|",
        "=#",
        "#=",
        "{-",
        "#>",
        "<#",
        "?>",
        "</script>",
        "</style>",
        "\"\"\"",
        "'''",
        "\"",
        "'",
        "`",
        "\\",
        "??/",
        "\\u000a",
        "\n",
        "\r",
        "\r\n",
        "\u{2028}",
        "\u{85}",
        "\0",
        "\t",
        " ",
        " ",
        "=end",
        "}",
        "{",
        "#",
        "#{",
        "!",
        "|",
        "/",
        "*",
        "-",
        ">",
        "[[",
        "%",
        "$(",
        "é😀",
        "word",
        "word ",
        "run();",
        "@agent ",
        "noqa",
        "coding: latin-1",
        "#!",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 1..6).prop_map(|pieces| pieces.concat())
}
