//! Columns, order and blank lines that a formatter keeps only because a comment stands there.

use std::ops::Range;

use super::checks::Habit;
use super::site::{HabitTest, Site, members};
use crate::fix::edges;
use crate::syntax::Place;
use crate::text::lines::{indent, is_blank};

const IMPORT_WORDS: &[&str] = &["#include", "#import", "import ", "using ", "use ", "pub use ", "gem ", "require "];
const IMPORT_KINDS: &[&str] = &["import", "use_declaration", "extern_crate", "preproc_include", "using_directive"];
const OTHER_IMPORT_OPENINGS: &[&str] = &["from", "export", "extern", "global", "mod", "pub", "#", "@"];
const MAX_IMPORTED_NAMES: usize = 500;
const MAX_ALIGNED_LINES: usize = 40;

pub fn tool_that_would_move(site: &Site) -> Option<&'static str> {
    let tests: &[HabitTest] = if site.comment.place == Place::Trailing {
        &[(Habit::AlignsTrailingComments, sets_a_column), (Habit::AlignsTrailingComments, is_near_broken_column)]
    } else if site.brings_lines_together() {
        &[
            (Habit::SortsImportRuns, |site| !site.has_blank_line() && parts_unsorted_imports(site)),
            (Habit::GroupsImports, parts_unsorted_imports),
            (Habit::AlignsTrailingComments, parts_trailing_comments),
            (Habit::AlignsColumns, parts_columns),
            (Habit::AlignsAssignments, parts_assignments),
            (Habit::AlignsEverything, |site| neighbours(site).is_some()),
            (Habit::SpacesDefinitions, opens_block_above_definition),
            (Habit::ClosesUpDeclarations, excuses_blank_line),
            (Habit::TrimsBlocks, follows_blank_start),
        ]
    } else {
        &[(Habit::IndentsItsOffSwitch, stands_above_off_switch)]
    };
    for (habit, applies) in tests {
        if site.checks.has(*habit) && applies(site) {
            return site.checks.tool_that(*habit);
        }
    }
    None
}

/// The lines around the comment's own, up to the nearest blank ones.
fn run_of_lines(site: &Site) -> Range<usize> {
    let (source, own) = (site.source, site.first.line);
    let is_written = |line: &usize| !is_blank(source.line(*line));
    let above = (0..own).rev().take(MAX_ALIGNED_LINES).take_while(is_written).count();
    let below = (own + 1..source.lines.count()).take(MAX_ALIGNED_LINES).take_while(is_written).count();
    own - above..own + 1 + below
}

/// Whether something on a line nearby is padded out to the column that this comment has, or that its code sets.
fn sets_a_column(site: &Site) -> bool {
    let lead = site.source.lead(site.first);
    let columns = [lead.chars().count(), lead.trim_end().chars().count() + 1];
    let own_lines = site.comment.line - 1..site.comment.end_line;
    for line in run_of_lines(site).filter(|line| !own_lines.contains(line)) {
        let staying = site.staying_in(site.source.lines.span(line)).next();
        let text = match staying {
            Some(token) if token.place == Place::Trailing => format!("{}/", site.source.lead(token)),
            _ => site.code_on(line),
        };
        let chars: Vec<char> = text.chars().collect();
        let margin = indent(&text).len();
        let is_padded_to = |&column: &usize| {
            column > margin + 2 && column < chars.len() && chars[column] != ' ' && chars[column - 2..column] == [' '; 2]
        };
        if columns.iter().any(is_padded_to) {
            return true;
        }
    }
    false
}

/// Formatters with a line limit start a new column where a comment would not fit, so one less can move the others.
fn is_near_broken_column(site: &Site) -> bool {
    let lines = run_of_lines(site);
    site.checks.has(Habit::JoinsLines) && (lines.start + 1..lines.end).any(|line| {
        matches!((comment_column(site, line - 1), comment_column(site, line)), (Some(above), Some(below)) if above != below)
    })
}

/// Where the comment that stays after the code of `line` starts.
fn comment_column(site: &Site, line: usize) -> Option<usize> {
    let token = site.staying_in(site.source.lines.span(line)).find(|token| token.place == Place::Trailing)?;
    Some(site.source.lead(token).chars().count())
}

/// Whether a comment that changes its length could join or leave the column of those around it.
pub fn could_shift_neighbours(site: &Site, new_lines: &str) -> bool {
    let lines = run_of_lines(site);
    let span = site.source.lines.start(lines.start)..site.source.lines.start(lines.end);
    let own_column = site.source.lead(site.first).chars().count();
    let grows_too_long = new_lines.trim_end().chars().count() > site.checks.width;
    site.staying_in(span).any(|token| {
        let is_other = token.place == Place::Trailing && token.span != site.first.span;
        is_other && (grows_too_long || site.source.lead(token).chars().count() != own_column)
    })
}

/// The code above and below, if the two lines come to touch and stand at one depth.
fn neighbours(site: &Site) -> Option<(String, String)> {
    let (above, below) = (site.code_on(site.line_above()), site.code_on(site.line_below()));
    if site.has_blank_line() || indent(&above) != indent(&below) { None } else { Some((above, below)) }
}

fn parts_trailing_comments(site: &Site) -> bool {
    match (comment_column(site, site.line_above()), comment_column(site, site.line_below())) {
        (Some(above), Some(below)) => above != below && !site.has_blank_line(),
        _ => false,
    }
}

