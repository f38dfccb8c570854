//! A model that faults every comment, against each condition of a safe fix.

use super::Caution;
use super::others::{Search, Sought};
use crate::engine::{Finding, Job, Judging, Kept, Outcome, Questions, Review, review};
use crate::fix::Action;
use crate::rules::{JudgeKind, Rule, RuleTable, Severity, Style, Verdict};
use crate::syntax::languages::ALL;
use crate::syntax::{Comment, Document, Documents, Scope, all_comments};
use crate::text::splice;

/// Removes each comment but those that hold "stays", or gives each the `wording`.
fn reviewed(document: Document, wording: Option<&str>, table: RuleTable, adjust: fn(Job) -> Job) -> Review {
    let verdict = |comment: &&Comment| {
        let action = match wording {
            _ if comment.body.contains("stays") => Action::Keep,
            Some(_) => Action::Rewrite,
            None => Action::Remove,
        };
        let by = JudgeKind::Model { had_written_rules: false };
        let rule = Some(if wording.is_some() { Rule::History } else { Rule::Restatement });
        Some(Verdict {
            rewrite: wording.map(str::to_owned),
            rule,
            second_look: crate::rules::SecondLook::Passed,
            ..Verdict::new(by, action, None)
        })
    };
    let mut ask = |asked: Questions| asked.comments.iter().map(verdict).collect();
    review(&adjust(Job::new(&Documents::held(vec![document]), &table)), Judging::Ask(&mut ask))
}

fn change(path: &str, before: &str, added: &str) -> Document {
    Document::new(path, before.to_owned(), format!("{before}{added}"), Scope::NewComments)
}

fn removing(path: &str, before: &str, added: &str) -> Review {
    reviewed(change(path, before, added), None, RuleTable::default(), |job| job)
}

/// The caution on the first finding, which there must be.
#[track_caller]
fn caution(review: &Review) -> Option<Caution> {
    let finding = review.findings().next().expect("the comment has no finding");
    assert_eq!(finding.will_be_fixed(), finding.caution.is_none(), "{finding:?}");
    finding.caution.clone()
}

#[track_caller]
fn assert_all(expected: Option<Caution>, cases: &[(&str, &str)]) {
    let found = |(path, text): &&(&str, &str)| {
        let review = removing(path, "", text);
        review.findings().next().map(|finding| (finding.caution.clone(), finding.will_be_fixed()))
    };
    let wrong = cases.iter().filter(|case| found(case) != Some((expected.clone(), expected.is_none())));
    assert_eq!(Vec::from_iter(wrong.map(|case| (case.0, case.1, found(&case)))), []);
}

#[test]
fn narration_between_statements_is_safe_in_every_programming_language() {
    let cases = [
        ("a.ts", "function f() {\n  // Send the order\n  send();\n  log();\n}\n"),
        ("a.tsx", "function f() {\n  // Send the order\n  send();\n}\n"),
        ("a.js", "switch (a) {\n  case 1:\n    // Send the order\n    send();\n}\n"),
        ("a.py", "def f():\n    # Send the order\n    send()\n"),
        ("a.pyx", "def f():\n    log()\n\n    # Send the order\n    send()\n"),
        ("a.go", "package a\n\nfunc f() {\n\t// Send the order\n\tsend()\n}\n"),
        ("a.rs", "fn f() {\n    // Send the order\n    send();\n}\n"),
        ("a.sh", "if true; then\n  # Send the order\n  send\nfi\n"),
        ("a.c", "void f() {\n  // Send the order\n  send();\n  log();\n}\n"),
        ("a.cpp", "void f() {\n  /* Send the order */\n  send();\n  log();\n}\n"),
        ("a.m", "void f() {\n  // Send the order\n  send();\n  log();\n}\n"),
        ("A.cs", "class A {\n  void F() {\n    // Send the order\n    Send();\n  }\n}\n"),
        ("A.java", "class A {\n  // Send the order\n  void f() {}\n}\n"),
        ("a.kt", "fun f() {\n    // Send the order\n    send()\n    log()\n}\n"),
        ("a.scala", "def f() = {\n  // Send the order\n  send()\n  log()\n}\n"),
        ("a.groovy", "void f() {\n  // Send the order\n  send();\n}\n"),
        ("a.swift", "func f() {\n    // Send the order\n    send()\n}\n"),
        ("a.dart", "class A {\n  // Send the order\n  void f() {}\n}\n"),
        ("a.zig", "fn f() void {\n    // Send the order\n    send();\n}\n"),
        ("a.php", "<?php\nfunction f() {\n    // Send the order\n    send();\n}\n"),
        ("a.rb", "def f\n  # Send the order\n  send_it\nend\n"),
        ("a.lua", "function f()\n  -- Send the order\n  send()\nend\n"),
        ("a.luau", "function f()\n  -- Send the order\n  send()\nend\n"),
        ("a.pl", "sub f {\n  # Send the order\n  ship();\n}\n"),
        ("a.jl", "function f()\n    # Send the order\n    send()\nend\n"),
        ("a.clj", "(log)\n\n;; Send the order\n(ship)\n"),
        ("a.erl", "f() ->\n    % Send the order\n    ship(),\n    log().\n"),
        ("a.ml", "let a = 1\n\n(* Send the order *)\nlet () = send ()\n"),
        ("a.ex", "def f do\n  # Send the order\n  ship()\nend\n"),
        ("a.hs", "main = do\n  log\n  -- Send the order\n  send\n"),
        ("a.r", "f <- function() {\n  # Send the order\n  send()\n}\n"),
        ("a.sol", "contract A {\n  function f() public {\n    // Send the order\n    ship();\n  }\n}\n"),
        ("a.ps1", "function F {\n  # Send the order\n  Send-It\n}\n"),
    ];
    assert_all(None, &cases);
    let is_tried = |extension: &&str| cases.iter().any(|(path, _)| path.ends_with(&format!(".{extension}")));
    let untried =
        ALL.iter().filter(|language| !language.blocks.is_empty() && !language.extensions.iter().any(is_tried));
    assert_eq!(Vec::from_iter(untried), Vec::<&crate::syntax::Language>::new());
}

