//! Each case gives one verdict to every added comment, and states the result.

use serde::Deserialize;

use crate::{Action, added, give_all};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub id: String,
    pub path: String,
    #[serde(default)]
    pub before: String,
    pub after: String,
    verdict: CaseVerdict,
    /// First lines of the added comments that are not protected.
    pub found: Option<Vec<usize>>,
    expect: Option<String>,
    #[serde(default)]
    contains: Vec<String>,
    #[serde(default)]
    lacks: Vec<String>,
    #[serde(default)]
    may_refuse: bool,
}

#[derive(Deserialize)]
struct CaseVerdict {
    action: Action,
    rewrite: Option<String>,
}

pub fn all() -> Vec<Case> {
    [include_str!("cases/rewrite.jsonl"), include_str!("cases/edges.jsonl")]
        .concat()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn fault(case: &Case) -> Option<String> {
    let (source, comments) = added(&case.path, &case.before, &case.after);
    let lines: Vec<usize> =
        comments.iter().filter(|comment| comment.protection.is_none()).map(|comment| comment.line).collect();
    if case.found.as_ref().is_some_and(|found| *found != lines) {
        let all: Vec<_> = comments.iter().map(|comment| (comment.line, comment.protection)).collect();
        return Some(format!("{}: found {all:?}", case.id));
    }
    let outcome = give_all(&source, &comments, case.verdict.action, case.verdict.rewrite.as_deref());
    let text = outcome.text;
    let right = case.may_refuse && text == case.after
        || case.expect.as_ref().is_none_or(|expect| *expect == text)
            && case.contains.iter().all(|part| text.contains(part))
            && !case.lacks.iter().any(|part| text.contains(part));
    (!right).then(|| format!("{}: got {text:?}, refused {:?}", case.id, outcome.refused))
}

#[test]
fn every_case_gives_its_result() {
    let faults: Vec<String> = all().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
