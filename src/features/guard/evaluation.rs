//! One call against the rules: what it meets, then what follows from that.

use super::conditions::Facts;
use super::folder::{Folder, Loaded};
use super::hits::{self, Hit};
use super::rules::{Judge, LEVELS, Level, Rule, name_of};
use super::{coverage, judges, protection, tools};
use crate::session::{Answer, Call, SessionContext};
use crate::system::tracker::Claim;

/// All that can be told without a model.
pub struct Evaluation<'a> {
    session: &'a SessionContext<'a>,
    call: &'a Call<'a>,
    folder: &'a Folder,
    loaded: &'a Loaded,
    facts: Facts<'a>,
    threat: Option<String>,
    pub matches: Vec<Match<'a>>,
    /// One sentence for each reason to block.
    pub objections: Vec<String>,
}

pub struct Match<'a> {
    pub rule: &'a Rule,
    evidence: String,
}

impl Match<'_> {
    pub fn summary(&self) -> String {
        let rule = format!("{} rule {}", name_of(LEVELS, &self.rule.level), self.rule.heading.label());
        if self.evidence.is_empty() { rule } else { format!("{rule}: {}", self.evidence) }
    }

    pub fn advice(&self) -> String {
        format!("{}. {}", self.summary(), self.rule.instruction).trim_end().to_owned()
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(session: &'a SessionContext<'a>, call: &'a Call<'a>, folder: &'a Folder, loaded: &'a Loaded) -> Self {
        let facts = Facts::new(session, call);
        let threat = protection::threat(session, call, folder, loaded.book.as_ref());
        let rules = loaded.book.iter().flat_map(|book| book.active_rules());
        let matches: Vec<Match> =
            rules.filter_map(|rule| Some(Match { rule, evidence: facts.fire(&rule.heading.trigger)? })).collect();
        let mut objections: Vec<String> =
            matches.iter().filter(|found| found.rule.level == Level::Block).map(Match::advice).collect();
        objections.extend(
            threat.iter().map(|threat| format!("Only the user can change the guard, and this call would {threat}.")),
        );
        if loaded.book.is_none() && coverage::may_change(call) {
            objections.extend(loaded.fault.iter().map(|fault| format!("It may change something, and {fault}.")));
        }
        Self { session, call, folder, loaded, facts, threat, matches, objections }
    }

    /// Those to ask. After an objection there is no need.
    pub fn judges(&self) -> Vec<&'a Judge> {
        let active =
            self.loaded.book.iter().filter(|_| self.objections.is_empty()).flat_map(|book| book.active_judges());
        active
            .filter(|judge| self.facts.fire(&judge.heading.trigger).is_some() && judges::is_wanted(judge, self.call))
            .collect()
    }

    pub fn take_claim(&mut self) -> Claim {
        self.facts.take_claim()
    }

    pub fn decide(&mut self) -> Answer {
        let mut judges = self.judges();
        let is_contested = !self.objections.is_empty() || !judges.is_empty();
        // The user's `confirm` starts a new turn, in which the call may meet no rule. It must be used up all the same.
        let is_confirmed = (is_contested || self.may_have_been_blocked()) && self.call.confirmation.is_given();
        let mut answer = Answer::default();
        let mut reasons: Vec<String> = self.matches.iter().map(Match::summary).collect();
        reasons.extend(self.threat.iter().map(|threat| format!("it would {threat}")));
        reasons.extend(self.loaded.fault.clone());
        let mut said_once = self.loaded.warnings.clone();
        if is_confirmed {
            (judges, self.objections) = (Vec::new(), Vec::new());
            self.leave_receipt();
        }
        self.hear(&judges, &mut reasons, &mut answer.warnings, &mut said_once);

        let advice = self.matches.iter().filter(|found| found.rule.level == Level::Warn);
        answer.for_agent =
            advice.map(|found| format!("comment-judge: warning from the guard's {}", found.advice())).collect();
        let decision = match () {
            () if !self.objections.is_empty() => "block",
            () if is_confirmed => "confirmed",
            () if !answer.for_agent.is_empty() => "warn",
            () => "allow",
        };
        if self.folder.has_rules() {
            let rules = self.matches.iter().map(|found| found.rule.heading.id.as_str()).collect();
            let judges = judges.iter().map(|judge| judge.heading.id.as_str()).collect();
            let hit = Hit { rules, judges, decision, reason: reasons.join("; ") };
            said_once.extend(
                hits::record(self.folder, self.session, self.call, &hit).err().map(|failure| failure.one_line()),
            );
        }
        let is_news = |warning: &String| self.session.state.first_time(warning);
        answer.warnings.extend(said_once.into_iter().filter(is_news));
        answer.warnings.extend(self.loaded.fault.clone().filter(|fault| is_news(fault) || decision == "block"));
        if self.objections.is_empty() {
            return answer;
        }
        // The person must see what they are asked to confirm in our words, not only in the agent's.
        answer.warnings.extend(self.threat.iter().map(|threat| format!("the agent wants to {threat}")));
        let message = format!("comment-judge: the guard blocked this call.\n{}", self.objections.join("\n"));
        Answer { warnings: answer.warnings, ..Answer::reject(message) }
    }

    fn may_have_been_blocked(&self) -> bool {
        self.loaded.book.as_ref().is_some_and(|book| book.active_rules().any(|rule| rule.level == Level::Block))
    }

    fn leave_receipt(&self) {
        if let Some(what) =
            self.threat.as_ref().filter(|_| tools::order(&self.call.tool.tool, &self.call.tool.input).is_some())
        {
            let _ = self.session.state.put(&tools::receipt(what), &true);
        }
    }

    fn hear(
        &mut self,
        judges: &[&Judge],
        reasons: &mut Vec<String>,
        warnings: &mut Vec<String>,
        said_once: &mut Vec<String>,
    ) {
        let Some(book) = &self.loaded.book else { return };
        let rulings = judges::ask(self.session, self.call, (self.folder, book), judges, said_once);
        for (judge, ruling) in judges.iter().zip(rulings) {
            let label = judge.heading.label();
            let (allows, reason) = match ruling {
                Ok(ruling) => (
                    ruling.allow,
                    format!("{label} {}: {}", if ruling.allow { "allows it" } else { "objects" }, ruling.reason),
                ),
                Err(failure) => {
                    let reason = format!("{label} failed: {}", failure.one_line());
                    warnings.push(format!("the guard's judge {reason}"));
                    (judge.allows_on_error, reason)
                }
            };
            reasons.push(format!("judge {reason}"));
            if !allows {
                self.objections.push(format!("Judge {reason}"));
            }
        }
    }
}
