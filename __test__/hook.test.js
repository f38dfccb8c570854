import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { byWording, ScriptedModel } from "../e2e/support/model.js";
import { checkout, command, Scratch } from "./support/scratch.js";

const loop = (name = "use") => `for (const item of items) ${name}(item);\n`;
const noisy = (name) => `// Loop over the items\n${loop(name)}`;

function project(files) {
  const scratch = new Scratch(files);
  scratch.env.COMMENT_JUDGE_BACKEND = "builtin";
  scratch.tool = (hook_event_name, tool_name, tool_input, tool_use_id = "call") =>
    scratch.hook("claude", { hook_event_name, tool_name, tool_input, tool_use_id });
  /** Plays the host: asks, writes what it is told to, and reports. */
  scratch.writeAsAgent = async (file, content, written = (text) => text) => {
    const input = { file_path: scratch.path(file), content };
    const before = await scratch.tool("PreToolUse", "Write", input, file);
    if (before.hookSpecificOutput?.permissionDecision === "deny") return { before };
    scratch.write({ [file]: written((before.hookSpecificOutput?.updatedInput ?? input).content) });
    const after = await scratch.tool("PostToolUse", "Write", input, file);
    return { before, after, note: after.hookSpecificOutput?.additionalContext };
  };
  return scratch;
}

async function withModel(t, files) {
  const [scratch, model] = [project(files), await ScriptedModel.start(t)];
  Object.assign(scratch.env, {
    COMMENT_JUDGE_BACKEND: "openai",
    COMMENT_JUDGE_ENDPOINT: `${model.url}/v1`,
    COMMENT_JUDGE_CACHE: "false",
  });
  return [scratch, model];
}

test("an amended call carries no permission decision, by any of the hook's names", async () => {
  const scratch = project();
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    cwd: scratch.dir,
    tool_name: "Write",
    tool_input: { file_path: "a.js", content: noisy(), extra: 1 },
  });
  fs.symlinkSync(command, scratch.path("../comment-judge-claude"));
  for (const [program, ...args] of [
    [command, "hook", "claude"],
    [scratch.path("../comment-judge-claude")],
    [path.join(checkout, "bin/comment-judge-claude.js")],
  ]) {
    assert.deepEqual(JSON.parse((await scratch.start(program, args, { input })).stdout), {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        updatedInput: { file_path: "a.js", content: loop(), extra: 1 },
      },
    });
  }
});

test("empty, cut-off and unknown input exits 0 and blocks nothing", () => {
  const scratch = project();
  const write = (tool_input) => JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Write", tool_input });
  const inputs = [
    "",
    "[]",
    "null",
    '{"hook_event_name":"PreTo',
    '{"hook_event_name":"New"}',
    Buffer.from([0xff, 0xfe, 0]),
    write(7),
    write({ file_path: 1 }),
    write({ file_path: "/", content: noisy() }),
    write({ file_path: "a.js", content: `${noisy()}f("\ud83d");` }),
  ];
  for (const input of inputs) {
    for (const host of ["claude", "codex"]) {
      const { status, stdout } = scratch.run(["hook", host], { input });
      assert.deepEqual([status, stdout], [0, "{}\n"], String(input));
    }
  }
});

test("our own child processes, mode off and an edit that would fail are left alone", async () => {
  const scratch = project({ "a.js": "a();\n" });
  const event = {
    hook_event_name: "PreToolUse",
    tool_name: "Edit",
    tool_input: { file_path: "a.js", old_string: "a();\n", new_string: noisy() },
  };
  assert.ok((await scratch.hook("claude", event)).hookSpecificOutput.updatedInput);
  assert.deepEqual(await scratch.hook("claude", event, { COMMENT_JUDGE_ACTIVE: "1" }), {});
  assert.deepEqual(await scratch.hook("claude", event, { COMMENT_JUDGE_MODE: "off" }), {});
  assert.deepEqual(
    await scratch.hook("claude", { ...event, tool_input: { ...event.tool_input, old_string: "b();" } }),
    {},
  );
});

test("MultiEdit amends each of its edits", async () => {
  const edits = (text) => [
    { old_string: "a();\n", new_string: text("one") },
    { old_string: "b();\n", new_string: text("two") },
  ];
  const answer = await project({ "a.js": "a();\nb();\n" }).tool("PreToolUse", "MultiEdit", {
    file_path: "a.js",
    edits: edits(noisy),
  });
  assert.deepEqual(answer.hookSpecificOutput.updatedInput.edits, edits(loop));
});

