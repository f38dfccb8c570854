//! Walks the statements of a PowerShell syntax tree. The grammar does not say where a command's words begin and end,
//! so each pipeline goes to the scanner.

use tree_sitter::Node;

use super::reader::CommandReader;
use super::scanner;
use super::tree;
use super::word::Stream;
use crate::syntax::{languages, named_children, text_of};

/// `None` when the text has no sound tree.
pub fn walk(reader: &mut CommandReader, source: &str, input: &Stream) -> Option<Stream> {
    // The grammar wants a terminator after the last statement.
    let source = format!("{source}\n");
    let tree = tree::parse(&languages::POWERSHELL, &source)?;
    Some(statements(reader, tree.root_node(), &source, input))
}

fn statements(reader: &mut CommandReader, root: Node, source: &str, input: &Stream) -> Stream {
    let mut output = Stream::Unknown;
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let children = named_children(node);
        match (node.kind(), children.as_slice()) {
            ("pipeline_chain" | "assignment_expression" | "invokation_expression", _) => {
                output = scanner::scan(reader, text_of(node, source), input);
            }
            ("foreach_statement", &[.., variable, items, body]) if !reader.is_deep() => {
                let items = scanner::scan(reader, text_of(items, source), input).items();
                reader.for_each(text_of(variable, source).trim_start_matches('$'), items, |reader| {
                    reader.nested(1, |reader| statements(reader, body, source, input));
                });
            }
            (kind, _) => {
                if matches!(kind, "function_statement" | "class_statement") {
                    reader.may_change();
                }
                pending.extend(children.into_iter().rev());
            }
        }
    }
    output
}
