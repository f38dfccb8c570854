use std::collections::{HashMap, HashSet};

use super::Severity::{Error, Warn};
use super::upkeep::{self, Deleted, EditedText, Gist, NewPlace, Standing, Survey, Surveyed};
use super::{Briefing, Check, Definition, Rule};
use crate::judge::builtin::reason::{is_explicit, reads_like_a_reason, reasons_in, says_something, walks_through_test};
use crate::judge::constraints;
use crate::syntax::{Document, Scope};
use crate::text::words::on_one_line;

pub const RULE: Definition = Definition {
    summary: "A reason deleted while its code stays",
    severities: [Warn, Warn, Error],
    check: Check::Change(check),
    help: "put it back, unless it no longer holds",
    briefing: Briefing::Sentence("Keep old reasons."),
    why: "Without its reason the code looks safe to change. Put the comment back, unless it no longer holds. \
          In a large change it takes a model's word, unless the comment spells out a cause or a rule.",
    found: "\
-// Never retry a 402: the bank locks the card.
 if (reply.status === 402) decline(reply);",
    better: "\
// Never retry a 402: the bank locks the card.
if (reply.status === 402) decline(reply);",
};

/// Each costs a search of all the added lines.
const MAX_FOLLOWED: usize = 500;
/// A change to more lines of code than this has usually restated the reasons that it drops, or made them obsolete.
const MAX_LINES_OF_SMALL_CHANGE: usize = 30;

/// A deleted reason, with the file and place that its code is in now.
type Followed = (Deleted, Option<(usize, NewPlace)>);

fn check(survey: &Survey) -> Surveyed {
    let mut followed = deleted_reasons(survey);
    followed.sort_by_key(|(deleted, _)| deleted.standing == Standing::Faint);
    followed.truncate(MAX_FOLLOWED);
    followed.extend(survey.departed.iter().map(|deleted| (deleted.clone(), None)));
    follow_to_other_places(survey, &mut followed);

    let (mut arrived, mut departed) = (Vec::new(), Vec::new());
    for (deleted, destination) in followed {
        match destination {
            Some((file, code)) => arrived.push((deleted, file, code)),
            None if deleted.standing == Standing::Faint => {}
            None => departed.push(deleted),
        }
    }
    let mut reported = HashSet::new();
    arrived.retain(|(deleted, file, code)| reported.insert((*file, code.line, deleted.text.clone())));
    Surveyed { departed, ..unexplained(survey, &arrived) }
}

fn deleted_reasons(survey: &Survey) -> Vec<Followed> {
    let losing = survey.map_some(survey.documents.with_old_text(), |index, document, text| {
        // A renamed file is among the changes twice, as deleted and as changed.
        let is_checked = document.scope != Scope::ArrivedCode
            && !(document.is_deleted() && survey.documents.was_renamed(index))
            && survey.enforces(Rule::LostReason, text.path);
        let lines = if is_checked { text.lines_losing_comments(&HashSet::new()) } else { Vec::new() };
        let comments = Vec::from_iter(lines.into_iter().map(|line| text.old_lines()[line].comment.to_owned()));
        (!comments.is_empty()).then_some((index, comments))
    });
    if losing.is_empty() {
        return Vec::new();
    }
    let lost: HashSet<&str> = losing.iter().flat_map(|(_, comments)| comments).map(String::as_str).collect();
    let added_again = survey.map(|index, _, text| {
        // Each part of a split file seems to lose what the other parts hold.
        let arrived: Vec<&str> = if survey.documents.is_part_of_split(index) {
            text.comments_in(0..usize::MAX).collect()
        } else {
            text.added_lines().map(|line| text.new_lines()[line].comment).collect()
        };
        Some(Vec::from_iter(arrived.into_iter().filter_map(|comment| lost.get(comment).copied())))
    });
    let moved: HashSet<&str> = added_again.into_iter().flatten().collect();
    let files: Vec<usize> = losing.iter().map(|(index, _)| *index).collect();
    let by_file = survey.map_some(&files, |index, document, text| {
        let in_place = |deleted: Deleted| {
            let code = upkeep::follow_in_place(&deleted, text);
            (deleted, code.map(|code| (index, code)))
        };
        Some(Vec::from_iter(deleted_from(document, text, &moved).into_iter().take(MAX_FOLLOWED).map(in_place)))
    });
    by_file.into_iter().flatten().collect()
}

fn deleted_from(document: &Document, text: &EditedText, moved: &HashSet<&str>) -> Vec<Deleted> {
    let lines = text.lines_losing_comments(moved);
    let Some(Ok(source)) = (!lines.is_empty()).then(|| document.old_source()) else { return Vec::new() };
    let mut deleted = Vec::new();
    for comment in upkeep::comments_on_lines(source, &lines) {
        let mut reasons = reasons_in(&comment);
        let is_faint = reasons.is_empty();
        let replacement = upkeep::written_in_place_of(text, comment.line - 1..comment.end_line);
        // Whoever revises a comment has read it.
        if upkeep::has_a_line_left(&comment.text, text) || says_something(&replacement, &comment) {
            reasons.retain(|reason| constraints::is_emphatic(reason));
        } else if is_faint && reads_like_a_reason(&comment) {
            reasons.push(on_one_line(&comment.body));
        }
        if !reasons.is_empty() {
            let mut one = Deleted::new(text, source, &comment, reasons);
            if is_faint {
                one.standing = Standing::Faint;
            } else if walks_through_test(&comment) || one.is_overview && !constraints::is_emphatic(&comment.body) {
                one.standing = Standing::Fragile;
            }
            deleted.push(one);
        }
    }
    deleted
}

