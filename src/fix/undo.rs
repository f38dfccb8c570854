//! Puts the lines of a revision back as their author had them, wherever they have moved to.

use super::{Revision, same_tree};
use crate::syntax::{Language, Policy, Source};
use crate::text::lines::{Lines, indent, line_end_at};
use crate::text::without_bom;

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

struct Place {
    line: usize,
    /// How many of the landmarks stand beside it.
    fit: usize,
    holds_sent: bool,
}

impl Revision {
    /// `None` when `text` already holds the author's lines.
    pub fn undone(&self, text: &str) -> Result<Option<String>, CannotUndo> {
        self.undone_as(Language::detect(&self.path, text).ok_or(CannotUndo::ChangesCode)?, text)
    }

    /// For a text whose language its path does not tell.
    pub fn undone_as(&self, language: &'static Language, text: &str) -> Result<Option<String>, CannotUndo> {
        let lines = Lines::new(text);
        let file: Vec<&str> = (0..lines.count()).map(|line| lines.text(text, line)).collect();
        let place = self.find(&file)?;
        if place.holds_sent {
            return Ok(None);
        }
        let (start, end) = (lines.start(place.line), lines.start(place.line + self.written.lines().count()));
        let (old_indent, new_indent) = self.indents(&file, place.line);
        let line_end = line_end_at(text, start);
        let mut restored = text[..start].to_owned();
        if !without_bom(&restored).is_empty() && !restored.ends_with(['\n', '\r']) {
            restored.push_str(line_end);
        }
        for line in without_bom(&self.sent).split_inclusive('\n') {
            let bare = line.trim_end_matches(['\r', '\n']);
            match bare.strip_prefix(old_indent).filter(|_| !bare.is_empty()) {
                Some(rest) => restored.extend([new_indent, rest]),
                None => restored.push_str(bare),
            }
            if bare.len() < line.len() || end < text.len() {
                restored.push_str(line_end);
            }
        }
        restored.push_str(&text[end..]);
        let parse = |text: &str| Source::parse_as(language, &self.path, text.to_owned(), &Policy::default());
        match (parse(text), parse(&restored)) {
            (Ok(now), Ok(then)) if same_tree::same_code(&now, &then) => Ok(Some(restored)),
            _ => Err(CannotUndo::ChangesCode),
        }
    }

    /// How many of the lines that stood around the revision stand around its place in `text`.
    pub fn fit_in(&self, text: &str) -> Result<usize, CannotUndo> {
        Ok(self.find(&text.lines().collect::<Vec<_>>())?.fit)
    }

    /// Whether `text` holds the author's lines again.
    pub fn is_undone_in(&self, text: &str) -> bool {
        self.find(&without_bom(text).lines().collect::<Vec<_>>()).is_ok_and(|place| place.holds_sent)
    }

    fn find(&self, file: &[&str]) -> Result<Place, CannotUndo> {
        let mut places = self.places(file, &self.sent, true);
        let restored: Vec<(usize, usize)> =
            places.iter().map(|place| (place.line, place.line + self.sent.lines().count())).collect();
        let is_clear = |place: &Place| !restored.iter().any(|&(start, end)| (start..=end).contains(&place.line));
        places.extend(self.places(file, &self.written, false).into_iter().filter(is_clear));
        let best = places.iter().map(|place| place.fit).max().ok_or(CannotUndo::PlaceGone)?;
        places.retain(|place| place.fit == best);
        let distance = |place: &Place| (place.line + 1).abs_diff(self.line);
        places.sort_by_key(distance);
        let mut places = places.into_iter();
        match (places.next(), places.next()) {
            (Some(only), None) => Ok(only),
            (Some(nearest), Some(next))
                if distance(&nearest) <= NEAR_LINES && distance(&next) > 2 * distance(&nearest) =>
            {
                Ok(nearest)
            }
            _ => Err(CannotUndo::Ambiguous),
        }
    }

    fn places(&self, file: &[&str], lines: &str, holds_sent: bool) -> Vec<Place> {
        let wanted: Vec<&str> = without_bom(lines).lines().map(str::trim).collect();
        let (above, below): (Vec<&str>, Vec<&str>) =
            (without_bom(&self.above).lines().rev().collect(), self.below.lines().collect());
        let place = |line: usize| {
            let (before, rest) = file.split_at(line);
            let (own, after) = rest.split_at_checked(wanted.len())?;
            own.iter().map(|line| line.trim()).eq(wanted.iter().copied()).then_some(())?;
            let (fit_above, fit_below) =
                (fit(&above, before.iter().rev(), !own.is_empty()), fit(&below, after.iter(), !own.is_empty()));
            // A comment speaks of the code below it, so where that has gone the lines above are not enough.
            let is_anchored = own.iter().any(|line| has_words(line))
                || below.iter().take(fit_below).any(|line| has_words(line))
                || !below.first().is_some_and(|line| has_words(line))
                    && (above.iter().take(fit_above).any(|line| has_words(line))
                        || (fit_above, fit_below) == (above.len(), below.len()));
            is_anchored.then_some(Place { line, fit: fit_above + fit_below, holds_sent })
        };
        (0..=file.len()).filter_map(place).collect()
    }

    /// The indent of the first line from the place on, then and now.
    fn indents<'a>(&'a self, file: &[&'a str], line: usize) -> (&'a str, &'a str) {
        let then = without_bom(&self.written).lines().chain(self.below.lines());
        let mut pairs = then.zip(file.iter().skip(line)).take_while(|(then, now)| is_same(then, now));
        pairs.find(|(then, _)| !then.trim().is_empty()).map_or(("", ""), |(then, now)| (indent(then), indent(now)))
    }
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Passes over comments that were put back since, but not beside an empty place, which they would blur.
fn fit<'a>(landmarks: &[&str], mut lines: impl Iterator<Item = &'a &'a str>, has_own_lines: bool) -> usize {
    let stands_next = |(index, landmark): &(usize, &&str)| {
        let may_pass = has_own_lines || *index > 0;
        lines
            .find(|line| is_same(landmark, line) || !(may_pass && opens_comment(line)))
            .is_some_and(|line| is_same(landmark, line))
    };
    landmarks.iter().enumerate().take_while(stands_next).count()
}

fn opens_comment(text: &str) -> bool {
    ["//", "/*", "#", "--"].iter().any(|marker| text.trim_start().starts_with(marker))
}

/// The line may have got its own trailing comment back.
fn is_same(landmark: &str, line: &str) -> bool {
    let rest = line.trim().strip_prefix(landmark.trim());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']) && opens_comment(rest))
}
