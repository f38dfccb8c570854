import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { command } from "../__test__/support/scratch.js";
import { Claude, DUMMY_KEY } from "./support/hosts.js";
import { call, REASON } from "./support/model.js";
import { NEEDS_AUTHOR, sample } from "./support/samples.js";

const noisy = (name) => `// Set the value\nlet ${name} = 1;\n`;

async function claude(t, files) {
  const host = await Claude.start(t, files);
  const tools = {
    write: (file, content) => call("Write", { file_path: host.path(file), content }),
    read: (file) => call("Read", { file_path: host.path(file) }),
    edit: (file, old_string, new_string) => call("Edit", { file_path: host.path(file), old_string, new_string }),
  };
  return { host, ...tools };
}

test("keep, remove, rewrite and reject-then-repeat, with claude -p as the judge", async (t) => {
  const { host, write, read, edit } = await claude(t, {
    "old.js": "// Loop over nothing\r\nstart();\r\n",
    "CLAUDE.md": "Always answer in rhyme.\n",
  });
  const witness = { hooks: [{ type: "command", command: `echo ran >> ${host.base}/prompts` }] };
  host
    .write({ [`${host.home}/.claude/settings.json`]: JSON.stringify({ hooks: { UserPromptSubmit: [witness] } }) })
    .init("--global");
  const [a, b, story] = [sample("a"), sample("b"), `${NEEDS_AUTHOR}\ncharge();\n`];
  let between;
  const { stdout } = await host.ask("Add the totals", [
    write("a.js", a.sent),
    read("old.js"),
    edit("old.js", "start();\n", `start();\n${b.sent}`),
    write("pay.js", story),
    () => {
      between = host.read("pay.js");
      return write("pay.js", story);
    },
  ]);

  assert.equal(host.read("a.js"), a.written);
  assert.equal(host.read("old.js"), `// Loop over nothing\nstart();\n${b.written}`.replaceAll("\n", "\r\n"));
  assert.deepEqual([between, host.read("pay.js")], [undefined, story]);
  assert.match(host.model.told, /a\.js:4 removed `\/\/ Loop over the items`/);
  assert.ok(host.model.told.includes(`// ${REASON}`));
  assert.match(host.model.told, /was not written[\s\S]*:\n- pay\.js:1/);
  assert.match(stdout, /2 comments removed, 2 rewritten in .*still open: pay\.js:1/);
  assert.equal(host.model.judgeRequests.length, 3);
  const [request] = host.model.judgeRequests;
  t.diagnostic(`judge request for three comments: ${request.bytes} bytes`);
  assert.deepEqual(
    request.tools.filter((tool) => !tool.endsWith("Placeholder")),
    ["StructuredOutput"],
  );
  assert.equal(request.prompt.task, "Add the totals");
  assert.match(request.body.model, /haiku/);
  assert.doesNotMatch(JSON.stringify(request.body), /rhyme/);
  assert.equal(host.read(`${host.base}/prompts`), "ran\n");
});

test("a judge that fails or hangs leaves the edit as sent, with a warning", async (t) => {
  const { host, write } = await claude(t);
  host.init().env.COMMENT_JUDGE_TIMEOUT_MS = "8000";
  const answers = [() => ({ status: 400, text: `bad key ${DUMMY_KEY}` }), () => new Promise(() => {})];
  host.model.judge = ({ comments }) => answers[Number(comments[0].path === "b.js")]();
  const { stdout } = await host.ask("Go", [write("a.js", noisy("a")), write("b.js", noisy("b"))]);

  assert.deepEqual([host.read("a.js"), host.read("b.js")], [noisy("a"), noisy("b")]);
  assert.match(stdout, /written unjudged.*: claude failed: .*bad key \[masked\]/);
  assert.match(stdout, /written unjudged.*: the judge timed out/);
  assert.ok(host.model.judgeRequests.at(-1).closed);
});

test("with only the two tool hooks, the task comes from the transcript, and a login by apiKeyHelper reaches the judge", async (t) => {
  const { host, write } = await claude(t);
  const hook = [{ matcher: "Write|Edit", hooks: [{ type: "command", command: `${command} hook claude` }] }];
  delete host.env.ANTHROPIC_API_KEY;
  host.write({
    [`${host.home}/.claude/settings.json`]: JSON.stringify({
      apiKeyHelper: "echo key-from-the-helper",
      hooks: { PreToolUse: hook, PostToolUse: hook },
    }),
  });
  await host.ask("Add a value", [call("Bash", { command: "sleep 1" }), write("a.js", noisy("a"))]);

  assert.equal(host.read("a.js"), "let a = 1;\n");
  const [{ prompt, headers }] = host.model.judgeRequests;
  assert.deepEqual([prompt.task, headers["x-api-key"]], ["Add a value", "key-from-the-helper"]);
});

test("a notebook's code cell is judged, and its magics stay", async (t) => {
  const cell = { cell_type: "code", id: "one", metadata: {}, outputs: [], execution_count: null, source: ["x = 0"] };
  const notebook = { cells: [cell], metadata: { language_info: { name: "python" } }, nbformat: 4, nbformat_minor: 5 };
  const { host, read } = await claude(t, { "a.ipynb": JSON.stringify(notebook) });
  const kept = "#| echo: false\n%time run()  # Set the clock\n!ls  # Set the list\n";
  await host.init().ask("Go", [
    read("a.ipynb"),
    call("NotebookEdit", {
      notebook_path: host.path("a.ipynb"),
      cell_id: "one",
      new_source: `${kept}# Set the value\nx = 1`,
    }),
  ]);

  assert.equal([JSON.parse(host.read("a.ipynb")).cells[0].source].flat().join(""), `${kept}x = 1`);
  assert.match(host.model.told, /a\.ipynb:4 removed `# Set the value`/);
});

test("an edit that the user's permissions forbid, or would ask about, is not written", async (t) => {
  const { host, write } = await claude(t, {
    ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Edit(private/**)"] } }),
  });
  host.init().env.COMMENT_JUDGE_BACKEND = "builtin";
  const content = "// Loop over the items\nfor (const item of items) use(item);\n";
  await host.ask("Go", [write("private/a.js", content), write("b.js", content)]);
  await host.ask("Go", [write("c.js", content)], ["--permission-mode", "default"]);

  assert.deepEqual(
    ["private/a.js", "b.js", "c.js"].map((file) => host.read(file)),
    [undefined, "for (const item of items) use(item);\n", undefined],
  );
});

test("doctor runs the hooks and the real judge", async (t) => {
  const { host } = await claude(t);
  const { status, stdout } = await host.init().start(command, ["doctor"]);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /ok: PreToolUse answered[\s\S]*ok: claude haiku judged a sample comment in \d+ ms: remove/);
});

test("a claude that is not on PATH judges, without thinking, also in another host's terminal", async (t) => {
  const { host, write } = await claude(t);
  Object.assign(host.init().env, { CLAUDE_CODE_EFFORT_LEVEL: "max", COPILOT_CLI: "1", DEVIN_PROJECT_DIR: host.dir });
  fs.rmSync(`${host.base}/bin/claude`);
  await host.ask("Go", [write("a.js", noisy("a"))]);

  assert.equal(host.read("a.js"), "let a = 1;\n");
  const [{ body }] = host.model.judgeRequests;
  assert.deepEqual([body.thinking, body.output_config.effort], [undefined, "low"]);
});
