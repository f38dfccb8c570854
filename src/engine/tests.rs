use std::sync::{Arc, Mutex};

use super::*;
use crate::engine::safety::others::Sought;
use crate::fix::{Action, Refusal};
use crate::rules::{JudgeKind, RuleTable, Severity, Verdict};
use crate::syntax::{Comment, Scope};
use crate::system::trace;
use crate::text::splice::{self, Splice};

const NARRATED: &str = "function f(items) {\n  // Loop over the items\n  for (const item of items) ship(item);\n}\n";
const REASON: &str = "// Never retry a 402: the bank locks the card.\n";
const CODE: &str = "if (reply.status === 402) declineCard(reply);\n";

fn change(path: &str, before: &str, after: &str) -> Document {
    Document::new(path, before.to_owned(), after.to_owned(), Scope::NewComments)
}

fn reviewed(documents: &Documents, adjust: impl FnOnce(Job) -> Job, judging: Judging) -> Review {
    review(&adjust(Job { upkeep: Upkeep::AsGiven, ..Job::new(documents, &RuleTable::default()) }), judging)
}

fn by_builtin(documents: Vec<Document>) -> Review {
    reviewed(&Documents::held(documents), |job| job, Judging::Builtin)
}

fn by_model(document: Document, action: Action, rewrite: &str) -> Review {
    let by = JudgeKind::Model { had_written_rules: false };
    let verdict = Verdict {
        rewrite: Some(rewrite.to_owned()),
        second_look: crate::rules::SecondLook::Passed,
        ..Verdict::new(by, action, None)
    };
    let mut ask = |asked: Questions| vec![Some(verdict.clone()); asked.comments.len()];
    reviewed(&Documents::held(vec![document]), |job| job, Judging::Ask(&mut ask))
}

fn rules_found(review: &Review) -> Vec<(&str, usize, Rule)> {
    let all = review.findings().chain(&review.on_old_comments);
    all.map(|finding| (finding.at.path.as_str(), finding.at.line, finding.rule)).collect()
}

#[test]
fn a_finding_has_its_span_and_a_fix_that_can_be_applied() {
    let review = by_builtin(vec![change("a.js", "", NARRATED)]);
    let [finding] = &review.files[0].findings[..] else { panic!("not one finding") };
    assert_eq!((finding.rule, finding.severity), (Rule::Restatement, Severity::Error));
    assert_eq!(
        (&NARRATED[finding.at.span.clone()], finding.at.line, finding.at.column),
        ("// Loop over the items", 2, 2)
    );
    let fix = finding.fix.as_ref().unwrap();
    let fixed = NARRATED.replace("  // Loop over the items\n", "");
    assert_eq!((fix.safety, splice::apply(NARRATED, &fix.edits)), (Safety::Safe, fixed.clone()));
    assert_eq!(splice::apply(NARRATED, &review.files[0].splices), fixed);
}

#[test]
fn a_comment_that_moved_between_files_is_old() {
    let moved = by_builtin(vec![
        change("a.js", &format!("{NARRATED}g();\nh();\ni();\nj();\n"), "g();\n"),
        change("b.js", "k();\n", NARRATED),
    ]);
    assert_eq!(rules_found(&moved), []);
    assert_eq!(moved.files[1].comments[0].outcome, Outcome::Old);
}

#[test]
fn placeholders_lost_reasons_and_stale_comments_are_findings_like_any_other() {
    let review = by_builtin(vec![
        change("a.js", "a();\nb();\nc();\n", "a(1);\n// ... existing code ...\n"),
        change("b.js", &format!("{REASON}{CODE}"), CODE),
        change(
            "c.js",
            "// The bank allows 3 retries.\nconst RETRIES = 3;\n",
            "// The bank allows 3 retries.\nconst RETRIES = 5;\n",
        ),
    ]);
    let expected = [("a.js", 2, Rule::Placeholder), ("b.js", 1, Rule::LostReason), ("c.js", 1, Rule::Stale)];
    assert_eq!(rules_found(&review), expected);
    assert!(review.splices().iter().all(|splices| splices.is_empty()));
}

#[test]
fn streamed_documents_give_the_findings_of_held_ones() {
    let mut documents: Vec<Document> = (0..30).map(|number| change(&format!("{number}.js"), "", NARRATED)).collect();
    documents.push(change("from.js", &format!("setUp();\n{REASON}{CODE}"), "setUp();\n"));
    documents.push(change("to.js", "tearDown();\n", &format!("tearDown();\n{CODE}")));
    let streamed = Documents::streamed(documents.len(), vec![30, 31], |index| documents[index].clone());
    assert!(streamed.as_slice().is_none());
    let (streamed, held) = (reviewed(&streamed, |job| job, Judging::Builtin), by_builtin(documents.clone()));
    assert_eq!(rules_found(&streamed), rules_found(&held));
    assert_eq!((rules_found(&held).len(), rules_found(&held)[30]), (31, ("to.js", 2, Rule::LostReason)));
}

