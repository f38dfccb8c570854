import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { rule } from "./guard-support.js";
import { ClaudeSession } from "./support/claude-session.js";

const DAY = 24 * 60 * 60 * 1000;
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const bash = (command) => ({ tool: "Bash", input: { command } });
const noisy = (code) => `// Loop over the items\nfor (const item of items) ${code};\n`;
const judged = JSON.stringify({ judges: [{ id: "j", trigger: { tool: ["bash"] } }] });

function storedFiles(session) {
  const entries = fs.readdirSync(session.home, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
}
const stored = (session) =>
  storedFiles(session)
    .map((file) => session.read(file))
    .join();

function age(files, days) {
  const then = new Date(Date.now() - days * DAY);
  for (const file of files) {
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/"time":"[^"]*"/g, `"time":"${then.toISOString()}"`));
    fs.utimesSync(file, then, then);
  }
}

test("a password that only its position marks reaches no request, note or record", async (t) => {
  const session = await ClaudeSession.start(t, { judge: { action: "keep" } });
  const code = 'login("me", "plum-canary"); open("app:plum-canary@tcp(db)/shop", "0123456789abcdef0123456789abcdef")';
  await session.play({ say: `Run ${code}` });
  await session.play(write("a.js", `// The replica lags by a second.\n${code};\n`));
  session.write({ [`${session.home}/.tamer/rules.json`]: JSON.stringify({ rules: [rule("always")] }) });
  const { said } = await session.play(bash(`node -e '${code}'`));
  assert.match(session.requests.join(), /replica/);
  assert.doesNotMatch(session.requests.join() + said + stored(session), /plum-canary|0123456789abcdef/);
});

test("the journal's entries expire by age, also when nothing is added to it", async (t) => {
  for (const step of [bash("ls"), { command: ["last"] }]) {
    const session = await ClaudeSession.start(t);
    await session.play(write("a.js", noisy("use(plumCanary)")));
    const journal = storedFiles(session).filter((file) => file.endsWith("journal.jsonl"));
    age(journal, 29);
    await session.play(step);
    assert.match(session.read(journal[0]), /plumCanary/);
    const young = session.read(journal[0]).replaceAll("plumCanary", "pearCanary");
    age(journal, 31);
    fs.copyFileSync(journal[0], journal[0].replace(".jsonl", ".1.jsonl"));
    if (step.tool) fs.appendFileSync(journal[0], young);
    await session.play(step);
    const left = storedFiles(session)
      .filter((file) => file.includes("journal"))
      .map((file) => session.read(file));
    assert.equal(left.join(""), step.tool ? young : "");
  }
});

test("copies of files expire after a day, even in a session that goes on", async (t) => {
  const session = await ClaudeSession.start(t, { files: { "a.js": noisy("use(plumCanary)") } });
  const read = { tool: "Read", input: { file_path: "a.js" } };
  await session.play(read);
  assert.match(stored(session), /plumCanary/);
  age(storedFiles(session), 2);
  await session.play(bash("ls"));
  assert.doesNotMatch(stored(session), /plumCanary/);
  await session.play(read);
  assert.match(stored(session), /plumCanary/);
});

test("the guard's judge is not asked while the settings hold an unknown key", async (t) => {
  for (const file of [".comment-judge.toml", "../home/.config/comment-judge/config.toml"]) {
    const files = { [file]: 'exclude = ["private/**"]\n', "../home/.tamer/rules.json": judged };
    const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
    const { said, denied } = await session.play(bash("echo plum-canary > private/a.txt"));
    assert.ok(denied);
    assert.match(said, /unknown key.*exclude/);
    assert.deepEqual(session.requests, []);
  }
});

test("the guard's good copy of its rules holds no key", async (t) => {
  const api = { endpoint: "http://127.0.0.1/v1/chat/completions", apiKey: "plum-canary" };
  const rules = JSON.stringify({ judges: [{ id: "j", status: "disabled", trigger: {}, judge: { api } }] });
  const session = await ClaudeSession.start(t, { files: { "../home/.tamer/rules.json": rules } });
  await session.play(bash("touch a.txt"));
  fs.rmSync(path.join(session.home, ".tamer/rules.json"));
  assert.match(stored(session), /apiKey/);
  assert.doesNotMatch(stored(session), /plum-canary/);
});

test("the guard's judge gets nothing from the files that a call names", async (t) => {
  const files = { ".gitignore": "local.sh\n", "local.sh": "rm -r plum-canary\n", "../home/.tamer/rules.json": judged };
  const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
  await session.play({ tool: "Read", input: { file_path: "local.sh" } });
  await session.play(bash("sh local.sh && sed -i s/a/b/ local.sh"));
  assert.match(session.requests.join(), /local\.sh/);
  assert.doesNotMatch(session.requests.join(), /plum-canary/);
});
