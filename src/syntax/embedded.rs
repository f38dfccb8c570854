//! The language inside a `<script>` or `<style>`.

use tree_sitter::Node;

use super::language::Language;

pub fn is_embedding(node: Node) -> bool {
    matches!(node.kind(), "script_element" | "style_element")
}

/// `None` for data, templates and languages that we do not know.
pub fn content<'tree>(element: Node<'tree>, text: &str) -> Option<(&'static Language, Node<'tree>)> {
    let mut cursor = element.walk();
    let raw = element.children(&mut cursor).find(|child| child.kind() == "raw_text")?;
    let tag = element.child(0)?;
    let named = attribute(tag, "lang", text).or_else(|| attribute(tag, "type", text));
    let name =
        match named.map(str::to_lowercase) {
            None if element.kind() == "style_element" => "css".to_owned(),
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
