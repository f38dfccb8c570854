import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { runAction } from "../__test__/support/action.js";
import { checkout, Scratch } from "../__test__/support/scratch.js";
import { Claude } from "./support/hosts.js";
import { call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";
import { sample } from "./support/samples.js";

const LOOP = "for (const item of items) use(item);\n";
const store = new Scratch({ "package.json": "{}" }, { git: false });
const installed = store.path("node_modules/.bin/comment-judge");
const tarballs = () => fs.readdirSync(store.path("packed")).map((name) => store.path(`packed/${name}`));

async function succeed(scratch, program, args) {
  const { status, stdout, stderr } = await scratch.start(program, args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

async function assertFixes(project, command) {
  project.write({ "a.js": `// Loop over the items\n${LOOP}` });
  await succeed(project, command, ["check", "--fix"]);
  assert.equal(project.read("a.js"), LOOP);
}

before(async () => {
  await succeed(store, process.execPath, [path.join(checkout, "scripts/pack.js"), "packed"]);
  await succeed(store, "npm", ["install", "--offline", "--ignore-scripts", ...tarballs()]);
});

test("installed from tarballs without scripts, the package fixes a branch, prepares a bench and can be imported", async () => {
  const project = new Scratch();
  await assertFixes(project, installed);
  await succeed(project, installed, ["bench", "prep", "refund_window_branch", "none", "--out", "../workspace"]);
  assert.ok(project.read("../workspace/task.md"));
  assert.ok(JSON.parse(store.read("node_modules/comment-judge/comment-judge.schema.json")).properties.override);
  const script =
    'import { findAddedComments as find } from "comment-judge"; console.log(find({ path: "a.py", before: "", after: "# a" }).length)';
  assert.equal(await succeed(store, process.execPath, ["--input-type=module", "-e", script]), "1\n");
});

test("`npm install --global .` builds the checkout and puts the command on PATH", async () => {
  const prefix = store.path("global");
  // Not through `succeed`: the build needs the real HOME, where rustup keeps the toolchain.
  const npm = spawnSync("npm", ["install", "--global", "--offline", "--prefix", prefix, "."], { cwd: checkout });
  assert.equal(npm.status, 0, String(npm.stderr));
  await assertFixes(new Scratch(), path.join(prefix, "bin/comment-judge"));
});

test("it judges an edit in both opencodes and in Claude Code", async (t) => {
  const { sent, written } = sample("a");
  const claude = await Claude.start(t);
  const runs = [[claude, call("Write", { file_path: claude.path("a.js"), content: sent })]];
  for (const Opencode of OPENCODES)
    runs.push([await Opencode.start(t, {}, { plugin: false }), Opencode.tools.write("a.js", sent)]);
  for (const [host, step] of runs) {
    await succeed(host, installed, ["init", host.name]);
    await host.ask("Go", [step]);
    assert.equal(host.read("a.js"), written, host.name);
  }
});

test("as a Claude Code plugin, it judges an edit with no other set-up", async (t) => {
  const { sent, written } = sample("a");
  const claude = await Claude.start(t);
  const write = call("Write", { file_path: claude.path("a.js"), content: sent });
  await claude.ask("Go", [write], ["--plugin-dir", store.path("node_modules/comment-judge")]);
  assert.equal(claude.read("a.js"), written);
});

test("the GitHub Action installs it from tarballs and annotates a finding", async () => {
  const project = new Scratch();
  project.git("checkout", "-qb", "work");
  project.commit({ "a.js": `// Loop over the items\n${LOOP}` });
  const inputs = { package: tarballs().join("\n") };
  const { status, stdout, stderr } = await runAction(project, inputs, { npm_config_offline: "true" });
  assert.equal(status, 1, stdout + stderr);
  assert.match(stdout, /^::\w+ file=a\.js,line=1/m);
});

test("where the addon cannot load, opencode still works, with one warning", async (t) => {
  fs.rmSync(store.path("node_modules/@comment-judge"), { recursive: true });
  const { sent } = sample("a");
  for (const Opencode of OPENCODES) {
    const config = { plugin: [store.path("node_modules/comment-judge")] };
    const host = await Opencode.start(t, {}, { plugin: false, config });
    const { stderr } = await host.ask("Go", [Opencode.tools.write("a.js", sent)]);
    assert.equal(host.read("a.js"), sent);
    assert.equal(host.warnings(stderr).filter((line) => line.includes("no build of comment-judge for")).length, 1);
  }
});
