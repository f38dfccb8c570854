//! A writer races `--fix`, and must lose no byte.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::*;

const COMMENT: &str = "  // Loop over the items\n";
const SAVED: &str = "saved();\n";

fn text(number: usize) -> String {
    format!(
        "function f{number}(items) {{\n  start();\n{COMMENT}  for (const item of items) use(item);\n  done();\n}}\n"
    )
}

/// In each of the ways in which programs save a file.
fn save(path: &Path, whole_text: &str, way: u32) {
    let appending = || OpenOptions::new().append(true).open(path).unwrap();
    match way {
        0 => appending().write_all(SAVED.as_bytes()).unwrap(),
        1 => fs::write(path, whole_text).unwrap(),
        2 => {
            fs::write(path.with_extension("new"), whole_text).unwrap();
            fs::rename(path.with_extension("new"), path).unwrap();
        }
        _ => {
            let mut held_open = appending();
            std::thread::sleep(Duration::from_micros(500));
            held_open.write_all(SAVED.as_bytes()).unwrap();
        }
    }
}

/// `--fix` writes the files in order. Each even one is a signal: once it is fixed, the next is about to be.
#[test]
fn a_save_during_a_fix_is_never_lost() {
    let races = rounds(2000) as usize;
    let scratch = tempfile::tempdir().unwrap();
    let project = scratch.path().join("project");
    git2::Repository::init(&project).unwrap();
    let path = |number: usize| project.join(format!("{number:06}.js"));
    (0..2 * races).for_each(|number| fs::write(path(number), text(number)).unwrap());
    let mut fix = Command::new(env!("CARGO_BIN_EXE_comment-judge"));
    fix.args(["check", "--fix"]).current_dir(&project).stdout(Stdio::null()).stderr(Stdio::null());
    let mut fix = fix.env_clear().env("HOME", scratch.path()).env("RAYON_NUM_THREADS", "1").spawn().unwrap();

    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for signal in (0..2 * races).step_by(2) {
        while fs::read_to_string(path(signal)).unwrap().contains(COMMENT) && fix.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(if signal == 0 { 200 } else { 20 }));
        }
        let moment = Instant::now() + Duration::from_micros(u64::from(random.next_u32() % 800));
        while Instant::now() < moment {}
        save(&path(signal + 1), &(text(signal + 1) + SAVED), random.next_u32() % 4);
    }
    fix.wait().unwrap();

    let mut fixed = 0;
    for number in (1..2 * races).step_by(2) {
        let (now, saved) = (fs::read_to_string(path(number)).unwrap(), text(number) + SAVED);
        assert_eq!(now.replace(COMMENT, ""), saved.replace(COMMENT, ""), "race {}", number / 2);
        fixed += usize::from(now != saved);
    }
    println!("{fixed} of {races} files were fixed first");
    assert!(0 < fixed && fixed < races, "one side won every race");
    assert_eq!(fs::read_dir(&project).unwrap().count(), 2 * races + 1, "a temporary file is left");
}
