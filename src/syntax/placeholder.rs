//! Comments that stand in for code, such as `// ... rest of the file unchanged ...`. They are the only trace of it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::comment::Comment;
use super::line_diff::LineDiff;
use super::protect::Protection;
use super::source::Source;
use super::token::{Kind, Place};
use crate::text::words::{Wording, is_among, word_set};

const MAX_WORDS: usize = 16;
/// Inside a longer comment, such a line belongs to an example.
const MAX_LINES: usize = 4;
/// How many names a sentence may hold besides our vocabulary and still say nothing.
const MAX_OTHER_WORDS: usize = 2;
const MAX_LINES_COMPARED: usize = 200;
/// A new line whose words differ from an old one's by no more than this is that line, edited.
const MAX_PERCENT_EDITED: usize = 34;

const REST: &str = "rest remaining remainder existing previous original other others more above below earlier prior";
const SAME: &str = "unchanged unmodified untouched same identical before changes is previously preserved intact";
const LEFT_OUT: &str = "omitted elided snip snipped truncated abbreviated abridged brevity shown";
/// Words that can only mean source code.
const CODE: &str = "code implementation implementations methods functions imports definitions declarations logic jsx";
/// Words that can mean source code, or the data that it handles.
const PARTS: &str = "file class method function component module body tests test cases routes handlers fields props \
    properties members content contents lines config configuration settings styles rules template markup script \
    endpoints helpers hooks options entries sections section steps everything else setup document page html css \
    schema types variables constants dependencies services jobs";
const FILLERS: &str = "the of a all your my this these it its and as are was were be in from to for with no here go \
    goes would keep kept leave left remain remains stay stays continue continues follow follows insert add put \
    exactly etc so on not";
const REASONS: &str = "because since if when unless until must never should cannot can only but that which otherwise \
    todo fixme";
const IN_OTHER_LANGUAGES: &[&str] = &[
    "代码不变",
    "代码保持不变",
    "其余代码",
    "省略其",
    "现有代码",
    "原有代码",
    "既存のコード",
    "以下省略",
    "기존 코드",
];

/// A line with none of these words and no ellipsis needs no closer look.
static CUES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists = [REST, SAME, LEFT_OUT, "as change changed modified"];
    lists.into_iter().flat_map(str::split_whitespace).filter(|word| *word != "is").collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// It could also be a label, such as "other fields": it is a placeholder only where code went missing.
    Possible,
    Certain,
}

/// Without parsing: false when no comment in `lines` could be one, wherever its markers stand.
pub fn may_hold_placeholder(lines: &str) -> bool {
    let could_be_one = |text: &str| likeness_of_line(text.trim()) != Likeness::None;
    let between_markers = |line| str::split(line, ['/', '#', '*', '<', '>', '!', '{', '}', ';', '"', '\'']);
    lines.lines().flat_map(between_markers).any(|part| could_be_one(part) || part.split("--").any(could_be_one))
}

/// It goes by the words alone, not by whether code went missing.
pub(super) fn mark_by_wording(comment: &mut Comment) {
    if likeness(comment) == Likeness::Certain {
        comment.protection = Some(Protection::Placeholder);
    }
}

/// Marks those of `comments` that read like one, where the change deleted code.
pub(super) fn mark_by_loss(comments: &mut [Comment], before: &Source, after: &Source, diff: &LineDiff) {
    let mut surplus = None;
    for comment in comments.iter_mut().filter(|comment| likeness(comment) != Likeness::None) {
        let surplus = surplus.get_or_insert_with(|| surplus_of_lines(before, after));
        comment.stands_for = code_lost_at(comment, before, after, diff, surplus);
        if !comment.stands_for.is_empty() {
            comment.protection = Some(Protection::Placeholder);
        }
    }
}

