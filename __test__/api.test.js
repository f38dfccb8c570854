import assert from "node:assert/strict";
import { test } from "node:test";
import { applyVerdicts, findAddedComments, judgeBranch, rewritePatch, skipReason } from "../index.js";
import { Scratch } from "./support/scratch.js";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const removeAll = (input) => findAddedComments(input).map(({ id }) => ({ id, action: "remove" }));
const numbered = (count) => Array.from({ length: count }, (_, n) => `// Call number ${n}\ncall${n}();\n`).join("");

test("a comment comes with its place, markers, body and protection", () => {
  const change = {
    path: "a.ts",
    before: "// Old\na();\n",
    after: "// Old\na();\n/**\n * New\n */\nb(); // @ts-ignore\n",
  };
  const fields = findAddedComments(change).map(({ id, line, endLine, kind, body, protected: kept }) => [
    id,
    line,
    endLine,
    kind,
    body,
    kept,
  ]);
  assert.deepEqual(fields, [
    ["c1", 3, 5, "doc", "New", false],
    ["c2", 6, 6, "line", "@ts-ignore", true],
  ]);
  assert.match(findAddedComments(change)[0].context, /a\(\);[\s\S]*b\(\);/);
  assert.deepEqual(applyVerdicts(change, [...removeAll(change), { id: "c9", action: "remove" }]), {
    text: "// Old\na();\nb(); // @ts-ignore\n",
    applied: ["c1"],
    refused: [{ id: "c2", reason: "the comment is protected: a tool reads it" }],
  });
});

test("a skipped file has no comments, and a reason", () => {
  for (const [path, after, reason] of [
    ["a.unknown", "// a\n", "unknown language"],
    [".env.js", "// a\n", "may hold credentials"],
    ["a.js", "// a\n\0", "binary"],
    ["a.md", "<!-- a -->\n".repeat(60_001), "over 60,000 comments"],
    ["a.js", `${"// a\n\n".repeat(4000)}a();\n`, "too slow to parse"],
    ["a.js", "// a\rb();\r", "lines end in a bare carriage return"],
  ]) {
    assert.deepEqual(
      [findAddedComments({ path, before: "", after }), skipReason({ path, before: "", after })],
      [[], reason],
    );
  }
});

test("null stands for a field that is left out, as in a model's verdicts", () => {
  const verdict = { id: "c1", action: "remove", reason: null, rewrite: null, rule: null, severity: null };
  assert.equal(applyVerdicts({ path: "a.js", after: "// Go\ngo();\n" }, [verdict]).text, "go();\n");
});

test("wrong arguments throw an error that names them", async () => {
  assert.throws(() => findAddedComments({ path: "a.js" }), /Missing field `after`/);
  assert.throws(
    () => applyVerdicts({ path: "a.js", before: "", after: "" }, [{ id: "c1", action: "burn" }]),
    /`action` of verdict c1 .*`keep`/,
  );
  await assert.rejects(judgeBranch({}), /Missing field `cwd`/);
});

test("a patch is changed only where its comments are", () => {
  const { dir } = new Scratch(
    { "a.py": "def f():\n    a = 1\n    return a\n\ndef g():\n    return 2\n", "b.js": "b();\n", "c.js": "c();\n" },
    { git: false },
  );
  const lines = (comments) => [
    "*** Update File: a.py",
    "*** Move to: moved.py",
    ...(comments ? ["@@ def f():", "     a = 1", "+    # Return the value", "     return a"] : []),
    "@@ def g():",
    "-    return 2",
    comments ? "+    return 3  # Three" : "+    return 3",
    "*** End of File",
    ...(comments ? ["*** Update File: b.js", "@@", "+// Call it", " b();"] : []),
    "*** Delete File: c.js",
    "*** Add File: d.go",
    "+package d",
    ...(comments ? ["+// The end"] : []),
  ];
  const input = { patch: patch(...lines(true)), cwd: dir };
  assert.deepEqual(
    findAddedComments(input).map(({ path, line }) => `${path}:${line}`),
    ["moved.py:3", "moved.py:7", "b.js:1", "d.go:2"],
  );
  assert.deepEqual(rewritePatch(input, removeAll(input)), {
    text: patch(...lines(false)),
    applied: ["c1", "c2", "c3", "c4"],
    refused: [],
  });
});

