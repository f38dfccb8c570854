//! Requests and prohibitions in English.
//!
//! A request is an order to the agent whose object is comments. Anything else that names them only mentions them.

use super::{Sentence, Topic, Wish, is_listed, lower_case_words};
use crate::text::words::NEGATIONS;

const JOINERS: &str = "and or but then plus & + - – — so";
/// What may stand before the verb of an order.
const LEAD_INS: &str = "please pls kindly also now just always next first finally ok okay yes and can could would will \
    you u i i'd we we'd let's lets me us like want need to go ahead make sure be remember do should must try help it \
    it's great nice if mind from on going forward additionally lastly only again actually @agent todo hey fully \
    thoroughly properly heavily briefly don't dont not never forget hesitate feel free that afterwards keep";
const ADDING: &str = "add adding write writing include including put insert generate create provide leave give use \
    want need like prefer expect restore fill supply append attach place sprinkle appreciate get improve expand rewrite update";
/// With "the", these speak of comments that are there already.
const USING: &str = "use want need like leave give get";
/// "Every function needs a docstring" is an order too.
const LACKING: &str = "needs need lacks lack missing deserves requires";
const MODALS: &str = "should must could to";
const MAKING: &str = "write rewrite create implement make add generate build refactor give show do explain code port \
    convert fix finish walk translate produce update";
const REFUSING: &str = "remove delete strip drop fewer less reduce trim skip omit avoid stop enough many refrain zero \
    instead rather unnecessary none quit cut";
/// Leaving comments as they are neither asks for more nor withdraws a request.
const SPARING: &str = "keep preserve touch change existing alone";
const DESCRIBING: &str = "a an the some more few lots lot of plenty many all any proper good clear short brief concise \
    detailed full complete missing extra new better nice simple basic verbose rich thorough in me us back it them \
    code source line one-line inline block doc documentation xml api google numpy sphinx rest style type function \
    method class module file header python go rust java js ts very really step section banner divider separator \
    arrange act assert given when then aaa by beginner english explanatory explaining short long public top";
const DESCRIBING_ENDINGS: &[&str] =
    &["ive", "ful", "ory", "al", "ate", "ly", "ed", "-style", "-level", "-line", "-step"];
const DOC_NAMES: &str = "docstring doc-string docblock doc-comment jsdoc tsdoc javadoc kdoc rustdoc godoc phpdoc \
    doxygen scaladoc xmldoc yardoc pydoc haddock";
/// What can follow the object of an order. Any other word makes it a subject, or part of a name.
const AFTER_OBJECT: &str = "to for on in at of above before inside throughout everywhere here there that which so too \
    as where when if only about with like please pls next back now again everything wherever \
    between within into across around through over under below beside near along after while because since \
    i i'm you a an each every";
/// What can follow "comment" or "document" where it is a verb.
const AFTER_VERB: &str =
    "the this these those that it them each every everything all any your my our code what how a as out";
/// Near "comment", these make it a part of the user's product or of a review.
const ELSEWHERE: &str = "blog post posts forum article articles pr pull github gitlab jira reviewer reviewer's users \
    visitors customers table schema database readme readme.md changelog wiki site website ui feed video photo";
const PRODUCT_PARTS: &str = "section table form box thread threads model endpoint endpoints api feature component \
    field count counter system button list page column parser parsing support syntax judge chat folder directory \
    generator route tab widget service handling handler type node token character class upload";
const TOPIC_WORDS: &[(Topic, &str)] = &[
    (Topic::History, "changed change changes changelog previous previously old history fixed"),
    (Topic::References, "ticket issue jira phase"),
    (Topic::Code, "example examples usage sample"),
];

/// A stretch of a sentence between commas and conjunctions.
type Clause = Vec<String>;

pub fn wishes(sentence: &Sentence) -> Vec<Wish> {
    let words = lower_case_words(sentence);
    let opens_with = |list: &str| words.first().is_some_and(|first| is_listed(first, list));
    let is_an_order =
        !(sentence.is_question && opens_with("should do does did is are why") || opens_with("let allow enable users"));
    let mut wishes = Vec::new();
    let mut last_named = None;
    // In "add tests, types and docstrings", the verb of the first clause governs the others.
    let mut governing: Option<bool> = None;
    for clause in clauses(sentence, &words) {
        let verb = verb_of(&clause);
        let refuses = is_refusal(&clause);
        let opens_with_adding = clause.get(verb).is_some_and(|word| is_listed(word, ADDING));
        let topic = match named_in(&clause, verb) {
            Some((at, topic)) => {
                last_named = Some(topic);
                let is_listed_object = are_describing(&clause[..at]);
                let is_asked = asks(&clause, verb, at)
                    || is_listed_object
                        && ends_an_object(&clause, at)
                        && (governing == Some(true) || is_a_plea(&words));
                let is_only_a_lack = clause[0] == "without" && wishes.contains(&Wish::For(topic));
                let spares = holds(&clause[..at], SPARING) && !holds(&clause[..at], "add adding");
                if spares || is_only_a_lack || holds(&clause[at..], "alone untouched intact") {
                    None
                } else if refuses || is_listed_object && governing == Some(false) {
                    wishes.push(Wish::Against(topic));
                    None
                } else {
                    Some(topic).filter(|_| is_asked)
                }
            }
            None if opens_with_adding && !refuses && holds(&clause[verb..], "some them one") => last_named,
            None => None,
        };
        if let Some(topic) = topic.filter(|_| is_an_order && !is_about_something_else(&clause)) {
            wishes.extend(requested(topic, &words).into_iter().map(Wish::For));
        }
        if opens_with_adding || refuses {
            governing = Some(!refuses);
        } else if clause.len() > 3 || holds(&clause, MAKING) {
            governing = None;
        }
    }
    wishes
}

