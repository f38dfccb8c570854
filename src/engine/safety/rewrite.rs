//! What a new wording must leave as it was, for formatters and for the tools that read docs.

use super::{Caution, Site, precedent};
use crate::fix::paragraphs;
use crate::syntax::declaration::name_of;
use crate::syntax::statement::unwrapped;
use crate::syntax::{Feature, Place};
use crate::text::is_word_char;
use crate::text::words::on_one_line;

/// `new_text` is the comment as it would be written.
pub fn against(site: &Site, wording: &str, new_text: &str) -> Option<Caution> {
    if site.comment.language.has(Feature::Markup) || !site.source.has_grammar() {
        return Some(Caution::NotInProgram);
    }
    if site.comment.place != Place::Alone && could_move_code(site, new_text) {
        return Some(Caution::BesideCode);
    }
    if !precedent::is_doc(site) {
        return None;
    }
    let body = site.comment.body.as_str();
    if let Some(tag) = tags(body).find(|tag| !wording.contains(tag)) {
        Some(Caution::DropsTag(tag.to_owned()))
    } else if adds_markup(body, wording) {
        Some(Caution::AddsMarkup)
    } else if opens_with_name(site, body) && !opens_with_name(site, wording) {
        Some(Caution::OpeningName)
    } else {
        loses_summary(body, wording, new_text).then_some(Caution::Summary)
    }
}

/// Formatters line such comments up, and count them towards the length of their line.
fn could_move_code(site: &Site, new_text: &str) -> bool {
    let (line, lead) = (site.first.line, site.source.lead(site.first).trim());
    site.comment.place != Place::Trailing
        || new_text.len() > site.comment.text.len()
        || site.first.in_brackets && site.comment.language.has(Feature::SpacesDefinitions) && !lead.ends_with(',')
        || lead.starts_with([')', ']', '}'])
        || lead.ends_with(['(', '['])
        || [line.wrapping_sub(1), site.comment.end_line].into_iter().any(|line| site.has_trailing_comment(line))
}

/// What a doc's tools find by its form: tags and fields with the name after them, section labels, links and
/// closing tags.
fn tags(body: &str) -> impl Iterator<Item = &str> {
    let opening_lines = body.lines().map(str::trim).filter_map(|line| {
        let two_words = line.match_indices(' ').nth(1).map_or(line, |(end, _)| &line[..end]);
        let first_word = two_words.split([' ', '>']).next()?;
        match first_word {
            "@param" | "@throws" | "@exception" | "@see" | ":param" | "<param" | "#" => two_words.split('>').next(),
            _ if first_word.starts_with(['@', ':', '<', '\\']) => Some(first_word),
            _ => (first_word.ends_with(':') && !first_word.contains('`')).then_some(first_word),
        }
    });
    let between = |open: &'static str, close: char| {
        body.match_indices(open).filter_map(move |(at, _)| Some(&body[at..=at + body[at..].find(close)?]))
    };
    let is_name = |link: &&str| {
        let is_code = body.contains(&format!("`{link}`")) || link[1..].starts_with(|c: char| c.is_ascii_digit());
        !is_code && link[1..link.len() - 1].chars().all(|c| is_word_char(c) || c == '.')
    };
    let links = between("{@link", '}').chain(between("[", ']').filter(is_name)).chain(between("cref=", '>'));
    opening_lines.chain(links.chain(between("</", '>')).filter(|link| !link.contains('\n')))
}

/// Outside code, these open a tag, an entity or a link. Not every doc takes backticks for code, so the old one must.
fn adds_markup(body: &str, wording: &str) -> bool {
    let count = |text: &str, mark: char| {
        let outside_backticks = String::from_iter(text.split('`').step_by(1 + usize::from(body.contains('`'))));
        let mut parts = outside_backticks.split("{@");
        let first = parts.next().into_iter();
        first.chain(parts.filter_map(|part| Some(part.split_once('}')?.1))).flat_map(|part| part.matches(mark)).count()
    };
    ['<', '&', '['].into_iter().any(|mark| count(wording, mark) > count(body, mark))
}

/// An article or the word "Package" may stand before it.
fn opens_with_name(site: &Site, text: &str) -> bool {
    let Some(below) = site.below.as_ref().filter(|_| site.comment.language.has(Feature::CommentsAreDocs)) else {
        return false;
    };
    let name = name_of(unwrapped(below.item())).or_else(|| Some(below.item().named_child(0)?.byte_range()));
    let name = name.and_then(|name| site.source.text.get(name));
    let mut words = text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
    let first = words.next();
    first == name || matches!(first, Some("A" | "An" | "The" | "Package")) && words.next() == name
}

fn loses_summary(body: &str, wording: &str, new_text: &str) -> bool {
    let summary = |text| paragraphs::split(text).into_iter().next().unwrap_or_default();
    let (old, new) = (summary(body), on_one_line(&summary(wording).join(" ")));
    let is_on_one_line = new_text.lines().any(|line| on_one_line(line).contains(&new));
    let loses_its_stop = old.last().is_some_and(|line| line.ends_with('.')) && !new.ends_with(['.', '!', '?', '。']);
    let becomes_a_tag = !body.starts_with(['@', ':', '<']) && new.starts_with(['@', ':', '<']);
    old.len() == 1 && !is_on_one_line || loses_its_stop || becomes_a_tag
}
