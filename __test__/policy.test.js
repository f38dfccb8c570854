import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import { judgeBranch } from "../index.js";
import { ClaudeSession } from "./support/claude-session.js";
import { checkout, Scratch } from "./support/scratch.js";

const FILE = ".comment-judge.toml";
const LOOP = "// Loop over the items\nfor (const item of items) use(item);\n";
const BANNER = "// ===== Helpers =====\n\nexport const a = 1;\n";
const LONG =
  "// The sweeper reads this map from another thread, so the lock is taken first. Without it the sweeper\n// can see an entry whose timer is not set yet, and it then drops that entry as expired.\nlock.acquire();\n";
const override = (paths, body) => `[[override]]\npaths = ${JSON.stringify(paths)}\n${body}\n`;
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const describe = ({ path, rule, severity }) => `${path} ${rule} ${severity}`;

function faults(project, ...flags) {
  const { comments, lost, stale } = JSON.parse(project.run(["check", "--format", "json", ...flags]).stdout);
  return [...comments.filter(({ rule }) => rule), ...lost, ...stale].map(describe);
}

test("overrides add up in order, change only what they name, and yield to a flag", () => {
  const settings = [
    '[rules]\nrestatement = "warn"\n',
    override(["api/**", "!api/core.js"], 'style = "relaxed"'),
    override(["api/v2"], 'rules = { restatement = "off", too-long = "error" }\nmaxWords = 10'),
  ];
  const project = new Scratch({ [FILE]: settings.join("") });
  for (const file of ["a.js", "api/a.js", "api/core.js", "api/v2/a.js"])
    project.write({ [file]: BANNER + LOOP + LONG });
  assert.deepEqual(faults(project), [
    "a.js banner error",
    "a.js restatement warn",
    "api/a.js restatement warn",
    "api/core.js banner error",
    "api/core.js restatement warn",
    "api/v2/a.js too-long error",
  ]);
  assert.deepEqual(faults(project, "api/a.js", "--style", "standard"), [
    "api/a.js banner error",
    "api/a.js restatement warn",
  ]);
});

test("the user's rules and the project's are decided rule by rule", () => {
  const project = new Scratch({ [FILE]: 'rules = { banner = "warn" }\n' }).write({ "a.js": BANNER + LOOP });
  project.write({
    [`${project.home}/.config/comment-judge/config.toml`]: '[rules]\nbanner = "off"\nrestatement = "off"',
  });
  assert.deepEqual(faults(project), ["a.js banner warn"]);
});

test("an override holds for a shell write, at the turn's end, in an audit and from JavaScript", async (t) => {
  const lenient = override(["api/**"], 'rules = { restatement = "off" }');
  for (const when of ["edit", "turn"]) {
    const session = await ClaudeSession.start(t, { files: { [FILE]: `when = "${when}"\n${lenient}`, "api/x": "" } });
    const command = `cat > api/a.js <<'END'\n${LOOP}END\ncat > b.js <<'END'\n${LOOP}END`;
    await session.play({ tool: "Bash", input: { command }, run: true });
    await session.play({ stop: true });
    assert.deepEqual([session.read("api/a.js"), session.read("b.js").includes("//")], [LOOP, false], when);
  }
  const project = new Scratch({ [FILE]: lenient }).write({ "api/a.js": LOOP, "b.js": LOOP });
  const fromJavaScript = async (options) =>
    (await judgeBranch({ cwd: project.dir, ...options })).comments.filter(({ rule }) => rule).map(describe);
  assert.deepEqual(await fromJavaScript({}), ["b.js restatement error"]);
  assert.deepEqual(await fromJavaScript({ override: [{ paths: ["*.js"], rules: { restatement: "warn" } }] }), [
    "api/a.js restatement warn",
    "b.js restatement warn",
  ]);
  project.run(["audit", "--all", "--fix"]);
  assert.deepEqual([project.read("api/a.js"), project.read("b.js").includes("//")], [LOOP, false]);
});

