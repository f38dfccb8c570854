//! The proof for any two versions of a file: where they first differ in more than comments.

use std::ops::Range;

use tree_sitter::Node;

use super::proof::{keeps_its_standing, reads_the_same};
use super::same_tree::holds_shown_text;
use crate::syntax::protect::directive;
use crate::syntax::protect::working::shows_text_as_is;
use crate::syntax::{Feature, Protection, Source, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Difference {
    #[error("the code differs")]
    Code,
    #[error("a comment that a tool reads differs")]
    Directive,
    #[error("a comment differs in code that is generated or does not parse")]
    Unproved,
}

/// With its line in `new`, counting from 1.
pub fn first_between(old: &Source, new: &Source) -> Option<(usize, Difference)> {
    let (old_code, new_code) = (code(old), code(new));
    let line_at = |place: usize| {
        let offset = new_code.get(place).or(new_code.last()).map_or(0, |&(offset, _)| offset);
        new.lines.line_at(offset) + 1
    };
    let same = old_code.iter().zip(&new_code).take_while(|(a, b)| a.1 == b.1).count();
    let in_code = if same < old_code.len().max(new_code.len()) {
        Some(line_at(same))
    } else {
        let respaced = (!reads_the_same(old, new)).then(|| first_respaced(old, &old_code, new, &new_code));
        respaced.or_else(|| first_shown_otherwise(old, &old_code, new, &new_code)).map(line_at)
    };

    let (old_read, new_read) = (read_by_tools(old, &old_code), read_by_tools(new, &new_code));
    let is_same = |((a_place, a), (b_place, b)): &(&(usize, &Token), &(usize, &Token))| {
        let loses_its_line = is_right_above_code(a, old) && !is_right_above_code(b, new);
        (a_place, a.text(&old.text).trim_end(), a.place) == (b_place, b.text(&new.text).trim_end(), b.place)
            && keeps_its_standing(a, b, &old.text).is_ok()
            && !(loses_its_line && directive::is_suppression(a.text(&old.text)))
    };
    let same = old_read.iter().zip(&new_read).take_while(is_same).count();
    let gone = old_read.get(same).map(|&(place, token)| (place, line_at(place), token));
    let come = new_read.get(same).map(|&(place, token)| (place, token.line + 1, token));
    let in_comments = come.into_iter().chain(gone).min_by_key(|&(place, ..)| place).map(|(_, line, token)| {
        let is_unproved = !token.protection.is_some_and(Protection::is_for_a_tool);
        (line, if is_unproved { Difference::Unproved } else { Difference::Directive })
    });
    in_code.map(|line| (line, Difference::Code)).into_iter().chain(in_comments).min_by_key(|&(line, _)| line)
}

/// Each byte that is neither in a comment nor whitespace, with its offset.
fn code(source: &Source) -> Vec<(usize, u8)> {
    let starts = [0].into_iter().chain(source.tokens.iter().map(|token| token.span.end));
    let ends = source.tokens.iter().map(|token| token.span.start).chain([source.text.len()]);
    let bytes = starts.zip(ends).flat_map(|(start, end)| start..end).map(|at| (at, source.text.as_bytes()[at]));
    bytes.filter(|(_, byte)| !byte.is_ascii_whitespace()).collect()
}

/// Where the same code is first indented or spaced otherwise.
fn first_respaced(old: &Source, old_code: &[(usize, u8)], new: &Source, new_code: &[(usize, u8)]) -> usize {
    let space_before = |source: &Source, offset: usize| {
        let gap = &source.text.as_bytes()[..offset];
        Vec::from_iter(gap.iter().rev().take_while(|byte| b" \t".contains(byte)).copied())
    };
    let mut pairs = old_code.iter().zip(new_code);
    pairs.position(|(a, b)| space_before(old, a.0) != space_before(new, b.0)).unwrap_or(0)
}

/// Markup shows whether there is space between two things, and in an element such as `<pre>`, what space.
fn first_shown_otherwise(
    old: &Source,
    old_code: &[(usize, u8)],
    new: &Source,
    new_code: &[(usize, u8)],
) -> Option<usize> {
    let root = new.layers().first().filter(|_| new.language.has(Feature::Markup))?.tree.root_node();
    (1..new_code.len()).find(|&place| {
        let gap = |code: &[(usize, u8)]| code[place - 1].0 + 1..code[place].0;
        let (old_gap, new_gap) = (gap(old_code), gap(new_code));
        let space = |source: &Source, gap: &Range<usize>| {
            if gap.is_empty() { String::new() } else { source.code_in(gap.clone()) }
        };
        let (was, is) = (space(old, &old_gap), space(new, &new_gap));
        let around = (was != is).then(|| root.descendant_for_byte_range(new_gap.start - 1, new_gap.end + 1)).flatten();
        around.is_some_and(|node| {
            was.is_empty() != is.is_empty() && holds_shown_text(new, node)
                || std::iter::successors(Some(node), Node::parent).any(|outer| shows_text_as_is(outer, &new.text))
        })
    })
}

/// Each comment that may do more than inform, with the number of bytes of code before it.
fn read_by_tools<'a>(source: &'a Source, code: &[(usize, u8)]) -> Vec<(usize, &'a Token)> {
    let may_do_more = |protection: Protection| {
        protection.is_for_a_tool()
            || matches!(protection, Protection::Generated | Protection::Unparsed | Protection::Disputed)
    };
    let tokens = source.tokens.iter().filter(|token| token.protection.is_some_and(may_do_more));
    tokens.map(|token| (code.partition_point(|&(offset, _)| offset < token.span.start), token)).collect()
}

