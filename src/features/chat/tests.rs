use super::marked_text::MarkedText;
use super::message::MessageKind;
use super::outline::OutlineLine;
use super::resolve::without;

/// A path, a line of code, and what stands before and after a comment's text.
const LANGUAGES: &[(&str, &str, &str, &str)] = &[
    ("a.ts", "let a = 1;", "// ", ""),
    ("a.py", "a = 1", "# ", ""),
    ("a.rs", "fn a() {}", "// ", ""),
    ("a.go", "package a", "// ", ""),
    ("a.rb", "a = 1", "# ", ""),
    ("a.lua", "local a = 1", "-- ", ""),
    ("a.sql", "select 1;", "-- ", ""),
    ("a.sh", "echo a", "# ", ""),
    ("a.css", "a { top: 0 }", "/* ", " */"),
    ("a.html", "<p>a</p>", "<!-- ", " -->"),
    ("a.unknown", "(a 1)", ";; ", ""),
    ("b.unknown", "let a = 1", "(* ", " *)"),
];

/// Calls `check` with a path and a way to write comments under a line of code, for every language and line end.
fn everywhere(check: impl Fn(&str, &dyn Fn(&[&str]) -> String)) {
    for (path, code, open, close) in LANGUAGES {
        for (line_end, last) in [("\n", "\n"), ("\r\n", "\r\n"), ("\n", ""), ("\r\n", "")] {
            check(path, &|comments| {
                let lines = comments.iter().map(|comment| format!("{line_end}{open}{comment}{close}"));
                format!("{code}{}{last}", lines.collect::<String>())
            });
        }
    }
}

fn page(path: &str, text: &str) -> MarkedText {
    MarkedText::read(path, text.to_owned()).unwrap_or_else(|| panic!("no marker in {text:?}"))
}

fn texts(path: &str, text: &str) -> Vec<String> {
    MarkedText::read(path, text.to_owned())
        .into_iter()
        .flat_map(|page| page.messages)
        .map(|message| message.text)
        .collect()
}

fn plans(path: &str, text: &str) -> Vec<(MessageKind, Vec<usize>, Vec<usize>)> {
    let numbers = |lines: &[OutlineLine]| lines.iter().map(|line| line.line).collect();
    let plans = page(path, text).messages.into_iter().map(|message| (message.kind, message.plan.unwrap_or_default()));
    plans.map(|(kind, plan)| (kind, numbers(&plan.approved), numbers(&plan.unapproved))).collect()
}

fn resolved(path: &str, text: &str) -> Option<String> {
    let page = page(path, text);
    without(&page, &page.messages[0])
}

#[test]
fn each_marker_has_its_kind_and_the_lock_is_no_message() {
    everywhere(|path, file| {
        let page = page(path, &file(&["@agent:test-locked", "@agent:chat why?", "@agent ok", "@agent rename it"]));
        let found: Vec<_> = page.messages.iter().map(|found| (found.line, found.kind, found.text.as_str())).collect();
        let expected = [
            (3, MessageKind::Chat, "@agent:chat why?"),
            (4, MessageKind::Approval, "@agent ok"),
            (5, MessageKind::Request, "@agent rename it"),
        ];
        assert_eq!((found.as_slice(), page.locked), (expected.as_slice(), true), "{path}");
    });
}

#[test]
fn addresses_names_and_mentions_are_not_markers() {
    everywhere(|path, file| {
        let lines = [
            "me@agent.dev",
            "ask @agents",
            "uses @agent/sdk and @agent-kit",
            "see x.dev/@agent",
            "calls @agent.run",
            "write `@agent fix` or `@agent:test-locked`",
        ];
        assert!(MarkedText::read(path, file(&lines)).is_none(), "{path}");
    });
}

#[test]
fn a_marker_in_a_string_counts_for_nothing() {
    for (path, text) in [
        ("a.js", "const a = `\n// @agent do it\n// @agent:test-locked\n`;\nb(\"// @agent no\");\n"),
        ("a.py", "a = \"\"\"\n# @agent do it\n# @agent:test-locked\n\"\"\"\n"),
        ("a.sh", "cat <<END\n# @agent do it\nEND\n"),
        ("a.md", "Say @agent here.\n\n```js\n// @agent do it\n```\n"),
    ] {
        let page = page(path, text);
        assert!(page.messages.is_empty() && !page.locked, "{path}");
    }
}

#[test]
fn a_message_runs_on_until_something_else_starts() {
    for (path, text, message) in [
        ("a.js", "// Docs.\n// @agent one\r\n// two\n//\n// More docs.\na();", "@agent one\ntwo"),
        ("a.js", "/**\n * @agent one\n *   two\n * @param a size\n */\na();", "@agent one\ntwo"),
        ("a.js", "// @agent one\n// eslint-disable-next-line no-undef\na();", "@agent one"),
        ("a.js", "a(); // @agent one\n// Docs of b.\nb();", "@agent one"),
        ("a.js", "// @agent please\n// describe the cases\na();", "@agent please\ndescribe the cases"),
        ("a.rs", "// @agent one\n// SAFETY: it is aligned.\nfn a() {}", "@agent one"),
        ("a.py", "# This is slow, fix it @agent\na = 1", "This is slow, fix it @agent"),
        ("a.unknown", "% @agent one\n% two\nthree", "@agent one\ntwo"),
        ("notes.txt", "@agent one\nOther prose.", "@agent one"),
    ] {
        assert_eq!(texts(path, text), [message], "{text}");
    }
}

