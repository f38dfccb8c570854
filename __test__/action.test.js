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
