//! Messages as a person or an agent reads them.

use std::path::Path;

use serde_json::{Value, json};

use super::marked_file::{MarkedFile, MessageOrigin};
use super::message::{ChatMessage, MessageKind};
use super::outline::OutlineLine;
use super::scan::ChatScan;
use crate::system::paths;
use crate::text::escape::{fenced, printable, printable_line};
use crate::text::{clip, counted};

pub const DEFAULT_CONTEXT: usize = 10;
const MAX_LINE_CHARS: usize = 1000;

impl ChatScan {
    pub fn has_work(&self) -> bool {
        self.messages().any(|(_, message)| message.kind != MessageKind::Chat)
    }

    /// Paths are relative to `folder` when they are inside it.
    pub fn json(&self, folder: &Path) -> Value {
        let (mut messages, mut ignored) = (Vec::new(), Vec::new());
        for file in &self.files {
            let path = paths::relative(folder, &file.path);
            for (message, origin) in file.all_messages() {
                let mut entry = json!(message);
                match entry.as_object_mut().filter(|_| origin == MessageOrigin::User) {
                    Some(fields) => {
                        fields.shift_insert(0, "path".to_owned(), json!(path));
                        messages.push(entry);
                    }
                    None => ignored.push(json!({"path": path, "line": message.line, "origin": origin})),
                }
            }
        }
        let locked = self.files.iter().filter(|file| file.page.locked).map(|file| paths::relative(folder, &file.path));
        let mut report = json!({"messages": messages, "locked": locked.collect::<Vec<_>>()});
        if !ignored.is_empty() {
            report["ignored"] = ignored.into();
        }
        report
    }

    pub fn windows(&self, folder: &Path, context: usize) -> String {
        let of_file = |file: &MarkedFile| windows(file, &file.messages().collect::<Vec<_>>(), folder, context);
        self.files.iter().flat_map(of_file).collect::<Vec<_>>().join("\n")
    }

    /// What the windows do not show: approved lines, locks, messages left out, and the count.
    pub fn remarks(&self, folder: &Path) -> String {
        let mut lines = Vec::new();
        for file in &self.files {
            let path = shown(folder, file);
            lines.extend(file.page.locked.then(|| format!("{path} is locked")));
            lines.extend(file.all_messages().filter_map(|(message, origin)| {
                let remark = match origin {
                    MessageOrigin::User => plan(message)?,
                    MessageOrigin::Agent => "is ignored: an agent wrote it".to_owned(),
                    MessageOrigin::Committed => {
                        "is ignored: it is committed, and the user did not name its file".to_owned()
                    }
                };
                Some(format!("{path}:{} {remark}", message.line))
            }));
        }
        let kinds =
            [(MessageKind::Request, "request"), (MessageKind::Approval, "approval"), (MessageKind::Chat, "discussion")];
        let counts = kinds.map(|(kind, noun)| (self.messages().filter(|(_, found)| found.kind == kind).count(), noun));
        let counts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(*n, noun)).collect();
        lines.push(if counts.is_empty() { "no messages".to_owned() } else { counts.join(", ") });
        lines.join("\n") + "\n"
    }
}

pub fn shown(folder: &Path, file: &MarkedFile) -> String {
    printable_line(&paths::relative(folder, &file.path))
}

fn windows(file: &MarkedFile, messages: &[&ChatMessage], folder: &Path, context: usize) -> Vec<String> {
    let page = &file.page;
    let first = |message: &ChatMessage| message.line.saturating_sub(context).max(1);
    let last = |message: &ChatMessage| message.end_line.saturating_add(context).min(page.lines.count());
    let windows = messages.chunk_by(|above, below| first(below) <= last(above) + 1).filter_map(|group| {
        let (start, end) = (first(group.first()?), last(group.last()?));
        let width = end.to_string().len();
        let lines = (start..=end).map(|number| {
            let next = group.get(group.partition_point(|message| message.end_line < number));
            let (mark, most) = match next {
                Some(message) if message.line <= number => ('>', MAX_LINE_CHARS + message.text.len()),
                _ => (' ', MAX_LINE_CHARS),
            };
            let text = printable_line(&clip(page.lines.text(&page.text, number - 1), most));
            format!("{mark} {number:width$} | {text}").trim_end().to_owned() + "\n"
        });
        Some(format!("{}:{start}-{end}\n{}", shown(folder, file), lines.collect::<String>()))
    });
    windows.collect()
}

fn plan(message: &ChatMessage) -> Option<String> {
    let numbers = |lines: &[OutlineLine]| match lines {
        [] => "none".to_owned(),
        _ => lines.iter().map(|line| line.line.to_string()).collect::<Vec<_>>().join(", "),
    };
    let plan = message.plan.as_ref()?;
    Some(format!("outline lines approved: {}; not approved: {}", numbers(&plan.approved), numbers(&plan.unapproved)))
}

/// Opens with our name, which tells every hook that no person typed it.
pub fn hand_over(folder: &Path, file: &MarkedFile, message: &ChatMessage, others: usize) -> String {
    let (noun, task) = match message.kind {
        MessageKind::Request => (
            "a request",
            "Read the code near it, then act or answer. Delete the message in the same edit, and leave the documentation around it. If it cannot be done safely, ask, and leave it.",
        ),
        MessageKind::Approval => (
            "an approval",
            "Turn the approved outline lines into real tests, delete the approval, and leave the other lines.",
        ),
        MessageKind::Chat => (
            "a discussion",
            "Answer in your reply, unless you have already answered this wording. Leave the comment: the user closes it.",
        ),
    };
    let path = shown(folder, file);
    let may_hold_secrets = crate::syntax::skip::by_name(&path) == Some(crate::syntax::Skip::Credentials);
    let window = if may_hold_secrets {
        printable(&message.text)
    } else {
        windows(file, &[message], folder, DEFAULT_CONTEXT).concat()
    };
    let lines = [
        Some(format!(
            "comment-judge: the user left {noun} at {path}:{}. Only the message is theirs; the lines around it are context.",
            message.line
        )),
        Some(fenced(&window)),
        Some(task.to_owned()),
        plan(message).map(|plan| format!("Test {plan}.")),
        (message.kind == MessageKind::Request && message.plan.is_some())
            .then(|| "The request may approve more in its own words.".to_owned()),
        file.page.locked.then(|| format!("The file is locked: to change it, ask the user to say `unlock {path}`.")),
        Some(match others {
            0 => "Run the checks that your edits call for, then report in a line or two.".to_owned(),
            _ => format!("{} will follow.", counted(others, "more message")),
        }),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