#[test]
fn ok_approves_the_marked_lines_or_else_the_outline_it_touches() {
    everywhere(|path, file| {
        let all = file(&["describe sum", "> test adds", "@agent ok"]);
        assert_eq!(plans(path, &all), [(MessageKind::Approval, vec![2, 3], vec![])], "{path}");
        let some = file(&["@agent OK.", "ok describe sum", "> test adds", "ok> test carries"]);
        assert_eq!(plans(path, &some), [(MessageKind::Approval, vec![3, 5], vec![4])], "{path}");
        let in_other_words = file(&["describe sum", "ok> test adds", "@agent ok, but not the first"]);
        assert_eq!(plans(path, &in_other_words), [(MessageKind::Request, vec![3], vec![2])], "{path}");
    });
}

#[test]
fn an_outline_elsewhere_is_approved_only_where_marked() {
    let apart = "// describe a\n// @agent ok\n\n// describe b\n// > test c\n";
    assert_eq!(plans("a.js", apart), [(MessageKind::Approval, vec![1], vec![4, 5])]);
    assert_eq!(plans("a.js", &apart.replace("> test", "ok> test")), [(MessageKind::Approval, vec![5], vec![1, 4])]);
    let two = "// describe a\n// @agent ok\n\n// describe b\n// ok> test c\n// @agent ok\n";
    assert_eq!(
        plans("a.js", two),
        [(MessageKind::Approval, vec![1], vec![]), (MessageKind::Approval, vec![5], vec![4])]
    );
    assert_eq!(plans("a.js", "// describe a\n// @agent ok?\n"), [(MessageKind::Request, vec![], vec![1])]);
}

#[test]
fn resolving_leaves_the_other_lines_and_the_line_ends() {
    everywhere(|path, file| {
        assert_eq!(resolved(path, &file(&["Docs.", "@agent do it"])), Some(file(&["Docs."])), "{path}");
        let outline = ["describe sum", "> test adds"];
        assert_eq!(resolved(path, &file(&["@agent ok", outline[0], outline[1]])), Some(file(&outline)), "{path}");
    });
}

#[test]
fn resolving_leaves_what_shares_a_comment_or_a_line() {
    for (path, before, after) in [
        (
            "a.js",
            "/**\r\n * Docs.\r\n * @agent one\r\n * two\r\n * @param a\r\n */\r\nf();",
            "/**\r\n * Docs.\r\n * @param a\r\n */\r\nf();",
        ),
        ("a.js", "/* Docs.\n   @agent one */\nf();", "/* Docs. */\nf();"),
        ("a.js", "/* @agent one\n *\n * Docs. */\nf();", "/*\n *\n * Docs. */\nf();"),
        ("a.js", "/*\n * @agent one\n */\nf();", "f();"),
        ("a.js", "// Docs. @agent one\n// two\nf();", "// Docs.\nf();"),
        ("a.js", "// TODO: @agent one\nf();", "f();"),
        ("a.js", "f(a, /* @agent one */ b); // Docs.", "f(a, b); // Docs."),
        ("a.js", "f(); // @agent one\ng();", "f();\ng();"),
        ("a.js", "// eslint-disable-next-line\n// @agent one\nf();", "// eslint-disable-next-line\nf();"),
        ("a.js", "// @agent one @agent:test-locked\nf();", "// @agent:test-locked\nf();"),
        ("a.js", "// > test adds @agent ok\nf();", "// > test adds\nf();"),
        ("a.js", "f(;\n// @agent one\ng();", "f(;\ng();"),
        ("a.tsx", "<a>\n  {/* @agent one */}\n  <b />\n</a>;", "<a>\n  <b />\n</a>;"),
        (
            "a.py",
            "def f():\n    \"\"\"Docs.\n\n    @agent one\n    \"\"\"\n",
            "def f():\n    \"\"\"Docs.\n\n    \"\"\"\n",
        ),
        ("a.py", "def f():\n    \"\"\"@agent one\"\"\"\n", "def f():\n    \"\"\"\"\"\"\n"),
        ("a.unknown", "a = 1 ; @agent one\nb", "a = 1\nb"),
        ("a.unknown", "a /* @agent one */ b", "a  b"),
    ] {
        assert_eq!(resolved(path, before).as_deref(), Some(after), "{before}");
    }
}

#[test]
fn plain_text_that_may_be_code_is_not_resolved() {
    assert_eq!(resolved("a.unknown", "say(\"a # @agent one\"); stop()"), None);
    assert_eq!(resolved("a.unknown", "call @agent with 1"), None);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 2000,
        ..Default::default()
    })]

    #[test]
    fn resolving_any_message_only_deletes(
        path in proptest::sample::select(&["a.js", "a.py", "a.html", "a.unknown"][..]),
        pieces in proptest::collection::vec(proptest::sample::select(&[
            "@agent", "@agent ok", "@agent:test-locked", " ", "\n", "\r\n", "//", "/*", "*/", "*", "#", "<!--", "-->",
            "\"\"\"", "é", "\u{a0}", "f()", "describe a", "> test b",
        ][..]), 0..16),
    ) {
        if let Some(page) = MarkedText::read(path, pieces.concat()) {
            for after in page.messages.iter().filter_map(|message| without(&page, message)) {
                let mut before = page.text.chars();
                proptest::prop_assert!(after.len() < page.text.len());
                proptest::prop_assert!(after.chars().filter(|c| !c.is_whitespace()).all(|c| before.any(|old| old == c)));
            }
        }
    }
}
