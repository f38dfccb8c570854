//! What hides a comment marker in HTML, XML, Markdown and the page around PHP.

use super::{Lexer, Literal, is_at_margin, last_line, length_through, line_length, run_length, search, spend_on};

use crate::text::lines::{indent, is_blank};

/// Nothing in these is markup until their own closing tag.
const RAW_ELEMENTS: &[&str] = &["script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes"];

/// A tag with its attributes, and for a raw element the content too.
pub fn element(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    if !tag(lexer) {
        return false;
    }
    let written = &lexer.text[start..lexer.at];
    let name = written[1..].split(|c: char| c.is_whitespace() || c == '/' || c == '>').next().unwrap_or_default();
    if name.eq_ignore_ascii_case("plaintext") {
        lexer.give_up();
    } else if RAW_ELEMENTS.iter().any(|raw| name.eq_ignore_ascii_case(raw)) {
        match closing_tag_in(lexer.rest(), name) {
            Some(length) => read_raw_text(lexer, length),
            None if written.ends_with("/>") => {}
            None => lexer.give_up(),
        }
    }
    true
}

fn closing_tag_in(text: &str, name: &str) -> Option<usize> {
    let closes = |&at: &usize| {
        let Some((written, after)) = text[at + 2..].split_at_checked(name.len()) else { return false };
        written.eq_ignore_ascii_case(name) && after.starts_with(|c: char| c.is_whitespace() || c == '>' || c == '/')
    };
    let found = text.match_indices("</").map(|(at, _)| at).find(closes);
    spend_on(found.unwrap_or(text.len()));
    found
}

fn read_raw_text(lexer: &mut Lexer, length: usize) {
    let content = &lexer.rest()[..length];
    // After `<!--` and `<script`, a browser does not end the script at the next closing tag.
    let last_opened = content.rsplit_once("<!--").map_or("", |(_, after)| after);
    if !last_opened.contains("-->") && last_opened.to_ascii_lowercase().contains("<script") {
        return lexer.give_up();
    }
    lexer.found.raw_texts.push(lexer.at..lexer.at + length);
    lexer.advance(length);
}

/// `<name …>`, `</name>` or a declaration such as `<!ENTITY …>`, up to any internal subset.
pub fn tag(lexer: &mut Lexer) -> bool {
    let after = &lexer.rest()[1..];
    let is_declaration = after.starts_with('!');
    if !after.trim_start_matches(['/', '!']).starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return false;
    }
    let start = lexer.at;
    lexer.advance(1);
    while let Some(c) = lexer.rest().chars().next() {
        if c == '>' || c == '[' && is_declaration {
            lexer.advance(1);
            break;
        }
        if matches!(c, '"' | '\'') && (is_declaration || lexer.before().trim_end().ends_with('=')) {
            read_attribute_value(lexer, c);
        } else if !read_template_tag(lexer) {
            lexer.advance(1);
        }
    }
    lexer.close_literal(start);
    true
}

fn read_attribute_value(lexer: &mut Lexer, quote: char) {
    lexer.advance(1);
    while !lexer.rest().is_empty() && !lexer.rest().starts_with(quote) {
        if !read_template_tag(lexer) {
            lexer.advance(1);
        }
    }
    lexer.advance(1);
}

/// A template's own tags and expressions may hold quotes and `>` inside an element's tag.
fn read_template_tag(lexer: &mut Lexer) -> bool {
    let literals = lexer.language.literals;
    let is_template = |literal: &Literal| matches!(literal, Literal::Expression(_)) || is_template_opener(literal);
    lexer.rest().starts_with(['{', '<'])
        && literals.iter().any(|literal| is_template(literal) && lexer.read_literal(std::slice::from_ref(literal)))
}

fn is_template_opener(literal: &Literal) -> bool {
    matches!(literal.opener(), "{{" | "{%" | "<%" | "<?")
}

