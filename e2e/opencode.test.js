import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { until } from "../__test__/support/scratch.js";
import { patch } from "./support/hosts.js";
import { byWording, call, REASON } from "./support/model.js";
import { OPENCODES, Opencode2 } from "./support/opencode.js";
import { added, KEPT, NEEDS_AUTHOR, STORY, sample } from "./support/samples.js";

const never = () => new Promise(() => {});
const noisy = (name) => `// Set the value\nlet ${name} = 1;\n`;
const lineAbout = (file) =>
  `comment-judge: 1 comment removed in ${file}; see /comment-changes or \`comment-judge last\``;

for (const Opencode of OPENCODES) describe(Opencode.title, () => judging(Opencode));

function judging(Opencode) {
  const { write, edit, read, subagent } = Opencode.tools;
  const isFirstVersion = Opencode.major === 1;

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
    assert.deepEqual([request.body.model, request.tools], ["small", isFirstVersion ? ["StructuredOutput"] : []]);
    assert.match(request.prompt.task, /Add the totals/);
    assert.doesNotMatch(JSON.stringify(request.body), /rhyme|opencode/i);
    assert.match(host.log(stderr).join("\n"), /write: 3 comments judged/);
    assert.deepEqual(host.warnings(stderr), []);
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
      "+",
      "+var n = 1",
      "*** Delete File: gone.js",
    );
    await host.ask("Patch it", [Opencode.tools.patch(patchText)]);

    assert.deepEqual(
      ["a.js", "moved.py", "c.go", "b.py", "gone.js"].map((file) => host.read(file)),
      [a.written, "a = 1\nb = 2\n", "package c\n\nvar n = 1\n", undefined, undefined],
    );
    assert.deepEqual(
      host.model.judgeRequests.map((request) => request.body.model),
      ["other"],
    );
    assert.match(host.model.told, /moved\.py:2 removed `# Set the second value`/);
  });

  test("in one running opencode", async (t) => {
    const host = await Opencode.start(t, {}, { plugin: { timeoutMs: 5000, cache: false } });
    const { session: newSession, output } = await host.serve(t);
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

    await scenario(
      "the person gets a lasting line that the agent does not, and a subagent's edit is judged",
      async (session) => {
        await session.say("Go", [write("seen.js", noisy("seen"))]);
        const linesAre = (count) => until(async () => (await session.linesForPerson()).length === count, "our line");
        await linesAre(1);
        assert.deepEqual(await session.linesForPerson(), [lineAbout("seen.js")]);
        assert.doesNotMatch(host.model.told, /1 comment removed/);
        if (isFirstVersion) {
          const { state } = (await session.parts()).find((part) => part.tool === "write");
          assert.equal(state.input.content, "let seen = 1;\n");
        }
        await session.say("Delegate", [subagent("Write the part"), write("part.js", noisy("part")), "Written."]);
        assert.equal(host.read("part.js"), "let part = 1;\n");
        assert.equal(host.model.judgeRequests.at(-1).prompt.task, "Delegate");
        await linesAre(2);
        assert.deepEqual(host.warnings(output.stderr), []);
      },
    );

    await scenario("the whole request for one comment is under 5,000 bytes", async ({ say }) => {
      const code = (mark) =>
        `export function total(items) {\n${"  prepare(items, { retries: 3, mode: 'careful', label: 'some longer argument' });\n".repeat(12)}${mark}  for (const item of items) add(item);\n${"  finish(items, { retries: 3, mode: 'careful', label: 'some longer argument' });\n".repeat(12)}}\n`;
      await say("Add a function that totals the items of a cart", [
        write("size.js", code("  // Loop over the items\n")),
      ]);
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
      assert.match(between[1], /was not written[\s\S]*or delete it:.{1,2}- pay\.js:1 /s);
      assert.equal(host.read("pay.js"), content);
      assert.match(host.model.told, /:\n- pay\.js:1/);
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
        const warnings = host.warnings(output.stderr).filter((line) => !line.includes('message="stream error"'));
        assert.equal(warnings.length, 3, warnings.join("\n"));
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
        read("from.js"),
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
          edit(
            "loose.js",
            isFirstVersion ? "a();\nb();" : "    a(); \n    b();",
            "    a();\n    // Set the value\n    let c = 1;",
          ),
          edit("all.js", "x();", "// Set the price\n$& pay('$$');", true),
          write("stale.js", noisy("stale")),
          edit("stale.js", "// Set the value\nlet stale = 1;", "// Set the value\nlet stale = 2;"),
        ]);
        // opencode 1's loose match swallows the last line's carriage return, with or without us.
        const [lineEnd, paid] = isFirstVersion ? ["\n", "x(); pay('$');"] : ["\r\n", "$& pay('$$');"];
        assert.equal(host.read("loose.js"), `function f() {\r\n    a();\r\n    let c = 1;${lineEnd}}\r\n`);
        assert.equal(host.read("all.js"), `${paid}\ny();\n${paid}\n`);
        assert.equal(host.read("stale.js"), "let stale = 2;\n");
      },
    );

    await scenario(
      "an abort in the middle of a verdict ends the judge and writes nothing",
      async ({ say, interrupt }) => {
        host.model.judge = never;
        const turn = say("Go", [write("aborted.js", noisy("aborted"))]);
        await until(() => host.model.judgeRequests.length === 1, "the judge to be asked");
        await interrupt();
        await turn;
        await until(() => host.model.judgeRequests[0].closed, "the judge's request to end");
        await until(async () => (await sessions.at(-1).children()).length === 0, "the child to go");
        assert.equal(host.read("aborted.js"), undefined);
        assert.doesNotMatch(host.warnings(output.stderr).join("\n"), /interrupted/);
      },
    );

    await scenario(
      "/judge-comments lists the changes, and the edits that make them are not judged again",
      async ({ command }) => {
        const { sent, written } = sample("branch");
        host.commit().write({ "branch.js": sent });
        await command("judge-comments", "", [
          call("judge_comments", { base: "", paths: [] }),
          edit("branch.js", "  // Loop over the items\n", ""),
          edit("branch.js", STORY, `// ${REASON}`),
        ]);
        assert.match(host.model.told, /Call the `judge_comments` tool/);
        assert.match(host.model.told, /3 added comments: 1 kept, 1 to remove, 1 to rewrite/);
        assert.match(
          host.model.told,
          /branch\.js:4 remove: \/\/ Loop over the items\nReason: It restates the code\. \[[a-z-]+\]\nDelete these lines:\n```\n {2}\/\/ Loop over the items\n```/,
        );
        assert.equal(host.read("branch.js"), written);
        assert.equal(host.model.judgeRequests.length, 1);
      },
    );

    await scenario("/comment-audit reports rot in old comments and edits nothing", async ({ command }) => {
      const rotten = "// Retries 3 times.\nconst MAX_RETRIES = 5;\n";
      host.commit({ "rot.js": rotten });
      await command("comment-audit", "rot.js", [
        call("audit_comments", { paths: ["rot.js"], all: false, confirmed: false }),
      ]);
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
      async () =>
        (await Promise.all(sessions.map((session) => session.children())))
          .flat()
          .every(({ title }) => title !== "comment-judge"),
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
    const session = await (await host.serve(t)).session();
    await session.command("judge-comments", "", [write("a.js", noisy("a"))]);
    assert.equal(host.read("a.js"), noisy("a"));
    assert.match(host.model.told, /The user's own command[\s\S]*Remove it:\n- a\.js:1 `\/\/ Set the value`/);
  });

  test("an edit that the user's permissions forbid stays forbidden", async (t) => {
    const host = await Opencode.start(
      t,
      {},
      { config: { permission: { edit: { "*": "allow", "private/*": "deny" } } } },
    );
    await host.ask("Go", [write("private/a.js", noisy("a")), write("b.js", noisy("b"))]);
    assert.deepEqual([host.read("private/a.js"), host.read("b.js")], [undefined, "let b = 1;\n"]);
  });
}

