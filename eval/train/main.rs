//! Retrains the built-in judge, and prints how it does by cross-validation.

mod corpus;
mod exchange;
mod measure;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use comment_judge::judge::builtin::weights::Weights;

use self::corpus::Example;
use self::measure::Tally;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const FOLDS: usize = 4;
const USAGE: &str = "usage: cargo run --release --example train -- <clones> [--held-out]";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [clones] => train(Path::new(clones)),
        [clones, flag] if flag == "--held-out" => measure_held_out(Path::new(clones)),
        _ => Err(USAGE.into()),
    };
    if let Err(error) = outcome {
        eprintln!("{error}");
        std::process::exit(2);
    }
}

fn read_set(name: &str, clones: &Path) -> Result<Vec<Example>> {
    corpus::real(&Path::new(CHECKOUT).join(format!("eval/corpus/{name}.jsonl")), clones)
}

fn train(clones: &Path) -> Result<()> {
    let mut examples = read_set("training", clones)?;
    let drawn_at_random: BTreeSet<String> = examples.iter().map(|example| example.id.clone()).collect();
    examples.extend(read_set("hard", clones)?);
    examples.extend(corpus::invented()?);
    corpus::drop_repeats(&mut examples);

    let repos: BTreeSet<&String> = examples.iter().filter_map(|example| example.repo.as_ref()).collect();
    let fold_of = |example: &Example| Some(repos.iter().position(|&repo| Some(repo) == example.repo.as_ref())? % FOLDS);
    let folder = Path::new(CHECKOUT).join("target/train");
    std::fs::create_dir_all(&folder)?;
    exchange::write_examples(&folder, &examples, fold_of)?;
    if !folder.join("teacher.json").exists() {
        run_python("teacher.py", &folder)?;
    }
    run_python("student.py", &folder)?;

    let (mut random, mut hard) = (Tally::default(), Tally::default());
    for fold in 0..FOLDS {
        let table = exchange::read_table(&folder.join(format!("rows-{fold}.bin")))?;
        for example in examples.iter().filter(|example| fold_of(example) == Some(fold)) {
            let tally = if drawn_at_random.contains(&example.id) { &mut random } else { &mut hard };
            tally.add(Weights(&table), example);
        }
    }
    println!("training.jsonl, cross-validated\n{random}\nhard.jsonl, cross-validated\n{hard}");

    let table = exchange::read_table(&folder.join("rows.bin"))?;
    std::fs::write(Path::new(CHECKOUT).join("src/judge/builtin/weights.bin"), table)?;
    println!("Wrote src/judge/builtin/weights.bin; build again to use it.");
    Ok(())
}

fn run_python(script: &str, folder: &Path) -> Result<()> {
    let mut python = Command::new("python3");
    python.arg(Path::new(CHECKOUT).join("eval/train").join(script)).arg(folder);
    if python.status().is_ok_and(|status| status.success()) {
        return Ok(());
    }
    Err(format!("{script} failed; it needs python3 with the packages of eval/train/requirements.txt").into())
}

fn measure_held_out(clones: &Path) -> Result<()> {
    for name in ["held-out", "held-out-recent"] {
        let mut tally = Tally::default();
        for example in read_set(name, clones)? {
            tally.add(Weights::trained(), &example);
        }
        println!("{name}.jsonl\n{tally}");
    }
    Ok(())
}
