use super::{Exit, JudgeFlags};
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    args.judge.judge()?;
    Err(Failure::new("stats is not available in this build"))
}
