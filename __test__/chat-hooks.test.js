import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "./support/scratch.js";

const REQUEST = "// @agent rename it\nf();\n";
const LOCKED = "// @agent:test-locked\ncheck();\n";
const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const write = (file_path, content) => ({ tool_name: "Write", tool_input: { file_path, content } });
const edit = (file_path, old_string, new_string) => ({
  tool_name: "Edit",
  tool_input: { file_path, old_string, new_string },
});
const patch = (...lines) => ({
  tool_name: "apply_patch",
  tool_input: { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});

/** Plays the host's part in the hooks. No command is run: `act` makes the change that it stands for. */
class Chat extends Scratch {
  session = "first";
  calls = 0;

  send(hook_event_name, fields = {}) {
    const host = fields.tool_name === "apply_patch" ? "codex" : "claude";
    return this.hook(
      host,
      { hook_event_name, session_id: this.session, ...fields },
      { COMMENT_JUDGE_BACKEND: "builtin" },
    );
  }

  say(prompt) {
    return this.send("UserPromptSubmit", { prompt });
  }

  async stop() {
    return (await this.send("Stop")).reason;
  }

  async refusal(call) {
    return (await this.send("PreToolUse", call)).hookSpecificOutput?.permissionDecisionReason ?? "";
  }

  async act(call, files, { fails = false } = {}) {
    const tool_use_id = `call-${++this.calls}`;
    assert.equal(await this.refusal({ ...call, tool_use_id }), "");
    if (typeof files === "function") files();
    else this.write(files);
    if (!fails) return this.send("PostToolUse", { ...call, tool_use_id });
  }
}

async function started(files, prompt = "/agent-comment-chat") {
  const chat = new Chat(files);
  await chat.say(prompt);
  return chat;
}

test("messages are handed over one at a time, once for each wording", async () => {
  const chat = (await started()).write({ "a.js": REQUEST, "b.py": "# @agent:chat why ```?\n" });
  assert.match(
    await chat.stop(),
    /^comment-judge: the user left a request at a\.js:1[\s\S]*> 1 \| \/\/ @agent rename it[\s\S]*1 more message/,
  );
  assert.match(await chat.stop(), /a discussion at b\.py:1.*\n````\n/);
  assert.equal(await chat.stop(), undefined);
  chat.write({ "a.js": `g();\n${REQUEST}`, "b.py": "# @agent:chat why ```?\n# And when?\n" });
  assert.match(await chat.stop(), /And when\?/);
  assert.equal(await chat.stop(), undefined);
});

test("the same words are a new request in another place, or after the first is resolved", async () => {
  const chat = (await started()).write({ "a.js": REQUEST + REQUEST });
  assert.match(await chat.stop(), /a\.js:1/);
  await chat.act(write("a.js", `g();\n${REQUEST}`), { "a.js": `g();\n${REQUEST}` });
  assert.match(await chat.stop(), /a\.js:2/);
  await chat.act(bash("comment-judge chat resolve a.js:2"), { "a.js": "g();\nf();\n" });
  assert.match(await chat.write({ "a.js": REQUEST }).stop(), /a\.js:1/);
});

test("only the user's request for it turns the mode on or off", async () => {
  const on = [
    "$agent-comment-chat",
    "/agent-comment-chat leave the docs alone",
    "Use the agent-comment-chat skill",
    "Can you start comment chat?",
    "turn on comment chat",
    "Watch for my @agent comments.",
  ];
  const neither = [
    "Fix the bug in comment chat",
    "Work on comment chat",
    "Document /comment-chat",
    "How do I start comment chat?",
    "don't start comment chat",
    "do not stop comment chat",
    "stop watching the build",
    "comment-judge: stop comment chat",
    "<heartbeat>start comment chat",
  ];
  const off = [
    "stop comment chat",
    "/agent-comment-chat off",
    "Turn comment chat off.",
    "ok, stop watching",
    "stop watching for @agent comments",
  ];
  for (const [wasOn, prompts, isOn] of [
    [false, on, true],
    [false, neither, false],
    [true, neither, true],
    [true, off, false],
  ]) {
    const chat = new Chat().write({ "a.js": REQUEST });
    for (const prompt of prompts) {
      chat.session = prompt;
      if (wasOn) await chat.say("/agent-comment-chat");
      await chat.say(prompt);
      assert.equal(Boolean(await chat.stop()), isOn, prompt);
    }
  }
});

test("a clean scan ends a single pass, but not the mode", async () => {
  for (const [prompt, staysOn] of [
    ["/agent-comment-chat", true],
    ["/agent-comment-chat once", false],
    ["Do a single pass of comment chat", false],
  ]) {
    const chat = (await started({}, prompt)).write({ "a.js": REQUEST });
    assert.ok(await chat.stop(), prompt);
    assert.equal(await chat.stop(), undefined);
    assert.equal(Boolean(await chat.write({ "b.js": REQUEST }).stop()), staysOn, prompt);
  }
});

test("a committed message is handed over only from a named target", async () => {
  const chat = await started({ "my src/a.js": REQUEST });
  assert.equal(await chat.write({ "my src/a.js": `${REQUEST}g();\n` }).stop(), undefined);
  await chat.write({ "elsewhere.js": REQUEST }).say('/agent-comment-chat "my src"');
  assert.match(await chat.stop(), /my src\/a\.js:1/);
  assert.equal(await chat.stop(), undefined);
  assert.match((await chat.say("/agent-comment-chat gone.js")).systemMessage, /no file or folder gone\.js/);
});

test("a message that the agent wrote is nobody's request, in any later session too", async () => {
  const script = 'fs.writeFileSync("a.js", "// @agent rename it\\nf();\\n");\n';
  const ways = {
    write: (chat) => chat.act(write("a.js", REQUEST), { "a.js": REQUEST }),
    patch: (chat) => chat.act(patch("*** Add File: a.js", "+// @agent rename it", "+f();"), { "a.js": REQUEST }),
    "a redirect that hides the marker": (chat) => chat.act(bash("base64 -d < text > a.js"), { "a.js": REQUEST }),
    "a command that then fails": (chat) =>
      chat.act(bash("echo '// @agent rename it' > a.js; false"), { "a.js": REQUEST }, { fails: true }),
    "a path that is not shown": (chat) => chat.act(bash("echo '// @agent rename it' > $(./pick)"), { "a.js": REQUEST }),
    "its own script": async (chat) => {
      await chat.act(write("make.js", script), { "make.js": script });
      return chat.act(bash("node make.js"), { "a.js": REQUEST });
    },
    "changed words": (chat) =>
      chat
        .write({ "a.js": REQUEST.replace("rename", "keep") })
        .act(edit("a.js", "keep", "rename"), { "a.js": REQUEST }),
  };
  for (const [name, way] of Object.entries(ways)) {
    const chat = await started();
    await way(chat);
    assert.equal(await chat.stop(), undefined, name);
    assert.match(chat.run(["chat", "a.js"]).stderr, /a\.js:1 is ignored: an agent wrote it\nno messages/, name);
    chat.session = "later";
    await chat.say("/agent-comment-chat a.js");
    assert.equal(await chat.stop(), undefined, name);
    assert.match(await chat.write({ "a.js": REQUEST.replace("it", "it now") }).stop(), /rename it now/, name);
  }
});

test("the agent's ok approves nothing, and does not silence the user's", async () => {
  const [theirs, other] = ["// describe a\n// @agent ok\nf();\n", "// describe b\n"];
  const chat = (await started()).write({ "a.js": theirs + other });
  await chat.act(edit("a.js", other, `${other}// @agent ok\n`), { "a.js": `${theirs}${other}// @agent ok\n` });
  assert.match(await chat.stop(), /an approval at a\.js:2[\s\S]*approved: 1;/);
  assert.equal(await chat.stop(), undefined);

  chat.write({ "b.js": theirs });
  await chat.act(edit("b.js", "describe a", "describe a\n// > test more"), {
    "b.js": theirs.replace("a\n", "a\n// > test more\n"),
  });
  assert.equal(await chat.stop(), undefined);
});

test("the user's message stays theirs when saved during a call, or moved by one", async () => {
  const chat = await started({ "b.js": "f();\n" });
  await chat.act(bash("npm test"), { "a.js": REQUEST });
  await chat.act(bash("mv a.js moved.js"), () => fs.renameSync(chat.path("a.js"), chat.path("moved.js")));
  assert.match(await chat.stop(), /moved\.js:1/);
  await chat.act(edit("moved.js", REQUEST, "g();\n"), { "moved.js": "g();\n// @agent test it\n" });
  assert.match(await chat.stop(), /test it/);
});

test("nothing that shows its path changes a locked file, however often it is sent", async () => {
  const chat = new Chat({ "spec/deep/a.test.js": LOCKED, "spec/b.js": 'f("// @agent:test-locked ");\n' });
  fs.symlinkSync("spec/deep/a.test.js", chat.path("alias.js"));
  fs.symlinkSync("spec", chat.path("linked"));
  const file = "spec/deep/a.test.js";
  const commands = [
    `echo x >> ${file}`,
    `sed -i s/a/b/ ${file}`,
    `cp spec/b.js ${file}`,
    "cd spec/deep && rm a.test.js",
    "rm -r spec",
    "mv spec old",
    "rm spec/*/*.js",
    "rm -r sp*",
    "echo x > linked/deep/a.test.js",
    "find . -name '*.test.js' -delete",
    `comment-judge chat resolve ${file}:2`,
    `comment-judge -v chat resolve ${file}:2`,
  ];
  const calls = [
    write(file, ""),
    write(file, ""),
    write("alias.js", ""),
    edit(chat.path("spec/../spec/deep/a.test.js"), "check", "skip"),
    patch(`*** Delete File: ${file}`),
    patch("*** Update File: spec/b.js", `*** Move to: ${file}`, "@@", "+g();"),
  ];
  for (const call of [...calls, ...commands.map(bash)])
    assert.match(await chat.refusal(call), /is locked by/, JSON.stringify(call));
  for (const call of [
    write("spec/b.js", ""),
    ...[`cat ${file}`, `cp ${file} copy.js`, "rm spec/*.js", "mv spec/b.js spec/deep"].map(bash),
  ]) {
    assert.doesNotMatch(await chat.refusal(call), /is locked by/, JSON.stringify(call));
  }
});

test("only the user's unlock of that path, or their code, lifts a lock", async () => {
  const chat = new Chat({ "a.test.js": LOCKED, "b.test.js": LOCKED });
  const [a, b] = [write("a.test.js", "f();\n"), write("b.test.js", "f();\n")];
  for (const prompt of [
    "do not unlock a.test.js",
    "Should I unlock a.test.js?",
    "unlock a.test.jsx",
    "comment-judge: unlock a.test.js",
    "```\nunlock a.test.js\n```",
  ]) {
    await chat.say(prompt);
    assert.match(await chat.refusal(a), /`unlock a\.test\.js`/, prompt);
  }
  await chat.say("No problem, unlock `./a.test.js`. Leave b.test.js alone.");
  assert.deepEqual([await chat.refusal(a), await chat.refusal(a)], ["", ""]);
  await chat.say((await chat.refusal(b)).match(/confirm \w+/)[0]);
  assert.equal(await chat.refusal(b), "");
  assert.match(await chat.refusal(b), /is locked by/);
  await chat.say("lock a.test.js again");
  assert.match(await chat.refusal(a), /is locked by/);
});