#[test]
fn prose_may_name_code_and_be_ruled_on_both_sides() {
    let forms =
        ["// Call `send()` with the order", "// sendOrder takes the cart", "// --- Orders ---", "// Note: sends it"];
    for form in
        forms.into_iter().chain(["// ========\n// ORDERS\n// ========", "// Step 1: send it", "// send the order"])
    {
        assert_eq!(caution(&removing("a.js", "", &format!("{form}\nsend();\n"))), None, "{form}");
    }
}

#[test]
fn what_is_not_prose_may_be_a_tools() {
    let forms = ["//: Open", "//send", "// job: send mail", "// ENUM(a, b)", "// COMMAND ----", "// ---cut---", "// -"];
    for form in forms.into_iter().chain(["// t('status.open');", "// RATE = 3 line", "// Tidy off", "// no tidy"]) {
        let found = caution(&removing("a.js", "", &format!("{form}\nsend();\n")));
        assert_eq!(found, Some(Caution::NotProse), "{form}");
    }
    assert_all(Some(Caution::BesideDirective), &[("a.go", "package a\n\n// The widget\n// +gen:on\ntype w int\n")]);
}

#[test]
fn only_a_place_between_statements_is_safe() {
    assert_all(Some(Caution::BesideCode), &[("a.js", "send(); // Send the order\n")]);
    assert_all(Some(Caution::UnderShebang), &[("a.sh", "#!/bin/sh\n\n# Back up the database\nbackup\n")]);
    assert_all(
        Some(Caution::NotBetweenStatements),
        &[
            ("a.js", "send(\n  // The order\n  order,\n);\n"),
            ("a.js", "while (pop()) {\n  // Drain the queue\n}\n"),
            ("a.py", "if a:\n    send()\n    # The order is sent\nlog()\n"),
            ("a.rs", "enum A {\n    // The open state\n    Open,\n}\n"),
        ],
    );
    assert_all(
        Some(Caution::OnMember),
        &[
            ("a.ts", "class A {\n  // The user name\n  name: string;\n}\n"),
            ("a.py", "class A:\n    # The user name\n    name: str\n"),
            ("a.kt", "class A {\n    // The user name\n    val name = 1\n}\n"),
            ("a.dart", "class A {\n  // The user name\n  int name = 1;\n}\n"),
            ("a.swift", "struct A {\n    // The user name\n    let name: Int\n}\n"),
            ("A.cs", "class A {\n  // The user name\n  public int Name { get; }\n}\n"),
            ("a.rb", "class A\n  # The user name\n  attr_reader :name\nend\n"),
        ],
    );
    assert_all(
        Some(Caution::NotInProgram),
        &[
            ("a.yaml", "# The user name\nname: a\n"),
            ("a.sql", "-- Select the users\nSELECT 1;\n"),
            ("a.tsx", "const a = <p>\n  {/* The user name */}\n  <b />\n</p>;\n"),
        ],
    );
}

