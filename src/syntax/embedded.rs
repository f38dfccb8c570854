//! The language inside a `<script>`, a `<style>` or front matter.

use tree_sitter::Node;

use super::feature::Feature;
use super::language::Language;

pub fn is_embedding(node: Node) -> bool {
    matches!(node.kind(), "script_element" | "style_element" | "frontmatter")
}

pub fn is_content(node: Node) -> bool {
    matches!(node.kind(), "raw_text" | "frontmatter_js_block")
}

/// `None` for data, templates and languages that we do not know.
pub fn content<'tree>(element: Node<'tree>, text: &str, outer: &Language) -> Option<(&'static Language, Node<'tree>)> {
    let mut cursor = element.walk();
    let raw = element.children(&mut cursor).find(|child| is_content(*child))?;
    let tag = element.child(0)?;
    let named = attribute(tag, "lang", text).or_else(|| attribute(tag, "type", text));
    let name =
        match named.map(str::to_lowercase) {
            None if element.kind() == "style_element" => "css".to_owned(),
            None if outer.has(Feature::ScriptFrontMatter) => "ts".to_owned(),
            None => "js".to_owned(),
            Some(name) => match name.rsplit('/').next()? {
                "module" | "babel" | "ecmascript" => "js".to_owned(),
                name @ ("javascript" | "js" | "jsx" | "ts" | "typescript" | "tsx" | "css" | "postcss" | "scss"
                | "less") => name.to_owned(),
                _ => return None,
            },
        };
    Some((Language::named(&name)?, raw))
}

pub fn attribute<'a>(tag: Node, name: &str, text: &'a str) -> Option<&'a str> {
    let mut cursor = tag.walk();
    tag.children(&mut cursor).find_map(|attribute| {
        let (key, value) = text.get(attribute.byte_range())?.split_once('=')?;
        key.trim().eq_ignore_ascii_case(name).then(|| value.trim().trim_matches(['"', '\'']))
    })
}
