//! The names and paths that a README or an agent's instruction file cites.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::citation::{Citation, CitedIn};
use crate::rules::rot::definition::defines;
use crate::rules::rot::mention::{self, Certainty, Mention, Target};
use crate::rules::rot::prose::split_sentences;
use crate::syntax::language::file_name;
use crate::text::lines::Lines;
use crate::text::words::is_among;
use crate::text::{find_word, without_bom};

const INSTRUCTION_FILES: &str =
    "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md copilot-instructions.md .cursorrules";
const README_FILES: &str = "README README.md README.markdown README.mdx README.txt README.rst";
const SHELLS: &str = "sh bash shell console zsh";
const HISTORY_HEADINGS: &[&str] = &["change", "migrat", "upgrad", "history", "release", "roadmap", "deprecat"];

pub fn is_checked(path: &str) -> bool {
    is_readme(path) || is_among(file_name(path), INSTRUCTION_FILES)
}

/// An instruction file speaks of this repository, where a README often speaks of its reader's.
pub fn is_readme(path: &str) -> bool {
    is_among(file_name(path), README_FILES)
}

pub fn citations(path: &str, text: &str) -> Vec<Citation> {
    let text = without_bom(text);
    let mut reader = DocumentWalker { text, instructs: !is_readme(path), ..DocumentWalker::default() };
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(text, options).into_offset_iter().for_each(|(event, span)| reader.take(event, span));
    let lines = Lines::new(text);
    let is_own_example = |name: &str| {
        let within = |block: &Range<usize>| {
            let code = &text[block.clone()];
            find_word(code, name).any(|at| defines(code, at, name) || code[at + name.len()..].starts_with(['=', ':']))
        };
        reader.code_blocks.iter().any(within)
    };
    let cited = reader.found.iter().filter(|(_, mention)| !mention.name().is_some_and(is_own_example));
    cited
        .map(|(at, mention)| Citation { cited_in: CitedIn::Line(lines.line_at(*at) + 1), mention: mention.clone() })
        .collect()
}

#[derive(Default)]
struct DocumentWalker<'a> {
    text: &'a str,
    instructs: bool,
    /// The current block, with backticks around its code spans.
    prose: String,
    span: Option<Range<usize>>,
    in_code: Option<String>,
    in_foreign_link: bool,
    /// The level of the open heading that is about the past or the future.
    history_level: Option<usize>,
    code_blocks: Vec<Range<usize>>,
    found: Vec<(usize, Mention)>,
}

impl DocumentWalker<'_> {
    fn take(&mut self, event: Event, span: Range<usize>) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_block();
                self.code_blocks.push(span);
                self.in_code =
                    Some(if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() });
            }
            Event::End(TagEnd::CodeBlock) => self.in_code = None,
            Event::Text(_) if self.in_code.is_some() => self.commands(span),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => self.link(&dest_url, span.start),
            Event::End(TagEnd::Link | TagEnd::Image) => self.in_foreign_link = false,
            Event::Text(_) | Event::Code(_) if self.in_foreign_link => {}
            Event::Text(words) => self.push(&words, span),
            Event::Code(code) => self.push(&format!("`{code}`"), span),
            Event::SoftBreak | Event::HardBreak => self.push(" ", span),
            Event::End(TagEnd::Heading(level)) => {
                let heading = self.prose.to_lowercase();
                let is_history = HISTORY_HEADINGS.iter().any(|word| heading.contains(word)) && !self.instructs;
                self.history_level =
                    self.history_level.filter(|&open| open < level as usize).or(is_history.then_some(level as usize));
                self.end_block();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell | TagEnd::MetadataBlock(_))
            | Event::Start(Tag::List(_)) => self.end_block(),
            _ => {}
        }
    }

    fn push(&mut self, words: &str, span: Range<usize>) {
        self.prose.push_str(words);
        self.span = Some(self.span.take().map_or(span.start, |block| block.start)..span.end);
    }

    fn end_block(&mut self) {
        let prose = std::mem::take(&mut self.prose);
        let Some(span) = self.span.take().filter(|_| self.history_level.is_none()) else { return };
        for mention in split_sentences(&prose).into_iter().flat_map(mention::in_sentence) {
            // Documents put code in backticks, so a bare `OpenAI` is a product.
            let is_capitalised_word =
                mention.written.starts_with(char::is_uppercase) && mention.written.chars().all(char::is_alphanumeric);
            if !is_capitalised_word || prose.contains(&format!("`{}", mention.written)) {
                self.note(mention, &span);
            }
        }
    }

    fn commands(&mut self, span: Range<usize>) {
        if !self.in_code.as_deref().is_some_and(|language| is_among(language, SHELLS)) || self.history_level.is_some() {
            return;
        }
        for mut mention in self.text[span.clone()].lines().flat_map(mention::in_sentence) {
            if mention.name().is_none() && mention.written.contains('/') {
                let is_ours = mention.written.trim_start_matches("./").starts_with("scripts/") || self.instructs;
                mention.weaken(if is_ours { Certainty::Certain } else { Certainty::Faint });
                self.note(mention, &span);
            }
        }
    }

    fn note(&mut self, mut mention: Mention, block: &Range<usize>) {
        let may_be_environment_variable = mention.name().is_some_and(|name| !name.contains(char::is_lowercase));
        if may_be_environment_variable && !self.instructs {
            mention.weaken(Certainty::Faint);
        }
        let within = self.text.get(block.clone()).and_then(|text| text.find(mention.written.trim_end_matches("()")));
        self.found.push((block.start + within.unwrap_or(0), mention));
    }

    fn link(&mut self, url: &str, at: usize) {
        // A link's own text repeats its target, or names a file at the far end.
        self.in_foreign_link = true;
        let path = url.split(['#', '?']).next().unwrap_or_default().replace("%20", " ");
        let is_site_route = path.starts_with('/') || path.ends_with(".html");
        let is_file = file_name(&path).contains('.') || path.ends_with('/') || !path.contains(char::is_lowercase);
        if !path.is_empty() && !path.contains([':', '%', '{', '$', '@']) && !path.starts_with("www.") && !is_site_route
        {
            let target = Target::Path { path: path.trim_end_matches('/').to_owned(), is_link: true, line: None };
            let claim = if is_file { Certainty::Certain } else { Certainty::Faint };
            self.found.push((at, Mention { written: path, target, claim }));
        }
    }
}