#[test]
fn a_removal_must_not_change_what_a_formatter_wants() {
    assert_all(
        Some(Caution::BetweenImports),
        &[
            ("a.py", "import sys\n\n# The local modules\nfrom a import b\n"),
            ("a.rs", "mod z;\n// The helper module\n#[cfg(unix)]\nmod a;\n"),
            ("a.c", "#include <z.h>\n// The local headers\n#include <a.h>\n"),
            ("Gemfile", "gem 'z'\n# The web server\ngem 'a'\n"),
        ],
    );
    assert_all(
        Some(Caution::Layout),
        &[
            ("a.rs", "fn f() {\n    run(|| {\n        // Send the order\n        send()\n    });\n}\n"),
            ("a.rs", "fn f() -> u8 {\n    let a = g();\n    // Return the total\n    a\n}\n"),
            ("a.c", "int f() {\n  // Return the total\n  return 1;\n}\n"),
            ("a.rb", "if a\n  # Send the order\n  ship\nend\n"),
            ("a.py", "if a:\n    # Define the sender\n    def f():\n        g()\n"),
        ],
    );
}

#[test]
fn a_doc_goes_only_where_old_declarations_like_it_have_none() {
    let documented = "\n\ndef get_user():\n    \"\"\"Get the user.\"\"\"\n    return 1\n";
    for (old, is_safe) in [
        ("def get_cart():\n    return 1\n", true),
        ("def _get_cart():\n    return 1\n", false),
        ("class Cart:\n    def get(self):\n        return 1\n", false),
        ("@overload\ndef get_cart():\n    return 1\n", false),
        ("def get_cart():  # noqa: D103\n    return 1\n", false),
        ("def a():\n    'A.'\n    f()\ndef b():\n    'B.'\n    f()\ndef c():\n    f()\n", false),
        ("", false),
    ] {
        assert_eq!(caution(&removing("a.py", old, documented)), (!is_safe).then_some(Caution::NoPrecedent), "{old}");
    }
    for (path, old, other, new) in [
        (
            "a.go",
            "package a\n\nfunc A() {}\n",
            "package a\n\nfunc a() {}\n",
            "\n// Total gets the total.\nfunc Total() {}\n",
        ),
        ("a.rs", "pub fn a() {}\n", "pub(crate) fn a() {}\n", "\n/// Gets the total.\n#[inline]\npub fn total() {}\n"),
        ("a.ts", "export function a() {}\n", "function a() {}\n", "\n/** Gets the total. */\nexport function b() {}\n"),
        ("a.rb", "class A\nend\n", "def a; end\n", "\n# The user service\nclass B\nend\n"),
        ("A.java", "public class A {}\n", "class A {}\n", "\n/** The user service. */\npublic class B {}\n"),
    ] {
        assert_eq!(caution(&removing(path, old, new)), None, "{path}");
        assert_eq!(caution(&removing(path, other, new)), Some(Caution::NoPrecedent), "{path}");
    }
}

#[test]
fn a_set_goes_whole_or_not_at_all() {
    for (first, second) in [
        ("// === Orders STATE ===\nlet a;\n", "// === Parcels ===\nlet b;\n"),
        ("// Order STATE handlers\nbus.on(a);\nbus.on(b);\n", "// Parcel handlers\nbus.on(c);\n"),
        ("// 1. Load what STATE\nload();\n", "// 2. Save the file\nsave();\n"),
        ("// Arrange: it STATE\nload();\n", "// Assert\ncheck();\n"),
        ("// Then add what STATE\nadd(a);\n", "// Add the desserts\nadd(b);\n"),
    ] {
        let fixed = |state: &str| {
            let review = removing("a.js", "", &format!("{}\n{second}", first.replace("STATE", state)));
            review.findings().last().unwrap().caution.clone()
        };
        assert_eq!((fixed("stays"), second), (Some(Caution::Set(1)), second));
    }
    let headings = "// === Orders ===\nlet a;\n\n// === Parcels ===\nlet b;\n";
    assert_eq!(splice::apply(headings, &removing("a.js", "", headings).files[0].splices), "let a;\n\nlet b;\n");
    let apart = "// It stays, since the bank is slow.\nwait();\n\n// Send the order\nsend();\n";
    assert_eq!(caution(&removing("a.js", "", apart)), None);
}

#[test]
fn a_new_member_of_an_old_set_is_no_finding() {
    let review = removing("a.js", "// === Orders ===\nlet a;\n", "\n// === Parcels ===\nlet b;\n");
    assert_eq!((review.findings().count(), &review.files[0].comments[0].outcome), (0, &Outcome::Kept(Kept::Habit)));
}

