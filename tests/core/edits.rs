//! An amended call must write what rewriting the written file would give.

use comment_judge::agent::judging::Draft;
use comment_judge::edit::{Edit, Files, Matching, Replacement};
use comment_judge::features::api::{CallersVerdict, TextChange, review_draft};
use comment_judge::hosts;
use similar::{ChangeTag, TextDiff};

use crate::*;

const OPENCODE_1: Matching = hosts::opencode::v1::TOOLS.matching;
const OPENCODE_2: Matching = hosts::opencode::v2::TOOLS.matching;
const CLAUDE: Matching = hosts::claude::TOOLS.matching;
const CODEX: Matching = hosts::codex::TOOLS.matching;

fn files(path: &str, text: &str) -> Files {
    Files::from([(path.to_owned(), Ok(Some(text.to_owned()).filter(|text| !text.is_empty())))])
}

fn patch_between(path: &str, before: &str, after: &str, context: usize) -> Edit {
    let (header, diff) = (if before.is_empty() { "Add" } else { "Update" }, TextDiff::from_lines(before, after));
    let mut text = format!("*** Begin Patch\n*** {header} File: {path}\n");
    for group in diff.grouped_ops(context) {
        text += if before.is_empty() { "" } else { "@@\n" };
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            let sign = [(ChangeTag::Equal, ' '), (ChangeTag::Delete, '-'), (ChangeTag::Insert, '+')]
                .into_iter()
                .find(|(tag, _)| *tag == change.tag());
            text += &format!("{}{}\n", sign.unwrap().1, change.value().trim_end_matches('\n'));
        }
    }
    Edit::Patch { text: text + "*** End Patch" }
}

/// The file that the amended call writes, the file that rewriting gives, and the refusals of the former.
fn both_ways(
    edit: Edit,
    host: Matching,
    path: &str,
    before: &str,
    text: Option<&str>,
) -> Option<(String, String, Vec<Refusal>)> {
    let draft = Draft::replay(edit, host, files(path, before)).ok()?;
    let verdicts = for_all(text);
    let review = review_draft(&draft, &verdicts);
    review.findings().next()?;
    let [change] = &draft.changes[..] else { return None };
    let (before_text, after) = (change.before.clone(), change.after.clone());
    let wanted = TextChange { path: path.to_owned(), before: before_text, after }.apply(&verdicts).text;
    let changes = draft.amended(&review.splices()).unwrap().replay(host, &draft.files).unwrap();
    let written = changes.into_iter().next().map_or(before.to_owned(), |change| change.after);
    Some((written, wanted, review.findings().filter_map(|finding| finding.refusal).collect()))
}

/// A removal, or with `text` a rewrite, for more comments than any case has.
fn for_all(text: Option<&str>) -> Vec<CallersVerdict> {
    let action = if text.is_some() { Action::Rewrite } else { Action::Remove };
    let verdict = |number| CallersVerdict {
        id: format!("c{number}"),
        action,
        rewrite: text.map(str::to_owned),
        only_warns: false,
    };
    (1..100).map(verdict).collect()
}

fn wording() -> impl Strategy<Value = Option<String>> {
    prop_oneof![2 => Just(None), 1 => Just(Some("One line.\nAnd $& another.".to_owned())), 1 => awkward_text().prop_map(Some)]
}

#[test]
fn applying_a_rewritten_patch_equals_rewriting_the_applied_patch() {
    for case in properties::samples()
        .iter()
        .filter(|case| !case.after.contains(['\r', '\u{feff}']) && case.after.ends_with('\n'))
    {
        let lines: Vec<&str> = case.after.split_inclusive('\n').collect();
        let hosts = prop::sample::select(&[OPENCODE_1, OPENCODE_2, CODEX][..]);
        check(
            rounds(24),
            (prop::collection::vec(any::<bool>(), lines.len()), 0..4_usize, hosts, wording()),
            |(old, context, host, text)| {
                let before: String =
                    lines.iter().zip(old).filter(|(_, is_old)| *is_old).map(|(line, _)| *line).collect();
                let patch = patch_between(&case.path, &before, &case.after, context);
                if let Some((written, wanted, refused)) =
                    both_ways(patch.clone(), host, &case.path, &before, text.as_deref())
                {
                    assert!(
                        written == wanted || refused.contains(&Refusal::NothingLeft) && wanted == before,
                        "{}: {patch:?} on {before:?} wrote {written:?}, not {wanted:?}",
                        case.id
                    );
                }
            },
        );
    }
}

#[test]
fn an_amended_replacement_writes_the_rewritten_file() {
    for case in properties::samples().iter().filter(|case| !case.after.contains(['\r', '\u{feff}'])) {
        let cut = || (0..=case.after.len()).prop_map(|at| case.after.floor_char_boundary(at));
        let hosts = prop::sample::select(&[OPENCODE_1, OPENCODE_2, CLAUDE][..]);
        check(rounds(24), (cut(), cut(), hosts, wording()), |(a, b, host, text)| {
            let (start, end) = (a.min(b), a.max(b));
            let before = [&case.after[..start], "OLD", &case.after[end..]].concat();
            let replacements =
                vec![Replacement { old: "OLD".to_owned(), new: case.after[start..end].to_owned(), all: false }];
            if let Some((written, wanted, _)) = both_ways(
                Edit::Replace { path: case.path.clone(), replacements },
                host,
                &case.path,
                &before,
                text.as_deref(),
            ) {
                assert_eq!(written, wanted, "{}: {before:?}", case.id);
            }
        });
    }
}