test("lost reasons, stale comments and placeholders follow their file's rules", async (t) => {
  const code = "if (reply.status === 402) decline(reply);\n";
  const before = `// Retry 3 times\nconst MAX_RETRIES = 3;\n\n// Never retry a 402: the bank locks the card\n${code}`;
  const after = `// Retry 3 times\nconst MAX_RETRIES = 5;\n\n${code}`;
  const settings = [
    override(["off/**"], 'rules = { lost-reason = "off", stale = "off", placeholder = "off" }'),
    override(["firm/**"], 'rules = { lost-reason = "error", stale = "error", placeholder = "warn" }'),
  ];
  const files = { [FILE]: settings.join(""), "off/a.js": before, "firm/a.js": before };
  const project = new Scratch(files).write({ "off/a.js": after, "firm/a.js": after });
  assert.deepEqual(faults(project), ["firm/a.js lost-reason error", "firm/a.js stale error"]);

  const session = await ClaudeSession.start(t, { files });
  assert.deepEqual(await session.play(write("off/a.js", after)), { denied: false, said: "" });
  assert.equal((await session.play(write("firm/a.js", after))).denied, true);

  const whole = "function a() {\n  one();\n  two();\n}\n";
  const cut = "function a() {\n  // ... rest of the code unchanged ...\n}\n";
  session.commit({ "b.js": whole, "off/b.js": whole, "firm/b.js": whole });
  assert.equal((await session.play(write("b.js", cut))).denied, true);
  assert.deepEqual(await session.play(write("off/b.js", cut)), { denied: false, said: "" });
  const warned = await session.play(write("firm/b.js", cut));
  assert.deepEqual([warned.denied, /with a placeholder/.test(warned.said)], [false, true]);
  assert.deepEqual(faults(session, "HEAD"), ["firm/b.js placeholder warn"]);
});

test("a model is told each file's rules, and is asked again only when they change", async (t) => {
  const settings = (words) => override(["api/**"], `rules = { banner = "off" }\nmaxWords = ${words}`);
  const session = await ClaudeSession.start(t, { files: { [FILE]: settings(30) }, judge: { action: "remove" } });
  session.write({ "a.js": BANNER, "api/a.js": BANNER });
  const prompt = () => JSON.parse(JSON.parse(session.requests.at(-1)).messages.at(-1).content);
  const told = () => prompt().comments.map(({ path, off, maxWords }) => [path, off, maxWords]);
  const { said } = await session.play({ command: ["check"] });
  assert.deepEqual([said.includes(" a.js:1"), said.includes("api/a.js")], [true, false]);
  assert.deepEqual(told(), [
    ["a.js", undefined, undefined],
    ["api/a.js", ["banner", "test-label"], 30],
  ]);
  await session.write({ [FILE]: settings(20) }).play({ command: ["check"] });
  assert.deepEqual(told(), [["api/a.js", ["banner", "test-label"], 20]]);
  await session.play({ command: ["audit", "--all"] });
  assert.deepEqual(told().sort(), [
    ["a.js", ["test-label"], undefined],
    ["api/a.js", ["banner", "test-label"], undefined],
  ]);
});

test("the brief, `policy` and `doctor` give the rules in force", async () => {
  const project = new Scratch();
  const standard = fs.readFileSync(`${checkout}/comment-policy.md`, "utf8");
  assert.equal(project.run(["policy"]).stdout, standard);
  project.write({ [FILE]: `[rules]\nbanner = "off"\n${override(["api/**"], 'rules = { history = "warn" }')}` });
  const { stdout } = project.run(["policy"]);
  assert.ok(stdout.startsWith(standard));
  assert.match(stdout, /- Everywhere: banner off\.\n- In `api\/\*\*`: history warn\.\n[\s\S]*\| banner \|/);
  assert.doesNotMatch(
    project.write({ "comment-policy.md": stdout, "a.js": LOOP }).run(["audit"]).stderr,
    /cannot follow/,
  );
  assert.match(project.run(["doctor"]).stdout, /api\/\*\*: history warn/);
  const brief = (await project.hook("claude", { hook_event_name: "SessionStart" })).hookSpecificOutput
    .additionalContext;
  assert.deepEqual([brief.includes("banners"), brief.includes("In api/**: history warn.")], [false, true]);
  project.write({ [FILE]: project.read(FILE) + override(["api/core"], 'rules = { history = "error" }') });
  assert.match(project.run(["policy"]).stdout, /history warn\.\n- In `api\/core`: history error\./);
});