test("a patch left with nothing to change, or that does not apply, stays as it is", () => {
  const { dir } = new Scratch({ "a.js": "a();\n" }, { git: false });
  for (const [quote, reason] of [
    [" a();", /nothing to change/],
    [" missing();", /does not apply/],
  ]) {
    const input = { patch: patch("*** Update File: a.js", "@@", "+// Call it", quote), cwd: dir };
    const { text, refused } = rewritePatch(input, [{ id: "c1", action: "remove" }]);
    assert.equal(text, input.patch);
    assert.match(refused[0].reason, reason);
  }
});

test("a comment that a patch moves between files is old", () => {
  const { dir } = new Scratch({ "a.js": "// Call it\na();\nb();\n" }, { git: false });
  const text = patch(
    "*** Update File: a.js",
    "@@",
    "-// Call it",
    "-a();",
    "*** Add File: b.js",
    "+// Brand new",
    "+// Call it",
    "+a();",
  );
  assert.deepEqual(
    findAddedComments({ patch: text, cwd: dir }).map(({ body }) => body),
    ["Brand new"],
  );
});

test("a branch is judged in batches of 20, three at a time, and a failed batch is only unjudged", async () => {
  const { dir } = new Scratch().write({ "a.js": numbered(90) });
  const sizes = [];
  let [running, most] = [0, 0];
  const report = await judgeBranch({ cwd: dir }, async ({ comments }) => {
    sizes.push(comments.length);
    most = Math.max(most, ++running);
    while (most < 3) await new Promise((resolve) => setTimeout(resolve, 5));
    running--;
    if (comments[0].body === "Call number 20") throw new Error("no credit left");
    return { verdicts: comments.slice(1).map(({ id }) => ({ id, action: "remove" })) };
  });
  assert.deepEqual([sizes.sort(), most], [[10, 20, 20, 20, 20], 3]);
  assert.deepEqual(report.counts, { keep: 0, remove: 66, rewrite: 0, unjudged: 24 });
  assert.deepEqual(report.failures, ["no credit left"]);
});

test("a judge that hangs or answers nonsense leaves comments unjudged", async () => {
  const { dir } = new Scratch().write({ "a.js": numbered(1) });
  const keepAlive = setInterval(() => {}, 1000);
  for (const judge of [() => new Promise(() => {}), async () => "nonsense", () => undefined]) {
    assert.equal((await judgeBranch({ cwd: dir, timeoutMs: 200 }, judge)).counts.unjudged, 1);
  }
  clearInterval(keepAlive);
});

test("a judge sees the rules but no secret or protected comment, and its inventions are unsafe", async () => {
  const code =
    'const password = "hunter2-hunter2";\n// Changed this because the server is slow to answer\nwait();\n// SAFETY: sound\n';
  const { dir } = new Scratch({ ".comment-judge.md": "\ufeffBe brief.\r\n" }).write({
    "a.js": code,
    ".env": "# Key\nKEY=1\n",
  });
  const answer = async (rewrite) => {
    const { comments } = await judgeBranch({ cwd: dir }, async (request) => {
      assert.doesNotMatch(JSON.stringify(request), /hunter2|KEY=1/);
      const { rules, comments: sent } = JSON.parse(request.prompt);
      assert.deepEqual([rules, request.comments.length], [sent[0].rewrite ? undefined : "Be brief.", 1]);
      return { verdicts: [{ id: "c1", action: "rewrite", rewrite }] };
    });
    return comments[0].fix.safe;
  };
  assert.deepEqual(
    [await answer("The server is slow."), await answer("It takes 30 s."), await answer("See slowServer.")],
    [true, false, false],
  );
});
