//! The passages of a Markdown file that give rules for comments in code.

#[cfg(test)]
mod tests;
mod topic;

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::lines::whole_lines;

#[derive(Clone, Copy, PartialEq)]
enum BlockKind {
    Heading(HeadingLevel),
    /// A paragraph, a list item or a table's row.
    Prose,
    Code,
}

struct MarkdownBlock {
    kind: BlockKind,
    /// Its own source, without the lists and code nested in it.
    span: Range<usize>,
    /// Without markup.
    text: String,
    /// How many lists it stands in.
    depth: usize,
}

/// As they are written, each under the heading and the lead-in that it needs to make sense. Empty if there are none.
pub fn passages_on_comments(markdown: &str) -> String {
    if !topic::may_name_comments(markdown) {
        return String::new();
    }
    let blocks = blocks(markdown);
    let mut chosen = BTreeSet::new();
    for (at, block) in blocks.iter().enumerate() {
        let below = at + 1..at + 1 + blocks[at + 1..].iter().take_while(|later| block.governs(later)).count();
        let texts_below = || blocks[below.clone()].iter().map(|later| later.text.as_str());
        let is_chosen = match block.kind {
            BlockKind::Heading(_) => topic::heads_rules(&block.text, texts_below()),
            BlockKind::Prose => {
                topic::gives_rule(&block.text) || !below.is_empty() && topic::heads_rules(&block.text, texts_below())
            }
            BlockKind::Code => false,
        };
        if is_chosen {
            chosen.extend(introductions(&blocks, at));
            chosen.extend(at..below.end);
        }
    }
    let mut passages = String::new();
    let mut end = 0;
    for at in chosen {
        let lines = whole_lines(markdown, blocks[at].span.clone());
        let source = markdown[lines.start.max(end)..lines.end.max(end)].trim_end();
        let is_in_list = blocks[at].depth > 0;
        passages.extend([if is_in_list { "\n" } else { "\n\n" }, source]);
        end = end.max(lines.end);
    }
    passages.trim().to_owned()
}

impl MarkdownBlock {
    /// Holds only if it also governs every block between the two.
    fn governs(&self, later: &Self) -> bool {
        match (self.kind, later.kind) {
            (BlockKind::Heading(level), BlockKind::Heading(other)) => other > level,
            (BlockKind::Heading(_), _) => true,
            (BlockKind::Prose, _) if self.depth > 0 => later.depth > self.depth,
            (BlockKind::Prose, kind) => {
                self.text.trim_end().ends_with([':', '：']) && (later.depth > 0 || kind == BlockKind::Code)
            }
            (BlockKind::Code, _) => false,
        }
    }
}

/// The blocks that govern the one `at`, up to the nearest heading. "Never:" turns the meaning of what it lists.
fn introductions(blocks: &[MarkdownBlock], at: usize) -> Vec<usize> {
    let mut found = Vec::new();
    for earlier in (0..at).rev() {
        if matches!(blocks[found.last().copied().unwrap_or(at)].kind, BlockKind::Heading(_)) {
            break;
        }
        if blocks[earlier + 1..=at].iter().all(|later| blocks[earlier].governs(later)) {
            found.push(earlier);
        }
    }
    found
}

fn blocks(markdown: &str) -> Vec<MarkdownBlock> {
    let mut blocks: Vec<MarkdownBlock> = Vec::new();
    let (mut lists, mut opening) = (0, None);
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
        let text = match event {
            Event::Start(Tag::List(_)) => {
                lists += 1;
                continue;
            }
            Event::End(TagEnd::List(_)) => {
                lists -= 1;
                continue;
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                // Code in a list item belongs to that item.
                let depth = if lists > 0 { lists + 1 } else { 0 };
                blocks.push(MarkdownBlock { kind: BlockKind::Code, span, text: String::new(), depth });
                opening = None;
                continue;
            }
            Event::Start(Tag::Heading { level, .. }) => {
                opening = Some(BlockKind::Heading(level));
                continue;
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableHead | Tag::TableRow | Tag::HtmlBlock) => {
                opening = Some(BlockKind::Prose);
                continue;
            }
            Event::Text(text) | Event::Html(text) => text.to_string(),
            Event::Code(code) => format!("`{code}`"),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => " ".to_owned(),
            _ => continue,
        };
        if let Some(kind) = opening.take() {
            blocks.push(MarkdownBlock { kind, span: span.clone(), text: String::new(), depth: lists });
        }
        if let Some(block) = blocks.last_mut().filter(|block| block.kind != BlockKind::Code) {
            block.text += &text;
            block.span.end = block.span.end.max(span.end);
        }
    }
    blocks
}
