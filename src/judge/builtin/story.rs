//! Finds the story of a change, talk to its reader, and padding.

use super::code::Code;
use super::echo::{is_filler, is_plural, is_subject_and_verb, marks_reason};
use super::phrases::{Phrase, Phrases};
use super::prose::{STOP, Word};
use super::table::{Keys, Table};

static STORY: Phrases<2048> = Phrases::new(include_str!("lists/story.txt"));
static EDITS: Phrases<1024> = Phrases::new(include_str!("lists/edits.txt"));
/// Phrases that also describe running programs. It takes two, of different kinds, to show a story.
static HINTS: Phrases<1024> = Phrases::new(include_str!("lists/story-hints.txt"));
static NOTES: Phrases<1024> = Phrases::new(include_str!("lists/story-notes.txt"));
static TALK: Phrases<256> = Phrases::new(include_str!("lists/talk.txt"));
static PADDING: Phrases<256> = Phrases::new(include_str!("lists/padding.txt"));
/// Ordinary in a design note. They count only beside a phrase of padding.
static LECTURING: Phrases<128> = Phrases::new(include_str!("lists/lecturing.txt"));
/// A comment that holds one reasons about a run, so its past tense is no story.
static RUNNING: Phrases<64> = Phrases::new(include_str!("lists/running.txt"));
static DESCRIBING: Table<256> = Table::new(include_str!("lists/describing.txt"), Keys::Words);
static WORK_ITEMS: Table<64> = Table::new(
    "review reviewer reviewers commit pr patch ticket diff change update feedback task issue incident sprint plan prompt migration\n",
    Keys::Words,
);
static THE_REST: Table<32> = Table::new(
    "existing rest other remaining previous more same unchanged keep your everything original\n",
    Keys::Words,
);
static LEFT_OUT: Table<32> =
    Table::new("unchanged omitted shown before untouched elided snipped brevity code\n", Keys::Words);
static EDITING: Table<256> = Table::new(include_str!("lists/editing.txt"), Keys::Stems);

/// In a longer text, hints pile up by chance.
const MOST_HINTED_WORDS: usize = 50;
const MOST_NOTE_WORDS: usize = 14;
const MOST_DOTTED_WORDS: usize = 9;
const FEWEST_LECTURE_SENTENCES: usize = 4;
const PADDED_WORDS: std::ops::Range<usize> = 30..120;

/// The words that give the story away.
pub fn of_change(words: &[Word], subject: &str) -> Option<String> {
    let counts = |phrase: &Phrase| !is_about_the_program(phrase, subject);
    told(words, subject).map(|phrase| phrase.spell()).or_else(|| {
        let words = (words.len() <= MOST_HINTED_WORDS).then_some(words)?;
        let sentences = words.split_inclusive(|word| word.lower == STOP);
        let hints = sentences.flat_map(|sentence| HINTS.within(before_condition(sentence))).filter(counts);
        let tickets =
            words.chunks(1).filter(|word| word[0].is_ticket()).map(|words| Phrase { words, lead: &[], pattern: "" });
        two_of(hints.filter(|hint| !hint.lead.iter().any(|word| supposes(word.lower))).chain(tickets), |hint| {
            HINTS.heading(hint)
        })
        .filter(|_| RUNNING.within(words).next().is_none())
    })
}