fn likeness(comment: &Comment) -> Likeness {
    let is_spoken_for = matches!(
        comment.protection,
        Some(Protection::Generated | Protection::Chat | Protection::LiveCode | Protection::Pattern | Protection::Kept)
    );
    if is_spoken_for {
        return Likeness::None;
    }
    let lines: Vec<&str> = comment.body.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut best = Likeness::None;
    for (index, line) in lines.iter().enumerate() {
        let is_inside = lines.len() > MAX_LINES && index > 0 && index + 1 < lines.len();
        let runs_on =
            |above: &str, below: &str| !above.ends_with(['.', '…', ')']) && below.starts_with(char::is_lowercase);
        let is_wrapped = index > 0 && runs_on(lines[index - 1], line)
            || lines.get(index + 1).is_some_and(|next| runs_on(line, next));
        let at_most = match lines.len() {
            1 if comment.place == Place::Alone || has_ellipsis(line) => Likeness::Certain,
            1 => Likeness::Possible,
            _ if is_inside || comment.kind == Kind::Doc => Likeness::None,
            _ if is_wrapped || !line.contains(char::is_alphanumeric) => Likeness::Possible,
            _ => Likeness::Certain,
        };
        if at_most > best {
            best = best.max(likeness_of_line(line).min(at_most));
        }
    }
    best
}

fn has_ellipsis(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || "()[]<>".contains(c));
    ["...", "…"].iter().any(|dots| line.starts_with(dots) || line.ends_with(dots))
}

fn likeness_of_line(line: &str) -> Likeness {
    let lower = line.to_ascii_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_dotted = has_ellipsis(line);
    if words.is_empty() {
        return if matches!(line, "..." | "…") {
            Likeness::Certain
        } else {
            likeness_if(is_dotted && line.len() < 8)
        };
    }
    if !line.is_ascii() && line.len() < 60 && IN_OTHER_LANGUAGES.iter().any(|phrase| line.contains(phrase)) {
        return if is_dotted { Likeness::Certain } else { Likeness::Possible };
    }
    let is_quotation = line.starts_with(['"', '`', '“']);
    if is_quotation || !is_dotted && !words.iter().any(|word| CUES.contains(word)) {
        return Likeness::None;
    }
    let says = |list: &str| words.iter().any(|word| is_among(word, list));
    let is_set_off = line.starts_with(['.', '…', '[', '<']) || line.starts_with("(...");
    if words.len() > MAX_WORDS || says(REASONS) {
        return likeness_if(is_set_off && is_dotted);
    }
    let says_pair = |a: &str, b: &str| words.windows(2).any(|pair| is_among(pair[0], a) && is_among(pair[1], b));
    let is_same = says("unchanged unmodified untouched")
        || says_pair("as", "before is previously above was")
        || says_pair("no not", "changes change changed modified")
        || says_pair("remain remains stay stays", "the same intact")
        || says_pair("keep", "existing the all") && says("existing rest");
    let is_left_out = says("omitted elided snip snipped abridged brevity") || says_pair("not", "shown");
    let is_rest = says(REST);
    if !(is_dotted || is_same || is_left_out || is_rest) {
        return Likeness::None;
    }
    let vocabulary = [REST, SAME, LEFT_OUT, CODE, PARTS, FILLERS];
    let others = words.iter().filter(|word| !vocabulary.iter().any(|list| is_among(word, list))).count();
    let (names_code, names_part) = (says(CODE), says(CODE) || says(PARTS));
    let is_absent = is_same || is_left_out;
    let is_rest_of = says_pair("rest remainder", "of");
    let is_certain = if is_set_off && is_dotted {
        // "... other routes ..."
        is_absent || is_rest && names_part || others == 0 && (is_rest || names_part)
    } else if is_dotted {
        // "Remaining handlers..."
        others <= MAX_OTHER_WORDS && names_part && (is_absent || is_rest)
    } else if is_absent {
        // "Imports unchanged", "Other helper methods omitted", "Rest of the file as before"
        others == 0 && names_code || others <= MAX_OTHER_WORDS && (names_code && is_rest || names_part && is_rest_of)
    } else {
        // "Existing code", "Other methods go here", "Rest of the class"
        others == 0 && (names_code && says("code here") || is_rest_of && says("implementation class component"))
    };
    if is_certain || says("brevity") && others <= MAX_OTHER_WORDS {
        return Likeness::Certain;
    }
    let says_little = is_absent && others <= 2 * MAX_OTHER_WORDS || is_rest && names_part && others == 0;
    likeness_if(is_set_off && is_dotted || says_little)
}

