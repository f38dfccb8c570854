//! Expands the words of a Bash syntax tree, reading the commands substituted into them.

use tree_sitter::Node;

use super::bash::Bash;
use super::encoding::unescape;
use super::reader::CommandReader;
use super::scanner;
use super::word::{ShellWord, Stream, WordBuilder, listed};
use crate::syntax::named_children;

impl Bash<'_> {
    pub fn words(self, reader: &mut CommandReader, nodes: &[Node]) -> Vec<ShellWord> {
        let mut words = Vec::new();
        let mut word = WordBuilder::default();
        let mut end = 0;
        for &node in nodes {
            // The grammar splits some words that the shell does not, such as one with a line continuation in it.
            if !matches!(self.source.get(end..node.start_byte()), Some("" | "\\\n" | "$")) {
                words.extend(std::mem::take(&mut word).finish());
            }
            self.push(reader, node, false, &mut word);
            end = node.end_byte();
        }
        words.extend(word.finish());
        words
    }

    pub fn unsplit_words(self, reader: &mut CommandReader, node: Node) -> Vec<ShellWord> {
        let mut word = WordBuilder::default();
        self.push(reader, node, true, &mut word);
        word.finish()
    }

    pub fn heredoc(self, reader: &mut CommandReader, node: Node) -> ShellWord {
        let children = named_children(node);
        let part = |kind| children.iter().find(|child| child.kind() == kind);
        let (Some(&start), Some(&body)) = (part("heredoc_start"), part("heredoc_body")) else {
            return ShellWord::default();
        };
        // The body's node leaves out the indent of its first line.
        let line_start = self.source.get(..body.start_byte()).and_then(|before| before.rfind('\n'));
        let text = self.source.get(line_start.map_or(0, |at| at + 1)..body.end_byte()).unwrap_or_default();
        scanner::heredoc(reader, text, self.text(start).contains(['\'', '"', '\\']))
    }

    fn push(self, reader: &mut CommandReader, node: Node, quoted: bool, word: &mut WordBuilder) {
        let text = self.text(node);
        let inside = |opener: usize| text.get(opener..text.len().saturating_sub(1)).unwrap_or_default();
        match node.kind() {
            "raw_string" => word.push_quoted(inside(1)),
            "ansi_c_string" => word.push_quoted(&unescape(inside(2))),
            "string" => self.push_string(reader, node, word),
            "command_name" | "concatenation" | "translated_string" => {
                for part in node.children(&mut node.walk()).filter(|part| part.kind() != "$") {
                    self.push(reader, part, quoted, word);
                }
            }
            "simple_expansion" | "expansion" => {
                let values = self.expansion(reader, node);
                word.push_values(&values, quoted);
            }
            "command_substitution" => word.push_values(&self.output(reader, node).substituted(quoted), quoted),
            "process_substitution" => {
                let output = self.output(reader, node);
                word.push_values(&[reader.pipe_file(output)], true);
            }
            "arithmetic_expansion" | "brace_expression" => {
                self.output(reader, node);
                word.push_values(&[ShellWord::unknown("${number}")], true);
            }
            _ => {
                let mut rest = text;
                while let Some((before, after)) = rest.split_once('\\') {
                    word.push_bare(before);
                    let (escaped, tail) = after.split_at(after.chars().next().map_or(0, char::len_utf8));
                    word.push_quoted(escaped.trim_matches('\n'));
                    rest = tail;
                }
                word.push_bare(rest);
            }
        }
    }

    fn output(self, reader: &mut CommandReader, node: Node) -> Stream {
        reader.subshell(|reader| self.sequence(reader, node, &Stream::Unknown))
    }

    fn push_string(self, reader: &mut CommandReader, node: Node, word: &mut WordBuilder) {
        let push_text = |word: &mut WordBuilder, from: usize, to: usize| {
            let mut rest = self.source.get(from..to).unwrap_or_default();
            while let Some((before, after)) = rest.split_once('\\') {
                word.push_quoted(before);
                let (escaped, tail) = after.split_at(usize::from(after.starts_with(['"', '$', '`', '\\', '\n'])));
                word.push_quoted(if escaped.is_empty() { "\\" } else { escaped.trim_matches('\n') });
                rest = tail;
            }
            word.push_quoted(rest);
        };
        let mut at = node.start_byte() + 1;
        for part in named_children(node).into_iter().filter(|part| part.kind() != "string_content") {
            // An expansion's node takes in the blanks before it.
            let blanks = self.text(part).len() - self.text(part).trim_start().len();
            push_text(word, at, part.start_byte() + blanks);
            self.push(reader, part, true, word);
            at = part.end_byte();
        }
        push_text(word, at, node.end_byte().saturating_sub(1));
    }

    fn expansion(self, reader: &mut CommandReader, node: Node) -> Vec<ShellWord> {
        let text = self.text(node).trim_start();
        let parts = named_children(node);
        let Some((&variable, operands)) = parts.split_first() else { return vec![ShellWord::unknown(text)] };
        let name = self.text(variable).split('[').next().unwrap_or_default();
        let mut operand = Vec::new();
        reader.nested(1, |reader| {
            self.sequence(reader, variable, &Stream::Unknown);
            operand = self.words(reader, operands);
            Stream::Unknown
        });
        let operator = node.child_by_field_name("operator").map_or("?", |operator| self.text(operator));
        match reader.variable(name) {
            Some(values) if listed("? :? - :- = :=", operator) && !values.is_empty() => values,
            _ if listed("- :- = :=", operator) && !operand.is_empty() => {
                operand.into_iter().map(|default| ShellWord { unresolved: true, ..default }).collect()
            }
            Some(values) if values.iter().any(|value| value.glob) => vec![ShellWord::unknown_list()],
            _ if operands.is_empty() => vec![ShellWord::unknown(text)],
            _ => vec![ShellWord::unknown(format!("${{{name}}}"))],
        }
    }
}