fn told<'a>(words: &'a [Word<'a>], subject: &str) -> Option<Phrase<'a>> {
    let plainly = STORY.within(words).find(|phrase| !is_about_the_program(phrase, subject));
    plainly.or_else(|| edit(words, subject)).or_else(|| note(words, subject))
}

fn note<'a>(words: &'a [Word<'a>], subject: &str) -> Option<Phrase<'a>> {
    let (_, clause) = words.split_last().filter(|_| words.len() <= MOST_NOTE_WORDS)?;
    let phrase = NOTES.within(words).next()?;
    let outside = clause.iter().filter(|word| !phrase.words.as_ptr_range().contains(&std::ptr::from_ref(word)));
    let states_fact = |word: &Word| {
        word.is_break() && word.lower != ":" || marks_reason(word) || supposes(word.lower) || DESCRIBING.has(word.lower)
    };
    let is_named_in_code = clause.first().is_some_and(|first| {
        first.lower.ends_with("ed")
            && !first.lower.ends_with("eed")
            && subject.to_ascii_lowercase().contains(first.lower)
    });
    let has_own_verb = (0..clause.len()).any(|at| opens_with_subject(&clause[at..]))
        || clause.windows(2).skip(1).any(|pair| is_subject_and_verb(pair[0].lower, pair[1].lower));
    let gives_purpose = clause.iter().skip(2).any(|word| word.lower == "for")
        && phrase.words.first().is_some_and(|word| word.lower.ends_with("ed"));
    let is_passive = matches!(clause, [verb, next, ..] if verb.lower.ends_with("ed") && (DESCRIBING.has(next.lower) || marks_reason(next) || next.lower.ends_with("ly")));
    let is_bare =
        !is_passive && !gives_purpose && !outside.into_iter().any(states_fact) && !is_named_in_code && !has_own_verb;
    (is_bare && !is_work_item_in_code(&phrase, subject)).then_some(phrase)
}

/// "Removed members linger" or "Added latency hides the race": the participle is an adjective, and a verb follows.
fn opens_with_subject(clause: &[Word]) -> bool {
    let [participle, rest @ ..] = clause else { return false };
    let is_content = |word: &Word| {
        !word.is_break()
            && !is_filler(word.lower)
            && !marks_reason(word)
            && !matches!(word.lower, "after" | "per" | "that" | "which" | "instead")
    };
    let has_plural = |at: usize| rest.get(at).is_some_and(|word| is_plural(word.lower) && is_content(word));
    let then = |at: usize, fits: &dyn Fn(&Word) -> bool| rest.get(at).is_some_and(fits);
    participle.lower.ends_with("ed")
        && then(0, &is_content)
        && (has_plural(0) && then(1, &is_content)
            || has_plural(1)
                && then(2, &|word| {
                    is_content(word) && !word.is_number()
                        || matches!(word.lower, "the" | "a" | "an" | "its" | "their" | "it")
                }))
}

fn before_condition<'a>(sentence: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let opens_condition = |at: &usize| sentence[*at].lower == "if" && (*at == 0 || sentence[at - 1].is_break());
    &sentence[..(0..sentence.len()).find(opens_condition).unwrap_or(sentence.len())]
}

/// What follows such a word may happen on any run, whatever its tense.
fn supposes(word: &str) -> bool {
    matches!(
        word,
        "if" | "unless"
            | "whether"
            | "when"
            | "whenever"
            | "once"
            | "means"
            | "may"
            | "might"
            | "case"
            | "check"
            | "who"
    )
}

/// As in "the item that used to be last".
fn is_about_the_program(phrase: &Phrase, subject: &str) -> bool {
    let is_relative = phrase.lead.last().is_some_and(|word| {
        matches!(
            word.lower,
            "that" | "which" | "who" | "where" | "is" | "are" | "be" | "if" | "whether" | "when" | "what"
        )
    });
    is_relative && phrase.words.first().is_some_and(|word| !matches!(word.lower, "i" | "we" | "my" | "you"))
        || is_work_item_in_code(phrase, subject)
}

/// As "this commit" in a program that handles commits.
fn is_work_item_in_code(phrase: &Phrase, subject: &str) -> bool {
    phrase.words.iter().any(|word| WORK_ITEMS.has(word.lower) && Code::new(subject).spells(word.lower))
}

fn two_of<'a>(
    mut phrases: impl Iterator<Item = Phrase<'a>>,
    kind: impl Fn(&Phrase) -> Option<&'static str>,
) -> Option<String> {
    let first = phrases.next()?;
    let overlaps = |other: &Phrase| first.words.as_ptr_range().contains(&other.words.as_ptr());
    let second =
        phrases.find(|other| kind(other).map(str::as_ptr) != kind(&first).map(str::as_ptr) && !overlaps(other))?;
    Some(format!("{} … {}", first.spell(), second.spell()))
}

