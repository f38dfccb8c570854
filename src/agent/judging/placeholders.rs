//! An edit that writes a comment in place of code.

use std::path::Path;

use super::advice::quoted;
use super::draft::Draft;
use super::origins::may_quote;
use crate::agent::{Answer, SessionContext};
use crate::engine::{Finding, Review};
use crate::rules::Detail;
use crate::text::escape::printable_line;
use crate::text::lines::indent;
use crate::text::secrets::mask;
use crate::text::{clip, counted};

const MAX_LINES_NAMED: usize = 20;
const MAX_LINE_CHARS: usize = 120;

/// The lines of code that the finding's placeholder takes the place of, if it is on one.
fn replaced_by(finding: &Finding) -> Option<&[String]> {
    let Detail::Placeholder { replaced } = &finding.detail else { return None };
    Some(replaced)
}

fn losses(review: &Review) -> impl Iterator<Item = (&Finding, &[String])> {
    review.findings().filter_map(|finding| Some((finding, replaced_by(finding).filter(|lines| !lines.is_empty())?)))
}

pub fn rejects(finding: &Finding) -> bool {
    finding.is_error() && replaced_by(finding).is_some_and(|lines| !lines.is_empty())
}

/// However often the edit comes: the agent can delete the code by leaving the comment out.
pub fn rejection(session: &SessionContext, root: &Path, draft: &Draft, review: &Review) -> Option<String> {
    review.findings().find(|finding| rejects(finding))?;
    // A patch can move one file's lines to another's name.
    let mut existing = draft.files.iter().filter(|(_, text)| matches!(text, Ok(Some(_))));
    let has_read_all = existing.all(|(path, _)| may_quote(session, &session.absolute(path)));
    let describe = |(finding, replaced): (&Finding, &[String])| {
        let is_quotable = has_read_all || replaced.iter().all(|line| draft.quotes(line.trim()));
        let heading = format!("- {} replaces {}", place(session, root, finding), counted(replaced.len(), "line"));
        if is_quotable {
            format!("{heading}:\n{}", outline(replaced))
        } else {
            format!("{heading}; read the file first")
        }
    };
    Some(format!(
        "comment-judge: this edit was not written, because it puts a comment in place of code, which would be deleted:\n{}\nThe file gets exactly what you send. Write that code out in full, or edit only the lines that change. To delete it, leave the comment out.",
        losses(review).map(describe).collect::<Vec<_>>().join("\n")
    ))
}

/// For the person, where the loss goes ahead.
pub fn warnings(session: &SessionContext, root: &Path, review: &Review) -> Answer {
    let warning = |(finding, replaced): (&Finding, &[String])| {
        let lines = counted(replaced.len(), "line");
        format!("the agent is replacing {lines} of code with a placeholder: {}", place(session, root, finding))
    };
    Answer { warnings: losses(review).map(warning).collect(), ..Answer::default() }
}

fn place(session: &SessionContext, root: &Path, Finding { at, .. }: &Finding) -> String {
    format!("{}:{} {}", printable_line(&session.shown(root, &at.path)), at.line, quoted(&at.comment))
}

/// Of a long loss, names the outermost lines, which are its declarations.
fn outline(replaced: &[String]) -> String {
    let masked = mask(&replaced.join("\n"));
    let mut named: Vec<(usize, &str)> = masked.lines().enumerate().collect();
    named.sort_by_key(|(_, line)| indent(line).len());
    named.truncate(MAX_LINES_NAMED);
    named.sort_unstable();
    let mut lines: Vec<String> =
        named.iter().map(|(_, line)| format!("    {}", printable_line(&clip(line.trim(), MAX_LINE_CHARS)))).collect();
    if replaced.len() > named.len() {
        lines.push(format!("    and {} more", replaced.len() - named.len()));
    }
    lines.join("\n")
}
