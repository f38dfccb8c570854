//! Weighs a comment's words against its code.

use super::code::Code;
use super::prose::{STOP, Word};
use super::table::{Keys, Table};
use crate::analysis::text::names::name_parts;

static FILLER: Table<512> = Table::new(include_str!("lists/filler.txt"), Keys::Words);
static GENERIC: Table<512> = Table::new(include_str!("lists/generic.txt"), Keys::Stems);
static VERBS: Table<1024> = Table::new(include_str!("lists/verbs.txt"), Keys::Stems);
static LEAD_INS: Table<32> = Table::new(
    "now then next first finally lastly here we let's we'll simply just also otherwise and ,\n",
    Keys::Words,
);
static STATING_VERBS: Table<256> = Table::new(include_str!("lists/stating.txt"), Keys::Words);
static CONDITIONS: Table<32> = Table::new(
    "if unless whether when while until that who where check checks verify ensure sure assert expect confirm how whichever\n",
    Keys::Words,
);
static REASONS: Table<512> = Table::new(include_str!("lists/reasons.txt"), Keys::Words);
static QUALIFIERS: Table<1024> = Table::new(include_str!("lists/qualifiers.txt"), Keys::Words);

/// A Go doc opens with the function's name. A longer one than this has more to say than the name.
const MOST_NAMING_WORDS: usize = 8;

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

/// A word of reason that can also just spell out a branch, as in "log it if the call fails".
pub fn may_spell_a_branch(word: &str) -> bool {
    matches!(word, "unless" | "otherwise" | "fails" | "can't" | "cannot" | "couldn't")
}

/// Where in its sentence a word stands.
#[derive(Default, Clone, Copy)]
struct Position {
    in_condition: bool,
    past_object: bool,
}

impl Position {
    fn after(self, words: &[Word], at: usize) -> Self {
        let (word, next) = (words[at].lower, words.get(at + 1).map_or("", |next| next.lower));
        let leaves_object = match word {
            STOP | ":" | "," | "then" => return Self { in_condition: false, past_object: true },
            "we" if at > 1 && words[0].lower == "if" && !words[at - 1].is_break() => {
                return Self { in_condition: false, past_object: true };
            }
            "if" | "when" | "while" => at > 0,
            "for" => at > 1 || !matches!(words[0].lower, "look" | "check" | "search"),
            "in" | "on" | "as" | "by" | "with" | "at" | "via" | "using" => at > 1,
            "to" | "from" | "into" => at == 1 || word == "to" && is_bare_verb(next),
            "and" => at == 1,
            _ => false,
        };
        Self { in_condition: self.in_condition || CONDITIONS.has(word), past_object: self.past_object || leaves_object }
    }
}

pub fn weigh<'a>(words: &[Word<'a>], scene: &Scene) -> Weight<'a> {
    let words = &words[words.iter().take_while(|word| LEAD_INS.has(word.lower)).count()..];
    let opens = |word: &Word| is_bare_verb(word.lower) || word.lower == "if";
    let narrates = match words {
        [first, second, ..] if matches!(first.lower, "only" | "don't") => {
            opens(second) && (!is_stock_verb(second.lower) || words.iter().any(|word| CONDITIONS.has(word.lower)))
        }
        [first, second, ..] => opens(first) && second.lower != "of",
        _ => false,
    };
    let mut weight = Weight { narrates, ..Weight::default() };
    let mut position = Position::default();
    for (at, word) in words.iter().enumerate() {
        position = position.after(words, at);
        if matches!(word.lower, STOP | ":") {
            weight.clauses += 1;
            continue;
        }
        if weight.signal.is_none()
            && (is_signal(words, at, position, scene)
                || !position.in_condition && is_finite_verb(words, at, &scene.subject))
        {
            weight.signal = Some(word.written);
        }
        let is_pronoun = word.lower == "one"
            && position.in_condition
            && words.get(at + 1).is_some_and(Word::is_break)
            && matches!(words[at - 1].lower, "have" | "is" | "has");
        if !is_pronoun && !FILLER.has(word.lower) && !may_spell_a_branch(word.lower) {
            weight.add(words, at, position, scene);
        }
    }
    weight.qualified |= words.first().is_some_and(|verb| has_motive(verb.lower) && !scene.subject.spells(verb.lower));
    weight
}

