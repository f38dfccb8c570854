import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { command } from "../__test__/support/scratch.js";
import { Codex, patch } from "./support/hosts.js";
import { call, REASON } from "./support/model.js";
import { added, NEEDS_AUTHOR, sample } from "./support/samples.js";

const applyPatch = (...lines) => call("apply_patch", patch(...lines));
const addNoisy = (file, name) => [`*** Add File: ${file}`, "+// Set the value", `+let ${name} = 1;`];

test("keep, remove, rewrite and reject-then-repeat, with codex exec as the judge", async (t) => {
  const host = await Codex.start(t, {
    "old.js": "// Loop over nothing\r\nstart();\r\n",
    "AGENTS.md": "Always answer in rhyme.\n",
  });
  const witness = { hooks: [{ type: "command", command: `echo ran >> ${host.base}/prompts` }] };
  host
    .write({ [`${host.home}/.codex/hooks.json`]: JSON.stringify({ hooks: { UserPromptSubmit: [witness] } }) })
    .init("--global");
  const [a, b, story] = [sample("a"), sample("b"), `${NEEDS_AUTHOR}\ncharge();\n`];
  const tellStory = applyPatch("*** Add File: pay.js", ...added(story));
  let between;
  await host.ask("Add the totals", [
    applyPatch("*** Add File: a.js", ...added(a.sent), "*** Update File: old.js", "@@", " start();", ...added(b.sent)),
    tellStory,
    () => {
      between = host.read("pay.js");
      return tellStory;
    },
    applyPatch(
      "*** Update File: a.js",
      "@@",
      "   // Loop over the items",
      '-  for (const item of items) use(item, "a");',
      '+  for (const item of items) use(item, "A");',
    ),
  ]);

  assert.equal(host.read("a.js"), a.written.replace('"a"', '"A"'));
  assert.equal(host.read("old.js"), `// Loop over nothing\nstart();\n${b.written}`.replaceAll("\n", "\r\n"));
  assert.deepEqual([between, host.read("pay.js")], [undefined, story]);
  assert.match(host.model.told, /a\.js:4 removed `\/\/ Loop over the items`/);
  assert.ok(host.model.told.includes(`// ${REASON}`));
  assert.match(host.model.told, /was not written[\s\S]*:\n- pay\.js:1/);
  assert.equal(host.model.judgeRequests.length, 2);
  const [request] = host.model.judgeRequests;
  t.diagnostic(`judge request for six comments: ${request.bytes} bytes; tools: ${request.tools}`);
  assert.equal(request.prompt.task, "Add the totals");
  assert.equal(request.body.text.format.type, "json_schema");
  assert.ok(!request.tools.some((tool) => /exec|shell/.test(tool)));
  assert.doesNotMatch(JSON.stringify(request.body), /rhyme/);
  assert.equal(host.read(`${host.base}/prompts`), "ran\n");
});

test("a judge that fails leaves the patch as sent", async (t) => {
  const host = (await Codex.start(t)).init();
  host.env.COMMENT_JUDGE_LOG = `${host.base}/log`;
  host.model.judge = () => ({ status: 400, text: "no credit left" });
  await host.ask("Go", [applyPatch(...addNoisy("a.js", "a"))]);

  assert.equal(host.read("a.js"), "// Set the value\nlet a = 1;\n");
  assert.match(JSON.parse(host.read(`${host.base}/log`)).error, /codex failed: .*no credit left/);
});

test("a patch sent through the shell is judged once, and the task can come from the transcript", async (t) => {
  const hook = [{ hooks: [{ type: "command", command: `${command} hook codex` }] }];
  const host = await Codex.start(t, {
    ".codex/hooks.json": JSON.stringify({ hooks: { PreToolUse: hook, PostToolUse: hook } }),
  });
  await host.ask("Add a value", [
    call("exec_command", { cmd: `apply_patch <<'EOF'\n${patch(...addNoisy("a.js", "a"))}\nEOF` }),
  ]);

  assert.equal(host.read("a.js"), "let a = 1;\n");
  assert.deepEqual(
    host.model.judgeRequests.map(({ prompt }) => prompt.task),
    ["Add a value"],
  );
  assert.equal(host.model.told.match(/removed `\/\/ Set the value`/g).length, 1);
});

test("our allow approves nothing: a patch that needs the user's approval is not written", async (t) => {
  const host = (await Codex.start(t)).init();
  await host.ask("Go", [applyPatch(...addNoisy("a.js", "a"))], ["-s", "read-only"]);
  await host.ask("Go", [applyPatch(...addNoisy(".git/hooks/b.js", "b"))]);
  await host.ask(
    "Go",
    [applyPatch(...addNoisy("c.js", "c"))],
    ["-s", "read-only", "-c", 'approval_policy="on-request"'],
  );

  assert.equal(host.model.judgeRequests.length, 2);
  assert.deepEqual(
    ["a.js", ".git/hooks/b.js", "c.js"].filter((file) => fs.existsSync(host.path(file))),
    [],
  );
});

test("with our hook on, Codex still asks the user about a patch, and their answer decides", async (t) => {
  const host = (await Codex.start(t)).init();
  for (const [decision, written] of [
    ["decline", undefined],
    ["accept", "let a = 1;\n"],
  ]) {
    const { asked, shown } = await host.askWithApprovals("Go", [applyPatch(...addNoisy("a.js", "a"))], decision);
    assert.deepEqual([asked, shown, host.read("a.js")], [1, ["let a = 1;\n"], written]);
  }
});

test("in code mode, a patch that a script applies is judged, by a codex that is not on PATH", async (t) => {
  const host = (await Codex.start(t)).init();
  const config = `${host.home}/.codex/config.toml`;
  host.write({ [config]: host.read(config).replace(/^model = .*/, "") });
  fs.rmSync(`${host.base}/bin/codex`);
  await host.ask("Go", [call("exec", `await tools.apply_patch(${JSON.stringify(patch(...addNoisy("a.js", "a")))})`)]);

  assert.ok(!host.model.agentRequests[0].tools.includes("apply_patch"));
  assert.deepEqual([host.read("a.js"), host.model.judgeRequests.length], ["let a = 1;\n", 1]);
  assert.match(host.model.told, /removed `\/\/ Set the value`/);
});