/// "Added a null check" reports an edit, while "Added by the proxy" and "Renamed files come first" describe the program.
fn edit<'a>(words: &'a [Word<'a>], subject: &str) -> Option<Phrase<'a>> {
    words.split_inclusive(Word::is_break).take(3).enumerate().find_map(|(index, clause)| {
        let phrase = EDITS.within(clause).next()?;
        let has_object = clause.get(1).is_some_and(|word| matches!(word.lower, "the" | "a" | "an" | "this" | "these"));
        let statement = clause.iter().take_while(|word| {
            !(matches!(word.lower, "because" | "since" | "so" | "as" | "after" | "which" | "that")
                || has_object && word.lower == "to")
        });
        let statement: Vec<&str> = statement.skip(1).map(|word| word.lower).collect();
        let describes = statement.iter().any(|word| DESCRIBING.has(word))
            || opens_with_subject(clause)
            || statement.windows(2).take(2).any(|pair| is_subject_and_verb(pair[0], pair[1]));
        let is_named_in_code = || clause.first().is_some_and(|verb| subject.to_ascii_lowercase().contains(verb.lower));
        let is_aside = index > 0
            && !phrase.words.iter().any(|word| matches!(word.lower, "this" | "from") || word.is_number())
            && words.iter().find(|word| word.is_break()).is_some_and(|first| first.lower == ",");
        (!describes && !is_aside && !is_named_in_code()).then_some(phrase)
    })
}

pub fn talk(words: &[Word]) -> Option<String> {
    let opens_with_note = words.len() <= MOST_HINTED_WORDS
        && matches!(words, [first, second, ..] if (first.lower, second.lower) == ("note", "that"));
    TALK.within(words).next().map(|phrase| phrase.spell()).or_else(|| opens_with_note.then(|| "Note that".to_owned()))
}

pub fn padding(words: &[Word]) -> Option<String> {
    let first = PADDING.within(PADDED_WORDS.contains(&words.len()).then_some(words)?).next()?;
    let fillers = two_of(PADDING.within(words), |filler| Some(filler.pattern));
    let is_technical = words.iter().any(|word| word.quoted);
    if is_technical {
        return fillers.filter(|_| PADDING.within(words).nth(2).is_some());
    }
    let sentences = words.iter().filter(|word| word.lower == STOP).count();
    let lectures = || sentences >= FEWEST_LECTURE_SENTENCES && LECTURING.within(words).nth(2).is_some();
    fillers.or_else(|| lectures().then(|| first.spell()))
}

/// Nothing in it could be a lasting fact: it is one clause, and its words beyond the code's are few and about editing.
pub fn is_all_story(words: &[Word], subject: &str, novel: &[&str]) -> bool {
    let clauses = words.iter().filter(|word| word.is_break()).count();
    let labels = words.get(1).is_some_and(|word| word.lower == ":");
    let gives_purpose = words.iter().any(|word| matches!(word.lower, "for" | "is" | "are" | "that" | "which"));
    let is_about_editing =
        |word: &str| STORY.opens_with(word) || EDITS.opens_with(word) || HINTS.opens_with(word) || EDITING.has(word);
    let unexplained = novel.iter().filter(|word| !is_about_editing(&word.to_ascii_lowercase())).count();
    told(words, subject).is_some()
        && (unexplained == 0 || unexplained == 1 && clauses == 1 + usize::from(labels) && !gives_purpose)
}

/// An arrow at the line that was edited, as in "<-- add this", or dots that stand for code left out.
pub fn marker(body: &str, words: &[Word]) -> Option<String> {
    let first = words.first()?;
    let points = body.starts_with(['<', '←', '👈', '✅', '🆕', '✨', '🔧', '⬅', '👇'])
        && matches!(first.lower, "add" | "added" | "new" | "change" | "changed" | "updated" | "fix" | "fixed" | "this");
    let is_flag = matches!(
        body.split(" - ").next().unwrap_or(body),
        "NEW" | "NEW!" | "ADDED" | "CHANGED" | "UPDATED" | "FIXED" | "MODIFIED" | "RENAMED" | "REFACTORED"
    );
    (points || is_flag || elides(body, words)).then(|| body.split_whitespace().take(3).collect::<Vec<_>>().join(" "))
}

fn elides(body: &str, words: &[Word]) -> bool {
    let is_dotted = body.trim_start_matches(['(', '[', '<']).starts_with(['.', '…']);
    let is_bracketed = body.starts_with(['(', '[', '<']) && body.ends_with([')', ']', '>']);
    words.len() <= MOST_NOTE_WORDS
        && (is_dotted || is_bracketed || body.ends_with("..."))
        && !words.iter().any(marks_reason)
        && words.iter().take(2).any(|word| THE_REST.has(word.lower))
        && (is_dotted && words.len() <= MOST_DOTTED_WORDS || words.iter().any(|word| LEFT_OUT.has(word.lower)))
}