fn likeness_if(is_possible: bool) -> Likeness {
    if is_possible { Likeness::Possible } else { Likeness::None }
}

fn code_on(source: &Source, line: usize) -> String {
    source.code_in(source.lines.span(line)).trim_end().to_owned()
}

/// How many more times each line of code stands in `before` than in `after`.
fn surplus_of_lines(before: &Source, after: &Source) -> HashMap<Wording, isize> {
    let mut surplus = HashMap::new();
    for (source, change) in [(before, 1), (after, -1)] {
        for line in 0..source.lines.count() {
            *surplus.entry(Wording::new(&code_on(source, line))).or_default() += change;
        }
    }
    surplus
}

/// The lines of code that stood where `comment` stands, and that neither moved nor were merely edited.
fn code_lost_at(
    comment: &Comment,
    before: &Source,
    after: &Source,
    diff: &LineDiff,
    surplus: &HashMap<Wording, isize>,
) -> Vec<String> {
    let has_words = |code: &str| code.contains(char::is_alphanumeric);
    let (old_lines, new_lines) = diff.changed_around(comment.line - 1, |old| has_words(&code_on(before, old)));
    let mut lost: Vec<String> = old_lines.map(|line| code_on(before, line)).collect();
    lost.retain(|code| has_words(code) && surplus[&Wording::new(code)] > 0);
    let mut added: Vec<String> = new_lines.map(|line| code_on(after, line)).collect();
    added.retain(|code| has_words(code) && surplus[&Wording::new(code)] < 0);
    // A label above lines that were rewritten one for one stands for nothing.
    if likeness(comment) == Likeness::Possible && lost.len() <= added.len() {
        return Vec::new();
    }
    for code in added.iter().take(MAX_LINES_COMPARED) {
        let words = word_set(code);
        let percent_differing = |old: &String| {
            let old = word_set(old);
            if old.is_subset(&words) {
                return 0;
            }
            100 * old.symmetric_difference(&words).count() / old.union(&words).count()
        };
        let distances = lost.iter().take(MAX_LINES_COMPARED).map(percent_differing).enumerate();
        if let Some((edited, ..=MAX_PERCENT_EDITED)) = distances.min_by_key(|(_, percent)| *percent) {
            lost.remove(edited);
        }
    }
    lost
}

#[cfg(test)]
mod tests {
    use super::{Likeness, likeness_of_line};

    fn assert_all(likeness: Likeness, lines: &[&str]) {
        let wrong: Vec<_> = lines.iter().filter(|line| likeness_of_line(line) != likeness).collect();
        assert!(wrong.is_empty(), "not {likeness:?}: {wrong:#?}");
    }

    #[test]
    fn words_that_can_only_stand_for_code() {
        assert_all(
            Likeness::Certain,
            &[
                "...",
                "... existing code ...",
                "… rest of the file …",
                "...existing imports",
                "[... other routes ...]",
                "... (refund and dispute unchanged)",
                "... keep existing code (the retry loop)",
                "Rest of the code remains the same",
                "rest of the implementation",
                "The rest of the file is unchanged.",
                "Other methods stay as they were, unchanged",
                "Existing code goes here",
                "Remaining handlers...",
                "Implementation omitted for brevity",
                "(previous code as before)",
                "... 其余代码保持不变 ...",
            ],
        );
    }

    #[test]
    fn words_that_may_also_be_a_label() {
        assert_all(
            Likeness::Possible,
            &["Other methods", "same as before", "refund and dispute unchanged", "File unchanged", "... then pay ..."],
        );
    }

    #[test]
    fn a_sentence_with_something_to_say_is_none() {
        assert_all(
            Likeness::None,
            &[
                "The other rows stay unchanged because the ledger has closed them.",
                "The rest of the code assumes a sorted list.",
                "Existing code depends on this order",
                "Wait for the remaining workers...",
                "Omitted when the list is empty",
                "Skip the rest of the line",
                "TODO: rest of the implementation",
            ],
        );
    }
}
