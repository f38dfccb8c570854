//! Finds a deleted comment's code, whatever its indent, names, wrapping or file.

use std::collections::HashSet;

use super::deleted::{Deleted, Stand};
use super::edited::{EditedLine, EditedText};
use super::tokens::{LineToken, LineTokenKind, likeness, share_kept, tokens};
use crate::rules::rot::mention::is_compound;
use crate::rules::rot::prose::words;
use crate::text::telling::telling_words;

const MAX_TOKENS: usize = 80;
/// What a word that was renamed counts for, beside one that stays.
const RENAMED: f32 = 0.5;
/// The least share of the first line that must stay.
const LEAST_OF_FIRST_LINE: f32 = 0.85;
/// The least share of all the code that must stay, where it stood and elsewhere.
const LEAST_IN_PLACE: f32 = 0.65;
const LEAST_WHEN_MOVED: f32 = 0.88;
/// The same, for code that differs only in its names.
const LEAST_WHEN_RENAMED: f32 = 0.74;
/// The same, where the first line is a statement of its own and is unchanged.
const LEAST_AFTER_WHOLE_STATEMENT: f32 = 0.3;
/// Code with fewer different words, none of them a long name, is written twice by chance.
const MIN_WORDS_TO_MOVE: usize = 4;
const MIN_TOKENS_TO_MOVE_RENAMED: usize = 16;
/// A line of which less stays has gone, and the comment may have spoken of it.
const LEAST_OF_LINE: f32 = 0.6;
/// From this share on, the code differs only in its names.
const SAME_SHAPE: f32 = 0.97;
const LINES_ABOVE: usize = 8;
const LINES_BELOW: usize = 45;
const LINES_OF_A_STATEMENT: usize = 8;
const MAX_WORDS_GONE: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct NewPlace {
    /// Higher is a closer match.
    pub score: f32,
    /// The first line of the code, counting from 0.
    pub line: usize,
}

struct Sought<'a> {
    deleted: &'a Deleted,
    first_line: Vec<LineToken<'a>>,
    all: Vec<LineToken<'a>>,
}

/// Searches the place where the comment stood, in the text that it was deleted from.
pub fn follow_in_place(deleted: &Deleted, home: &EditedText) -> Option<NewPlace> {
    let sought = Sought::new(deleted)?;
    best(home.diff().place_of(deleted.code_line).filter_map(|line| sought.match_at(home, line, true)))
}

/// Searches the lines that the change added to `text`.
pub fn follow_elsewhere(deleted: &Deleted, text: &EditedText) -> Option<NewPlace> {
    let sought = Sought::new(deleted)?;
    let words: HashSet<&LineToken> = sought.all.iter().filter(|token| token.is_word()).collect();
    let is_telling =
        words.len() >= MIN_WORDS_TO_MOVE || words.len() > 1 && words.iter().any(|word| is_compound(word.text));
    if deleted.is_overview || !is_telling {
        return None;
    }
    best(text.added_lines().filter_map(|line| sought.match_at(text, line, false)))
}

/// Whether the code near a deleted comment, which now starts on `line`, changed in more than its names and place.
pub fn is_reworked(deleted: &Deleted, text: &EditedText, line: usize) -> bool {
    let near = &text.new_lines()[line.saturating_sub(LINES_ABOVE)..];
    let stays = |old: &[LineToken]| {
        near.iter().take(LINES_BELOW).any(|new| share_kept(old, new.tokens(), RENAMED) >= LEAST_OF_FIRST_LINE)
    };
    let changed = deleted.deleted_code.lines().filter(|old| !text.after.contains(old)).map(tokens);
    changed.filter(|old| old.iter().any(LineToken::is_word) && old.len() <= MAX_TOKENS && !stays(old)).count() > 1
}

/// The first of those that score highest.
fn best(matches: impl Iterator<Item = NewPlace>) -> Option<NewPlace> {
    matches.min_by(|a, b| b.score.total_cmp(&a.score))
}

