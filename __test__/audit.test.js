import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const command = fileURLToPath(new URL("../native/comment-judge", import.meta.url));

function project(t, files, { git = true } = {}) {
  const home = mkdtempSync(join(tmpdir(), "audit-"));
  t.after(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, "project");
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const self = {
    home,
    root,
    read: (path) => readFileSync(join(root, path), "utf8"),
    write(more) {
      for (const [path, text] of Object.entries(more)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
    },
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...args], { cwd: root, env }),
    commit() {
      self.git("add", "-A");
      self.git("commit", "-q", "--allow-empty", "-m", "change");
    },
    run: (...args) =>
      new Promise((resolve) => {
        const done = (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr });
        execFile(command, args, { cwd: root, env }, done).stdin.end();
      }),
    async audit(...args) {
      const result = await self.run("audit", "--format", "json", ...args);
      const report = JSON.parse(result.stdout);
      return { ...result, ...report, found: report.findings.map((f) => `${f.path}:${f.line} ${f.action} ${f.check}`) };
    },
  };
  self.write(files);
  if (git) {
    self.git("init", "-q", "-b", "main");
    self.commit();
  }
  return self;
}

async function scriptedModel(t, verdictOn) {
  const prompts = [];
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    const prompt = JSON.parse(JSON.parse(body).messages.at(-1).content);
    prompts.push(prompt);
    const verdicts = prompt.comments.map((c) => ({
      id: c.id,
      reason: "scripted",
      rewrite: "",
      ...verdictOn(c.comment),
    }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { content: JSON.stringify({ verdicts }) } }] }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  return {
    prompts,
    flags: ["--backend", "openai", "--model", "m", "--endpoint", `http://127.0.0.1:${server.address().port}/v1`],
  };
}

const WRONG_NUMBER = "// retry 3 times\nconst MAX_RETRIES = 5;\n";

test("policy prints the page that ships", async (t) => {
  const { status, stdout } = await project(t, { "a.js": "" }).run("policy");
  assert.equal(status, 0);
  assert.equal(stdout, readFileSync(new URL("../comment-policy.md", import.meta.url), "utf8"));
});

test("each kind of rot is found without a model, highest risk first, and nothing is edited", async (t) => {
  const repo = project(t, {
    "src/a.ts":
      "// temporary\nrun();\n\n// Mirrors the table in src/gone.ts\nconst rows = [];\n\n// Calls oldHelper() first\nrun();\n",
    "src/b.py": 'def f(id):\n    """Load.\n\n    Args:\n        limit: How many.\n    """\n    return id\n',
    "src/c.js": WRONG_NUMBER,
    "AGENTS.md": "# Notes\n\nRoutes live in `src/routes.ts`.\n\n```sh\n./scripts/seed.sh\n```\n",
    "CLAUDE.md": "Always go through\n`loadUser()`.\n",
    "README.md": "Read [the guide](docs/guide.md), then `src/a.ts`.\n",
  });
  const { status, found, findings } = await repo.audit("--all");
  assert.deepEqual(found, [
    "src/c.js:1 investigate number",
    "src/a.ts:1 investigate vague",
    "src/b.py:2 update parameter",
    "CLAUDE.md:2 update symbol",
    "src/a.ts:7 update symbol",
    "AGENTS.md:3 update path",
    "AGENTS.md:6 update path",
    "README.md:1 update path",
    "src/a.ts:4 update path",
  ]);
  assert.equal(findings[0].reason, "it says 3 times, but `MAX_RETRIES` is 5");
  assert.equal(status, 1);
  assert.equal(String(repo.git("status", "--porcelain")), "");
});

test("true comments, other people's names and files made at run time are kept", async (t) => {
  const repo = project(t, {
    ".gitignore": "src/built.js\n",
    "src/types.js": "/** @typedef {object} UserRow */\n",
    "src/b.js": 'export function loadUser() {\n  return read("src/state.json");\n}\n',
    "src/a.js": [
      "// Callers race unless loadUser() in src/b.js locks the {@link UserRow}.",
      "// Neither setTimeout() nor `fs.watchFile()` fires while the tab sleeps.",
      "// src/built.js and src/state.json outlive a crash.",
      "// Gives up after 30 seconds.",
      "const TIMEOUT_MS = 30_000;\n",
    ].join("\n"),
  });
  const { status, found, counts } = await repo.audit("--all");
  assert.deepEqual([status, found, counts.keep], [0, [], 1]);
});

