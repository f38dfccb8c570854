//! The core, from outside. One test program, since each one links every grammar.

mod cases;

use comment_judge::rewrite::{self, Action, Outcome, Verdict};
use comment_judge::syntax::{self, Comment, Policy, Recall, Source};

fn added(path: &str, before: &str, after: &str) -> (Source, Vec<Comment>) {
    let source = Source::parse(path, after.to_owned(), &Policy::default()).unwrap();
    let mut comments = syntax::added_comments(before, &source, &Recall::default()).unwrap().comments;
    syntax::number(&mut comments);
    (source, comments)
}

fn give_all(source: &Source, comments: &[Comment], action: Action, text: Option<&str>) -> Outcome {
    let verdict =
        |comment: &Comment| Verdict { id: comment.id.clone(), action, reason: None, rewrite: text.map(str::to_owned) };
    rewrite::apply(source, comments, &comments.iter().map(verdict).collect::<Vec<_>>())
}