impl<'a> Sought<'a> {
    fn new(deleted: &'a Deleted) -> Option<Self> {
        let mut all: Vec<LineToken> = deleted.code.iter().flat_map(|line| tokens(line)).collect();
        all.truncate(MAX_TOKENS);
        let mut first_line = tokens(deleted.code.first()?);
        first_line.truncate(MAX_TOKENS);
        Some(Self { deleted, first_line, all })
    }

    /// `None` unless the code starts on `line`.
    fn match_at(&self, text: &EditedText, line: usize, is_in_place: bool) -> Option<NewPlace> {
        let start = text.new_lines().get(line)?;
        let is_same_line = start.code == self.deleted.code[0];
        let is_there =
            |word: &LineToken| start.code.contains(word.text) && (is_in_place || start.tokens().contains(word));
        if !is_same_line && !self.first_line.iter().any(|token| token.is_word() && is_there(token)) {
            return None;
        }
        let is_a_string = |code: &str| code.starts_with(['"', '\'', '`']);
        if is_a_string(start.code) && !is_a_string(&self.deleted.code[0]) {
            return None;
        }
        if self.deleted.stand == Stand::Below && !ends_block(text, line) {
            return None;
        }
        let own = &start.tokens()[..start.tokens().len().min(MAX_TOKENS)];
        // Twice the length leaves room for what the change added.
        let ahead = |length: usize| -> Vec<LineToken> {
            let tokens = text.new_lines()[line..].iter().flat_map(|line| line.tokens());
            tokens.take(own.len().max(2 * length)).copied().collect()
        };
        let first_line = self.share_of_first_line(own, &ahead(self.first_line.len()));
        if !is_same_line && first_line < LEAST_OF_FIRST_LINE {
            return None;
        }
        if !is_same_line && self.has_turned_around(text, line) {
            return None;
        }
        let found = ahead(self.all.len());
        let all = share_kept(&self.all, &found, RENAMED);
        let is_whole_statement = !start.code.ends_with(['{', '(', '[', ':']) && self.first_line.len() > 3;
        let least = match (is_in_place, is_same_line && is_whole_statement) {
            (true, true) => LEAST_AFTER_WHOLE_STATEMENT,
            (true, false) => LEAST_IN_PLACE,
            (false, _) => LEAST_WHEN_MOVED,
        };
        let as_many = &found[..found.len().min(self.all.len() + self.all.len() / 4 + 4)];
        let may_be_renamed =
            is_in_place || self.all.len() >= MIN_TOKENS_TO_MOVE_RENAMED && self.keeps_most_words(&found);
        let is_only_renamed = may_be_renamed
            && (LEAST_WHEN_RENAMED..1.0).contains(&all)
            && share_kept(&self.all, as_many, 1.0) >= SAME_SHAPE;
        if all < least && !is_only_renamed || self.has_lost_its_number(&found) {
            return None;
        }
        if !is_only_renamed && self.has_lost_its_topic(text, line) {
            return None;
        }
        let is_intact = is_only_renamed
            || (all >= SAME_SHAPE || is_same_line && is_whole_statement)
                && !self.has_lost_a_line(text, line, &found, is_in_place);
        is_intact.then(|| NewPlace { score: first_line + all + likeness(&self.first_line, own), line })
    }

    /// Short declarations share their shape and keywords by chance.
    fn keeps_most_words(&self, found: &[LineToken]) -> bool {
        let words: HashSet<&LineToken> = self.all.iter().filter(|token| token.is_word()).collect();
        2 * words.iter().filter(|word| found.contains(word)).count() > words.len()
    }

