//! One call against the rules: what it meets, then what follows from that.

use super::conditions::Facts;
use super::folder::{Folder, Loaded};
use super::hits::{self, Hit};
use super::rules::{GuardJudge, GuardRule, InterceptLevel};
use super::{coverage, judges, protection, tools};
use crate::agent::tracker::Claim;
use crate::agent::{Answer, Call, SessionContext};
use crate::system::failure::Result;
use crate::text::words::digest;

/// All that can be told without a model.
pub struct Evaluation<'a> {
    session: &'a SessionContext<'a>,
    call: &'a Call<'a>,
    folder: &'a Folder,
    loaded: &'a Loaded,
    facts: Facts<'a>,
    threat: Option<String>,
    pub matches: Vec<RuleMatch<'a>>,
    /// One sentence for each reason to block.
    pub objections: Vec<String>,
}

/// What outlasts the check of a call.
pub struct CheckedCall {
    pub claim: Claim,
    /// The rules and judges that block it.
    pub deniers: Vec<String>,
    /// From the rules that warn of every call. The agent gets each once a turn.
    pub reminders: Vec<String>,
}

pub struct RuleMatch<'a> {
    pub rule: &'a GuardRule,
    evidence: String,
}

impl RuleMatch<'_> {
    pub fn summary(&self) -> String {
        let rule = format!("{} rule {}", self.rule.level, self.rule.heading.label());
        if self.evidence.is_empty() { rule } else { format!("{rule}: {}", self.evidence) }
    }

    pub fn advice(&self) -> String {
        format!("{}. {}", self.summary(), self.rule.instruction).trim_end().to_owned()
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(session: &'a SessionContext<'a>, call: &'a Call<'a>, folder: &'a Folder, loaded: &'a Loaded) -> Self {
        let facts = Facts::new(session, call);
        let threat = protection::threat(session, call, folder, loaded);
        let mut matches: Vec<RuleMatch> = Vec::new();
        for rule in loaded.book.active_rules() {
            let Some(evidence) = facts.fire(&rule.heading.trigger, rule.project.as_deref()) else { continue };
            let found = RuleMatch { rule, evidence };
            // Worktrees of one repository have the same rules.
            if rule.project.is_none() || matches.iter().all(|earlier| earlier.advice() != found.advice()) {
                matches.push(found);
            }
        }
        let mut objections: Vec<String> =
            matches.iter().filter(|found| found.rule.level == InterceptLevel::Block).map(RuleMatch::advice).collect();
        if let Some(threat) = &threat {
            objections.push(format!("Only the user can change the guard, and this call would {threat}."));
        }
        if loaded.has_gap && coverage::may_change(call) {
            objections.extend(loaded.faults.iter().map(|fault| format!("It may change something, and {fault}.")));
        }
        if coverage::has_unreadable_command(call) {
            objections.push("Its `command` cannot be read as text.".to_owned());
        }
        Self { session, call, folder, loaded, facts, threat, matches, objections }
    }

    /// Those to ask. After an objection there is no need.
    pub fn judges(&self) -> Vec<&'a GuardJudge> {
        if !self.objections.is_empty() {
            return Vec::new();
        }
        let is_due = |judge: &&GuardJudge| {
            self.facts.fire(&judge.heading.trigger, None).is_some() && judges::is_wanted(judge, self.call)
        };
        self.loaded.book.active_judges().filter(is_due).collect()
    }

    pub fn decide(mut self) -> (Answer, CheckedCall) {
        let mut judges = self.judges();
        let is_contested = !self.objections.is_empty() || !judges.is_empty();
        // The user's `confirm` starts a new turn, in which the call may meet no rule. It must be used up all the same.
        let is_confirmed = (is_contested || self.may_have_been_blocked()) && self.call.confirmation.is_given();
        if is_confirmed {
            judges.clear();
            self.objections.clear();
            self.leave_receipt();
        }
        let mut hearing = self.hear(&judges);
        let decision = match () {
            () if !self.objections.is_empty() => "block",
            () if is_confirmed => "confirmed",
            () if self.at_level(InterceptLevel::Warn).next().is_some() => "warn",
            () => "allow",
        };
        if let Err(failure) = self.record(decision, &judges, &hearing) {
            hearing.said_once.push(failure.one_line());
        }

        let mut answer = Answer { warnings: self.warnings(&hearing), ..Answer::default() };
        let mut decided =
            CheckedCall { claim: self.facts.take_claim(), deniers: hearing.deniers, reminders: Vec::new() };
        if !self.objections.is_empty() {
            decided.deniers.extend(
                self.at_level(InterceptLevel::Block).map(|found| format!("rule {}", found.rule.heading.label())),
            );
            let message = format!("comment-judge: the guard blocked this call.\n{}", self.objections.join("\n"));
            return (answer.and(Answer::reject(message)), decided);
        }
        for found in self.at_level(InterceptLevel::Warn) {
            let advice = format!("comment-judge: warning from the guard's {}", found.advice());
            if found.rule.heading.trigger.is_for_every_call() {
                decided.reminders.push(advice);
            } else {
                answer.for_agent.push(advice);
            }
        }
        (answer, decided)
    }

    fn at_level(&self, level: InterceptLevel) -> impl Iterator<Item = &RuleMatch<'a>> {
        self.matches.iter().filter(move |found| found.rule.level == level)
    }

    fn may_have_been_blocked(&self) -> bool {
        self.loaded.book.active_rules().any(|rule| rule.level == InterceptLevel::Block)
    }

    fn leave_receipt(&self) {
        if let Some(what) = &self.threat
            && tools::order(&self.call.tool.tool, &self.call.tool.input).is_some()
        {
            let _ = self.session.state.update(|state| state.guard_consents.push(digest(&[what])));
        }
    }

    fn hear(&mut self, judges: &[&GuardJudge]) -> Hearing {
        let mut hearing = Hearing::default();
        let rulings =
            judges::ask(self.session, self.call, (self.folder, &self.loaded.book), judges, &mut hearing.said_once);
        for (judge, ruling) in judges.iter().zip(rulings) {
            let label = judge.heading.label();
            let (allows, reason) = match ruling {
                Ok(ruling) if ruling.allow => (true, format!("{label} allows it: {}", ruling.reason)),
                Ok(ruling) => (false, format!("{label} objects: {}", ruling.reason)),
                Err(failure) => {
                    let reason = format!("{label} failed: {}", failure.one_line());
                    hearing.failures.push(format!("the guard's judge {reason}"));
                    (judge.allows_on_error, reason)
                }
            };
            hearing.reasons.push(format!("judge {reason}"));
            if !allows {
                self.objections.push(format!("Judge {reason}"));
                hearing.deniers.push(format!("judge {label}"));
            }
        }
        hearing
    }

    /// A project's rules alone leave nothing in the user's home.
    fn record(&self, decision: &'static str, judges: &[&GuardJudge], hearing: &Hearing) -> Result<()> {
        if !self.folder.has_rules() {
            return Ok(());
        }
        let mut reasons: Vec<String> = self.matches.iter().map(RuleMatch::summary).collect();
        reasons.extend(self.threat.iter().map(|threat| format!("it would {threat}")));
        reasons.extend(self.loaded.faults.iter().chain(&hearing.reasons).cloned());
        let rules = self.matches.iter().map(|found| found.rule.heading.id.as_str()).collect();
        let judges = judges.iter().map(|judge| judge.heading.id.as_str()).collect();
        hits::record(self.folder, self.session, self.call, &Hit { rules, judges, decision, reason: reasons.join("; ") })
    }

    fn warnings(&self, hearing: &Hearing) -> Vec<String> {
        let is_blocked = !self.objections.is_empty();
        let is_news = |warning: &&String| self.session.state.first_time(warning);
        let unknown_tools = self.loaded.unknown_tools();
        let said_once = self.loaded.warnings.iter().chain(&unknown_tools).chain(&hearing.said_once);
        let mut warnings = hearing.failures.clone();
        warnings.extend(said_once.filter(is_news).cloned());
        warnings.extend(self.loaded.faults.iter().filter(|fault| is_news(fault) || is_blocked).cloned());
        if let Some(threat) = &self.threat
            && is_blocked
        {
            warnings.push(format!("the agent wants to {threat}"));
        }
        warnings
    }
}

/// What came of asking the judges.
#[derive(Default)]
struct Hearing {
    reasons: Vec<String>,
    deniers: Vec<String>,
    failures: Vec<String>,
    /// Warnings that the person hears once in a session.
    said_once: Vec<String>,
}
