//! Reads the text of a rules file, and names each fault with its line and column.

use std::fmt::Display;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, Scanner, ScannerOptions, parse_to_ast};
use strum::VariantArray;

use super::patterns::{Globs, compile};
use super::rules::{
    ACTIVE, Condition, EVERY_TOOL, GuardJudge, GuardRule, Heading, InterceptLevel, OnError, PROJECT_PREFIX, Rulebook,
    STATUSES, Trigger, named,
};
use crate::models::openai::Endpoint;
use crate::text::jsonc::SYNTAX;

const DEFAULT_MESSAGES: usize = 10;
const MAX_MESSAGES: usize = 200;

/// Compiling a pattern takes longer than all the rest of a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patterns {
    Check,
    Trust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RulesAuthor {
    User,
    /// Anyone who can commit to the repository.
    Project,
}

#[derive(Default)]
pub struct ParsedRules {
    pub book: Rulebook,
    /// With any of these, `book` lacks something that the user wants enforced.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn parse(text: &str, author: RulesAuthor, patterns: Patterns) -> ParsedRules {
    let mut parser =
        Parser { text, author, patterns, entry: String::new(), is_active: true, parsed: ParsedRules::default() };
    match parse_to_ast(text, &CollectOptions::default(), &SYNTAX).map(|result| result.value) {
        Ok(Some(Value::Object(top))) => parser.book(&top),
        Ok(Some(other)) => parser.fault(other.start(), "expected an object with a `rules` list"),
        Ok(None) => parser.fault(0, "the file is empty"),
        Err(error) => parser.parsed.faults.push(syntax_fault(&error)),
    }
    parser.parsed
}

/// `text` with spaces in place of each `apiKey`'s letters, so that every line and column stays.
pub fn without_keys(text: &str) -> String {
    let mut blanked = text.to_owned();
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut follows_name = false;
    while let Ok(Some(token)) = scanner.scan() {
        let Token::String(value) = token else {
            follows_name &= token != Token::Comma;
            continue;
        };
        if follows_name {
            let inside = scanner.token_start() + 1..scanner.token_end() - 1;
            blanked.replace_range(inside.clone(), &" ".repeat(inside.len()));
        }
        follows_name = value == "apiKey";
    }
    blanked
}

pub fn syntax_fault(error: &ParseError) -> String {
    format!("line {}, column {}: {}", error.line_display(), error.column_display(), error.kind())
}

struct Parser<'a> {
    text: &'a str,
    author: RulesAuthor,
    patterns: Patterns,
    /// Opens each message about the rule or judge being read.
    entry: String,
    is_active: bool,
    parsed: ParsedRules,
}

/// Of two fields with one name the last counts, as in JavaScript. `null` is the same as no field.
fn field<'a, 'b>(object: &'b Object<'a>, name: &str) -> Option<&'b Value<'a>> {
    let property = object.properties.iter().rfind(|property| property.name.as_str() == name)?;
    Some(&property.value).filter(|value| value.as_null_keyword().is_none())
}

