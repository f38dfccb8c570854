import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";

const REASON = "Never retry a 402: the bank locks the card";
const CHARGE = `export function charge(card, amount) {
  const reply = gateway.post(card, amount);
  // ${REASON}
  if (reply.status === 402) return decline(reply);
  return retry(card, amount);
}
`;
const without = (text) => text.replace(new RegExp(` *(//|#) ${REASON}\r?\n`), "");
const RETRIES = "// Retry 3 times\nconst MAX_RETRIES = 3;\n";

async function start(t, files) {
  const session = await ClaudeSession.start(t, { files });
  const write = (file_path, content) => session.play({ tool: "Write", input: { file_path, content } });
  const report = () => JSON.parse(session.run(["check", "HEAD", "--format", "json"]).stdout);
  const undo = () => session.run(["undo", session.run(["last"]).stdout.match(/^\w+/)[0]]);
  return { session, write, report, undo };
}

test("undo of a path names the id of a comment that an edit lost there", async (t) => {
  const text = `// ${REASON}\nconst receipt = gateway.post(card, { retries: 0 });\n`;
  const { session, write } = await start(t, { "a.js": text });
  await write("a.js", without(text));
  const [, id] = /put it back by its id: `comment-judge undo (\w+)`/.exec(session.run(["undo", "a.js"]).stderr);
  session.run(["undo", id]);
  assert.equal(session.read("a.js"), text);
});

const PYTHON_DOC = `def charge(card):\n    """Charges the card.\n\n    ${REASON}.\n    """\n    return gateway.post(card, retries=0)\n`;

