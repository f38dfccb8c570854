//! How high the model's answers must be. They were chosen by cross-validation over the training repositories.

/// `Needless`, to remove a comment. It is set so that at most 1 reason in 500 is lost.
pub const REMOVE: f32 = 0.83;
/// `Needless`, to remove a short title between ruled lines.
pub const REMOVE_HEADING: f32 = 0.5;
/// `Needless` of a first sentence alone, to drop it.
pub const DROP_OPENER: f32 = 0.75;
/// The same, where the sentence has no word beyond its code's.
pub const DROP_ECHOING_OPENER: f32 = 0.6;

/// `Story`, to ask for other words.
pub const STORY: f32 = 0.55;
/// `Story`, to read a comment's sentences one by one.
pub const FAINT_STORY: f32 = 0.2;
/// `Story` and `Needless` of one sentence alone, to drop it.
pub const DROP_STORY: f32 = 0.8;
pub const DROP_STORY_NEEDLESS: f32 = 0.4;

/// `Needless`, to advise that a comment go. Docs score lower, as convention often excuses them.
pub fn advise(is_strict: bool, is_doc: bool) -> f32 {
    match (is_strict, is_doc) {
        (false, false) => 0.54,
        (false, true) => 0.45,
        (true, false) => 0.5,
        (true, true) => 0.38,
    }
}

/// `AcceptsKeeping`, below which a comment of some length is advised to be shorter.
pub fn wordy(is_strict: bool) -> f32 {
    if is_strict { 0.92 } else { 0.75 }
}

/// `Needless`, to remove a comment that has no word beyond its code's.
pub fn remove_echo(is_doc: bool) -> f32 {
    if is_doc { 0.5 } else { 0.7 }
}