fn clauses(sentence: &Sentence, words: &[String]) -> Vec<Clause> {
    let (mut clauses, mut clause) = (Vec::new(), Clause::new());
    for (word, written) in words.iter().zip(&sentence.words) {
        let is_joiner = is_listed(word, JOINERS);
        if word == "without" {
            clauses.push(std::mem::take(&mut clause));
        }
        if !is_joiner {
            clause.push(word.clone());
        }
        if is_joiner || written.ends_clause {
            clauses.push(std::mem::take(&mut clause));
        }
    }
    clauses.push(clause);
    clauses
}

fn holds(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_listed(word, list))
}

/// Where the verb of an order would stand.
fn verb_of(clause: &[String]) -> usize {
    // "Your task is to add comments."
    let start = clause.windows(2).position(|pair| pair == ["is", "to"]).map_or(0, |at| at + 2);
    let is_verb = |&at: &usize| !is_listed(&clause[at], LEAD_INS) || is_object_verb(&clause[at], clause);
    (start..clause.len()).find(is_verb).unwrap_or(clause.len())
}

/// "Comments on every line, please."
fn is_a_plea(sentence: &[String]) -> bool {
    sentence.last().is_some_and(|last| is_listed(last, "please pls")) || sentence[0] == "more"
}

fn ends_an_object(clause: &[String], at: usize) -> bool {
    let is_two_words = clause[at] == "doc" || clause.get(at + 1).is_some_and(|next| next.starts_with("comment"));
    let Some(next) = clause.get(at + 1 + usize::from(is_two_words)) else { return true };
    is_listed(next, AFTER_OBJECT) || next.ends_with("ing") || next.ends_with("ly") || next.starts_with("line-")
}

fn is_about_something_else(clause: &[String]) -> bool {
    let is_about_code = holds(clause, "code function functions method methods class explaining explain inline each")
        || clause.iter().any(|word| is_listed(word.trim_end_matches('s'), DOC_NAMES));
    holds(clause, ELSEWHERE) && !is_about_code
}

/// "I want comments", unlike "I want you to add comments".
fn is_object_verb(word: &str, clause: &[String]) -> bool {
    let next = clause.iter().skip_while(|other| *other != word).nth(1);
    is_listed(word, "want need like forget") && next.is_some_and(|next| !is_listed(next, "to you"))
}

fn is_refusal(clause: &[String]) -> bool {
    // What follows these says what the comments are about: "add comments on why it does not retry".
    let end = clause.iter().position(|word| is_listed(word, "why that where which who explaining saying on if"));
    let named = clause.iter().position(|word| word.contains("comment") || word.contains("doc")).unwrap_or(0);
    let clause = &clause[..end.filter(|&end| end > named).unwrap_or(clause.len())];
    let negates = |word: &String| NEGATIONS.contains(&word.as_str()) || word.ends_with("n't");
    let is_negated = clause.iter().any(negates);
    let spares = is_negated && holds(clause, "remove delete strip drop");
    let insists = is_negated && holds(clause, "forget hesitate skip omit");
    let leaves_out = holds(clause, "leave") && holds(clause, "out");
    !spares && !insists && (is_negated || leaves_out || holds(&clause[..clause.len().min(named + 1)], REFUSING))
}

/// Where the clause names comments, and which. `verb` is where its verb would be.
fn named_in(clause: &[String], verb: usize) -> Option<(usize, Topic)> {
    for (at, word) in clause.iter().enumerate() {
        let before = &clause[at.saturating_sub(3)..at];
        let next = clause.get(at + 1).map_or("", String::as_str);
        let noun = word.strip_suffix('s').unwrap_or(word);
        let topic = match noun {
            _ if is_listed(noun, DOC_NAMES) => Topic::Docs,
            "comment" | "commented" if noun == word && next == "out" || at == verb && holds(&clause[at..], "out") => {
                Topic::Code
            }
            "comment" if word == noun && at == verb && next == "on" => continue,
            "comment" | "commented" | "commenting" | "well-commented" => kind_of_comment(before),
            "doc" if is_listed(next, "comment comments string strings block blocks") => Topic::Docs,
            // "The docs" are a manual.
            "doc" | "documentation" if before.last().is_some_and(|last| is_listed(last, "the our")) => continue,
            "doc" | "documentation" | "documented" | "well-documented" => Topic::Docs,
            "document" if at == verb => Topic::Docs,
            "annotate" if at == verb && !holds(clause, "type types hints") && !clause.concat().contains("with@") => {
                Topic::Comments
            }
            "header" | "heading" | "banner" | "divider" if holds(before, "section") && !next.starts_with("comment") => {
                Topic::Sections
            }
            _ => continue,
        };
        let is_other_kind =
            holds(before, "todo fixme license licence copyright eslint lint review safety user nested threaded");
        if !is_listed(next, PRODUCT_PARTS) && !is_other_kind {
            return Some((at, topic));
        }
    }
    None
}

