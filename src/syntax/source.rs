//! A parsed file with its comments.

use std::ops::Range;

use tree_sitter::Tree;

use super::language::{Language, Parsing, Spacing};
use super::lexer::Lexed;
use super::parse::{self, Layer};
use super::protect::{self, Policy, Protection};
use super::skip::{self, Skip};
use super::token::{Place, Shape, Token};
use super::{budget, markdown, scan, second_reading, unprovable};
use crate::text::lines::{Lines, is_blank};
use crate::text::splice::{self, Splice};

pub struct Source {
    pub path: String,
    pub text: String,
    pub language: &'static Language,
    pub lines: Lines,
    pub tokens: Vec<Token>,
    /// What the second reading finds.
    pub lexed: Lexed,
    policy: Policy,
    layers: Vec<Layer>,
}

impl Source {
    pub fn parse(path: &str, text: String, policy: &Policy) -> Result<Self, Skip> {
        let language = Language::detect(path, &text).ok_or(Skip::UnknownLanguage)?;
        Self::parse_as(language, path, text, policy)
    }

    pub fn parse_as(language: &'static Language, path: &str, text: String, policy: &Policy) -> Result<Self, Skip> {
        Self::build(language, path, text, policy, None)
    }

    /// The same file after `splices`, reusing the parts of the tree that they leave alone.
    pub fn spliced(&self, splices: &[Splice]) -> Result<Self, Skip> {
        let old = self.layers().first().and_then(|layer| parse::edited(&layer.tree, &self.text, &self.lines, splices));
        Self::build(self.language, &self.path, splice::apply(&self.text, splices), &self.policy, old.as_ref())
    }

    pub fn with_text(&self, text: &str) -> Result<Self, Skip> {
        self.spliced(&[Splice::between(&self.text, text)])
    }

    fn build(
        language: &'static Language,
        path: &str,
        text: String,
        policy: &Policy,
        old: Option<&Tree>,
    ) -> Result<Self, Skip> {
        if let Some(skip) = skip::by_content(&text) {
            return Err(skip);
        }
        tracing::debug!("parsing {path}, {} bytes", text.len());
        let lines = Lines::new(&text);
        let mut layers = Vec::new();
        let mut tokens = Vec::new();
        if let Parsing::Grammar(_) = language.parsing {
            budget::start();
            let parse = |language, span, old| Layer::parse(language, &text, &lines, span, old);
            let mut whole = parse(language, 0..text.len(), old)?;
            if old.is_some() && whole.tree.root_node().has_error() {
                whole = parse(language, 0..text.len(), None)?;
            }
            let found = scan::scan(&whole, &text);
            tokens = found.tokens;
            layers.push(whole);
            for (language, span) in found.embedded {
                let layer = parse(language, span, None)?;
                tokens.extend(scan::scan(&layer, &text).tokens);
                layers.push(layer);
            }
            tokens.sort_by_key(|token| token.span.start);
        } else {
            tokens.extend(markdown::scan(&text, language));
        }
        if tokens.len() > skip::MAX_COMMENTS {
            return Err(Skip::TooManyComments);
        }
        let mut source = Self {
            path: path.to_owned(),
            text,
            language,
            lines,
            layers,
            tokens,
            lexed: Lexed::default(),
            policy: policy.clone(),
        };
        source.lexed = second_reading::read(&source)?;
        unprovable::find(&mut source);
        source.locate_tokens();
        if source.has_grammar() && source.steps_to_reach_code() > skip::MAX_STEPS_TO_CODE {
            return Err(Skip::TooSlow);
        }
        protect::mark(&mut source, policy);
        second_reading::mark_disputed(&mut source);
        Ok(source)
    }

    /// The tree has no shortcut from a comment to its code, so each one walks past all that share its gap.
    fn steps_to_reach_code(&self) -> usize {
        let (mut start, mut steps) = (0, 0);
        for gap in self.tokens.chunk_by(|a, b| a.between_code == b.between_code) {
            steps += gap.len() * (start..start + gap.len()).filter(|&at| at == start || !self.continues(at)).count();
            start += gap.len();
        }
        steps
    }

