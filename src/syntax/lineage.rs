//! Pairing new files with the old ones they came from. git itself sees no rename or copy to an untracked file.

use std::collections::{HashMap, HashSet};

use crate::text::words::Wording;

/// A line that this many old files share says nothing about which one a file came from.
const TOO_COMMON: usize = 50;
/// Two short files can be alike by chance.
const MIN_LINES_OF_COPY: usize = 5;

pub struct Lineage {
    files_with_line: HashMap<Wording, Vec<usize>>,
    line_counts: Vec<usize>,
}

/// The old file that shares the most lines with a text, and the lengths of the shorter and the longer of the two.
struct Closest {
    file: usize,
    shared: usize,
    shorter: usize,
    longer: usize,
}

fn distinct_lines(text: &str) -> HashSet<Wording> {
    text.lines().filter(|line| line.contains(char::is_alphanumeric)).map(Wording::new).collect()
}

impl Lineage {
    pub fn among<'a>(old_files: impl Iterator<Item = &'a str>) -> Self {
        let mut lineage = Self { files_with_line: HashMap::new(), line_counts: Vec::new() };
        for (index, lines) in old_files.map(distinct_lines).enumerate() {
            lineage.line_counts.push(lines.len());
            for line in lines {
                lineage.files_with_line.entry(line).or_default().push(index);
            }
        }
        lineage
    }

    /// Which of the old files, all of them deleted, `text` takes the place of.
    pub fn renamed_to(&self, text: &str) -> Option<usize> {
        let Closest { file, shared, shorter, .. } = self.closest_to(text)?;
        (2 * shared >= shorter).then_some(file)
    }

    pub fn copied_to(&self, text: &str) -> Option<usize> {
        let Closest { file, shared, longer, .. } = self.closest_to(text)?;
        (2 * shared >= longer && shared >= MIN_LINES_OF_COPY).then_some(file)
    }

    fn closest_to(&self, text: &str) -> Option<Closest> {
        if self.line_counts.is_empty() {
            return None;
        }
        let lines = distinct_lines(text);
        let mut counts: HashMap<usize, usize> = HashMap::new();
        for files in
            lines.iter().filter_map(|line| self.files_with_line.get(line)).filter(|files| files.len() < TOO_COMMON)
        {
            files.iter().for_each(|&file| *counts.entry(file).or_default() += 1);
        }
        let (file, shared) = counts.into_iter().max_by_key(|&(file, count)| (count, file))?;
        let (old, new) = (self.line_counts[file], lines.len());
        Some(Closest { file, shared, shorter: old.min(new), longer: old.max(new) })
    }
}
