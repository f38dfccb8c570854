use super::*;
use crate::analysis::syntax::{Policy, Source, all_comments};

fn judge(comment: &Comment) -> Verdict {
    super::judge(comment, &Standard::default())
}

fn first_comment(path: &str, code: &str) -> Comment {
    all_comments(&Source::parse(path, code.to_owned(), &Policy::default()).unwrap()).remove(0)
}

fn action(path: &str, code: &str) -> Action {
    judge(&first_comment(path, code)).action
}

#[test]
fn a_changed_comment_is_only_faulted_for_a_new_story() {
    let changed = |now: &str, earlier: &str| {
        let comment = first_comment("a.js", &format!("// {now}\ncounter++;\n"));
        judge(&Comment { earlier: Some(earlier.to_owned()), ..comment }).action
    };
    assert_eq!(changed("Increment the counter", "Increment the total"), Action::Keep);
    assert_eq!(changed("Increment the counter, as requested", "Increment the counter"), Action::Rewrite);
    assert_eq!(changed("We used to count by three", "We used to count by two"), Action::Keep);
}

#[test]
fn go_docs_stay_on_exported_names_only() {
    assert_eq!(action("a.go", "package a\n\n// Close closes the file.\nfunc (f *File) Close() {}\n"), Action::Keep);
    assert_eq!(action("a.go", "package a\n\n// closeFile closes the file.\nfunc closeFile() {}\n"), Action::Remove);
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
        assert_eq!(judge(&comment).action, Action::Keep, "{}", comment.text);
    }
}

#[test]
fn any_text_gets_a_verdict() {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let text = "([ -~—é…←²]|Step 1|AB-1|'s |added |the |was | = |@param ){0,12}";
    let judged = TestRunner::new(config).run(&(text, text), |(body, subject)| {
        for code in ["// a\nb();\n", "/** a */\nb();\n"] {
            let mut comment = first_comment("a.js", code);
            (comment.body, comment.context.subject) = (body.clone(), subject.clone());
            assert_eq!(judge(&comment).rewrite, None);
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
