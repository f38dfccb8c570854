//! Words with which an agent says that it is guessing.

use crate::text::find_word;

const PHRASES: &str = "i guess, i'd guess, i'll guess, i will guess, let me guess, my guess, best guess, a guess, \
    wild guess, educated guess, guessing, not sure, not entirely sure, not quite sure, not completely sure, \
    not totally sure, not really sure, not 100% sure, not certain, not entirely certain, not confident, unsure, \
    i'm uncertain, i am uncertain, can't be sure, cannot be sure, i don't know, i do not know, no idea, i think, \
    i suspect, i suppose, i assume, i'll assume, i will assume, i'm assuming, i am assuming, presumably, probably, \
    maybe, perhaps, hopefully, might work, if i recall, if i remember";
/// Chinese has no spaces to find a word by.
const UNSPACED_PHRASES: &[&str] = &["我猜", "猜测", "不确定", "不太确定", "也许", "或许", "大概", "可能", "试试"];
const DENIALS: &[&str] = &[
    "not",
    "not just",
    "no",
    "no more",
    "no longer",
    "never",
    "without",
    "stop",
    "avoid",
    "instead of",
    "rather than",
    "n't",
];

/// The first such phrase outside code and quotation.
pub fn admission(message: &str) -> Option<&'static str> {
    let outside = |text: &str, mark: &str| text.split(mark).step_by(2).collect::<Vec<_>>().join(" | ");
    let unfenced = outside(message, "```").replace('’', "'").replace(['“', '”'], "\"").replace('*', "");
    let lines = unfenced.lines().filter(|line| !line.trim_start().starts_with('>'));
    let prose = lines.map(|line| outside(&outside(line, "`"), "\"")).collect::<Vec<_>>().join(" ").to_lowercase();
    let is_said = |phrase: &&str| {
        find_word(&prose, phrase).any(|at| {
            let before = prose[..at].trim_end();
            let is_denied_by = |denial: &&str| {
                before
                    .strip_suffix(denial)
                    .is_some_and(|rest| *denial == "n't" || !rest.ends_with(char::is_alphanumeric))
            };
            !DENIALS.iter().any(is_denied_by)
        })
    };
    let is_said_unspaced =
        |phrase: &&str| prose.match_indices(phrase).any(|(at, _)| !prose[..at].ends_with(['不', '尽']));
    PHRASES.split(", ").find(is_said).or_else(|| UNSPACED_PHRASES.iter().copied().find(is_said_unspaced))
}

#[cfg(test)]
mod tests {
    use super::admission;

    #[test]
    fn a_guess_is_found_in_the_agents_own_prose() {
        for message in
            ["I’m **not sure** which flag it takes.", "The port is probably 8080.", "I'm guessing here", "我猜是这个"]
        {
            assert!(admission(message).is_some(), "{message}");
        }
    }

    #[test]
    fn code_quotation_and_denial_are_no_guess() {
        for message in [
            "It returns a `Maybe`, see maybe_open.",
            "```\n// not sure\n```\nDone.",
            "You wrote \"I guess\".\n> maybe later",
            "I read the docs instead of guessing. This isn't a guess.",
            "我会尽可能检查",
        ] {
            assert_eq!(admission(message), None, "{message}");
        }
    }
}
