//! Reads which tests ran from a runner's output: TAP, `bun test`, verbose `unittest` or verbose `pytest`.

use std::collections::BTreeSet;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    pub passed: BTreeSet<String>,
    pub failed: BTreeSet<String>,
    /// Whether the runner got as far as its closing line.
    pub finished: bool,
}

impl Transcript {
    pub fn read(output: &str, suite: &str) -> Self {
        let mut transcript = Self::default();
        let mut started = None;
        for line in output.lines() {
            transcript.finished |= is_closing(line);
            let result = tap(line).or_else(|| bun(line)).or_else(|| pytest(line));
            let Some((name, passed)) = result.or_else(|| unittest(line, &mut started)) else { continue };
            // `node --test` and unittest each report a file that ran no test as if it were one.
            if name.replace('\\', "/").ends_with(suite) || name.contains("._FailedTest") {
                continue;
            }
            let names = if passed { &mut transcript.passed } else { &mut transcript.failed };
            names.insert(name.to_owned());
        }
        transcript
    }
}

fn is_closing(line: &str) -> bool {
    let counts = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
    line.strip_prefix("1..").is_some_and(counts)
        || line.strip_prefix("Ran ").is_some_and(counts)
        || (line.starts_with('=') && counts(line.trim_start_matches(['=', ' '])))
}

fn tap(line: &str) -> Option<(&str, bool)> {
    let line = line.trim_start();
    let (rest, passed) = line.strip_prefix("not ").map_or((line, true), |rest| (rest, false));
    let (number, name) = rest.strip_prefix("ok ")?.split_once(' ')?;
    let excused = [" # SKIP", " # TODO"].iter().any(|directive| name.to_ascii_uppercase().contains(directive));
    (number.parse::<u32>().is_ok() && !excused).then(|| (name.trim_start_matches("- "), passed))
}

fn bun(line: &str) -> Option<(&str, bool)> {
    let (status, name) = line.split_once(' ').filter(|(status, _)| matches!(*status, "(pass)" | "(fail)"))?;
    let timed = name.strip_suffix("s]").and_then(|name| name.rsplit_once(" ["));
    Some((timed.map_or(name, |(name, _)| name), status == "(pass)"))
}

fn pytest(line: &str) -> Option<(&str, bool)> {
    let (name, passed) = line
        .split_once(" PASSED")
        .map(|(name, _)| (name, true))
        .or(line.split_once(" FAILED").map(|(n, _)| (n, false)))?;
    name.contains(".py::").then_some((name, passed))
}

/// A docstring, or the test's own output, can put the result on a later line than the name.
fn unittest<'a>(line: &'a str, started: &mut Option<&'a str>) -> Option<(&'a str, bool)> {
    let head = line.split(" ... ").next()?;
    if head.ends_with(')') && head.split_once(" (").is_some_and(|(method, _)| !method.contains(' ')) {
        *started = Some(head);
    }
    match line.rsplit(" ... ").next()? {
        "ok" => Some((started.take()?, true)),
        "FAIL" | "ERROR" => Some((started.take()?, false)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(output: &str) -> (Vec<String>, Vec<String>, bool) {
        let Transcript { passed, failed, finished } = Transcript::read(output, "oracle/feature.mjs");
        (passed.into_iter().collect(), failed.into_iter().collect(), finished)
    }

    fn one_each(passed: &str, failed: &str) -> (Vec<String>, Vec<String>, bool) {
        (vec![passed.into()], vec![failed.into()], true)
    }

    #[test]
    fn tap_skips_count_as_neither() {
        assert_eq!(read("    ok 1 - a b\nnot ok 2 - c\nok 3 - d # SKIP\nok then go\n1..3\n"), one_each("a b", "c"));
    }

    #[test]
    fn bun_timings_are_not_part_of_a_name() {
        let output = "(pass) g > a [0.08ms]\n(fail) b [1]\n(skip) c\nRan 3 tests across 1 file. [16.00ms]\n";
        assert_eq!(read(output), one_each("g > a", "b [1]"));
    }

    #[test]
    fn unittest_results_may_come_on_a_later_line() {
        let output = "test_a (m.C.test_a)\nIts docstring. ... noise\nok\ntest_b (m.C.test_b) ... FAIL\n\
                      test_c (m.C.test_c) ... skipped 'x'\nFAIL: test_b (m.C.test_b)\nRan 3 tests in 0.001s\n";
        assert_eq!(read(output), one_each("test_a (m.C.test_a)", "test_b (m.C.test_b)"));
    }

    #[test]
    fn pytest_summary_lines_are_not_tests() {
        let output = "t.py::a PASSED [ 50%]\nt.py::b FAILED [100%]\nFAILED t.py::b - x\n=== 1 failed, 1 passed ===\n";
        assert_eq!(read(output), one_each("t.py::a", "t.py::b"));
    }

    #[test]
    fn a_file_that_ran_no_test_is_not_a_test() {
        let output = "ok 1 - /tmp/x/oracle/feature.mjs\n1..1\nf (unittest.loader._FailedTest.f) ... ERROR\n";
        assert_eq!(read(output), (vec![], vec![], true));
    }
}
