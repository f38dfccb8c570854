//! Puts the lines of revisions back as their author had them, wherever they have moved to.

use super::{Revision, same_tree};
use crate::syntax::{Protection, Source};
use crate::text::lines::{indent, line_end_at};
use crate::text::splice::Splice;
use crate::text::without_bom;
use crate::text::words::without_whitespace;

/// Undoing a neighbour shifts a place by about this many lines.
const NEAR_LINES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CannotUndo {
    #[error("the code that the comment stood beside has changed or gone")]
    PlaceGone,
    #[error("several places now look like the one where the comment stood")]
    Ambiguous,
    #[error("putting the comment back there would change the code")]
    ChangesCode,
}

/// For one revision: whether it was put back, or else was in the file already.
pub type Outcome = Result<bool, CannotUndo>;

/// A file in which the places of revisions are sought.
pub struct UndoTarget<'a> {
    source: &'a Source,
    lines: Vec<TargetLine<'a>>,
}

struct TargetLine<'a> {
    trimmed: &'a str,
    /// Where the line holds a comment, the rest of it without whitespace.
    code: Option<String>,
    has_directive: bool,
}

struct Slot {
    line: usize,
    /// How many of the landmarks stand beside it.
    fit: usize,
    holds_sent: bool,
}

/// A revision's lines, trimmed. Those above start with the nearest.
struct Landmarks<'a> {
    sent: Vec<&'a str>,
    written: Vec<&'a str>,
    above: Vec<&'a str>,
    below: Vec<&'a str>,
}

impl<'a> UndoTarget<'a> {
    pub fn new(source: &'a Source) -> Self {
        let plain = |line| TargetLine { trimmed: trimmed(source.line(line)), code: None, has_directive: false };
        let mut lines: Vec<TargetLine> = (0..source.lines.count()).map(plain).collect();
        for token in &source.tokens {
            for (number, line) in lines.iter_mut().enumerate().take(token.end_line + 1).skip(token.line) {
                line.code.get_or_insert_with(|| without_whitespace(&source.code_in(source.lines.span(number))));
                line.has_directive |= token.protection == Some(Protection::Directive);
            }
        }
        Self { source, lines }
    }

