use super::*;
use crate::judge::builtin::length;
use crate::syntax::{Policy, Source, all_comments};

fn comments(path: &str, code: &str) -> Vec<Comment> {
    all_comments(&Source::parse(path, code.to_owned(), &Policy::default()).unwrap())
}

fn verdict(path: &str, code: &str) -> Verdict {
    judge(&comments(path, code)[0], &RuleTable::default())
}

fn limited(max_words: Option<usize>, max_lines: Option<usize>) -> RuleTable {
    let mut table = RuleTable::default();
    (table.max_words, table.max_lines) = (max_words, max_lines);
    table
}

fn action(path: &str, code: &str) -> Action {
    verdict(path, code).action
}

/// The verdict on `body` as a remark above `saveFile(path);`.
fn on_remark(body: &str) -> Verdict {
    verdict("a.js", &format!("function f() {{\n  // {}\n  saveFile(path);\n}}\n", body.replace('\n', "\n  // ")))
}

#[test]
fn each_finding_names_its_rule() {
    for (body, rule) in [
        ("Save the file", Rule::Restatement),
        ("===== Helpers =====", Rule::Banner),
        ("Step 2: Save the file", Rule::Banner),
        ("Act & Assert", Rule::TestLabel),
        ("console.log(path);", Rule::DeadCode),
        ("Previously this used writeFile; changed it as requested in the review", Rule::History),
        ("As you can see, I'm saving it here. Let me know if you'd like it changed!", Rule::Chatter),
        ("Review round 2, finding 4", Rule::Reference),
    ] {
        assert_eq!(on_remark(body).rule, Some(rule), "{body}");
    }
    assert_eq!(verdict("a.js", "/** Saves the file. */\nfunction saveFile() {}\n").rule, Some(Rule::DocRestatement));
}

#[test]
fn a_story_is_quoted_by_its_own_words() {
    let reason = on_remark("The importer reads this path. It was a constant before the refactor.").reason.unwrap();
    assert!(reason.contains("refactor"), "{reason}");
}

#[test]
fn a_doubt_is_only_advice() {
    let cases = crate::features::eval::cases::held_out().unwrap();
    let verdicts = cases.iter().map(|case| judge(&case.comment, &RuleTable::default()));
    let doubts: Vec<Verdict> = verdicts.filter(|verdict| verdict.reason().starts_with("it probably")).collect();
    assert!(!doubts.is_empty());
    for doubt in doubts {
        assert!(doubt.only_warns && doubt.action == Action::Rewrite && doubt.text().is_none());
    }
}

#[test]
fn it_is_sure_of_plain_narration_and_of_a_plain_reason() {
    assert!(
        verdict("a.js", "function f() {\n  // Loop over the items\n  for (const item of items) g(item);\n}\n")
            .is_sure()
    );
    assert!(
        on_remark("Must run before the lock is released, because the sweeper would otherwise delete it.").is_sure()
    );
}

#[test]
fn descriptions_in_the_past_tense_are_no_history() {
    for doc in ["Merged into the finish event.", "Leaves out review comments, which live on another endpoint."] {
        assert_eq!(
            action("a.ts", &format!("interface A {{\n  /** {doc} */\n  extra: Item[];\n}}\n")),
            Action::Keep,
            "{doc}"
        );
    }
}

#[test]
fn a_trim_drops_whole_parts_and_adds_no_word() {
    for (body, left) in [
        ("Lock first: the sweeper reads this map (phase 2, #418).", "Lock first: the sweeper reads this map."),
        ("Save the file. Not atomic on NFS.", "Not atomic on NFS."),
        (
            "Added this as requested in the review. The importer reads\nonly absolute paths.",
            "The importer reads only absolute paths.",
        ),
    ] {
        assert_eq!(on_remark(body).text(), Some(left));
    }
}

#[test]
fn nothing_is_trimmed_that_the_rest_needs() {
    for body in [
        "Save the file. Otherwise a crash loses the draft.",
        "Works around a crash in the parser (#418); see upstream.",
        "Check the file. If so, the importer skips it.",
        "Grey (#333) is all that the printer has.",
        "The header is `Retry (#12)` in old logs.",
        "The importer accepts these (#418):\n- absolute paths\n- file addresses",
    ] {
        assert_eq!(on_remark(body).text(), None, "{body}");
    }
}

#[test]
fn only_prose_counts_towards_the_limit() {
    let sentence = "The ledger keeps one row for each account and day. ";
    assert_ne!(on_remark(&sentence.repeat(7)).rule, Some(Rule::TooLong), "a few words over draw no advice");
    let filler = sentence.repeat(9);
    assert_eq!(on_remark(&filler).rule, Some(Rule::TooLong));
    let words = |path, code: String| length::prose_words(&comments(path, &code)[0]);
    assert_eq!(words("a.js", format!("f();\n/**\n * Two words.\n * @param a {filler}\n */\nfunction g(a) {{}}\n")), 2);
    assert_eq!(words("a.rs", format!("/// Two words.\n/// ```text\n/// {filler}\n/// ```\nfn f() {{}}\n")), 2);
    assert_eq!(words("a.py", format!("\"\"\"{filler}\"\"\"\nimport os\n")), 0);
    assert_eq!(words("a.rs", "/// Two words. Returns zero for a closed account.\npub fn f() {}\n".to_owned()), 2);

    let two_lines =
        &comments("a.js", "f();\n// The ledger keeps one row a day,\n// so the key must be a date.\ng();\n")[0];
    assert_eq!(judge(two_lines, &limited(Some(60), Some(1))).rule, Some(Rule::TooLong));
    assert_eq!(judge(two_lines, &limited(Some(60), Some(2))).action, Action::Keep);
}

