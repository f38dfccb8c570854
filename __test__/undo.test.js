import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { AgentScratch, notebook } from "./support/agent.js";
import { command, Scratch } from "./support/scratch.js";

const SUM = `def total(items):
    result = 0
    # Loop over the items
    for item in items:
        result += item  # add the item to the result
    # Return the result
    return result
`;

/** The ids come in the file's order, not the journal's. */
function fixed(text, file = "a.py") {
  const scratch = new Scratch().write({ [file]: text });
  scratch.run(["check", "--fix", "--unsafe-fixes"]);
  assert.notEqual(scratch.read(file), text);
  return {
    scratch,
    ids: JSON.parse(scratch.run(["last", "--json"]).stdout)
      .map(({ id }) => id)
      .reverse(),
  };
}

function undo(scratch, ids) {
  for (const id of ids) {
    const { status, stderr } = scratch.run(["undo", id]);
    assert.equal(status, 0, stderr);
  }
}

test("last lists this project's changes with their reasons, newest first", () => {
  const { scratch, ids } = fixed(SUM);
  const { stdout } = scratch.run(["last"]);
  assert.match(stdout, new RegExp(`^${ids.at(-1)} +a.py:\\d+ .*by check\n {2}removed: it only says what the code`));
  assert.match(stdout, /- # Loop over the items/);
  assert.match(scratch.run(["last"], { cwd: scratch.tmp }).stdout, /No comment has been changed in this project/);
  assert.equal(JSON.parse(scratch.run(["last", "--all", "--json", "-n", "1"], { cwd: scratch.tmp }).stdout).length, 1);
});

test("undoing every change, in either order and twice, gives back every byte", () => {
  for (const [text, file] of [
    [SUM],
    [SUM.replaceAll("\n", "\r\n")],
    ["\ufeff# Increment the count\ncount += 1\n"],
    ["x = 1\n\n# ==== Helpers ====\n\n\ny = 2\n# print(y)"],
    ['def get_name(self):\n    """Get the name."""\n    return self.name\n'],
    ["function f() {\n  run();\n  // console.log(a);\n}\n", "a.js"],
    [`${SUM}\n\n\n${SUM}`],
  ]) {
    for (const order of [(ids) => ids, (ids) => ids.toReversed()]) {
      const { scratch, ids } = fixed(text, file);
      undo(
        scratch,
        order(ids).flatMap((id) => [id, id]),
      );
      assert.equal(scratch.read(file ?? "a.py"), text);
    }
  }
});

test("a comment goes back beside its code after that moved and was indented", () => {
  const { scratch, ids } = fixed(SUM);
  const moved = (text) => `import os\n\n\nclass Cart:\n${text.replace(/^(?=.)/gm, "    ")}`;
  scratch.write({ "a.py": moved(scratch.read("a.py")) });
  undo(scratch, ids);
  assert.equal(scratch.read("a.py"), moved(SUM));
});

test("undo refuses when the place is gone, doubled or inside a string, and shows the comment", () => {
  for (const [text, cause] of [
    ["other()\n", /changed or gone/],
    [`${"pad()\n".repeat(20)}count += 1\nstep()\ncount += 1\n`, /several places/],
    ['text = """\ncount += 1\n"""\n', /would change the code/],
  ]) {
    const { scratch, ids } = fixed("# Increment the count\ncount += 1\n");
    const { status, stderr } = scratch.write({ "a.py": text }).run(["undo", ids[0]]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
    assert.match(stderr, /# Increment the count/);
    assert.equal(scratch.read("a.py"), text);
  }
});

test("an unknown id and a deleted file are clear errors", () => {
  const { scratch, ids } = fixed(SUM);
  assert.match(scratch.run(["undo", "nope"]).stderr, /no change with the id "nope".*\nhelp: `comment-judge last/);
  fs.rmSync(scratch.path("a.py"));
  assert.match(scratch.run(["undo", ids[0]]).stderr, /the file has gone/);
  assert.equal(scratch.read("a.py"), undefined);
});

const journalOf = (scratch) => `${scratch.home}/.local/state/comment-judge/journal.jsonl`;
const listed = (scratch) => JSON.parse(scratch.run(["last", "--json", "-n", "99999"]).stdout);

test("no file is fixed unless the journal has taken the change first", () => {
  for (const args of [["check"], ["audit", "a.py"]]) {
    const scratch = new Scratch().write({ "a.py": SUM });
    fs.mkdirSync(journalOf(scratch), { recursive: true });
    const { status, stderr } = scratch.run([...args, "--fix"]);
    assert.match(stderr, /nothing was fixed, since it could not be undone/);
    assert.deepEqual([status, scratch.read("a.py")], [2, SUM]);
  }
});

test("a file that could not be written is not listed as changed", () => {
  const scratch = new Scratch().write({ "a.py": SUM, "b.py": SUM });
  fs.chmodSync(scratch.path("a.py"), 0o444);
  assert.equal(scratch.run(["check", "--fix"]).status, 2);
  assert.deepEqual([...new Set(listed(scratch).map(({ path }) => path))], ["b.py"]);
});

test("a large journal loses no entry of the last 30 days", () => {
  const { scratch, ids } = fixed(SUM);
  const fillAndFix = (file) => {
    fs.appendFileSync(journalOf(scratch), `${"x".repeat(9 << 20)}\n`);
    scratch.write({ [file]: SUM }).run(["check", "--fix", "--unsafe-fixes"]);
    return listed(scratch).length;
  };
  assert.deepEqual([fillAndFix("b.py"), fillAndFix("c.py")], [2 * ids.length, 3 * ids.length]);
  undo(scratch, ids);
  assert.equal(scratch.read("a.py"), SUM);
});

test("a change to a notebook's cell is undone, and no other byte moves", async () => {
  const [other, sent] = ["# Return the result\nprint('é')", `%time x = 1\n${SUM}!ls`];
  const scratch = new AgentScratch({ "a.ipynb": notebook(other, "pass") });
  const call = { notebook_path: "a.ipynb", cell_id: "id1", new_source: sent };
  const { input } = await scratch.ask("NotebookEdit", call);
  assert.doesNotMatch(input.new_source, /Loop over/);
  scratch.write({ "a.ipynb": notebook(other, input.new_source) });
  await scratch.tell("NotebookEdit", input);
  const ids = listed(scratch).map(({ id }) => id);
  undo(scratch, [...ids, ...ids]);
  assert.equal(scratch.read("a.ipynb"), notebook(other, sent));
});

test("a hard-linked file that has no room to grow stays whole", async () => {
  const padding = (length) => `s = "${"x".repeat(length - 7)}"\n`;
  const { scratch, ids } = fixed(SUM);
  const text = padding(1020 - scratch.read("a.py").length) + scratch.read("a.py");
  scratch.write({ "a.py": text });
  fs.linkSync(scratch.path("a.py"), scratch.path("../twin.py"));
  const withLittleRoom = ["-c", 'trap "" XFSZ; ulimit -f 1; exec "$0" undo "$1"', command, ids[0]];
  const { status, stderr } = await scratch.start("bash", withLittleRoom);
  assert.match(stderr, /cannot write/);
  assert.deepEqual([status, scratch.read("a.py")], [2, text]);
  undo(scratch, ids);
  assert.ok(scratch.read("../twin.py").endsWith(SUM));
});