fn parts_columns(site: &Site) -> bool {
    let (Some(holder), Some((above, below))) = (site.holder(), neighbours(site)) else { return false };
    let is_table = match holder.kind() {
        "literal_value" => members(holder, 1).iter().any(|first| first.kind() == "keyed_element"),
        kind => kind.contains("declaration") || kind.ends_with("spec_list") && !kind.starts_with("import"),
    };
    if !is_table {
        return false;
    }
    let has_comment = |line: usize| site.staying_in(site.source.lines.span(line)).next().is_some();
    let (starts_above, starts_below) = (word_starts(&above), word_starts(&below));
    let has_uneven_cells = starts_above.len() != starts_below.len();
    let columns = if holder.kind() == "literal_value" { 2 } else { 3 };
    has_uneven_cells && (has_comment(site.line_above()) || has_comment(site.line_below()))
        || starts_above.iter().zip(&starts_below).take(columns).any(|(above, below)| above != below)
}

/// The column of each word, where a quoted string or a list of names counts as one.
fn word_starts(line: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let (mut previous, mut last_mark, mut is_quoted) = (' ', ' ', false);
    for (column, c) in line.chars().enumerate() {
        if !c.is_whitespace() {
            if previous.is_whitespace() && !is_quoted && last_mark != ',' {
                starts.push(column);
            }
            is_quoted ^= c == '"';
            last_mark = c;
        }
        previous = c;
    }
    starts
}

fn parts_assignments(site: &Site) -> bool {
    let Some((above, below)) = neighbours(site) else { return false };
    matches!((above.find(" = "), below.find(" = ")), (Some(above), Some(below)) if above != below)
}

/// Two imports stay as they are only if they touch, are of one form, and are in order whatever the letter case counts.
fn parts_unsorted_imports(site: &Site) -> bool {
    let end = site.before.len();
    let start = site.first.between_code.end;
    if !may_open_import(site) {
        return false;
    }
    let (Some(above), Some(below)) = (import_at(site, end - 1), import_at(site, start)) else { return false };
    let form = |import: &str| import.split_inclusive([' ', '"', '<', ':', '.']).next().unwrap_or("").to_owned();
    let is_in_order = above <= below && above.to_lowercase() <= below.to_lowercase() && form(above) == form(below);
    let is_plain = |import: &str| !import.contains(['{', ' ', '\n', '/', '.', '<']);
    let path = |import: &'_ str| import.rsplit(' ').next().unwrap_or("").to_owned();
    site.has_blank_line() || !is_in_order || !is_plain(&path(above)) || path(above) > path(below)
}

/// Spares most comments a search of the tree.
fn may_open_import(site: &Site) -> bool {
    let line = site.source.line(site.line_below()).trim_start();
    let mut lines_above = site.before.lines().rev().take(if site.first.in_brackets { MAX_IMPORTED_NAMES } else { 1 });
    IMPORT_WORDS.iter().chain(OTHER_IMPORT_OPENINGS).any(|word| line.starts_with(word.trim_end()))
        || line.contains("_dependency")
        || lines_above.any(|line| line.contains("import"))
}

/// The import, or the name in a list of imports, that the byte at `offset` belongs to.
fn import_at<'a>(site: &Site<'a>, offset: usize) -> Option<&'a str> {
    let mut ancestor = site.node_around(offset..offset + 1);
    while let Some(node) = ancestor.filter(|node| Some(*node) != site.holder()) {
        let (kind, text) = (node.kind(), site.text_of(node));
        let is_module = kind == "mod_item" && text.ends_with(';');
        let is_reexport = kind == "export_statement" && node.child_by_field_name("source").is_some();
        if node.is_named() && (is_module || is_reexport || IMPORT_KINDS.iter().any(|part| kind.contains(part))) {
            let outer =
                node.parent().filter(|parent| Some(*parent) != site.holder() && parent.kind().contains("import"));
            if outer.is_none() {
                return Some(text.trim());
            }
        }
        ancestor = node.parent();
    }
    let line = site.source.line(site.source.lines.line_at(offset)).trim();
    let is_in_list = site.holder().is_some_and(|list| list.kind().contains("import")) && !line.ends_with(['(', ')']);
    let is_dependency = line.split(' ').next().is_some_and(|call| call.ends_with("_dependency"));
    let has_attribute = line.starts_with("#[") && offset > site.first.span.start;
    if is_in_list || is_dependency || has_attribute || IMPORT_WORDS.iter().any(|word| line.starts_with(word)) {
        Some(line)
    } else {
        None
    }
}

fn opens_block_above_definition(site: &Site) -> bool {
    let is_definition = ["def ", "async def ", "class ", "@"].iter().any(|word| site.after.starts_with(word));
    if is_definition {
        return site.before.ends_with(':') && site.holder().is_some_and(|owner| !owner.kind().ends_with("_definition"));
    }
    let blank_lines = (site.comment.end_line..site.line_below()).filter(|line| is_blank(site.source.line(*line)));
    blank_lines.count() > 1 && import_at(site, site.before.len() - 1).is_some()
}

fn follows_blank_start(site: &Site) -> bool {
    edges::opens_block(site.source, site.first) && site.has_blank_line_in(site.line_above() + 1..site.first.line)
}

fn stands_above_off_switch(site: &Site) -> bool {
    let mut below = site.staying_in(site.first.span.end..site.first.between_code.end);
    site.after.starts_with('#') && below.any(|token| token.text(&site.source.text).contains("clang-format off"))
}

fn excuses_blank_line(site: &Site) -> bool {
    let next_mark = site.after.chars().find(|c| matches!(c, ';' | '{' | '}'));
    let is_before_declaration = next_mark != Some('{') && !site.after.starts_with('}');
    // The other way round, a comment can also stand in for the blank line that a rule needs above it.
    if site.has_blank_line() {
        site.before.ends_with(';') && is_before_declaration
    } else {
        !is_before_declaration && !site.before.ends_with('{') && !site.after.starts_with('}')
    }
}
