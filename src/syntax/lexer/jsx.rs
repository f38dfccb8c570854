//! Elements written as values, as in JSX and Scala. Their text and attributes hold no comments; their braces do.

use super::{Delimiters, Lexer, Until, first_word, length_through, search};

pub fn element(lexer: &mut Lexer) -> bool {
    if !opens_element(lexer) {
        return false;
    }
    let mut depth = 0;
    while !lexer.rest().is_empty() {
        if lexer.starts_with("</") {
            lexer.advance(length_through(lexer.rest(), 0, ">"));
            depth -= 1;
        } else if lexer.starts_with("<!--") {
            lexer.advance(length_through(lexer.rest(), 0, "-->"));
        } else if lexer.starts_with("<") {
            depth += read_opening_tag(lexer);
        } else if lexer.starts_with("{") {
            read_braces(lexer);
        } else {
            lexer.advance(1);
        }
        if depth == 0 {
            break;
        }
    }
    true
}

/// An opening tag in MDX, where what follows it is Markdown again.
pub fn tag(lexer: &mut Lexer) -> bool {
    if !lexer.rest()[1..].starts_with(char::is_alphabetic) {
        return false;
    }
    let start = lexer.at;
    read_opening_tag(lexer);
    lexer.close_literal(start);
    true
}

/// Not a comparison, a shift or a list of type parameters.
fn opens_element(lexer: &Lexer) -> bool {
    let after = &lexer.rest()[1..];
    let name = first_word(after);
    let is_named = name.starts_with(|c: char| !c.is_ascii_digit()) || after.starts_with('>');
    if !is_named || lexer.before().ends_with('<') || lexer.follows_value() {
        return false;
    }
    let after_name = after[name.len()..].trim_start();
    let lists_types = name == "const" || after_name.starts_with([',', '=']) || first_word(after_name) == "extends";
    let types_a_call = after_name.starts_with(">(") && search(after_name, &format!("</{name}>")).is_none();
    !lists_types && !types_a_call
}

/// Gives the depth that it adds: none for `<a/>`.
fn read_opening_tag(lexer: &mut Lexer) -> usize {
    lexer.advance(1);
    let mut type_depth = 0;
    while let Some(c) = lexer.rest().chars().next() {
        match c {
            '"' => lexer.read_quoted(&Delimiters::new("\"", "\"", &[])),
            '\'' => lexer.read_quoted(&Delimiters::new("'", "'", &[])),
            '{' => read_braces(lexer),
            '/' if lexer.starts_with("/>") => {
                lexer.advance(2);
                return 0;
            }
            '/' if lexer.read_comment() => {}
            '>' if type_depth == 0 => {
                lexer.advance(1);
                return 1;
            }
            '=' if lexer.starts_with("=>") => lexer.advance(2),
            _ => {
                type_depth = type_depth + usize::from(c == '<') - usize::from(c == '>');
                lexer.advance(1);
            }
        }
    }
    0
}

fn read_braces(lexer: &mut Lexer) {
    lexer.advance(1);
    lexer.read_code(Until::Brace);
    lexer.advance(1);
}
