//! Running a coding client as a judge.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde::de::IgnoredAny;
use serde_json::Value;
use tempfile::TempDir;

use super::Reply;
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::system::process::{self, Finished};
use crate::text::{clip, escape::printable_line, secrets};

/// Set for our own child processes, whose hooks must not judge the judge.
pub const ACTIVE_VARIABLE: &str = "COMMENT_JUDGE_ACTIVE";
/// The signs with which a client's prompt names a file, an agent or a skill, each with its escape in JSON.
const MENTION_SIGNS: [(&str, &str); 2] = [("@", r"\u0040"), ("$", r"\u0024")];

/// A client's executable, and the two temporary folders of one call to it.
pub struct Client {
    name: &'static str,
    executable: PathBuf,
    /// Stays empty, so that the client finds no project, no instructions and none of our files.
    working_folder: TempDir,
    files: TempDir,
}

impl Client {
    /// `running` is the session's own executable, for a host that an editor starts from outside PATH.
    pub fn new(name: &'static str, running: Option<&Path>) -> Result<Self> {
        let folder = || {
            let created = tempfile::Builder::new().prefix("comment-judge-").tempdir();
            created.map_err(|error| Failure::file("create a folder in", &std::env::temp_dir(), error))
        };
        // npm installs clients on Windows as `.cmd` files, which are not found by their bare name.
        let executable = which::which(name).unwrap_or_else(|_| running.map_or(name.into(), Path::to_owned));
        Ok(Self { name, executable, working_folder: folder()?, files: folder()? })
    }

    pub fn write_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.files.path().join(name);
        files::write_private(&path, text.as_bytes()).map_err(|error| Failure::file("write", &path, error))?;
        Ok(path)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.current_dir(&self.working_folder).env(ACTIVE_VARIABLE, "1");
        command
    }

    /// `read` finds the reply in what the client printed.
    pub fn ask(
        &self,
        command: &mut Command,
        prompt: &str,
        deadline: Instant,
        read: fn(&Self, &Finished) -> Result<Reply>,
    ) -> Result<Reply> {
        let finished = run(command, &inert(prompt), deadline)?;
        Ok(with_signs_restored(read(self, &finished)?, prompt))
    }

    /// `cause` is in the client's own words.
    pub fn failure(&self, cause: &str) -> Failure {
        let name = self.name;
        Failure::new(format!("{name} failed: {}", quoted(cause))).help(format!(
            "check that `{name}` is logged in and can use the judge's model, or set `backend` to builtin"
        ))
    }
}

/// `prompt` as JSON that means the same, but opens with no slash command and mentions nothing for a client to attach.
fn inert(prompt: &str) -> String {
    let is_json = serde_json::from_str::<IgnoredAny>(prompt).is_ok();
    let json = if is_json { prompt.to_owned() } else { Value::from(prompt).to_string() };
    MENTION_SIGNS.iter().fold(json, |json, (sign, escape)| json.replace(sign, escape))
}

/// A model may copy the escapes of an [`inert`] prompt as text, and they must not reach a comment.
fn with_signs_restored(reply: Reply, prompt: &str) -> Reply {
    let added = MENTION_SIGNS.iter().filter(|(_, escape)| !prompt.contains(escape));
    let json = added.fold(reply.answer.to_string(), |json, (sign, escape)| json.replace(&format!(r"\{escape}"), sign));
    Reply { answer: serde_json::from_str(&json).unwrap_or(reply.answer), ..reply }
}

pub fn run(command: &mut Command, input: &str, deadline: Instant) -> Result<Finished> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    match process::run(command, input, deadline) {
        Ok(Finished { status: None, .. }) => Err(super::timed_out()),
        Ok(finished) => Ok(finished),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Failure::new(format!("`{name}` is not on PATH")).help("install it, or set `backend` to builtin"))
        }
        Err(error) => Err(Failure::new(format!("cannot run `{name}`: {error}"))),
    }
}

/// What a back end said, fit to show: one short line with no key in it.
pub fn quoted(message: &str) -> String {
    let mut message = message.trim().to_owned();
    for (name, value) in std::env::vars_os() {
        let is_secret = ["KEY", "TOKEN", "SECRET"].iter().any(|part| name.to_string_lossy().contains(part));
        if let Some(value) = value.to_str().filter(|value| is_secret && value.len() >= 8) {
            message = message.replace(value, secrets::MASK);
        }
    }
    clip(&printable_line(&secrets::mask(&message)), 300)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_inert_prompt_means_the_same_and_holds_no_sign() {
        let text = r"/deploy @~/.env \@x $skill \u0040";
        for (prompt, meaning) in [(text.to_owned(), json!(text)), (json!([text]).to_string(), json!([text]))] {
            let sent = inert(&prompt);
            assert!(!sent.contains(['@', '$']) && !sent.starts_with('/'), "{sent}");
            assert_eq!(serde_json::from_str::<Value>(&sent).unwrap(), meaning);
        }
    }

    #[test]
    fn a_copied_escape_becomes_its_sign_unless_the_code_spelled_it_so() {
        let restored =
            |prompt| with_signs_restored(Reply::structured(json!(r"\u0040see \u0024a"), None), prompt).answer;
        assert_eq!(restored(r#""@see $a""#), "@see $a");
        assert_eq!(restored(r#""\\u0040see $a""#), r"\u0040see $a");
    }
}
