//! Pairing new files with the deleted ones they came from. git itself sees no rename to an untracked file.

use std::collections::{HashMap, HashSet};

use crate::analysis::text::words::Wording;

/// A line that this many deleted files share says nothing about which one a file came from.
const TOO_COMMON: usize = 50;

pub struct Renames {
    files_with_line: HashMap<Wording, Vec<usize>>,
    line_counts: Vec<usize>,
}

fn distinct_lines(text: &str) -> HashSet<Wording> {
    text.lines().filter(|line| line.contains(char::is_alphanumeric)).map(Wording::new).collect()
}

impl Renames {
    pub fn among<'a>(deleted: impl Iterator<Item = &'a str>) -> Self {
        let mut renames = Self { files_with_line: HashMap::new(), line_counts: Vec::new() };
        for (index, lines) in deleted.map(distinct_lines).enumerate() {
            renames.line_counts.push(lines.len());
            for line in lines {
                renames.files_with_line.entry(line).or_default().push(index);
            }
        }
        renames
    }

    /// The deleted file with which `text` shares the most, if that is half of the shorter one.
    pub fn closest_to(&self, text: &str) -> Option<usize> {
        if self.line_counts.is_empty() {
            return None;
        }
        let lines = distinct_lines(text);
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for files in
            lines.iter().filter_map(|line| self.files_with_line.get(line)).filter(|files| files.len() < TOO_COMMON)
        {
            files.iter().for_each(|&file| *shared.entry(file).or_default() += 1);
        }
        let (file, count) = shared.into_iter().max_by_key(|&(file, count)| (count, file))?;
        (count * 2 >= lines.len().min(self.line_counts[file])).then_some(file)
    }
}
