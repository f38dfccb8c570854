//! The judge that needs no model. It removes only when sure, and never invents wording.

mod code;
mod dead_code;
mod decoration;
mod docs;
mod echo;
mod phrases;
mod prose;
mod remark;
mod standard;
mod story;
mod table;
#[cfg(test)]
mod tests;

use self::code::Code;
use self::echo::{Scene, Weight};
use self::prose::Word;
pub use self::standard::Standard;
use crate::analysis::rewrite::{Action, Rule, Verdict};
use crate::analysis::syntax::language::file_name;
use crate::analysis::syntax::{Comment, Kind, Place};
use crate::analysis::text::clip;

const MOST_BYTES: usize = 1200;
/// Further down, a word of the comment turns up by chance.
const MOST_SUBJECT_LINES: usize = 10;
const MOST_DOC_WORDS: usize = 70;
/// A longer comment that mentions the past is a design note, which only its author can shorten well.
const MOST_STORY_WORDS: usize = 75;
const MOST_BARE_STORY_WORDS: usize = 12;

type Finding = (Action, Option<Rule>, String);

pub fn judge(comment: &Comment, standard: &Standard) -> Verdict {
    let (action, rule, reason) = match find(comment) {
        (_, Some(rule), _) if !standard.enforces(rule) => keep("the rule that it breaks is off"),
        finding => finding,
    };
    Verdict { rule, ..Verdict::new(&comment.id, action, reason) }
}

fn keep(reason: &str) -> Finding {
    (Action::Keep, None, reason.to_owned())
}

fn remove(rule: Rule, reason: &str) -> Finding {
    (Action::Remove, Some(rule), reason.to_owned())
}

fn find(comment: &Comment) -> Finding {
    if let Some(reason) = exemption(comment) {
        return keep(reason);
    }
    let lower = comment.body.to_ascii_lowercase();
    let words = prose::words(&comment.body, &lower);
    if let Some(earlier) = &comment.earlier {
        return find_in_changed(comment, &words, earlier);
    }
    if lower.starts_with("todo") || words.iter().any(|word| matches!(word.written, "TODO" | "FIXME" | "XXX" | "HACK")) {
        return keep("it marks work still to do");
    }
    if let Some(finding) = find_story(comment, &words) {
        return finding;
    }
    if let Some(reason) = docs::convention(comment) {
        return keep(reason);
    }
    if lower.contains("://") && !lower.contains(['"', '\'']) {
        return keep("it holds a link");
    }
    if fills_empty_block(comment) {
        return keep("it is all that its block holds");
    }
    if comment.kind == Kind::Doc { find_in_doc(comment, &words) } else { remark::find(comment, &words) }
}

fn exemption(comment: &Comment) -> Option<&'static str> {
    if comment.body.len() > MOST_BYTES {
        Some("it is too long to judge by rule")
    } else if !comment.body.is_ascii() && comment.body.chars().any(|c| c.is_alphabetic() && !c.is_ascii()) {
        Some("it may be in a language that the built-in judge cannot read")
    } else {
        None
    }
}

fn find_in_changed(comment: &Comment, words: &[Word], earlier: &str) -> Finding {
    let (subject, lower) = (&comment.context.subject, earlier.to_ascii_lowercase());
    match story::of_change(words, subject) {
        Some(cue) if story::of_change(&prose::words(earlier, &lower), subject).is_none() => (
            Action::Rewrite,
            Some(Rule::History),
            format!("its new words tell of the change (\"{cue}\"); say only what holds now"),
        ),
        _ => keep("it is an old comment, brought up to date"),
    }
}

