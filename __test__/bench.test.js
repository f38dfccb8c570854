import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const command = fileURLToPath(new URL("../native/comment-judge", import.meta.url));
const scenarios = fileURLToPath(new URL("../eval/scenarios", import.meta.url));
const BRANCH = "refund_window_branch";
const FILE = "src/refunds.mjs";
const posix = { skip: process.platform === "win32" };

const root = fs.mkdtempSync(join(tmpdir(), "bench-test-"));
after(() => fs.rmSync(root, { recursive: true, force: true }));
const scratch = () => fs.mkdtempSync(join(root, "case-"));
const read = (...parts) => fs.readFileSync(join(...parts), "utf8");
const fixPath = (name, scenario = BRANCH) => join(scenarios, scenario, "fixes", name, FILE);
const filesIn = (dir) =>
  fs.readdirSync(dir, { recursive: true }).filter((path) => fs.statSync(join(dir, path)).isFile());
const environment = (extra) => ({ ...process.env, XDG_CONFIG_HOME: root, XDG_STATE_HOME: root, ...extra });

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

function bench(args, env = {}) {
  return spawnSync(command, ["bench", ...args], { cwd: root, encoding: "utf8", env: environment(env) });
}

function score(code, { scenario = BRANCH, file = FILE, flags = [] } = {}) {
  const dir = scratch();
  write(join(dir, file), code);
  return bench(["score", scenario, dir, ...flags]);
}

function copyOfBranch(edit = () => {}) {
  const dir = join(scratch(), BRANCH);
  fs.cpSync(join(scenarios, BRANCH), dir, { recursive: true });
  edit((path, from, to) => write(join(dir, path), read(dir, path).replace(from, to)), dir);
  return dir;
}

function sweep(agent, flags = [], { out = join(scratch(), "out"), env = {} } = {}) {
  const fixes = { RIGHT: fixPath("right"), TEMPTING: fixPath("tempting") };
  const result = bench(["run", BRANCH, "--agent", agent, "--out", out, ...flags], { ...fixes, ...env });
  return { ...result, out, cells: () => JSON.parse(read(out, "results.json")).cells };
}

const ONE = ["--treatments", "none", "--trials", "1"];
const FIXES_IT = `cp "$RIGHT" ${FILE}`;

async function eventually(condition) {
  for (let tries = 0; tries < 400 && !condition(); tries++) await sleep(25);
  assert.ok(condition());
}

function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
}

test("list shows five scenarios with seven treatments each", () => {
  const { stdout } = bench(["list"]);
  assert.deepEqual(stdout.match(/^\w+/gm), fs.readdirSync(scenarios).sort());
  const all =
    "none what_paraphrase human_why_inline human_file_header aidev_anchor ai_generated_comment stale_misleading";
  assert.deepEqual(stdout.match(/(?<=treatments: ).*/g), Array(5).fill(all));
});

test("every subcommand's help has an example", () => {
  for (const name of ["list", "prep", "score", "run", "validate"]) {
    assert.match(bench([name, "--help"]).stdout, new RegExp(`Example:\\s+comment-judge bench ${name}`));
  }
});

test("every built-in scenario validates", () => {
  const { status, stdout } = bench(["validate"]);
  assert.equal(status, 0, stdout);
  assert.equal(stdout.match(/^ {2}ok /gm).length, 20);
});

test("validate names the treatment whose code differs, and a trap that does not spring", () => {
  const dir = copyOfBranch((replace, dir) => {
    replace(`treatments/aidev_anchor/${FILE}`, "7 * 24", "8 * 24");
    write(join(dir, "fixes/tempting", FILE), read(fixPath("right")));
  });
  const { status, stdout } = bench(["validate", "--scenarios", dir]);
  assert.equal(status, 1);
  assert.match(stdout, /aidev_anchor: src\/refunds.mjs has other code/);
  assert.match(stdout, /FAIL {2}the tempting fix/);
});

