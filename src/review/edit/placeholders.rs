//! An edit that writes a comment in place of code.

use super::note::quoted;
use crate::agent::{Answer, SessionContext};
use crate::fix::{Rule, Severity};
use crate::project::Project;
use crate::review::Review;
use crate::review::memory::Memory;
use crate::syntax::Comment;
use crate::text::escape::printable_line;
use crate::text::lines::indent;
use crate::text::{clip, counted};

const MOST_LINES_NAMED: usize = 20;
const MOST_LINE_CHARS: usize = 120;

fn severity(project: &Project, comment: &Comment) -> Severity {
    project.settings.rule_table_for(&comment.path).severity(Rule::Placeholder)
}

fn placeholders<'a>(project: &Project, review: &'a Review) -> impl Iterator<Item = &'a Comment> {
    let all = review.comments().filter(|reviewed| reviewed.is_placeholder()).map(|reviewed| &reviewed.comment);
    all.filter(|comment| severity(project, comment) != Severity::Off)
}

/// Rejects the first call that would lose code this way. When it comes again, warns the person.
pub fn answer(session: &SessionContext, project: &Project, review: &Review, may_reject: bool) -> Answer {
    let losing: Vec<&Comment> =
        placeholders(project, review).filter(|comment| !comment.stands_for.is_empty()).collect();
    if losing.is_empty() {
        return Answer::default();
    }
    let may_reject = may_reject && losing.iter().any(|comment| severity(project, comment) == Severity::Error);
    // Without memory the repeat would be rejected too, and the agent could never get through.
    if may_reject && Memory::update(&session.state, |memory| memory.note_losses(&losing)) == Ok(true) {
        let losses: Vec<String> = losing.into_iter().map(describe_loss).collect();
        return Answer::reject(format!(
            "comment-judge: this edit was not written, because it puts a comment in place of code, which would be deleted:\n{}\nThe file gets exactly what you send. Write that code out in full, or edit only the lines that change. To delete it, leave the comment out. If you send the same edit again, it goes through as it is.",
            losses.join("\n")
        ));
    }
    let warning = |comment: &Comment| {
        let lines = counted(comment.stands_for.len(), "line");
        format!("the agent is replacing {lines} of code with a placeholder: {}", place(comment))
    };
    Answer { warnings: losing.into_iter().map(warning).collect(), ..Answer::default() }
}

/// For the agent, once the edit is written.
pub fn advice(project: &Project, review: &Review) -> Vec<String> {
    let advice = |comment| format!("- {}: write the code that it stands for (it is a placeholder)", place(comment));
    placeholders(project, review).map(advice).collect()
}

fn place(comment: &Comment) -> String {
    format!("{}:{} {}", printable_line(&comment.path), comment.line, quoted(&comment.text))
}

/// Of a long loss, names the outermost lines, which are its declarations.
fn describe_loss(comment: &Comment) -> String {
    let mut named: Vec<(usize, &String)> = comment.stands_for.iter().enumerate().collect();
    named.sort_by_key(|(_, line)| indent(line).len());
    named.truncate(MOST_LINES_NAMED);
    named.sort_unstable();
    let mut lines = vec![format!("- {} replaces {}:", place(comment), counted(comment.stands_for.len(), "line"))];
    lines.extend(named.iter().map(|(_, line)| format!("    {}", printable_line(&clip(line.trim(), MOST_LINE_CHARS)))));
    if comment.stands_for.len() > named.len() {
        lines.push(format!("    and {} more", comment.stands_for.len() - named.len()));
    }
    lines.join("\n")
}
