//! A removal is safe only on lines of its own, between the statements or items of a program.

use super::{Caution, Site};
use crate::syntax::{Place, Shape};
use crate::text::{starts_with_shebang, without_bom};

pub fn against_removal(site: &Site) -> Option<Caution> {
    if site.comment.language.blocks.is_empty() || site.first.in_text {
        return Some(Caution::NotInProgram);
    }
    if site.comment.place != Place::Alone {
        return Some(Caution::BesideCode);
    }
    if site.first.shape == Shape::Docstring {
        return None;
    }
    if starts_with_shebang(without_bom(&site.source.text)) && site.line_above() == 0 {
        return Some(Caution::UnderShebang);
    }
    match site.below.as_ref().filter(|below| below.is_in_block) {
        Some(below) if below.is_member() => Some(Caution::OnMember),
        // The last comment of an indented block seems to stand above the code that follows the block.
        Some(_) if site.source.lead(site.first).len() <= indent_below(site) => None,
        _ => Some(Caution::NotBetweenStatements),
    }
}

fn indent_below(site: &Site) -> usize {
    site.first.between_code.end - site.source.lines.start(site.line_below())
}