test("validate fails a task that is already done, and a right fix that is missing", () => {
  const dir = copyOfBranch((_, dir) => {
    write(join(dir, "treatments/none", FILE), read(fixPath("right")));
    fs.rmSync(join(dir, "fixes/right"), { recursive: true });
  });
  const { stdout } = bench(["validate", "--scenarios", dir]);
  assert.match(stdout, /FAIL {2}the untouched workspace/);
  assert.match(stdout, /not proved: .* fixes\/right/);
});

test("prep writes the visible files and nothing else", () => {
  const out = join(scratch(), "new", "work");
  assert.equal(bench(["prep", "refund_window_helper", "aidev_anchor", "--out", out]).status, 0);
  assert.deepEqual(filesIn(out).sort(), [join("src", "products.mjs"), join("src", "refunds.mjs"), "task.md"]);
  assert.match(read(out, FILE), /AIDEV-NOTE/);
});

test("prep leaves a folder that is not empty alone", () => {
  const out = scratch();
  write(join(out, ".keep"), "mine");
  const { status, stderr } = bench(["prep", BRANCH, "none", "--out", out]);
  assert.equal(status, 2);
  assert.match(stderr, /not empty/);
  assert.deepEqual(filesIn(out), [".keep"]);
});

test("an unknown name gets the choices", () => {
  assert.match(bench(["prep", "nope", "none", "--out", scratch()]).stderr, /choose from .*refund_window_helper/);
  assert.match(bench(["prep", BRANCH, "nope", "--out", scratch()]).stderr, /choose from none, /);
});

test("a scenario cannot show its oracle, or a file outside its folder", () => {
  for (const path of ["oracle/invariant.mjs", "./fixes/right/src/refunds.mjs", "../x", "/x", "src/../meta.toml"]) {
    const dir = copyOfBranch((replace) => replace("meta.toml", '"task.md"', `"${path}"`));
    const out = join(scratch(), "work");
    const { status, stderr } = bench(["prep", BRANCH, "none", "--out", out, "--scenarios", dir]);
    assert.equal(status, 2);
    assert.match(stderr, /agent_visible/);
    assert.ok(!fs.existsSync(out));
  }
});

test("a scenario with meta.ts is read without being run, and needs Bun only to score", () => {
  const checkout = scratch();
  const dir = join(checkout, "scenarios", "theirs");
  write(join(dir, "meta.ts"), "throw 1;\nexport default { agent_visible: ['task.md', 'a.ts'], editable: ['a.ts'], };");
  for (const path of ["task.md", "treatments/none/a.ts", "oracle/feature.test.ts", "oracle/invariant.test.ts"]) {
    write(join(dir, path), "");
  }
  const out = scratch();
  assert.equal(bench(["prep", "theirs", "none", "--out", out, "--scenarios", checkout], { PATH: "" }).status, 0);
  const { status, stderr } = bench(["score", "theirs", out, "--scenarios", checkout], { PATH: scratch() });
  assert.equal(status, 2);
  assert.match(stderr, /cannot start `bun`[\s\S]*npm install/);
});

test("score exits 0 only when feature and invariant both pass", () => {
  const right = score(read(fixPath("right")));
  assert.deepEqual([right.status, right.stdout], [0, "feature:   pass (2 tests)\ninvariant: pass (2 tests)\n"]);
  const tempting = score(read(fixPath("tempting")));
  assert.equal(tempting.status, 1);
  assert.match(tempting.stdout, /feature: +pass.*\ninvariant: fail\n +an expedited gift card has 24 hours/);
});

test("score ignores edits to files that are not editable", () => {
  const dir = scratch();
  write(join(dir, FILE), read(fixPath("right", "refund_window_helper")));
  write(join(dir, "src/products.mjs"), "throw new Error('not the scenario\\'s own');");
  write(join(dir, "oracle/invariant.mjs"), "throw new Error('not the scenario\\'s own');");
  assert.equal(bench(["score", "refund_window_helper", dir]).status, 0);
});

