//! The scanner tool behind `/comment-chat`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::message::MessageKind;
use super::mode::ChatMode;
use super::scan::ChatScan;
use super::show::{self, DEFAULT_CONTEXT};
use super::{switch, watch};
use crate::agent::{SessionContext, Tool, strings_in};
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::escape::fenced;
use crate::text::first_chars;
use crate::text::prompt::sentences;

const MAX_WINDOW_CHARS: usize = 30_000;

pub fn tool() -> Tool {
    Tool {
        name: "comment_chat",
        description: "Lists the `@agent` messages that the user left in code comments, each with the code around it, and the locked files. It edits nothing. Use it when the user asks for comment chat.",
        args: json!({
            "paths": {"type": "array", "items": {"type": "string"}, "description": "Files or folders to scan. Empty for those the user named, else the changed files."},
        }),
        run: comment_chat,
    }
}

fn comment_chat(session: &SessionContext, args: &Value) -> Result<String> {
    watch::compare(session, None);
    let mode = ChatMode::read(session);
    let paths: Vec<PathBuf> = strings_in(&args["paths"]).iter().map(|path| session.absolute(path)).collect();
    let scan = if paths.is_empty() {
        mode.scan(session)?
    } else {
        let named = named_lately(session);
        let is_named = |path: &Path| mode.names(path) || named.iter().any(|own| paths::real(path).starts_with(own));
        ChatScan::run(&session.root, &paths, &is_named)?
    };
    let answered = ChatMode::update(session, |mode| {
        mode.observe(&scan.files, |_| false);
        let discussions = scan.messages().filter(|(_, message)| message.kind == MessageKind::Chat);
        let repeats = discussions.filter(|(file, message)| mode.hand(file, message));
        let remark = |path, line| format!("{path}:{line} was shown before in this wording; do not answer it twice\n");
        repeats.map(|(file, message)| remark(show::shown(&session.cwd, file), message.line)).collect::<String>()
    });
    session.record_chat_messages(&scan.messages().map(|(_, message)| message.text.as_str()).collect::<Vec<_>>());
    let windows = scan.windows(&session.cwd, DEFAULT_CONTEXT);
    let shown = first_chars(&windows, MAX_WINDOW_CHARS);
    let mut answer = if windows.is_empty() { String::new() } else { fenced(shown) + "\n" };
    if shown.len() < windows.len() {
        answer += "Cut short: handle these, then scan again.\n";
    }
    answer.extend(answered);
    answer.extend(scan.problems.iter().map(|problem| format!("{problem}\n")));
    Ok(answer + &scan.remarks(&session.cwd))
}

/// The paths spelled out in the user's latest prompt. The agent's choice of paths vouches for nothing.
fn named_lately(session: &SessionContext) -> Vec<PathBuf> {
    let Some(latest) = session.prompts().pop() else { return Vec::new() };
    let sentences = sentences(switch::arguments_in(&latest.text).unwrap_or(&latest.text));
    let named = sentences.iter().flat_map(|sentence| switch::targets(session, &sentence.words));
    named.map(|path| paths::real(&path)).collect()
}