// Each is a file before, as the agent writes it (without the reason), and as `undo` leaves it.
const LOSSES = {
  "among other edits": ["a.js", CHARGE, `${CHARGE}export const version = 2;\n`],
  "renamed, and turned into a method": [
    "a.js",
    CHARGE,
    `export class Payments {
  charge(method, amount) {
    const response = this.gateway.post(method, amount);
    // ${REASON}
    if (response.status === 402) return this.decline(response);
    return this.retry(method, amount);
  }
}
`,
  ],
  "wrapped anew": ["a.js", CHARGE, CHARGE.replace("return decline(reply);", "{\n    return decline(reply);\n  }")],
  "with CRLF": ["a.js", CHARGE.replaceAll("\n", "\r\n"), `${CHARGE}done();\n`.replaceAll("\n", "\r\n")],
  "one line of a longer comment": [
    "a.py",
    ...Array(2).fill(`# Declined\n# ${REASON}\nif status == 402:\n    stop()\n`),
  ],
  "at the end of a line": ["a.js", `pay(card, 0); // ${REASON}\n`, `pay(card, 0); // ${REASON}\n`, "pay(card, 0);\n"],
  "a docstring": ["a.py", PYTHON_DOC, PYTHON_DOC, PYTHON_DOC.replace(/ *""".*"""\n/s, "")],
  "part of a docstring": ["a.py", PYTHON_DOC, PYTHON_DOC, PYTHON_DOC.replace(/\n\n.*"""/s, '"""')],
};

for (const [name, [file, before, restored, after = without(restored)]] of Object.entries(LOSSES)) {
  test(`a lost reason is told and restored: ${name}`, async (t) => {
    const { session, write, undo } = await start(t, { [file]: before });
    const { said, denied } = await write(file, after);
    assert.deepEqual([denied, session.read(file)], [false, after]);
    assert.match(said, new RegExp(`\\[lost-reason\\].*${REASON}`, "s"));
    assert.match(session.run(["last"]).stdout, new RegExp(REASON));
    assert.equal(undo().stderr, "");
    assert.equal(session.read(file), restored);
  });
}

for (const order of ["copied, then deleted", "deleted, then written again"]) {
  test(`code is followed to another file: ${order}`, async (t) => {
    const { session, write, report, undo } = await start(t, { "a.js": CHARGE });
    const steps = [() => write("b.js", without(CHARGE)), () => write("a.js", 'export * from "./b.js";\n')];
    if (order.startsWith("deleted")) steps.reverse();
    assert.equal((await steps[0]()).said, "");
    const { said } = await steps[1]();
    assert.match(said, /b\.js:3 \[lost-reason\]/);
    assert.deepEqual(report().lost, [
      { path: "b.js", line: 3, text: `// ${REASON}`, from: "a.js", rule: "lost-reason", severity: "warn" },
    ]);
    undo();
    assert.equal(session.read("b.js"), CHARGE);
    assert.deepEqual(report().lost, []);
  });
}

for (const [kind, file, before, after] of [
  [
    "its number is tuned",
    "a.js",
    "// The gateway drops the first call after a deploy.\nconst tries = 3;\n",
    "const tries = 4;\n",
  ],
  [
    "it says `currently` of a limit",
    "a.js",
    "// The bank currently rejects over 50 rows.\nsend(rows);\n",
    "send(rows);\n",
  ],
  [
    "a blank line parts it from its code",
    "a.js",
    "load();\n// Keep in sync with schema.sql.\n\nconst columns = read();\n",
    "load();\n\nconst columns = read();\n",
  ],
  [
    "narration takes its place",
    "a.js",
    "// The bank rejects batches over 50 rows.\nfor (const batch of chunk(rows, 50)) post(batch);\n",
    "// Loop over the rows in batches and post each one\nfor (const batch of chunk(rows, 50)) post(batch);\n",
  ],
  [
    "a TODO follows it",
    "a.js",
    "// Waits because closing too early deadlocks.\n// TODO: drop after the next release.\nawait pause();\n",
    "await pause();\n",
  ],
  [
    "a later sentence says `not yet`",
    "a.js",
    "// Read first because the merge needs a base. A record that does not yet exist gives none.\nconst base = read(id);\n",
    "const base = read(id);\n",
  ],
  [
    "its file's name only looks like a test's",
    "inspector.js",
    "// Closed first so the runner does not hang.\nserver.close();\n\nreport(1);\nsend(rows);\n",
    "server.close();\n",
  ],
  [
    "it is an anchor in a test that was reworked",
    "a.test.js",
    "// AIDEV-NOTE: closed first so the runner does not hang.\nserver.close();\n\nexpect(open).toBe(1);\nverify(log);\n",
    "server.close();\n",
  ],
  [
    "it is in a test",
    "a.test.js",
    "// Closed first so the runner does not hang.\nserver.close();\n",
    "server.close();\n",
  ],
]) {
  test(`a reason is still missed when ${kind}`, async (t) => {
    const { write } = await start(t, { [file]: before });
    assert.match((await write(file, after)).said, /\[lost-reason\]/);
  });
}

const steps = (name) => Array.from({ length: 30 }, (_, n) => `${name}(${n});\n`).join("");

for (const [name, reason, code, after, isTold] of [
  ["that gives its cause", "Closed first so the runner does not hang.", "server.close();\n", "server.close();\n", true],
  [
    "that only states a fact",
    "The bank rejects over 50 rows.",
    "send(chunk(rows, 50));\n",
    "send(chunk(rows, 50));\n",
    false,
  ],
  [
    "whose code stands twice",
    "Closed first so the runner does not hang.",
    "server.close();\n",
    "server.close();\nopen();\nserver.close();\n",
    false,
  ],
]) {
  test(`a reason ${name} is missed in a small change, and ${isTold ? "also" : "not"} in a large one`, async (t) => {
    const { session, report } = await start(t, { "a.js": `// ${reason}\n${code}`, "b.js": steps("old") });
    session.write({ "a.js": after });
    assert.equal(report().lost.length, 1);
    session.write({ "b.js": steps("fresh") });
    assert.equal(report().lost.length, Number(isTold));
  });
}

test("an old comment on other code does not excuse a loss", async (t) => {
  const other = `${"step();\n".repeat(40)}// The bank locks a card that is retried after a 402.\nwarn(user);\n`;
  const { write } = await start(t, { "a.js": CHARGE + other });
  assert.match((await write("a.js", without(CHARGE) + other)).said, /a\.js:3 \[lost-reason\]/);
});

test("a move that takes the reason along loses nothing", async (t) => {
  const { write, report } = await start(t, { "a.js": CHARGE });
  const said = [await write("a.js", "export {};\n"), await write("b.js", CHARGE)].map((step) => step.said);
  assert.deepEqual([said, report().lost], [["", ""], []]);
});

// Each is a file, a part of it, what the agent writes in its place, and the value that is then stale.
const EDITS = [
  ["a.js", RETRIES, "= 3", "= 5", "3 times"],
  ["a.js", "poll(queue, 3000); // every 3 seconds\n", "3000", "500", "3 seconds"],
  ["a.js", "// Tokens last 2 hours.\nconst ttl = 2 * 60 * 60;\n", "2 * 60", "60", "2 hours"],
  [
    "a.py",
    'def get():\n    """Tries three times."""\n    for n in range(3):\n        run()\n',
    "(3)",
    "(6)",
    "three times",
  ],
  ["a.rs", "/// Waits 5 s.\nconst WAIT: Duration = Duration::from_secs(5);\n", "secs", "millis", "5 s"],
  ["a.js", "// fetchUser() throws when offline.\nconst user = fetchUser(id);\n", "= fetch", "= load", "fetchUser"],
  ["a.go", "package a\n\n// Parse never fails.\nfunc Parse(s string) {}\n", "func Parse", "func Decode", "Parse"],
  ["a.js", "/** @param limit in rows */\nfunction page(limit) {}\n", "(limit)", "(size)", "limit"],
  ["a.py", 'def f(a, force):\n    """:param force: skips the lock"""\n', ", force)", ")", "force"],
  ["a.js", '// The deploy writes conf/app.json.\nload("conf/app.json");\n', '"conf/', '"etc/', "conf/app.json"],
  ["a.js", "// Defaults to true.\nlet cache = true;\n", "= true", "= false", "true"],
  [
    "a.js",
    "try {\n  rm(lock);\n} catch {\n  // Ignored, because another process may have won the race.\n}\n",
    /\/\/.*/,
    "retry();",
  ],
  [
    "a.py",
    "if not partial:\n    # Counted here, because a full call cannot succeed later.\n    failed.add(name)\n",
    /.*\n.*\n +/,
    "",
  ],
  ["a.js", RETRIES, RETRIES, RETRIES.replaceAll("3", "5")],
  ["a.js", RETRIES, "= 3", "= DEFAULT_RETRIES"],
  ["a.js", RETRIES.replace("= 3", "= 4"), "= 4", "= 5"],
  ["a.js", "// Waits 3 seconds.\nconst wait = 3;\n", "wait = 3", "waitMs = 3000"],
  ["a.js", "// The bank rejects over 50 rows.\nsend(chunk(rows, 50));\n", "50)", "40)"],
  ["a.js", "// Step 3 needs the lock.\nrun(3);\n", "(3)", "(4)"],
  ["a.js", "/** @param limit in rows */\nfunction page(size) {}\n", "(size)", "(count)"],
  ["a.js", "// The list is shared.\nsort(list);\n", "(list)", "(rows)"],
  ["a.js", CHARGE, REASON, "The bank locks a card that is retried after a 402"],
  ["a.js", CHARGE, `  // ${REASON}\n  if (reply.status === 402) return decline(reply);\n`, ""],
  ["a.js", '// Off because the sandbox has no GPU.\ntest.skip("draws", draw);\n', /.*\ntest.skip/, "test"],
  ["a.js", "// Off because the old parser chokes on it.\nconst strict = false;\n", /.*\n(.*)false/, "$1true"],
  ["a.js", '// Pinned because v5 drops the proxy.\nuse(client, "v4");\n', /.*\n(.*)v4/, "$1v5"],
  ["a.js", "// Logged for now, since the approval flow is not built.\nlog(request);\n", /.*\n/, ""],
  ["a.js", '// The tenant must never be evicted.\ncheck(ok, "the tenant must never be evicted");\n', /.*\n/, ""],
  [
    "a.js",
    "// fetchUser() throws offline.\nfetchUser(1);\n\nconst safe = () => fetchUser(2);\n",
    "fetchUser(1)",
    "safe(1)",
  ],
  ["a.js", "// 5. Check the banner\nshow(banner, 5);\n", ", 5", ", 10"],
  ["a.toml", '# Released at least 7 days ago.\npinned = "2026-05-07"\n', "-07", "-10"],
  ["a.md", "<!-- Posted once the state is `PUBLIC`. -->\nReady for `PUBLIC` now\n", "`PUBLIC` now", "`review` now"],
  [
    "a.js",
    "// Flushed here because the exit hook is unreliable.\nflush(log);\n",
    /.*/,
    "// The collector reads the file as soon as the job ends.",
  ],
  [
    "a.test.js",
    "// No key is set, so the search falls back.\nconst tool = search(config);\nexpect(tool.name).toBe(FALLBACK);\nverify(log);\n",
    /.*\n(.*\n).*\n.*/,
    "$1await tool.run();",
  ],
  ["ci.yml", 'on: push\n# Optional: only run when these change\n# paths:\n#   - "src/**"\njobs: {}\n', /#.*"\n/s, ""],
  ["a.js", "// Review mode runs with full access so that git still works.\nstart(agent);\n", /full.*/, "a sandbox."],
  ["a.js", "// The tenant must never be evicted.\ncheck(ok, 'the tenant must never be evicted');\n", /.*\n/, ""],
  ["a.js", "// TODO: must not block, so move it off the thread\nsave(file);\n", /.*\n/, ""],
];

for (const [file, before, part, replacement, value] of EDITS) {
  const after = before.replace(part, replacement);
  test(`${value ? "stale" : "silent"}: ${JSON.stringify(after)}`, async (t) => {
    const { session, write, report } = await start(t, { [file]: before });
    const { said } = await write(file, after);
    const { lost, stale } = report();
    assert.deepEqual([lost, stale.map((found) => found.value)], [[], value ? [value] : []]);
    assert.ok(value ? said.includes(value) && said.includes("[stale]") : said === "", said);
    assert.equal(session.read(file), after);
  });
}

test("check reports both in every format, outside its counts, and --fix leaves them", async (t) => {
  const { session, report } = await start(t, { "a.js": CHARGE, "b.js": RETRIES });
  const after = { "a.js": without(CHARGE), "b.js": RETRIES.replace("= 3", "= 5") };
  session.write(after);
  const check = (...flags) => session.run(["check", "HEAD", ...flags]);
  assert.deepEqual(report().counts, { keep: 0, remove: 0, rewrite: 0, unjudged: 0 });
  const results = JSON.parse(check("--format", "sarif").stdout).runs[0].results;
  assert.deepEqual(
    results.map(({ ruleId, level }) => `${ruleId} ${level}`),
    ["lost-reason warning", "stale warning"],
  );
  assert.match(
    check("--format", "github").stdout,
    /::warning file=a\.js,line=3.*402.*\n::warning file=b\.js,line=1.*3 times/,
  );
  assert.equal(check("--fix").status, 0);
  assert.deepEqual([session.read("a.js"), session.read("b.js")], Object.values(after));
  assert.deepEqual(JSON.parse(check("b.js", "--format", "json").stdout).lost, []);
});

test("as errors they reject an edit once and fail check", async (t) => {
  const files = { "a.js": CHARGE + RETRIES, ".comment-judge.toml": 'style = "strict"\n' };
  const { session, write } = await start(t, files);
  const after = without(files["a.js"]).replace("= 3", "= 5");
  const first = await write("a.js", after);
  assert.match(first.said, /was not written.*\[stale\].*\[lost-reason\]/s);
  assert.deepEqual([first.denied, (await write("a.js", after)).denied], [true, false]);
  assert.equal(session.run(["check", "HEAD"]).status, 1);
});

test("an edit near no comment reads no settings", async (t) => {
  const before = `${RETRIES}${"step();\n".repeat(50)}const size = 3;\n`;
  const { write } = await start(t, { "a.js": before, ".comment-judge.toml": "not = toml = at all" });
  const far = before.replace("size = 3", "size = 4");
  assert.equal((await write("a.js", far)).said, "");
  assert.match((await write("a.js", far.replace("= 3", "= 5"))).said, /comments are not judged/);
});

test("the person hears at the turn's end of what is still open, and not of what was mended", async (t) => {
  const { session, write } = await start(t, { "a.js": CHARGE, "b.js": RETRIES });
  const stop = async () => (await session.play({ stop: true })).said;
  const spoil = async () => [await write("a.js", without(CHARGE)), await write("b.js", RETRIES.replace("= 3", "= 5"))];
  await spoil();
  await write("a.js", CHARGE);
  await write("b.js", RETRIES);
  assert.equal(await stop(), "");
  await spoil();
  assert.match(await stop(), /^comment-judge: still open: a\.js:3 \[lost-reason\], b\.js:1 \[stale\]; see [^\n]*$/);
});

test("the person hears of an error that the agent sent again unchanged", async (t) => {
  const session = await ClaudeSession.start(t, { judge: { action: "rewrite" } });
  const step = {
    tool: "Write",
    input: { file_path: "a.js", content: "// As you asked, the bank goes last.\npay();\n" },
  };
  assert.deepEqual([(await session.play(step)).denied, (await session.play(step)).denied], [true, false]);
  assert.match((await session.play({ stop: true })).said, /still open: a\.js:1 \[\w+\]$/);
});

test("a note lists five open findings, the surest first, and each remedy once", async (t) => {
  const { write } = await start(t, { "a.js": RETRIES });
  const dead = Array.from({ length: 7 }, (_, n) => `\n// const tax${n} = total * 0.2;\nrun(${n});\n`).join("");
  const { said } = await write("a.js", `${dead}\n${RETRIES.replace("= 3", "= 5")}`);
  assert.deepEqual(said.match(/\[[a-z-]+\]$/gm), ["[stale]", ...Array(4).fill("[dead-code]")]);
  assert.equal(said.match(/remove it/gi).length, 1);
  assert.match(said, /lists 3 more\.$/);
});

test("a comment is stale in a file that is new on the branch too, but a bound is not", async (t) => {
  const { session, report } = await start(t);
  session.write({ "a.js": RETRIES.replace("= 3", "= 5"), "b.js": "// Up to 1000 rows.\nconst MAX_ROWS = 500;\n" });
  assert.deepEqual(
    report().stale.map(({ path, value }) => [path, value]),
    [["a.js", "3 times"]],
  );
});

const MERGE = "/** Later hooks win. */\nfunction merge(a, b) {\n  return [...a, ...b];\n}\n";
const COUNT = "function count(list) {\n  return list.length;\n}\n\n";
for (const [name, after, expected] of [
  ["new code between", MERGE.replace("function", `${COUNT}function`), ["merge"]],
  ["new code above the doc", COUNT + MERGE, []],
  [
    "a new name for the old body",
    `${MERGE.replace("merge", "join")}\nfunction merge(a, b) {\n  return join(a, b);\n}\n`,
    [],
  ],
  ["a doc of its own for the old code", MERGE.replace("function", `${COUNT}/** Sorts nothing. */\nfunction`), []],
]) {
  test(`orphaned-doc: ${name}`, async (t) => {
    const { session, report } = await start(t, { "a.js": MERGE });
    session.write({ "a.js": after });
    assert.deepEqual(
      report().stale.map(({ rule, value }) => [rule, value]),
      expected.map((value) => ["orphaned-doc", value]),
    );
  });
}

test("a lost directive is told and restored, unless it only silenced a check or was replaced", async (t) => {
  const typeWith = (line) => `package v1\n\ntype Spec struct {\n${line}\tReplicas int32\n}\n`;
  const minimum = (value) => typeWith(`\t// +kubebuilder:validation:Minimum=${value}\n`);
  const files = { "a.go": minimum(1), "b.go": minimum(1), "c.go": typeWith("\t//nolint:unused\n") };
  const { session, write, report, undo } = await start(t, files);
  assert.equal((await write("b.go", minimum(2))).said + (await write("c.go", typeWith(""))).said, "");
  assert.match((await write("a.go", typeWith(""))).said, /a\.go:4 \[lost-directive\]/);
  assert.deepEqual(
    report().lost.map(({ path, rule }) => [path, rule]),
    [["a.go", "lost-directive"]],
  );
  undo();
  assert.equal(session.read("a.go"), minimum(1));
});

test("a doc that a tool read is lost only while the tool would still read it there", async (t) => {
  const DOC = "    /// Which model judges\n";
  const flags = (doc, arg) =>
    `#[derive(Parser)]\nstruct Flags {\n${doc}    #[arg(${arg})]\n    model: String,\n    #[arg(long)]\n    all: bool,\n}\n`;
  const choices = (derive, doc) =>
    `#[derive(${derive})]\nstruct Choices {\n    all: bool,\n${doc}    model: String,\n}\n`;
  const command = (doc) => `import click\n\n\n@click.command()\ndef sync(path):\n${doc}    copy(path)\n`;
  const versions = {
    "lost.py": [command('    """Copy one folder."""\n'), command("")],
    "lost.rs": [flags(DOC, "long"), flags("", "long")],
    "lost_field.rs": [choices("JsonSchema", DOC), choices("JsonSchema", "")],
    "reworded.py": ["Copy one folder.", "Mirror a directory."].map((doc) =>
      command(`    """${doc}"""\n`).replace("def ", `${'@click.option("--all")\n'.repeat(6)}def `),
    ),
    "test_lost.py": [command('    """Copy one folder."""\n'), command("")],
    "decorator.py": ["# @traced(PROVIDER)\ndef sync(path):\n    copy(path)\n", "def sync(path):\n    copy(path)\n"],
    "mention.js": ["// @-mentions in the thread\nlisten(thread);\n", "listen(thread);\n"],
    "other_help.rs": [flags(DOC, "long"), flags("", "long, help = MODEL")],
    "no_schema.rs": [choices("JsonSchema", DOC), choices("Debug", "")],
  };
  const side = (index) => Object.fromEntries(Object.entries(versions).map(([path, texts]) => [path, texts[index]]));
  const { session, report } = await start(t, side(0));
  session.write(side(1));
  assert.deepEqual(
    report().lost.map(({ path }) => path),
    ["lost.py", "lost.rs", "lost_field.rs"],
  );
});

test("a reason follows neither a declaration that only has the shape of its own, nor a string that quotes it", async (t) => {
  const queue = "pub struct Queue<'a> {\n    jobs: Vec<&'a Job>,\n    notes: Vec<JobNote<'a>>,\n}\n";
  const { session, report } = await start(t, {
    "a.rs": `/// Never sorted, because that would starve old jobs.\n${queue}`,
  });
  session.write({
    "a.rs": "",
    "b.rs": "pub struct Page<'a> {\n    pub rows: Vec<&'a str>,\n    pub cells: Vec<Cell<'a>>,\n}\n",
    "c.js": `const sample =\n  ${JSON.stringify(queue)};\n`,
  });
  assert.deepEqual(report().lost, []);
  session.write({ "d.rs": queue });
  assert.deepEqual(
    report().lost.map(({ path }) => path),
    ["d.rs"],
  );
});

test("a directive with new arguments is not lost, nor is a marker that left with its block", async (t) => {
  const tagged = (tag) => `//go:build ${tag}\n\npackage main\n\nfunc main() {}\n`;
  const block = "<!-- BEGIN TRACKER NOTES -->\nUse the tracker.\n\n<!-- END TRACKER NOTES -->\n\n";
  const rest = "## Finishing\n\nPush your work.\n";
  const files = { "a.go": tagged("integration"), "b.go": tagged("integration"), "a.md": `# Notes\n\n${block}${rest}` };
  const { session, report } = await start(t, files);
  const untagged = "package main\n\nfunc main() {}\n";
  session.write({ "a.go": tagged("postgres"), "b.go": untagged, "a.md": `# Notes\n\nAsk first.\n\n${rest}` });
  assert.deepEqual(
    report().lost.map(({ path }) => path),
    ["b.go"],
  );
});

test("a closing label is lost only where its block stays", async (t) => {
  const page = (block, label) => `# Notes\n\n${block}\n\n${label}## Finishing\n\nPush your work.\n`;
  const before = page("Use the tracker.", "<!-- END AUTO-GENERATED -->\n\n");
  const { session, report } = await start(t, { "a.md": before, "b.md": before });
  session.write({ "a.md": page("Use the tracker.", ""), "b.md": page("Ask first.", "") });
  assert.deepEqual(
    report().lost.map(({ path }) => path),
    ["a.md"],
  );
});

test("a directive that leaves three files at once was meant to go", async (t) => {
  const files = (head, names) => Object.fromEntries(names.map((name) => [`${name}.go`, `${head}package ${name}\n`]));
  const { session, report } = await start(t, files("//go:build cgo\n\n", ["a", "b", "c"]));
  session.write(files("", ["a", "b"]));
  assert.equal(report().lost.length, 2);
  session.write(files("", ["c"]));
  assert.deepEqual(report().lost, []);
});

test("splitting a file loses no reason, although code like its own is new elsewhere", async (t) => {
  const refund = without(CHARGE).replace("charge", "refund");
  const filler = (name) => [1, 2, 3].map((n) => `export const ${name}${n} = limitOf("${name}", ${n});\n`).join("");
  const parts = { "charge.js": CHARGE + filler("fee"), "limits.js": filler("credit") + filler("debit") };
  const { session, report } = await start(t, { "pay.js": Object.values(parts).join(""), "refund.js": filler("day") });
  fs.rmSync(path.join(session.dir, "pay.js"));
  session.write({ ...parts, "refund.js": filler("day") + refund });
  assert.deepEqual(report().lost, []);
  session.write({ "charge.js": without(parts["charge.js"]) });
  assert.ok(report().lost.some((lost) => lost.path === "charge.js"));
});
