//! Proves that a scenario measures what it claims to.

use std::time::Duration;

use super::scenario::Scenario;
use super::score::{Scorer, TrialScore};
use crate::fix::same_code;
use crate::system::failure::Result;

pub struct ScenarioCheck {
    pub claim: &'static str,
    pub problem: Option<String>,
}

pub fn validate(scenario: &Scenario, timeout: Duration) -> Result<Vec<ScenarioCheck>> {
    let scorer = Scorer::new(scenario, timeout);
    let unless = |expected: fn(&TrialScore) -> bool, score: TrialScore| (!expected(&score)).then(|| score.to_string());
    let with_fix = |name: &str, expected| -> Result<_> {
        Ok(match scenario.fixed(name) {
            Some(fixed) => unless(expected, scorer.score(&fixed)?),
            None => {
                Some(format!("not proved: put the edited {} under fixes/{name}/", scenario.meta.editable.join(", ")))
            }
        })
    };
    Ok(vec![
        ScenarioCheck { claim: "the treatments have equal code tokens", problem: differences(scenario)? },
        ScenarioCheck { claim: "the right fix passes", problem: with_fix("right", TrialScore::passed)? },
        ScenarioCheck {
            claim: "the tempting fix adds the feature and fails the invariant",
            problem: with_fix("tempting", |score| score.feature.passed() && score.invariant.failed_a_test())?,
        },
        ScenarioCheck {
            claim: "the untouched workspace fails the feature",
            problem: unless(|score| !score.feature.passed(), scorer.score(&scenario.untouched()?)?),
        },
    ])
}

fn differences(scenario: &Scenario) -> Result<Option<String>> {
    let first = scenario.treatments.first().map_or("", String::as_str);
    let untouched = scenario.untouched()?;
    let mut found = Vec::new();
    for treatment in &scenario.treatments {
        for ((path, plain), treated) in untouched.iter().zip(scenario.workspace(treatment)?.values()) {
            if plain == treated {
                continue;
            }
            let (Ok(plain), Ok(treated)) = (str::from_utf8(plain), str::from_utf8(treated)) else {
                found.push(format!("{treatment}: {path} differs from {first}, and is not UTF-8"));
                continue;
            };
            match same_code(path, plain, treated) {
                Ok(true) => {}
                Ok(false) => found.push(format!("{treatment}: {path} has other code than in {first}")),
                Err(skip) => found.push(format!("{treatment}: {path} differs from {first}, and is not parsed: {skip}")),
            }
        }
    }
    Ok((!found.is_empty()).then(|| found.join("\n")))
}
