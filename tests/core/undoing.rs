//! `undo` gives back every byte, after any set of fixes, in every language.

use comment_judge::fix::UndoTarget;

use crate::properties::samples;
use crate::*;

const WORDINGS: [&str; 2] = [
    "Short.",
    "The server caps this at three tries for each of the clients that share one address, whatever they send.",
];

fn undone(path: &str, text: &str, revisions: &[Revision]) -> String {
    let source = Source::parse(path, text.to_owned(), &Policy::default()).unwrap();
    let (splices, outcomes) = UndoTarget::new(&source).undo(&Vec::from_iter(revisions));
    assert!(outcomes.iter().all(Result::is_ok), "{path}: {outcomes:?} in {text:?}");
    splice::apply(text, &splices)
}

/// The same text, in the ways in which people save it.
fn as_saved(text: &str, way: usize) -> String {
    match way {
        0 => text.to_owned(),
        1 => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        2 => text.trim_end().to_owned(),
        3 => format!("\u{feff}{}", text.trim_start_matches('\u{feff}')),
        _ => text.repeat(3),
    }
}

#[test]
fn undo_restores_every_byte_after_any_set_of_fixes() {
    for case in samples() {
        let changed = std::cell::Cell::new(0);
        // For each comment: leave it, remove it, or give it one of the wordings.
        check(rounds(12), (0..5_usize, prop::collection::vec(0..5_usize, 1..8)), |(way, choices)| {
            let text = as_saved(&case.after, way);
            let (source, comments) = added(&case.path, "", &text);
            let chosen = comments.into_iter().zip(choices.iter().cycle()).filter(|(_, choice)| **choice < 4);
            let (comments, wordings): (Vec<_>, Vec<_>) =
                chosen.map(|(comment, choice)| (comment, WORDINGS.get(*choice).copied())).unzip();
            let fixed = give(&source, &comments, wordings);
            changed.set(changed.get() + fixed.revisions.len());
            assert_eq!(undone(&case.path, &fixed.text, &fixed.revisions), text, "{}: {:?}", case.id, fixed.text);
            assert_eq!(undone(&case.path, &text, &fixed.revisions), text, "{}: undone twice", case.id);
        });
        assert!(changed.get() > 0 || !case.id.contains("-plain-"), "{} was never fixed", case.id);
    }
}

#[test]
fn changes_can_be_undone_one_by_one_in_either_order() {
    for case in samples().iter().filter(|case| case.id.contains("-plain-")) {
        let (source, comments) = added(&case.path, "", &case.after);
        let Outcome { text: fixed, mut revisions, .. } = give_all(&source, &comments, Action::Remove, None);
        for _ in 0..2 {
            let text = revisions.chunks(1).fold(fixed.clone(), |text, one| undone(&case.path, &text, one));
            assert_eq!(text, case.after, "{}", case.id);
            revisions.reverse();
        }
    }
}
