//! Parses within bounds. Text that breaks one, or has a syntax error, gets no tree.

use tree_sitter::{Node, ParseState, Tree};

use crate::syntax::Grammar;

const MAX_BYTES: usize = 32 * 1024;
/// The Bash grammar goes back to the start of the line for each token of a heredoc.
const MAX_LINE_BYTES: usize = 8 * 1024;
const MAX_NESTING: usize = 64;
const MAX_HEREDOCS: usize = 32;
/// The Bash grammar keeps every way of grouping a pipeline alive until it ends.
const MAX_PIPES_A_LINE: usize = 64;
/// The parser reports progress once in a hundred steps.
const MAX_PROGRESS_REPORTS: usize = 1000;

pub fn parse(grammar: &Grammar, text: &str) -> Option<Tree> {
    if !within_bounds(text) {
        return None;
    }
    let mut reports = 0;
    let should_stop = |state: &ParseState| {
        reports += 1;
        state.has_error() || reports > MAX_PROGRESS_REPORTS
    };
    let tree = grammar.parse(text, should_stop).ok()?;
    if tree.root_node().has_error() { None } else { Some(tree) }
}

fn within_bounds(text: &str) -> bool {
    let pipelines = text.replace("|\n", "|").replace("\\\n", "");
    let mut depths = text.bytes().scan(0usize, |depth, byte| {
        match byte {
            b'(' | b'{' | b'[' => *depth += 1,
            b')' | b'}' | b']' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    text.len() <= MAX_BYTES
        && text.lines().all(|line| line.len() <= MAX_LINE_BYTES)
        && pipelines.lines().all(|line| line.matches('|').count() <= MAX_PIPES_A_LINE)
        && text.matches("<<").count() <= MAX_HEREDOCS
        && depths.all(|depth| depth <= MAX_NESTING)
}

pub fn field_children<'tree>(node: Node<'tree>, field: &str) -> Vec<Node<'tree>> {
    node.children_by_field_name(field, &mut node.walk()).collect()
}
