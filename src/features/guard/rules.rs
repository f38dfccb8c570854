//! What a rules file says.

use crate::judge::model::openai::Endpoint;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Block,
    Record,
    Warn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Always,
    DangerousCommand,
    Sudo,
    CrossFileOrDelete,
    UnreadFile,
    UncertaintySignal,
}

pub const LEVELS: &[(&str, Level)] = &[("L1", Level::Block), ("L2", Level::Record), ("L3", Level::Warn)];
pub const CONDITIONS: &[(&str, Condition)] = &[
    ("always", Condition::Always),
    ("dangerous_command", Condition::DangerousCommand),
    ("sudo", Condition::Sudo),
    ("cross_file_or_delete", Condition::CrossFileOrDelete),
    ("unread_file", Condition::UnreadFile),
    ("uncertainty_signal", Condition::UncertaintySignal),
];
pub const ACTIVE: &str = "active";
pub const STATUSES: &[&str] = &[ACTIVE, "disabled", "archived", "review_needed"];

/// Whatever its case, and with a hyphen or a space for an underscore. The error lists the names there are.
pub fn named<T: Copy>(what: &str, table: &[(&str, T)], name: &str) -> Result<T, String> {
    let spelled = name.trim().replace(['-', ' '], "_");
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(&spelled)).map(|(_, value)| *value).ok_or_else(|| {
        let known: Vec<&str> = table.iter().map(|(known, _)| *known).collect();
        format!("unknown {what} {name:?} (one of {})", known.join(", "))
    })
}

pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, known)| known == value).map_or("", |(name, _)| name)
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trigger {
    pub tools: Vec<String>,
    pub condition: Condition,
}

/// What rules and judges have in common.
#[derive(Debug, Clone)]
pub struct Heading {
    pub id: String,
    pub name: String,
    pub status: String,
    pub trigger: Trigger,
}

impl Heading {
    pub fn is_active(&self) -> bool {
        self.status == ACTIVE
    }

    pub fn label(&self) -> String {
        if self.name.is_empty() { self.id.clone() } else { format!("{} \"{}\"", self.id, self.name) }
    }
}

#[derive(Debug, Clone)]
pub struct Rule {
    pub heading: Heading,
    pub level: Level,
    pub instruction: String,
}

#[derive(Clone)]
pub struct Judge {
    pub heading: Heading,
    pub prompt_file: Option<String>,
    pub most_messages: usize,
    pub patterns: Vec<String>,
    /// `None` asks the host's model.
    pub api: Option<Endpoint>,
    pub allows_on_error: bool,
}

#[derive(Clone, Default)]
pub struct Rulebook {
    pub rules: Vec<Rule>,
    pub judges: Vec<Judge>,
}

impl Rulebook {
    pub fn active_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.heading.is_active())
    }

    pub fn active_judges(&self) -> impl Iterator<Item = &Judge> {
        self.judges.iter().filter(|judge| judge.heading.is_active())
    }

    /// A line for each rule and judge, and an indented one for each instruction.
    pub fn listing(&self) -> Vec<String> {
        let line = |heading: &Heading, what: &str| {
            let Trigger { tools, condition } = &heading.trigger;
            let condition = name_of(CONDITIONS, condition);
            format!("{}: {}, {what}, {condition} on {}", heading.label(), heading.status, tools.join(", "))
        };
        let rules = self
            .rules
            .iter()
            .flat_map(|rule| [line(&rule.heading, name_of(LEVELS, &rule.level)), format!("    {}", rule.instruction)]);
        rules.chain(self.judges.iter().map(|judge| line(&judge.heading, "judge"))).collect()
    }
}

pub fn compile(pattern: &str) -> Result<regex::Regex, String> {
    regex::RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|error| {
        let cause = error.to_string();
        format!("bad pattern {pattern:?}: {}", cause.lines().last().unwrap_or("").trim_start_matches("error: "))
    })
}
