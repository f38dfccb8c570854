//! The core, from outside. One test program, since each one links every grammar.

mod cases;
mod crashes;
mod edits;
mod language_table;
mod layers;
mod literals;
mod properties;
#[cfg(target_os = "linux")]
mod racing;
mod settings;
mod syn_agrees;
mod undoing;

use comment_judge::fix::{self, Action, Refusal, Revision, Step};
use comment_judge::syntax::{self, Comment, Document, Policy, Scope, Source};
use comment_judge::text::splice;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn added(path: &str, before: &str, after: &str) -> (Source, Vec<Comment>) {
    let document = Document::new(path, before.to_owned(), after.to_owned(), Scope::NewComments);
    (Source::parse(path, after.to_owned(), &Policy::default()).unwrap(), syntax::added_comments(&document).unwrap())
}

struct Outcome {
    text: String,
    revisions: Vec<Revision>,
    applied: usize,
    refused: Vec<Refusal>,
}

/// Rewrites each comment to its wording, or removes it where that is `None`.
fn give<'a>(source: &Source, comments: &[Comment], wordings: impl IntoIterator<Item = Option<&'a str>>) -> Outcome {
    let (mut steps, mut refused) = (Vec::new(), Vec::new());
    for (comment, wording) in comments.iter().zip(wordings) {
        match wording
            .map_or_else(|| Step::removal(source, comment).map(Some), |_| Step::rewrite(source, comment, wording))
        {
            Ok(step) => steps.extend(step),
            Err(refusal) => refused.push(refusal),
        }
    }
    let proved = fix::prove(source, &Vec::from_iter(&steps));
    let applied = proved.refusals.iter().filter(|refusal| refusal.is_none()).count();
    refused.extend(proved.refusals.into_iter().flatten());
    let revisions = Revision::list(&source.path, &source.text, &proved.splices, Vec::new());
    Outcome { text: splice::apply(&source.text, &proved.splices), revisions, applied, refused }
}

fn give_all(source: &Source, comments: &[Comment], action: Action, text: Option<&str>) -> Outcome {
    let judged = if action == Action::Keep { &[] } else { comments };
    give(source, judged, std::iter::repeat((action == Action::Rewrite).then(|| text.unwrap_or_default())))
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
