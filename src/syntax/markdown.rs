//! Comments in Markdown and MDX, read with a CommonMark parser.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::language::{Language, Parsing};
use super::token::Token;
use crate::text::splice::{self, Splice};
use crate::text::{BOM, without_bom, words};

const RAW_ELEMENTS: &[&str] = &["<script", "<style", "<pre", "<textarea", "<code"];

fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let shift = if text.starts_with(BOM) { BOM.len() } else { 0 };
    Parser::new_ext(without_bom(text), options)
        .into_offset_iter()
        .map(move |(event, at)| (event, at.start + shift..at.end + shift))
}

pub(super) fn scan(text: &str, language: &'static Language) -> Vec<Token> {
    let spans = if matches!(language.parsing, Parsing::Mdx) { braced_comments(text) } else { html_comments(text) };
    spans.into_iter().filter_map(|span| Token::read(text, span, language)).collect()
}

fn html_comments(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (event, span) in events(text) {
        let html = &text[span.clone()];
        let is_raw = || RAW_ELEMENTS.iter().any(|element| html.to_ascii_lowercase().contains(element));
        if !matches!(event, Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock)) || is_raw() {
            continue;
        }
        let mut from = 0;
        while let Some(start) = html[from..].find("<!--").map(|at| from + at) {
            let Some(end) = html[start + 2..].find("-->").map(|at| start + at + 5) else { break };
            let inside_tag = html[from..start].rfind('<') > html[from..start].rfind('>');
            if !inside_tag && end - start >= "<!---->".len() {
                spans.push(span.start + start..span.start + end);
            }
            from = end;
        }
    }
    spans
}

fn braced_comments(text: &str) -> Vec<Range<usize>> {
    let mut code = events(text)
        .filter(|(event, span)| match event {
            Event::Start(Tag::Paragraph) => {
                ["import ", "export "].iter().any(|word| text[span.clone()].starts_with(word))
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) | Event::Code(_) | Event::InlineHtml(_) => true,
            Event::InlineMath(_) | Event::DisplayMath(_) => true,
            _ => false,
        })
        .map(|(_, span)| span)
        .peekable();
    let (mut spans, mut depth, mut resume) = (Vec::new(), 0_usize, 0);
    for (at, brace) in text.match_indices(['{', '}']) {
        while code.next_if(|span| span.end <= at).is_some() {}
        if at < resume || code.peek().is_some_and(|span| span.contains(&at)) || text[..at].ends_with('\\') {
            continue;
        }
        let inside = text[at..].strip_prefix("{/*").filter(|_| depth == 0);
        match inside.and_then(|rest| rest.find("*/").filter(|&end| rest[end..].starts_with("*/}"))) {
            Some(length) => {
                resume = at + length + "{/**/}".len();
                spans.push(at..resume);
            }
            None if brace == "{" => depth += 1,
            None => depth = depth.saturating_sub(1),
        }
    }
    spans
}

/// The document as it renders, without its comments and with whitespace collapsed outside code.
pub fn outline(text: &str, tokens: &[Token]) -> Vec<String> {
    const BLANK: &str = "<!---->";
    let blanked: Vec<Splice> = tokens.iter().map(|token| Splice::new(token.span.clone(), BLANK)).collect();
    let text = splice::apply(text, &blanked);
    let (mut outline, mut prose, mut in_code) = (Vec::new(), String::new(), false);
    for (event, _) in events(&text) {
        match event {
            Event::Text(words) if !in_code => prose.push_str(&words),
            Event::Html(html) | Event::InlineHtml(html) => prose.push_str(&html.replace(BLANK, "")),
            Event::SoftBreak => prose.push(' '),
            Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock) => prose.push(' '),
            other => {
                in_code = matches!(other, Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) | Event::Text(_));
                outline.extend([words::on_one_line(&std::mem::take(&mut prose)), format!("{other:?}")]);
            }
        }
    }
    outline.push(words::on_one_line(&prose));
    outline
}
