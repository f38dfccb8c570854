//! Finds tickets, plan labels and line citations in a comment.

use super::convention;
use crate::syntax::Language;

/// These count with a number after them anywhere.
const WORK_ITEMS: &[&str] = &["pr", "issue", "issues", "ticket", "epic"];
/// A program has phases and tasks too, so these count only in a label that holds nothing else.
const PLAN_STEPS: &[&str] = &["phase", "task", "wave", "round", "item", "story", "milestone", "sprint", "finding"];
const LABEL_WORDS: &[&str] = &[
    "review",
    "plan",
    "gh",
    "github",
    "jira",
    "fix",
    "fixes",
    "closes",
    "regression",
    "follow-up",
    "feedback",
    "per",
    "from",
    "in",
    "of",
    "for",
    "and",
    "the",
    "added",
    "code",
];
/// With one of these, a ticket is the source of a constraint.
const SOURCE_WORDS: &[&str] = &["see", "upstream", "workaround", "until", "tracked", "tracking", "once", "cf"];
const STANDARDS: &[&str] = &[
    "RFC", "ISO", "UTF", "UCS", "SHA", "AES", "RSA", "CRC", "CVE", "CWE", "PEP", "ECMA", "IEEE", "FIPS", "BIP", "EIP",
    "ERC", "TLS", "HTTP", "GPT", "JSR", "JEP", "JDK", "ADR", "SEP", "KIP", "UTC", "GMT", "BCP", "BSD", "GPL", "PKCS",
    "EPSG", "WGS", "RUSTSEC", "MAX", "LEN", "COVID", "RS", "CP", "SE", "FNV", "BERT", "GLM", "IEC", "EN", "SP",
];

fn words(text: &str) -> Vec<&str> {
    let pieces = text.split(|c: char| c.is_whitespace() || "()[],;:".contains(c));
    pieces.map(|word| word.trim_end_matches('.')).filter(|word| word.contains(char::is_alphanumeric)).collect()
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn holds_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `#418`, `GH#418` or `SHOP-142`. Not a colour, `SHA-256` or another project's `owner/name#418`.
fn is_ticket(word: &str) -> bool {
    if let Some((tracker, number)) = word.split_once('#') {
        let is_grey = number.len() == 3 && number.bytes().all(|digit| digit == number.as_bytes()[0]);
        let is_number = is_digits(number) && (2..=5).contains(&number.len()) && !number.starts_with('0') && !is_grey;
        return is_number && matches!(tracker, "" | "GH" | "gh" | "PR");
    }
    let Some((project, number)) = word.split_once('-') else { return false };
    let is_project = project.len() > 1 && project.bytes().all(|byte| byte.is_ascii_uppercase());
    is_project && is_digits(number) && number.len() > 1 && !STANDARDS.contains(&project)
}

fn is_numbered(pair: &[&str], kinds: &[&str]) -> bool {
    let number = pair[1].trim_start_matches('#');
    is_among(pair[0], kinds) && number.starts_with(|c: char| c.is_ascii_digit()) && number.len() <= 6
}

/// All of `text` is a reference, as in "phase 2, #418" or "Fixes issue 12."
pub fn is_label(text: &str) -> bool {
    if !holds_digit(text) {
        return false;
    }
    let words = words(text);
    let mut rest = &words[..];
    let mut refers = false;
    while let [word, after @ ..] = rest {
        if !after.is_empty() && (is_numbered(rest, WORK_ITEMS) || is_numbered(rest, PLAN_STEPS)) {
            refers = true;
            rest = &after[1..];
        } else if is_ticket(word) || is_among(word, LABEL_WORDS) || is_among(word, WORK_ITEMS) {
            refers |= is_ticket(word);
            rest = after;
        } else {
            return false;
        }
    }
    refers
}

pub fn cites_source(body: &str) -> bool {
    convention::holds_link(body) || words(body).iter().any(|word| is_among(word, SOURCE_WORDS))
}

/// All of `text` is a reference, and names a step of a plan or review, which no tracker will explain.
pub fn is_plan_label(text: &str) -> bool {
    is_label(text) && words(text).windows(2).any(|pair| is_numbered(pair, PLAN_STEPS))
}

/// What stands in quotes is an example.
fn unquoted(body: &str, quotes: &[char]) -> String {
    body.split(quotes).step_by(2).collect()
}

/// The first ticket that is not cited as a source.
pub fn find_ticket(body: &str) -> Option<String> {
    if !holds_digit(body) || cites_source(body) {
        return None;
    }
    let body = unquoted(body, &['"', '`']);
    let words = words(&body);
    let ticket = words.iter().find(|word| is_ticket(word)).map(|ticket| (*ticket).to_owned());
    ticket.or_else(|| words.windows(2).find(|pair| is_numbered(pair, WORK_ITEMS)).map(|pair| pair.join(" ")))
}

/// A plan's label that opens the comment or stands in brackets.
pub fn find_plan_label(body: &str) -> Option<String> {
    if !holds_digit(body) || cites_source(body) {
        return None;
    }
    let body = unquoted(body, &['"', '`']);
    let opener = body.split([':', '—']).next();
    let asides = body.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    opener.into_iter().chain(asides).find(|text| is_plan_label(text)).map(|label| label.trim().to_owned())
}

/// The first `file:line`. With a column too, it is a tool's output and not a citation.
pub fn find_line_citation(body: &str) -> Option<String> {
    if !holds_digit(body) || !body.contains(':') {
        return None;
    }
    let is_citation = |word: &&str| {
        word.split_once(':').is_some_and(|(path, lines)| {
            lines.split(['-', '–']).all(is_digits) && path.contains('.') && Language::detect(path, "").is_some()
        })
    };
    let body = unquoted(body, &['"']);
    let before_examples = body.split("e.g.").next()?;
    let pieces = before_examples.split(|c: char| c.is_whitespace() || "()[],;`".contains(c));
    pieces.map(|word| word.trim_end_matches(['.', ':'])).find(is_citation).map(str::to_owned)
}