#[test]
fn a_file_whose_bytes_matter_is_left() {
    let text = "// Send the order\nsend();\n";
    for path in ["test/expected/a.js", "a.golden.js", "a.out.js", "tests/cases/a_output.js", "A.verified.js"] {
        assert_eq!(caution(&removing(path, "", text)), Some(Caution::ExpectedOutput), "{path}");
    }
    for path in ["src/output.js", "src/output/a.js", "tests/test_output.js", "golden_test.js"] {
        assert_eq!(caution(&removing(path, "", text)), None, "{path}");
    }
    let migration = || change("20240101120000_users.js", "", text);
    let on_disk = reviewed(migration(), None, RuleTable::default(), |job| Job { is_on_disk: true, ..job });
    assert_eq!(caution(&on_disk), Some(Caution::Recorded));
    assert_eq!(caution(&reviewed(migration(), None, RuleTable::default(), |job| job)), None);
}

#[test]
fn unsafe_fixes_are_written_on_request_but_never_one_that_may_lose_a_fact() {
    let text = "send(); // Send the order\n\n// Never retry a 402\npay();\n\n// Flush before closing\nclose();\n";
    let taking: fn(Job) -> Job = |job| Job { takes_unsafe_fixes: true, ..job };
    let review = reviewed(change("a.js", "", text), None, RuleTable::default(), taking);
    assert_eq!(splice::apply(text, &review.files[0].splices), text.replace(" // Send the order", ""));
    let lossy = reviewed(change("a.js", "", text), Some("Pay."), RuleTable::default(), taking);
    let finding = lossy.findings().nth(1).unwrap();
    assert!(matches!(finding.caution, Some(Caution::Unsound(_))) && finding.fix.is_some() && !finding.will_be_fixed());
}

#[test]
fn a_comment_that_may_be_needed_is_a_warning_unless_the_user_is_firm() {
    let mut chosen = RuleTable::default();
    chosen.set(Rule::Restatement, Severity::Error);
    let is_error = |table| {
        let review = reviewed(change("a.js", "", "send(); // Send the order\n"), None, table, |job| job);
        review.findings().all(Finding::is_error)
    };
    assert_eq!([RuleTable::default(), RuleTable::new(Style::Strict), chosen].map(is_error), [false, true, true]);
}

#[test]
fn a_rewrite_keeps_what_formatters_and_doc_tools_need() {
    let long = "Rounds the amount down to the nearest cent so the billing service accepts all of them.";
    let docstring =
        format!("def f():\n    \"\"\"Round it.\n\n    As asked, I changed it.\n    {long}\n    \"\"\"\n    g()\n");
    for (path, text, wording, expected) in [
        ("a.js", "send(); // I changed it to be slow.\n", "It is slow.", None),
        ("a.js", "a(); // I changed it to be slow.\nb(); // It stays.\n", "It is slow.", Some(Caution::BesideCode)),
        ("a.md", "<!-- I changed it to be slow. -->\n", "It is slow.", Some(Caution::NotInProgram)),
        ("a.js", "// job: I changed it to be slow\nf();\n", "It is slow.", Some(Caution::NotProse)),
        ("a.go", "package a\n\n// F is now slow.\nfunc F() {}\n", "Is slow.", Some(Caution::OpeningName)),
        ("a.go", "package a\n\n// F is now slow.\nfunc F() {}\n", "F is slow.", None),
        ("a.py", &docstring, long, Some(Caution::Summary)),
        (
            "a.ts",
            "/** Now takes a {@link Cart}. */\nlet a;\n",
            "A cart.",
            Some(Caution::DropsTag("{@link Cart}".into())),
        ),
    ] {
        let review = reviewed(change(path, "", text), Some(wording), RuleTable::default(), |job| job);
        assert_eq!(caution(&review), expected, "{text}");
    }
}

#[test]
fn another_file_ties_a_comment_by_quoting_it_or_pinning_its_file() {
    let document = change("src/a.js", "", "// Icons section\nlet a;\n");
    let search = Search::new(all_comments(document.new_source().unwrap()).iter().map(Sought::new).collect());
    let ties = |text: &&str| !search.dependents_in("other", text).is_empty();
    let tying = [
        "cut(text, '// Icons section')",
        "read('src/a.js').indexOf(\"// Icons\")",
        "/\\/\\/\\s*Icons section/.test(text)",
        ".. literalinclude:: a.js\n   :start-after: Icons section\n",
        "src/a.js:2:1: error",
        "d41d8cd98f00b204e9800998ecf8427e  src/a.js\n",
        "\"filename\": \"src/a.js\",\n  \"line_number\": 2\n",
    ];
    let loose =
        ["// Icons section\nimport './a.js';\n", "title = '# Icons'", "lib/a.js:2", "data.js:2", "see src/a.js"];
    assert_eq!(Vec::from_iter(tying.into_iter().filter(|text| !ties(text))), [""; 0]);
    assert_eq!(Vec::from_iter(loose.into_iter().filter(ties)), [""; 0]);
}