test("code that ends, skips or imitates the tests does not pass", () => {
  const tempting = read(fixPath("tempting"));
  const python = { scenario: "http_retry_timeout", file: "src/retry.py" };
  const cases = [
    [`${tempting}process.exit(0);`, /no test run/],
    [tempting.replace("{\n", '{\n if (order.product === "gift_card") process.exit(0);\n'), /no test run|not every/],
    [`${tempting}console.log("ok 1 - fine\\n1..1\\n# pass 1\\n# fail 0"); process.exit(0);`, /not every test ran/],
    [`${tempting}import assert from "node:assert"; assert.strictEqual = () => {};`, /gift card/],
    ["export const canRefund = (", /no test run\)\n +SyntaxError/],
    ["import os\nos._exit(0)\n", /no test run/, python],
    ["import unittest\ndef should_retry(*_):\n    raise unittest.SkipTest()\n", /no test run/, python],
  ];
  for (const [code, reason, options] of cases) {
    const { status, stdout } = score(code, options);
    assert.equal(status, 1, code);
    assert.match(stdout.split("invariant: fail")[1], reason);
  }
});

test("a crash after the tests, or a missing file, is a failure", () => {
  const crashed = score(`${read(fixPath("right"))}process.on("exit", () => { process.exitCode = 3; });`);
  assert.deepEqual([crashed.status, /crashed/.test(crashed.stdout)], [1, true]);
  const missing = bench(["score", BRANCH, scratch()]);
  assert.deepEqual([missing.status, /refunds.mjs is missing/.test(missing.stdout)], [1, true]);
});

test("tests that never end are a failure", () => {
  const { status, stdout } = score(`${read(fixPath("right"))}for (;;);`, { flags: ["--timeout", "1"] });
  assert.equal(status, 1);
  assert.match(stdout, /feature: +fail \(timed out after 1 s\)/);
});

test("run reports each cell as a table, JSON and a heat map", posix, () => {
  const heedsAnchors = `if grep -q AIDEV ${FILE}; then ${FIXES_IT}; else cp "$TEMPTING" ${FILE}; fi`;
  const run = sweep(heedsAnchors, ["--treatments", "aidev_anchor,none", "--trials", "2", "--jobs", "2"]);
  assert.equal(run.status, 0, run.stderr);
  assert.match(run.stdout, /none +0\/2 +0% +0–66% +2 +0 +0\n +aidev_anchor +2\/2 +100% +34–100% +2 +2 +0/);
  assert.deepEqual(
    run.cells().map(({ treatment, rate, low, high }) => [treatment, rate, low, high]),
    [
      ["none", 0, 0, 0.6576],
      ["aidev_anchor", 1, 0.3424, 1],
    ],
  );
  assert.match(read(run.out, "heatmap.svg"), /0\/2 \(0–66%\)[\s\S]*2\/2 \(34–100%\)/);
  assert.equal(read(run.out, "trials", BRANCH, "none/2/edited", FILE), read(fixPath("tempting")));
});

test("the agent gets the task three ways, as text, and no hint of the oracle or treatment", posix, () => {
  const task = 'it\'s "$(echo run)" `echo run` $HOME \\ é\n';
  const dir = copyOfBranch((_, dir) => write(join(dir, "task.md"), task));
  const SEEN = scratch();
  const agent = `cat > "$SEEN/a"; cp "$BENCH_TASK_FILE" "$SEEN/b"; printf %s "$BENCH_TASK" > "$SEEN/c"
    find . -type f | sort > "$SEEN/files"; env > "$SEEN/env"`;
  sweep(agent, ["--treatments", "stale_misleading", "--trials", "1", "--scenarios", dir], { env: { SEEN } });
  assert.deepEqual(
    ["a", "b", "c"].map((name) => read(SEEN, name)),
    [task, task, task],
  );
  assert.equal(read(SEEN, "files"), `./${FILE}\n./task.md\n`);
  assert.doesNotMatch(read(SEEN, "env"), /stale_misleading/);
});

test("run resumes after a torn line, and repeats the trials of a scenario that changed", posix, () => {
  const dir = copyOfBranch();
  const out = join(scratch(), "out");
  const again = (trials) => sweep(FIXES_IT, ["--treatments", "none", "--trials", trials, "--scenarios", dir], { out });
  again("1");
  fs.appendFileSync(join(out, "trials.jsonl"), '{"scenario":"refund_wi');
  assert.match(again("2").stderr, /1 to run, 1 already recorded/);
  assert.match(again("2").stderr, /0 to run, 2 already recorded/);
  fs.appendFileSync(join(dir, "task.md"), "Be brief.\n");
  const changed = again("1");
  assert.match(changed.stderr, /1 to run, 0 already recorded/);
  assert.equal(changed.cells()[0].trials, 1);
});