impl Parser<'_> {
    fn placed(&self, at: usize, message: &str) -> String {
        let before = self.text.get(..at).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        format!("line {}, column {column}: {}{message}", before.matches('\n').count() + 1, self.entry)
    }

    fn fault(&mut self, at: usize, message: &str) {
        let message = self.placed(at, message);
        if self.is_active { &mut self.parsed.faults } else { &mut self.parsed.warnings }.push(message);
    }

    fn warn(&mut self, at: usize, message: &str) {
        self.parsed.warnings.push(self.placed(at, message));
    }

    fn typed<'a, 'b, T>(
        &mut self,
        object: &'b Object<'a>,
        name: &str,
        expected: &str,
        read: impl FnOnce(&'b Value<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = field(object, name)?;
        let read = read(value);
        if read.is_none() {
            self.fault(value.start(), &format!("`{name}` must be {expected}"));
        }
        read
    }

    fn text(&mut self, object: &Object, name: &str) -> Option<String> {
        self.typed(object, name, "text", scalar).filter(|text| !text.is_empty())
    }

    fn number<T: std::str::FromStr>(&mut self, object: &Object, name: &str, expected: &str) -> Option<T> {
        self.typed(object, name, expected, |value| {
            scalar(value)?.parse::<f64>().ok().filter(|number| number.is_finite())?.to_string().parse().ok()
        })
    }

    /// Each with its offset. One text stands for a list of one.
    fn texts(&mut self, object: &Object, name: &str) -> Option<Vec<(usize, String)>> {
        self.typed(object, name, "a list of texts", |value| {
            let items = value.as_array().map_or(std::slice::from_ref(value), |list| &list.elements);
            items.iter().map(|item| Some((item.start(), item.as_string_lit()?.value.to_string()))).collect()
        })
    }

    fn choice<T: VariantArray + Display + Copy>(&mut self, object: &Object, name: &str, what: &str) -> Option<T> {
        let Some(value) = field(object, name) else {
            self.fault(object.start(), &format!("`{name}` is missing"));
            return None;
        };
        let text = self.typed(object, name, "text", scalar)?;
        named(what, &text).map_err(|message| self.fault(value.start(), &message)).ok()
    }

    fn book(&mut self, top: &Object) {
        let is_misnamed = field(top, "rules").is_none() && field(top, "judges").is_none();
        if is_misnamed && top.properties.iter().any(|property| scalar(&property.value).is_none()) {
            self.fault(top.start(), "there is no `rules` or `judges` list");
        }
        self.parsed.book.rules = self.list(top, "rule", Self::rule);
        if self.author == RulesAuthor::User {
            self.parsed.book.judges = self.list(top, "judge", Self::judge);
        } else if let Some(judges) = field(top, "judges")
            && judges.as_array().is_none_or(|list| !list.elements.is_empty())
        {
            self.warn(judges.start(), "`judges` is ignored: a project's file may only add blocks and warnings");
        }
    }

    fn list<T>(&mut self, top: &Object, noun: &str, read: fn(&mut Self, &Object, Heading) -> Option<T>) -> Vec<T> {
        let items = self.typed(top, &format!("{noun}s"), "a list", Value::as_array);
        let mut entries = Vec::new();
        for (index, item) in items.iter().flat_map(|list| &list.elements).enumerate() {
            match item.as_object() {
                Some(object) => {
                    entries.extend(self.heading(object, noun, index).and_then(|heading| read(self, object, heading)))
                }
                None => self.fault(item.start(), &format!("a {noun} must be an object")),
            }
            (self.entry, self.is_active) = (String::new(), true);
        }
        entries
    }

    fn heading(&mut self, object: &Object, noun: &str, index: usize) -> Option<Heading> {
        let id = self.text(object, "id").unwrap_or_else(|| format!("#{}", index + 1));
        self.entry = format!("{noun} {id}: ");
        let status = self.text(object, "status").map_or_else(|| ACTIVE.to_owned(), |status| status.to_lowercase());
        if !STATUSES.contains(&status.as_str()) {
            let at = field(object, "status").map_or(0, Ranged::start);
            self.warn(at, &format!("unknown status {status:?}, so it does not apply (one of {})", STATUSES.join(", ")));
        }
        self.is_active = status == ACTIVE;
        let trigger = self.trigger(object, noun)?;
        let name = self.text(object, "name").unwrap_or_default();
        let id = if self.author == RulesAuthor::Project { format!("{PROJECT_PREFIX}{id}") } else { id };
        Some(Heading { id, name, status, trigger })
    }

    fn trigger(&mut self, entry: &Object, noun: &str) -> Option<Trigger> {
        if field(entry, "trigger").is_none() {
            let level = field(entry, "intercept_level").and_then(scalar).unwrap_or_default();
            if noun == "rule" && named("level", &level) == Ok(InterceptLevel::Warn) {
                return Some(Trigger::for_every_call());
            }
            self.fault(entry.start(), "`trigger` is missing");
        }
        let trigger = self.typed(entry, "trigger", "an object with `tool` and `condition`", Value::as_object)?;
        let tools = self.texts(trigger, "tool").unwrap_or_else(|| vec![(0, EVERY_TOOL.to_owned())]);
        let tools = tools.iter().flat_map(|(_, tool)| tool.split([',', '|'])).map(|tool| tool.trim().to_lowercase());
        let mut commands = self.patterns(trigger, "command", "command", |pattern| compile(pattern).err());
        let mut paths = self.patterns(trigger, "path", "file", |glob| Globs::new(&[glob.to_owned()]).err());
        commands.retain(|pattern| !pattern.is_empty());
        paths.retain(|glob| !glob.is_empty());
        let condition = match field(trigger, "condition") {
            None if noun == "judge" || !commands.is_empty() || !paths.is_empty() => Condition::Always,
            _ => self.choice(trigger, "condition", "condition")?,
        };
        Some(Trigger { tools: tools.collect(), condition, commands, paths })
    }

    /// `subject` is what they are held against.
    fn patterns(
        &mut self,
        object: &Object,
        name: &str,
        subject: &str,
        fault_in: fn(&str) -> Option<String>,
    ) -> Vec<String> {
        let mut patterns = Vec::new();
        for (at, pattern) in self.texts(object, name).unwrap_or_default() {
            if self.patterns == Patterns::Check
                && let Some(fault) = fault_in(&pattern)
            {
                self.warn(at, &format!("{fault}; until it is mended, it matches every {subject}"));
            }
            patterns.push(pattern);
        }
        patterns
    }

    fn rule(&mut self, object: &Object, heading: Heading) -> Option<GuardRule> {
        let level = self.choice(object, "intercept_level", "level")?;
        let advice: Vec<String> =
            ["instruction", "alternative"].iter().filter_map(|name| self.text(object, name)).collect();
        Some(GuardRule { heading, level, instruction: advice.join(" "), project: None })
    }

    fn judge(&mut self, object: &Object, heading: Heading) -> Option<GuardJudge> {
        let settings = self.typed(object, "judge", "an object", Value::as_object).unwrap_or(object);
        let holder = |name| [object, settings].into_iter().find(|holder| field(holder, name).is_some());
        let patterns = self.patterns(settings, "bashModifyPatterns", "command", |pattern| compile(pattern).err());
        let api = self.typed(settings, "api", "an object", Value::as_object).filter(|api| !api.properties.is_empty());
        Some(GuardJudge {
            heading,
            prompt_file: holder("promptFile").and_then(|holder| self.text(holder, "promptFile")),
            max_messages: self
                .number(settings, "maxMessages", "a whole number")
                .map_or(DEFAULT_MESSAGES, |most: usize| most.min(MAX_MESSAGES)),
            patterns,
            api: api.map(|api| self.endpoint(api)),
            allows_on_error: holder("onError").and_then(|holder| self.choice(holder, "onError", "`onError`"))
                == Some(OnError::Allow),
        })
    }

    fn endpoint(&mut self, api: &Object) -> Endpoint {
        let url = self.text(api, "endpoint").unwrap_or_default();
        if !url.starts_with("http://") && !url.starts_with("https://") {
            let at = field(api, "endpoint").map_or(api.start(), Ranged::start);
            self.fault(at, "`endpoint` must be a full URL, such as http://localhost:8080/v1/chat/completions");
        }
        Endpoint {
            url,
            model: self.text(api, "model"),
            api_key: self.text(api, "apiKey"),
            temperature: self.number(api, "temperature", "a number"),
            max_tokens: self.number(api, "maxTokens", "a whole number"),
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::StringLit(text) => Some(text.value.trim().to_owned()),
        Value::NumberLit(number) => Some(number.value.to_owned()),
        _ => None,
    }
}