fn find_story(comment: &Comment, words: &[Word]) -> Option<Finding> {
    let told = |cue| (Rule::History, format!("it tells of the change (\"{cue}\")"));
    let addressed = |cue| (Rule::Chatter, format!("it talks to the reader (\"{cue}\")"));
    let may_talk = comment.kind != Kind::Doc || !comment.body.contains("\n\n");
    let fault = || {
        let story = story::of_change(words, &comment.context.subject).or_else(|| story::marker(&comment.body, words));
        story.map(told).or_else(|| may_talk.then(|| story::talk(words).map(addressed))?)
    };
    let Some((rule, fault)) = (words.len() <= MOST_STORY_WORDS).then(fault).flatten() else {
        let cue = story::padding(words)?;
        return Some((
            Action::Rewrite,
            Some(Rule::Chatter),
            format!("filler (\"{cue}\") buries its point; state the point alone"),
        ));
    };
    let weight = with_scene(comment, |scene| echo::weigh(words, scene));
    let is_bare = words.len() <= MOST_BARE_STORY_WORDS
        && comment.kind != Kind::Doc
        && !words.iter().any(echo::marks_reason)
        && !fills_empty_block(comment)
        && docs::convention(comment).is_none()
        && story::is_all_story(words, &comment.context.subject, &weight.novel);
    Some(if is_bare {
        (Action::Remove, Some(rule), fault)
    } else {
        (Action::Rewrite, Some(rule), format!("{fault}; state only what will stay true, or delete it"))
    })
}

fn fills_empty_block(comment: &Comment) -> bool {
    let (above, subject) = (comment.context.code_above.as_str(), comment.context.subject.as_str());
    match comment.place {
        _ if comment.kind == Kind::Doc => false,
        Place::Alone => {
            above.ends_with(['{', '(', '[']) && subject.starts_with(['}', ')', ']'])
                || above.ends_with(':') && subject == "pass"
        }
        _ => subject == "pass" || above.ends_with('{') && subject.ends_with('}'),
    }
}

fn with_scene<T>(comment: &Comment, read: impl FnOnce(&Scene) -> T) -> T {
    let context = &comment.context;
    let (subject, body) = match comment.kind {
        Kind::Doc => docs::signature_and_short_body(&context.subject),
        _ => {
            let end = context.subject.match_indices('\n').nth(MOST_SUBJECT_LINES - 1);
            (end.map_or(&*context.subject, |(end, _)| &context.subject[..end]), "")
        }
    };
    let around =
        [context.enclosing.as_deref().unwrap_or(""), &context.code_above, file_name(&comment.path), body].join(" ");
    read(&Scene { subject: Code::new(subject), around: Code::new(&around) })
}

fn find_in_doc(comment: &Comment, written: &[Word]) -> Finding {
    if written.len() > MOST_DOC_WORDS {
        return keep("it says more than the signature");
    }
    if let Some(word) = written.iter().find(|word| echo::marks_reason(word)) {
        return signalled(word.written);
    }
    let Some(text) = docs::descriptions(&comment.body) else { return keep("it documents more than the signature") };
    if matches!(written, [name, _] if name.quoted) {
        return keep("it gives the name that the item has elsewhere");
    }
    if docs::holds_notation(&text) {
        return keep("it holds notation, which the built-in judge does not read");
    }
    let lower = text.to_ascii_lowercase();
    let words = prose::words(&text, &lower);
    if let Some(word) = docs::contract_word(&words) {
        return signalled(word);
    }
    let weight = with_scene(comment, |scene| echo::weigh(&words, scene));
    let respells =
        weight.signal.is_none() && weight.novel.is_empty() && weight.echoed > 0 && weight.generic <= weight.echoed + 1;
    if respells { remove(Rule::DocRestatement, "it only respells the signature") } else { kept_for(&weight) }
}

fn signalled(word: &str) -> Finding {
    (Action::Keep, None, format!("\"{}\" points to a reason, rule or fact", clip(word, 40)))
}

fn kept_for(weight: &Weight) -> Finding {
    match (weight.signal, weight.novel.first()) {
        (Some(word), _) => signalled(word),
        (None, Some(word)) => {
            (Action::Keep, None, format!("it speaks of \"{}\", which the code beside it does not", clip(word, 40)))
        }
        (None, None) => keep("it may say something that the code does not"),
    }
}
