//! What the code beside a comment says by itself.

use super::lexicon;
use crate::syntax::language::file_name;
use crate::syntax::{Comment, Kind};
use crate::text::is_word_char;
use crate::text::names::name_parts;
use crate::text::stem::stem;
use crate::text::words::Wording;

/// Further down, a word of the comment turns up by chance.
const MAX_SUBJECT_LINES: usize = 10;
const DIGITS: &[&str] = &["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Echo {
    /// The code does not have the word.
    None,
    /// A name just above or around has it. That is no news, but no restatement either.
    Around,
    /// The code that the comment speaks of says it.
    Subject,
}

pub struct Code<'a> {
    /// The first lines that the comment speaks of, or a doc comment's signature.
    pub subject: &'a str,
    subject_stems: Vec<Wording>,
    around_stems: Vec<Wording>,
}

impl<'a> Code<'a> {
    pub fn beside(comment: &'a Comment) -> Self {
        let context = &comment.context;
        let mut end = 0;
        for line in context.subject.split_inclusive('\n').take(MAX_SUBJECT_LINES) {
            end += line.len();
            // Callers read the signature and not the body, so a doc that repeats the body still informs them.
            if comment.kind == Kind::Doc && line.trim_end().ends_with(['{', ':', ';']) {
                break;
            }
        }
        let subject = &context.subject[..end];
        let enclosing = context.enclosing.as_deref().unwrap_or("");
        let around = [enclosing, &context.code_above, file_name(&comment.path)];
        Self { subject, subject_stems: stems_of_names(&[subject]), around_stems: stems_of_names(&around) }
    }

    /// A word counts in any inflection.
    pub fn echo(&self, lowercase_word: &str) -> Echo {
        let word_stem = Wording::new(stem(lowercase_word));
        if self.subject_stems.contains(&word_stem) {
            Echo::Subject
        } else if self.around_stems.contains(&word_stem) {
            Echo::Around
        } else {
            Echo::None
        }
    }

    /// `text` is one clause whose words are the subject's, but for an opening verb and nouns that fit any code.
    pub fn says_all(&self, text: &str) -> bool {
        let lowercase = text.to_ascii_lowercase();
        let mut echoes = 0;
        for (index, part) in name_parts(text).enumerate() {
            let word = &lowercase[part];
            let digit = DIGITS.iter().position(|name| *name == word).map(|digit| digit.to_string());
            match lexicon::class(word) {
                Some(lexicon::FILLER) => {}
                _ if self.echo(digit.as_deref().unwrap_or(word)) == Echo::Subject => echoes += 1,
                Some(lexicon::VERB) if index == 0 => {}
                Some(lexicon::NOUN) if index > 0 => {}
                _ => return false,
            }
        }
        echoes > 0 && !text.contains([',', '(', ':', ';'])
    }

    /// The comment may be giving its meaning.
    pub fn has_bare_number(&self) -> bool {
        let line = self.subject.lines().next().unwrap_or("");
        let mut words = line.split(|c| !is_word_char(c));
        words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word != "0")
    }

    /// Holds a pattern or bit arithmetic, which plain words explain even when they add no fact.
    pub fn is_terse(&self) -> bool {
        let line = self.subject.lines().next().unwrap_or("");
        let shifts = (line.contains(" << ") || line.contains(" >> ")) && !line.contains('"');
        let signs = [" & ", " ^ ", "|=", "&=", "^=", "0x", "[^", "(/", "= /", "(r\"", "(r'", "re.compile"];
        shifts || signs.iter().any(|sign| line.contains(sign))
    }
}

fn stems_of_names(texts: &[&str]) -> Vec<Wording> {
    let mut stems = Vec::with_capacity(64);
    for text in texts {
        let lowercase = text.to_ascii_lowercase();
        stems.extend(name_parts(text).map(|part| Wording::new(stem(&lowercase[part]))));
    }
    stems
}
