import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, command, Scratch } from "./support/scratch.js";

const NOISE = "// Loop over the items\nfor (const item of items) use(item);\n";
const WARNED = "// SHOP-142\nstart();\n";

test("the short format gives a line a finding, from where it is run, and the rest on standard error", () => {
  const project = new Scratch().write({ "a.js": WARNED, "src/b.js": NOISE });
  for (const args of [["check"], ["audit", "--all"]]) {
    const { stdout, stderr, status } = project.run([...args, "--format", "short"], { cwd: "src" });
    const lines = stdout.trimEnd().split("\n").sort();
    assert.equal(lines.length, 2);
    assert.match(lines[0], /^\.\.\/a\.js:1: warning: \w+: .+ \[reference\]$/);
    assert.match(lines[1], /^b\.js:1: error: (remove|delete): .+ \[restatement\]$/);
    assert.match(stderr, /^2 (added )?comments/);
    assert.equal(status, 1);
  }
});

test("each command that a failing check ends with runs as it is printed", async () => {
  const file = "it's $(here).js";
  for (const verb of ["check", "keep", "explain"]) {
    const project = new Scratch().write({ [file]: NOISE, "other.js": NOISE });
    const args = ["check", "--format", "github", "--style=strict", "--", file];
    const steps = project.run(args).stdout.split("\nNext:\n")[1].trimEnd().split("\n");
    const step = steps.find((line) => line.startsWith(`  comment-judge ${verb} `));
    const { status, stderr } = await project.start("sh", ["-c", step.replace("comment-judge", '"$0"'), command]);
    assert.equal(status, 0, stderr);
    assert.equal(project.run(args).status, verb === "explain" ? 1 : 0);
    assert.equal(project.read("other.js"), NOISE);
  }
});

test("a check offers only what can help", () => {
  const next = (text, ...flags) => new Scratch().write({ "a.js": text }).run(["check", ...flags]).stdout;
  assert.doesNotMatch(next(WARNED), /Next/);
  assert.doesNotMatch(next(NOISE, "--fix"), /Next/);
  assert.match(
    next("a();\n// ... rest of the code unchanged ...\n"),
    /Next:\n {2}comment-judge explain placeholder .*\n$/,
  );
});

test("GitHub's annotations say where they are, and errors come first", () => {
  const warned = Object.fromEntries(Array.from({ length: 11 }, (_, number) => [`a${number}.js`, WARNED]));
  const { stdout } = new Scratch().write({ ...warned, "z.js": NOISE }).run(["check", "--format", "github"]);
  assert.match(stdout, /^::error file=z\.js,line=1,.*::z\.js:1: remove: /);
  assert.match(stdout, /marks only 10 findings of each level in the code; this log has all 12/);
});

test("SARIF holds what GitHub keeps, errors first, and says that it was cut", () => {
  const many = (text) => Array.from({ length: 100 }, (_, number) => text.replace("start", `start${number}`)).join("\n");
  const warned = Object.fromEntries(Array.from({ length: 50 }, (_, number) => [`a${number}.js`, many(WARNED)]));
  const project = new Scratch().write({ ...warned, "z.js": NOISE });
  const { stdout, stderr, status } = project.run(["check", "--format", "sarif"]);
  const [{ results, invocations, tool }] = JSON.parse(stdout).runs;
  assert.deepEqual([results.length, results[0].level, status], [5000, "error", 1]);
  for (const said of [stderr, invocations[0].toolExecutionNotifications[0].message.text])
    assert.match(said, /5000 of 5001 findings/);
  assert.equal(tool.driver.rules.length, 2);
  for (const { id, help } of tool.driver.rules) assert.equal(help.markdown, project.run(["explain", id]).stdout);
});

test("each rule's example is found under it, its better form passes, and its setting turns it off", () => {
  const project = new Scratch();
  const rules = project.run(["explain"]).stdout.match(/^[a-z-]+(?= {2})/gm);
  const toTurnOn = { density: "maxShare = 0.5\n", forbidden: "forbid = ['→']\n" };
  assert.ok(rules.length > 20);
  for (const rule of rules) {
    const text = project.run(["explain", rule]).stdout;
    const [diff, better, setting] = Array.from(text.matchAll(/```\w+\n(.*?)```/gs), ([, block]) => block);
    const without = (sign) => diff.replace(new RegExp(`^[${sign}].*\n`, "gm"), "").replace(/^./gm, "");
    const turnedOn = toTurnOn[rule] ?? "";
    project.commit({ "a.js": without("+"), ".comment-judge.toml": turnedOn });
    const found = (files) => {
      const command = text.includes("Only `audit` looks") ? ["audit", "a.js"] : ["check", "HEAD"];
      const { stdout, status } = project
        .write(files)
        .run([...command, "--style", rule === "no-comments" ? "minimal" : "strict", "--format", "short"]);
      assert.notEqual(status, 2);
      return [...new Set(stdout.match(/(?<=\[)[a-z-]+(?=\]$)/gm))];
    };
    assert.deepEqual(found({ "a.js": better }), [], rule);
    assert.deepEqual(found({ "a.js": without("-") }), [rule]);
    assert.deepEqual(found({ ".comment-judge.toml": turnedOn + setting }), [], rule);
  }
});

test("docs/rules.md is what the rules give", () => {
  const page = fs.readFileSync(path.join(checkout, "docs/rules.md"), "utf8");
  const help = "run: comment-judge explain --markdown > docs/rules.md";
  assert.equal(page, new Scratch().run(["explain", "--markdown"]).stdout, help);
});

test("explain names the nearest rule for a typo", () => {
  const { stderr, status } = new Scratch().run(["explain", "deadcode"]);
  assert.match(stderr, /similar.*'dead-code'/);
  assert.equal(status, 2);
});
