import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { command, Scratch } from "./support/scratch.js";

const KEEP = ".comment-judge.keep";
const CODE = "for (const item of items) use(item);\n";
const LOOP = `// Loop over the items\n${CODE}`;
const documented = (name) =>
  `def get_${name}(${name}_id):\n    """Get the ${name}."""\n    return db.get(${name}_id)\n`;
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const entries = (project) => project.read(KEEP).split("\n").slice(1, -1);
const lastId = (project) => JSON.parse(project.run(["last", "--json"]).stdout)[0].id;

/** `check` as a machine that has decided nothing sees it. */
const elsewhere = (project) => project.run(["check"], { env: { HOME: fs.mkdtempSync(`${project.base}/other`) } });

/** Runs the command that a check's note gives, as a person would paste it. */
async function followNote(project, { stderr }, cwd = ".") {
  const env = { PATH: `${path.dirname(command)}${path.delimiter}${project.env.PATH}` };
  const result = await project.start("sh", ["-c", stderr.match(/^ {2}comment-judge keep .*/m)[0]], { env, cwd });
  assert.equal(result.status, 0, result.stderr);
}

test("an entry holds while the words and the path are unchanged", () => {
  const project = new Scratch().write({ "src/b.js": LOOP, "a.js": `start();\n${LOOP}` });
  assert.equal(project.run(["keep", "b.js:1", "a.js:2:1", "b.js:1"], { cwd: "src" }).status, 0);
  assert.deepEqual(entries(project), ["a.js: Loop over the items", "src/b.js: Loop over the items"]);
  assert.doesNotMatch(project.run(["check"]).stdout, /Skipped/);
  for (const [files, status] of [
    [{ "a.js": `\n\n// Loop over\n// the items.\n${CODE}` }, 0],
    [{ "a.js": `/* Loop over the items */\n${CODE}` }, 0],
    [{ "a.js": `// Loop over all the items\n${CODE}` }, 1],
    [{ "a.js": LOOP, "c.js": LOOP }, 1],
  ])
    assert.equal(project.write(files).run(["check"]).status, status, JSON.stringify(files));
});

test("a kept comment reaches no judge in an edit or an audit, and its neighbours do", async (t) => {
  const files = { [KEEP]: "a.js: Loop over the items\n" };
  const session = await ClaudeSession.start(t, { files, judge: { action: "remove" } });
  await session.play(write("a.js", `${LOOP}\n// Stop\nstop();\n`));
  await session.play({ command: ["audit", "--all", "--fix"] });
  assert.equal(session.read("a.js"), `${LOOP}\nstop();\n`);
  assert.equal(session.requests.length, 1);
});

test("keeping by id puts the comment back", async (t) => {
  const session = await ClaudeSession.start(t);
  await session.play(write("a.js", LOOP));
  assert.equal(session.read("a.js"), CODE);
  assert.equal(session.run(["keep", lastId(session)]).status, 0);
  assert.deepEqual([session.read("a.js"), elsewhere(session).status], [LOOP, 0]);
});

test("a target that names no comment is refused, and nothing is written", () => {
  const project = new Scratch().write({ "a.js": LOOP, "notes.xyz": "x", ".env": "# Key\n", "../out.js": LOOP });
  for (const [target, message] of [
    ["a.js:2", /no comment at a\.js:2\nhelp: the nearest is a\.js:1/],
    ["a.js", /needs the line of a comment/],
    ["a.js:one", /"one" is no line number/],
    ["gone.js:1", /gone\.js does not exist/],
    ["notes.xyz:1", /is not judged/],
    [".env:1", /is not judged/],
    ["../out.js:1", /outside the project/],
    ["0123abcd", /no change with the id/],
  ]) {
    const { status, stderr } = project.run(["keep", "a.js:1", target]);
    assert.deepEqual([status, project.read(KEEP)], [2, undefined], target);
    assert.match(stderr, message);
  }
});

test("branches merge; in a conflict both sides count, and --tidy resolves it and drops what has gone", () => {
  const project = new Scratch();
  const keepOn = (branch, file) => {
    project.git("checkout", "-q", "-B", branch, "main");
    project.write({ [file]: LOOP }).run(["keep", `${file}:1`]);
    project.commit();
  };
  keepOn("main", "m.js");
  for (const name of ["a", "y", "z"]) keepOn(name, `${name}.js`);
  project.git("merge", "-q", "--no-edit", "a");
  assert.throws(() => project.git("merge", "y"));
  const { status, stderr } = project.commit().run(["check"]);
  assert.equal(status, 0);
  assert.match(stderr, /\.comment-judge\.keep:4 has a merge conflict/);
  project.write({ "m.js": CODE }).git("rm", "a.js");
  assert.match(project.run(["keep", "--tidy"]).stdout, /Dropped a\.js: .*\nDropped m\.js: .*\n.* keeps 2 comments/);
  assert.deepEqual(entries(project), ["y.js: Loop over the items", "z.js: Loop over the items"]);
});