    /// The line above counts too, since a comment may have explained the condition that it stood under.
    fn has_lost_a_line(&self, text: &EditedText, line: usize, found: &[LineToken], is_in_place: bool) -> bool {
        let has_words = |tokens: &Vec<LineToken>| tokens.iter().any(LineToken::is_word);
        let mut read = 0;
        let is_gone = |old: Vec<LineToken>| {
            read += old.len();
            read <= MAX_TOKENS && share_kept(&old, found, 0.0) < LEAST_OF_LINE
        };
        if self.deleted.code.iter().map(|code| tokens(code)).filter(has_words).any(is_gone) {
            return true;
        }
        let Some(code) = self.deleted.changed_above.as_ref().filter(|_| is_in_place) else { return false };
        let above = tokens(code);
        let mut near = text.new_lines()[line.saturating_sub(LINES_BELOW)..=line].iter();
        let stays = |new: &EditedLine| share_kept(&above, new.tokens(), RENAMED) >= LEAST_WHEN_RENAMED;
        has_words(&above) && above.len() <= MAX_TOKENS && !near.any(stays)
    }

    /// `own` is one line, and `ahead` runs on into the next ones, over which a formatter may have spread it.
    fn share_of_first_line(&self, own: &[LineToken], ahead: &[LineToken]) -> f32 {
        let shared = self.first_line.iter().filter(|token| token.is_word() && ahead.contains(token)).count();
        if own.len() == self.first_line.len() && shared > 0 && share_kept(&self.first_line, own, 1.0) >= SAME_SHAPE {
            return share_kept(&self.first_line, own, RENAMED).max(LEAST_OF_FIRST_LINE);
        }
        if shared < 2 { share_kept(&self.first_line, own, 0.0) } else { share_kept(&self.first_line, ahead, RENAMED) }
    }

    /// A flipped flag, another string or a dropped word such as `skip` is often just what the comment was about.
    fn has_turned_around(&self, text: &EditedText, line: usize) -> bool {
        let own = text.new_lines()[line].tokens();
        let may_be_wrapped = own.len() < self.first_line.len();
        let statement = text.new_lines()[line..].iter().take(if may_be_wrapped { LINES_OF_A_STATEMENT } else { 1 });
        let now: Vec<&LineToken> = statement.flat_map(EditedLine::tokens).collect();
        let gone: Vec<&LineToken> =
            self.first_line.iter().filter(|token| token.is_word() && !now.contains(token)).collect();
        let fresh = own.iter().filter(|token| token.is_word() && !self.first_line.contains(token));
        let runs_on_below = 2 * own.len() < self.first_line.len();
        let mut values = self.deleted.code[0].split(['"', '\'']).skip(1).step_by(2).filter(|text| !text.contains(' '));
        gone.iter().any(|token| ["true", "false"].iter().any(|flag| token.text.eq_ignore_ascii_case(flag)))
            || gone.len() > fresh.count() && !runs_on_below
            || values.any(|value| gone.iter().any(|token| value.contains(token.text)))
    }

    /// A comment cannot hold once the number that it gives leaves the code.
    fn has_lost_its_number(&self, found: &[LineToken]) -> bool {
        let said = tokens(&self.deleted.text);
        self.all
            .iter()
            .any(|token| token.kind == LineTokenKind::Number && said.contains(token) && !found.contains(token))
    }

    /// Whether the comment spoke of code that has gone: by its name, or in several of its words.
    fn has_lost_its_topic(&self, text: &EditedText, line: usize) -> bool {
        let around = text.new_lines().iter().take(line + LINES_BELOW).skip(line.saturating_sub(LINES_ABOVE));
        let now = around.map(|line| line.code).collect::<Vec<_>>().join("\n");
        let (said, then) = (&self.deleted.text, &self.deleted.deleted_code);
        if words(said).any(|name| is_compound(name) && then.contains(name) && !now.contains(name)) {
            return true;
        }
        let (said, then, now) = (telling_words(said), telling_words(then), telling_words(&now));
        let gone = said.iter().filter(|word| then.contains(*word) && !now.contains(*word)).count();
        let stay = said.intersection(&now).count();
        gone > 0 && 3 * gone >= stay || gone >= MAX_WORDS_GONE
    }
}

/// A comment at the end of a block often says why nothing more is done there.
fn ends_block(text: &EditedText, line: usize) -> bool {
    let mut below = text.new_lines()[line + 1..].iter().filter(|line| !line.code.is_empty());
    below.next().is_none_or(|next| next.code.starts_with([')', ']', '}']))
}
