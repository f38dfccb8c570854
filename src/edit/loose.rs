//! Loose matching tries ever looser ways to find a quote, and takes the first match that is unique.

use crate::text::words::on_one_line;

const MIN_LIKENESS: f64 = 0.65;

struct File<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
}

type Way = for<'a> fn(&File<'a>, &str) -> Vec<&'a str>;

const WAYS: [Way; 7] =
    [by_trimmed_lines, by_anchors, by_words, by_relative_indent, by_unescaping, by_trimmed_ends, by_half_of_the_lines];

/// The text of the file that `quote` stands for.
pub fn find(text: &str, quote: &str, all: bool) -> Result<String, &'static str> {
    let is_unique = |found: &str| all || text.find(found) == text.rfind(found);
    if text.contains(quote) && is_unique(quote) {
        return Ok(quote.to_owned());
    }
    let file = File { text, lines: text.split('\n').collect() };
    for found in WAYS.iter().flat_map(|way| way(&file, quote)) {
        if found.is_empty() || is_far_larger(found, quote) {
            return Err("the match is much larger than the old text");
        }
        if is_unique(found) {
            return Ok(found.to_owned());
        }
    }
    Err("the old text is not in the file exactly once")
}

fn is_far_larger(found: &str, quote: &str) -> bool {
    let (lines, length) = (quote.split('\n').count(), quote.trim().len());
    found.split('\n').count() >= (lines + 3).max(lines * 2)
        || lines > 1 && found.trim().len() > (length + 500).max(length * 4)
}

impl<'a> File<'a> {
    fn joined(&self, lines: &[&'a str]) -> &'a str {
        let offset = |line: &str| line.as_ptr() as usize - self.text.as_ptr() as usize;
        match (lines.first(), lines.last()) {
            (Some(first), Some(last)) => &self.text[offset(first)..offset(last) + last.len()],
            _ => "",
        }
    }

    /// Every run of as many lines as `quote` has.
    fn blocks_like(&self, quote: &str) -> impl Iterator<Item = &'a str> {
        self.lines.windows(quote.split('\n').count()).map(|lines| self.joined(lines))
    }

    /// From each line like the quote's first to the next that is like its last, with at least one between.
    fn anchored(&self, quote: &[&str]) -> Vec<&[&'a str]> {
        let is_like = |line: &str, quoted: Option<&&str>| quoted.is_some_and(|quoted| line.trim() == quoted.trim());
        let starts = (0..self.lines.len()).filter(|&start| is_like(self.lines[start], quote.first()));
        let block = |start: usize| {
            let end = (start + 2..self.lines.len().min(start + 2 * quote.len() + 2))
                .find(|&end| is_like(self.lines[end], quote.last()))?;
            Some(&self.lines[start..=end])
        };
        starts.filter_map(block).collect()
    }
}

fn quoted_lines(quote: &str) -> Vec<&str> {
    quote.strip_suffix('\n').unwrap_or(quote).split('\n').collect()
}

fn by_trimmed_lines<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    let quote = quoted_lines(quote);
    let matches = |lines: &&[&str]| lines.iter().zip(&quote).all(|(line, quoted)| line.trim() == quoted.trim());
    file.lines.windows(quote.len()).filter(matches).map(|lines| file.joined(lines)).collect()
}

fn by_anchors<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    if quote.split('\n').count() < 3 {
        return Vec::new();
    }
    let quote = quoted_lines(quote);
    let likeness = |block: &[&str]| {
        let middle = block.len().min(quote.len()).saturating_sub(2);
        let pairs = block.iter().zip(&quote).skip(1).take(middle).map(|(a, b)| (a.trim(), b.trim()));
        let sum: f64 = pairs
            .filter(|(a, b)| !a.is_empty() || !b.is_empty())
            .map(|(a, b)| strsim::normalized_levenshtein(a, b))
            .sum();
        if middle == 0 { 1.0 } else { sum / middle as f64 }
    };
    let near_in_size =
        file.anchored(&quote).into_iter().filter(|block| block.len().abs_diff(quote.len()) <= (quote.len() / 4).max(1));
    let best = near_in_size.map(|block| (likeness(block), block)).rev().max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness >= MIN_LIKENESS).map(|(_, block)| file.joined(block)).into_iter().collect()
}

fn by_words<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    let wanted = on_one_line(quote);
    let words: Vec<&str> = quote.split_whitespace().collect();
    let within = |line: &'a str| {
        line.match_indices(words.first()?).find_map(|(start, first)| {
            let rest = words[1..].iter().try_fold(&line[start + first.len()..], |rest, word| {
                rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix(word)
            })?;
            Some(&line[start..line.len() - rest.len()])
        })
    };
    let has_the_words = |text: &&str| text.split_whitespace().eq(wanted.split(' '));
    let in_lines = file.lines.iter().filter_map(|line| Some(*line).filter(has_the_words).or_else(|| within(line)));
    in_lines.chain(file.blocks_like(quote).filter(|_| quote.contains('\n')).filter(has_the_words)).collect()
}

fn by_relative_indent<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    fn dedented(text: &str) -> Vec<&str> {
        let written = text.split('\n').filter(|line| !line.trim().is_empty());
        let margin = written.map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
        text.split('\n')
            .map(|line| if line.trim().is_empty() { line } else { line.get(margin..).unwrap_or(line) })
            .collect()
    }
    let wanted = dedented(quote);
    let first_word = quote.split_whitespace().next();
    file.blocks_like(quote)
        .filter(|block| block.split_whitespace().next() == first_word && dedented(block) == wanted)
        .collect()
}

fn by_unescaping<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    let wanted = unescaped(quote);
    let is_like = |block: &&str| block.contains('\\') && unescaped(block) == wanted || *block == wanted;
    file.text.matches(&wanted).take(1).chain(file.blocks_like(&wanted).filter(is_like)).collect()
}

fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(match chars.next_if(|next| c == '\\' && "ntr'\"`\\\n$".contains(*next)) {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            escaped => escaped.unwrap_or(c),
        });
    }
    plain
}

fn by_trimmed_ends<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    let wanted = quote.trim();
    if wanted == quote {
        return Vec::new();
    }
    file.text.matches(wanted).take(1).chain(file.blocks_like(quote).filter(|block| block.trim() == wanted)).collect()
}

fn by_half_of_the_lines<'a>(file: &File<'a>, quote: &str) -> Vec<&'a str> {
    if quote.split('\n').count() < 3 {
        return Vec::new();
    }
    let quote = quoted_lines(quote);
    let half_match = |block: &&[&str]| {
        let middle = block.iter().zip(&quote).skip(1).take(block.len() - 2).map(|(a, b)| (a.trim(), b.trim()));
        let written = middle.filter(|(a, b)| !a.is_empty() || !b.is_empty());
        written.clone().filter(|(a, b)| a == b).count() * 2 >= written.count()
    };
    file.anchored(&quote)
        .into_iter()
        .filter(|block| block.len() == quote.len())
        .filter(half_match)
        .map(|block| file.joined(block))
        .collect()
}