fn kind_of_comment(before: &[String]) -> Topic {
    let is_test_label = |word: &String| word == "aaa" || word.contains("assert") || word.starts_with("given");
    if before.iter().any(is_test_label) {
        Topic::TestLabels
    } else if holds(before, "section banner divider separator") {
        Topic::Sections
    } else if holds(before, "xml function method class module header function-level file-level") {
        Topic::Docs
    } else if holds(before, "inline in-line line line-by-line end-of-line trailing") {
        Topic::Remarks
    } else {
        Topic::Comments
    }
}

fn are_describing(words: &[String]) -> bool {
    let describes = |word: &String| {
        is_listed(word, DESCRIBING)
            || word.contains(['/', '-'])
            || word.starts_with(|c: char| c.is_ascii_digit())
            || DESCRIBING_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    words.iter().all(describes)
}

/// Whether the clause orders the comments that it names at `at`.
fn asks(clause: &[String], verb: usize, at: usize) -> bool {
    let word = clause[at].as_str();
    if word.ends_with("ed") {
        let is_praised = word.starts_with("well-")
            || at > 0
                && is_listed(
                    &clause[at - 1],
                    "well fully heavily thoroughly properly be is it are a clean this function method everything",
                );
        let is_wanted = holds(&clause[..at], MAKING) || holds(&clause[..at], "should must want need needs sure ensure");
        return is_praised && is_wanted || at == verb && clause.len() <= at + 2;
    }
    if at == verb && is_listed(word, "comment document annotate") {
        let takes_object = |next: &String| {
            is_listed(next, AFTER_VERB)
                || next.contains('.')
                || next.ends_with("ly")
                || next.len() > 4 && next.ends_with('s')
        };
        return clause.get(at + 1).is_none_or(takes_object);
    }
    if holds(&clause[at..], "would") && holds(&clause[at..], "help helpful nice great good useful") {
        return true;
    }
    if !ends_an_object(clause, at) {
        return false;
    }
    // Any word may name a style: "add PEP 257 docstrings".
    let is_in_reach = (verb + 1..=verb + 3).contains(&at) && !holds(&clause[verb..at], "for to the your with from");
    if is_in_reach && is_listed(&clause[verb], ADDING) {
        return true;
    }
    let Some(governor) =
        (0..at).rev().find(|&index| !are_describing(&clause[index..=index]) || governs(&clause[index]))
    else {
        return false;
    };
    let (word, before) = (clause[governor].as_str(), &clause[..governor]);
    let is_order = |verbs: &str| clause.get(verb).is_some_and(|word| is_listed(word, verbs));
    match word {
        "with" | "including" => {
            let is_input = before.last().is_some_and(|last| {
                is_listed(last, "lines files json jsonc yaml input deal deals problem issue bug starting start work")
            });
            !is_input && (governor <= verb || is_order(MAKING) && !is_order("fix"))
        }
        "in" | "as" | "using" | "via" => is_order("explain describe note label mark put fill"),
        "have" | "get" | "use" | "include" | "carry" if before.last().is_some_and(|last| is_listed(last, MODALS)) => {
            !holds(before, "able")
        }
        "has" | "have" | "gets" => holds(before, "sure ensure"),
        "missing" | "forget" | "skip" | "omit" => true,
        "added" | "wrote" => holds(before, "if"),
        _ if is_listed(word, USING) && clause[governor + 1] == "the" => false,
        _ if is_listed(word, LACKING) => true,
        _ if is_listed(word, ADDING) => governor == verb || before.last().is_some_and(|last| last == "by"),
        // "Give each function a docstring."
        _ => is_order("give") && !holds(clause, "me us"),
    }
}

fn governs(word: &str) -> bool {
    is_listed(word, "in missing added") || is_listed(word, ADDING)
}

/// What an order for `topic` covers, going by the rest of its sentence.
fn requested(topic: Topic, sentence: &[String]) -> Vec<Topic> {
    // Comments "only where needed", or on "why", are what every judge keeps anyway.
    let is_sparing = holds(sentence, "only") && holds(sentence, "where when if")
        || holds(sentence, "sparingly minimal non-obvious")
        || holds(sentence, "why") && !holds(sentence, "what how each every");
    let mut topics = Vec::new();
    if !is_sparing || !matches!(topic, Topic::Comments | Topic::Remarks) {
        topics.push(topic);
    }
    let named = sentence.iter().position(|word| word.contains("comment") || word.contains("doc")).unwrap_or(0);
    for (topic, words) in TOPIC_WORDS {
        if holds(&sentence[named..], words) {
            topics.push(*topic);
        }
    }
    topics
}
