import assert from "node:assert/strict";
import { test } from "node:test";
import { LABELLED, narrated, STEPS, withoutComments } from "./support/findings.js";
import { Scratch } from "./support/scratch.js";
import { assertSnapshot } from "./support/snapshot.js";
import { atTerminal } from "./support/terminal.js";

const CHECK = ["check", "--interactive"];
const FILES = { "a.js": narrated("add"), "b.js": narrated("bill"), "c.js": narrated("cut") };
const commented = (project) => Object.keys(FILES).filter((file) => project.read(file).includes("//"));

/** An editor that saves `words`, in a folder whose name needs quotes. */
function editorSaving(project, words) {
  project.write({ "../my tools/edit": 'cp "$1" "$HOME/shown"; cp "$HOME/words" "$1"\n', "../home/words": words });
  return { EDITOR: `sh '${project.path("../my tools/edit")}'` };
}

test("each key does its part, a set is one choice, and one undo takes it all back", async () => {
  const files = { ...FILES, "d.js": STEPS, "e.js": LABELLED };
  const project = new Scratch().write(files);
  const editor = editorSaving(project, "\uFEFFA plain write can leave half a file.\r\n");
  const { status, screen } = await atTerminal(project, CHECK, "?ynkye", editor);
  assertSnapshot("interactive", project, screen);
  assert.equal(status, 1, "the skipped finding is still an error");
  assert.deepEqual(commented(project), ["b.js", "c.js"]);
  assert.match(project.read(".comment-judge.keep"), /c\.js.*Loop over the items/);
  assert.equal(project.read("d.js"), withoutComments(STEPS));
  assert.match(project.read("../home/shown"), /^Review round 2, finding 4\n$/);
  assert.equal(project.read("e.js"), LABELLED.replace(/\/\/.*/, "// A plain write can leave half a file."));
  assert.equal(project.run(["undo", "--edit"]).status, 0);
  for (const [file, text] of Object.entries(files)) assert.equal(project.read(file), text);
});

for (const [name, keys, left] of [
  ["all of a rule", "na", ["a.js"]],
  ["skipping a rule", "yd", ["b.js", "c.js"]],
  ["quitting", "yq", ["b.js", "c.js"]],
  ["an interrupt", "y\x03", ["b.js", "c.js"]],
]) {
  for (const verb of ["check", "audit"]) {
    test(`${verb}: ${name} asks no more, and writes what was chosen`, async () => {
      const project = new Scratch().write(FILES);
      assert.equal((await atTerminal(project, [verb, "-i"], keys)).questions, 2);
      assert.deepEqual(commented(project), left);
    });
  }
}

test("the log has every verdict, and as applied those that were chosen", async () => {
  const project = new Scratch().write(FILES);
  await atTerminal(project, [...CHECK, "--log", "../log.jsonl"], "nyk");
  const applied = JSON.parse(project.read("../log.jsonl")).comments.map((comment) => comment.applied);
  assert.deepEqual(applied, [false, true, false]);
});

test("a signal that comes while the editor is open loses no choice", async () => {
  const project = new Scratch().write(FILES);
  await atTerminal(project, CHECK, "ye", { EDITOR: "sh -c 'kill -TERM $PPID; exit 1'" });
  assert.deepEqual(commented(project), ["b.js", "c.js"]);
});

test("edited words stay a comment, and none remove it", async () => {
  const block = narrated("add").replace(/\/\/ (.*)/, "/* $1 */");
  const project = new Scratch().write({ "a.js": block });
  await atTerminal(project, CHECK, "eq", editorSaving(project, "done */ launch(); /* more"));
  assert.doesNotMatch(project.read("a.js"), /\*\/ launch/);
  project.write({ "a.js": block });
  await atTerminal(project, CHECK, "e", editorSaving(project, "\n"));
  assert.equal(project.read("a.js"), withoutComments(narrated("add")));
});

test("a comment with no proposed fix can be removed with one key", async () => {
  const project = new Scratch().write({ "a.js": LABELLED });
  assert.equal((await atTerminal(project, CHECK, "yr")).status, 0);
  assert.equal(project.read("a.js"), withoutComments(LABELLED));
});

test("a stale comment can be edited", async () => {
  const project = new Scratch({ "a.js": "// Retry 3 times\nconst MAX_RETRIES = 3;\n" });
  project.write({ "a.js": project.read("a.js").replace("= 3", "= 5") });
  await atTerminal(project, CHECK, "e", editorSaving(project, "Retry 5 times"));
  assert.equal(project.read("a.js"), "// Retry 5 times\nconst MAX_RETRIES = 5;\n");
});

test("a file that is saved meanwhile is left as it was saved", async () => {
  const project = new Scratch().write(FILES);
  const { status, screen } = await atTerminal(project, CHECK, "yeq", { EDITOR: "sh -c 'echo more >> a.js'" });
  assert.equal(project.read("a.js"), `${FILES["a.js"]}more\n`);
  assert.deepEqual([status, /error: .*a\.js/.test(screen)], [2, true], screen);
});

test("without a terminal it says so", () => {
  const { status, stderr } = new Scratch().write(FILES).run(CHECK);
  assert.deepEqual([status, /needs a terminal/.test(stderr)], [2, true]);
});
