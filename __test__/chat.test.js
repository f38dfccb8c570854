import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "./support/scratch.js";

function scan(project, args = [], options = {}) {
  const { status, stdout } = project.run(["chat", "--format", "json", ...args], options);
  const report = JSON.parse(stdout);
  return { status, ...report, places: report.messages.map(({ path, line }) => `${path}:${line}`) };
}

test("near messages share a window, and context 0 prints only their lines", () => {
  const lines = Array.from({ length: 40 }, (_, index) => `f(${index + 1});`);
  Object.assign(lines, { 2: "// @agent one", 3: "// two", 6: "// @agent:chat why?", 39: "// @agent last" });
  const project = new Scratch().write({ "a.js": lines.join("\r\n") });
  const { status, stdout, stderr } = project.run(["chat", "--context", "1"]);
  const first =
    "a.js:2-8\n  2 | f(2);\n> 3 | // @agent one\n> 4 | // two\n  5 | f(5);\n  6 | f(6);\n> 7 | // @agent:chat why?\n  8 | f(8);\n";
  assert.equal(stdout, `${first}\na.js:39-40\n  39 | f(39);\n> 40 | // @agent last\n`);
  assert.deepEqual([status, stderr], [1, "2 requests, 1 discussion\n"]);
  assert.deepEqual(project.run(["chat"]).stdout.match(/^a\.js.*/gm), ["a.js:1-17", "a.js:30-40"]);
  assert.doesNotMatch(project.run(["chat", "--context", "0"]).stdout, /f\(/);
});

test("discussions and locks are listed, but only a request or an approval is work", () => {
  const project = new Scratch().write({ "a.py": "# @agent:chat why?\n", "b.go": "// @agent:test-locked\npackage b\n" });
  const { status, messages, locked } = scan(project);
  assert.deepEqual([status, locked], [0, ["b.go"]]);
  assert.deepEqual(messages, [{ path: "a.py", line: 1, endLine: 1, kind: "chat", text: "@agent:chat why?" }]);

  const approval = scan(project.write({ "a.py": "# describe sum\n# ok> test adds\n# @agent ok" }));
  assert.equal(approval.status, 1);
  assert.deepEqual(approval.messages[0].approved, [{ line: 2, text: "ok> test adds" }]);
  assert.deepEqual(approval.messages[0].unapproved, [{ line: 1, text: "describe sum" }]);
});

test("a committed message counts only where its file or folder is named, also after a rename", () => {
  const old = "// @agent old\nf();\n";
  const project = new Scratch({
    ".gitignore": "out/\n",
    "src/same.js": old,
    "src/edited.js": old,
    "src/moved.js": old,
  });
  project.write({
    "src/edited.js": `${old}// @agent new\n`,
    ".ci/new.sh": "# @agent new\n",
    "out/a.js": "// @agent built\n",
  });
  project.git("mv", "src/moved.js", "src/renamed.js");
  assert.deepEqual(scan(project).places, [".ci/new.sh:1", "src/edited.js:3"]);
  assert.deepEqual(
    scan(project).ignored.map(({ path, origin }) => `${path} ${origin}`),
    ["src/edited.js committed", "src/renamed.js committed"],
  );
  assert.deepEqual(scan(project, [".", "same.js"], { cwd: "src" }).places, [
    "edited.js:1",
    "edited.js:3",
    "renamed.js:1",
    "same.js:1",
  ]);
  assert.deepEqual(scan(project, ["out/a.js"]).places, ["out/a.js:1"]);
});

test("outside a repository every text file is scanned", () => {
  const project = new Scratch({ "a.js": "// @agent one", "b.bin": "\0\0\n// @agent two" }, { git: false });
  assert.deepEqual(scan(project).places, ["a.js:1"]);
});

test("a clone inside a plain folder keeps its committed messages to itself", () => {
  const clone = new Scratch({ "old.js": "// @agent old" }).write({ "new.js": "// @agent new" });
  assert.deepEqual(scan(clone, [], { cwd: ".." }).places, ["project/new.js:1"]);
});

test("resolve keeps the file's encoding and mode", () => {
  const encodings = [
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(text, "latin1"),
  ];
  for (const encode of encodings) {
    const project = new Scratch().write({ "a.py": encode("# Café.\r\n# @agent one\r\n# two\r\na = 1") });
    fs.chmodSync(project.path("a.py"), 0o755);
    assert.deepEqual(scan(project).places, ["a.py:2"]);
    assert.equal(project.run(["chat", "resolve", "a.py:2"]).status, 0);
    assert.deepEqual(fs.readFileSync(project.path("a.py")), encode("# Café.\r\na = 1"));
    assert.equal(fs.statSync(project.path("a.py")).mode & 0o777, 0o755);
  }
});

test("resolve leaves the committed comment that a message was typed above", () => {
  const reason = "Never retry a 402: the bank locks the card.";
  for (const [old, margin] of [
    [`run();\n// ${reason}\npost();\n`, "//"],
    [`/**\n * ${reason}\n */\nfunction post() {}\n`, " *"],
  ]) {
    const project = new Scratch({ "a.js": old });
    const typed = old.replace("\n", `\n${margin} @agent add logging\n${margin} at the debug level\n`);
    const resolve = () => project.write({ "a.js": typed }).run(["chat", "resolve", "a.js:2"]).stdout;
    assert.equal(resolve(), "a.js:2: deleted @agent add logging\nat the debug level\n");
    assert.equal(project.read("a.js"), old);
    project.commit({ "a.js": typed });
    assert.match(resolve(), /debug level/);
  }
});

test("a wrong target or line is an error that changes nothing", () => {
  const text = "// @agent:test-locked\nf();\n";
  const project = new Scratch({ "a.js": text });
  const cases = [
    [["gone"], /cannot scan .*gone/],
    [["resolve", "a.js"], /path:line/],
    [["resolve", "a.js:1"], /no message at a\.js:1/],
    [["resolve", "b.js:1"], /cannot read b\.js/],
  ];
  for (const [args, cause] of cases) {
    const { status, stderr } = project.run(["chat", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
  assert.equal(project.read("a.js"), text);
});

test("a file's text cannot steer the terminal", () => {
  const project = new Scratch().write({ "a.js": "// @agent \x1b[2Jclear\n" });
  assert.match(project.run(["chat"]).stdout, /@agent \ufffd\[2Jclear/);
});
