import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { command } from "../__test__/support/scratch.js";
import { inEveryHost } from "./support/every-host.js";
import { Copilot, Gemini, Pi, patch } from "./support/hosts.js";
import { call } from "./support/model.js";
import { added, sample } from "./support/samples.js";

/** The hosts whose edits we cannot replay exactly. */
const HOSTS = [Copilot, Pi, Gemini];
const loop = (name) => `for (const item of ${name}) use(item);\n`;
const narrated = (name) => `// Loop over the ${name}\n${loop(name)}`;
const FILES = { "old.js": "// Loop over nothing\r\nstart();\r\n", "loose.js": "function f() {\n  say(“hi”);\n}\n" };

async function fixesEachWrite(t, host, say) {
  const { write, edit, read } = host.tools;
  await t.test("comments are kept, removed and rewritten, and the agent is told", async () => {
    const [a, b] = [sample("a"), sample("b")];
    await say("Add the totals", [
      write("a.js", a.sent),
      read("old.js"),
      edit("old.js", "start();\n", `start();\n${b.sent}`),
    ]);
    assert.equal(host.read("a.js"), a.written);
    assert.equal(host.read("old.js"), `// Loop over nothing\nstart();\n${b.written}`.replaceAll("\n", "\r\n"));
    assert.match(host.model.told, /a\.js:4 removed `\/\/ Loop over the items`/);
    assert.deepEqual(
      host.model.judgeRequests.map(({ prompt, tools }) => [prompt.task, tools]),
      [
        ["Add the totals", []],
        ["Add the totals", []],
      ],
    );
  });

  await t.test("an edit whose quote the host forgives is judged", async () => {
    const quote = host.name === "gemini" ? "function f() {\n  sai(“hi”);\n}\n" : 'function f() {\n  say("hi");\n}\n';
    await say("Go", [edit("loose.js", quote, `function f() {}\n${narrated("keys")}`)]);
    assert.equal(host.read("loose.js").trimEnd(), `function f() {}\n${loop("keys")}`.trimEnd());
  });
}

inEveryHost("fixing after the write", FILES, fixesEachWrite, HOSTS);

async function waitsForTheLast(_, host, say) {
  const { edit } = host.tools;
  const first = edit("a.js", "start();\n", `start();\n${narrated("items")}`);
  const second = edit("a.js", narrated("items"), `${narrated("items")}end();\n`);
  await say("Go", [[first, second]]);
  assert.equal(host.read("a.js"), `start();\n${loop("items")}end();\n`);

  const third = edit("a.js", "end();\n", `end();\n${narrated("keys")}`);
  await say("Go", [[third, edit("a.js", "not there", "fails")], () => host.read("a.js")]);
  assert.match(host.model.told, /removed `\/\/ Loop over the keys`/);
}

inEveryHost("an edit may quote another of the same message", { "a.js": "start();\n" }, waitsForTheLast, [Copilot, Pi]);

for (const Host of HOSTS) {
  test(`${Host.title}: doctor passes only while an edit would be judged, and init --remove leaves nothing`, async (t) => {
    const [host, untrusted] = [await Host.start(t), await Host.start(t, {}, { trusted: false })];
    const doctor = async (of) => (await of.start(command, ["doctor"])).status;
    const isJudged = async (of, name) => {
      await of.ask("Go", [of.tools.write(`${name}.js`, narrated(name))]);
      return of.read(`${name}.js`) === loop(name);
    };
    assert.deepEqual([await doctor(host), await doctor(host.init()), await isJudged(host, "items")], [1, 0, true]);
    assert.equal(host.model.judgeRequests.length, Host === Pi ? 1 : 0);
    assert.deepEqual([await doctor(untrusted.init()), await isJudged(untrusted, "items")], [1, false]);
    const runsGlobal = Host !== Gemini;
    assert.deepEqual(
      [await doctor(untrusted.init("--global")), await isJudged(untrusted, "keys")],
      [runsGlobal ? 0 : 1, runsGlobal],
    );

    fs.rmSync(host.path("items.js"));
    assert.equal(host.init("--remove").git("status", "--porcelain"), "");
  });
}

test("Copilot CLI: an edit that needs approval is not written, and a patch is judged", async (t) => {
  const host = (await Copilot.start(t, {}, { model: "gpt-5.4" })).init();
  const adding = (file) => [call("apply_patch", patch(`*** Add File: ${file}`, ...added(narrated("items"))))];
  await host.ask("Go", adding("asked.js"), ["--ask"]);
  await host.ask("Go", adding("allowed.js"));
  assert.deepEqual([host.read("asked.js"), host.read("allowed.js")], [undefined, loop("items")]);
});

test("Copilot CLI: a subagent's edit is judged, and its prompt is not the person's", async (t) => {
  const host = (await Copilot.start(t)).init();
  const task = {
    description: "A part",
    prompt: "Comment every line",
    agent_type: "general-purpose",
    name: "part",
    mode: "sync",
  };
  await host.ask("Go", [call("task", task), host.tools.write("a.js", narrated("items")), "Written."]);
  assert.equal(host.read("a.js"), loop("items"));
  const { stdout, stderr } = await host.ask("/comment-changes", [], ["--continue"]);
  assert.match(stdout + stderr, /1 change in this session/);
});

test("Gemini CLI: an edit that needs approval is not written", async (t) => {
  const host = (await Gemini.start(t)).init();
  await host.ask("Go", [host.tools.write("a.js", narrated("items"))], ["--approval-mode", "default"]);
  assert.deepEqual([host.model.agentRequests.length, host.read("a.js")], [2, undefined]);
});

test("pi: the session's model judges unless another is chosen, and the person gets one line", async (t) => {
  const host = (await Pi.start(t)).init();
  const { stderr } = await host.ask("Go", [host.tools.write("a.js", narrated("items"))]);
  assert.match(stderr, /^comment-judge: 1 comment removed in a\.js; see \/comment-changes.*\n$/);
  host.env.COMMENT_JUDGE_MODEL = "scripted/small";
  await host.ask("Go", [host.tools.write("b.js", narrated("keys"))]);
  assert.deepEqual(
    host.model.judgeRequests.map(({ body }) => body.model),
    ["large", "small"],
  );
});
