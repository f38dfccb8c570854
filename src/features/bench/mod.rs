//! Measures whether comments steer an agent on a small edit. `docs/bench.md` has the scenario format.

mod agent;
mod catalog;
mod files;
mod grid;
mod heat_map;
mod journal;
mod judged;
mod meta;
mod scenario;
mod score;
mod sweep;
mod transcript;
mod validate;

pub use agent::Agent;
pub use catalog::Catalog;
pub use judged::TreatmentJudge;

pub use score::Scorer;
pub use sweep::{Sweep, SweepEvent};
pub use validate::validate;
