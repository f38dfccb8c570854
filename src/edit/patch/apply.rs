//! Applying a patch as the host would, noting which line of the patch gave each line of the result.

use std::collections::HashSet;

use super::parse::{self, Hunk, HunkLine, Operation, Section};
use crate::edit::matching::plain_punctuation;
use crate::edit::{FileChange, Files, PatchRules, Trace, WouldFail, fails};
use crate::text::lines::without_line_end;

/// A file named by two sections is left out: the hosts disagree on what the second one sees.
pub fn replay(text: &str, rules: PatchRules, files: &Files) -> Result<Vec<FileChange>, WouldFail> {
    tracing::trace!("replaying the call");
    let patch = parse::parse(text, rules)?;
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    let sections = || patch.sections.iter().enumerate().filter(|(index, _)| !is_added_again(&patch.sections[*index..]));
    for (_, section) in sections() {
        let paths = std::iter::once(&section.path).chain(section.move_to.as_ref().filter(|to| **to != section.path));
        repeated.extend(paths.filter(|path| !seen.insert(*path)));
    }
    let mut applied = Vec::new();
    for (index, section) in sections() {
        let path = section.move_to.as_ref().unwrap_or(&section.path);
        let Some(Ok(before)) =
            files.get(&section.path).filter(|_| !repeated.contains(path) && !repeated.contains(&section.path))
        else {
            continue;
        };
        let (after, origins) = match (section.operation, before) {
            (Operation::Add, _) => added(&section.hunks[0], rules),
            (_, None) => return Err(WouldFail(format!("{} does not exist", section.path))),
            (Operation::Delete, _) => (String::new(), Vec::new()),
            (Operation::Update, Some(before)) => updated(section, before, rules)?,
        };
        let trace = Trace::Patch { section: index, lines: origins };
        applied.push(FileChange { trace, ..FileChange::new(path, before.as_deref(), after) });
    }
    Ok(applied)
}

/// Deleting a file and adding it in the next section is how agents replace all of it.
fn is_added_again(sections: &[Section]) -> bool {
    let [first, second, ..] = sections else { return false };
    matches!((first.operation, second.operation), (Operation::Delete, Operation::Add)) && first.path == second.path
}

fn added(hunk: &Hunk, rules: PatchRules) -> (String, Vec<Option<usize>>) {
    let lines = match hunk.lines.split_last() {
        Some((last, rest)) if !rules.keeps_quoted_lines && last.text.is_empty() => rest,
        _ => &hunk.lines,
    };
    (lines.iter().flat_map(|line| [line.text, "\n"]).collect(), lines.iter().map(|line| Some(line.index)).collect())
}

/// A hunk's lines, and the old line at which they apply.
type Placed<'a, 'b> = (usize, &'a [HunkLine<'b>]);

fn updated(section: &Section, before: &str, rules: PatchRules) -> Result<(String, Vec<Option<usize>>), WouldFail> {
    let rewrites_lines = !rules.keeps_quoted_lines;
    let body = if rewrites_lines { crate::text::without_bom(before) } else { before };
    let whole: Vec<&str> = body.split_inclusive('\n').collect();
    // A host that rewrites lines takes a carriage return for part of the line.
    let old: Vec<&str> = whole
        .iter()
        .map(|line| if rewrites_lines { line.strip_suffix('\n').unwrap_or(line) } else { without_line_end(line) })
        .collect();
    let line_end =
        if !rewrites_lines && whole.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let kept =
        |at: usize| if whole[at].ends_with('\n') { whole[at].to_owned() } else { [whole[at], line_end].concat() };

    let mut result: Vec<(String, Option<usize>)> = Vec::new();
    let mut next = 0;
    for (start, lines) in place(section, &old, rules)? {
        if start < next {
            return Err(fails("two hunks overlap"));
        }
        result.extend((next..start).map(|at| (kept(at), None)));
        next = start;
        for line in lines {
            match line.sign {
                ' ' if !rewrites_lines => result.push((kept(next), Some(line.index))),
                ' ' | '+' => result.push(([line.text, line_end].concat(), Some(line.index))),
                _ => {}
            }
            next += usize::from(line.sign != '+');
        }
    }
    result.extend((next..old.len()).map(|at| (kept(at), None)));
    if rewrites_lines && result.last().is_some_and(|(line, _)| line == "\n") {
        result.pop();
    }
    let (lines, origins): (Vec<String>, _) = result.into_iter().unzip();
    Ok((before[..before.len() - body.len()].to_owned() + &lines.concat(), origins))
}

