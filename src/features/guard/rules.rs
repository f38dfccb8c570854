//! What a rules file says.

use std::fmt;
use std::path::PathBuf;

use strum::{Display, VariantArray};

use crate::models::openai::Endpoint;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, VariantArray)]
pub enum InterceptLevel {
    #[strum(to_string = "L1")]
    Block,
    #[strum(to_string = "L2")]
    Record,
    #[strum(to_string = "L3")]
    Warn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Condition {
    Always,
    DangerousCommand,
    Sudo,
    CrossFileOrDelete,
    UnreadFile,
    UncertaintySignal,
}

/// What becomes of a call when its judge fails.
#[derive(Clone, Copy, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum OnError {
    Allow,
    Block,
    Deny,
}

pub const EVERY_TOOL: &str = "*";
/// Opens the id of a rule that a project has committed.
pub const PROJECT_PREFIX: &str = "project:";
pub const ACTIVE: &str = "active";
pub const STATUSES: &[&str] = &[ACTIVE, "disabled", "archived", "review_needed"];

/// The variant called `name`, in any case, and with a hyphen or a space for an underscore. The error lists the names.
pub fn named<T: VariantArray + fmt::Display + Copy>(what: &str, name: &str) -> Result<T, String> {
    let spelled = name.trim().replace(['-', ' '], "_");
    let found = T::VARIANTS.iter().find(|variant| variant.to_string().eq_ignore_ascii_case(&spelled));
    found.copied().ok_or_else(|| format!("unknown {what} {name:?} (one of {})", names::<T>().join(", ")))
}

pub fn names<T: VariantArray + fmt::Display>() -> Vec<String> {
    T::VARIANTS.iter().map(T::to_string).collect()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trigger {
    pub tools: Vec<String>,
    pub condition: Condition,
    /// Patterns. If there are any, one of them must match a command that the call runs.
    pub commands: Vec<String>,
    /// Globs. If there are any, one of them must match a file that the call changes.
    pub paths: Vec<String>,
}

impl Trigger {
    pub fn for_every_call() -> Self {
        Self {
            tools: vec![EVERY_TOOL.to_owned()],
            condition: Condition::Always,
            commands: Vec::new(),
            paths: Vec::new(),
        }
    }

    pub fn is_for_every_tool(&self) -> bool {
        self.tools.iter().any(|tool| tool == EVERY_TOOL)
    }

    pub fn is_for_every_call(&self) -> bool {
        self.is_for_every_tool()
            && self.condition == Condition::Always
            && self.commands.is_empty()
            && self.paths.is_empty()
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} on {}", self.condition, self.tools.join(", "))?;
        for (field, patterns) in [("command", &self.commands), ("path", &self.paths)] {
            if !patterns.is_empty() {
                write!(out, ", {field} `{}`", patterns.join("` or `"))?;
            }
        }
        Ok(())
    }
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
pub struct GuardRule {
    pub heading: Heading,
    pub level: InterceptLevel,
    pub instruction: String,
    /// The root of the project that has committed it. `None` for the user's own.
    pub project: Option<PathBuf>,
}

#[derive(Clone)]
pub struct GuardJudge {
    pub heading: Heading,
    pub prompt_file: Option<String>,
    pub max_messages: usize,
    pub patterns: Vec<String>,
    /// `None` asks the host's model.
    pub api: Option<Endpoint>,
    pub allows_on_error: bool,
}

#[derive(Clone, Default)]
pub struct Rulebook {
    pub rules: Vec<GuardRule>,
    pub judges: Vec<GuardJudge>,
}

impl Rulebook {
    pub fn active_rules(&self) -> impl Iterator<Item = &GuardRule> {
        self.rules.iter().filter(|rule| rule.heading.is_active())
    }

    pub fn active_judges(&self) -> impl Iterator<Item = &GuardJudge> {
        self.judges.iter().filter(|judge| judge.heading.is_active())
    }

    pub fn active_headings(&self) -> impl Iterator<Item = &Heading> {
        self.active_rules().map(|rule| &rule.heading).chain(self.active_judges().map(|judge| &judge.heading))
    }

    /// A line for each rule and judge, and an indented one for each instruction.
    pub fn listing(&self) -> Vec<String> {
        let line = |heading: &Heading, what: &str| {
            format!("{}: {}, {what}, {}", heading.label(), heading.status, heading.trigger)
        };
        let rules = self
            .rules
            .iter()
            .flat_map(|rule| [line(&rule.heading, &rule.level.to_string()), format!("    {}", rule.instruction)]);
        rules.chain(self.judges.iter().map(|judge| line(&judge.heading, "judge"))).collect()
    }
}