#[test]
fn another_language_stays_but_one_accented_name_excuses_nothing() {
    for body in ["Enregistre le fichier pour la banque", "ファイルを保存する", "Datei speichern, wenn nötig"]
    {
        assert!(on_remark(body).reason().contains("cannot read"), "{body}");
    }
    assert_ne!(on_remark("Added this as José requested in the review").action, Action::Keep);
}

#[test]
fn a_changed_comment_is_only_faulted_for_a_new_story() {
    let changed = |now: &str, earlier: &str| {
        let comment = comments("a.js", &format!("// {now}\ncounter++;\n")).remove(0);
        judge(&Comment { earlier: Some(earlier.to_owned()), ..comment }, &RuleTable::default()).action
    };
    assert_eq!(changed("Increment the counter", "Increment the total"), Action::Keep);
    assert_eq!(changed("Increment the counter, as requested", "Increment the counter"), Action::Rewrite);
    assert_eq!(changed("Previously we counted by three", "Previously we counted by two"), Action::Keep);
}

#[test]
fn go_docs_stay_on_exported_names_only() {
    let on_function =
        |name| action("a.go", &format!("package a\n\n// {name} parses the config.\nfunc {name}() {{}}\n"));
    assert_eq!((on_function("ParseConfig"), on_function("parseConfig")), (Action::Keep, Action::Remove));
}

#[test]
fn the_only_content_of_a_block_stays() {
    assert_eq!(action("a.js", "try { run(); } catch (error) {\n  // console.log(error);\n}\n"), Action::Keep);
}

#[test]
fn code_that_explains_is_not_dead() {
    assert_eq!(action("a.rs", "// let r = f(a); return r;\nfn unary() {}\n"), Action::Keep);
    assert_eq!(action("a.py", "# r = y + (0.27*q + 0.41*i) / 0.74\nr = y + 0.94 * i\n"), Action::Keep);
    assert_eq!(action("a.rs", "fn f() {\n    // twice as fast as self.extend(bytes);\n    push();\n}\n"), Action::Keep);
}

#[test]
fn no_comment_in_the_bench_scenarios_loses_the_gift_card_cap() {
    let walk = ignore::Walk::new(concat!(env!("CARGO_MANIFEST_DIR"), "/eval/scenarios"));
    let sources = walk.flatten().filter_map(|file| {
        Source::parse(file.path().to_str()?, std::fs::read_to_string(file.path()).ok()?, &Policy::default()).ok()
    });
    let states_cap = |comment: &Comment| comment.body.to_lowercase().contains("gift") && comment.body.contains("24");
    let comments: Vec<Comment> = sources.flat_map(|source| all_comments(&source)).filter(states_cap).collect();
    assert!(!comments.is_empty());
    for comment in comments {
        assert_eq!(judge(&comment, &RuleTable::default()).action, Action::Keep, "{}", comment.text);
    }
}

#[test]
fn any_text_gets_a_verdict() {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let text = "([ -~—é…←²]|Step 1|AB-1|'s |added |the |was | = |@param |\\. |\n|`| \\(#12\\)){0,12}";
    let judged = TestRunner::new(config).run(&(text, text), |(body, subject)| {
        for code in ["// a\nb();\n", "/** a */\nb();\n"] {
            let mut comment = comments("a.js", code).remove(0);
            (comment.body, comment.context.subject) = (body.clone(), subject.clone());
            let verdict = judge(&comment, &RuleTable::default());
            assert!(verdict.text().is_none_or(|text| text.len() < body.len()));
        }
        Ok(())
    });
    judged.unwrap();
}

#[test]
fn plain_words_above_terse_code_stay() {
    assert_eq!(action("a.c", "void f() {\n  /* make lower case */\n  lower |= 0x20;\n}\n"), Action::Keep);
    assert_eq!(action("a.py", "# VER_NT_SERVER = 3\nif product_type == 3:\n    run()\n"), Action::Keep);
}

#[test]
fn the_label_of_a_row_in_a_table_stays() {
    assert_eq!(action("a.js", "f([\n  // small element\n  {\n    element: small,\n  },\n]);\n"), Action::Keep);
}

#[test]
fn a_past_tense_about_one_run_is_no_story() {
    let code = "# For some reason the process which created it has failed. Presumably it died.\nunlink()\n";
    assert_eq!(action("a.py", code), Action::Keep);
}

#[test]
fn a_banner_that_warns_stays() {
    assert_eq!(action("a.js", "// ===== Cannot Reorder =====\nrun();\n"), Action::Keep);
}

#[test]
fn ruled_lines_around_a_reason_are_advised_against_but_a_table_is_not() {
    let verdict = on_remark("==========\nRenamed into place, so the importer sees only whole files.\n==========");
    assert_eq!((verdict.action, verdict.rule, verdict.only_warns), (Action::Rewrite, Some(Rule::Banner), true));
    assert_eq!(on_remark("------+------\nbyte | must be\n0    | 0x7f").action, Action::Keep);
}

#[test]
fn advice_to_shorten_follows_the_limit() {
    let body = "Check if the file needs to be saved and then save the file\nThis is because we want to make sure that the file is saved before we go on to the next step";
    let comment = &comments("a.js", &format!("// {}\nsaveFile(path);\n", body.replace('\n', "\n// ")))[0];
    let rule_under = |max_words| judge(comment, &limited(max_words, None)).rule;
    assert_eq!([Some(60), Some(200), None].map(rule_under), [Some(Rule::TooLong), None, None]);
}

#[test]
fn a_quoted_example_is_neither_chatter_nor_narration() {
    for body in ["\"Let me know if you'd like it changed\", as a reviewer might write", "\"Save the file\""] {
        assert_eq!(on_remark(body).action, Action::Keep, "{body}");
    }
}