    /// `revisions` were made together, and are in the file's order. Gives the splices, and an outcome for each.
    pub fn undo(&self, revisions: &[&Revision]) -> (Vec<Splice>, Vec<Outcome>) {
        let (mut slots, mut shift) = (Vec::new(), 0);
        for revision in revisions {
            let slot = self.find(revision, revision.line.saturating_add_signed(shift));
            if let Ok(slot) = &slot {
                let growth = revision.sent.lines().count() as isize - revision.written.lines().count() as isize;
                shift = slot.line as isize + 1 - revision.line as isize + if slot.holds_sent { growth } else { 0 };
            }
            slots.push(slot);
        }
        let mut outcomes: Vec<Outcome> = Vec::new();
        let mut splices: Vec<(usize, Splice)> = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            outcomes.push(slot.as_ref().map(|slot| !slot.holds_sent).map_err(|cause| *cause));
            let Ok(Slot { line, holds_sent: false, .. }) = *slot else { continue };
            // Of two comments that were removed from one place, the later may be back already.
            let next = slots.get(index + 1).filter(|_| revisions[index + 1].line == revisions[index].line);
            let line = next.and_then(|next| next.as_ref().ok()).map_or(line, |next| line.min(next.line));
            splices.push((index, self.splice(revisions[index], line)));
        }
        splices.sort_by_key(|(_, splice)| (splice.span.start, splice.span.end));
        splices.dedup_by(|(index, later), (_, earlier)| {
            let overlaps = later.span.start < earlier.span.end;
            if overlaps {
                outcomes[*index] = Err(CannotUndo::Ambiguous);
            }
            overlaps
        });
        (self.leaving_the_code(&splices, &mut outcomes), outcomes)
    }

    /// How many of the lines that stood around the revision stand around its place.
    pub fn fit_of(&self, revision: &Revision) -> Result<usize, CannotUndo> {
        Ok(self.find(revision, revision.line)?.fit)
    }

    /// Whether the file holds the author's lines again.
    pub fn is_undone(&self, revision: &Revision) -> bool {
        self.find(revision, revision.line).is_ok_and(|slot| slot.holds_sent)
    }

    /// The splices after which the code parses the same. One parse shows that for all, unless one of them fails.
    fn leaving_the_code(&self, splices: &[(usize, Splice)], outcomes: &mut [Outcome]) -> Vec<Splice> {
        let is_harmless = |all: &[Splice]| {
            all.is_empty() || self.source.spliced(all).is_ok_and(|then| same_tree::same_code(self.source, &then))
        };
        let mut all: Vec<Splice> = splices.iter().map(|(_, splice)| splice.clone()).collect();
        if is_harmless(&all) {
            return all;
        }
        if splices.len() > 1 {
            let (first, second) = splices.split_at(splices.len() / 2);
            all = [first, second].map(|half| self.leaving_the_code(half, outcomes)).concat();
            if is_harmless(&all) {
                return all;
            }
        }
        splices.iter().for_each(|(index, _)| outcomes[*index] = Err(CannotUndo::ChangesCode));
        Vec::new()
    }

    fn splice(&self, revision: &Revision, line: usize) -> Splice {
        let Source { text, lines, .. } = self.source;
        let [sent, written] =
            [&revision.sent, &revision.written].map(|lines| if line == 0 { without_bom(lines) } else { lines });
        let span = lines.start(line)..lines.start(line + written.lines().count());
        let is_as_we_left_it = text[..span.start].ends_with(&revision.above)
            && text[span.clone()] == *written
            && text[span.end..].starts_with(&revision.below)
            && (span.end == text.len() || !revision.below.is_empty());
        if is_as_we_left_it {
            return Splice::new(span, sent);
        }
        let (old_indent, new_indent) = self.indents(revision, line);
        let line_end = line_end_at(text, span.start);
        let mut restored = String::new();
        if span.start > lines.start(0) && !text[..span.start].ends_with(['\n', '\r']) {
            restored.push_str(line_end);
        }
        for line in sent.split_inclusive('\n') {
            let bare = line.trim_end_matches(['\r', '\n']);
            match bare.strip_prefix(old_indent).filter(|_| !bare.is_empty()) {
                Some(rest) => restored.extend([new_indent, rest]),
                None => restored.push_str(bare),
            }
            if bare.len() < line.len() || span.end < text.len() {
                restored.push_str(line_end);
            }
        }
        // A directive that came since must stay next to its code.
        let is_new_directive = |line: &&TargetLine| {
            line.has_directive
                && line.is_only_comment()
                && !line.trimmed.starts_with("#!")
                && !revision.above.contains(line.trimmed)
        };
        let directives = self.lines[..line].iter().rev().take_while(is_new_directive).count();
        let above_directives = lines.start(line - directives);
        Splice::new(if span.is_empty() { above_directives..above_directives } else { span }, restored)
    }

    /// `expected` is the line where it should be, counting from 1.
    fn find(&self, revision: &Revision, expected: usize) -> Result<Slot, CannotUndo> {
        let marks = Landmarks::of(revision);
        let is_perfect = |slot: &Slot| slot.fit == marks.above.len() + marks.below.len();
        let at_once = |holds_sent| self.slot_at(expected.saturating_sub(1), &marks, holds_sent).filter(is_perfect);
        if let Some(slot) = at_once(true).or_else(|| at_once(false)) {
            return Ok(slot);
        }
        let all =
            |holds_sent| Vec::from_iter((0..=self.lines.len()).filter_map(|at| self.slot_at(at, &marks, holds_sent)));
        let (mut slots, mut open) = (all(true), all(false));
        open.retain(|slot| {
            let before = &slots[..slots.partition_point(|restored| restored.line <= slot.line)];
            before.last().is_none_or(|restored| restored.line + marks.sent.len() < slot.line)
        });
        slots.extend(open);
        let best = slots.iter().map(|slot| slot.fit).max().ok_or(CannotUndo::PlaceGone)?;
        slots.retain(|slot| slot.fit == best);
        let distance = |slot: &Slot| (slot.line + 1).abs_diff(expected);
        slots.sort_by_key(distance);
        let mut slots = slots.into_iter();
        match (slots.next(), slots.next()) {
            (Some(only), None) => Ok(only),
            (Some(nearest), Some(next))
                if distance(&nearest) <= NEAR_LINES && distance(&next) > 2 * distance(&nearest) =>
            {
                Ok(nearest)
            }
            _ => Err(CannotUndo::Ambiguous),
        }
    }

    fn slot_at(&self, line: usize, marks: &Landmarks, holds_sent: bool) -> Option<Slot> {
        let Landmarks { above, below, .. } = marks;
        let wanted = if holds_sent { &marks.sent } else { &marks.written };
        let (before, rest) = self.lines.split_at_checked(line)?;
        let (own, after) = rest.split_at_checked(wanted.len())?;
        own.iter().map(|line| line.trimmed).eq(wanted.iter().copied()).then_some(())?;
        let (fit_above, fit_below) =
            (fit(above, before.iter().rev(), !own.is_empty()), fit(below, after.iter(), !own.is_empty()));
        // A comment speaks of the code below it, so where that has gone the lines above are not enough.
        let is_anchored = has_words(wanted)
            || has_words(&below[..fit_below])
            || !has_words(&below[..below.len().min(1)])
                && (has_words(&above[..fit_above]) || (fit_above, fit_below) == (above.len(), below.len()));
        is_anchored.then_some(Slot { line, fit: fit_above + fit_below, holds_sent })
    }

    /// The indent of the first line from the place on, then and now.
    fn indents(&self, revision: &'a Revision, line: usize) -> (&'a str, &'a str) {
        let then = without_bom(&revision.written).lines().chain(revision.below.lines());
        let mut pairs = then.zip(line..self.lines.len()).take_while(|(then, now)| self.lines[*now].is(then.trim()));
        let first = pairs.find(|(then, _)| !then.trim().is_empty());
        first.map_or(("", ""), |(then, now)| (indent(then), indent(self.source.line(now))))
    }
}

