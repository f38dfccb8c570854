import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "./support/scratch.js";

const CODE = "for (const item of items) use(item);\ncount += 1;\n";
const SENT = "// Loop over the items\nfor (const item of items) use(item);\n// Increment the count\ncount += 1;\n";

class Project extends Scratch {
  /** An agent writes `SENT` to `file`. Gives the person's line. */
  async edit(file, fields = {}) {
    const call = { tool_name: "Write", tool_use_id: file, tool_input: { file_path: this.path(file), content: SENT } };
    const send = (hook_event_name) =>
      this.hook("claude", { hook_event_name, ...call, ...fields }, { COMMENT_JUDGE_BACKEND: "builtin" });
    this.write({ [file]: (await send("PreToolUse")).hookSpecificOutput.updatedInput.content });
    return (await send("PostToolUse")).systemMessage;
  }

  say(prompt, host = "claude") {
    return this.hook(host, { hook_event_name: "UserPromptSubmit", prompt });
  }

  last(...args) {
    return JSON.parse(this.run(["last", "--json", ...args]).stdout);
  }
}

test("last shows a change in its code, and says when it was put back", async () => {
  const project = new Project();
  await project.edit("a.js");
  const [{ id }] = project.last();
  const shown = () => project.run(["last", "-n", "1"]).stdout;
  assert.match(shown(), /\[restatement\]\n {2}for \(const item.*\n- \/\/ Increment the count\n {2}count \+= 1;\n/);
  assert.match(shown(), /by claude, session session\n[\s\S]*older changes/);
  project.run(["undo", id]);
  assert.match(shown(), /session \(put back\)\n/);
});

test("last filters by file, folder and session", async () => {
  const project = new Project();
  await project.edit("src/a.js", { session_id: "first-1111" });
  await project.edit("src-old/b.js", { session_id: "second-2222" });
  project.write({ "c.js": SENT }).run(["check", "--fix"]);
  fs.rmSync(project.path("src/a.js"));
  const files = (...args) => [...new Set(project.last(...args).map(({ path }) => path))];
  assert.deepEqual(files(), ["c.js", "src-old/b.js", "src/a.js"]);
  assert.deepEqual(files("src"), ["src/a.js"]);
  assert.deepEqual(files("./c.js", "src/a.js"), ["c.js", "src/a.js"]);
  assert.deepEqual(files("--session", "1111"), ["src/a.js"]);
  assert.deepEqual(files("--session"), ["src-old/b.js"]);
  assert.match(project.run(["last", "c.js", "--session"]).stdout, /No change matches/);
});

test("undo takes several ids, a whole edit, or the latest edit", async () => {
  const project = new Project();
  const files = ["a.js", "b.js", "c.js"];
  for (const file of files) await project.edit(file);
  const ids = (file) => project.last(file).map(({ id }) => id);
  const after = (...args) => [project.run(["undo", ...args]).status, ...files.map((file) => project.read(file))];
  assert.deepEqual(after(...ids("a.js"), "00000000"), [2, CODE, CODE, CODE]);
  assert.deepEqual(after(), [2, CODE, CODE, CODE]);
  assert.deepEqual(after("--edit"), [0, CODE, CODE, SENT]);
  assert.deepEqual(after("--edit", ids("b.js")[1]), [0, CODE, SENT, SENT]);
  project.write({ "c.js": "other();\n" });
  assert.deepEqual(after(...ids("c.js"), ...ids("a.js")), [2, SENT, SENT, "other();\n"]);
});

test("the person gets one line for a turn, with a subagent's changes in it", async () => {
  const project = new Project();
  assert.equal(await project.edit("src/a.js", { agent_id: "part" }), undefined);
  const stop = (fields) => project.hook("claude", { hook_event_name: "Stop", ...fields });
  assert.deepEqual(await stop({ agent_id: "part" }), {});
  await project.edit("b.js");
  const line = "4 comments removed in src/a.js, b.js; see /comment-changes or `comment-judge last`";
  assert.deepEqual(await stop(), { systemMessage: `comment-judge: ${line}` });
  assert.deepEqual(await stop(), {});
});

test("the command is answered however a host spells it, and a mention of it is not", async () => {
  const project = new Project();
  await project.edit("my file.js");
  await project.edit("other.js", { session_id: "another" });
  for (const prompt of [
    "/comment-changes",
    "$comment-changes ",
    '/comment-judge:comment-changes @"my file.js"',
    "[$comment-changes](/skills/comment-changes/SKILL.md) .",
  ]) {
    const { decision, reason } = await project.say(prompt);
    assert.equal(decision, "block");
    assert.match(reason, /made 2 changes.*this session[\s\S]*my file\.js:1[\s\S]*- \/\/ Loop over/, prompt);
    assert.doesNotMatch(reason, /other\.js/);
  }
  assert.match((await project.say("$comment-changes --all", "codex")).reason, /other\.js[\s\S]*\$comment-changes undo/);
  for (const prompt of ["What does /comment-changes undo do?", "/comment-changes-x", "comment-changes undo --edit"])
    assert.deepEqual(await project.say(prompt), {});
});

test("the command undoes and keeps, and the agent hears of it with the next prompt", async () => {
  const project = new Project();
  for (const file of ["a.js", "b.js"]) await project.edit(file);
  await project.edit("c.js", { session_id: "another" });
  assert.match((await project.say("/comment-changes undo")).reason, /^error: undo needs an id/);
  assert.match((await project.say("/comment-changes keep nope")).reason, /^error: .*no change with the id "nope"/);
  await project.say("/comment-changes undo --edit");
  const ids = project.last("a.js").map(({ id }) => id);
  await project.say(`/comment-changes keep ${ids.join(", ")}`);
  assert.deepEqual(
    ["a.js", "b.js", "c.js"].map((file) => project.read(file)),
    [SENT, SENT, CODE],
  );
  assert.match(project.read(".comment-judge.keep"), /a\.js.*Loop over the items/);
  assert.match((await project.say("Go on")).hookSpecificOutput.additionalContext, /Leave them[\s\S]*b\.js[\s\S]*a\.js/);
});

test("a long list stays within what the hosts show, and says what it leaves out", async () => {
  const project = new Project();
  const loops = Array.from({ length: 40 }, (_, n) => SENT.replace("use(", `use("${"x".repeat(400)}", ${n}, `));
  project.write({ "a.js": loops.join("\n") }).run(["check", "--fix"]);
  const { reason } = await project.say("/comment-changes --all");
  const [shown, all] = [reason.match(/^[0-9a-f]{8} /gm).length, project.last("-n", "999").length];
  assert.ok(reason.length < 7000 && shown > 1);
  assert.match(reason, new RegExp(`leaves out ${all - shown}\n`));
});
