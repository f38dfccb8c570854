import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { byWording, ScriptedModel } from "../e2e/support/model.js";
import { command, Scratch, until } from "./support/scratch.js";

const KEY = "an-ordinary-looking-key";
const CODE = "// Set the value\nlet a = 1;\n// Set the other\nlet b = 2;\n";

async function setUp(t) {
  const [scratch, model] = [new Scratch().write({ "a.js": CODE }), await ScriptedModel.start(t)];
  Object.assign(scratch.env, {
    COMMENT_JUDGE_BACKEND: "openai",
    COMMENT_JUDGE_ENDPOINT: `${model.url}/v1/`,
    COMMENT_JUDGE_API_KEY: KEY,
    COMMENT_JUDGE_MODEL: "small",
  });
  const check = async (...flags) => {
    const { status, stdout, stderr } = await scratch.start(command, [
      "check",
      "--format",
      "json",
      "--log",
      "../log",
      ...flags,
    ]);
    assert.ok(![stdout, stderr, scratch.read("../log")].join().includes(KEY));
    return { status, stderr, actions: JSON.parse(stdout).comments.map(({ action }) => action) };
  };
  return { scratch, model, check };
}

test("a second check makes no model call, until the code, rules or model change", async (t) => {
  const { scratch, model, check } = await setUp(t);
  const first = await check();
  const [{ body, headers }] = model.judgeRequests;
  assert.deepEqual(
    [first.actions, body.model, body.response_format.type, headers.authorization],
    [["remove", "remove"], "small", "json_schema", `Bearer ${KEY}`],
  );
  assert.deepEqual([await check(), model.judgeRequests.length], [first, 1]);
  await check("--no-cache");
  await check("--model", "other");
  scratch.write({ ".comment-judge.md": "Be brief." });
  await check();
  scratch.write({ "a.js": CODE.replace("2", "3") });
  await check();
  assert.equal(model.judgeRequests.length, 5);
});

test("a server without schemas is asked in plain text, and fenced or cut-off JSON is read", async (t) => {
  const { model, check } = await setUp(t);
  model.judge = (prompt, { body }) =>
    body.response_format
      ? { status: 400, text: "response_format is not supported" }
      : { text: `\`\`\`json\n${JSON.stringify(byWording(prompt).json).slice(0, -20)}` };
  const { status, actions } = await check();
  assert.deepEqual([status, actions], [2, ["remove", "unjudged"]]);
  assert.match(model.judgeRequests.at(-1).system, /Its schema/);
});

test("429 and a server that is loading are waited out, but only inside the timeout", async (t) => {
  const { model, check } = await setUp(t);
  const busy = (seconds, status = 429, text = "slow down") => ({ status, text, headers: { "retry-after": seconds } });
  const answers = [busy("0"), busy(new Date(0).toUTCString()), ...Array(4).fill(busy("0", 503, "Loading model"))];
  model.judge = (prompt) => answers.shift() ?? byWording(prompt);
  assert.deepEqual((await check("--no-cache")).actions, ["remove", "remove"]);
  answers.push(busy("3600"));
  assert.match((await check("--no-cache")).stderr, /answered 429: slow down; the rate limit outlasts `timeoutMs`/);
});

test("a wrong key, a refusal and a hang each name their cause", async (t) => {
  const { model, check } = await setUp(t);
  for (const [answer, cause, timeout = "30000"] of [
    [{ status: 401, text: `Incorrect key ${KEY}` }, /answered 401: Incorrect key \[masked\]; check `apiKey`/],
    [{ text: "I cannot help with that." }, /I cannot help with that/],
    [{ status: 200, text: "the provider is down" }, /the provider is down/],
    [new Promise(() => {}), /timed out/, "300"],
  ]) {
    model.judge = () => answer;
    const { status, stderr, actions } = await check("--timeout-ms", timeout);
    assert.deepEqual([status, actions], [2, ["unjudged", "unjudged"]]);
    assert.match(stderr, cause);
  }
});

const isAlive = (pid) =>
  fs.existsSync(`/proc/${pid}/stat`) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));

for (const ending of ["a timeout", "our own death"]) {
  test(`${ending} ends the client's whole process group`, { skip: process.platform !== "linux" }, async () => {
    const scratch = new Scratch().write({
      "a.js": CODE,
      "../bin/claude":
        '#!/bin/sh\necho "$*" > "$HOME/args"\ncat > "$HOME/input"\nsleep 600 &\necho $! > "$HOME/pid"\nwait\n',
    });
    fs.chmodSync(scratch.path("../bin/claude"), 0o755);
    const env = { PATH: `${scratch.path("../bin")}:/usr/bin:/bin` };
    const run = scratch.start(
      command,
      ["check", "--backend", "claude", "--timeout-ms", ending === "a timeout" ? "2000" : "60000"],
      { env },
    );
    const pid = await until(() => scratch.read("../home/pid")?.trim(), "the client to start");
    if (ending !== "a timeout") run.child.kill("SIGKILL");
    await run;
    await until(() => !isAlive(pid), "the client's child to end");
    assert.deepEqual(
      ["args", "input"].map((file) => scratch.read(`../home/${file}`).includes("Set the value")),
      [false, true],
    );
  });
}

test("a client that is not installed is named", () => {
  const { status, stderr } = new Scratch()
    .write({ "a.js": CODE })
    .run(["check", "--backend", "codex"], { env: { PATH: "/nowhere" } });
  assert.equal(status, 2);
  assert.match(stderr, /`codex` is not on PATH/);
});