impl<'a> Landmarks<'a> {
    fn of(revision: &'a Revision) -> Self {
        let lines_of = |text: &'a String| Vec::from_iter(without_bom(text).lines().map(trimmed));
        let [sent, written, mut above, below] =
            [&revision.sent, &revision.written, &revision.above, &revision.below].map(lines_of);
        above.reverse();
        Self { sent, written, above, below }
    }
}

impl TargetLine<'_> {
    fn is_only_comment(&self) -> bool {
        self.code.as_ref().is_some_and(String::is_empty)
    }

    /// The line may have got its own trailing comment back.
    fn is(&self, landmark: &str) -> bool {
        let has_its_code = |code: &String| code.chars().eq(landmark.chars().filter(|c| !c.is_whitespace()));
        self.trimmed == landmark || !landmark.is_empty() && self.code.as_ref().is_some_and(has_its_code)
    }
}

/// Files that were joined may have a byte order mark on any line.
fn trimmed(line: &str) -> &str {
    without_bom(line).trim()
}

fn has_words(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.contains(char::is_alphanumeric))
}

/// Passes over comments that were put back since, but not beside an empty place, which they would blur.
fn fit<'a>(landmarks: &[&str], mut lines: impl Iterator<Item = &'a TargetLine<'a>>, has_own_lines: bool) -> usize {
    let stands_next = |(index, landmark): &(usize, &&str)| {
        let may_pass = has_own_lines || *index > 0;
        lines
            .find(|line| line.is(landmark) || !(may_pass && line.is_only_comment()))
            .is_some_and(|line| line.is(landmark))
    };
    landmarks.iter().enumerate().take_while(stands_next).count()
}
