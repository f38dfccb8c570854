//! Changing a patch as little as possible so that it gives another result.

use similar::{Algorithm, DiffTag};

use super::apply::{has_one_place, replay};
use super::parse::{self, Hunk, HunkLine, Operation, Section};
use crate::edit::{FileChange, Files, PatchRules, Trace, requote};
use crate::fix::{Refusal, Revision};
use crate::text::lines::{Lines, without_line_end};
use crate::text::splice::{self, Splice};

/// For each line of the patch, the lines to stand in its place.
#[derive(Clone)]
struct PatchLines(Vec<Vec<String>>);

impl PatchLines {
    fn new(lines: &[&str]) -> Self {
        Self(lines.iter().map(|line| vec![(*line).to_owned()]).collect())
    }

    fn text(&self) -> String {
        self.0.concat().join("\n")
    }

    fn without(&self, lines: std::ops::Range<usize>) -> Self {
        let mut draft = self.clone();
        draft.0[lines].fill(Vec::new());
        draft
    }
}

/// `splices` holds, for each of the `changes` that the first of `all_rules` gives, what is to change in it. The result is right in all of them.
pub fn amended(
    text: &str,
    all_rules: &[PatchRules],
    files: &Files,
    changes: &[FileChange],
    splices: &[&[Splice]],
) -> Result<String, Refusal> {
    let rules = *all_rules.first().ok_or(Refusal::Inexpressible)?;
    let patch = parse::parse(text, rules).map_err(|_| Refusal::Inexpressible)?;
    let mut draft = PatchLines::new(&patch.lines);
    let mut emptied = 0;
    for (file, splices) in changes.iter().zip(splices).filter(|(_, splices)| !splices.is_empty()) {
        let Trace::Patch { section, lines: origins } = &file.trace else { return Err(Refusal::Inexpressible) };
        let (section, wanted) = (&patch.sections[*section], splice::apply(&file.after, splices));
        if section.operation == Operation::Update && section.move_to.is_none() && wanted == file.before {
            draft = draft.without(section.span.clone());
            emptied += 1;
            continue;
        }
        let is_right = |draft: &PatchLines| {
            let alone =
                ["*** Begin Patch", &draft.0[section.span.clone()].concat().join("\n"), "*** End Patch"].join("\n");
            all_rules.iter().all(|&rules| {
                replay(&alone, rules, files).is_ok_and(|result| result.first().is_some_and(|file| file.after == wanted))
            })
        };
        let edited = in_place(&draft, &patch.lines, &file.after, origins, splices, rules).filter(is_right);
        let edited = edited.map(|edited| without_idle_hunks(edited, section, is_right));
        let afresh = || {
            [3, 20, usize::MAX / 4]
                .into_iter()
                .map(|context| afresh(&draft, section, &file.before, &wanted, context, rules))
                .find(is_right)
        };
        draft = edited.or_else(afresh).ok_or(Refusal::Inexpressible)?;
    }
    if emptied == patch.sections.len() { Err(Refusal::NothingLeft) } else { Ok(draft.text()) }
}

fn patch_lines(sign: char, text: &str, rules: PatchRules) -> Vec<String> {
    let line = |line: &str| {
        format!("{sign}{}", if rules.strict_grammar { without_line_end(line) } else { line.trim_end_matches('\n') })
    };
    text.split_inclusive('\n').map(line).collect()
}

/// `None` when a splice reaches a line that the patch does not hold.
fn in_place(
    draft: &PatchLines,
    patch: &[&str],
    after: &str,
    origins: &[Option<usize>],
    splices: &[Splice],
    rules: PatchRules,
) -> Option<PatchLines> {
    let (mut draft, lines) = (draft.clone(), Lines::new(after));
    for change in splice::by_whole_lines(after, splices) {
        let mut last = None;
        for line in lines.line_at(change.span.start)..=lines.line_at(change.span.end.saturating_sub(1)) {
            let index = (*origins.get(line)?)?;
            draft.0[index] = if patch[index].starts_with('+') {
                Vec::new()
            } else {
                vec![format!("-{}", patch[index].get(1..).unwrap_or(""))]
            };
            last = Some(index);
        }
        draft.0[last?].extend(patch_lines('+', &change.text, rules));
    }
    Some(draft)
}

/// A hunk that no longer changes anything goes, unless the next one needs it to find its place.
fn without_idle_hunks(draft: PatchLines, section: &Section, is_right: impl Fn(&PatchLines) -> bool) -> PatchLines {
    section.hunks.iter().fold(draft, |draft, hunk| {
        let side = |skipped: char| {
            let lines =
                hunk.lines.iter().flat_map(|line| &draft.0[line.index]).filter(|line| !line.starts_with(skipped));
            lines.map(|line| line.get(1..).unwrap_or("")).collect::<Vec<_>>()
        };
        let was_busy = hunk.lines.iter().any(|line| line.sign != ' ');
        let is_idle = section.operation == Operation::Update && was_busy && side('+') == side('-');
        is_idle.then(|| draft.without(hunk.span.clone())).filter(&is_right).unwrap_or(draft)
    })
}

