//! Finds the story of a change, talk to its reader, and padding.

use super::code::Code;
use super::prose::{Word, phrases, spell};
use super::table::{Keys, Table};

static STORY: Table<1024> = Table::of(include_str!("lists/story.txt"), Keys::Openers);
static EDITS: Table<512> = Table::of(include_str!("lists/edits.txt"), Keys::Openers);
static HINTS: Table<512> = Table::of(include_str!("lists/story-hints.txt"), Keys::Openers);
static TALK: Table<256> = Table::of(include_str!("lists/talk.txt"), Keys::Openers);
static PADDING: Table<256> = Table::of(include_str!("lists/padding.txt"), Keys::Openers);
static EDITING: Table<256> = Table::of(include_str!("lists/editing.txt"), Keys::Stems);

/// In a longer text, hints pile up by chance.
const MOST_HINTED_WORDS: usize = 50;
const PADDED_WORDS: std::ops::Range<usize> = 30..120;

/// The words that give the story away.
pub fn of_change(words: &[Word], subject: &str) -> Option<String> {
    let is_not_the_domain = |phrase: &&[Word]| {
        let mut nouns = phrase.iter().filter(|word| {
            matches!(
                word.lower,
                "review"
                    | "reviewer"
                    | "commit"
                    | "pr"
                    | "patch"
                    | "ticket"
                    | "diff"
                    | "change"
                    | "feedback"
                    | "task"
                    | "issue"
                    | "incident"
                    | "sprint"
                    | "message"
                    | "plan"
                    | "migration"
            )
        });
        !nouns.any(|noun| Code::of(subject).spells(noun.lower))
    };
    let told = phrases(&STORY, words).find(is_not_the_domain).or_else(|| edit(words, subject));
    told.map(spell).or_else(|| {
        let mut hints = phrases(&HINTS, (words.len() <= MOST_HINTED_WORDS).then_some(words)?).filter(is_not_the_domain);
        let (first, second) = (hints.next()?, hints.next()?);
        Some(format!("{} … {}", spell(first), spell(second)))
    })
}

/// "Added a null check" reports an edit, while "Added by the proxy" and "Renamed files come first" describe the program.
fn edit<'a>(words: &'a [Word<'a>], subject: &str) -> Option<&'a [Word<'a>]> {
    words.split_inclusive(Word::is_break).take(3).enumerate().find_map(|(index, clause)| {
        let phrase = phrases(&EDITS, clause).next()?;
        let statement = clause
            .iter()
            .take_while(|word| !matches!(word.lower, "because" | "since" | "so" | "as" | "after" | "which" | "that"));
        let describes = statement.skip(1).any(|word| describes_the_program(word.lower));
        let is_named_in_code = || clause.first().is_some_and(|verb| subject.to_ascii_lowercase().contains(verb.lower));
        let is_aside = index > 0
            && !phrase.iter().any(|word| matches!(word.lower, "this" | "from") || word.is_number())
            && words.iter().find(|word| word.is_break()).is_some_and(|first| first.lower == ",");
        (!describes && !is_aside && !is_named_in_code()).then_some(phrase)
    })
}

fn describes_the_program(word: &str) -> bool {
    matches!(
        word,
        "by" | "when"
            | "whenever"
            | "once"
            | "each"
            | "every"
            | "until"
            | "while"
            | "on"
            | "at"
            | "if"
            | "is"
            | "are"
            | "must"
            | "may"
            | "can"
            | "will"
            | "would"
            | "should"
            | "only"
            | "never"
            | "always"
            | "still"
            | "before"
            | "have"
            | "has"
            | "do"
            | "does"
            | "keeps"
            | "keep"
            | "stay"
            | "stays"
            | "means"
            | "makes"
            | "count"
            | "come"
            | "go"
            | "get"
            | "need"
            | "needs"
            | "cannot"
            | "can't"
            | "don't"
            | "automatically"
            | "lazily"
            | "later"
            | "below"
            | "above"
            | "first"
            | "last"
    )
}

pub fn talk(words: &[Word]) -> Option<String> {
    phrases(&TALK, words).next().map(spell)
}

pub fn padding(words: &[Word]) -> Option<String> {
    let mut fillers = phrases(&PADDING, PADDED_WORDS.contains(&words.len()).then_some(words)?);
    let (first, second) = (fillers.next()?, fillers.next()?);
    Some(format!("{} … {}", spell(first), spell(second)))
}

/// Nothing in it could be a lasting fact: it is one clause, and its words beyond the code's are few and about editing.
pub fn is_all_story(words: &[Word], novel: &[&str]) -> bool {
    let clauses = words.iter().filter(|word| word.is_break()).count();
    let labels = words.get(1).is_some_and(|word| word.lower == ":");
    let gives_purpose = words.iter().any(|word| matches!(word.lower, "for" | "is" | "are" | "that" | "which"));
    let is_about_editing = |word: &str| STORY.has(word) || EDITS.has(word) || HINTS.has(word) || EDITING.has(word);
    let unexplained = novel.iter().filter(|word| !is_about_editing(&word.to_ascii_lowercase())).count();
    unexplained == 0 || unexplained == 1 && clauses == 1 + usize::from(labels) && !gives_purpose
}