test("a name that only other comments hold is gone", async (t) => {
  const repo = project(t, { "a.js": "// Calls oldHelper() first\nrun();\n", "b.py": "# Wraps oldHelper()\nrun()\n" });
  assert.deepEqual((await repo.audit("a.js")).found, ["a.js:1 update symbol"]);
});

test("history shows that a name without markup was the project's own", async (t) => {
  const repo = project(t, {
    "a.js": "// Rows arrive sorted from fetchRows and pageHide.\nrun();\n",
    "b.js": "function fetchRows() {}\n",
  });
  repo.write({ "b.js": "function loadRows() {}\n" });
  repo.commit();
  const id = String(repo.git("rev-parse", "HEAD")).slice(0, 8);
  const { findings } = await repo.audit("--all");
  assert.deepEqual(
    findings.map((f) => f.reason),
    [`\`fetchRows\` is nowhere in the repository's code (commit ${id} removed it)`],
  );
});

test("the default scope is the branch's, uncommitted and untracked files, and documents that they outdate", async (t) => {
  const repo = project(t, {
    "old.js": WRONG_NUMBER,
    "branch.js": WRONG_NUMBER,
    "dirty.js": WRONG_NUMBER,
    "src/x.js": "run();\n",
    "README.md": "Start at `src/x.js`.\n\nOr at `src/never.js`.\n",
  });
  assert.equal((await repo.audit()).status, 0);
  repo.git("checkout", "-q", "-b", "work");
  repo.write({ "branch.js": `${WRONG_NUMBER}run();\n` });
  repo.commit();
  repo.write({ "dirty.js": `${WRONG_NUMBER}run();\n`, "new.js": WRONG_NUMBER });
  rmSync(join(repo.root, "src/x.js"));
  const { findings } = await repo.audit();
  assert.deepEqual(
    findings.map((f) => `${f.path}:${f.line}`),
    ["branch.js:1", "dirty.js:1", "new.js:1", "README.md:1"],
  );
});

