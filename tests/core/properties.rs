//! What must hold for any verdict, in every language.

use comment_judge::models::json_in;
use comment_judge::models::reply;
use comment_judge::syntax::languages::ALL;
use comment_judge::text::secrets;

use crate::*;

/// Every case that has a comment open to verdicts.
pub fn samples() -> Vec<cases::Case> {
    cases::all()
        .into_iter()
        .filter(|case| case.before.is_empty() && case.found.as_ref().is_some_and(|found| !found.is_empty()))
        .collect()
}

/// From a parse of its own, without the proof's comparison: the bytes outside comments, and the leaves that hold code.
fn code_of(path: &str, text: &str) -> (String, Vec<String>, Vec<String>) {
    let source = Source::parse(path, text.to_owned(), &Policy::default()).unwrap();
    let mut leaves = Vec::new();
    let mut pending: Vec<_> = source.layers().iter().map(|layer| layer.tree.root_node()).collect();
    while let Some(node) = pending.pop() {
        let is_prose_or_a_layer = ["text", "CharData", "frontmatter_js"].iter().any(|kind| node.kind().contains(kind));
        if node.child_count() == 0 && !is_prose_or_a_layer && !source.code_in(node.byte_range()).trim().is_empty() {
            leaves.push(format!("{} {}", node.kind(), text[node.byte_range()].trim()));
        }
        pending.extend(node.children(&mut node.walk()));
    }
    let protected =
        source.tokens.iter().filter(|token| token.protection.is_some()).map(|token| token.text(text).to_owned());
    (source.code_in(0..text.len()).split_whitespace().collect(), leaves, protected.collect())
}

#[test]
fn the_samples_cover_every_language() {
    let covered: Vec<_> = samples().iter().map(|case| added(&case.path, "", &case.after).0.language).collect();
    let missing: Vec<_> = ALL.iter().filter(|language| !covered.contains(language)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn no_verdict_text_changes_a_code_token() {
    for case in samples() {
        let (source, comments) = added(&case.path, "", &case.after);
        let code = code_of(&case.path, &case.after);
        check(
            rounds(40),
            prop::collection::vec(prop::option::weighted(0.8, awkward_text()), comments.len()),
            |texts| {
                let text = give(&source, &comments, texts.iter().map(Option::as_deref)).text;
                assert_eq!(code_of(&case.path, &text), code, "{}: {text:?}", case.id);
            },
        );
    }
}

#[test]
fn plain_wording_is_written_whole_in_every_language_and_with_either_line_end() {
    let wording =
        "The server caps this at three tries for each of the clients that share one address, whatever they send.";
    for case in samples().iter().filter(|case| case.id.contains("-plain-")) {
        for line_end in ["\n", "\r\n"] {
            let (source, comments) = added(&case.path, "", &case.after.replace('\n', line_end));
            let outcome = give_all(&source, &comments, Action::Rewrite, Some(wording));
            let rewritten = added(&case.path, "", &outcome.text).1;
            let whole = rewritten.iter().filter(|comment| comment.body.replace('\n', " ").contains(wording)).count();
            assert_eq!(
                whole,
                case.found.as_ref().unwrap().len(),
                "{}: {:?} {:?}",
                case.id,
                outcome.text,
                outcome.refused
            );
            assert_eq!(outcome.text.matches('\n').count(), outcome.text.matches(line_end).count(), "{}", case.id);
        }
    }
}

#[test]
fn crlf_gives_the_same_removals_as_lf() {
    for case in samples().iter().filter(|case| !case.after.contains('\r')) {
        let removed = |text: &str| {
            let (source, comments) = added(&case.path, "", text);
            give_all(&source, &comments, Action::Remove, None).text
        };
        assert_eq!(
            removed(&case.after.replace('\n', "\r\n")),
            removed(&case.after).replace('\n', "\r\n"),
            "{}",
            case.id
        );
    }
}

#[test]
fn damaged_files_lose_no_code() {
    for case in samples() {
        check(rounds(15), (any::<prop::sample::Index>(), 0..6_usize, awkward_text()), |(at, cut, noise)| {
            let start = case.after.floor_char_boundary(at.index(case.after.len()));
            let damaged = [
                &case.after[..start],
                &noise.replace('\0', ""),
                &case.after[case.after.ceil_char_boundary(start + cut)..],
            ]
            .concat();
            if Source::parse(&case.path, damaged.clone(), &Policy::default()).is_err() {
                return;
            }
            syntax::added_comments(&Document::new(&case.path, case.after.clone(), damaged.clone(), Scope::NewComments))
                .unwrap();
            let (source, comments) = added(&case.path, "", &damaged);
            let outcome = give_all(&source, &comments, Action::Remove, None);
            assert_eq!(outcome.revisions.is_empty(), outcome.text == damaged);
            assert_eq!(
                code_of(&case.path, &outcome.text).0,
                code_of(&case.path, &damaged).0,
                "{}: {damaged:?}",
                case.id
            );
        });
    }
}

#[test]
fn deep_nesting_is_skipped_or_parsed_in_every_grammar() {
    let indented: String = (0..1000).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    let nested = ["(", "[", "{", "<a>", "- ", "> ", "\"${", "`${", "<<A ", "if a; then ", "f\"{", "/* ", "\"#{"]
        .map(|opener| format!("{opener}\n").repeat(1100));
    let on_one_line = ["- ", "? ", "> ", "<abc-def>", "<<ABCDEFGH "].map(|opener| opener.repeat(1500));
    for language in ALL {
        for text in nested.iter().chain(&on_one_line).chain([&indented]) {
            match Source::parse_as(language, "a", text.clone(), &Policy::default()) {
                Ok(source) => assert_eq!(source.text, *text),
                Err(skip) => {
                    assert!(matches!(skip, syntax::Skip::TooDeep | syntax::Skip::TooSlow), "{language:?}: {skip}")
                }
            }
        }
    }
}

#[test]
fn a_damaged_reply_never_gives_a_verdict_that_it_does_not_hold() {
    let reply = r#"```json
{"verdicts":[{"id":"c1","action":"keep","reason":"é } \" ]"},{"id":"c2","action":"remove","reason":"{"}]}
```"#;
    check(rounds(3000), (0..=reply.len(), 0..=reply.len(), prop::option::of(awkward_text())), |(a, b, noise)| {
        let (start, end) = (reply.floor_char_boundary(a), reply.ceil_char_boundary(a.max(b).min(a + 12)));
        let damaged =
            noise.map_or(reply[..start].to_owned(), |noise| [&reply[..start], &noise, &reply[end..]].concat());
        let verdicts = json_in(&damaged).and_then(|answer| reply::opinions::<Action>(&answer, 3)).unwrap_or_default();
        for (verdict, right) in verdicts.iter().zip([Some(Action::Keep), Some(Action::Remove), None]) {
            assert!(verdict.as_ref().is_none_or(|verdict| Some(verdict.action) == right), "{damaged}");
        }
    });
}

#[test]
fn masking_takes_any_text() {
    let piece = prop_oneof![
        awkward_text(),
        prop::sample::select(
            &["token", "=", ":", "://", "@", "-----BEGIN ", "PRIVATE KEY-----", "-----END", "Bearer"][..]
        )
        .prop_map(str::to_owned)
    ];
    check(rounds(2000), prop::collection::vec(piece, 0..8), |pieces| {
        let (text, masked) = (pieces.concat(), secrets::mask(&pieces.concat()));
        assert!(masked == text || masked.contains(secrets::MASK));
    });
}
