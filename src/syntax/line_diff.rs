//! Which lines of a changed text are its old lines, whatever their indent and line ends.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::source::Source;

/// Lines from the first change to the last, in both texts together. Past this they are one hunk, which only makes
/// more comments count as changed.
const MAX_COMPARED_LINES: usize = 300_000;

pub struct LineDiff {
    /// Ordered; each pairs old lines with the new lines in their place, and says whether they are equal.
    hunks: Vec<(Range<usize>, Range<usize>, bool)>,
}

impl LineDiff {
    pub fn between(before: &Source, after: &Source) -> Self {
        fn trimmed(source: &Source) -> Vec<&str> {
            (0..source.lines.count()).map(|line| source.line(line).trim()).collect()
        }
        Self::between_lines(&trimmed(before), &trimmed(after))
    }

    pub fn between_lines(old: &[&str], new: &[&str]) -> Self {
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let (olds, news) = (head..old.len() - tail, head..new.len() - tail);
        if olds.len() + news.len() > MAX_COMPARED_LINES {
            let last = (olds.end..old.len(), news.end..new.len(), true);
            return Self { hunks: vec![(0..head, 0..head, true), (olds, news, false), last] };
        }
        let ops = similar::capture_diff_slices(Algorithm::Myers, old, new);
        Self { hunks: ops.iter().map(|op| (op.old_range(), op.new_range(), op.tag() == DiffTag::Equal)).collect() }
    }

    /// The line that `old` has become, if it is unchanged.
    pub fn same_line(&self, old: usize) -> Option<usize> {
        self.hunk_at(old).filter(|hunk| hunk.2).map(|(olds, news, _)| news.start + old - olds.start)
    }

    /// The new lines that stand where `old` stood.
    pub fn place_of(&self, old: usize) -> Range<usize> {
        match self.same_line(old) {
            Some(line) => line..line + 1,
            None => self.hunk_at(old).map_or(0..0, |hunk| hunk.1.clone()),
        }
    }

    /// The old and the new lines of the changed stretch at the new line `new`. Only an unchanged old line that
    /// `is_anchor` ends it, since a diff pairs up braces and blank lines by chance.
    pub fn changed_around(&self, new: usize, is_anchor: impl Fn(usize) -> bool) -> (Range<usize>, Range<usize>) {
        let own = self.hunks.partition_point(|hunk| hunk.1.end <= new).min(self.hunks.len() - 1);
        let is_open = |index: &usize| !self.hunks[*index].2 || !self.hunks[*index].0.clone().any(&is_anchor);
        let first = &self.hunks[(0..own).rev().take_while(is_open).last().unwrap_or(own)];
        let last = &self.hunks[(own + 1..self.hunks.len()).take_while(is_open).last().unwrap_or(own)];
        (first.0.start..last.0.end, first.1.start..last.1.end)
    }

    /// Each run of old lines that differs, with the new lines in its place.
    pub fn changes(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        self.hunks.iter().filter(|hunk| !hunk.2).map(|hunk| (hunk.0.clone(), hunk.1.clone()))
    }

    pub fn lost_lines(&self) -> impl Iterator<Item = usize> {
        self.changes().flat_map(|(old, _)| old)
    }

    fn hunk_at(&self, old: usize) -> Option<&(Range<usize>, Range<usize>, bool)> {
        self.hunks.get(self.hunks.partition_point(|hunk| hunk.0.end <= old))
    }
}