#[test]
fn removing_a_changed_old_comment_is_a_warning_without_a_fix() {
    let changed =
        change("a.js", "/* Set the limit to five */\nlet a = 5;\n", "/* Set the limit to three */\nlet a = 3;\n");
    let review = by_model(changed, Action::Remove, "");
    let finding = review.findings().next().unwrap();
    assert_eq!((finding.severity, finding.refusal), (Severity::Warn, Some(Refusal::OldComment)));
    assert!(finding.fix.is_none());
}

#[test]
fn a_model_never_rewords_a_comment_that_it_saw_masked() {
    let rewritten = |login: &str| {
        let text = format!("// Note that, as far as we know, the sandbox accepts the test login, {login}.\nlogin();\n");
        !by_model(change("a.js", "", &text), Action::Rewrite, "The sandbox accepts the test login.").files[0]
            .splices
            .is_empty()
    };
    assert!(rewritten("of course"));
    assert!(!rewritten("password = \"plumCanary\""));
}

#[test]
fn a_comment_that_another_file_needs_has_an_unsafe_fix() {
    struct QuotesAll;
    impl Surroundings for QuotesAll {
        fn dependents(&self, _: &[&str], sought: Vec<Sought>) -> Vec<(usize, Caution)> {
            (0..sought.len()).map(|index| (index, Caution::Quoted("b.js".to_owned()))).collect()
        }
    }
    let documents = Documents::held(vec![change("a.js", "", NARRATED)]);
    let review =
        reviewed(&documents, |job| Job { surroundings: &QuotesAll, is_on_disk: true, ..job }, Judging::Builtin);
    let finding = review.findings().next().unwrap();
    assert_eq!((finding.severity, finding.fix.as_ref().unwrap().safety), (Severity::Warn, Safety::Unsafe));
    assert_eq!(review.files[0].splices, []);
}

#[test]
fn a_fix_that_the_driver_cannot_write_does_not_hold_back_the_others() {
    struct KeepsFirstLines;
    impl Driver for KeepsFirstLines {
        fn can_write(&self, splices: &[&[Splice]]) -> Result<(), Refusal> {
            if splices[0].iter().any(|splice| splice.span.start < 30) { Err(Refusal::Inexpressible) } else { Ok(()) }
        }
    }
    let text = format!("{NARRATED}function g(file) {{\n  // Save the file\n  saveFile(file);\n}}\n");
    let documents = Documents::held(vec![change("a.js", "", &text)]);
    let review = reviewed(&documents, |job| Job { driver: &KeepsFirstLines, ..job }, Judging::Builtin);
    assert_eq!(splice::apply(&text, &review.files[0].splices), text.replace("  // Save the file\n", ""));
    assert_eq!(review.files[0].findings[0].refusal, Some(Refusal::Inexpressible));
}

#[test]
fn an_edit_parses_its_old_text_its_new_text_and_the_fixed_text_once_each() {
    let limit = "// The bank allows 3 retries.\nconst RETRIES =";
    let (before, after) = (format!("{limit} 3;\n\n{REASON}{CODE}"), format!("{limit} 5;\n\n{CODE}{NARRATED}"));
    let documents = Documents::held(vec![change("a.js", &before, &after)]);
    let judge = |comment: &&Comment| Some(Standard::new(&RuleTable::default(), None).builtin_verdict(comment));
    let mut ask = |asked: Questions| asked.comments.iter().map(judge).collect();
    let traced = Arc::new(Mutex::new(Vec::new()));
    let lines = Arc::clone(&traced);
    let dispatch = trace::dispatch(true, move |_, line| lines.lock().unwrap().push(line.to_owned()));
    let review = tracing::dispatcher::with_default(&dispatch, || {
        reviewed(&documents, |job| Job { upkeep: Upkeep::AfterFixes, ..job }, Judging::Ask(&mut ask))
    });
    assert_eq!(rules_found(&review).len(), 3);
    let parsed: Vec<String> =
        traced.lock().unwrap().iter().filter(|line| line.starts_with("parsing")).cloned().collect();
    let texts = [after.clone(), before, splice::apply(&after, &review.files[0].splices)];
    assert_eq!(parsed, texts.map(|text| format!("parsing a.js, {} bytes", text.len())));
}
