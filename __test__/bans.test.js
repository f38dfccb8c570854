import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { Scratch } from "./support/scratch.js";

const NARRATED = "// Loop over the items\nfor (const item of items) use(item);\n";
const EXPLAINED = "// The bank rejects over 50 rows.\nsend(rows);\n";
const under = (settings, files) => new Scratch({ ".comment-judge.toml": settings, ...files });
const findings = (project, ...flags) => {
  const { stdout, status } = project.run(["check", "--format", "short", ...flags]);
  return [status, ...(stdout.match(/^\S+ \w+|\[[a-z-]+\]$/gm) ?? [])].join(" ");
};

test("minimal removes narration, and leaves a reason to its author", () => {
  const project = under('style = "minimal"\n', { "old.js": EXPLAINED });
  project.write({
    "a.js": NARRATED,
    "b.js": "// Safari drops the event.\npoll();\n",
    "old.js": EXPLAINED.replace("50", "60"),
  });
  assert.equal(findings(project), "1 a.js:1: error [no-comments] b.js:1: error [no-comments]");
  assert.equal(findings(project, "--fix", "--unsafe-fixes"), "1 b.js:1: error [no-comments]");
  assert.doesNotMatch(project.read("a.js"), /Loop/);
  project.run(["keep", "b.js:1"]);
  assert.equal(findings(project), "0");
});

test("under minimal the agent is told, unless the user asked for comments", async (t) => {
  const session = await ClaudeSession.start(t, { files: { ".comment-judge.toml": 'style = "minimal"\n' } });
  const write = (file_path, content) => session.play({ tool: "Write", input: { file_path, content } });
  const { said, denied } = await write("a.js", EXPLAINED);
  assert.deepEqual([denied, session.read("a.js")], [false, EXPLAINED]);
  assert.match(said, /into a name or the commit message/);
  await session.play({ say: "Add comments to b.js" });
  assert.equal((await write("b.js", NARRATED)).said, "");
});

test("forbid faults a new match, also in a directive, and not one that an old comment had", () => {
  const old = "// Cold cache → the call takes 5 s.\nwarm();\n";
  const project = under("forbid = ['[^\\x00-\\x7F]', 'eslint-disable']\n", { "old.js": old });
  project.write({
    "a.js": "// Safari → no event.\npoll();\n",
    "b.js": "// eslint-disable-next-line no-eval\neval(code);\n",
    "c.js": EXPLAINED,
    "old.js": old.replace("5 s", "9 s"),
  });
  assert.equal(findings(project, "--fix"), "1 a.js:1: error [forbidden] b.js:1: error [forbidden]");
});

test("a model's wording is not written if it is forbidden too", async (t) => {
  for (const [rewrite, isWritten] of [
    ["Safari drops the event.", true],
    ["Safari — drops the event.", false],
  ]) {
    const files = { ".comment-judge.toml": "forbid = ['—']\n" };
    const session = await ClaudeSession.start(t, { files, judge: { action: "rewrite", rewrite } });
    session.write({ "a.js": "// Note — Safari just drops the event.\npoll();\n" });
    const { status } = await session.play({ command: ["check", "--fix"] });
    assert.deepEqual([session.read("a.js").includes(rewrite), status], [isWritten, isWritten ? 0 : 1]);
  }
});

test("maxShare counts a file's added lines", () => {
  const project = under("maxShare = 0.4\n", { "a.js": "one();\ntwo();\nthree();\n" });
  const added = `// Safari drops the event.\npoll();\n${EXPLAINED}`;
  project.write({ "a.js": `one();\ntwo();\nthree();\n${added}`, "b.js": "// A cold proxy is slow.\nwait();\n" });
  assert.equal(findings(project), "0 a.js:4: warning [density]");
  const { dense } = JSON.parse(project.run(["check", "--format", "json"]).stdout);
  assert.equal(dense[0].reason, "2 of the 4 added lines are comment, and `maxShare` is 0.4");
  project.env.COMMENT_JUDGE_MAX_SHARE = "0.5";
  assert.equal(findings(project), "0");
});

test("a bad share or pattern is named, with the way out", () => {
  for (const [settings, error] of [
    ["maxShare = 30\n", /`maxShare` .* a number from 0 to 1, such as 0\.3 for 30%/],
    ["forbid = ['(']\n", /`forbid`[\s\S]*backslash/],
  ]) {
    const { status, stderr } = under(settings).run(["check"]);
    assert.equal(status, 2);
    assert.match(stderr, error);
  }
});