/// The section's body written anew, from a diff with `context` lines around each change.
fn afresh(
    draft: &PatchLines,
    section: &Section,
    before: &str,
    wanted: &str,
    context: usize,
    rules: PatchRules,
) -> PatchLines {
    let mut body = Vec::new();
    if section.operation == Operation::Add {
        body = patch_lines('+', wanted, rules);
    } else {
        let lines = |text: &str| {
            patch_lines(' ', if rules.keeps_quoted_lines { text } else { crate::text::without_bom(text) }, rules)
        };
        let (old, new) = (lines(before), lines(wanted));
        let signed =
            |sign: char, lines: &[String]| lines.iter().map(|line| format!("{sign}{}", &line[1..])).collect::<Vec<_>>();
        for group in similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), context) {
            body.push("@@".to_owned());
            for op in group {
                body.extend(signed(if op.tag() == DiffTag::Equal { ' ' } else { '-' }, &old[op.old_range()]));
                body.extend(if op.tag() == DiffTag::Equal { Vec::new() } else { signed('+', &new[op.new_range()]) });
            }
        }
        // The strict grammar refuses a move that has no hunk.
        if body.is_empty() {
            body.extend(["@@".to_owned()].into_iter().chain(old.first().cloned()));
        }
    }
    let mut draft = draft.without(section.body_start..section.span.end);
    draft.0[section.body_start - 1].extend(body);
    draft
}

/// The patch, with each quote of a revised comment as the file has it. `None` if a hunk would then lose its place.
pub fn requoted<'a>(
    text: &str,
    rules: PatchRules,
    files: &Files,
    revisions_of: &dyn Fn(&str) -> Vec<&'a Revision>,
) -> Option<String> {
    let patch = parse::parse(text, rules).ok()?;
    let mut draft = PatchLines::new(&patch.lines);
    for section in &patch.sections {
        let revisions = revisions_of(&section.path);
        for hunk in &section.hunks {
            let runs = Vec::from_iter(revisions.iter().flat_map(|revision| quotes_of(revision, hunk)));
            if runs.is_empty() {
                continue;
            }
            for (run, written) in runs {
                run.iter().for_each(|line| draft.0[line.index].clear());
                draft.0[run[0].index] = patch_lines(run[0].sign, written, rules);
            }
            let (added, quoted): (Vec<&String>, Vec<&String>) =
                hunk.lines.iter().flat_map(|line| &draft.0[line.index]).partition(|line| line.starts_with('+'));
            let quoted = Vec::from_iter(quoted.iter().map(|line| line.get(1..).unwrap_or("")));
            let is_empty = added.is_empty() && quoted.is_empty();
            if !is_empty && !has_one_place(hunk, &quoted, requote::text_of(files, &section.path)?, rules) {
                return None;
            }
        }
    }
    Some(draft.text())
}

/// The runs of the hunk's lines that quote the revision, each with what stands in its place.
fn quotes_of<'a, 'b>(revision: &'a Revision, hunk: &Hunk<'b>) -> Vec<(Vec<HunkLine<'b>>, &'a str)> {
    let is_quote =
        |run: &[HunkLine], sent: &str| run.iter().map(|line| line.text.trim()).eq(sent.lines().map(str::trim));
    let quoted = Vec::from_iter(hunk.lines.iter().copied().filter(|line| line.sign != '+'));
    // What a hunk writes inside a comment that is gone would be left as code.
    let has_an_inside = revision.comments.iter().any(|comment| comment.text.contains('\n'));
    let is_edited_inside = |run: &[HunkLine]| {
        has_an_inside && run.windows(2).any(|pair| pair[0].sign != pair[1].sign || pair[0].index + 1 != pair[1].index)
    };
    let whole = quoted.windows(revision.sent.lines().count().max(1)).filter(|run| is_quote(run, &revision.sent));
    let mut runs = Vec::from_iter(whole.map(|run| (run, revision.written.as_str())));
    if runs.is_empty() {
        runs.extend(requote::parts(&revision.sent, &revision.written, revision).iter().find_map(|part| {
            let lines = if part.splits_a_comment { &hunk.lines } else { &quoted };
            let count = part.sent.lines().count().min(lines.len());
            let run = if part.is_last_lines { &lines[..count] } else { &lines[lines.len() - count..] };
            let may_go = !part.splits_a_comment || run.iter().all(|line| line.sign == ' ');
            (may_go && is_quote(run, part.sent)).then_some((run, part.written))
        }));
    }
    runs.into_iter().filter(|(run, _)| !is_edited_inside(run)).map(|(run, written)| (run.to_vec(), written)).collect()
}
