import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../__test__/support/scratch.js";
import { Opencode, patch } from "./support/hosts.js";
import { byWording, call, REASON } from "./support/model.js";
import { added, KEPT, NEEDS_AUTHOR, STORY, sample } from "./support/samples.js";

const write = (filePath, content) => call("write", { filePath, content });
const edit = (filePath, oldString, newString, replaceAll) =>
  call("edit", { filePath, oldString, newString, replaceAll });
const never = () => new Promise(() => {});
const noisy = (name) => `// Set the value\nlet ${name} = 1;\n`;

test("write and edit keep, remove and rewrite, and the run leaves no child session", async (t) => {
  const files = { "old.js": "// Loop over nothing\nstart();\n", "AGENTS.md": "Always answer in rhyme.\n" };
  const host = await Opencode.start(t, files, {
    plugin: { log: "verdicts.jsonl" },
    config: { small_model: "scripted/small" },
  });
  const [a, b] = [sample("a"), sample("b")];
  const { stderr } = await host.ask("Add the totals", [
    write("a.js", a.sent),
    edit("old.js", "start();\n", `start();\n${b.sent}`),
  ]);

  assert.equal(host.read("a.js"), a.written);
  assert.equal(host.read("old.js"), `// Loop over nothing\nstart();\n${b.written}`);
  assert.match(host.model.told, /a\.js:4 removed `\/\/ Loop over the items`/);
  assert.ok(host.model.told.includes(`it now reads:\n\`\`\`\n  // ${REASON}\n`));
  assert.deepEqual(host.model.judged, [KEPT, "// Loop over the items", STORY, "// Loop over the items", STORY]);
  const [request] = host.model.judgeRequests;
  assert.deepEqual([request.body.model, request.tools], ["small", ["StructuredOutput"]]);
  assert.match(request.prompt.task, /Add the totals/);
  assert.doesNotMatch(JSON.stringify(request.body), /rhyme|You are opencode/);
  assert.match(stderr, /write: 3 comments judged.*service=comment-judge/);
  assert.deepEqual(
    host
      .read("verdicts.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).outcome),
    ["amended", "amended"],
  );
  assert.deepEqual(await host.children(), []);
});

test("a patch of several files is judged in one call", async (t) => {
  const host = await Opencode.start(
    t,
    { "b.py": "a = 1\n", "c.go": "package c\n", "gone.js": "x();\n" },
    { model: "gpt-5", plugin: { model: "scripted/other" } },
  );
  const a = sample("a");
  const patchText = patch(
    "*** Add File: a.js",
    ...added(a.sent),
    "*** Update File: b.py",
    "*** Move to: moved.py",
    "@@",
    " a = 1",
    "+# Set the second value",
    "+b = 2",
    "*** Update File: c.go",
    "@@",
    " package c",
    "+// Loop over nothing",
    "*** Delete File: gone.js",
  );
  await host.ask("Patch it", [call("apply_patch", { patchText })]);

  assert.deepEqual(
    ["a.js", "moved.py", "c.go", "b.py", "gone.js"].map((file) => host.read(file)),
    [a.written, "a = 1\nb = 2\n", "package c\n", undefined, undefined],
  );
  assert.deepEqual(
    host.model.judgeRequests.map((request) => request.body.model),
    ["other"],
  );
  assert.match(host.model.told, /moved\.py:2 removed `# Set the second value`/);
});

test("in one running opencode", async (t) => {
  const host = await Opencode.start(t, {}, { plugin: { timeoutMs: 5000, cache: false } });
  const { api, session: newSession, server } = await host.serve(t);
  const sessions = [];
  const scenario = (name, body) =>
    t.test(name, async () => {
      Object.assign(host.model, { judge: byWording, judgeRequests: [] });
      sessions.push(await newSession());
      await body(sessions.at(-1));
    });

  await scenario("an edit without comments makes no model call", async ({ say }) => {
    await say("Go", [write("plain.js", "let url = 'http://a'; \n"), edit("plain.js", "url", "link")]);
    assert.equal(host.read("plain.js"), "let link = 'http://a'; \n");
    assert.equal(host.model.judgeRequests.length, 0);
    assert.doesNotMatch(host.model.told, /comment-judge:/);
  });

  await scenario("the whole request for one comment is under 5,000 bytes", async ({ say }) => {
    const code = (mark) =>
      `export function total(items) {\n${"  prepare(items, { retries: 3, mode: 'careful', label: 'some longer argument' });\n".repeat(12)}${mark}  for (const item of items) add(item);\n${"  finish(items, { retries: 3, mode: 'careful', label: 'some longer argument' });\n".repeat(12)}}\n`;
    await say("Add a function that totals the items of a cart", [write("size.js", code("  // Loop over the items\n"))]);
    const [{ bytes, body }] = host.model.judgeRequests;
    t.diagnostic(`judge request: ${bytes} bytes; agent request: ${host.model.agentRequests.at(-1).bytes} bytes`);
    assert.ok(bytes < 5000, `${bytes} bytes`);
    assert.equal(body.model, "agent");
    assert.equal(host.read("size.js"), code(""));
  });

  await scenario("a rejected edit goes through when it is repeated", async ({ say }) => {
    const content = `${NEEDS_AUTHOR}\ncharge();\n`;
    let between;
    await say("Go", [
      write("pay.js", content),
      ({ text }) => {
        between = [host.read("pay.js"), text];
        return write("pay.js", content);
      },
    ]);
    assert.equal(between[0], undefined);
    assert.match(between[1], /was not written[\s\S]*pay\.js:1 .*reword it/);
    assert.equal(host.read("pay.js"), content);
    assert.match(host.model.told, /Suggestions:\n- pay\.js:1/);
    assert.equal(host.model.judgeRequests.length, 1);
  });

  await scenario(
    "a judge that errors, hangs or answers nonsense lets edits through, then is not asked",
    async ({ say }) => {
      const answers = [() => ({ status: 400, text: "no credit left" }), never, () => ({ text: "Bananas." })];
      host.model.judge = () => answers.shift()();
      const names = ["errors", "hangs", "nonsense", "paused"];
      await say(
        "Go",
        names.map((name) => write(`${name}.js`, noisy(name))),
      );
      for (const name of names) assert.equal(host.read(`${name}.js`), noisy(name));
      assert.equal(host.model.judgeRequests.length, 3);
      assert.ok(host.model.judgeRequests[1].closed);
      const warnings = server.output.stderr.split("\n").filter((line) => line.includes("written unjudged"));
      assert.equal(warnings.length, 3);
      const causes = [/no credit left/, /timed out/, /Bananas.*not asked for a minute/];
      for (const [index, cause] of causes.entries()) assert.match(warnings[index], cause);
    },
  );

  await scenario("a rules file is read again when it changes", async ({ say }) => {
    const withRules = (rules, name) => () => {
      host.write({ ".comment-judge.md": rules });
      return write(`${name}.js`, noisy(name));
    };
    await say("Go", [
      write("r0.js", noisy("r0")),
      withRules("Be strict.", "r1"),
      withRules("Be lenient.", "r2"),
      withRules("", "r3"),
    ]);
    assert.deepEqual(
      host.model.judgeRequests.map(({ prompt }) => prompt.rules),
      [undefined, "Be strict.", "Be lenient.", undefined],
    );
  });

  await scenario("parallel edits, also of one file, each get their own verdicts and note", async ({ say }) => {
    host.write({ "shared.js": "first();\nsecond();\n" });
    await say("Go", [
      [
        ...["p1", "p2", "p3"].map((name) => write(`${name}.js`, noisy(name))),
        edit("shared.js", "first();\n", `first();\n${noisy("one")}`),
        edit("shared.js", "second();\n", `second();\n${noisy("two")}`),
      ],
    ]);
    for (const name of ["p1", "p2", "p3"]) assert.equal(host.read(`${name}.js`), `let ${name} = 1;\n`);
    assert.equal(host.read("shared.js"), "first();\nlet one = 1;\nsecond();\nlet two = 1;\n");
    assert.equal(host.model.told.match(/removed `\/\/ Set the value`/g).length, 5);
  });

  await scenario("code moved to a new file in two calls keeps its comments, in either order", async ({ say }) => {
    const code = (name) => `// Loop over the items\nfunction ${name}(items) {}\n`;
    host.write({ "from.js": `${code("early")}${code("late")}rest();\n` });
    await say("Go", [
      call("read", { filePath: "from.js" }),
      write("early.js", code("early").replace("function", "export function")),
      edit("from.js", code("early") + code("late"), ""),
      write("late.js", code("late")),
    ]);
    assert.deepEqual(
      [host.read("early.js"), host.read("late.js")],
      [code("early").replace("function", "export function"), code("late")],
    );
    assert.equal(host.model.judgeRequests.length, 0);
  });

  await scenario(
    "loose matching, replaceAll and a quote of a removed comment all give the judged text",
    async ({ say }) => {
      host.write({ "loose.js": "function f() {\r\n    a();\r\n    b();\r\n}\r\n", "all.js": "x();\ny();\nx();\n" });
      await say("Go", [
        edit("loose.js", "a();\nb();", "    a();\n    // Set the value\n    let c = 1;"),
        edit("all.js", "x();", "// Set the price\n$& pay('$$');", true),
        write("stale.js", noisy("stale")),
        edit("stale.js", "// Set the value\nlet stale = 1;", "// Set the value\nlet stale = 2;"),
      ]);
      // opencode's loose match swallows the last line's carriage return, with or without us.
      assert.equal(host.read("loose.js"), "function f() {\r\n    a();\r\n    let c = 1;\n}\r\n");
      assert.equal(host.read("all.js"), "x(); pay('$');\ny();\nx(); pay('$');\n");
      assert.equal(host.read("stale.js"), "let stale = 2;\n");
    },
  );

  await scenario("an abort in the middle of a verdict ends the judge and writes nothing", async ({ id, say }) => {
    host.model.judge = never;
    const turn = say("Go", [write("aborted.js", noisy("aborted"))]);
    await until(() => host.model.judgeRequests.length === 1, "the judge to be asked");
    await api("POST", `/session/${id}/abort`);
    await turn;
    await until(() => host.model.judgeRequests[0].closed, "the judge's request to end");
    await until(async () => (await sessions.at(-1).children()).length === 0, "the child to go");
    assert.equal(host.read("aborted.js"), undefined);
    assert.doesNotMatch(server.output.stderr, /interrupted/);
  });

  await scenario(
    "/judge-comments lists the changes, and the edits that make them are not judged again",
    async ({ id }) => {
      const { sent, written } = sample("branch");
      host.commit().write({ "branch.js": sent });
      host.model.steps = [
        call("judge_comments", { base: "", paths: [] }),
        edit("branch.js", "  // Loop over the items\n", ""),
        edit("branch.js", STORY, `// ${REASON}`),
      ];
      await api("POST", `/session/${id}/command`, { command: "judge-comments", arguments: "" });
      assert.match(host.model.told, /Call the `judge_comments` tool/);
      assert.match(host.model.told, /3 added comments: 1 kept, 1 to remove, 1 to rewrite/);
      assert.ok(
        host.model.told.includes(
          "branch.js:4 remove: // Loop over the items\nReason: It restates the code.\nDelete these lines:\n```\n  // Loop over the items\n```",
        ),
      );
      assert.equal(host.read("branch.js"), written);
      assert.equal(host.model.judgeRequests.length, 1);
    },
  );

  await scenario("/comment-audit reports rot in old comments and edits nothing", async ({ id }) => {
    const rotten = "// Retries 3 times.\nconst MAX_RETRIES = 5;\n";
    host.commit({ "rot.js": rotten });
    host.model.steps = [call("audit_comments", { paths: ["rot.js"], all: false, confirmed: false })];
    await api("POST", `/session/${id}/command`, { command: "comment-audit", arguments: "rot.js" });
    assert.match(
      host.model.agentRequests.at(-1).messages.at(-1).text,
      /investigate[\s\S]*rot\.js:1|rot\.js:1.*investigate/,
    );
    assert.equal(host.read("rot.js"), rotten);
  });

  await scenario("a provider that refuses a forced tool call is asked in plain text", async ({ say }) => {
    host.model.judge = (prompt, { body }) =>
      body.tool_choice === "required" ? { status: 400, text: "tool_choice is not supported" } : byWording(prompt);
    await say("Go", [write("plaintext.js", noisy("plaintext"))]);
    assert.equal(host.read("plaintext.js"), "let plaintext = 1;\n");
  });

  await until(
    async () => (await Promise.all(sessions.map((session) => session.children()))).flat().length === 0,
    "every child to go",
  );
});

test("a child left by an exit in the middle of a verdict is deleted by the next run", async (t) => {
  const host = await Opencode.start(t);
  host.model.judge = never;
  const run = host.ask("Go", [write("a.js", noisy("a"))]);
  await until(() => host.model.judgeRequests.length === 1, "the judge to be asked");
  run.child.kill("SIGTERM");
  await run;
  assert.equal(host.read("a.js"), undefined);
  await host.ask("Hello");
  assert.deepEqual(await host.children(), []);
});

test("suggest mode changes nothing, and a user's own command of our name stays", async (t) => {
  const command = { "judge-comments": { template: "The user's own command." } };
  const host = await Opencode.start(t, {}, { plugin: { mode: "suggest" }, config: { command } });
  await host.ask("", [write("a.js", noisy("a"))], ["--command", "judge-comments"]);
  assert.equal(host.read("a.js"), noisy("a"));
  assert.match(host.model.told, /The user's own command[\s\S]*a\.js:1 `\/\/ Set the value`: remove it/);
});

test("an edit that the user's permissions forbid stays forbidden", async (t) => {
  const host = await Opencode.start(t, {}, { config: { permission: { edit: { "*": "allow", "private/*": "deny" } } } });
  await host.ask("Go", [write("private/a.js", noisy("a")), write("b.js", noisy("b"))]);
  assert.deepEqual([host.read("private/a.js"), host.read("b.js")], [undefined, "let b = 1;\n"]);
});
