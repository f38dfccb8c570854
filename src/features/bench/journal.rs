//! The record of a sweep, one JSON line a trial, from which it resumes.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::system::failure::{Failure, Result};

const FILE: &str = "trials.jsonl";
const ELSEWHERE: &str = "give --out another folder";

/// Trials under different setups must never share a rate.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub agent: String,
    pub judge: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub scenario: String,
    pub treatment: String,
    pub number: u32,
    /// Of the workspace and the oracle, so that trials of a scenario since edited are run again.
    pub fingerprint: String,
    pub feature: bool,
    pub invariant: bool,
    pub timed_out: bool,
    pub seconds: f64,
}

impl Trial {
    pub fn passed(&self) -> bool {
        self.feature && self.invariant && !self.timed_out
    }
}

pub struct Journal {
    file: File,
    path: PathBuf,
    pub trials: Vec<Trial>,
}

impl Journal {
    pub fn open(folder: &Path, setup: &Setup) -> Result<Self> {
        let path = folder.join(FILE);
        let unusable = |error| Failure::file("use", &path, error).help(ELSEWHERE);
        if !path.exists() && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Failure::new(format!("{} is not empty, and holds no sweep", folder.display())).help(ELSEWHERE));
        }
        fs::create_dir_all(folder).map_err(unusable)?;
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(&path).map_err(unusable)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::new(format!("another sweep is writing to {}", folder.display())).help(ELSEWHERE));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unusable)?;
        let text = String::from_utf8_lossy(&bytes);

        let refusal = |cause| Failure::new(format!("cannot resume from {}: {cause}", path.display())).help(ELSEWHERE);
        let (earlier, trials) = read(&text).map_err(refusal)?;
        let is_new_setup = earlier.as_ref() != Some(setup);
        if is_new_setup && !trials.is_empty() {
            return Err(refusal(earlier.map_or("it does not say which agent ran".into(), |earlier| {
                let judged = earlier.judge.map_or("not judged".into(), |judge| format!("judged by {judge}"));
                format!("its trials are of the agent `{}`, {judged}", earlier.agent)
            })));
        }
        if !text.is_empty() && !text.ends_with('\n') {
            file.write_all(b"\n").map_err(unusable)?;
        }
        let mut journal = Self { file, path, trials };
        if is_new_setup {
            journal.append(setup)?;
        }
        Ok(journal)
    }

    pub fn record(&mut self, trial: Trial) -> Result<()> {
        self.append(&trial)?;
        self.trials.push(trial);
        Ok(())
    }

    fn append(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line).map_err(Failure::new)? + "\n";
        self.file.write_all(line.as_bytes()).map_err(|error| Failure::file("write", &self.path, error))
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum JournalLine {
    Setup(Setup),
    Trial(Trial),
}

/// The last setup counts, since an agent command can be corrected until a trial has been recorded.
/// A line cut short by a crash is passed over, so that its trial runs again.
fn read(text: &str) -> Result<(Option<Setup>, Vec<Trial>), String> {
    let (mut setup, mut trials) = (None, Vec::new());
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        match serde_json::from_str(line) {
            Ok(JournalLine::Setup(line)) => setup = Some(line),
            Ok(JournalLine::Trial(trial)) => trials.push(trial),
            Err(error) if error.is_eof() => {}
            Err(_) => return Err(format!("line {} is damaged; delete it to run that trial again", index + 1)),
        }
    }
    Ok((setup, trials))
}
