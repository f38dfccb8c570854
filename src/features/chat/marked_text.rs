//! The messages and the lock in one text.

use super::comment_lines::{self, CommentLine};
use super::marker::{self, Marker, MarkerKind};
use super::message::{ChatMessage, MessageKind, has_words};
use super::outline::{self, OutlineLine, Plan};
use crate::syntax::{Policy, Source};
use crate::text::lines::Lines;

/// Words before a marker that only call for attention.
const LABELS: &[&str] = &["", "todo", "fixme", "xxx", "note", "hey", "hi", "please"];
/// Lines that start something of their own, even directly under a message.
const OPENINGS: &[&str] = &[
    "TODO",
    "FIXME",
    "NOTE:",
    "SAFETY",
    "Safety:",
    "AIDEV-",
    "SPDX-",
    "Copyright",
    ">>>",
    "```",
    "# ",
    "Args:",
    "Returns:",
    "Raises:",
    "Yields:",
    "Deprecated:",
    "</",
    "<summary",
    "<param",
    "<returns",
];

pub struct MarkedText {
    pub text: String,
    pub lines: Lines,
    /// `None` when it was read as plain text.
    pub source: Option<Source>,
    pub comment_lines: Vec<CommentLine>,
    pub messages: Vec<ChatMessage>,
    pub locked: bool,
}

impl MarkedText {
    /// `None`, without parsing, when the text holds no marker.
    pub fn read(path: &str, text: String) -> Option<Self> {
        if !marker::is_in(&text) || text.lines().all(|line| marker::all_in(line).next().is_none()) {
            return None;
        }
        let (lines, source) = (Lines::new(&text), Source::parse(path, text.clone(), &Policy::default()).ok());
        let comment_lines = source.as_ref().map_or_else(|| comment_lines::plain(&text, &lines), comment_lines::parsed);
        let mut page = Self { text, lines, source, comment_lines, messages: Vec::new(), locked: false };
        let indices = 0..page.comment_lines.len();
        page.locked =
            indices.clone().any(|at| marker::all_in(page.body(at)).any(|marker| marker.sign == MarkerKind::Lock));
        page.messages = indices.filter_map(|index| page.message_at(index)).collect();
        attach_plans(&mut page);
        Some(page)
    }

    pub fn body(&self, index: usize) -> &str {
        self.comment_lines.get(index).map_or("", |line| &self.text[line.body.clone()])
    }

    fn message_at(&self, index: usize) -> Option<ChatMessage> {
        let (first, body) = (&self.comment_lines[index], self.body(index));
        let marker = marker::all_in(body).find(|marker| marker.sign != MarkerKind::Lock)?;
        let lock = marker::all_in(body).find(|other| other.sign == MarkerKind::Lock);
        let cut = lock.filter(|lock| lock.start > marker.start).map(|lock| body[..lock.start].trim_end().len());
        let words = &body[marker.end..cut.unwrap_or(body.len())];
        let agrees = ["ok", "okay"].iter().any(|ok| bare(words).eq_ignore_ascii_case(ok)) && !words.contains('?');
        let followers = (index + 1..).take_while(|&next| cut.is_none() && self.continues_a_message(next, agrees));
        let last = followers.last().unwrap_or(index);
        let stands_alone = last > index || has_words(words) || lock.is_some() || first.token.is_none();
        let from = start_in(body, marker, stands_alone, lock.is_none() && first.token.is_some());
        let rest = (index + 1..=last).map(|next| self.body(next));
        let lines: Vec<&str> = std::iter::once(&body[from..cut.unwrap_or(body.len())]).chain(rest).collect();
        Some(ChatMessage {
            line: first.number + 1,
            end_line: self.comment_lines[last].number + 1,
            kind: match marker.sign {
                MarkerKind::Chat => MessageKind::Chat,
                _ if agrees && last == index => MessageKind::Approval,
                _ => MessageKind::Request,
            },
            text: lines.join("\n"),
            plan: None,
            span: first.body.start + from..cut.map_or(self.comment_lines[last].body.end, |cut| first.body.start + cut),
            comment_lines: index..last + 1,
        })
    }

    fn continues_a_message(&self, index: usize, after_ok: bool) -> bool {
        let Some(line) = self.comment_lines.get(index).filter(|line| line.continues) else { return false };
        let body = self.body(index);
        let is_tag = body.strip_prefix(['@', ':', '\\']).is_some_and(|tag| tag.starts_with(char::is_alphabetic));
        // A sentence can wrap just before the word "describe", so that alone makes no outline.
        let opens_outline = outline::read(body).is_some()
            && (after_ok || !body.starts_with("describe") || outline::read(self.body(index + 1)).is_some());
        !(body.is_empty()
            || is_tag
            || opens_outline
            || marker::all_in(body).next().is_some()
            || OPENINGS.iter().any(|opening| body.starts_with(opening))
            || line.is_directive(self.source.as_ref()))
    }
}

/// Words before the marker are documentation, unless they are a label or all that the message says.
fn start_in(body: &str, marker: Marker, stands_alone: bool, may_grow: bool) -> usize {
    let lead = &body[..marker.start];
    let is_label = LABELS.iter().any(|label| bare(lead).eq_ignore_ascii_case(label));
    if may_grow && (is_label || !stands_alone && outline::read(lead).is_none()) { 0 } else { marker.start }
}

fn bare(words: &str) -> &str {
    words.trim_matches(|c: char| !c.is_alphanumeric())
}

/// A message touches the outline in its own block of comment lines. An approval also reaches every outline that no
/// other approval touches, where it approves only marked lines.
fn attach_plans(page: &mut MarkedText) {
    let blocks = blocks(page);
    let outline = outline_lines(page, &blocks);
    let approvals = page.messages.iter().filter(|message| message.kind == MessageKind::Approval);
    let claimed: Vec<usize> = approvals.map(|message| blocks[message.comment_lines.start]).collect();
    for message in page.messages.iter_mut().filter(|message| message.kind != MessageKind::Chat) {
        let (block, approves) = (blocks[message.comment_lines.start], message.kind == MessageKind::Approval);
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
fn blocks(page: &MarkedText) -> Vec<usize> {
    let (mut block, mut above) = (0, 0);
    let numbers = page.comment_lines.iter().map(|line| {
        block += usize::from(line.number > above + 1);
        above = line.number;
        block
    });
    numbers.collect()
}

fn outline_lines(page: &MarkedText, blocks: &[usize]) -> Vec<OutlineLine> {
    let lines = page.comment_lines.iter().zip(blocks).filter_map(|(line, &block)| {
        let next = page.messages.partition_point(|message| message.span.end <= line.body.start);
        let end = page.messages.get(next).map_or(line.body.end, |message| message.span.start.min(line.body.end));
        let text = page.text.get(line.body.start..end)?.trim_end();
        outline::read(text).map(|marked| OutlineLine { line: line.number + 1, text: text.to_owned(), marked, block })
    });
    lines.collect()
}
