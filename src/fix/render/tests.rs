//! How a new wording is laid out.

use crate::fix::Step;
use crate::syntax::{Policy, Source, all_comments};
use crate::text::splice;

fn rewritten(path: &str, text: &str, wording: &str) -> String {
    let source = Source::parse(path, text.to_owned(), &Policy::default()).unwrap();
    let step = Step::rewrite(&source, &all_comments(&source)[0], Some(wording)).unwrap().unwrap();
    splice::apply(text, &step.edits(&source))
}

#[test]
fn only_a_paragraph_whose_words_changed_is_wrapped_and_no_wider_than_it_was() {
    let text = "\
// As requested, the gateway now
// counts in whole cents, so we
// round any fraction up.
//
// This paragraph is far wider than the first, and
//   it keeps its lines.
f();
";
    let wording = "The gateway counts in whole cents, so we round any fraction up.\n\n\
        This paragraph is far wider than the first, and it keeps its lines.";
    let expected = text.replacen(
        "As requested, the gateway now\n// counts in whole cents, so we\n// round any fraction up.",
        "The gateway counts in whole\n// cents, so we round any\n// fraction up.",
        1,
    );
    assert_eq!(rewritten("a.js", text, wording), expected);
}

#[test]
fn no_line_breaks_inside_code_or_a_link_or_before_a_dash() {
    let text = "// aaaa aaaa aaaa aaaa aaaa aaaa\n// aaaa.\nf();\n";
    for unit in ["`bb cc dd ee`", "{@link bb cc}", "[bb cc dd](ee)", "bbbbbbbbb - c"] {
        let lines = format!("// aaaa aaaa aaaa aaaa\n// {unit}\nf();\n");
        assert_eq!(rewritten("a.js", text, &format!("aaaa aaaa aaaa aaaa {unit}")), lines);
    }
}

#[test]
fn wide_characters_count_twice_and_need_no_space_to_break() {
    let line = "网关只接受整数金额所以这里取整";
    let text = format!("// {line}\n// {line}\n// 已按要求修改\nf();\n");
    assert_eq!(rewritten("a.js", &text, &line.repeat(2)), format!("// {line}\n// {line}\nf();\n"));
}

#[test]
fn a_docstring_keeps_its_escapes_and_the_indent_of_its_sections() {
    let doc = |summary: &str, entry: &str| {
        format!("def f(row):\n    \"\"\"{summary}\n\n    Args:\n        row: {entry}\n    \"\"\"\n    g()\n")
    };
    let text = doc("Now sends a row that ends in \\\\r\\\\n.", "The row, which we now pad.");
    let wording = "Sends a row that ends in \\\\r\\\\n.\n\nArgs:\n    row: Is padded.";
    assert_eq!(rewritten("a.py", &text, wording), doc("Sends a row that ends in \\\\r\\\\n.", "Is padded."));
}

#[test]
fn markers_stay_where_they_were_and_a_list_item_hangs() {
    let text = "/* We now hold these in the pool:\n * - sockets, which are slow to\n *   open, as I found */\nf();\n";
    let expected = "/* The pool holds:\n * - sockets, which are slow to\n *   open */\nf();\n";
    assert_eq!(rewritten("a.c", text, "The pool holds:\n- sockets, which are slow to open"), expected);
}
