use super::Severity::Warn;
use super::{Briefing, Check, Definition, Fault, Remedy, Rule, RuleTable};
use crate::syntax::{Comment, Document, LineDiff, Place};
use crate::text::lines::is_blank;

pub const RULE: Definition = Definition {
    summary: "A file's change whose added lines are more than `maxShare` comment",
    severities: [Warn, Warn, Warn],
    check: Check::NewComments(|document, comments, table| Vec::from_iter(check(document, comments, table))),
    help: "keep the comments that matter most, and shorten or delete the others",
    briefing: Briefing::Nothing,
    why: "Each comment may be fair, and together they still bury the code. It applies once `maxShare` is set. \
          Blank lines, protected comments and a single line of comment do not count.",
    found: "\
+// The bank locks the card after three failures.
+// A locked card can only be freed by its owner.
+const MAX_RETRIES = 3;",
    better: "\
// The bank locks the card after three failures.
const MAX_RETRIES = 3;",
};

fn check(document: &Document, comments: &[&Comment], table: &RuleTable) -> Option<Fault> {
    let most = f64::from(table.max_share?);
    let comments = Vec::from_iter(comments.iter().copied().filter(|comment| comment.protection.is_none()));
    let (old, new) = (document.old_source().ok()?, document.new_source().ok()?);
    let changes = Vec::from_iter(LineDiff::between(old, new).changes());
    let added = Vec::from_iter(changes.into_iter().flat_map(|(_, lines)| lines).filter(|&at| !is_blank(new.line(at))));
    let lines_of = |comment: &&Comment| {
        let own = (comment.line - 1..comment.end_line).skip((comment.place != Place::Alone).into());
        own.filter(|line| added.binary_search(line).is_ok()).count()
    };
    let (count, all) = (comments.iter().map(lines_of).sum::<usize>(), added.len());
    let longest = comments.iter().copied().rev().max_by_key(lines_of)?;
    let message = format!("{count} of the {all} added lines are comment, and `maxShare` is {most}");
    (count > 1 && count as f64 / all as f64 > most)
        .then(|| Fault::new(Rule::Density, Remedy::Rewrite, longest, message))
}
