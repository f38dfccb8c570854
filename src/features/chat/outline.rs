//! Test outlines in comments, and which of their lines a message approves.

use serde::Serialize;

use super::message::{Kind, Page};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Plan {
    pub approved: Vec<OutlineLine>,
    pub unapproved: Vec<OutlineLine>,
}

#[derive(Debug, Clone, Serialize)]
pub struct OutlineLine {
    /// Counting from 1.
    pub line: usize,
    pub text: String,
    #[serde(skip)]
    marked: bool,
    #[serde(skip)]
    block: usize,
}

/// For a line of an outline, whether it is marked `ok`.
pub fn read(body: &str) -> Option<bool> {
    let after_mark = body.strip_prefix("ok").filter(|rest| rest.starts_with([' ', '>']));
    let line = after_mark.unwrap_or(body).trim_start();
    let item = line.trim_start_matches(['>', ' ']);
    let is_test = line.starts_with('>') && (item.starts_with("test ") || item.starts_with("it "));
    (is_test || item.starts_with("describe ")).then_some(after_mark.is_some())
}

/// A message touches the outline in its own block of comment lines. An approval also reaches every outline that no
/// other approval touches, where it approves only marked lines.
pub fn attach_plans(page: &mut Page) {
    let blocks = blocks(page);
    let outline = outline_lines(page, &blocks);
    let approvals = page.messages.iter().filter(|message| message.kind == Kind::Approval);
    let claimed: Vec<usize> = approvals.map(|message| blocks[message.comment_lines.start]).collect();
    for message in page.messages.iter_mut().filter(|message| message.kind != Kind::Chat) {
        let (block, approves) = (blocks[message.comment_lines.start], message.kind == Kind::Approval);
        let reached = outline.iter().filter(|line| line.block == block || approves && !claimed.contains(&line.block));
        let takes_all = approves && !reached.clone().any(|line| line.marked);
        let (approved, unapproved): (Vec<_>, Vec<_>) =
            reached.cloned().partition(|line| line.marked || takes_all && line.block == block);
        if approves || !approved.is_empty() || !unapproved.is_empty() {
            message.plan = Some(Plan { approved, unapproved });
        }
    }
}

/// For each comment line, the number of the run of neighbouring lines that it is in.
fn blocks(page: &Page) -> Vec<usize> {
    let (mut block, mut above) = (0, 0);
    let numbers = page.comment_lines.iter().map(|line| {
        block += usize::from(line.number > above + 1);
        above = line.number;
        block
    });
    numbers.collect()
}

fn outline_lines(page: &Page, blocks: &[usize]) -> Vec<OutlineLine> {
    let lines = page.comment_lines.iter().zip(blocks).filter_map(|(line, &block)| {
        let next = page.messages.partition_point(|message| message.span.end <= line.body.start);
        let end = page.messages.get(next).map_or(line.body.end, |message| message.span.start.min(line.body.end));
        let text = page.text.get(line.body.start..end)?.trim_end();
        read(text).map(|marked| OutlineLine { line: line.number + 1, text: text.to_owned(), marked, block })
    });
    lines.collect()
}
