import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as api from "../index.js";
import { Scratch } from "./support/scratch.js";

const release = JSON.parse(fs.readFileSync(new URL("cases/release-0.1.0.json", import.meta.url), "utf8"));

function withStoredFiles() {
  const scratch = new Scratch();
  for (const [file, text] of Object.entries(release.stored))
    scratch.write({ [file]: text.replaceAll("@PROJECT@", scratch.dir) });
  return scratch;
}

test("every released command, flag and export is still there", () => {
  const scratch = new Scratch();
  for (const [command, flags] of Object.entries(release.flags)) {
    const { status, stdout } = scratch.run([...command.split(" ").filter(Boolean), "--help"]);
    assert.deepEqual([command, status, flags.filter((flag) => !stdout.includes(flag))], [command, 0, []]);
  }
  const exported = new Map(Object.entries(api));
  for (const name of release.exports) assert.equal(typeof exported.get(name), "function", name);
});

test("every released JSON field is still printed", () => {
  const scratch = new Scratch().write({
    "a.py": "def f(n):\n    # Add one\n    n += 1\n    return n\n# @agent rename f\n",
  });
  for (const [command, fields] of Object.entries(release.shapes)) {
    const report = JSON.parse(scratch.run(command.split(" ")).stdout);
    const isMissing = (field) => field.split(".").reduce((value, key) => value?.[key], report) === undefined;
    assert.deepEqual(fields.filter(isMissing), [], command);
  }
});

test("a released journal still undoes", () => {
  const scratch = withStoredFiles();
  const [{ id }] = JSON.parse(scratch.run(["last", "--json"]).stdout);
  assert.equal(scratch.run(["undo", id]).status, 0);
  assert.ok(scratch.read("a.py").includes("    # Add one\n    n += 1"));
});

test("a released log, settings file, and the guard's rules and hits still open", () => {
  const scratch = withStoredFiles().write({ "legacy/b.py": "# Import os\nimport os\n" });
  assert.match(scratch.run(["stats", "log.jsonl"]).stdout, /only says what the code/);
  assert.match(scratch.run(["guard", "rules"]).stdout, /Use pnpm/);
  assert.match(scratch.run(["guard", "hits"]).stdout, /git reset --hard/);
  assert.match(scratch.run(["check"]).stdout, /Skipped .*legacy\/b\.py/);
});

test("a hook line that a teammate committed works after init", async () => {
  const scratch = withStoredFiles();
  const { command } = JSON.parse(scratch.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
  scratch.run(["init", "claude"]);
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    cwd: scratch.dir,
    tool_name: "Write",
    tool_input: { file_path: "c.py", content: "# Import sys\nimport sys\n" },
  });
  const { stdout } = await scratch.start("sh", ["-c", command], { input, env: { COMMENT_JUDGE_BACKEND: "builtin" } });
  assert.equal(JSON.parse(stdout).hookSpecificOutput.updatedInput.content, "import sys\n");
});
