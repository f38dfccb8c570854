//! The judge that needs no model. It removes only when sure, and never invents wording.

use crate::rewrite::{Action, Verdict};
use crate::syntax::{Comment, Kind};
use crate::text::words::word_set;

const FILLER: &[&str] = &["a", "an", "the", "to", "of", "over", "through", "and", "set", "get", "loop", "each", "all"];

pub fn judge(comment: &Comment, task: Option<&str>) -> Verdict {
    let code = word_set(&comment.context.subject);
    let echoes = word_set(&comment.body).iter().all(|word| code.contains(word) || FILLER.contains(&word.as_str()));
    if echoes
        && comment.kind != Kind::Doc
        && comment.body.contains(' ')
        && !task.is_some_and(|task| task.contains("comment"))
    {
        Verdict::new(&comment.id, Action::Remove, "its words only repeat the code beside it")
    } else {
        Verdict::new(&comment.id, Action::Keep, "it may say something that the code does not")
    }
}