fn place<'a, 'b>(section: &'a Section<'b>, old: &[&str], rules: PatchRules) -> Result<Vec<Placed<'a, 'b>>, WouldFail> {
    let not_found = || WouldFail(format!("a hunk does not match {}", section.path));
    let mut placed = Vec::new();
    let mut from = 0;
    for hunk in &section.hunks {
        if let Some(anchor) = hunk.anchor {
            from = seek(old, &[anchor], from, false, rules).ok_or_else(not_found)? + 1;
        }
        let find = |lines: &'a [HunkLine<'b>]| {
            let quoted: Vec<&str> = lines.iter().filter(|line| line.sign != '+').map(|line| line.text).collect();
            Some((seek(old, &quoted, from, hunk.at_end_of_file, rules)?, quoted.len(), lines))
        };
        if hunk.lines.iter().all(|line| line.sign == '+') {
            let before_last_blank = rules.appends_before_last_blank && old.last() == Some(&"");
            placed.push((old.len() - usize::from(before_last_blank), hunk.lines.as_slice()));
            continue;
        }
        // A last empty line may stand for the file's final newline, not for a line of its own.
        let without_last_blank = || {
            hunk.lines
                .split_last()
                .filter(|(last, _)| last.sign == ' ' && last.text.is_empty())
                .and_then(|(_, rest)| find(rest))
        };
        let (start, length, lines) = find(&hunk.lines).or_else(without_last_blank).ok_or_else(not_found)?;
        placed.push((start, lines));
        from = start + length;
    }
    placed.sort_by_key(|(start, _)| *start);
    Ok(placed)
}

/// Whether `hunk`, with `quoted` for its quote, can apply at only one place in `text`. A host takes the first, and
/// appends a hunk that quotes nothing.
pub fn has_one_place(hunk: &Hunk, quoted: &[&str], text: &str, rules: PatchRules) -> bool {
    let lines = Vec::from_iter(crate::text::without_bom(text).lines());
    let quoted = quoted.strip_suffix(&[""]).unwrap_or(quoted);
    let anchor = hunk.anchor.and_then(|anchor| seek(&lines, &[anchor], 0, false, rules));
    let next_from = |line: usize| seek(&lines, quoted, line, false, rules);
    let first = next_from(anchor.map_or(0, |line| line + 1));
    first.is_some_and(|first| hunk.at_end_of_file || next_from(first + 1).is_none())
}

fn seek(lines: &[&str], quoted: &[&str], from: usize, at_end: bool, rules: PatchRules) -> Option<usize> {
    let last = lines.len().checked_sub(quoted.len()).filter(|_| !quoted.is_empty())?;
    let from = if at_end { last } else { from };
    type Comparison<'a> = &'a dyn Fn(&str, &str) -> bool;
    let comparisons: [Comparison; 4] =
        [&|a, b| a == b, &|a, b| a.trim_end() == b.trim_end(), &|a, b| a.trim() == b.trim(), &|a, b| {
            comparable(a, rules).eq(comparable(b, rules))
        }];
    comparisons.iter().find_map(|same| {
        (from..=last).find(|&start| quoted.iter().zip(&lines[start..]).all(|(quoted, line)| same(line, quoted)))
    })
}

fn comparable(line: &str, rules: PatchRules) -> impl Iterator<Item = char> {
    line.trim().chars().flat_map(move |c| {
        let (plain, times) = match c {
            '…' if rules.folds_ellipsis => ('.', 3),
            '\u{2212}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' if rules.folds_ellipsis => {
                (c, 1)
            }
            _ => (plain_punctuation(c), 1),
        };
        std::iter::repeat_n(plain, times)
    })
}
