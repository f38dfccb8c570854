//! Recognising comments that came from another text. Texts are compared by their letters and digits and never parsed,
//! so a comment is found again in another language, under other markers, or in a file that we cannot parse.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::comment::Comment;
use super::protect::Protection;
use super::source::Source;
use super::token::{Place, Shape};
use crate::text::is_word_char;
use crate::text::words::letters;

/// This many words in a row are no accident, wherever the lines around them break.
const TELLING_WORDS: usize = 4;
/// Two authors do not write this many of the same words by chance.
const UNIQUE_WORDS: usize = 8;
/// After one of these, a comment may start in the middle of a line.
const MARKERS: &str = "/#*-;%!\"'";
/// What code gains or loses when it moves to another file or language.
pub const KEYWORDS: &str = "export default pub crate super public private protected internal static final const let var val \
    mut auto function def fn func fun async await self this for of in range new";

/// A text that comments may have been taken from.
#[derive(Clone)]
pub struct Origin {
    pub text: String,
    /// Whether code is known to have come from it. If not, a short comment must also stand beside the same code.
    pub is_source: bool,
    /// The file whose own changes these lines are. It is compared with its earlier text more exactly.
    pub except: Option<String>,
}

impl Origin {
    pub fn source(text: String) -> Self {
        Self { text, is_source: true, except: None }
    }

    pub fn merely_seen(text: String) -> Self {
        Self { text, is_source: false, except: None }
    }

    /// The lines that `before` holds more often than `after`.
    pub fn lost_between(before: &str, after: &str) -> Self {
        let mut spare: HashMap<&str, isize> = HashMap::new();
        for line in before.lines() {
            *spare.entry(line.trim()).or_default() += 1;
        }
        for line in after.lines() {
            if let Some(count) = spare.get_mut(line.trim()) {
                *count -= 1;
            }
        }
        Self::source(before.split_inclusive('\n').filter(|line| spare[line.trim()] > 0).collect())
    }
}

/// What some origin holds of one comment.
#[derive(Debug, Clone, Default)]
pub struct Found {
    pub is_whole: bool,
    /// The letters of its lines that are old.
    lines: HashSet<String>,
}

impl Found {
    pub fn is_part(&self) -> bool {
        !self.is_whole && !self.lines.is_empty()
    }

    /// For a comment that is old only in part.
    pub fn new_parts(&self, comment: Comment, source: &Source) -> Vec<Comment> {
        let is_old = |line: &str| self.lines.contains(&letters(line));
        if source.tokens[comment.tokens.start].shape != Shape::Line {
            let mut earlier: Vec<&str> = comment.earlier.iter().map(String::as_str).collect();
            earlier.extend(comment.body.lines().filter(|line| is_old(line)));
            return vec![Comment { earlier: Some(earlier.join("\n")), ..comment }];
        }
        let holds_old = |index: usize| is_old(&source.body_of(&(index..index + 1)));
        let mut parts = Vec::new();
        for run in source.runs(comment.tokens.clone(), |a, b| holds_old(a) == holds_old(b)) {
            if !holds_old(run.start) && source.body_of(&run).contains(char::is_alphanumeric) {
                parts.push(Comment { earlier: comment.earlier.clone(), ..Comment::new(source, run) });
            }
        }
        parts
    }
}

/// Letters to look for, and the comments that hold them: whole, or as one of several lines.
#[derive(Default)]
struct SoughtLetters {
    whole_of: Vec<usize>,
    line_of: Vec<usize>,
    words: usize,
}

/// Texts with an index of their words, so that a file's comments are sought only where they may stand.
#[derive(Default)]
pub struct Origins {
    texts: Vec<Indexed>,
    /// By a word's hash, the texts that hold it, in order.
    by_word: FxHashMap<u64, Vec<usize>>,
}

struct Indexed {
    origin: Origin,
    page: OnceLock<LetterText>,
    /// It was in an encoding that we could only partly read.
    is_garbled: bool,
}