#[test]
fn any_patch_text_is_refused_or_amended_soundly() {
    const LINES: &[&str] = &[
        "*** Update File: a.js",
        "*** Update File: a.js",
        "*** Add File: b.js",
        "*** Delete File: a.js",
        "*** Move to: c.js",
        "*** End of File",
        "*** End Patch",
        "*** Begin Patch",
        "*** Add File:",
        "@@",
        "@@",
        "@@ a();",
        "@@é",
        " a();",
        " b();",
        "-b();",
        "-a();",
        "+// Call it",
        "+// Call it",
        "+c(); // Call it",
        "+",
        " ",
        "-",
        "",
        "é",
        "+/* Call",
        "+it */",
        "+// Call it\r",
        "  a();",
    ];
    let hosts = prop::sample::select(&[OPENCODE_1, OPENCODE_2, CODEX][..]);
    let before =
        prop::sample::select(&["a();\nb();\n", "a();\r\n\r\nb();\r\n", "\u{feff}a();\n\nb();", "a();\nb();\n\n"][..]);
    check(
        rounds(6000),
        (prop::collection::vec(prop::sample::select(LINES), 0..7), hosts, before, wording()),
        |(lines, host, before, text)| {
            let patch = Edit::Patch {
                text: format!("*** Begin Patch\n*** Update File: a.js\n@@\n{}\n*** End Patch", lines.join("\n")),
            };
            patch.touches(host);
            if let Some((written, wanted, refused)) = both_ways(patch, host, "a.js", before, text.as_deref()) {
                assert!(written == wanted || !refused.is_empty(), "{written:?} is not {wanted:?}");
                assert!(
                    fix::same_code("a.js", &written, &wanted).unwrap()
                        || written.contains("/*") != written.contains("*/")
                );
            }
        },
    );
}

#[test]
fn with_replace_all_a_verdict_needs_every_occurrence_to_pass() {
    let edit = |new: &str| Edit::Replace {
        path: "a.js".to_owned(),
        replacements: vec![Replacement { old: "x()".to_owned(), new: new.to_owned(), all: true }],
    };
    let written = |before| both_ways(edit("y(/* The y */)"), OPENCODE_1, "a.js", before, None).unwrap().0;
    assert_eq!(written("x();\nx();\n"), "y();\ny();\n");
    assert_eq!(written("x();\nf('x()');\n"), "y(/* The y */);\nf('y(/* The y */)');\n");
}

#[test]
fn each_of_several_replacements_keeps_its_own_quote() {
    let replacement = |old: &str, new: &str| Replacement { old: old.to_owned(), new: new.to_owned(), all: false };
    let edit = |replacements| Edit::Replace { path: "a.js".to_owned(), replacements };
    let sent = edit(vec![replacement("b();", "// Call c\n  c();"), replacement("a();", "d(); // Call d")]);
    let draft = Draft::replay(sent, CLAUDE, files("a.js", "  a();\n  b();\n")).unwrap();
    let review = review_draft(&draft, &for_all(None));
    let expected = edit(vec![replacement("b();", "c();"), replacement("a();", "d();")]);
    assert_eq!(draft.amended(&review.splices()), Ok(expected));
}

#[test]
fn a_quote_is_corrected_although_it_starts_or_ends_among_comments_that_went_together() {
    let (docstring, comment) = ("    \"\"\"Get the name.\"\"\"\n", "    # Return the name\n");
    let sent = format!("def get_name(self):\n{docstring}{comment}    return self.name\n");
    let write = Edit::Write { path: "a.py".to_owned(), content: sent.clone() };
    let review = review_draft(&Draft::replay(write, OPENCODE_2, files("a.py", "")).unwrap(), &for_all(None));
    let (revisions, on_disk) = (review.files[0].revisions(&sent), splice::apply(&sent, &review.files[0].splices));
    assert_eq!(on_disk, "def get_name(self):\n    return self.name\n");
    let replace = |old: &str, from: &str, to: &str| Edit::Replace {
        path: "a.py".to_owned(),
        replacements: vec![Replacement { old: old.to_owned(), new: old.replace(from, to), all: false }],
    };
    let last_lines = format!("{comment}    return self.name");
    for (edit, from, to) in [
        (replace(&last_lines, "self.name", "self.title"), "self.name", "self.title"),
        (replace(last_lines.trim_start(), "self.name", "self.title"), "self.name", "self.title"),
        (replace(&format!("def get_name(self):\n{docstring}"), "get_name", "name"), "get_name", "name"),
        (patch_between("a.py", &sent, &sent.replace("self.name", "self.title"), 1), "self.name", "self.title"),
        (patch_between("a.py", &sent, &sent.replace("get_name", "name"), 1), "get_name", "name"),
    ] {
        let requoted = edit
            .requoted(OPENCODE_2, &files("a.py", &on_disk), &|_| revisions.iter().collect())
            .unwrap_or_else(|| panic!("{edit:?}"));
        let changes = requoted.replay(OPENCODE_2, &files("a.py", &on_disk)).unwrap();
        assert_eq!(changes[0].after, on_disk.replace(from, to), "{edit:?}");
    }
}
