use super::Severity::Error;

use super::rot::prose::{self};
use super::{Briefing, Check, Definition, Fault, Remedy, Rule};
use crate::syntax::{Comment, Source};
use crate::text::words::is_among;

pub const RULE: Definition = Definition {
    summary: "A \"temporary\" that nothing ends, or a \"legacy\" that says no more",
    severities: [Error, Error, Error],
    check: Check::AnyComment(check),
    help: "say what ends it or who still needs it, or remove the code",
    briefing: Briefing::Nothing,
    why: "Nobody can tell when the code may go, so it stays for ever.",
    found: "\
+// Temporary workaround
+await sleep(100);",
    better: "\
// The printer needs a pause until its firmware reaches version 3.
await sleep(100);",
};

const MAX_WORDS: usize = 12;
const MAKESHIFT: &str = "fix hack workaround solution measure patch kludge shim stopgap hotfix bandaid";
const EMPTY_WORDS: &str = "a an the this it is s just only for now todo fixme xxx note do not don t touch remove delete \
    clean up cleanup later eventually soon someday be will should code logic stuff thing path support behavior \
    behaviour handling function method implementation version here keep kept leave left as old quick and me we \
    need needed reasons disable disabled change very endpoint api fallback compat compatibility";
const CONDITIONS: &str =
    "until till when once after before while because since unless if pending so http https issue see";

fn check(_: &Source, comment: &Comment) -> Option<Fault> {
    if !comment.is_prose() {
        return None;
    }
    let words: Vec<&str> = prose::words(&comment.body).take(MAX_WORDS + 1).collect();
    let at = words.iter().position(|word| is_among(word, "temporary temporarily temp legacy"))?;
    let word = words.get(at)?.to_lowercase();
    let is_empty = |other: &&str| is_among(other, EMPTY_WORDS) || is_among(other, MAKESHIFT);
    let says_nothing_else = words.iter().all(|other| other.eq_ignore_ascii_case(&word) || is_empty(other));
    let has_end = words.iter().any(|word| is_among(word, CONDITIONS) || word.contains(|c: char| c.is_ascii_digit()));
    let is_makeshift = word != "legacy" && words.get(at + 1).is_some_and(|next| is_among(next, MAKESHIFT));
    let is_label = word == "temporary" && comment.body.to_lowercase().starts_with("temporary:");
    let names_the_code = word != "legacy"
        && !is_makeshift
        && prose::words(&comment.context.subject).any(|name| is_among(name, "temp tmp"));
    let is_bare = says_nothing_else && !names_the_code || (is_makeshift || is_label) && !has_end;
    let lack = if word == "legacy" { "who still needs it or what replaces it" } else { "why, or what ends it" };
    (is_bare && words.len() <= MAX_WORDS)
        .then(|| Fault::new(Rule::Vague, Remedy::Investigate, comment, format!("it says \"{word}\" but not {lack}")))
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::syntax::{Policy, Source, all_comments};

    #[test]
    fn only_a_marker_without_an_end_is_bare() {
        for (comment, expected) in [
            ("temporary", 1),
            ("Legacy code, do not touch.", 1),
            ("TODO: temporary workaround for the login bug", 1),
            ("Temporary workaround until the vendor ships v3.", 0),
            ("Temporary files live beside the target.", 0),
            ("Legacy clients send the date as a string.", 0),
        ] {
            let source = Source::parse("a.js", format!("// {comment}\nrun();\n"), &Policy::default()).unwrap();
            assert_eq!(
                all_comments(&source).iter().filter_map(|found| check(&source, found)).count(),
                expected,
                "{comment}"
            );
        }
    }
}