impl Origins {
    pub fn new(origins: impl IntoIterator<Item = Origin>) -> Self {
        let mut all = Self::default();
        for (index, origin) in origins.into_iter().filter(|origin| !origin.text.is_empty()).enumerate() {
            for word in ascii_words(&origin.text) {
                let holders = all.by_word.entry(FxBuildHasher.hash_one(word)).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
            let is_garbled = origin.text.contains(char::REPLACEMENT_CHARACTER);
            all.texts.push(Indexed { origin, page: OnceLock::new(), is_garbled });
        }
        all
    }

    /// Texts must hold every word of `text`, in any order.
    fn holding(&self, text: &str) -> Vec<usize> {
        let holders_of = |word| self.by_word.get(&FxBuildHasher.hash_one(word));
        let Some(by_word) = ascii_words(text).map(holders_of).collect::<Option<Vec<_>>>() else { return Vec::new() };
        let Some(fewest) = by_word.iter().min_by_key(|holders| holders.len()) else {
            return (0..self.texts.len()).collect();
        };
        let holds_all = |index: &usize| by_word.iter().all(|holders| holders.binary_search(index).is_ok());
        fewest.iter().copied().filter(holds_all).collect()
    }

    /// Adds what these texts hold to `found`, which has one entry for each of `comments`.
    fn search(&self, comments: &[Comment], found: &mut [Found]) {
        if self.texts.is_empty() {
            return;
        }
        let wordless: Vec<usize> =
            (0..comments.len()).filter(|&index| !comments[index].body.contains(char::is_alphanumeric)).collect();
        for text in self.texts.iter().filter(|text| text.origin.is_source) {
            find_without_letters(text, comments, &wordless, found);
        }
        let (sought, candidates) = sought_in(comments, self);
        let (patterns, sought): (Vec<String>, Vec<SoughtLetters>) = sought.into_iter().unzip();
        let Some(search) = (!patterns.is_empty()).then(|| searcher(&patterns)).flatten() else { return };
        for Indexed { origin, page, .. } in candidates.into_iter().map(|index| &self.texts[index]) {
            let applies_to = |index: &&usize| origin.except.as_ref() != Some(&comments[**index].path);
            let page = page.get_or_init(|| LetterText::new(&origin.text));
            let mut by_chance = Vec::new();
            for hit in search.find_overlapping_iter(&page.letters) {
                let (pattern, sought) = (&patterns[hit.pattern()], &sought[hit.pattern()]);
                let is_telling = origin.is_source && sought.words >= TELLING_WORDS;
                if !is_telling && !page.is_whole_lines(hit.range()) {
                    continue;
                }
                for &index in sought.whole_of.iter().filter(applies_to) {
                    if origin.is_source
                        || sought.words >= UNIQUE_WORDS
                        || page.has_code_of(&origin.text, &comments[index], hit.end())
                    {
                        found[index].is_whole = true;
                    }
                    by_chance.push((hit.pattern(), index));
                }
                if origin.is_source || sought.words >= UNIQUE_WORDS {
                    for &index in sought.line_of.iter().filter(applies_to) {
                        found[index].lines.insert(pattern.clone());
                    }
                }
            }
            // Two different comments of one text are no coincidence.
            if by_chance.windows(2).any(|pair| pair[0].0 != pair[1].0) {
                for (_, index) in by_chance {
                    found[index].is_whole = true;
                }
            }
        }
    }
}

/// One for each of `comments`.
pub fn find_in(origins: &[&Origins], comments: &[Comment]) -> Vec<Found> {
    let mut found = vec![Found::default(); comments.len()];
    for texts in origins {
        texts.search(comments, &mut found);
    }
    for (found, comment) in found.iter_mut().zip(comments) {
        let mut lines = comment.body.lines().map(letters).filter(|line| !line.is_empty());
        found.is_whole |= !found.lines.is_empty() && lines.all(|line| found.lines.contains(&line));
        // Each use of a placeholder loses other code.
        if comment.protection == Some(Protection::LiveCode) || !comment.stands_for.is_empty() {
            *found = Found::default();
        }
    }
    found
}

/// Ruled lines, and words that a text in an unknown encoding may hold although we cannot read them there.
fn find_without_letters(text: &Indexed, comments: &[Comment], wordless: &[usize], found: &mut [Found]) {
    let origin = &text.origin;
    for &index in wordless {
        let rule = comments[index].body.lines().next().unwrap_or_default();
        if !rule.is_empty() && origin.except.as_ref() != Some(&comments[index].path) && origin.text.contains(rule) {
            found[index].is_whole = true;
        }
    }
    if text.is_garbled {
        for (found, comment) in found.iter_mut().zip(comments) {
            found.is_whole |= !comment.body.is_ascii();
        }
    }
}

/// A quick test of a text. Most texts that were merely seen share no line's opening words with the comments.
pub fn is_worth_searching<'a>(comments: impl Iterator<Item = &'a Comment>) -> impl Fn(&str) -> bool {
    let mut openings = Vec::new();
    for line in comments.flat_map(|comment| comment.body.lines()).map(str::trim) {
        let opening = line.match_indices(' ').nth(TELLING_WORDS - 1).map_or(line, |(end, _)| &line[..end]);
        if opening.contains(char::is_alphanumeric) {
            openings.push(opening);
        }
    }
    let search = LazyLock::new(move || searcher(&openings));
    move |text| !text.is_empty() && search.as_ref().is_some_and(|search| search.is_match(text))
}