impl<'a> Weight<'a> {
    fn add(&mut self, words: &[Word<'a>], at: usize, position: Position, scene: &Scene) {
        let word = &words[at];
        let name = word.written.strip_suffix("'s").unwrap_or(word.written);
        let is_verb = at == 0
            || matches!(
                words[at - 1].lower,
                "and" | "then" | "to" | "," | "or" | "we" | "should" | "only" | "don't" | "otherwise"
            );
        for part in name_parts(name) {
            let is_whole = part.len() == name.len();
            let (written, part) = (&name[part.clone()], &word.lower[part]);
            if scene.subject.says(part) || !is_whole && scene.subject.says(word.lower) {
                self.echoed += 1;
            } else if is_whole && (GENERIC.has(part) || is_verb && is_stock_verb(part)) {
                self.generic += 1;
            } else if !scene.around.spells(part) {
                let is_name =
                    !is_whole || word.quoted || word.is_number() || at > 0 && written.starts_with(char::is_uppercase);
                let may_be_purpose = at > 0 && words[at - 1].lower == "to";
                self.qualified |= position.past_object
                    || is_name
                    || may_be_purpose
                    || !is_verb && (is_descriptive(part) || tells_which(words, at));
                self.novel.push(word.written);
            }
        }
    }
}

fn is_descriptive(word: &str) -> bool {
    word.len() > 4 && ["ly", "ed", "able", "ible", "est", "less"].iter().any(|ending| word.ends_with(ending))
}

/// The "full" of "strip full line comments".
fn tells_which(words: &[Word], at: usize) -> bool {
    let word = words[at].lower;
    let is_modified = |next: &Word| {
        !next.is_break()
            && !next.is_number()
            && !FILLER.has(next.lower)
            && (word.ends_with("ing") || !GENERIC.has(next.lower))
    };
    !is_plural(word) && words.get(at + 1).is_some_and(is_modified)
}

/// The "sends" of "save() sends the email": the comment states how something behaves, and narrates nothing.
fn is_finite_verb(words: &[Word], at: usize, code: &Code) -> bool {
    let (Some((subject, lead)), [word, next, ..]) = (words[..at].split_last(), &words[at..]) else { return false };
    let is_the_code_itself = lead.is_empty()
        && words.len() <= MOST_NAMING_WORDS
        && code.text.strip_prefix("func ").is_some_and(|name| name.starts_with(subject.written))
        || matches!(
            subject.lower,
            "function" | "method" | "class" | "helper" | "line" | "code" | "loop" | "component" | "hook" | "script"
        );
    if !is_plural(word.lower)
        || FILLER.has(word.lower)
        || FILLER.has(subject.lower)
        || subject.is_break()
        || is_the_code_itself
    {
        return false;
    }
    let takes_object =
        matches!(next.lower, "the" | "a" | "an" | "its" | "it" | "them" | "everything" | "all" | "nothing");
    let follows_call =
        lead.is_empty() && code.calls(subject.written) && !code.says(word.lower) && !GENERIC.has(word.lower);
    let follows_name = !lead.iter().any(|word| FILLER.has(word.lower));
    let goes_on = !next.is_break() && (!FILLER.has(next.lower) || matches!(next.lower, "on" | "as"));
    takes_object
        || subject.is_called
        || follows_call
        || STATING_VERBS.has(word.lower) && !(STATING_VERBS.has_marked(word.lower, '*') && code.spells(word.lower))
        || follows_name && goes_on && !lead.is_empty() && VERBS.has(word.lower)
        || lead.is_empty() && goes_on && is_stock_verb(word.lower)
}

fn is_bare_verb(word: &str) -> bool {
    VERBS.has(word) && !word.ends_with("ed") && !is_plural(word)
}

/// Names what the code is for, which the code alone may not show.
fn has_motive(verb: &str) -> bool {
    !VERBS.has(verb) || VERBS.has_marked(verb, '!')
}

/// So vague that any code may be said to do it.
fn is_stock_verb(word: &str) -> bool {
    VERBS.has_marked(word, '*')
}

fn is_signal(words: &[Word], at: usize, Position { in_condition, .. }: Position, scene: &Scene) -> bool {
    let (word, next, code) = (&words[at], words.get(at + 1).map_or("", |next| next.lower), &scene.subject);
    match word.lower {
        "is" | "are" if !in_condition && matches!(next, "required" | "needed" | "necessary") => true,
        "is" | "are" | "has" | "have" | "was" | "were" | "it's" | "does" => {
            !in_condition && !code.spells("expect") && !code.spells("assert")
        }
        "don't" if at == 0 => {
            !(code.says("don't") && words.iter().any(|word| matches!(word.lower, "if" | "unless" | "when")))
        }
        "not" | "no" | "doesn't" | "isn't" | "aren't" | "don't" | "wasn't" | "hasn't" | "didn't" => {
            !(in_condition && code.says("not"))
        }
        "none" => !(code.spells("none") || in_condition && code.says("not")),
        "otherwise" => {
            !(code.says("otherwise") && is_bare_verb(next) && words[..at].iter().any(|word| word.lower == "if"))
        }
        lower if may_spell_a_branch(lower) => !(in_condition && code.says("unless")),
        "should" => !code.says("should"),
        "see" => !matches!(next, "if" | "whether"),
        "sure" | "ensure" => !code.says("ensure") && !code.says("directory"),
        "before" | "after" => !(code.spells(word.lower) || next == "each" && scene.around.spells(word.lower)),
        "for" if matches!(next, "testing" | "tests" | "debugging") && !code.spells(next) => true,
        "for" => at == 0 && !matches!(next, "each" | "every") || next == "now",
        "to" if next == "ensure" || words[0].lower == "use" && is_bare_verb(next) => true,
        "to" if VERBS.has_marked(next, '!') && is_bare_verb(next) => !code.spells(next),
        "to" => is_bare_verb(next) && !code.says(next) && !GENERIC.has(next) && !is_stock_verb(next),
        lower => REASONS.has(lower) || QUALIFIERS.has(lower) && !code.says(lower),
    }
}

/// "rows get" or "key includes": the comment is a sentence about the program, and not an order to it.
pub fn is_subject_and_verb(first: &str, second: &str) -> bool {
    !FILLER.has(first) && is_plural(first) && !is_plural(second) && is_bare_verb(second) && !GENERIC.has(second)
        || STATING_VERBS.has(second) && !STATING_VERBS.has_marked(second, '*')
}

pub fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !word.ends_with("ss")
}

pub fn is_filler(word: &str) -> bool {
    FILLER.has(word)
}
