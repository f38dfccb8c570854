//! The words by which two texts can be seen to speak of the same thing.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::names::lowercase_parts;
use super::stem::stem;

const GLUE: &str = "an the this that these those it its they them their we our you is are was were be been being to \
    of in on at by for from with as and or but if when then than which what here there do does has have will can also \
    just any all into so note still ever don doesn isn";
/// These say how strongly a sentence binds, not what it is about.
const FORCE: &str = "must always never not no none nothing nor neither cannot without avoid avoids only instead rather \
    unsafe forbidden unsupported prevent prevents non else otherwise would warning caution careful beware important \
    danger";

static UNTELLING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| GLUE.split_ascii_whitespace().chain(FORCE.split_ascii_whitespace()).collect());

/// The stems of what a text speaks of.
pub fn telling_words(text: &str) -> HashSet<String> {
    let words = lowercase_parts(text).into_iter();
    words
        .filter(|word| word.len() > 1 && !UNTELLING.contains(word.as_str()))
        .map(|word| stem(&word).to_owned())
        .collect()
}