test("an edit of nothing but noise is denied once", async () => {
  const scratch = project({ "a.js": loop() });
  const send = () => scratch.tool("PreToolUse", "Edit", { file_path: "a.js", old_string: loop(), new_string: noisy() });
  assert.match(
    (await send()).hookSpecificOutput.permissionDecisionReason,
    /adds nothing but comments[\s\S]*Remove it:\n- a\.js:1 `\/\/ Loop over the items`/,
  );
  assert.deepEqual(await send(), {});
});

test("the note says what is on disk when another hook or a formatter had the last word", async (t) => {
  const [scratch] = await withModel(t);
  const discarded = await scratch.writeAsAgent("a.js", noisy(), () => noisy());
  assert.match(discarded.note, /something else put them back/);
  const rewrapped = await scratch.writeAsAgent(
    "b.js",
    "// Changed this from five, since the server caps this at three.\nb();\n",
    (text) => text.replace("caps ", "caps\n// "),
  );
  assert.match(rewrapped.note, /a formatter then changed these lines/);
  const { systemMessage } = await scratch.hook("claude", { hook_event_name: "Stop" });
  assert.match(systemMessage, /^comment-judge: 1 comment rewritten in b\.js;/);
});

test("a file that changes during the verdict is read again", async (t) => {
  const [scratch, model] = await withModel(t, { "a.js": "a();\n" });
  model.judge = (prompt) => {
    scratch.write({ "a.js": "let s = `\na();\n`;\n" });
    return byWording(prompt);
  };
  assert.deepEqual(
    await scratch.tool("PreToolUse", "Edit", { file_path: "a.js", old_string: "a();\n", new_string: noisy() }),
    {},
  );
  assert.equal(model.judgeRequests.length, 1);
});

test("a changed old comment is shown with its earlier words and never removed", async (t) => {
  const [scratch, model] = await withModel(t, { "a.js": "/*\n * Set the limit to five\n */\nlet a = 5;\n" });
  const edit = { file_path: "a.js", old_string: "five", new_string: "three" };
  assert.deepEqual(await scratch.tool("PreToolUse", "Edit", edit), {});
  assert.equal(model.judgeRequests[0].prompt.comments[0].earlier, "Set the limit to five");
  scratch.write({ "a.js": scratch.read("a.js").replace("five", "three") });
  const { hookSpecificOutput } = await scratch.tool("PostToolUse", "Edit", edit);
  assert.match(hookSpecificOutput.additionalContext, /Restore its earlier wording, or reword it/);
});

test("the task is the latest typed prompt, cut to 2,000 characters, and a comment it dictates stays", async (t) => {
  const [scratch, model] = await withModel(t);
  for (const prompt of [
    "First",
    `Put "Loop over the items" above it. ${"é".repeat(3000)}`,
    "<task-notification>done</task-notification>",
  ]) {
    await scratch.hook("claude", { hook_event_name: "UserPromptSubmit", prompt });
  }
  await scratch.writeAsAgent("a.js", noisy());
  assert.deepEqual([model.judgeRequests[0].prompt.task.length, scratch.read("a.js")], [2000, noisy()]);
});

test("long rules are cut at a line break, with one warning, and the log holds only their size", async (t) => {
  const [scratch, model] = await withModel(t, { ".comment-judge.md": "Keep it short, always.\n".repeat(200) });
  scratch.env.COMMENT_JUDGE_LOG = scratch.path("../log");
  const warnings = [await scratch.writeAsAgent("a.js", noisy("a")), await scratch.writeAsAgent("b.js", noisy("b"))].map(
    ({ before }) => before.systemMessage,
  );
  assert.deepEqual(warnings, [
    "comment-judge: .comment-judge.md is over 4,000 characters; the judge reads only its first 173 lines",
    undefined,
  ]);
  assert.ok(model.judgeRequests[0].prompt.rules.endsWith("always."));
  assert.match(scratch.read("../log"), /"rules":\{"file":".comment-judge.md","bytes":3978\}/);
  assert.doesNotMatch(scratch.read("../log"), /Keep it short/);
});

