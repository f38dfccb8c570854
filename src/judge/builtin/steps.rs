//! A file's numbered steps go together or not at all, since a lone "Step 3" is worse than the whole row.

use std::collections::HashSet;

use super::decoration;
use crate::fix::{Action, Rule, Verdict};
use crate::syntax::Comment;

/// `verdicts` has one for each of `comments`.
pub fn keep_together(comments: &[&Comment], verdicts: &mut [Option<Verdict>]) {
    let is_removed =
        |verdict: &Option<Verdict>| verdict.as_ref().is_some_and(|verdict| verdict.action == Action::Remove);
    let steps: Vec<usize> = (0..comments.len()).filter(|&index| is_step(comments[index])).collect();
    let staying = steps.iter().filter(|&&index| !is_removed(&verdicts[index]));
    let paths_with_steps_left: HashSet<&str> = staying.map(|&index| comments[index].path.as_str()).collect();
    for index in steps {
        let comment = comments[index];
        let is_faulted_as_step = verdicts[index].as_ref().is_some_and(|verdict| verdict.rule == Some(Rule::Banner));
        if is_removed(&verdicts[index]) && is_faulted_as_step && paths_with_steps_left.contains(comment.path.as_str()) {
            verdicts[index] =
                Some(Verdict::new(&comment.id, Action::Keep, "another of the file's numbered steps stays"));
        }
    }
}

/// A comment that holds a whole numbered list is none.
fn is_step(comment: &Comment) -> bool {
    let title = decoration::banner_title(&comment.body);
    let text = title.as_deref().unwrap_or(&comment.body);
    let is_numbered = |line: &str| decoration::after_step_number(line).is_some();
    is_numbered(text) && !text.lines().skip(1).any(is_numbered)
}
