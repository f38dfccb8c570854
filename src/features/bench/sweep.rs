//! Runs an agent over the grid of scenarios and treatments.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::agent::{Agent, AgentRun};
use super::files::{self, FileTree};
use super::grid::{Cell, Grid};
use super::heat_map::HeatMap;
use super::journal::{Journal, Setup, Trial};
use super::judged::TreatmentJudge;
use super::scenario::Scenario;
use super::score::Scorer;
use crate::system::failure::{Failure, Result};
use crate::system::threads::lock;

const MAX_BREAKDOWNS_IN_A_ROW: usize = 3;

pub struct Sweep<'a> {
    pub scenarios: &'a [Scenario],
    /// Empty for all of each scenario's.
    pub treatments: &'a [String],
    pub agent: Agent,
    pub trials: u32,
    pub jobs: usize,
    pub test_timeout: Duration,
    pub out: &'a Path,
}

pub enum SweepEvent {
    Planned { recorded: usize, left: usize },
    Scored,
    NotCounted { trial: String, cause: String },
}

pub struct Swept {
    pub grid: Grid,
    /// Why some of the trials asked for are not in the grid.
    pub unfinished: Option<Failure>,
}

struct Subject<'a> {
    scenario: &'a Scenario,
    scorer: &'a Scorer<'a>,
    treatment: &'a str,
    workspace: FileTree,
    fingerprint: String,
}

struct SweepState<'a> {
    journal: Journal,
    queue: std::vec::IntoIter<(&'a Subject<'a>, u32)>,
    breakdowns_in_a_row: usize,
    failure: Option<Failure>,
}

enum TrialEnding {
    Scored(Trial),
    Breakdown(String),
}

impl Sweep<'_> {
    pub fn run(&self, judge: Option<&TreatmentJudge>, progress: &(dyn Fn(SweepEvent) + Sync)) -> Result<Swept> {
        let scorers: Vec<_> = self.scenarios.iter().map(|scenario| Scorer::new(scenario, self.test_timeout)).collect();
        let mut subjects = self.subjects(&scorers)?;
        scorers.iter().try_for_each(Scorer::try_runner)?;
        let setup = Setup { agent: self.agent.command.clone(), judge: judge.map(|judge| judge.name.clone()) };
        let journal = Journal::open(self.out, &setup)?;
        if let Some(judge) = judge {
            for subject in &mut subjects {
                let version = format!("{}-{}", subject.treatment, subject.fingerprint);
                let saved = self.out.join("judged").join(&subject.scenario.name).join(version);
                subject.workspace = judge.workspace(&subject.workspace, &saved)?;
            }
        }

        let queue = self.left(&subjects, &journal);
        let planned = subjects.len() * self.trials as usize;
        progress(SweepEvent::Planned { recorded: planned - queue.len(), left: queue.len() });
        let state = Mutex::new(SweepState { journal, queue: queue.into_iter(), breakdowns_in_a_row: 0, failure: None });
        let agent = &self.agent;
        std::thread::scope(|scope| {
            for _ in 0..self.jobs.min(planned) {
                scope.spawn(|| work(&state, agent, self.out, progress));
            }
        });
        let SweepState { journal, failure, .. } = state.into_inner().unwrap_or_else(PoisonError::into_inner);

        let grid = Grid { setup, cells: subjects.iter().map(|subject| subject.cell(&journal)).collect() };
        files::write_one(&self.out.join("results.json"), grid.to_json().as_bytes())?;
        files::write_one(&self.out.join("heatmap.svg"), HeatMap(&grid).to_string().as_bytes())?;
        let left = self.left(&subjects, &journal).len();
        let unfinished = Failure::new(format!("{left} of {planned} trials have no result")).help(format!(
            "read agent.log under {}, then run this again to resume; the agent starts in a scratch folder, \
             so name your own scripts by absolute path",
            self.out.join("trials").display()
        ));
        Ok(Swept { grid, unfinished: failure.or((left > 0).then_some(unfinished)) })
    }

    fn subjects<'a>(&'a self, scorers: &'a [Scorer<'a>]) -> Result<Vec<Subject<'a>>> {
        let mut subjects = Vec::new();
        for (scenario, scorer) in self.scenarios.iter().zip(scorers) {
            self.treatments.iter().try_for_each(|treatment| scenario.workspace(treatment).map(drop))?;
            for treatment in &scenario.treatments {
                if self.treatments.is_empty() || self.treatments.contains(treatment) {
                    let workspace = scenario.workspace(treatment)?;
                    let fingerprint = fingerprint(workspace.iter().chain(&scenario.oracle()));
                    subjects.push(Subject { scenario, scorer, treatment, workspace, fingerprint });
                }
            }
        }
        Ok(subjects)
    }

    /// Round by round, so that an interrupted sweep, or a model that drifts, touches every cell alike.
    fn left<'a>(&self, subjects: &'a [Subject<'a>], journal: &Journal) -> Vec<(&'a Subject<'a>, u32)> {
        let recorded: Vec<_> = subjects.iter().map(|subject| (subject, subject.trials(journal))).collect();
        let round = |number| {
            let open = recorded.iter().filter(move |(_, trials)| trials.iter().all(|trial| trial.number != number));
            open.map(move |(subject, _)| (*subject, number))
        };
        (1..=self.trials).flat_map(round).collect()
    }
}