fn is_right_above_code(token: &Token, source: &Source) -> bool {
    source.lines.line_at(token.between_code.end) == token.end_line + 1
}

#[cfg(test)]
mod tests {
    use super::Difference::{Code, Directive};
    use super::*;
    use crate::syntax::Policy;

    #[test]
    fn names_the_first_difference_that_is_no_mere_comment() {
        let next_line = "// eslint-disable-next-line no-eval\n";
        for (path, old, new, expected) in [
            ("a.js", "// Old.\nrun(1); // Old.\n", "/* New. */\n\nrun(1);\n", None),
            ("a.py", "def f():\n    \"\"\"Old.\"\"\"\n    go()\n", "def f():\n    go()\n", None),
            ("a.jsx", "<p>\n  {/* Old. */}\n  <b />\n</p>;\n", "<p>\n  <b />\n</p>;\n", None),
            ("a.js", "a();\nb(\"// x\");\n", "// New.\na();\nb(\"// y\");\n", Some((3, Code))),
            ("a.js", "a();\nb(\"x y\");\n", "a();\nb(\"x  y\");\n", Some((2, Code))),
            ("a.js", "a();\nb();\n", "a();\n// b();\n", Some((1, Code))),
            ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", Some((3, Code))),
            ("a.py", "a()\nb()  # noqa\n", "a()\nb()\n", Some((2, Directive))),
            ("a.js", &format!("{next_line}a();\nb();\n"), &format!("a();\n{next_line}b();\n"), Some((1, Directive))),
            ("a.js", &format!("{next_line}a();\n"), &format!("{next_line}\n// Why.\na();\n"), Some((1, Directive))),
            (
                "a.html",
                "<p>\n  <!-- The old words. -->\n  Olá <b>x</b>\n</p>\n",
                "<p>\n\tOlá\n\t<b>x</b>\n</p>\n",
                None,
            ),
            ("a.html", "<p>\nHello <b>x</b></p>\n", "<p>\nHello<b>x</b></p>\n", Some((2, Code))),
            (
                "a.vue",
                "<template><b>x</b> <i>y</i></template>",
                "<template><b>x</b><i>y</i></template>",
                Some((1, Code)),
            ),
            ("a.svelte", "<p>Hello {name}</p>\n", "<p>Hello{name}</p>\n", Some((1, Code))),
            ("a.html", "<pre><code>a\n  b</code></pre>\n", "<pre><code>a\nb</code></pre>\n", Some((2, Code))),
            ("a.html", "<textarea>a\n\nb</textarea>\n", "<textarea>a b</textarea>\n", Some((1, Code))),
            ("a.sh", "#!/bin/sh\ngo\n", "# Why.\n#!/bin/sh\ngo\n", Some((2, Directive))),
        ] {
            let parse = |text: &str| Source::parse(path, text.to_owned(), &Policy::default()).unwrap();
            assert_eq!(first_between(&parse(old), &parse(new)), expected, "{new}");
        }
    }
}
