import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as api from "../index.js";
import { Scratch } from "./support/scratch.js";

const read = (commit) => JSON.parse(fs.readFileSync(new URL(`cases/released/${commit}.json`, import.meta.url), "utf8"));
const [first, latest] = ["c561838", "7285a79"].map(read);

function withStoredFiles({ stored }) {
  const scratch = new Scratch();
  for (const [file, text] of Object.entries(stored))
    scratch.write({ [file]: text.replaceAll("@PROJECT@", scratch.dir) });
  return scratch;
}

test("every released command, flag and export is still there", () => {
  const scratch = new Scratch();
  for (const [command, flags] of Object.entries(latest.flags)) {
    const { status, stdout } = scratch.run([...command.split(" ").filter(Boolean), "--help"]);
    assert.deepEqual([command, status, flags.filter((flag) => !stdout.includes(flag))], [command, 0, []]);
  }
  const exported = new Map(Object.entries(api));
  for (const name of latest.exports) assert.equal(typeof exported.get(name), "function", name);
});

test("every released JSON field is still printed", () => {
  const scratch = new Scratch().write({
    "a.py": "def f(n):\n    # Add one\n    n += 1\n    return n\n# @agent rename f\n",
  });
  for (const [command, fields] of Object.entries(latest.shapes)) {
    const report = JSON.parse(scratch.run(command.split(" ")).stdout);
    const isMissing = (field) => field.split(".").reduce((value, key) => value?.[key], report) === undefined;
    assert.deepEqual(fields.filter(isMissing), [], command);
  }
});

for (const release of [first, latest]) {
  test(`what ${release.commit} stored still opens`, () => {
    const scratch = withStoredFiles(release);
    for (const { what, command, file, has } of release.opens) {
      const { status, stdout, stderr } = scratch.run(command);
      assert.ok(status === 0 || status === 1, `${what}: ${stderr}`);
      assert.ok((file ? scratch.read(file) : stdout).includes(has), what);
    }
  });
}

test("a hook line that a teammate committed works after init", async () => {
  const scratch = withStoredFiles(first);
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