fn work(state: &Mutex<SweepState>, agent: &Agent, out: &Path, progress: &(dyn Fn(SweepEvent) + Sync)) {
    let next = || lock(state).next_trial();
    while let Some((subject, number)) = next() {
        let name = format!("{}/{}/{number}", subject.scenario.name, subject.treatment);
        let ending = subject.try_once(agent, number, &out.join("trials").join(&name));
        let mut state = lock(state);
        match ending {
            Ok(TrialEnding::Scored(trial)) => {
                state.breakdowns_in_a_row = 0;
                if let Err(failure) = state.journal.record(trial) {
                    state.failure = Some(failure);
                }
                progress(SweepEvent::Scored);
            }
            Ok(TrialEnding::Breakdown(cause)) => {
                state.breakdowns_in_a_row += 1;
                progress(SweepEvent::NotCounted { trial: name, cause });
            }
            Err(failure) => state.failure = Some(failure),
        }
    }
}

impl<'a> SweepState<'a> {
    fn next_trial(&mut self) -> Option<(&'a Subject<'a>, u32)> {
        let stopped = self.failure.is_some() || self.breakdowns_in_a_row >= MAX_BREAKDOWNS_IN_A_ROW;
        if stopped { None } else { self.queue.next() }
    }
}

impl Subject<'_> {
    fn try_once(&self, agent: &Agent, number: u32, record: &Path) -> Result<TrialEnding> {
        let editable = &self.scenario.meta.editable;
        let attempt = agent.attempt(&self.workspace, editable)?;
        let AgentRun { finished, edited, took } = &attempt;
        files::write_one(&record.join("agent.log"), format!("{}{}", finished.stdout, finished.stderr).as_bytes())?;
        if let Some(cause) = attempt.breakdown(&self.workspace, editable) {
            return Ok(TrialEnding::Breakdown(cause));
        }
        let score = self.scorer.score(edited)?;
        files::write(edited, &record.join("edited"))?;
        files::write_one(&record.join("score.txt"), format!("{score}\n").as_bytes())?;
        Ok(TrialEnding::Scored(Trial {
            scenario: self.scenario.name.clone(),
            treatment: self.treatment.to_owned(),
            number,
            fingerprint: self.fingerprint.clone(),
            feature: score.feature.passed(),
            invariant: score.invariant.passed(),
            timed_out: finished.status.is_none(),
            seconds: took.as_millis() as f64 / 1000.0,
        }))
    }

    fn trials<'j>(&self, journal: &'j Journal) -> Vec<&'j Trial> {
        let ours = |trial: &&Trial| {
            trial.scenario == self.scenario.name
                && trial.treatment == self.treatment
                && trial.fingerprint == self.fingerprint
        };
        let mut trials: Vec<_> = journal.trials.iter().filter(ours).collect();
        trials.sort_by_key(|trial| trial.number);
        trials.dedup_by_key(|trial| trial.number);
        trials
    }

    fn cell(&self, journal: &Journal) -> Cell {
        Cell::new(&self.scenario.name, self.treatment, &self.trials(journal))
    }
}

fn fingerprint<'a>(files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>) -> String {
    let mut hash = Sha256::new();
    for (path, content) in files {
        hash.update(format!("{path}\0{}\0", content.len()));
        hash.update(content);
    }
    hash.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