test("outside git, paths work and the default scope says what to do", async (t) => {
  const folder = project(t, { "a.js": WRONG_NUMBER }, { git: false });
  assert.deepEqual((await folder.audit(".")).found, ["a.js:1 investigate number"]);
  for (const [args, message] of [
    [[], /--all/],
    [["b.js"], /b\.js does not exist/],
    [[".."], /outside the project/],
  ]) {
    const { status, stderr } = await folder.run("audit", ...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("--fix deletes a restatement, journals it, and leaves contradictions and anchors", async (t) => {
  const rest = `const userName = input;\r\n\r\n${WRONG_NUMBER.replaceAll("\n", "\r\n")}\r\n// AIDEV-NOTE: see oldHelper()\r\nrun();\r\n`;
  const repo = project(t, { "a.js": `// set the user name\r\n${rest}` });
  const { status, found, counts } = await repo.audit("--all", "--fix");
  assert.equal(repo.read("a.js"), rest);
  assert.deepEqual([status, counts.fixed, found], [1, 1, ["a.js:3 investigate number", "a.js:6 update symbol"]]);
  assert.equal(
    JSON.parse(readFileSync(join(repo.home, ".local/state/comment-judge/journal.jsonl"), "utf8")).by,
    "audit",
  );
});

test("a restatement with its meaning turned round is never deleted", async (t) => {
  const text = "function f() {\n  // return true\n  return false;\n}\n";
  const repo = project(t, { "a.js": text });
  const model = await scriptedModel(t, () => ({ action: "delete" }));
  assert.deepEqual((await repo.audit("--all", "--fix", ...model.flags)).found, ["a.js:2 investigate meaning"]);
  assert.equal(repo.read("a.js"), text);
});

test("text, SARIF and GitHub formats place the finding", async (t) => {
  const repo = project(t, { "a.js": WRONG_NUMBER });
  const output = async (format) => (await repo.run("audit", "--all", "--format", format)).stdout;
  assert.match(await output("text"), /investigate: it says 3 times[\s\S]*a\.js:1/);
  assert.match(await output("github"), /^::error file=a\.js,line=1,/);
  assert.equal(JSON.parse(await output("sarif")).runs[0].results[0].ruleId, "number");
});

test("a model gets the nearest guidance, but no secret, protected comment or file outside the project", async (t) => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const repo = project(t, {
    "comment-policy.md": "Root policy.",
    "api/AGENTS.md": "Keep every comment on billing.",
    "web/CLAUDE.md": "Not for the API.",
    "api/a.js": `// eslint-disable-next-line no-console\nrun();\n// Rotated monthly.\nconst token = "${secret}";\n`,
  });
  writeFileSync(join(repo.home, "private.md"), "Private.");
  symlinkSync(join(repo.home, "private.md"), join(repo.root, "CLAUDE.md"));
  const model = await scriptedModel(t, () => ({ action: "keep" }));
  assert.equal((await repo.audit("api", ...model.flags)).status, 0);
  const [{ guidance, comments }] = model.prompts;
  assert.deepEqual(guidance, {
    "comment-policy.md": "Root policy.",
    "api/AGENTS.md": "Keep every comment on billing.",
  });
  assert.deepEqual(
    comments.map((c) => [c.comment, c.guidance]),
    [["// Rotated monthly.", ["comment-policy.md", "api/AGENTS.md"]]],
  );
  assert.ok(!JSON.stringify(model.prompts).includes(secret));
});

test("--fix applies a model's safe wording, but not an invention or the deletion of documentation", async (t) => {
  const file = (first) =>
    `// ${first}\na();\n// Note that the cache is shared.\nb();\n// Returns null.\nc();\n/** Does d. */\nfunction d() {}\n`;
  const repo = project(t, { "a.js": file("Note that order matters here.") });
  const model = await scriptedModel(t, (comment) => {
    if (comment.includes("order")) return { action: "update", rewrite: "Order matters." };
    if (comment.includes("cache")) return { action: "update", rewrite: "Shared by 12 workers." };
    return { action: comment.includes("null") ? "investigate" : "delete" };
  });
  const { found } = await repo.audit("--all", "--fix", ...model.flags);
  assert.equal(repo.read("a.js"), file("Order matters."));
  assert.deepEqual(found, ["a.js:5 investigate meaning", "a.js:3 update wording", "a.js:7 delete wording"]);
});

test("more than 50 model calls need --yes, and cached answers cost none", async (t) => {
  const repo = project(t, {
    "a.js": Array.from({ length: 1001 }, (_, n) => `// Reason ${n}.\nstep(${n});\n`).join(""),
  });
  const model = await scriptedModel(t, () => ({ action: "keep" }));
  const refused = await repo.run("audit", "--all", ...model.flags);
  assert.deepEqual([refused.status, model.prompts.length], [2, 0]);
  assert.match(refused.stderr, /51 model calls[\s\S]*--yes/);
  assert.equal((await repo.audit("--all", "--yes", ...model.flags)).status, 0);
  assert.equal((await repo.audit("--all", ...model.flags)).status, 0);
  assert.equal(model.prompts.length, 51);
});

test("a failing model still leaves the rot reported, with status 2", async (t) => {
  const repo = project(t, { "a.js": `${WRONG_NUMBER}\n// Order matters.\nrun();\n` });
  const model = await scriptedModel(t, () => ({ action: "shrug" }));
  const { status, found, counts } = await repo.audit("--all", ...model.flags);
  assert.deepEqual([status, found, counts.unjudged], [2, ["a.js:1 investigate number"], 1]);
});

test("a product's name in a README is no symbol, though the code once had it", async (t) => {
  const repo = project(t, { "a.js": "class OpenAI {}\nclass RowParser {}\n", "README.md": "# A\n" });
  repo.write({ "a.js": "export {};\n", "README.md": "Works with OpenAI.\n\nStart at `RowParser`.\n" });
  repo.commit();
  assert.deepEqual((await repo.audit("--all")).found, ["README.md:3 update symbol"]);
});
