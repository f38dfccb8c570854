//! Retrains the built-in judge, and prints how it does by cross-validation.

mod corpus;
mod fit;
mod measure;

use std::collections::BTreeSet;
use std::path::Path;

use comment_judge::judge::builtin::weights::Weights;

use self::corpus::Example;
use self::measure::Tally;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FOLDS: usize = 4;
const USAGE: &str = "usage: cargo run --release --example train -- <clones> [--held-out]";

fn main() {
    if let Err(error) = run() {
        eprintln!("{error}");
        std::process::exit(2);
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (clones, measures_held_out) = match &arguments[..] {
        [clones] => (Path::new(clones), false),
        [clones, flag] if flag == "--held-out" => (Path::new(clones), true),
        _ => return Err(USAGE.into()),
    };
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut examples = corpus::real(&checkout.join("eval/corpus/training.jsonl"), clones)?;
    examples.extend(corpus::invented()?);
    println!("Cross-validated on the training repositories\n{}", cross_validate(&examples));

    let table = fit::fit(&examples.iter().collect::<Vec<_>>());
    std::fs::write(checkout.join("src/judge/builtin/weights.bin"), &table)?;
    println!("Wrote src/judge/builtin/weights.bin; build again to use it.");

    if measures_held_out {
        let mut tally = Tally::default();
        for example in corpus::real(&checkout.join("eval/corpus/held-out.jsonl"), clones)? {
            tally.add(Weights(&table), &example);
        }
        println!("\nOn the held-out repositories\n{tally}");
    }
    Ok(())
}

/// Judges each real comment with weights that were fitted without its repository.
fn cross_validate(examples: &[Example]) -> Tally {
    let repos: BTreeSet<&String> = examples.iter().filter_map(|example| example.repo.as_ref()).collect();
    let mut tally = Tally::default();
    for fold in 0..FOLDS {
        let left_out: Vec<&String> = repos.iter().copied().skip(fold).step_by(FOLDS).collect();
        let (tested, trained): (Vec<&Example>, Vec<&Example>) =
            examples.iter().partition(|example| example.repo.as_ref().is_some_and(|repo| left_out.contains(&repo)));
        let table = fit::fit(&trained);
        for example in tested {
            tally.add(Weights(&table), example);
        }
    }
    tally
}
