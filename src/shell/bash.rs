//! Walks the statements of a Bash syntax tree in the order they run.

use tree_sitter::Node;

use super::reader::{CommandReader, Redirect, SimpleCommand};
use super::tree::{self, field_children};
use super::word::{Provenance, ShellWord, Stream};
use super::{Dialect, programs, scanner};
use crate::syntax::{languages, named_children, text_of};

/// `None` when the text has no sound tree.
pub fn walk(reader: &mut CommandReader, source: &str, input: &Stream) -> Option<Stream> {
    let tree = tree::parse(&languages::BASH, source)?;
    Some(Bash { source }.statement(reader, tree.root_node(), input, &[]))
}

#[derive(Clone, Copy)]
pub struct Bash<'a> {
    pub source: &'a str,
}

impl<'a> Bash<'a> {
    pub fn text(self, node: Node) -> &'a str {
        text_of(node, self.source)
    }

    /// The grammar hangs the redirections of a list's or pipeline's last command on the whole; `trailing` carries them
    /// down to it.
    pub fn statement(self, reader: &mut CommandReader, node: Node, input: &Stream, trailing: &[Node]) -> Stream {
        if reader.is_deep() {
            reader.may_change();
            let end = trailing.last().unwrap_or(&node).end_byte();
            let text = self.source.get(node.start_byte()..end).unwrap_or_default();
            return reader.nested(text.len(), |reader| scanner::scan(reader, text, input));
        }
        reader.nested(1, |reader| match node.kind() {
            "command" => self.command(reader, node, input, trailing),
            "list" | "redirected_statement" => self.chain(reader, node, input, trailing),
            "pipeline" => self.pipeline(reader, node, input, trailing),
            "negated_command" => match node.named_child(0) {
                Some(inner) => self.statement(reader, inner, input, trailing),
                None => Stream::Unknown,
            },
            _ => {
                let redirects = self.redirects(reader, trailing, &mut Vec::new());
                let effects_before = reader.reading.files.len();
                let redirected = reader.redirected_input(&redirects);
                let output = self.compound(reader, node, redirected.as_ref().unwrap_or(input));
                for redirect in &redirects {
                    if let Redirect::To { file, append: false } = redirect {
                        reader.check_overwrite(file, &reader.files_read_since(effects_before));
                    }
                }
                let output = reader.redirect_output(&redirects, output);
                self.after_heredocs(reader, trailing, output)
            }
        })
    }

    /// A list nests one level for each `&&`, so it is unrolled and not recursed into.
    fn chain(self, reader: &mut CommandReader, node: Node, input: &Stream, trailing: &[Node]) -> Stream {
        let mut pending = vec![(node, trailing.to_vec())];
        let mut outputs = Vec::new();
        while let Some((node, trailing)) = pending.pop() {
            let mut children = named_children(node);
            match node.kind() {
                "list" => {
                    pending.extend(children.pop().map(|last| (last, trailing)));
                    pending.extend(children.into_iter().rev().map(|earlier| (earlier, Vec::new())));
                }
                "redirected_statement" => {
                    let body = node.child_by_field_name("body");
                    children.retain(|child| Some(*child) != body);
                    children.extend(trailing);
                    match body {
                        Some(body) => pending.push((body, children)),
                        None => outputs.push(self.command(reader, node, input, &children)),
                    }
                }
                _ => outputs.push(self.statement(reader, node, input, &trailing)),
            }
        }
        concatenated(outputs)
    }

    fn pipeline(self, reader: &mut CommandReader, node: Node, input: &Stream, trailing: &[Node]) -> Stream {
        let stages = named_children(node);
        stages.iter().fold(input.clone(), |flowing, &stage| {
            let trailing = if stages.last() == Some(&stage) { trailing } else { &[] };
            // After a redirection the grammar makes the whole list before the pipe its first stage.
            if matches!(stage.kind(), "list" | "redirected_statement") {
                return self.statement(reader, stage, &flowing, trailing);
            }
            reader.subshell(|reader| self.statement(reader, stage, &flowing, trailing))
        })
    }

    fn compound(self, reader: &mut CommandReader, node: Node, input: &Stream) -> Stream {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "subshell" => return reader.subshell(|reader| self.sequence(reader, node, input)),
            "variable_assignment" => self.assignment(reader, node),
            "command_substitution" | "process_substitution" | "string" | "concatenation" | "expansion" => {
                self.words(reader, &[node]);
            }
            "declaration_command" => {
                for child in named_children(node) {
                    if !self.text(node).starts_with("local") {
                        reader.export(self.text(child).split('=').next().unwrap_or_default());
                    }
                    self.statement(reader, child, input, &[]);
                }
            }
            "for_statement" => {
                let values = field_children(node, "value");
                let values = if values.is_empty() { reader.variable("@") } else { Some(self.words(reader, &values)) };
                let mut printed = Vec::new();
                if let (Some(name), Some(body)) = (field("variable"), field("body")) {
                    let values = values.unwrap_or_else(|| vec![ShellWord::unknown_list()]);
                    reader.for_each(self.text(name), values, |reader| {
                        printed.extend(self.statement(reader, body, input, &[]).passed_on());
                    });
                }
                printed.retain(|from| matches!(from, Provenance::Text(_)));
                return Stream::MadeFrom(printed);
            }
            "function_definition" => {
                if let (Some(name), Some(body)) = (field("name"), field("body")) {
                    let definition = self.source.get(body.start_byte()..node.end_byte()).unwrap_or_default();
                    reader.may_change();
                    reader.functions.insert(self.text(name).into(), definition.into());
                    reader.deferred.push(definition.into());
                }
            }
            _ => return self.sequence(reader, node, input),
        }
        Stream::empty()
    }

    pub fn sequence(self, reader: &mut CommandReader, node: Node, input: &Stream) -> Stream {
        reader.reading.has_background_job |= node.children(&mut node.walk()).any(|child| child.kind() == "&");
        let outputs = named_children(node).into_iter().map(|child| match child.kind() {
            "file_redirect" => self.command(reader, child, input, &[child]),
            _ => self.statement(reader, child, input, &[]),
        });
        concatenated(outputs.collect())
    }

    fn assignment(self, reader: &mut CommandReader, node: Node) {
        let Some(name) = node.child_by_field_name("name") else { return };
        let mut values = match node.child_by_field_name("value") {
            Some(array) if array.kind() == "array" => self.words(reader, &named_children(array)),
            Some(value) => self.unsplit_words(reader, value),
            None => vec![ShellWord::default()],
        };
        if self.source.get(name.end_byte()..).is_some_and(|rest| rest.starts_with("+=")) {
            values.extend(reader.variable(self.text(name)).unwrap_or_default());
        }
        reader.assign(self.text(name), values);
    }

    fn command(self, reader: &mut CommandReader, node: Node, input: &Stream, trailing: &[Node]) -> Stream {
        let end = trailing.last().map_or(0, |last| last.end_byte()).max(node.end_byte());
        let source = self.source.get(node.start_byte()..end).unwrap_or_default();
        let name = node.child_by_field_name("name");
        if name.is_some_and(|name| programs::is_windows_command(self.text(name), source)) {
            reader.may_change();
            return reader.script(source, Dialect::PowerShell, input);
        }
        let mut word_nodes = Vec::new();
        let mut redirect_nodes = Vec::new();
        for child in if name.is_some() { named_children(node) } else { Vec::new() } {
            match child.kind() {
                "variable_assignment" => {
                    reader.export(child.child_by_field_name("name").map_or("", |name| self.text(name)));
                    self.assignment(reader, child);
                }
                "file_redirect" | "herestring_redirect" => redirect_nodes.push(child),
                "subshell" => drop(self.statement(reader, child, input, &[])),
                _ => word_nodes.push(child),
            }
        }
        redirect_nodes.extend(trailing);
        let mut words = self.words(reader, &word_nodes);
        let redirects = self.redirects(reader, &redirect_nodes, &mut words);
        let output = programs::run_redirected(reader, SimpleCommand { source, words, redirects }, input);
        self.after_heredocs(reader, trailing, output)
    }

    /// Arguments that follow a redirection are parsed as part of it, and go back to `words`.
    fn redirects(self, reader: &mut CommandReader, nodes: &[Node], words: &mut Vec<ShellWord>) -> Vec<Redirect> {
        let mut redirects = Vec::new();
        for &node in nodes {
            match node.kind() {
                "heredoc_redirect" => {
                    words.extend(self.words(reader, &field_children(node, "argument")));
                    redirects.push(Redirect::Text(self.heredoc(reader, node)));
                    redirects.extend(self.redirects(reader, &field_children(node, "redirect"), words));
                }
                "herestring_redirect" => {
                    let text = named_children(node).pop().map(|text| self.unsplit_words(reader, text));
                    redirects.push(Redirect::Text(ShellWord::joined(&text.unwrap_or_default(), " ")));
                }
                _ => {
                    let operator = node.children(&mut node.walk()).find(|child| !child.is_named());
                    let operator = operator.map_or("", |operator| self.text(operator));
                    let mut targets = self.words(reader, &field_children(node, "destination")).into_iter();
                    if !operator.ends_with('-') {
                        redirects.extend(targets.next().and_then(|file| Redirect::parse(operator, file)));
                    }
                    words.extend(targets);
                }
            }
        }
        redirects
    }

    /// The grammar puts the rest of a heredoc's first line inside the redirection.
    fn after_heredocs(self, reader: &mut CommandReader, redirects: &[Node], mut output: Stream) -> Stream {
        for &heredoc in redirects.iter().filter(|node| node.kind() == "heredoc_redirect") {
            let piped = named_children(heredoc).into_iter().find(|child| child.kind() == "pipeline");
            match (heredoc.child_by_field_name("right"), piped) {
                (Some(next), _) => output = self.statement(reader, next, &Stream::Unknown, &[]),
                (None, Some(piped)) => output = self.statement(reader, piped, &output, &[]),
                (None, None) => {}
            }
        }
        output
    }
}

/// Output that is partly unknown keeps its known text, and says that there is more.
fn concatenated(mut outputs: Vec<Stream>) -> Stream {
    outputs.retain(|output| output.text() != Some(""));
    if outputs.len() < 2 {
        return outputs.pop().unwrap_or_default();
    }
    let lines = outputs.into_iter().flat_map(|output| output.substituted(false));
    Stream::Text(ShellWord::joined(&lines.collect::<Vec<_>>(), "\n"))
}
