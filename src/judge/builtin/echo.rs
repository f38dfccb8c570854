//! Weighs a comment's words against its code.

use super::code::Code;
use super::prose::{Word, name_parts};
use super::table::{Keys, Table};

static FILLER: Table<512> = Table::of(include_str!("lists/filler.txt"), Keys::Words);
static GENERIC: Table<512> = Table::of(include_str!("lists/generic.txt"), Keys::Stems);
static VERBS: Table<1024> = Table::of(include_str!("lists/verbs.txt"), Keys::Stems);
static REASONS: Table<512> = Table::of(include_str!("lists/reasons.txt"), Keys::Words);
static QUALIFIERS: Table<1024> = Table::of(include_str!("lists/qualifiers.txt"), Keys::Words);

/// What a comment is read against.
pub struct Scene<'a> {
    pub subject: Code<'a>,
    /// Names from around the subject. They are no news, but repeating them does not restate it.
    pub around: Code<'a>,
}

#[derive(Default)]
pub struct Weight<'a> {
    /// A word that marks a reason, rule or fact.
    pub signal: Option<&'a str>,
    pub echoed: usize,
    /// Stock words of programming that the code lacks.
    pub generic: usize,
    pub novel: Vec<&'a str>,
    /// A novel word stands outside the verb's object, where it tells how, when or why.
    pub qualified: bool,
    /// Opens with a verb of the kind that tells what code does.
    pub narrates: bool,
    pub clauses: usize,
}

pub fn marks_reason(word: &Word) -> bool {
    REASONS.has(word.lower)
}

pub fn weigh<'a>(words: &[Word<'a>], scene: &Scene) -> Weight<'a> {
    let words = &words[words.iter().take_while(|word| is_lead_in(word.lower)).count()..];
    let narrates = words.first().is_some_and(|word| is_bare_verb(word.lower) || word.lower == "if");
    let mut weight = Weight { narrates, ..Weight::default() };
    let (mut in_condition, mut past_object) = (false, false);
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or("", |next| next.lower);
        match word.lower {
            "." | ":" => {
                weight.clauses += 1;
                (in_condition, past_object) = (false, true);
                continue;
            }
            "," => past_object = true,
            "if" | "whether" | "when" | "while" | "that" | "who" | "where" | "check" | "checks" | "verify"
            | "ensure" | "sure" | "assert" | "expect" | "confirm" => {
                in_condition = true;
                past_object |= at > 0 && matches!(word.lower, "if" | "when" | "while");
            }
            "for" | "to" | "in" | "on" | "as" | "by" | "with" | "at" | "from" | "via" | "using" => {
                past_object |= at > 1
            }
            _ => {}
        }
        if is_signal(word, next, in_condition, scene) {
            weight.signal.get_or_insert(word.written);
        }
        if FILLER.has(word.lower) {
            continue;
        }
        let name = word.written.strip_suffix("'s").unwrap_or(word.written);
        for part in name_parts(name) {
            let is_whole = part.len() == name.len();
            let (written, part) = (&name[part.clone()], &word.lower[part]);
            let is_verb = at == 0 || matches!(words[at - 1].lower, "and" | "then" | "to" | "," | "or" | "we");
            if scene.subject.says(part) {
                weight.echoed += 1;
            } else if is_whole && (GENERIC.has(part) || is_verb && is_stock_verb(part)) {
                weight.generic += 1;
            } else if !scene.around.spells(part) {
                let is_name =
                    !is_whole || word.quoted || word.is_number() || at > 0 && written.starts_with(char::is_uppercase);
                weight.qualified |= past_object || is_name || at == 0 || part.ends_with("ly") || part.ends_with("ed");
                weight.novel.push(word.written);
            }
        }
    }
    weight
}

fn is_lead_in(word: &str) -> bool {
    matches!(
        word,
        "now"
            | "then"
            | "next"
            | "first"
            | "finally"
            | "lastly"
            | "here"
            | "we"
            | "let's"
            | "we'll"
            | "simply"
            | "just"
            | "also"
            | "and"
            | ","
    )
}

fn is_bare_verb(word: &str) -> bool {
    VERBS.has(word) && !word.ends_with("ed") && (!word.ends_with('s') || word.ends_with("ss"))
}

/// The list's first lines hold verbs so vague that any code may be said to do them.
fn is_stock_verb(word: &str) -> bool {
    VERBS.lines(word).any(|line| line.starts_with("* "))
}

fn is_signal(word: &Word, next: &str, in_condition: bool, scene: &Scene) -> bool {
    let code = &scene.subject;
    match word.lower {
        "is" | "are" | "has" | "have" | "was" | "were" | "it's" | "does" => {
            !in_condition && !code.spells("expect") && !code.spells("assert")
        }
        "not" | "no" | "doesn't" | "isn't" | "aren't" | "don't" => {
            !(in_condition && code.says("not") || code.spells(word.lower))
        }
        "should" => !code.says("should"),
        "to" => is_bare_verb(next) && !code.says(next) && !GENERIC.has(next) && !is_stock_verb(next),
        lower => REASONS.has(lower) || QUALIFIERS.has(lower) && !code.says(lower),
    }
}
