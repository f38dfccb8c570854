//! Telling a rule for comments in code from talk of other comments: those on a pull request, or in the product.

use crate::text::phrases::Phrases;
use crate::text::prompt::{Sentence, sentences};
use crate::text::stem::stem;

/// These can only be comments in code.
const CODE_COMMENTS: &str = "docstring docblock doc-comment doc-string jsdoc tsdoc javadoc kdoc phpdoc scaladoc rustdoc \
    godoc doxygen natspec xmldoc commented-out code-comment self-documenting";
const ANY_COMMENTS: &str = "comment comentario comentário commentaire kommentar kommentare kommentaren commento commenti \
    комментарии комментарий комментариев комментариях";
/// The same in scripts without spaces, or with endings that a list cannot hold.
const UNSPACED_CODE_COMMENTS: &[&str] = &["注释", "註釋", "註解", "주석"];
const UNSPACED_ANY_COMMENT: &str = "コメント";
const UNSPACED_ELSEWHERE: &[&str] = &["PR", "Issue", "issue", "レビュー", "投稿", "返信", "機能", "ユーザー"];

/// Just before the word, these make it a comment in code.
const CODE_KINDS: &str =
    "code doc documentation xml block line header source section todo fixme safety why what explanatory banner";
/// Just before the word, these make it another kind, or a pointer to one comment.
const OTHER_KINDS: &str = "pr mr request issue review reviewer github gitlab jira linear bot user task ticket progress \
    status summary closing tracking unresolved post reply respond address resolve triage fetch read blog video see";
/// So do these, just after it.
const THINGS: &str = "thread command form table model api endpoint system feature count id body box author creation";
/// Anywhere in the sentence, these suggest another kind.
const ELSEWHERE: &str = "pr prs mr pull issue review reviewer github gitlab gh jira linear slack ticket post reply thread \
    merge approval user like blog notification moderation database table endpoint api parser parse ast token \
    whitespace regex ui page";
/// What rules for comments in code speak of.
const STYLE: &str = "why obvious non-obvious explain explanation explanatory self-explanatory unnecessary unneeded redundant \
    useless excessive verbose minimal minimize sparingly sparse brief concise succinct terse short restate narrate narration \
    repeat intent rationale reason justification complex tricky non-trivial logic code codebase function method class exported public \
    todo fixme inline english spanish portuguese french german chinese japanese korean russian language sentence period \
    lowercase capital emoji stale outdated tense history document variable identifier statement \
    código codigo inglés inglês español português português idioma anglais français englisch deutsch inglese italiano codice \
    коде кода русском английском";
/// Before the word, these give an order about it.
const VERBS: &str = "add write put include use keep preserve remove delete strip avoid prefer no never not don't don’t without \
    minimize limit sin sem sans keine без";
const ORDERS: &str =
    "must should shall always only require need follow ensure update document style convention format all every";

const MAX_HEADING_WORDS: usize = 6;
/// How far before the word a verb can stand, as in "do not add any new comments".
const VERB_REACH: usize = 3;
/// Farther off, a word is about something else in the sentence.
const REACH: usize = 7;

pub fn may_name_comments(text: &str) -> bool {
    static PARTS: Phrases =
        Phrases::new(&["omment", "oment", "doc", "doxygen", "natspec", "омментар", "注释", "註", "주석", "コメント"]);
    PARTS.within(text).next().is_some()
}

/// Whether a sentence of `text` says how comments in code are to be written.
pub fn gives_rule(text: &str) -> bool {
    // Such a sentence tells the agent of us, and would tell the judge nothing.
    if !may_name_comments(text) || text.contains("comment-judge") || text.contains("comment-policy.md") {
        return false;
    }
    if UNSPACED_CODE_COMMENTS.iter().any(|word| text.contains(word)) {
        return true;
    }
    if text.contains(UNSPACED_ANY_COMMENT) {
        return !UNSPACED_ELSEWHERE.iter().any(|word| text.contains(word));
    }
    words_by_sentence(text).iter().any(|words| (0..words.len()).any(|at| is_ruled_on(words, at)))
}

/// Whether all that stands `below` a short `title` is about comments in code.
pub fn heads_rules<'a>(title: &str, below: impl Iterator<Item = &'a str>) -> bool {
    let words = words_by_sentence(title).concat();
    if words.len() > MAX_HEADING_WORDS || !may_name_comments(title) {
        return gives_rule(title);
    }
    if !title.is_ascii() && gives_rule(title) || words.iter().any(|word| is_in(word, CODE_COMMENTS)) {
        return true;
    }
    let Some(at) = words.iter().position(|word| is_in(word, ANY_COMMENTS)) else { return false };
    let body: Vec<String> = below.flat_map(words_by_sentence).flatten().collect();
    count(&words, ELSEWHERE) == 0
        && !is_another_kind(&words, at)
        && (gives_rule(title) || count(&body, STYLE) > count(&body, ELSEWHERE))
}

fn is_ruled_on(words: &[String], at: usize) -> bool {
    let is_named = is_in(&words[at], ANY_COMMENTS) && !is_another_kind(words, at);
    let near = &words[at.saturating_sub(REACH)..words.len().min(at + 1 + REACH)];
    let follows = |list| at > 0 && is_in(&words[at - 1], list);
    let is_marked = follows(CODE_KINDS) || words.get(at + 1).is_some_and(|next| next == "out");
    let is_an_order = || count(words, VERBS) + count(words, ORDERS) > 0;
    if is_in(&words[at], CODE_COMMENTS) || is_named && is_marked {
        return at <= 1 || count(near, STYLE) > 0 || is_an_order();
    }
    if !is_named {
        return false;
    }
    let has_verb = count(&words[at.saturating_sub(VERB_REACH)..at], VERBS) > 0;
    let is_ordered = has_verb || (at == 0 || follows("in")) && is_an_order();
    count(near, STYLE) + usize::from(is_ordered) > count(words, ELSEWHERE)
}

fn is_another_kind(words: &[String], at: usize) -> bool {
    let before = words[..at].iter().rfind(|word| !is_in(word, "a an the any all to"));
    before.is_some_and(|word| is_in(word, OTHER_KINDS)) || words.get(at + 1).is_some_and(|word| is_in(word, THINGS))
}

/// In lowercase. "PR/issue" is two words, but a path or a name in backticks is none of ours.
fn words_by_sentence(text: &str) -> Vec<Vec<String>> {
    let is_name = |(index, part): &(usize, &str)| index % 2 == 1 && part.to_lowercase().contains("comment");
    let prose: Vec<&str> = text.split('`').enumerate().filter(|part| !is_name(part)).map(|(_, part)| part).collect();
    let prose = prose.concat().replace(['/', '—'], " ").to_lowercase();
    let words = |sentence: &Sentence| sentence.words.iter().map(|word| word.text.to_owned()).collect();
    sentences(&prose).iter().map(words).collect()
}

fn is_in(word: &str, list: &str) -> bool {
    let word = stem(word);
    list.split(' ').any(|listed| listed.starts_with(word) && stem(listed) == word)
}

fn count(words: &[String], list: &str) -> usize {
    words.iter().filter(|word| is_in(word, list)).count()
}
