//! A file's numbered steps go together or not at all, since a lone "Step 3" is worse than the whole row.

use std::collections::HashSet;

use super::outcome::Kept;
use crate::fix::Action;
use crate::judge::builtin::decoration;
use crate::rules::{Fault, Rule};
use crate::syntax::Comment;

/// `faults` has one entry for each of `comments`.
pub fn keep_together(comments: &[&Comment], faults: &mut [Option<Result<Fault, Kept>>]) {
    let removed_under = |fault: &Option<Result<Fault, Kept>>| match fault {
        Some(Ok(fault)) if fault.remedy.action() == Action::Remove => Some(fault.rule),
        _ => None,
    };
    let steps: Vec<usize> = (0..comments.len()).filter(|&index| is_step(comments[index])).collect();
    let staying = steps.iter().filter(|&&index| removed_under(&faults[index]).is_none());
    let paths_with_steps_left: HashSet<&str> = staying.map(|&index| comments[index].path.as_str()).collect();
    for index in steps {
        if removed_under(&faults[index]) == Some(Rule::Banner) && paths_with_steps_left.contains(&*comments[index].path)
        {
            faults[index] = Some(Err(Kept::OtherStepStays));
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
