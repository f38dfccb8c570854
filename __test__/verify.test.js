import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "./support/scratch.js";

const CODE = "// Old words.\nrun();\n";
const verify = (project, ...args) => {
  const { status, stdout } = project.run(["verify", ...args]);
  return [status, stdout];
};

test("a branch that only changes comments passes, whatever its line ends", () => {
  const project = new Scratch({ "a.js": CODE, "b.py": "go()\n" });
  project.git("checkout", "-qb", "tidy");
  assert.deepEqual(verify(project), [0, "Nothing has changed.\n"]);
  project.commit({ "a.js": "\ufeff/* New. */\r\nrun();\r\n" }).write({ "b.py": "go()  # Why.\n" });
  assert.deepEqual(verify(project), [0, "Only comments and layout have changed, in 2 files.\n"]);
});

test("a line end or byte order mark that keeps a script from starting is a difference", () => {
  const project = new Scratch({ "s.sh": "#!/bin/sh\n# Old.\necho a\n" });
  assert.equal(verify(project.write({ "s.sh": "#!/bin/sh\necho a\n" }), "HEAD")[0], 0);
  for (const text of ["#!/bin/sh\r\necho a\r\n", "\ufeff#!/bin/sh\necho a\n"]) {
    const [status, said] = verify(project.write({ "s.sh": text }), "HEAD");
    assert.deepEqual([status, said.split("\n")[0]], [1, "s.sh:1: the line that names its interpreter differs"]);
  }
});

test("every other kind of change is named, by libgit2 and by git alike", () => {
  const names = ["code.js", "gone.js", "mode.js", "only.js", "now-link.js"];
  const project = new Scratch({
    ...Object.fromEntries(names.map((name) => [name, CODE])),
    "n.txt": "a",
    ".env": "A=1\n",
  });
  project.commit({ "tool.py": "go()  # noqa\n" }).write({
    "code.js": "// Old words.\nrun(1);\n",
    "only.js": "run();\n",
    "new.js": "// Only a comment.\n",
    "n.txt": "b",
    ".env": "A=2\n",
    "tool.py": "go()\n",
  });
  for (const name of ["gone.js", "now-link.js"]) fs.rmSync(project.path(name));
  for (const name of ["link.js", "now-link.js"]) fs.symlinkSync("only.js", project.path(name));
  fs.chmodSync(project.path("mode.js"), 0o755);
  const expected = `.env: it differs, and cannot be read: may hold credentials
code.js:2: the code differs
gone.js: the file is deleted
link.js: a link, submodule or mode differs
mode.js: a link, submodule or mode differs
n.txt: it differs, and cannot be read: unknown language
new.js: the file is new
now-link.js: a link, submodule or mode differs
tool.py:1: a comment that a tool reads differs
More than comments has changed, in 9 files.
`;
  assert.deepEqual(verify(project, "HEAD"), [1, expected]);
  assert.equal(verify(project, "HEAD", "only.js")[0], 0);
  project.env.GIT_DIR = ".git";
  assert.deepEqual(verify(project, "HEAD"), [1, expected]);
});

test("a clean-up of uncommitted work is verified against what was saved, which holds no credentials", () => {
  const project = new Scratch({ "a.js": CODE, "b.js": CODE });
  assert.match(project.run(["verify", "--saved"]).stderr, /nothing is saved[\s\S]*verify --save/);
  project.write({ "a.js": `${CODE}more();\n`, "new.js": CODE, ".env": "KEY=canary\n" }).run(["verify", "--save"]);
  const stored = (text) => spawnSync("grep", ["-rq", text, project.home]).status === 0;
  assert.deepEqual([stored("more()"), stored("canary")], [true, false]);
  project.write({ "a.js": "run();\nmore();\n", "new.js": "run();\n", "b.js": "run();\n" });
  assert.deepEqual(verify(project, "--saved"), [0, "Only comments and layout have changed, in 3 files.\n"]);
  project.write({ "a.js": CODE });
  assert.match(verify(project, "--saved")[1], /^a\.js:2: the code differs\n/);
});