test("two projects on one opencode 2 service share no settings, state, folder or event", async (t) => {
  const { write, shell } = Opencode2.tools;
  const host = await Opencode2.start(t, {}, { plugin: false });
  const other = path.join(host.base, "other");
  host.write({ [`${other}/.comment-judge.md`]: "Rules of the other project." }).git("init", "-q", other);
  host.init().setOptions("opencode.json", { log: "verdicts.jsonl" });
  host.run(["init", "opencode"], { cwd: other });
  const { session, output } = await host.serve(t, { COMMENT_JUDGE_MODEL: "scripted/other" });
  const [here, there] = [await session(), await session(other)];

  await here.command("comment-chat", "");
  await here.say("The first task", [write("a.js", noisy("a"))]);
  assert.deepEqual(host.warnings(output.stderr), []);
  await there.say("The second task", [write("a.js", noisy("b")), shell("pwd > where")]);
  assert.deepEqual(
    [host.read("a.js"), host.read(`${other}/a.js`), host.read(`${other}/where`)],
    ["let a = 1;\n", "let b = 1;\n", `${other}\n`],
  );
  assert.deepEqual(
    host.model.judgeRequests.map(({ prompt, body }) => [prompt.task, prompt.rules, body.model]),
    [
      ["The first task", undefined, "other"],
      ["The second task", "Rules of the other project.", "agent"],
    ],
  );
  assert.equal(host.read("verdicts.jsonl").trim().split("\n").length, 1);
  assert.equal(host.read(`${other}/verdicts.jsonl`), undefined);
  const lines = await there.linesForPerson();
  const ignored = /COMMENT_JUDGE_MODEL is ignored, because the host's service was started in another project/;
  assert.match(lines.join("\n"), ignored);
  assert.deepEqual(
    lines.filter((line) => !line.includes(" is ignored, ")),
    [lineAbout("a.js")],
  );

  const asked = host.model.agentRequests.length;
  host.write({ [`${other}/b.js`]: "// @agent act in the other project\n", "b.js": "// @agent act in this project\n" });
  await until(() => host.model.agentRequests.length > asked, "the hand-over");
  await pause(2500);
  assert.equal(host.model.agentRequests.length, asked + 1);
  assert.match(host.model.told, /The first task[\s\S]*act in this project/);
  assert.doesNotMatch(host.model.told, /The second task|in the other project/);
});
