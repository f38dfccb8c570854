// After `check --fix`, a file has its expected text, and its project still passes its own checker.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ClaudeSession, CONTROL } from "./support/claude-session.js";
import { checkout, command } from "./support/scratch.js";

/** `npm test` installs these, so there they must run. Any other checker runs where it is installed. */
const INSTALLED_BY_NPM_TEST = /^(ruff|prettier|rustfmt|cargo) /;
const CHECKER_FOLDERS = ["target/checkers/bin", "__test__/checkers/node_modules/.bin", "node_modules/.bin"];
const PATH = [...CHECKER_FOLDERS.map((folder) => path.join(checkout, folder)), process.env.PATH].join(path.delimiter);

function casesIn(name) {
  const lines = fs.readFileSync(path.join(checkout, "__test__/cases", name), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** A checker that is missing, or fails before the fix, proves nothing about it. */
async function canCheck(project, example) {
  if (!example.checker) return false;
  const { status, stdout, stderr } = await runChecker(project, example);
  const isRequired = process.env.COMMENT_JUDGE_CHECKERS && INSTALLED_BY_NPM_TEST.test(example.checker);
  assert.ok(status === 0 || !isRequired, `the checker fails before any fix:\n${stdout}${stderr}`);
  project.git("clean", "-fdqx");
  return status === 0 && !stderr.includes("command not found");
}

/** The checkers keep the real home folder, where rustup finds its toolchain. */
const runChecker = (project, { checker }) => project.start("bash", ["-c", checker], { env: { ...process.env, PATH } });

/** A case that expects no change says why: the lines `faulted` without a safe fix or kept as a `habit`, how many are `protected`, or the file is `skipped`. */
async function assertWhyUnchanged(project, args, example) {
  const { path: file, faulted = [], habit = [], protected: protectedCount = 0, skipped } = example;
  assert.ok([...faulted, ...habit].length > 0 || protectedCount > 0 || skipped, "the case shows no comment as seen");
  const report = JSON.parse((await project.start(command, [...args, "--format", "json"])).stdout);
  const linesOf = (isMeant) => (report.comments ?? report.findings).filter(isMeant).map(({ line }) => line);
  assert.deepEqual(
    [
      linesOf(({ action }) => action !== "keep"),
      linesOf(({ reason }) => reason?.includes("this file's habit")),
      report.protected ?? 0,
      report.skipped.find(({ path }) => path === file)?.reason,
    ],
    [faulted, habit, protectedCount, skipped],
  );
}

async function play(t, example) {
  const { path: file, before, after, expect = after, command: args = ["check"] } = example;
  const files = { ...example.files, ...(before && { [file]: before }) };
  const project = await ClaudeSession.start(t, { files, judge: example.judge });
  const hasChecker = await canCheck(project.write({ [file]: after }), example);
  project.write({ [file]: after });
  if (expect === after) await assertWhyUnchanged(project, args, example);

  project.write({ "control.py": `${CONTROL}\nimport control\n` });
  const fix = await project.start(command, [...args, "--fix"]);
  assert.ok(fix.status === 0 || fix.status === 1, `exit ${fix.status}: ${fix.stderr}`);
  assert.equal(project.read(file), expect);
  assert.equal(project.read("control.py"), "import control\n");
  fs.rmSync(project.path("control.py"));
  if (!hasChecker) return;
  const { status, stdout, stderr } = await runChecker(project, example);
  assert.equal(status, 0, `the checker now fails:\n${stdout}${stderr}`);
}

for (const example of [...casesIn("projects.jsonl"), ...casesIn("settings-and-forms.jsonl")]) {
  test(example.id, (t) => play(t, example));
}
