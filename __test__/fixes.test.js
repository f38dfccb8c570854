import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { Scratch } from "./support/scratch.js";

const DOCUMENTED = 'def get_user(user_id):\n    """Get the user."""\n    return db.get(user_id)\n';
const BARE = DOCUMENTED.replace(/ +""".*\n/, "");
const LOOP = "for (const item of items) use(item);\n";
const NOISY = `// Loop over the items\n${LOOP}`;
const TRAILING = "count += 1  # Increment the count\n";

const findingsIn = (repo, ...args) => JSON.parse(repo.run(["check", "--format", "json", ...args]).stdout).comments;

test("an unsafe fix fails no check, says why, and is written only on request", () => {
  const repo = new Scratch().write({ "a.py": TRAILING });
  for (const args of [["check"], ["check", "--fix"]]) {
    const { status, stdout } = repo.run(args);
    assert.match(stdout, /unsafe, because it shares its line with code/);
    assert.match(stdout, /--unsafe-fixes/);
    assert.equal(status, 0);
    assert.equal(repo.read("a.py"), TRAILING);
  }
  assert.equal(repo.run(["check", "--style", "strict"]).status, 1);
  assert.equal(repo.run(["check", "--diff"]).stdout, "");
  assert.match(repo.run(["check", "--diff", "--unsafe-fixes"]).stdout, /^\+count \+= 1$/m);
  assert.equal(repo.run(["check", "--fix", "--unsafe-fixes"]).status, 0);
  assert.equal(repo.read("a.py"), "count += 1\n");
});

test("JSON gives each fix as edits to the file's bytes", () => {
  const text = `name = "é"\n\n# Set the total\ntotal = 0\n\n${TRAILING}`;
  const fixes = findingsIn(new Scratch().write({ "a.py": text })).map(({ fix }) => fix);
  assert.deepEqual(
    fixes.map(({ safe, why }) => [safe, why]),
    [
      [true, null],
      [false, "it shares its line with code"],
    ],
  );
  const edited = (bytes, { start, end, text }) =>
    Buffer.concat([bytes.subarray(0, start), Buffer.from(text), bytes.subarray(end)]);
  const fixed = fixes.flatMap(({ edits }) => edits).reduceRight(edited, Buffer.from(text));
  assert.equal(fixed.toString(), 'name = "é"\n\ntotal = 0\n\ncount += 1\n');
});

test("a new file's doc goes only where its committed neighbours have none", () => {
  const other = (text) => ({ "b.py": text.replaceAll("user", "order") });
  for (const [files, expected] of [
    [{}, DOCUMENTED],
    [other(DOCUMENTED), DOCUMENTED],
    [other(BARE), BARE],
  ]) {
    const repo = new Scratch(files).write({ "a.py": DOCUMENTED });
    assert.equal(findingsIn(repo)[0].rule, "doc-restatement");
    repo.run(["check", "--fix"]);
    assert.equal(repo.read("a.py"), expected);
  }
});

test("an audit's fix leaves a comment that a script quotes", () => {
  const repo = new Scratch({ "a.js": NOISY, "add.sh": "grep -n '// Loop over the items' a.js\n" });
  assert.match(repo.run(["audit", "--all", "--fix"]).stdout, /unsafe, because add\.sh quotes it/);
  assert.equal(repo.read("a.js"), NOISY);
});

test("our own reports and log in the project hold no fix back", () => {
  const repo = new Scratch().write({ "a.js": NOISY });
  for (const format of ["text", "short", "github", "json", "sarif", "rdjson"]) {
    const { status, stdout } = repo.run(["check", "--format", format, "--log", "log.jsonl", "--summary", "sum.md"]);
    assert.equal(status, 1, format);
    repo.write({ [`${format}.out`]: stdout });
  }
  repo.write({ "audit.out": repo.run(["audit", "--all", "--format", "json"]).stdout });
  repo.run(["check", "--fix"]);
  assert.equal(repo.read("a.js"), LOOP);
});

test("a unit's symbol, a purpose or a closing `too` holds a removal back", async (t) => {
  const held = {
    "# Get the temperature (°F)\ntemperature = get_temperature()\n": "a unit",
    "# Get the price ($)\nprice = get_price()\n": "a unit",
    "# Get the price in €\nprice = get_price()\n": "a unit",
    "# Get the rate (%)\nrate = get_rate()\n": "a unit",
    "# Refactored out of main for testability\nrun()\n": "a purpose",
    "# Create the user in the legacy DB too\ncreate_user(db)\n": "the only pointer to other code",
  };
  const write = async (file_path, content) => {
    const session = await ClaudeSession.start(t, { judge: { action: "remove" } });
    const { said } = await session.play({ tool: "Write", input: { file_path, content } });
    return { said, written: session.read(file_path) };
  };
  for (const [text, what] of Object.entries(held)) {
    const { said, written } = await write("a.py", text);
    assert.equal(written, text);
    assert.match(said, new RegExp(`it may hold ${what}`));
  }
  const { written } = await write("a.sh", "run\n# Increment the $count variable\ncount=$((count+1))\n");
  assert.equal(written, "run\ncount=$((count+1))\n");
});

test("the command that check suggests says whether it writes unsafe fixes", () => {
  const repo = new Scratch().write({ "a.js": NOISY });
  assert.match(repo.run(["check"]).stdout, /check --fix +# apply the safe fixes/);
  assert.match(
    repo.run(["check", "--unsafe-fixes"]).stdout,
    /--unsafe-fixes --fix +# apply the fixes, unsafe ones too/,
  );
});

test("a comment beside a directive stays", () => {
  const text = "void f() {\n  a();\n// Call b\n// clang-format off\n  b();\n  // clang-format on\n}\n";
  const repo = new Scratch().write({ "a.c": text });
  assert.match(repo.run(["check", "--fix"]).stdout, /beside a comment that a tool reads/);
  assert.equal(repo.read("a.c"), text);
});

test("an unsafe fix never rejects an edit, and the agent hears of it once", async (t) => {
  const session = await ClaudeSession.start(t, { judge: { action: "remove" } });
  const write = (content) => session.play({ tool: "Write", input: { file_path: "a.py", content } });
  const first = await write(`# Set the count\ncount = 1\n${DOCUMENTED}`);
  assert.equal(first.denied, false);
  assert.match(first.said, /a\.py:\d+ .*can go without a doc/);
  assert.equal(session.read("a.py"), `count = 1\n${DOCUMENTED}`);
  assert.doesNotMatch((await write(`count = 2\n${DOCUMENTED}`)).said, /without a doc/);
});

test("unsafeFixes writes an edit's unsafe fixes, but none that may lose a fact", async (t) => {
  const files = { ".comment-judge.toml": "unsafeFixes = true\n" };
  const session = await ClaudeSession.start(t, { files, judge: { action: "remove" } });
  const rule = "\n# Never retry: the bank locks the card.\ncharge()\n";
  const { said } = await session.play({ tool: "Write", input: { file_path: "a.py", content: TRAILING + rule } });
  assert.equal(session.read("a.py"), `count += 1\n${rule}`);
  assert.match(said, /it may hold a rule/);
});

test("among thousands of files, the script that quotes a comment is still found", () => {
  const files = { "scripts/add.sh": "grep -n '// Loop over the items' src/deep/er/a.js\n" };
  for (let number = 0; number < 1500; number++) files[`lib/${number % 30}/${number}.js`] = "run();\n";
  const repo = new Scratch(files).write({ "src/deep/er/a.js": NOISY });
  assert.match(repo.run(["check", "--fix"]).stdout, /scripts\/add\.sh quotes it/);
  assert.equal(repo.read("src/deep/er/a.js"), NOISY);
});

test("a check of many files gives the same findings and fixes as one of few", () => {
  const listed = "total = add(\n    # Get the user name\n    get_user_name(user)\n)\n";
  const text = `import os\n# Import the sys module\nimport abc\n\n${listed}\n# Increment the count\ncount += 1\n`;
  const outcomes = [1, 60].map((count) => {
    const repo = new Scratch().write(Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}.py`, text])));
    const comments = findingsIn(repo);
    repo.run(["check", "--fix"]);
    return [comments.filter(({ path }) => path === "f0.py").map(({ fix }) => fix?.why), repo.read("f0.py")];
  });
  assert.deepEqual(outcomes[1], outcomes[0]);
  assert.equal(outcomes[0][0].filter(Boolean).length, 2);
  assert.equal(outcomes[0][1], text.replace("# Increment the count\n", ""));
});
