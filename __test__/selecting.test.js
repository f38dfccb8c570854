import assert from "node:assert/strict";
import { test } from "node:test";
import { LABELLED, narrated, STEPS, withoutComments } from "./support/findings.js";
import { command, Scratch } from "./support/scratch.js";
import { shop, WORK } from "./support/shop.js";

const FILES = { "a.js": narrated("add"), "b.js": STEPS, "c.js": LABELLED };
const rulesIn = ({ stdout }) => [...stdout.matchAll(/\[([a-z-]+)\]$/gm)].map(([, rule]) => rule).sort();

for (const verb of ["check", "audit"]) {
  test(`${verb} --select reports, fixes and fails for those rules alone`, () => {
    const project = new Scratch().write(FILES);
    const run = (...args) => project.run([verb, ...args]);
    assert.deepEqual(rulesIn(run("--select", "reference,banner", "--format", "short")), [
      "banner",
      "banner",
      "reference",
    ]);
    assert.equal(run("--select", "reference").status, 0);
    assert.doesNotMatch(run("--select", "banner", "--diff").stdout, /a\.js/);
    assert.equal(run("--select", "banner", "--fix").status, 0);
    assert.deepEqual([project.read("a.js"), project.read("b.js")], [FILES["a.js"], withoutComments(STEPS)]);
    assert.match(run("--select", "baner").stderr, /similar value exists: 'banner'/);
  });

  test(`${verb} --quiet shows only errors`, () => {
    const project = new Scratch().write(FILES);
    assert.deepEqual(rulesIn(project.run([verb, "-q", "--format", "short"])), ["banner", "banner", "restatement"]);
    assert.match(project.run([verb, "-q", "--format", "json"]).stderr, /does not apply to JSON/);
  });

  for (const format of ["rdjson", "sarif"]) {
    test(`the fixes in ${verb}'s ${format} give the files of --fix --unsafe-fixes`, async (t) => {
      const odd = {
        "crlf.js": narrated("add").replaceAll("\n", "\r\n"),
        "last.js": "const total = count(); // Count the total",
        "pair.js": "function f() {\n  // Save the file\n\n  // console.log(path);\n  saveFile(path);\n}\n",
      };
      const project = (await shop(t, "model")).write({ ...WORK, ...FILES, ...odd });
      const report = JSON.parse((await project.start(command, [verb, "--format", format])).stdout);
      const expected = {};
      for (const { path, first, last, text } of suggestionsIn(report).sort((a, b) => b.first - a.first)) {
        const lines = (expected[path] ?? project.read(path)).split(/(?<=\n)/);
        const ending = format === "rdjson" && text ? lines[last - 1].match(/\r?\n$|$/)[0] : "";
        expected[path] = lines.toSpliced(first - 1, last - first + 1, text + ending).join("");
      }
      project.git("add", "-A");
      await project.start(command, [verb, "--fix", "--unsafe-fixes"]);
      const fixed = project.git("diff", "--name-only").split("\n");
      assert.ok(fixed.length >= 3);
      assert.deepEqual(Object.fromEntries(fixed.map((path) => [path, project.read(path)])), expected);
    });
  }
}

function suggestionsIn({ diagnostics, runs }) {
  const ofRdjson = ({ location: { path }, suggestions }) =>
    suggestions.map(({ range, text }) => ({ path, first: range.start.line, last: range.end.line, text }));
  const ofSarif = ({ artifactLocation, replacements: [{ deletedRegion: region, insertedContent }] }) => ({
    path: artifactLocation.uri,
    first: region.startLine,
    last: region.endLine - (region.endColumn ?? 0),
    text: insertedContent.text,
  });
  if (diagnostics) return diagnostics.flatMap(ofRdjson);
  return runs[0].results.flatMap(({ fixes = [] }) => fixes.flatMap((fix) => fix.artifactChanges.map(ofSarif)));
}

test("no model is asked where no selected rule needs one", async (t) => {
  const project = (await shop(t, "model")).write(WORK);
  const { stdout } = await project.start(command, ["audit", "--all", "--select", "number,path", "--format", "json"]);
  assert.deepEqual([JSON.parse(stdout).judge, project.model.judgeRequests], ["builtin", []]);
});

test("a long report ends with its counts by rule", () => {
  const project = new Scratch().write(FILES);
  assert.doesNotMatch(project.run(["check"]).stdout, /^rule +findings/m);
  for (let n = 0; n < 8; n++) project.write({ [`f${n}.js`]: narrated(`f${n}`) });
  assert.match(project.run(["check"]).stdout, /^restatement +9 +9 +9\nbanner +2 +2 +2\nreference +1 +0 +0\n/m);
});

test("users' text stays text in Markdown", () => {
  const project = new Scratch().write({ "a|<b>[x](y) @all `z`.js": narrated("add") });
  project.run(["check", "--summary", "../summary.md"]);
  assert.ok(project.read("../summary.md").includes("| a\\|\\<b\\>\\[x\\](y) \\@&#8288;all \\`z\\`.js:2 | error |"));
});

test("the command that it suggests keeps a commit's id", () => {
  const project = new Scratch().write(FILES);
  const id = project.git("rev-parse", "HEAD");
  assert.ok(project.run(["check", id]).stdout.includes(`comment-judge check ${id} --fix`));
});