    /// Markdown has none.
    pub fn has_grammar(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    fn locate_tokens(&mut self) {
        let (text, lines) = (self.text.as_str(), &self.lines);
        for token in &mut self.tokens {
            token.line = lines.line_at(token.span.start);
            token.end_line = lines.line_at(token.span.end - 1);
            let opens_line = is_blank(&text[lines.start(token.line).min(token.span.start)..token.span.start]);
            token.place = match (opens_line, is_blank(&text[token.span.end..lines.start(token.end_line + 1)])) {
                (true, true) => Place::Alone,
                (true, false) => Place::Leading,
                (false, true) => Place::Trailing,
                (false, false) => Place::Inline,
            };
        }
        self.tokens.retain(|token| can_open_here(token, text));
        let (mut code_end, mut previous_end) = (0, lines.start(0));
        for token in &mut self.tokens {
            let gap = text.get(previous_end..token.span.start).unwrap_or_default().trim_end();
            code_end = if gap.is_empty() { code_end } else { previous_end + gap.len() };
            (token.between_code.start, previous_end) = (code_end, token.span.end);
        }
        let (mut code_start, mut next_start) = (text.len(), text.len());
        for token in self.tokens.iter_mut().rev() {
            let gap = text.get(token.span.end..next_start).unwrap_or_default().trim_start();
            code_start = if gap.is_empty() { code_start } else { next_start - gap.len() };
            (token.between_code.end, next_start) = (code_start, token.span.start);
        }
    }

    /// Runs of tokens that a reader takes for one comment, protected or not.
    pub fn paragraphs(&self) -> Vec<Range<usize>> {
        self.runs(0..self.tokens.len(), |_, _| true)
    }

    /// As `paragraphs`, with protected parts apart from their neighbours.
    pub fn groups(&self) -> Vec<Range<usize>> {
        self.runs(0..self.tokens.len(), |a, b| {
            self.tokens[a].protection.is_some() == self.tokens[b].protection.is_some()
        })
    }

    /// Cuts `tokens` wherever one does not continue the one before, or `alike` says no.
    pub fn runs(&self, tokens: Range<usize>, alike: impl Fn(usize, usize) -> bool) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for index in tokens {
            match runs.last_mut() {
                Some(run) if self.continues(index) && alike(index - 1, index) => run.end += 1,
                _ => runs.push(index..index + 1),
            }
        }
        runs
    }

    fn continues(&self, index: usize) -> bool {
        let (above, token) = (&self.tokens[index - 1], &self.tokens[index]);
        above.shape == Shape::Line
            && token.shape == Shape::Line
            && token.place == Place::Alone
            && token.line == above.end_line + 1
            && token.continues_marker_of(above, &self.text)
            && match above.place {
                Place::Alone => self.lead(above) == self.lead(token),
                _ => self.lead(above).chars().count() == self.lead(token).len(),
            }
    }

    /// What stands before the token on its first line.
    pub fn lead(&self, token: &Token) -> &str {
        &self.text[self.lines.start(token.line).min(token.span.start)..token.span.start]
    }

    pub fn line(&self, line: usize) -> &str {
        self.lines.text(&self.text, line)
    }

    pub fn span_of(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn body_of(&self, tokens: &Range<usize>) -> String {
        let lines: Vec<&str> =
            self.tokens[tokens.clone()].iter().flat_map(|token| token.body_lines(&self.text)).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The text of `span` with the comments in it left out.
    pub fn code_in(&self, span: Range<usize>) -> String {
        let mut code = String::new();
        let mut from = span.start;
        let first = self.tokens.partition_point(|token| token.span.end <= span.start);
        for token in self.tokens[first..].iter().take_while(|token| token.span.start < span.end) {
            code.push_str(self.text.get(from..token.span.start).unwrap_or_default());
            from = token.span.end;
        }
        code + self.text.get(from..span.end).unwrap_or_default()
    }

    pub fn is_generated(&self) -> bool {
        self.tokens.first().is_some_and(|token| token.protection == Some(Protection::Generated))
    }
}

/// Grammars are more lenient than the languages about where a comment may start.
fn can_open_here(token: &Token, text: &str) -> bool {
    let before = crate::text::without_bom(&text[..token.span.start]);
    match token.language.spacing {
        Spacing::WholeLine => token.place == Place::Alone,
        Spacing::Shell => {
            let escapes = |text: &str| (text.len() - text.trim_end_matches('\\').len()) % 2 == 1;
            let joined_to_word = before.strip_suffix("\\\n").is_some_and(|above| !above.ends_with(char::is_whitespace));
            let after_separator =
                before.strip_suffix([' ', '\t', ';', '&', '|', '(', ')']).is_some_and(|rest| !escapes(rest));
            before.is_empty() || after_separator || before.ends_with('\n') && !joined_to_word
        }
        Spacing::Make => !before.ends_with('\\'),
        Spacing::Free | Spacing::Spliced | Spacing::Exact => true,
    }
}
