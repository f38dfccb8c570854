//! Rejects a call that would change a locked file, until the user unlocks it.

use std::path::Path;

use super::marked_file::MarkedFile;
use super::prompt;
use super::reach::Reached;
use crate::agent::{Answer, Call, SessionContext, ToolAction};
use crate::project::reach::Searched;
use crate::shell::{Access, FileEffect};
use crate::system::paths;
use crate::text::escape::printable_line;
use crate::text::prompt::sentences;

const MAX_NAMED: usize = 10;

/// `reached` is what the call's effects change.
pub fn check(session: &SessionContext, call: &Call, reached: &Reached) -> Answer {
    let resolved = Reached::by(&session.root, &resolved_by(session, call));
    let mut locked: Vec<&MarkedFile> =
        reached.files.iter().chain(&resolved.files).filter(|file| file.page.locked).collect();
    if !locked.is_empty() {
        let prompts = session.prompts();
        locked.retain(|file| {
            let latest = prompts.iter().rev().find_map(|prompt| unlocks(session, &prompt.text, &file.path));
            latest != Some(true)
        });
    }
    if locked.is_empty() && reached.searched == Searched::CutShort {
        return Answer::warning("this call reaches too many files to check them all for `@agent:test-locked`");
    }
    if locked.is_empty() || call.confirmation.is_given() {
        return Answer::default();
    }
    let lines = locked.iter().take(MAX_NAMED).map(|file| {
        let path = printable_line(&paths::relative(&session.root, &file.path));
        format!("{path} is locked by `@agent:test-locked`. The user can lift that by saying `unlock {path}`.\n")
    });
    let more = locked.len().checked_sub(MAX_NAMED).filter(|more| *more > 0);
    Answer::reject(format!(
        "comment-judge blocked this call.\n{}{}You may read a locked file, but not change, move or delete it. Fix the code that it tests instead.",
        lines.collect::<String>(),
        more.map(|more| format!("So are {more} more.\n")).unwrap_or_default(),
    ))
}

/// The files that the call's `comment-judge chat resolve` would write.
pub fn resolved_by(session: &SessionContext, call: &Call) -> Vec<FileEffect> {
    let (ToolAction::Shell { folder, .. }, Some(reading)) = (&call.tool.action, call.shell()) else {
        return Vec::new();
    };
    let (mut cwd, mut effects) = (session.absolute(folder.as_deref().unwrap_or(".")), Vec::new());
    for words in &reading.commands {
        let words: Vec<&str> =
            words.iter().map(String::as_str).filter(|word| !["-v", "--verbose"].contains(word)).collect();
        match words.as_slice() {
            ["cd", folder] => cwd = paths::absolute(&cwd, folder),
            [program, "chat", "resolve", locations @ ..] if program.starts_with("comment-judge") => {
                for (path, _) in locations.iter().filter_map(|location| location.rsplit_once(':')) {
                    effects.push(FileEffect::on_file(Access::Write, paths::absolute(&cwd, path)));
                }
            }
            _ => {}
        }
    }
    effects
}

/// What the prompt last says of `file`: `unlock` gives true and `lock` false.
fn unlocks(session: &SessionContext, text: &str, file: &Path) -> Option<bool> {
    let file = paths::real(file);
    let mut verdict = None;
    for sentence in sentences(text) {
        for (at, verb) in
            sentence.words.iter().enumerate().filter(|(_, word)| word.is_in(&["unlock", "lock", "relock"]))
        {
            let named = prompt::leading_paths(session, &sentence.words[at + 1..]);
            if sentence.is_order(at) && named.iter().any(|path| file.starts_with(paths::real(path))) {
                verdict = Some(verb.is_in(&["unlock"]));
            }
        }
    }
    verdict
}