test("a mistake in the file is named with the way out", () => {
  const project = new Scratch();
  for (const [text, status, message] of [
    ['[rules]\nbaner = "off"', 0, /unknown rule `baner` .* did you mean `banner`/],
    ['[rules]\ndoc_restatement = "off"', 0, /did you mean `doc-restatement`/],
    ['[rules]\nspelling = "off"', 0, /the rules are restatement, /],
    ['[rules]\nmode = "suggest"', 0, /`mode` .* above the first \[heading\]/],
    ['banner = "off"', 0, /it is a rule, so it belongs in `rules`/],
    ["max_words = 3", 0, /did you mean `maxWords`/],
    ['[[overrides]]\npaths = ["a"]', 0, /did you mean `override`/],
    [override(["a"], 'rules = { histroy = "off" }'), 0, /`histroy` in override 1 of .* did you mean `history`/],
    [override(["a"], "") + override(["b"], "maxWord = 3"), 0, /`maxWord` in override 2 of .* did you mean `maxWords`/],
    [override(["a"], 'endpoint = "x"'), 0, /`endpoint` in override 1 .* an override holds only paths, style/],
    ['backend = "claude"', 0, /only "builtin" is allowed there.*config\.toml/],
    ...["model", "endpoint", "apiKey", "log"].map((name) => [`${name} = "x"`, 0, /is ignored: it is not allowed/]),
    ["style = “strict”", 2, /toml:1: .*\n.*holds U\+201C/],
    ["[rules]\nbanner = false", 2, /`banner` .* must be one of off, warn, error, not false/],
    ['rules = ["banner"]', 2, /`rules` .* must be a table/],
    ['[override]\npaths = ["a"]', 2, /\[\[override\]\], in double brackets/],
    ['[[override]]\npath = ["a"]', 2, /override 1 .* needs `paths`.*\n.*did you mean `paths`/],
    [override(["a{"], ""), 2, /`paths` in override 1 .* bad pattern "a\{"/],
    [override(["a"], 'style = "loose"'), 2, /`style` in override 1 .* one of relaxed, standard, strict/],
    ["\n<<<<<<< HEAD\nmaxWords = 1\n=======\nmaxWords = 2\n>>>>>>> b\n", 2, /toml:2: the file has a merge conflict/],
    ['mode = "suggest"\nbackend = "builtin"\ntimeoutMs = 9\ncache = false\n[rules]\nbanner = "Off"', 0, /^$/],
  ]) {
    const result = project.write({ [FILE]: text }).run(["check"]);
    assert.equal(result.status, status, text);
    assert.match(result.stderr, message);
  }
});

test("the shipped schema is the one that the types give, and it tells good files from bad", () => {
  const shipped = fs.readFileSync(`${checkout}/comment-judge.schema.json`, "utf8");
  const { stdout } = new Scratch().run(["policy", "--schema"]);
  assert.equal(shipped, stdout, "run: comment-judge policy --schema > comment-judge.schema.json");
  const isValid = new Ajv().compile(JSON.parse(shipped));
  const api = { paths: ["api/**"], style: "relaxed", maxLines: 3, rules: { "doc-restatement": "off" } };
  assert.ok(isValid({ mode: "suggest", backend: "builtin", maxWords: 40, rules: { stale: "error" }, override: [api] }));
  for (const bad of [
    { endpoint: "x" },
    { backend: "claude" },
    { maxWords: 0 },
    { rules: { baner: "off" } },
    { rules: { banner: "no" } },
    { override: [{ style: "strict" }] },
    { override: [{ ...api, mode: "off" }] },
  ])
    assert.equal(isValid(bad), false, JSON.stringify(bad));
});

test("a folder's rules do not excuse the agent's comment elsewhere, but an old comment moves freely", async (t) => {
  const settings = override(["api/**"], 'rules = { restatement = "off", banner = "off" }');
  const session = await ClaudeSession.start(t, { files: { [FILE]: settings, "api/old.js": BANNER } });
  await session.play({ tool: "Read", input: { file_path: "api/old.js" } });
  await session.play(write("api/a.js", LOOP));
  await session.play(write("b.js", LOOP));
  await session.play(write("c.js", BANNER));
  assert.deepEqual([session.read("b.js").includes("//"), session.read("c.js")], [false, BANNER]);
  const { status, stderr } = session.run(["check"]);
  assert.deepEqual([status, /keep c\.js:1\n/.test(stderr)], [0, true]);
});