test("the keep file may be saved by any editor; one that cannot be read stops the judging", async (t) => {
  const session = (await ClaudeSession.start(t)).write({ "a.js": LOOP, "b.js": LOOP });
  session.write({ [KEEP]: Buffer.from("\ufeff  ./a.js:\tLoop over the items \r\n\r\n", "utf16le") });
  session.run(["keep", "b.js:1"]);
  assert.match(session.read(KEEP), /\r\na\.js: Loop over the items\r\nb\.js: Loop over the items\r\n$/);
  session.write({ [KEEP]: Buffer.from("a.js: caf\xe9\n", "latin1") });
  for (const args of [["check"], ["audit"], ["keep", "a.js:1"]]) {
    const { status, stderr } = session.run(args);
    assert.deepEqual([status, /keep: line 1 is not UTF-8/.test(stderr)], [2, true], stderr);
  }
  assert.match((await session.play(write("c.js", LOOP))).said, /comments are not judged: .*keep: line 1/);
  assert.equal(session.read("c.js"), LOOP);
});

test("an agent's marker holds, and the person hears of it once", async (t) => {
  const session = await ClaudeSession.start(t);
  const marked = `// Loop over the items judge:keep\n${CODE}`;
  await session.play(write("a.js", marked));
  assert.match((await session.play({ stop: true })).said, /the agent marked a\.js:1 to be kept/);
  assert.deepEqual([session.read("a.js"), elsewhere(session).status], [marked, 0]);
  await session.play(write("a.js", `start();\n${marked.replace("the", "all")}`));
  assert.equal((await session.play({ stop: true })).said, "");
});

test("what the user asked for passes here, and the note's command makes it pass anywhere", async (t) => {
  for (const judge of [undefined, { status: 500 }]) {
    const session = await ClaudeSession.start(t, { judge, files: { ".comment-judge.toml": 'style = "strict"\n' } });
    const file = "src/it's $(touch x).py";
    await session.play({ say: "add docstrings" });
    await session.play(write(file, `${documented("user")}\n\n${documented("order")}`));
    session.env.COMMENT_JUDGE_BACKEND = "builtin";
    session.git("add", "-A");
    session.write({ [file]: `import db\n\n\n${session.read(file)}` });
    const here = session.run(["check", "--staged", "HEAD"], { cwd: "src" });
    assert.deepEqual([here.status, elsewhere(session).status], [0, 1]);
    assert.match(here.stderr, /2 comments would fail this check on another machine/);
    await followNote(session, here, "src");
    assert.equal(elsewhere(session).status, 0);
    assert.match(
      session.run(["check", "--staged", "HEAD"]).stderr,
      /^warning: .*keep has entries that are not staged.*\n$/,
    );
    session.git("add", "-A");
    assert.equal(session.run(["check", "--staged", "HEAD"]).stderr, "");
  }
});

test("what a model kept or worded passes the built-in check, in this repository and under these rules", async (t) => {
  const judge = { action: "rewrite", target: "Now we", rewrite: "Loop over the items" };
  const session = await ClaudeSession.start(t, { judge });
  const labelled = 'test("adds", () => {\n  // Arrange\n  const cart = new Cart();\n});\n';
  await session.play(write("kept.js", LOOP));
  await session.play(write("worded.js", `// Now we loop over the items here\n${CODE}`));
  await session.play(write("grown.js", "// Load the items\nloadItems();\n"));
  await session.play(write("grown.js", "// Load the items\n// Load the items\nloadItems();\n"));
  await session.play(write("a.test.js", labelled));
  session.env.COMMENT_JUDGE_BACKEND = "builtin";
  const here = session.run(["check", "--fix"]);
  assert.deepEqual([here.status, session.read("worded.js")], [0, LOOP]);
  assert.match(here.stderr, /keep grown\.js:1 kept\.js:1 worded\.js:1\n/);
  session.write({ ".comment-judge.toml": '[rules]\ntest-label = "error"' });
  assert.equal(session.run(["check", "a.test.js"]).status, 1);
  assert.equal(session.run(["check", "kept.js"]).status, 0);
  assert.equal(session.run(["check", "kept.js", "--style", "strict"]).status, 1);

  session.git("worktree", "add", "-q", "../second");
  session.git("clone", "-q", ".", "../clone");
  session.write({ "../second/kept.js": LOOP, "../clone/kept.js": LOOP });
  assert.deepEqual(
    ["../second", "../clone"].map((cwd) => session.run(["check"], { cwd }).status),
    [0, 1],
  );
});

test("what the judge faulted does not pass, though it was written", async (t) => {
  const session = await ClaudeSession.start(t, { files: { ".comment-judge.toml": 'mode = "suggest"' } });
  await session.play(write("a.js", LOOP));
  assert.deepEqual([session.read("a.js"), session.run(["check"]).status], [LOOP, 1]);
});

test("what `undo` restored stays in a check, an audit and an edit, under any style", async (t) => {
  const session = await ClaudeSession.start(t);
  await session.play(write("a.js", LOOP));
  session.run(["undo", lastId(session)]);
  const here = session.run(["check", "--fix", "--style", "strict"]);
  session.run(["audit", "--all", "--fix"]);
  assert.deepEqual([here.status, session.read("a.js"), elsewhere(session).status], [0, LOOP, 1]);
  assert.match(here.stderr, /comment-judge keep a\.js:1\n/);
  fs.rmSync(`${session.home}/.local/state/comment-judge/sessions`, { recursive: true });
  await session.write({ "a.js": CODE }).play(write("a.js", LOOP));
  assert.equal(session.read("a.js"), LOOP);
});
