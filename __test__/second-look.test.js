import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedModel } from "../e2e/support/model.js";
import { ClaudeSession } from "./support/claude-session.js";

const ESSAY = "// The gateway drops idle sockets. A cold proxy doubles the wait.\nping();\n";
const SHORT = "The gateway drops idle sockets.";
const write = (content) => ({ tool: "Write", input: { file_path: "a.js", content } });

/** The model rewrites each comment as `rewrite`, and answers a second look with what `lookAgain` gives. */
async function start(t, lookAgain, settings = "", rewrite = SHORT) {
  const model = await ScriptedModel.start(t);
  const session = await ClaudeSession.start(t, { files: { ".comment-judge.toml": settings } });
  Object.assign(session.env, { COMMENT_JUDGE_BACKEND: "openai", COMMENT_JUDGE_ENDPOINT: `${model.url}/v1` });
  model.isJudging = () => true;
  model.judge = async ({ comments }) => {
    const verdict = comments[0].rewrite ? await lookAgain() : { action: "rewrite", rule: "too-long", rewrite };
    return { json: { verdicts: comments.map(({ id }) => ({ id, ...verdict })) } };
  };
  return [session, model];
}

test("a rewrite that drops a clause is written once a second look passes it, and the note shows it", async (t) => {
  const [session, model] = await start(t, () => ({ action: "rewrite" }));
  const { said } = await session.play(write(ESSAY));
  assert.equal(session.read("a.js"), `// ${SHORT}\nping();\n`);
  assert.match(said, /now reads:\n```\n\/\/ The gateway drops idle sockets\.\n```/);
  assert.deepEqual([model.judgeRequests.length, model.secondLooks[0].prompt.comments[0].rewrite], [1, SHORT]);
});

test("a rewrite that drops only filler needs no second look", async (t) => {
  const [session, model] = await start(t, () => ({ action: "keep" }));
  await session.play(write("// Note that the gateway just drops any idle sockets.\nping();\n"));
  assert.deepEqual([session.read("a.js"), model.secondLooks], [`// ${SHORT}\nping();\n`, []]);
});

test("a rewrite that changes one word, sign or unit is not written without a second look", async (t) => {
  for (const [comment, rewrite] of [
    ["The gateway drops idle sockets after 30 seconds.", "The gateway drops idle sockets after 30 ms."],
    ["The gateway drops idle web sockets on Windows.", "The gateway drops idle web sockets."],
    ["The legacy driver returns -1 on a closed socket.", "The legacy driver returns 1 on a closed socket."],
    ["The sweeper reads this map without the lock.", "The sweeper reads this map with the lock."],
    ["The hook doesn't fire until the tab gains focus.", "The hook fires until the tab gains focus."],
    ["The proxy waits 5 seconds and tries 3 times.", "The proxy waits 3 seconds and tries 5 times."],
  ]) {
    const [session, model] = await start(t, () => ({ action: "keep" }), "", rewrite);
    await session.play(write(`// ${comment}\nping();\n`));
    assert.deepEqual([session.read("a.js"), model.secondLooks.length], [`// ${comment}\nping();\n`, 1]);
  }
});

test("a rewrite that would break a doc's markup is not written", async (t) => {
  const inClass = (doc) => `class A {\n    /// ${doc}\n    void F() {}\n}\n`;
  const summary = inClass("<summary>As asked, true if a &lt; b and c is set.</summary>");
  const generic = "/// As asked, takes a `Vec<u8>` of rows.\nfn f() {}\n";
  for (const [file_path, content, rewrite, isWritten] of [
    ["a.cs", summary, "<summary>True if a &lt; b and c is set.</summary>", true],
    ["a.cs", summary, "<summary>True if a < b and c is set.</summary>", false],
    ["a.cs", summary, "<summary>True if a &lt; b & c is set.</summary>", false],
    ["a.cs", summary, "<summary>True if a &lt; b and c is set.", false],
    ["a.rs", generic, "Takes a `Vec<u8>` of rows.", true],
    ["a.rs", generic, "Takes a Vec<u8> of rows.", false],
    ["A.java", "/** As asked, holds a {@code List<T>}. */\nclass A {}\n", "Holds a `List<T>`.", false],
  ]) {
    const [session] = await start(t, () => ({ action: "rewrite" }), "", rewrite);
    await session.play({ tool: "Write", input: { file_path, content } });
    assert.equal(session.read(file_path).includes("As asked"), !isWritten, rewrite);
  }
});

