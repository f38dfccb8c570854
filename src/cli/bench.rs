use super::{Exit, print};
use crate::failure::{Failure, Result};

/// Measure whether comments steer an agent
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    print("");
    Err(Failure::new("bench is not available in this build"))
}