/// `{{…}}`, `{%…%}`, `<%…%>` or `<?…?>`. One that is not closed before the next opens is text.
pub fn template_tag(_before: &str, rest: &str) -> Option<usize> {
    let (opener, inside) = rest.split_at(2);
    let closer = match opener {
        "{{" => "}}",
        "{%" => "%}",
        "<%" => "%>",
        _ => "?>",
    };
    let length = search(inside, closer)?;
    if inside[..length].contains(opener) { None } else { Some(length + 4) }
}

/// The page up to and with the next `<?`.
pub fn page_before_code(text: &str) -> usize {
    length_through(text, 0, "<?")
}

pub fn page_between_code(_before: &str, rest: &str) -> Option<usize> {
    Some(page_before_code(rest))
}

/// A line comment that `?>` cuts short.
pub fn comment_before_page(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let Some(length) = rest[..line_length(rest)].find("?>") else { return false };
    lexer.take_comment(length);
    true
}

pub fn front_matter(text: &str) -> usize {
    let fence = text[..line_length(text)].trim_end();
    if fence != "---" && fence != "+++" {
        return 0;
    }
    text.find(&format!("\n{fence}")).map_or(0, |end| end + 1 + fence.len())
}

pub fn script_front_matter(lexer: &mut Lexer) -> bool {
    let length = front_matter(lexer.rest());
    if length == 0 || !lexer.before().trim_start().is_empty() {
        return false;
    }
    lexer.found.raw_texts.push(lexer.at + "---".len()..lexer.at + length - "---".len());
    lexer.advance(length);
    true
}

/// A fenced block, or a span between backticks.
pub fn markdown_code(before: &str, rest: &str) -> Option<usize> {
    let sign = rest.chars().next()?;
    let (fence, inside) = rest.split_at(run_length(rest, sign));
    let is_container_mark = |c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c);
    let first_line = &inside[..line_length(inside)];
    let opens_block = fence.len() >= 3
        && last_line(before).chars().all(is_container_mark)
        && (sign == '~' || !first_line.contains('`'));
    if !opens_block {
        let length = if sign == '`' { code_span_length(inside, fence.len()) } else { 0 };
        return Some(fence.len() + length);
    }
    let deepest_closer = last_line(before).len() + 3;
    let mut end = fence.len() + first_line.len();
    for line in rest[end..].split_inclusive('\n') {
        let unquoted = line.trim_start_matches([' ', '\t', '>']);
        let closes = unquoted.starts_with(fence) && is_blank(unquoted.trim_start_matches(sign));
        if closes && line.len() - unquoted.len() <= deepest_closer {
            return Some(end + line.trim_end().len());
        }
        end += line.len();
    }
    Some(rest.len())
}

/// Through the next run of exactly `ticks` backticks in the paragraph, or 0.
fn code_span_length(text: &str, ticks: usize) -> usize {
    let mut at = 0;
    while let Some(found) = text[at..].find(['`', '\n']) {
        at += spend_on(found);
        let run = run_length(&text[at..], '`');
        if run == ticks {
            return at + run;
        }
        at += run.max(1);
        if run == 0 && is_blank(&text[at..at + line_length(&text[at..])]) {
            break;
        }
    }
    0
}

/// Lines indented by four columns after a blank line, unless they may belong to a list item or an element.
pub fn indented_code(before: &str, rest: &str) -> Option<usize> {
    let is_deep = |line: &str| line.starts_with("    ") || indent(line).contains('\t');
    if !is_at_margin(before) || !is_deep(rest) {
        return None;
    }
    let mut above = before.lines().rev().inspect(|line| _ = spend_on(line.len() + 1));
    if !above.next().is_none_or(is_blank) {
        return None;
    }
    let outer = above.find(|line| !is_blank(line) && !is_deep(line)).unwrap_or_default();
    let is_nested = outer.starts_with(|c: char| c.is_ascii_digit() || " -*+<".contains(c));
    if is_nested {
        return None;
    }
    let length = rest.split_inclusive('\n').take_while(|line| is_deep(line) || is_blank(line)).map(str::len).sum();
    Some(rest[..length].trim_end().len()).filter(|&length| length > 0)
}
