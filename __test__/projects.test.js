// After `check --fix`, a project still works and still passes its own checker.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { checkout, command } from "./support/scratch.js";

/** `npm test` installs these, so there a case that needs one may not be skipped. */
const INSTALLED_BY_NPM_TEST = /^(ruff|prettier|rustfmt|cargo) /;
const CHECKER_FOLDERS = ["target/checkers/bin", "__test__/checkers/node_modules/.bin", "node_modules/.bin"];
const PATH = [...CHECKER_FOLDERS.map((folder) => path.join(checkout, folder)), process.env.PATH].join(path.delimiter);

function casesIn(name) {
  const lines = fs.readFileSync(path.join(checkout, "__test__/cases", name), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

async function play(t, example) {
  const files = { ...example.files, ...(example.before && { [example.path]: example.before }) };
  const project = await ClaudeSession.start(t, { files, judge: example.judge });
  // The checkers keep the real home folder, where rustup finds its toolchain.
  const env = { ...process.env, PATH };
  const runChecker = () => project.start("bash", ["-c", example.checker], { env });
  project.write({ [example.path]: example.after });
  let hasChecker = Boolean(example.checker);
  if (hasChecker) {
    const { status, stdout, stderr } = await runChecker();
    const isRequired = process.env.COMMENT_JUDGE_CHECKERS && INSTALLED_BY_NPM_TEST.test(example.checker);
    assert.ok(status === 0 || !isRequired, `the checker fails before any fix:\n${stdout}${stderr}`);
    hasChecker = status === 0 && !stderr.includes("command not found");
    if (!hasChecker && !example.expect) return t.skip(`\`${example.checker}\` is not installed, or fails beforehand`);
    project.git("clean", "-fdqx");
    project.write({ [example.path]: example.after });
  }

  const fix = await project.start(command, [...(example.command ?? ["check"]), "--fix"]);
  assert.ok(fix.status === 0 || fix.status === 1, `exit ${fix.status}: ${fix.stderr}`);
  const text = project.read(example.path);
  if (example.expect || !example.checker) assert.equal(text, example.expect ?? example.after);
  if (hasChecker) {
    const { status, stdout, stderr } = await runChecker();
    assert.equal(status, 0, `the checker now fails on:\n${text}\n${stdout}${stderr}`);
  }
}

for (const example of [...casesIn("projects.jsonl"), ...casesIn("settings-and-forms.jsonl")]) {
  test(example.id, (t) => play(t, example));
}