/// Gives each reason whose code has left its place the closest match in any file, the first of equals.
fn follow_to_other_places(survey: &Survey, followed: &mut [Followed]) {
    let open: Vec<usize> = (0..followed.len()).filter(|&index| followed[index].1.is_none()).collect();
    if open.is_empty() {
        return;
    }
    let by_file = survey.map(|file, _, text| {
        let find = |&index: &usize| Some((index, file, upkeep::follow_elsewhere(&followed[index].0, text)?));
        Some(Vec::from_iter(open.iter().filter_map(find)))
    });
    for (index, file, code) in by_file.into_iter().flatten() {
        let best = &mut followed[index].1;
        if best.is_none_or(|(_, known)| code.score > known.score) {
            *best = Some((file, code));
        }
    }
}

/// The reasons among `arrived` that nothing says again, in its order.
fn unexplained(survey: &Survey, arrived: &[(Deleted, usize, NewPlace)]) -> Surveyed {
    if arrived.is_empty() {
        return Surveyed::default();
    }
    let gists: Vec<Vec<Gist>> = (arrived.iter())
        .map(|(deleted, ..)| deleted.reasons.iter().map(|reason| Gist::new(reason, deleted)).collect())
        .collect();
    let all_gists: Vec<&Gist> = gists.iter().flatten().collect();
    let changed = survey
        .map(|_, _, text| Some((upkeep::is_said_in_a_new_comment(&all_gists, text), text.changed_lines_of_code())));
    let is_small = changed.iter().map(|(_, lines)| lines).sum::<usize>() <= MAX_LINES_OF_SMALL_CHANGE;
    let mut is_said_anywhere = (0..all_gists.len()).map(|gist| changed.iter().any(|(said, _)| said[gist]));

    let mut by_file: HashMap<usize, Vec<(usize, Vec<&Gist>)>> = HashMap::new();
    for (index, (_, file, _)) in arrived.iter().enumerate() {
        let reasons = gists[index].iter().zip(&mut is_said_anywhere);
        let unsaid = reasons.filter(|(_, is_said)| !is_said);
        by_file.entry(*file).or_default().push((index, unsaid.map(|(reason, _)| reason).collect()));
    }
    let found = survey.map_some(&Vec::from_iter(by_file.keys().copied()), |file, document, text| {
        let fault = |(index, reasons): &(usize, Vec<&Gist>)| {
            let (deleted, _, NewPlace { line, .. }) = &arrived[*index];
            let mut unsaid = reasons.clone();
            unsaid.retain(|reason| !upkeep::is_said_again(reason, text, *line));
            (!is_retold(deleted, &unsaid, document, &upkeep::new_comment_lines_beside(text, *line, true))).then(|| {
                let is_sure = is_sure(deleted, &unsaid, document, text, *line, is_small);
                (*index, is_sure, upkeep::loss(Rule::LostReason, deleted, text, *line))
            })
        };
        let is_wanted = document.scope != Scope::Unwanted && survey.enforces(Rule::LostReason, text.path);
        is_wanted.then(|| Vec::from_iter(by_file[&file].iter().filter_map(fault)))
    });
    let mut found = Vec::from_iter(found.into_iter().flatten());
    found.sort_by_key(|(index, ..)| *index);
    let mut surveyed = Surveyed::default();
    for (_, is_sure, fault) in found {
        if is_sure { &mut surveyed.faults } else { &mut surveyed.doubted }.push(fault);
    }
    surveyed
}

/// Whether the loss is told without a model's word. The reason's code now starts on `line`.
fn is_sure(
    deleted: &Deleted,
    unsaid: &[&Gist],
    document: &Document,
    text: &EditedText,
    line: usize,
    is_small_change: bool,
) -> bool {
    let beside = upkeep::new_comment_lines_beside(text, line, false);
    let still_stands = match deleted.standing {
        Standing::Plain => true,
        Standing::Fragile => beside.is_empty() && !upkeep::is_reworked(deleted, text, line),
        Standing::Faint => false,
    };
    let is_emphatic = unsaid.iter().any(|reason| constraints::is_emphatic(&reason.sentence));
    let is_outspoken = is_emphatic || unsaid.iter().any(|reason| is_explicit(&reason.sentence));
    if is_small_change {
        still_stands && (is_emphatic || !is_retold(deleted, unsaid, document, &beside))
    } else {
        still_stands && is_outspoken && beside.is_empty() && !deleted.has_twin_in(text)
    }
}

/// An author who writes another reason on `lines`, or reworks the code and comments on it anew, has weighed it.
fn is_retold(deleted: &Deleted, reasons: &[&Gist], document: &Document, lines: &[usize]) -> bool {
    let mut unsaid = reasons.to_vec();
    if unsaid.is_empty() || lines.is_empty() {
        return unsaid.is_empty();
    }
    if deleted.left_with_other_code() {
        return true;
    }
    let Ok(source) = document.new_source() else { return true };
    let is_new_reason = |new: &String| !deleted.reasons.contains(new);
    for replacement in upkeep::comments_on_lines(source, lines) {
        unsaid.retain(|reason| !reason.is_reworded_in(&replacement.body));
        if reasons_in(&replacement).iter().any(is_new_reason) {
            return true;
        }
    }
    unsaid.is_empty()
}
