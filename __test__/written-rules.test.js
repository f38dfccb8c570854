import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";

const NOISE = "// Loop over the items\nfor (const item of items) use(item);\n";
const write = (file_path, content = NOISE) => ({ tool: "Write", input: { file_path, content } });
const rulesSent = (session) => JSON.parse(JSON.parse(session.requests.at(-1)).messages.at(-1).content).rules;

test("an edit and a check get the passages of the files above them, each once", async (t) => {
  const root = "- Use pnpm.\n- Write comments in German.\n- Address review comments.\n";
  const files = { "AGENTS.md": root, "CLAUDE.md": root, "api/CLAUDE.md": "Docstrings on every route.\n" };
  const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
  await session.play(write("web/a.js"));
  assert.equal(rulesSent(session), "- Write comments in German.");
  const withFolder = /^- Write comments in German\.\n\nOnly for files under api\/.*\nDocstrings on every route\.$/;
  await session.play(write("api/v1/a.js", "// Set the total\ntotal = 0;\n"));
  assert.match(rulesSent(session), withFolder);
  session.requests.length = 0;
  await session.write({ "api/b.js": NOISE }).play({ command: ["check", "--no-cache"] });
  assert.match(rulesSent(session), withFolder);
  assert.match((await session.play({ command: ["doctor"] })).said, /rules +CLAUDE\.md, \d+ bytes/);
});

test("talk of other comments is no written rule, so sure removals outlast a failing model", async (t) => {
  for (const [text, stays] of [
    ["Reply to every PR comment. Never post comments on closed issues.\n", false],
    ["Comment every loop.\n", true],
  ]) {
    const files = { "api/AGENTS.md": text };
    const session = await ClaudeSession.start(t, { files, judge: { action: "keep", status: 401 } });
    await session.play(write("api/a.js"));
    assert.equal(session.read("api/a.js") === NOISE, stays);
  }
});

test("passages that are cut are named, but not to the built-in judge, which reads none", async (t) => {
  const files = { "AGENTS.md": "- Comments must say why.\n".repeat(200) };
  const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
  assert.match((await session.play(write("a.js"))).said, /what AGENTS\.md says of comments is over 4,000 characters/);
  assert.doesNotMatch((await session.play({ command: ["check", "--backend", "builtin"] })).said, /AGENTS/);
});

test("Claude Code's rules apply to the files that their front matter names, in an edit and an audit", async (t) => {
  const files = {
    ".claude/rules/all.md": "Write comments in German.\n",
    ".claude/rules/web/list.md": '---\npaths:\n  - "web/**/*.{js,ts}"\n---\nComments must be short.\n',
    ".claude/rules/inline.md": "---\npaths: [lib/*.js, 'api/**']\n---\nDocstrings on every route.\n",
  };
  const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
  await session.play(write("web/a/b.js"));
  assert.match(
    rulesSent(session),
    /^Write comments in German\.\n\nOnly for files matching web.*\nComments must be short\.$/,
  );
  await session.commit({ "api/a.js": NOISE }).play({ command: ["audit", "api", "--backend", "openai"] });
  assert.match(session.requests.at(-1), /German.*every route/);
  assert.doesNotMatch(session.requests.at(-1), /must be short/);
});

test("imports are followed, but never to a private file, out of the project or in a circle", async (t) => {
  const canary = "Write comments in plum-canary English.\n";
  const hidden = [".env", "secrets.txt", "local.md", "data.json", "../outside.md", "code.md", "fenced.md"];
  const imports = ["docs/a.md", "out.md", "to-local.md", "~/own.md", ...hidden.slice(0, 5)].map((path) => `@${path}`);
  const session = await ClaudeSession.start(t, {
    judge: { action: "keep" },
    files: {
      ".gitignore": "local.md\n",
      "CLAUDE.md": `See ${imports.join(", ")} and \`@code.md\`.\n\n~~~\n@fenced.md\n~~~\n`,
      "docs/a.md": "@my_style.md\n",
      "docs/my_style.md": "Write comments in German.\n\n@a.md @../CLAUDE.md\n",
      ".claude/rules/empty.md": "",
      ...Object.fromEntries([...hidden, "../home/own.md"].map((path) => [path, canary])),
    },
  });
  for (const [link, target] of [
    ["out.md", "../outside.md"],
    ["to-local.md", "local.md"],
    [".claude/rules/local.md.md", "../../local.md"],
    [".claude/rules/up", "../../.."],
  ])
    fs.symlinkSync(target, session.path(link));
  const { said } = await session.play(write("a.js"));
  assert.equal(rulesSent(session), "Write comments in German.");
  await session.commit().play({ command: ["audit", "a.js", "--backend", "openai"] });
  assert.match(session.requests.at(-1), /docs\/my_style\.md/);
  assert.doesNotMatch(session.requests.join() + said, /plum-canary/);
});