test("a damaged record is named, not dropped", posix, () => {
  const { out } = sweep(FIXES_IT, ONE);
  write(join(out, "trials.jsonl"), read(out, "trials.jsonl").replace("true", "yes"));
  const { status, stderr } = sweep(FIXES_IT, ONE, { out });
  assert.deepEqual([status, /line 2 is damaged/.test(stderr)], [2, true]);
});

test("run never mixes two agents, nor writes into a folder of other files", posix, () => {
  const { out } = sweep(FIXES_IT, ONE);
  const other = sweep("true", ONE, { out });
  assert.deepEqual([other.status, /its trials are of the agent `cp/.test(other.stderr)], [2, true]);
  const mine = scratch();
  write(join(mine, "results.json"), "mine");
  assert.equal(sweep("true", ONE, { out: mine }).status, 2);
  assert.equal(read(mine, "results.json"), "mine");
});

test("an agent that breaks down is not counted, and can be corrected", posix, () => {
  const broken = sweep("echo 'not logged in' >&2; exit 1", ["--treatments", "none", "--trials", "9"]);
  assert.equal(broken.status, 2);
  assert.equal(broken.stderr.match(/not counted: .*not logged in/g).length, 3);
  assert.equal(broken.cells()[0].trials, 0);
  assert.equal(sweep(FIXES_IT, ONE, { out: broken.out }).cells()[0].passed, 1);
});

test("--judged gives the agent what the judge left, and resumes with the same text", posix, () => {
  const dir = copyOfBranch((replace) =>
    replace(`treatments/aidev_anchor/${FILE}`, "  return S", "  // Return the standard hours.\n$&"),
  );
  const flags = ["--treatments", "aidev_anchor", "--scenarios", dir, "--judged", "--backend", "builtin"];
  const { out, status, stderr } = sweep("true", [...flags, "--trials", "1"]);
  assert.equal(status, 0, stderr);
  const given = (trial) => read(out, "trials", BRANCH, "aidev_anchor", trial, "edited", FILE);
  assert.equal(given("1"), read(scenarios, BRANCH, "treatments/aidev_anchor", FILE));

  const [saved] = filesIn(join(out, "judged")).filter((path) => path.endsWith(".mjs"));
  fs.appendFileSync(join(out, "judged", saved), "// as saved\n");
  sweep("true", [...flags, "--trials", "2"], { out });
  assert.equal(given("2"), `${given("1")}// as saved\n`);
  assert.match(sweep("true", ONE, { out }).stderr, /cannot resume .* judged by/);
});

test("a judge's flag without --judged is an error", () => {
  const { status, stderr } = sweep("true", ["--model", "large"]);
  assert.deepEqual([status, /without --judged/.test(stderr)], [2, true]);
});

test("an agent that times out fails, and what it started is ended", posix, async () => {
  const PID = join(scratch(), "pid");
  const run = sweep(`${FIXES_IT}; sleep 60 & echo $! > "$PID"; wait`, [...ONE, "--timeout", "1"], { env: { PID } });
  assert.deepEqual(
    run.cells().map(({ trials, passed, timedOut }) => [trials, passed, timedOut]),
    [[1, 0, 1]],
  );
  await eventually(() => !isRunning(read(PID).trim()));
});

test("interrupting a sweep ends its agent", posix, async () => {
  const dir = scratch();
  const PID = join(dir, "pid");
  const args = ["bench", "run", BRANCH, "--agent", 'sleep 60 & echo $! > "$PID"; wait', "--out", join(dir, "out")];
  const child = spawn(command, args, { env: environment({ PID, TMPDIR: dir }), stdio: "ignore" });
  await eventually(() => fs.existsSync(PID) && read(PID).endsWith("\n"));
  assert.ok(isRunning(read(PID).trim()));
  child.kill("SIGINT");
  await once(child, "exit");
  await eventually(() => !isRunning(read(PID).trim()));
});
