import assert from "node:assert/strict";
import { test } from "node:test";
import { rule } from "./guard-support.js";
import { Scratch } from "./support/scratch.js";

const LOOP = "for (const item of items) use(item);\n";
const NARRATED = `// Loop over the items\n${LOOP}`;
const BUILTIN = { COMMENT_JUDGE_BACKEND: "builtin" };

/** Sends events in the shape that Cursor publishes, through the commands that `init` wrote. */
function cursorIn(scratch) {
  assert.equal(scratch.run(["init", "cursor"]).status, 0);
  const { version, hooks } = JSON.parse(scratch.read(".cursor/hooks.json"));
  assert.equal(version, 1);
  const common = { conversation_id: "one", cursor_version: "3.0", workspace_roots: [scratch.dir], cwd: "" };
  return async (name, fields, cwd = ".") => {
    const input = JSON.stringify({ ...common, hook_event_name: name, ...fields });
    return JSON.parse((await scratch.start("sh", ["-c", hooks[name][0].command], { input, cwd })).stdout);
  };
}

test("Cursor: a write is fixed afterwards, the agent is told, and the person can see it", async () => {
  const scratch = new Scratch();
  const send = cursorIn(scratch);
  assert.match((await send("sessionStart")).additional_context, /comment-judge removes/);
  assert.deepEqual(await send("beforeSubmitPrompt", { prompt: "Go" }), { continue: true });
  const call = {
    tool_name: "Write",
    tool_use_id: "1",
    tool_input: { file_path: scratch.path("a.js"), content: NARRATED },
  };
  assert.deepEqual(await send("preToolUse", call), {});
  scratch.write({ "a.js": NARRATED });
  assert.match((await send("postToolUse", call)).additional_context, /a\.js:1 removed/);
  assert.equal(scratch.read("a.js"), LOOP);
  const shown = await send("beforeSubmitPrompt", { prompt: "/comment-changes" });
  assert.deepEqual([shown.continue, /- \/\/ Loop over/.test(shown.user_message)], [false, true]);
});

test("Cursor: the guard and locks deny, chat goes on only after a finished turn, and one set-up answers", async () => {
  const scratch = new Scratch({ "a.test.js": "// @agent:test-locked\ncheck(1);\n", "b.js": LOOP });
  const send = cursorIn(scratch);
  const locked = await send("preToolUse", { tool_name: "Delete", tool_input: { file_path: "a.test.js" } });
  assert.deepEqual([locked.permission, /is locked/.test(locked.agent_message)], ["deny", true]);

  await send("beforeSubmitPrompt", { prompt: "start comment chat" });
  scratch.write({ "b.js": `// @agent make this faster\n${LOOP}` });
  assert.deepEqual(await send("stop", { status: "aborted" }), {});
  assert.match((await send("stop", { status: "completed" })).followup_message, /^comment-judge: .* at b\.js:1/);

  const rules = [rule("always", {}, ["bash", "mcp__db__drop"])];
  scratch.write({ [`${scratch.home}/.tamer/rules.json`]: JSON.stringify({ rules }) });
  const shell = { tool_name: "Shell", tool_input: { command: "touch x" } };
  assert.match((await send("preToolUse", shell)).user_message, /blocked `touch x`.*confirm/);
  assert.equal((await send("preToolUse", { tool_name: "MCP:drop", tool_input: "{}" })).permission, "deny");
  assert.deepEqual(await send("preToolUse", { tool_name: "Read", tool_input: { file_path: "b.js" } }), {});

  scratch.run(["init", "cursor", "--global"]);
  assert.deepEqual(await send("preToolUse", shell), {});
  assert.equal((await send("preToolUse", shell, `${scratch.home}/.cursor`)).permission, "deny");
});

