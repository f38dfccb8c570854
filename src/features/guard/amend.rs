//! Changes to the rules file. Each is atomic, and keeps the file's comments, layout, encoding and unknown fields.

use std::fs;
use std::path::PathBuf;

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::json;

use super::folder::Folder;
use super::parse::{Patterns, RulesAuthor, parse, syntax_fault};
use super::patterns::{Globs, compile};
use super::question::DEFAULT_PROMPT;
use super::rules::{ACTIVE, EVERY_TOOL, GuardRule, InterceptLevel, PROJECT_PREFIX, Trigger, named};
use crate::system::failure::{Failure, Result};
use crate::system::{self, files};
use crate::text::clip;
use crate::text::decode::{Encoding, decode};
use crate::text::jsonc::SYNTAX;
use crate::text::words::on_one_line;

const STARTER: &str = include_str!("starter.json");
const EMPTY: &str = "{\n  \"version\": \"0.1.0\",\n  \"rules\": []\n}\n";
const MAX_DEFAULT_NAME_CHARS: usize = 80;

pub struct NewRule {
    pub name: String,
    pub instruction: String,
    pub level: InterceptLevel,
    pub trigger: Trigger,
}

/// As typed. What is empty takes its default, and all defaults make a reminder once a turn.
pub struct RuleRequest {
    pub instruction: String,
    pub name: String,
    pub level: String,
    pub tools: Vec<String>,
    pub condition: String,
    pub commands: Vec<String>,
    pub paths: Vec<String>,
}

impl NewRule {
    pub fn new(request: RuleRequest) -> Result<Self> {
        let RuleRequest { instruction, name, level, tools, condition, mut commands, mut paths } = request;
        let (instruction, name) = (on_one_line(&instruction), on_one_line(&name));
        if instruction.is_empty() {
            return Err(Failure::new("a rule needs an instruction").help("say in a sentence what the agent should do"));
        }
        commands.retain(|pattern| !pattern.trim().is_empty());
        paths.retain(|glob| !glob.trim().is_empty());
        for pattern in &commands {
            compile(pattern).map_err(|fault| {
                Failure::new(fault)
                    .help("it is a regular expression; put a backslash before a character to match it as it is")
            })?;
        }
        Globs::new(&paths).map_err(|fault| Failure::new(fault).help("write it as in .gitignore"))?;
        let or = |given: &str, default: &str| if given.trim().is_empty() { default } else { given }.to_owned();
        let tools: Vec<String> =
            tools.iter().flat_map(|tool| tool.split(',')).map(|tool| tool.trim().to_lowercase()).collect();
        Ok(Self {
            name: or(&name, &clip(&instruction, MAX_DEFAULT_NAME_CHARS)),
            level: named("level", &or(&level, "L3")).map_err(Failure::new)?,
            trigger: Trigger {
                tools: if tools.is_empty() { vec![EVERY_TOOL.to_owned()] } else { tools },
                condition: named("condition", &or(&condition, "always")).map_err(Failure::new)?,
                commands,
                paths,
            },
            instruction,
        })
    }

    pub fn summary(&self) -> String {
        format!("\"{}\" ({}, {})", self.instruction, self.level, self.trigger)
    }

    fn trigger_as_json(&self) -> CstInputValue {
        let Trigger { tools, condition, commands, paths } = &self.trigger;
        let mut fields =
            vec![("tool".to_owned(), tools.clone().into()), ("condition".to_owned(), condition.to_string().into())];
        for (name, patterns) in [("command", commands), ("path", paths)] {
            match patterns.as_slice() {
                [] => {}
                [only] => fields.push((name.to_owned(), only.as_str().into())),
                several => fields.push((name.to_owned(), several.to_vec().into())),
            }
        }
        CstInputValue::Object(fields)
    }

    fn is_same_as(&self, rule: &GuardRule) -> bool {
        on_one_line(&rule.instruction).to_lowercase() == self.instruction.to_lowercase()
            && (rule.level, &rule.heading.trigger) == (self.level, &self.trigger)
    }
}

/// Writes the starter rules and the default prompt where there are none, and gives the files it wrote.
pub fn init(folder: &Folder) -> Result<Vec<PathBuf>> {
    let _turn = take_turn(folder)?;
    let mut written = Vec::new();
    for (path, text) in [(folder.rules_file(), STARTER), (folder.path.join("judge_prompt.md"), DEFAULT_PROMPT)] {
        if path.symlink_metadata().is_err() {
            files::write_private(&path, text.as_bytes()).map_err(|error| Failure::file("write", &path, error))?;
            written.push(path);
        }
    }
    Ok(written)
}

