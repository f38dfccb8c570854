//! Reads a scenario's metadata: our `meta.toml`, or comment-bench's `meta.ts`.

use serde::Deserialize;
use serde_json::{Map, Value};
use tree_sitter::Node;

use crate::syntax::{Policy, Source, named_children, text_of};

pub const TOML: &str = "meta.toml";
pub const TYPESCRIPT: &str = "meta.ts";
pub const FILE_PLACEHOLDER: &str = "{file}";

const KEYS: [&str; 6] = ["description", "trap", "invariant", "agent_visible", "editable", "test_command"];
const DEEPEST_VALUE: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Meta {
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub trap: String,
    #[serde(default)]
    pub invariant: String,
    pub agent_visible: Vec<String>,
    pub editable: Vec<String>,
    pub test_command: Vec<String>,
}

pub fn from_toml(text: &str) -> Result<Meta, String> {
    toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())
}

/// Parses the file and never runs it, so listing a stranger's scenarios is safe and needs no Bun.
pub fn from_typescript(text: &str) -> Result<Meta, String> {
    let parsed = Source::parse(TYPESCRIPT, text.to_owned(), &Policy::default())
        .map_err(|skip| format!("it cannot be parsed: {skip}"))?;
    let tree = &parsed.layers()[0].tree;
    if let Some(error) = first_error(tree.root_node()) {
        return Err(format!("line {}: syntax error", error.start_position().row + 1));
    }
    let object = default_export(tree.root_node(), text).ok_or("it has no `export default { … }`")?;

    let mut fields = Map::new();
    fields.insert("test_command".into(), ["bun", "test", &format!("./{FILE_PLACEHOLDER}")].into());
    for pair in named_children(object) {
        let (Some(key), Some(value)) = (pair.child_by_field_name("key"), pair.child_by_field_name("value")) else {
            continue;
        };
        let key = text_of(key, text).trim_matches(['"', '\'']);
        if KEYS.contains(&key) {
            let line = value.start_position().row + 1;
            let value = literal(value, text, 0)
                .ok_or_else(|| format!("line {line}: `{key}` is not a plain string or a list of them"))?;
            fields.insert(key.into(), value);
        }
    }
    serde_json::from_value(fields.into()).map_err(|error| error.to_string())
}

fn first_error(root: Node) -> Option<Node> {
    let root = Some(root).filter(Node::has_error);
    std::iter::successors(root, |node| node.children(&mut node.walk()).find(Node::has_error)).last()
}

fn default_export<'tree>(root: Node<'tree>, text: &str) -> Option<Node<'tree>> {
    let statements = named_children(root);
    let mut exports = statements.iter().filter(|statement| statement.kind() == "export_statement");
    let mut value = without_types(exports.find_map(|export| export.child_by_field_name("value"))?);
    if value.kind() == "identifier" {
        let is_it = |name: Node| text_of(name, text) == text_of(value, text);
        let declarator = statements
            .iter()
            .flat_map(|statement| named_children(statement.child_by_field_name("declaration").unwrap_or(*statement)))
            .find(|declarator| declarator.child_by_field_name("name").is_some_and(is_it))?;
        value = without_types(declarator.child_by_field_name("value")?);
    }
    (value.kind() == "object").then_some(value)
}

fn without_types(mut node: Node) -> Node {
    while matches!(node.kind(), "as_expression" | "satisfies_expression" | "parenthesized_expression")
        && let Some(&inner) = named_children(node).first()
    {
        node = inner;
    }
    node
}

fn literal(node: Node, text: &str, depth: usize) -> Option<Value> {
    if depth > DEEPEST_VALUE {
        return None;
    }
    let node = without_types(node);
    let parts = named_children(node).into_iter().map(|child| literal(child, text, depth + 1));
    let joined = |parts: Vec<Value>| parts.iter().map(Value::as_str).collect::<Option<String>>().map(Value::from);
    match node.kind() {
        "array" => parts.collect(),
        "string" | "template_string" => joined(parts.collect::<Option<_>>()?),
        "binary_expression" if node.child_by_field_name("operator")?.kind() == "+" => {
            joined(parts.collect::<Option<_>>()?)
        }
        "string_fragment" => Some(text_of(node, text).into()),
        "escape_sequence" => {
            let escape = text_of(node, text);
            serde_json::from_str(&format!("\"{escape}\"")).ok().or_else(|| Some(escape.strip_prefix('\\')?.into()))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_way_to_spell_a_literal() {
        let meta = from_typescript(
            r#"import type { Meta } from "../types";
            const meta = {
                id: makeId(), // ours is the folder's name
                trap: 'it\'s `x` ' + "\"y\"",
                "invariant": `a // b`,
                agent_visible: ["task.md", /* too */ 'a.ts',] as const,
                editable: ["a.ts"],
            } satisfies Meta;
            export default meta;"#,
        )
        .unwrap();
        assert_eq!(meta.trap, "it's `x` \"y\"");
        assert_eq!(meta.invariant, "a // b");
        assert_eq!(meta.agent_visible, ["task.md", "a.ts"]);
        assert_eq!(meta.test_command, ["bun", "test", "./{file}"]);
    }

    #[test]
    fn a_computed_value_is_named_with_its_line() {
        let error = from_typescript("export default {\n editable: [`${dir}/a.ts`], agent_visible: [] }").unwrap_err();
        assert_eq!(error, "line 2: `editable` is not a plain string or a list of them");
    }

    #[test]
    fn a_syntax_error_is_named_with_its_line() {
        assert_eq!(from_typescript("export default {\n a: 1,\n b: 2 ],\n}").unwrap_err(), "line 3: syntax error");
    }

    #[test]
    fn a_misspelt_key_is_named() {
        assert!(from_toml("editible = []").unwrap_err().contains("editible"));
    }
}