test("Cursor: doctor says that it was never run there, and a file in .cursorignore is left alone", async () => {
  const scratch = new Scratch({ ".cursorignore": "private/\n" });
  const send = cursorIn(scratch);
  const { status, stdout } = scratch.run(["doctor"], { env: { PATH: "/usr/bin:/bin" } });
  assert.deepEqual([status, /warning: .*never been run in Cursor itself/.test(stdout)], [0, true], stdout);
  const call = { tool_name: "Write", tool_input: { file_path: "private/a.js", content: NARRATED } };
  await send("preToolUse", call);
  scratch.write({ "private/a.js": NARRATED });
  assert.deepEqual([await send("postToolUse", call), scratch.read("private/a.js")], [{}, NARRATED]);
});

test("the skills that hosts share stay until the last of them is removed", () => {
  const scratch = new Scratch();
  scratch.run(["init", "gemini", "copilot"]);
  scratch.run(["init", "gemini", "--remove"]);
  assert.ok(scratch.read(".agents/skills/comment-changes/SKILL.md"));
  scratch.run(["init", "copilot", "--remove"]);
  assert.equal(scratch.git("status", "--porcelain"), "");
});

test("Copilot CLI: a command that it has expanded is answered, and VS Code's events are left alone", async () => {
  const scratch = new Scratch();
  const prompt =
    'The user explicitly invoked the "/comment-changes" skill.\n<skill-context>\nText\n\nARGUMENTS: a.js\n</skill-context>';
  const event = { hook_event_name: "UserPromptSubmit", prompt };
  assert.match((await scratch.hook("copilot", event)).reason, /changed no comment in a\.js/);
  assert.deepEqual(await scratch.hook("copilot", { ...event, transcript_path: "chat.json" }), {});
});

async function callTool(scratch, tool_name, tool_input, written, end = "PostToolUse") {
  const call = { tool_name, tool_input, tool_use_id: JSON.stringify(tool_input) };
  assert.deepEqual(await scratch.hook("claude", { hook_event_name: "PreToolUse", ...call }, BUILTIN), {});
  scratch.write(written);
  return (await scratch.hook("claude", { hook_event_name: end, ...call }, BUILTIN)).hookSpecificOutput
    ?.additionalContext;
}

test("an MCP tool's comments are fixed on disk, but not those that it did not bring", async () => {
  const old = "// Loop over the keys\nfor (const key of keys) use(key);\n";
  const others = "// Loop over the rows\nfor (const row of rows) use(row);\n";
  const scratch = new Scratch({ "a.js": old });
  const input = { relative_path: "a.js", name_path: "use", body: NARRATED };
  const told = await callTool(scratch, "mcp__code__after_symbol", input, {
    "a.js": `${old}\n${NARRATED}\nrun();\n${others}`,
  });
  assert.match(told, /a\.js:4 removed/);
  assert.equal(scratch.read("a.js"), `${old}\n${LOOP}\nrun();\n${others}`);
});

test("a file that an MCP tool writes elsewhere is only reported, and one that it fails to write is not", async () => {
  const scratch = new Scratch({ "a.js": "run();\n" });
  const input = { repo: "shop", files: [{ path: "a.js", content: NARRATED }], message: "Add it" };
  assert.equal(await callTool(scratch, "mcp__forge__push_files", input, {}, "PostToolUseFailure"), undefined);
  assert.match(await callTool(scratch, "mcp__forge__push_files", input, {}), /a\.js:1.*Loop over the items/s);
  assert.equal(scratch.read("a.js"), "run();\n");
});

test("a comment in a CI script is reported to the agent, and no fix touches it", async () => {
  const scratch = new Scratch();
  const content = "steps:\n  - run: |\n      # Updated this as requested in the review\n      npm test\n";
  const told = await callTool(scratch, "Write", { file_path: "ci.yml", content }, { "ci.yml": content });
  assert.match(told, /ci\.yml:3/);
  assert.match(scratch.run(["check", "--fix", "--unsafe-fixes", "--format", "short"]).stdout, /ci\.yml:3/);
  assert.equal(scratch.read("ci.yml"), content);
});