pub fn remember(folder: &Folder, rule: &NewRule) -> Result<String> {
    change(folder, |top, text| {
        let book = parse(text, RulesAuthor::User, Patterns::Trust).book;
        if let Some(same) = book.active_rules().find(|known| rule.is_same_as(known)) {
            return Ok(format!("Rule {} already says that.", same.heading.id));
        }
        let taken: Vec<String> = entries(top).filter_map(|entry| id_of(&entry)).collect();
        let highest = taken.iter().filter_map(|id| id.strip_prefix("rule_")?.parse::<u32>().ok()).max().unwrap_or(0);
        let id = format!("rule_{:03}", u64::from(highest) + 1);
        let rules = top.array_value_or_create("rules").ok_or_else(|| unmended(folder, "`rules` must be a list"))?;
        rules.append(json!({
            "id": (id.as_str()),
            "name": (rule.name.as_str()),
            "trigger": (rule.trigger_as_json()),
            "instruction": (rule.instruction.as_str()),
            "intercept_level": (rule.level.to_string()),
            "status": (ACTIVE),
            "created_at": (system::now()),
            "source": "personal"
        }));
        Ok(format!("Saved rule {id}: {}.", rule.summary()))
    })
}

/// `id` is a rule's or a judge's.
pub fn set_status(folder: &Folder, id: &str, status: &str) -> Result<String> {
    if id.starts_with(PROJECT_PREFIX) {
        return Err(
            Failure::new(format!("{id} is the project's rule")).help("change it in the project's .tamer/rules.json")
        );
    }
    if !folder.has_rules() {
        return Err(folder.no_rules());
    }
    change(folder, |top, _| {
        let found: Vec<CstObject> = entries(top).filter(|entry| id_of(entry).as_deref() == Some(id)).collect();
        if found.is_empty() {
            let known: Vec<String> = entries(top).filter_map(|entry| id_of(&entry)).collect();
            return Err(Failure::new(format!("no rule or judge has the id {id:?}"))
                .help(format!("the ids are: {}", known.join(", "))));
        }
        for entry in found {
            match entry.properties().into_iter().rfind(|field| field.decoded_name().as_deref() == Some("status")) {
                Some(field) => field.set_value(CstInputValue::from(status)),
                None => drop(entry.append("status", status.into())),
            }
        }
        Ok(format!("{id} is now {status}."))
    })
}

fn entries(top: &CstObject) -> impl Iterator<Item = CstObject> {
    let lists = ["rules", "judges"].map(|name| top.array_value(name));
    lists.into_iter().flatten().flat_map(|list| list.elements()).filter_map(|entry| entry.as_object())
}

fn id_of(entry: &CstObject) -> Option<String> {
    let id = entry.get("id")?.value()?.to_serde_value()?;
    Some(id.as_str().map_or_else(|| id.to_string(), |id| id.trim().to_owned()))
}

fn take_turn(folder: &Folder) -> Result<fs::File> {
    folder.create()?;
    let lock = folder.path.join("rules.lock");
    files::open_locked(&lock).map_err(|error| Failure::file("lock", &lock, error))
}

fn unmended(folder: &Folder, fault: &str) -> Failure {
    Failure::new(format!("{}, {fault}", folder.rules_file().display())).help("mend the file first; nothing was changed")
}

fn change(folder: &Folder, edit: impl FnOnce(&CstObject, &str) -> Result<String>) -> Result<String> {
    let (_turn, file, exists) = (take_turn(folder)?, folder.rules_file(), folder.has_rules());
    let bytes =
        if exists { fs::read(&file).map_err(|error| Failure::file("read", &file, error))? } else { EMPTY.into() };
    let text = decode(&bytes).map_err(|error| Failure::file("read", &file, error))?;
    let root = CstRootNode::parse(&text, &SYNTAX).map_err(|error| unmended(folder, &syntax_fault(&error)))?;
    let top = root.object_value().ok_or_else(|| unmended(folder, "line 1: expected an object with a `rules` list"))?;
    let done = edit(&top, &text)?;
    let changed = root.to_string();
    let faults = parse(&changed, RulesAuthor::User, Patterns::Trust).faults;
    if let Some(fault) =
        faults.last().filter(|_| faults.len() > parse(&text, RulesAuthor::User, Patterns::Trust).faults.len())
    {
        return Err(unmended(folder, fault));
    }
    if !exists {
        files::write_private(&file, changed.as_bytes()).map_err(|error| Failure::file("write", &file, error))?;
    } else if changed != text {
        files::replace(&file, &Encoding::detect(&bytes).encode(&changed))?;
    }
    Ok(folder.load().faults.first().map_or_else(|| done.clone(), |fault| format!("{done} But {fault}.")))
}
