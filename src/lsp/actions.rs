//! Fixing and keeping a comment, as code actions.

use serde_json::{Value, json};

use super::open_file::OpenFile;
use super::protocol::{FIX_ALL, KEEP_COMMAND, Positions, QUICK_FIX};
use crate::engine::{Finding, Picks};
use crate::features::changes::keep;
use crate::rules::Remedy;
use crate::system::failure::{Failure, Result};
use crate::text::escape::printable_line;

/// `asked` are the parameters of the request.
pub fn offered(file: &OpenFile, asked: &Value, edits_take_versions: bool) -> Vec<Value> {
    let (uri, findings) = (&asked["textDocument"]["uri"], &file.review.findings);
    let [first, last] = ["start", "end"].map(|end| asked["range"][end]["line"].as_u64().unwrap_or(0) as usize + 1);
    let is_in_range = |&index: &usize| findings[index].at.line <= last && first <= findings[index].at.end_line;
    let is_wanted = |kind: &str| match asked["context"]["only"].as_array() {
        Some(kinds) => kinds.iter().filter_map(Value::as_str).any(|wanted| kind.starts_with(wanted)),
        // Editors ask at each move of the cursor.
        None => (0..findings.len()).any(|index| is_in_range(&index)),
    };
    let document = file.document().filter(|_| is_wanted(QUICK_FIX) || is_wanted(FIX_ALL));
    let Some(Ok(source)) = document.as_ref().map(|(_, document)| document.new_source()) else { return Vec::new() };
    let positions = Positions::new(&file.text);
    let edit_of = |picks: &Picks| {
        let edits = Vec::from_iter(picks.splices().iter().map(|splice| positions.edit(splice)));
        match edits_take_versions {
            true => {
                json!({"documentChanges": [{"textDocument": {"uri": uri, "version": file.version}, "edits": edits}]})
            }
            false => json!({"changes": {uri.as_str().unwrap_or_default(): edits}}),
        }
    };

    let mut actions = Vec::new();
    let choices = Picks::new(source, &file.review).choices();
    for choice in choices.iter().filter(|choice| is_wanted(QUICK_FIX) && choice.iter().any(is_in_range)) {
        let members = Vec::from_iter(choice.iter().map(|&index| &findings[index]));
        let diagnostics = Vec::from_iter(members.iter().map(|finding| positions.diagnostic(finding)));
        let mut picks = Picks::new(source, &file.review);
        if picks.accept(choice).is_ok() {
            let is_safe = members.iter().all(|finding| finding.will_be_fixed());
            let (title, edit) = (title_of(&members), edit_of(&picks));
            actions.push(json!({"title": title, "kind": QUICK_FIX, "diagnostics": diagnostics, "isPreferred": is_safe, "edit": edit}));
        }
        if members[0].rule.yields_to_keep() {
            let title = format!("Keep {} for good", if choice.len() == 1 { "this comment" } else { "these comments" });
            let comments = Vec::from_iter(members.iter().map(|finding| &finding.at.comment));
            let command =
                json!({"title": title, "command": KEEP_COMMAND, "arguments": [{"uri": uri, "comments": comments}]});
            actions.push(json!({"title": title, "kind": QUICK_FIX, "diagnostics": diagnostics, "command": command}));
        }
    }
    if is_wanted(FIX_ALL) {
        let mut picks = Picks::new(source, &file.review);
        let is_safe = |choice: &Vec<usize>| choice.iter().all(|&index| findings[index].will_be_fixed());
        let safe = Vec::from_iter(choices.into_iter().filter(is_safe));
        if picks.accept(&safe.concat()).is_err() {
            for choice in &safe {
                let _ = picks.accept(choice);
            }
        }
        if !picks.splices().is_empty() {
            actions.push(json!({"title": "Apply all safe comment fixes", "kind": FIX_ALL, "edit": edit_of(&picks)}));
        }
    }
    actions
}

fn title_of(members: &[&Finding]) -> String {
    let change = match members {
        [one] if one.remedy == Remedy::Remove => "Remove this comment".to_owned(),
        [one] => format!("Rewrite as: {}", one.wording().unwrap_or_default()),
        set => format!("Remove these {} comments, which belong together", set.len()),
    };
    let caution = members.iter().find_map(|finding| finding.caution.as_ref());
    printable_line(&caution.map_or(change.clone(), |caution| format!("{change} (unsafe, because {caution})")))
}

/// `target` names comments by their text, which still holds after an edit elsewhere in the file.
pub fn keep(file: Option<&OpenFile>, target: &Value) -> Result<()> {
    let gone = || Failure::new("that comment has no finding any more").help("ask for the code actions again");
    let file = file.ok_or_else(gone)?;
    let (project, _) = file.document().ok_or_else(gone)?;
    let texts = target["comments"].as_array().ok_or_else(gone)?;
    let listed = file.review.comments.iter().map(|judged| &judged.comment);
    let comments = Vec::from_iter(listed.filter(|comment| texts.iter().any(|text| *text == comment.text)).cloned());
    if comments.is_empty() { Err(gone()) } else { keep::record(project, &comments).map(drop) }
}
