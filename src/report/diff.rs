//! A file's fixes as a unified diff that `git apply` takes.

use similar::DiffOp;

use crate::engine::Review;
use crate::syntax::{Document, Documents};
use crate::text::splice::{self, Splice};

const CONTEXT_LINES: usize = 3;

/// What `--fix` would write.
pub fn of_review(documents: &Documents, review: &Review) -> String {
    let diff = |index: usize, document: &Document| {
        let file = &review.files[index];
        file.is_of(&document.after).then(|| render(&file.path, &document.after, &file.splices))
    };
    documents.map_some(&review.files_to_fix(), diff).into_iter().flatten().collect()
}

/// Made from the splices, since a search for the differences takes seconds on a file with many.
pub fn render(path: &str, text: &str, splices: &[Splice]) -> String {
    let fixed = splice::apply(text, splices);
    let (old, new): (Vec<&str>, Vec<&str>) =
        (text.split_inclusive('\n').collect(), fixed.split_inclusive('\n').collect());
    let mut diff = String::new();
    for hunk in similar::group_diff_ops(operations(text, splices), CONTEXT_LINES) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let extent = |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
        let (from, to) = (
            extent(first.old_range().start, last.old_range().end),
            extent(first.new_range().start, last.new_range().end),
        );
        diff += &format!("@@ -{from} +{to} @@\n");
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            diff += &format!("{}{}{ending}", change.tag(), change.value());
        }
    }
    if diff.is_empty() { diff } else { format!("--- {}\n+++ {}\n{diff}", header("a", path), header("b", path)) }
}

fn operations(text: &str, splices: &[Splice]) -> Vec<DiffOp> {
    let count = |text: &str| text.split_inclusive('\n').count();
    let (mut operations, mut offset, mut old_index, mut new_index) = (Vec::new(), 0, 0, 0);
    for change in splice::by_whole_lines(text, splices).into_iter().chain([Splice::new(text.len()..text.len(), "")]) {
        let (len, old_len, new_len) =
            (count(&text[offset..change.span.start]), count(&text[change.span.clone()]), count(&change.text));
        operations.extend((len > 0).then_some(DiffOp::Equal { old_index, new_index, len }));
        (old_index, new_index) = (old_index + len, new_index + len);
        operations.extend((old_len > 0).then_some(DiffOp::Replace { old_index, old_len, new_index, new_len }));
        (offset, old_index, new_index) = (change.span.end, old_index + old_len, new_index + new_len);
    }
    operations
}

fn header(side: &str, path: &str) -> String {
    if !path.contains(|c: char| c.is_control() || c == '"' || c == '\\') {
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let quote = |byte: u8| {
        if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!("\"{side}/{}\"", path.bytes().map(quote).collect::<String>())
}
