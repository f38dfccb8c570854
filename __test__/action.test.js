import assert from "node:assert/strict";
import { test } from "node:test";
import { action, runAction } from "./support/action.js";
import { command, Scratch } from "./support/scratch.js";

const NOISY = "// Loop over the items\nfor (const item of items) use(item);\n";
const filesIn = ({ stdout }) => [...stdout.matchAll(/^::\w+ file=([^,]+),/gm)].map(([, file]) => file);

test("the action judges from the pull request's base, or from the commit before a push", async () => {
  const project = new Scratch();
  project.git("update-ref", "refs/remotes/origin/release", "HEAD");
  const before = project.commit({ "a.js": NOISY }).git("rev-parse", "HEAD");
  project.commit({ "b.js": NOISY.replaceAll("item", "row") });

  const pull = await runAction(project, {}, { GITHUB_BASE_REF: "release" }, { cached: command, before });
  assert.deepEqual([pull.status, filesIn(pull)], [1, ["a.js", "b.js"]], pull.stderr);
  assert.match(project.read(`${project.tmp}/output`), /^fingerprint=-[0-9a-f]{40}$/m);
  assert.deepEqual(filesIn(await runAction(project, {}, {}, { cached: command, before })), ["b.js"]);

  await runAction(project, { base: "HEAD~1", format: "sarif", output: "../a b.sarif" }, {}, { cached: command });
  assert.equal(JSON.parse(project.read("../a b.sarif")).runs[0].results.length, 1);
});

test("the action's inputs stay text", async () => {
  assert.ok(action.runs.steps.every((step) => !step.run?.includes("${{")));
  const odd = "--fix $(touch ran) *.js";
  const project = new Scratch().commit({ [odd]: NOISY, "a.js": NOISY });
  const named = await runAction(project, { base: "HEAD~1", paths: `${odd}\n` }, {}, { cached: command });
  assert.deepEqual(filesIn(named), [odd], named.stderr);
  const { status, stderr } = await runAction(project, { base: "--fix" }, {}, { cached: command });
  assert.equal(status, 2);
  assert.match(stderr, /the base is not in this clone/);
  assert.equal(project.git("status", "--porcelain"), "");
});

test("the action does not pass a shallow clone", async () => {
  const origin = new Scratch().commit({ "a.js": NOISY });
  const clone = new Scratch({}, { git: false });
  clone.git("clone", "-q", "--depth=1", `file://${origin.dir}`, ".");
  const { status, stderr } = await runAction(clone, {}, {}, { cached: command });
  assert.equal(status, 2);
  assert.match(stderr, /fetch-depth: 0/);
});

test("the action writes a job summary, and marks an error as one", async () => {
  const project = new Scratch().commit({ "a.js": NOISY });
  const env = { GITHUB_STEP_SUMMARY: project.path("../summary.md") };
  assert.match((await runAction(project, { base: "HEAD~1" }, env, { cached: command })).stdout, /^::error file=a\.js/);
  assert.match(project.read("../summary.md"), /^\| a\.js:1 \| error \|/m);
});

test("a push that merges the default branch is not blamed for its comments", async () => {
  const project = new Scratch();
  project.git("branch", "work");
  project.commit({ "a.js": NOISY }).git("update-ref", "refs/remotes/origin/main", "HEAD");
  project.git("checkout", "-q", "work");
  const before = project.commit({ "b.js": "export {};\n" }).git("rev-parse", "HEAD");
  project.git("merge", "-q", "--no-edit", "main");
  project.commit({ "c.js": NOISY.replaceAll("item", "row") });
  const push = await runAction(project, {}, { GITHUB_REF: "refs/heads/work" }, { cached: command, before });
  assert.deepEqual(filesIn(push), ["c.js"], push.stderr);
});

test("a force push to the default branch is compared with what it replaced, or fails", async () => {
  const origin = new Scratch();
  origin.git("config", "uploadpack.allowAnySHA1InWant", "true");
  const before = origin.commit({ "a.js": "export {};\n" }).git("rev-parse", "HEAD");
  origin.git("reset", "-q", "--hard", "HEAD~1");
  origin.commit({ "b.js": NOISY });
  const clone = new Scratch({}, { git: false });
  clone.git("clone", "-q", `file://${origin.dir}`, ".");
  const push = (before) => runAction(clone, {}, { GITHUB_REF: "refs/heads/main" }, { cached: command, before });
  assert.deepEqual(filesIn(await push(before)), ["b.js"]);
  const { status, stderr } = await push("1".repeat(40));
  assert.deepEqual([status, /force push/.test(stderr)], [2, true]);
});

test("pull_request_target fails unless the pull request is checked out", async () => {
  const project = new Scratch();
  project.git("update-ref", "refs/remotes/origin/main", "HEAD");
  const head = project.commit({ "a.js": NOISY }).git("rev-parse", "HEAD");
  const env = { GITHUB_EVENT_NAME: "pull_request_target", GITHUB_BASE_REF: "main" };
  assert.deepEqual(filesIn(await runAction(project, {}, env, { cached: command, head })), ["a.js"]);
  project.git("checkout", "-q", "origin/main");
  assert.match((await runAction(project, {}, env, { cached: command, head })).stderr, /not checked out/);
});