fn searcher(patterns: &[impl AsRef<[u8]>]) -> Option<AhoCorasick> {
    AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(patterns).ok()
}

/// What some text may hold of `comments`, by its letters, and the texts that may hold any of it.
fn sought_in(comments: &[Comment], origins: &Origins) -> (HashMap<String, SoughtLetters>, BTreeSet<usize>) {
    let (mut all, mut candidates) = (HashMap::<String, SoughtLetters>::new(), BTreeSet::new());
    for (index, comment) in comments.iter().enumerate() {
        let lines = comment.body.lines().filter(|line| line.len() < comment.body.len());
        for (position, text) in std::iter::once(comment.body.as_str()).chain(lines).enumerate() {
            let holders = if text.contains(char::is_alphanumeric) { origins.holding(text) } else { Vec::new() };
            if holders.is_empty() {
                continue;
            }
            candidates.extend(holders);
            let sought = all.entry(letters(text)).or_default();
            sought.words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
            if position == 0 { sought.whole_of.push(index) } else { sought.line_of.push(index) }
        }
    }
    (all, candidates)
}

/// Other scripts may wrap in the middle of a word.
fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// A text as its letters and digits, with the offsets in them at which a comment could start and end.
struct LetterText {
    letters: String,
    starts: Vec<usize>,
    /// Paired with the offset at which that line starts in the original text.
    line_ends: Vec<(usize, usize)>,
}

impl LetterText {
    fn new(text: &str) -> Self {
        let mut page = Self { letters: String::new(), starts: Vec::new(), line_ends: Vec::new() };
        let mut next_start = 0;
        for line in text.split_inclusive('\n') {
            let start = next_start;
            next_start += line.len();
            if !line.contains(char::is_alphanumeric) {
                continue;
            }
            for part in line.split(|c| MARKERS.contains(c)) {
                page.starts.push(page.letters.len());
                page.letters.extend(part.chars().filter(|c| c.is_alphanumeric()));
            }
            page.line_ends.push((page.letters.len(), start));
        }
        page
    }

    fn is_whole_lines(&self, span: Range<usize>) -> bool {
        let is_edge = |at: usize| self.starts.binary_search(&at).is_ok() || at == self.letters.len();
        is_edge(span.start) && is_edge(span.end)
    }

    /// Whether the comment that ends at `end` stands beside the same code as `comment`, types and keywords aside.
    fn has_code_of(&self, text: &str, comment: &Comment, end: usize) -> bool {
        let own = self.line_ends.partition_point(|(line_end, _)| *line_end < end);
        let comment_lines = comment.body.lines().filter(|line| line.contains(char::is_alphanumeric)).count();
        let beside = match comment.place {
            // A docstring follows its code.
            Place::Alone => vec![own + 1, own.wrapping_sub(comment_lines)],
            _ => vec![own],
        };
        let code = names_in(comment.context.subject.lines().next().unwrap_or_default());
        beside.into_iter().filter_map(|line| self.line_ends.get(line)).any(|(_, start)| {
            let other = names_in(text[*start..].lines().next().unwrap_or_default());
            code.is_subset(&other) || !other.is_empty() && other.is_subset(&code)
        })
    }
}

/// In one spelling for `total_price` and `totalPrice`.
fn names_in(code: &str) -> HashSet<String> {
    let words = code.split(|c| !is_word_char(c)).map(|word| letters(word).to_lowercase());
    words.filter(|word| !word.is_empty() && !KEYWORDS.split_whitespace().any(|keyword| keyword == word)).collect()
}
