import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { load } from "js-yaml";
import { manifestIn, platformManifests } from "../scripts/run.js";
import { checkout, command, Scratch } from "./support/scratch.js";

const read = (file) => fs.readFileSync(path.join(checkout, file), "utf8");
const checkers = path.join(checkout, "target/checkers");

test("every manifest has one version", () => {
  const manifests = [...platformManifests(), JSON.parse(read(".claude-plugin/plugin.json"))];
  const versions = [...manifests.map(({ version }) => version), read("Cargo.toml").match(/^version = "(.+)"/m)[1]];
  assert.deepEqual(new Set(versions), new Set([manifestIn(".").version]));
});

test("the Claude Code plugin has the events, matchers and timeouts that init writes", () => {
  const project = new Scratch();
  assert.equal(project.run(["init", "claude"]).status, 0);
  const hooksIn = (text) => JSON.parse(text, (key, value) => (key === "command" ? undefined : value)).hooks;
  assert.deepEqual(hooksIn(read("hooks/hooks.json")), hooksIn(project.read(".claude/settings.json")));
});

test("pre-commit stops a commit that adds noise, and fixes it when asked", async (t) => {
  if (!process.env.COMMENT_JUDGE_CHECKERS && !fs.existsSync(path.join(checkers, "pre_commit")))
    return t.skip("`npm test` installs pre-commit");
  const [built, system] = load(read(".pre-commit-hooks.yaml"));
  const hooks = new Scratch({ ".pre-commit-hooks.yaml": read(".pre-commit-hooks.yaml") });
  fs.cpSync(path.join(checkout, "scripts/pre-commit.sh"), hooks.path("scripts/pre-commit.sh"));
  // In place of the build, which takes minutes.
  fs.mkdirSync(hooks.path("target/bin"), { recursive: true });
  fs.symlinkSync(command, hooks.path("target/bin/comment-judge"));
  hooks.commit();
  const repo = { repo: hooks.dir, rev: hooks.git("rev-parse", "HEAD") };
  const config = (args) =>
    JSON.stringify({ repos: [{ ...repo, hooks: [{ id: args.length > 0 ? built.id : system.id, args }] }] });
  const loop = "for (const item of items) use(item);\n";
  const project = new Scratch().write({ "a.js": `// Loop over the items\n${loop}` });
  const env = { PYTHONPATH: checkers, PATH: path.dirname(command) + path.delimiter + process.env.PATH };
  const preCommit = (args) => {
    project.write({ ".pre-commit-config.yaml": config(args) }).git("add", "-A");
    return project.start("python3", ["-m", "pre_commit", "run"], { env });
  };

  const stopped = await preCommit([]);
  assert.equal(stopped.status, 1);
  assert.match(stopped.stdout, /a\.js:1/);
  assert.match((await preCommit(["--fix"])).stdout, /files were modified by this hook/);
  assert.equal(project.read("a.js"), loop);
  assert.equal((await preCommit([])).status, 0);
});
