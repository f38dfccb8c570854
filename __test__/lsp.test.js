import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, Editor } from "./support/editor.js";
import { narrated, STEPS, withoutComments } from "./support/findings.js";
import { Scratch, until } from "./support/scratch.js";
import { assertSnapshot } from "./support/snapshot.js";

const editsOf = (action) => Object.values(action.edit.changes)[0];
const linesOf = (diagnostics) => diagnostics.map(({ range }) => range.start.line);

test("unsaved text is judged against the branch's base, and old comments are left out", async (t) => {
  const project = new Scratch({ "a b.js": narrated("old") });
  project.git("checkout", "-q", "-b", "work");
  project.commit({ "b.js": narrated("bill").replaceAll("item", "row") });
  const editor = await Editor.start(t, project);
  assert.deepEqual(await editor.type("a b.js", narrated("old")), []);
  const text = narrated("old") + narrated("add").replaceAll("item", "order");
  const diagnostics = await editor.type("a b.js", text);
  const actions = await editor.actions("a b.js", 5);
  assertSnapshot("lsp", project, `${JSON.stringify({ diagnostics, actions }, null, 2)}\n`);
  assert.deepEqual(linesOf(diagnostics), [5]);
  assert.deepEqual(await editor.type("a b.js", applyEdits(text, editsOf(actions[0]))), []);
  assert.deepEqual(linesOf(await editor.type("b.js", project.read("b.js"))), [1]);
  assert.deepEqual(linesOf(await editor.type("never/saved.js", STEPS)), [1, 4]);
  assert.equal(project.git("status", "--porcelain"), "");

  assert.equal((await editor.request("textDocument/hover", {})).error.code, -32601);
  await editor.request("shutdown");
  editor.send({ method: "exit" });
  assert.equal((await editor.running).status, 0);
});

test("columns count in UTF-16, and line ends stay", async (t) => {
  const editor = await Editor.start(t, new Scratch());
  const code = '  const total = count("🧾é𝒳");';
  const text = `function f() {\r\n${code} // Count the total\r\n}`;
  const [{ range }] = await editor.type("a.js", text);
  assert.deepEqual([range.start.character, range.end.character], [code.length + 1, code.length + 19]);
  const [fix] = await editor.actions("a.js", 1);
  assert.deepEqual([fix.isPreferred, /unsafe, because/.test(fix.title)], [false, true]);
  assert.equal(applyEdits(text, editsOf(fix)), text.replace(" // Count the total", ""));
  assert.deepEqual(await editor.actions("a.js", 0, ["source.fixAll"]), []);
});

test("a set is one action, and all safe fixes are another", async (t) => {
  const editor = await Editor.start(t, new Scratch(), { workspace: { workspaceEdit: { documentChanges: true } } });
  const text = STEPS + narrated("add");
  await editor.type("a.js", text);
  const fixed = async (...asked) => {
    const [{ textDocument, edits }] = (await editor.actions("a.js", ...asked))[0].edit.documentChanges;
    assert.equal(textDocument.version, 1);
    return applyEdits(text, edits);
  };
  assert.equal(await fixed(4), withoutComments(STEPS) + narrated("add"));
  assert.equal(await fixed(0, ["source.fixAll"]), withoutComments(text));
});

test("a comment can be kept before its file is saved", async (t) => {
  const project = new Scratch();
  const editor = await Editor.start(t, project);
  await editor.type("a.js", narrated("add"));
  const { command } = (await editor.actions("a.js", 1)).find((action) => action.command);
  assert.equal((await editor.request("workspace/executeCommand", command)).result, null);
  await until(() => editor.diagnostics("a.js").length === 0, "the finding to go");
  assert.match((await editor.request("workspace/executeCommand", command)).error.message, /no finding any more/);
  assert.equal(project.write({ "a.js": narrated("add") }).run(["check"]).status, 0);
});

test("it follows the settings, says what is wrong with them, and asks no model", async (t) => {
  const project = new Scratch();
  Object.assign(project.env, { COMMENT_JUDGE_BACKEND: "claude", COMMENT_JUDGE_LOG: project.path("../log") });
  const editor = await Editor.start(t, project);
  assert.equal((await editor.type("a.js", narrated("add")))[0].severity, 1);
  project.write({ ".comment-judge.toml": '[rules]\nrestatement = "warn"\n' });
  await until(() => editor.diagnostics("a.js")[0]?.severity === 2, "a warning");
  project.write({ ".comment-judge.toml": "[rules\n" });
  const shown = await until(() => editor.messages.find(({ method }) => method === "window/showMessage"), "a message");
  assert.match(shown.params.message, /\.comment-judge\.toml/);
  assert.deepEqual([editor.diagnostics("a.js"), project.read("../log")], [[], undefined]);
});

test("a moved comment is old, a lost reason marks its code, and an ignored file is left alone", async (t) => {
  const charge =
    "function charge(reply) {\n  // Never retry a 402: the bank locks the card\n  if (reply.status === 402) return decline(reply);\n}\n";
  const project = new Scratch({ "a.js": narrated("add"), "pay.js": charge, ".gitignore": "local.js\n" });
  const editor = await Editor.start(t, project.write({ "a.js": "export {};\n" }));
  assert.deepEqual(await editor.type("b.js", narrated("add")), []);
  assert.deepEqual(await editor.type("local.js", STEPS), []);
  const [lost] = await editor.type("pay.js", withoutComments(charge));
  assert.deepEqual([lost.code, lost.range.start.line], ["lost-reason", 1]);
});