test("fifty parallel hooks lose no note and no log line", async () => {
  const scratch = project();
  scratch.env.COMMENT_JUDGE_LOG = scratch.path("../log");
  const names = Array.from({ length: 50 }, (_, n) => `file${n}`);
  const results = await Promise.all(names.map((name) => scratch.writeAsAgent(`${name}.js`, noisy(name))));
  for (const [n, { note }] of results.entries()) assert.match(note, new RegExp(`- file${n}\\.js:1 removed`));
  const logged = scratch
    .read("../log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).comments[0].path);
  assert.deepEqual(logged.sort(), names.map((name) => `${name}.js`).sort());
});

test("state is private, survives damage, and goes a day after its last use", async () => {
  const scratch = project();
  await scratch.writeAsAgent("a.js", noisy("a"));
  const state = path.join(scratch.home, ".local/state/comment-judge");
  const sessions = path.join(state, "sessions");
  const session = path.join(
    sessions,
    fs.readdirSync(sessions).find((name) => name !== "swept"),
  );
  assert.equal(fs.statSync(state).mode & 0o777, 0o700);
  for (const part of fs.readdirSync(session)) fs.writeFileSync(path.join(session, part), '{"cut');
  assert.match((await scratch.writeAsAgent("b.js", noisy("b"))).note, /removed/);

  const longAgo = new Date(Date.now() - 25 * 3600_000);
  for (const file of [session, path.join(sessions, "swept")]) fs.utimesSync(file, longAgo, longAgo);
  await scratch.hook("claude", { session_id: "another", hook_event_name: "UserPromptSubmit", prompt: "Hello" });
  assert.equal(fs.existsSync(session), false);
});

test("with nowhere to keep state, nothing is ever denied", async () => {
  const scratch = project({ "a.js": loop(), file: "" });
  Object.assign(scratch.env, { HOME: scratch.path("file"), TMPDIR: scratch.path("file") });
  const answer = await scratch.tool("PreToolUse", "Edit", {
    file_path: "a.js",
    old_string: loop(),
    new_string: noisy(),
  });
  assert.equal(answer.hookSpecificOutput.permissionDecision, undefined);
  assert.match(answer.hookSpecificOutput.additionalContext, /Remove it:/);
});

test("a token in the user's prompt is not stored", async () => {
  const scratch = new Scratch();
  const prompt = "Deploy with ghp_Fake0123456789aaaaaaaaaaaaaaaaaaaaaa, please";
  await scratch.hook("claude", { hook_event_name: "UserPromptSubmit", prompt });
  const state = `${scratch.home}/.local/state/comment-judge`;
  const files = fs.readdirSync(state, { recursive: true }).filter((file) => file.endsWith(".json"));
  assert.match(files.map((file) => scratch.read(`${state}/${file}`)).join(), /Deploy with \[masked\], please/);
});

test("another host that runs Claude Code's hooks gets no change, model call, denial or state", async (t) => {
  const rule = { id: "r", name: "Ask", trigger: { tool: ["*"], condition: "always" }, instruction: "Ask the user." };
  const [scratch, model] = await withModel(t, { ".tamer/rules.json": JSON.stringify({ rules: [rule] }) });
  const write = { tool_name: "Write", tool_input: { file_path: "a.js", content: noisy() } };
  const shell = { tool_name: "Bash", tool_input: { command: "generate > b.js" } };
  const timestamp = "2026-01-01T00:00:00.000Z";
  for (const [host, fields, env] of [
    ["Copilot CLI", { timestamp }, { COPILOT_CLI: "1" }],
    [
      "Copilot CLI under Claude Code",
      { timestamp },
      { COPILOT_CLI: "1", CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "outer" },
    ],
    ["Cursor", { hook_event_name: "preToolUse", cursor_version: "3" }],
    ["Devin", {}, { DEVIN_PROJECT_DIR: scratch.dir }],
    ["Grok Build", { hook_event_name: undefined, hookEventName: "pre_tool_use" }],
    ["VS Code", { timestamp, transcript_path: `${scratch.tmp}/transcripts/session.jsonl` }],
  ]) {
    const send = async (hook_event_name, event) =>
      assert.deepEqual(await scratch.hook("claude", { hook_event_name, ...event, ...fields }, env), {}, host);
    await send("SessionStart");
    await send("UserPromptSubmit", { prompt: "Go" });
    await send("PreToolUse", write);
    await send("PreToolUse", shell);
    scratch.write({ "b.js": noisy(`use${host.length}`) });
    await send("PostToolUse", shell);
    await send("Stop");
    assert.equal(scratch.read("b.js"), noisy(`use${host.length}`), host);
  }
  assert.deepEqual([model.judgeRequests, fs.readdirSync(scratch.home), fs.readdirSync(scratch.tmp)], [[], [], []]);

  scratch.run(["init", "claude"]);
  const { stdout } = scratch.run(["doctor", "--backend", "builtin"], { env: { PATH: "/usr/bin:/bin" } });
  assert.match(stdout, /where they do nothing: Copilot CLI and Cursor need an `init` of their own/);
});

test("an older Claude Code in such a host's terminal is known by its transcript", async () => {
  const scratch = project();
  const event = {
    hook_event_name: "PreToolUse",
    transcript_path: `${scratch.home}/.claude/projects/project/session.jsonl`,
    tool_name: "Write",
    tool_input: { file_path: "a.js", content: noisy() },
  };
  const answer = await scratch.hook("claude", event, { COPILOT_CLI: "1" });
  assert.equal(answer.hookSpecificOutput.updatedInput.content, loop());
});
