import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { Scratch } from "./support/scratch.js";

const RUFF = { "ruff.toml": '[lint]\nselect = ["D"]\n' };
const DOCUMENTED = 'def get_user(user_id):\n    """Get the user."""\n    return db.get(user_id)\n';
const LOOP = "for (const item of items) use(item);\n";
const NOISY = `// Loop over the items\n${LOOP}`;

test("advice fails no check, and a fix leaves its comment and says why", () => {
  const repo = new Scratch(RUFF).write({ "a.py": DOCUMENTED });
  const [comment] = JSON.parse(repo.run(["check", "--format", "json"]).stdout).comments;
  assert.deepEqual([comment.action, comment.advice], ["remove", "Ruff requires a comment here"]);
  for (const args of [["check"], ["check", "--fix"]]) {
    const { status, stdout } = repo.run(args);
    assert.match(stdout, /left as it is, because Ruff requires a comment here/);
    assert.equal(status, 0);
    assert.equal(repo.read("a.py"), DOCUMENTED);
  }
  assert.equal(repo.write({ "b.js": NOISY }).run(["check"]).status, 1);
});

test("an audit's fix leaves a comment that a script quotes", () => {
  const repo = new Scratch({ "a.js": NOISY, "add.sh": "grep -n '// Loop over the items' a.js\n" });
  assert.match(repo.run(["audit", "--all", "--fix"]).stdout, /left as it is, because add\.sh quotes it/);
  assert.equal(repo.read("a.js"), NOISY);
});

test("missing_docs in a crate's root holds for its other files", () => {
  const text = "/// Gets the total.\npub fn get_total() -> u32 {\n    0\n}\n";
  const repo = new Scratch({ "Cargo.toml": "", "src/lib.rs": "#![deny(missing_docs)]\n" }).write({ "src/a.rs": text });
  assert.match(repo.run(["check", "--fix"]).stdout, /`missing_docs` lint requires/);
  assert.equal(repo.read("src/a.rs"), text);
});

test("a comment that decides the indent of clang-format's off switch stays", () => {
  const above = (code) => `void f() {\n  a();\n// Call b\n// clang-format off\n${code}\n  // clang-format on\n}\n`;
  const files = { "a.c": above("#define CALL b()\n  b();"), "b.c": above("  b();") };
  const repo = new Scratch().write(files);
  repo.run(["check", "--fix"]);
  assert.equal(repo.read("a.c"), files["a.c"]);
  assert.doesNotMatch(repo.read("b.c"), /Call b/);
});

test("advice never rejects an edit, and the agent hears it once", async (t) => {
  const session = await ClaudeSession.start(t, { files: RUFF, judge: { action: "remove" } });
  const onlyStatement = 'def get_user():\n    """Get the user."""\n';
  const write = (content) => session.play({ tool: "Write", input: { file_path: "a.py", content } });
  const first = await write(`# Set the count\ncount = 1\n${onlyStatement}`);
  assert.equal(first.denied, false);
  assert.match(first.said, /a\.py:\d+ .*left as it is, because Ruff requires a comment here/);
  assert.equal(session.read("a.py"), `count = 1\n${onlyStatement}`);
  assert.doesNotMatch((await write(`count = 2\n${onlyStatement}`)).said, /Ruff/);
});

test("among thousands of files, the script that quotes a comment is still found", () => {
  const files = { "scripts/add.sh": "grep -n '// Loop over the items' src/deep/er/a.js\n" };
  for (let number = 0; number < 1500; number++) files[`lib/${number % 30}/${number}.js`] = "run();\n";
  const repo = new Scratch(files).write({ "src/deep/er/a.js": NOISY });
  assert.match(repo.run(["check", "--fix"]).stdout, /scripts\/add\.sh quotes it/);
  assert.equal(repo.read("src/deep/er/a.js"), NOISY);
});

test("settings that are broken, circular or a pipe stop nothing", { skip: process.platform === "win32" }, () => {
  const repo = new Scratch({ "a/ruff.toml": "[lint\n", "b/ruff.toml": 'extend = "ruff.toml"\n' });
  repo.write({ "a/a.py": DOCUMENTED, "b/b.py": DOCUMENTED.replace("the user", "user") });
  assert.equal(spawnSync("mkfifo", [repo.path("pyproject.toml")]).status, 0);
  assert.equal(repo.run(["check", "--fix"]).status, 0);
  assert.doesNotMatch(repo.read("a/a.py") + repo.read("b/b.py"), /"""/);
});

test("a check of many files gives the same advice and fixes as one of few", () => {
  const listed = "total = add(\n    # Get the user name\n    get_user_name(user)\n)\n";
  const text = `import os\n# Import the sys module\nimport abc\n\n${listed}# Increment the count\ncount += 1\n`;
  const outcomes = [1, 60].map((count) => {
    const repo = new Scratch().write(Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}.py`, text])));
    const { comments } = JSON.parse(repo.run(["check", "--format", "json"]).stdout);
    repo.run(["check", "--fix"]);
    return [comments.filter(({ path }) => path === "f0.py").map(({ advice }) => advice), repo.read("f0.py")];
  });
  assert.deepEqual(outcomes[1], outcomes[0]);
  assert.equal(outcomes[0][0].filter(Boolean).length, 2);
  assert.equal(outcomes[0][1], text.replace("# Increment the count\n", ""));
});
