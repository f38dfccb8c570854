//! Where a comment ends, by the language's own rules.

use super::{Lexer, fenced, is_at_margin, joined_lines_length, line_length};
use crate::syntax::feature::Feature;
use crate::syntax::language::{Form, Spacing};

impl Lexer<'_> {
    pub(super) fn read_comment(&mut self) -> bool {
        let opens_here =
            |form: &&Form| !form.doc && self.starts_with(form.open) && (!form.at_margin || is_at_margin(self.before()));
        let Some(form) = self.language.forms.iter().find(opens_here) else { return false };
        let has_literals = self.language.has(Feature::LiteralsInComments);
        let length = if has_literals { self.length_around_literals(form) } else { self.comment_length(form) };
        let Some(length) = length else {
            self.give_up();
            return true;
        };
        self.take_comment(length);
        true
    }

    pub(super) fn take_comment(&mut self, length: usize) {
        self.found.comments.push(self.at..self.at + length);
        self.advance(length);
    }

    /// Of a comment that nests, and in which the language's literals hide a closer. `None` when it never ends.
    fn length_around_literals(&mut self, form: &Form) -> Option<usize> {
        let (start, literals) = (self.at, self.found.literals.len());
        let mut depth = 0;
        while self.at < self.text.len() && (depth > 0 || self.at == start) {
            if self.starts_with(form.open) {
                depth += 1;
                self.advance(form.open.len());
            } else if self.starts_with(form.close) {
                depth -= 1;
                self.advance(form.close.len());
            } else if !self.read_literal(self.language.literals) {
                self.advance(1);
            }
        }
        self.found.literals.truncate(literals);
        let end = std::mem::replace(&mut self.at, start);
        (depth == 0).then_some(end - start)
    }

    /// `None` when it never ends, or where it ends is in doubt.
    fn comment_length(&self, form: &Form) -> Option<usize> {
        let rest = self.rest();
        let joins_lines = matches!(self.language.spacing, Spacing::Spliced | Spacing::Make);
        if self.language.has(Feature::LongBracketComments)
            && let Some(length) = fenced::long_bracket("", &rest["--".len()..])
        {
            return Some("--".len() + length);
        }
        if form.close.is_empty() {
            return Some(if joins_lines { joined_lines_length(rest) } else { line_length(rest) });
        }
        if form.at_margin {
            return Some(rest.find(&format!("\n{}", form.close))? + 1 + form.close.len());
        }
        if self.language.has(Feature::NestedComments) {
            return nested_length(rest, form);
        }
        // `<!-->` is a whole comment.
        let from = if self.language.has(Feature::Markup) { "<!".len() } else { form.open.len() };
        let length = from + rest[from..].find(form.close)? + form.close.len();
        let has_split_closer = joins_lines && ["*\\\n/", "*\\\r\n/"].iter().any(|split| rest[..length].contains(split));
        if has_split_closer { None } else { Some(length) }
    }
}

fn nested_length(text: &str, form: &Form) -> Option<usize> {
    let (mut at, mut depth) = (form.open.len(), 1);
    while depth > 0 {
        let rest = text.as_bytes().get(at..)?;
        if rest.starts_with(form.close.as_bytes()) {
            depth -= 1;
            at += form.close.len();
        } else if rest.starts_with(form.open.as_bytes()) {
            depth += 1;
            at += form.open.len();
        } else {
            at += 1;
        }
    }
    Some(at)
}