test("a loss, a late answer or a spent budget leaves the comment, even with unsafe fixes", async (t) => {
  for (const [lookAgain, settings, why] of [
    [() => ({ action: "keep", reason: "The cold proxy." }), "", /second look found a loss: The cold proxy/],
    [() => new Promise(() => {}), "timeoutMs = 1500\n", /no second look could confirm/],
    [() => ({ action: "rewrite" }), "maxCalls = 1\n", /no second look could confirm/],
  ]) {
    const [session] = await start(t, lookAgain, `unsafeFixes = true\n${settings}`);
    const { said, denied } = await session.play(write(ESSAY));
    assert.deepEqual([denied, session.read("a.js")], [false, ESSAY]);
    assert.match(said, why);
    assert.doesNotMatch(said, /unjudged/);
  }
});

test("check and audit take the second look too, and cache it", async (t) => {
  const [session, model] = await start(t, () => ({ action: "keep", reason: "The cold proxy." }));
  session.write({ "a.js": ESSAY });
  for (const [command, calls] of [
    ["check", 2],
    ["check", 2],
    ["audit", 3],
  ]) {
    const { said } = await session.play({ command: [command] });
    assert.match(said, /second look found a loss/);
    assert.equal(model.judgeRequests.length + model.secondLooks.length, calls);
  }
});

test("a check whose findings lack wording ends with the command that gets it from an installed host", async (t) => {
  const session = await ClaudeSession.start(t);
  session.write({ "a.js": `// ${"The gateway drops idle sockets, so we ping it. ".repeat(12)}\nping();\n` });
  const check = () => session.run(["check", "HEAD", "--backend", "builtin"], { env: { PATH: session.tmp } }).stdout;
  assert.doesNotMatch(check(), /--backend/);
  await session.play({ person: `touch ${session.tmp}/codex && chmod +x ${session.tmp}/codex` });
  assert.match(check(), /comment-judge check HEAD --backend codex --fix +# have your model write the rewrites\n$/);
});

test("a model that is asked anyway confirms a lost reason, and is not asked for that alone", async (t) => {
  const reason = "// Never retry a 402: the bank locks the card.\n";
  const code = `if (status === 402) decline(reply);\n${"step();\n".repeat(30)}`;
  for (const [added, action, isTold, questions] of [
    [ESSAY, "keep", true, 1],
    [ESSAY, "rewrite", false, 1],
    ["", "rewrite", true, 0],
  ]) {
    const [session, model] = await start(t);
    model.judge = ({ comments }) => ({
      json: { verdicts: comments.map(({ id, now }) => ({ id, action: now ? action : "keep" })) },
    });
    const { said } = await session.commit({ "a.js": reason + code }).play(write(code + added));
    const asked = model.judged.filter((comment) => comment === reason.trim());
    assert.deepEqual([said.includes("[lost-reason]"), asked.length], [isTold, questions]);
  }
});

test("a loss that is in doubt is told only if the model confirms it", async (t) => {
  const code = (name) => `send(chunk(rows, 50));\n${Array.from({ length: 30 }, (_, n) => `${name}(${n});\n`).join("")}`;
  for (const [added, action, isTold] of [
    [ESSAY, "keep", true],
    [ESSAY, "rewrite", false],
    [ESSAY, undefined, false],
    ["", "keep", false],
  ]) {
    const [session, model] = await start(t);
    model.judge = ({ comments }) => ({
      json: { verdicts: comments.map(({ id, now }) => ({ id, action: now ? action : "keep" })) },
    });
    session.commit({ "a.js": `// The bank rejects over 50 rows.\n${code("old")}` });
    const { said } = await session.play(write(code("fresh") + added));
    assert.equal(said.includes("[lost-reason]"), isTold, `${action}: ${said}`);
  }
});

test("the model sees the file's comment that may say a lost reason again, and no other", async (t) => {
  const [session, model] = await start(t);
  const [far, other] = ["Batches stay small, as the bank limits their rows.", "The ledger settles at midnight."];
  const code = `send(chunk(rows, 50));\n${"step();\n".repeat(40)}// ${far}\nsplit();\n// ${other}\nsettle();\n`;
  const seen = [];
  model.judge = ({ comments }) => {
    seen.push(...comments.flatMap(({ similar }) => similar ?? []));
    return { json: { verdicts: comments.map(({ id }) => ({ id, action: "keep" })) } };
  };
  await session.commit({ "a.js": `// The bank rejects batches over 50 rows.\n${code}` }).play(write(code + ESSAY));
  assert.deepEqual(seen, [far]);
});
