//! Which opencode is installed, and whether we load in it.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use strum::{EnumIter, IntoEnumIterator};

use crate::hosts::setup::{Diagnosis, without_repeats};
use crate::system::process;

/// Major, minor and patch.
type Release = [u32; 3];

/// opencode 2 also installs itself under a second name, so that both versions can be on PATH.
const EXECUTABLES: [&str; 2] = ["opencode", "opencode2"];
const START_TIME: Duration = Duration::from_secs(30);
/// For each major version that we know, the release that the plugin is tested with.
const OLDEST_SUPPORTED: [Release; 2] = [[1, 19, 5], [2, 2, 5]];
const UPGRADE: &str = "install a current one with `npm install --global @opencode/cli`";

#[derive(Clone, Copy, PartialEq, EnumIter)]
pub enum Major {
    One,
    Two,
}

impl Major {
    /// Those on PATH. Where none is, it could be either.
    pub fn in_use() -> Vec<Self> {
        let found: Vec<Self> = Self::iter().filter(|major| is_on_path(*major)).collect();
        if found.is_empty() { Self::iter().collect() } else { found }
    }
}

pub fn is_on_path(major: Major) -> bool {
    on_path().iter().filter_map(|(_, version)| *version).any(|[number, ..]| (number < 2) == (major == Major::One))
}

fn on_path() -> &'static [(PathBuf, Option<Release>)] {
    static FOUND: OnceLock<Vec<(PathBuf, Option<Release>)>> = OnceLock::new();
    let with_version = |executable: PathBuf| {
        let finished = process::run(Command::new(&executable).arg("--version"), "", Instant::now() + START_TIME);
        (executable, finished.ok().and_then(|finished| version_in(&finished.stdout)))
    };
    FOUND.get_or_init(|| EXECUTABLES.iter().filter_map(|name| which::which(name).ok()).map(with_version).collect())
}

/// One line for each different version on PATH.
pub fn examine() -> Vec<Diagnosis> {
    if on_path().is_empty() {
        return vec![Diagnosis::Warning("opencode is not on PATH, so its version is unknown".to_owned())];
    }
    without_repeats(on_path().iter().map(|(executable, version)| match *version {
        Some(version) => assess(version),
        None => Diagnosis::Fault(format!("{} does not say its version; {UPGRADE}", executable.display())),
    }))
}

/// From `1.19.5` or `opencode v2.2.5-beta.1`.
fn version_in(output: &str) -> Option<Release> {
    output.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| {
        let numbers: Vec<u32> = word.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        numbers.try_into().ok()
    })
}

fn spelled([major, minor, patch]: Release) -> String {
    format!("{major}.{minor}.{patch}")
}

fn assess(version: Release) -> Diagnosis {
    let name = format!("opencode {}", spelled(version));
    let oldest = OLDEST_SUPPORTED.iter().find(|oldest| oldest[0] >= version[0]);
    match oldest {
        Some(oldest) if version >= *oldest => Diagnosis::Ok(format!("{name} can load the plugin")),
        Some(oldest) => Diagnosis::Fault(format!(
            "{name} is too old: the plugin needs {} or later, and edits may go unjudged; {UPGRADE}",
            spelled(*oldest)
        )),
        None => Diagnosis::Fault(format!(
            "{name} is newer than any that this comment-judge can load in, so edits may go unjudged; upgrade comment-judge"
        )),
    }
}
