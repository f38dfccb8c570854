import assert from "node:assert/strict";
import fs from "node:fs";
import https from "node:https";
import { test } from "node:test";
import { byWording, ScriptedModel } from "../e2e/support/model.js";
import { command, Scratch, until } from "./support/scratch.js";

const KEY = "an-ordinary-looking-key";
const CODE = "// Set the value\nlet a = 1;\n// Set the other\nlet b = 2;\n";

const formatsAsked = (model) => model.judgeRequests.map(({ body }) => body.response_format?.type ?? "text");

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

test("a 500, and a 429 that comes under status 200, are sent again as they were", async (t) => {
  const { model, check } = await setUp(t);
  const headers = { "retry-after": "0" };
  const answers = [
    { status: 500, text: "internal error", headers },
    { status: 200, code: 429, text: "the provider is busy", headers },
  ];
  model.judge = (prompt) => answers.shift() ?? byWording(prompt);
  assert.deepEqual((await check()).actions, ["remove", "remove"]);
  assert.deepEqual(formatsAsked(model), ["json_schema", "json_schema", "json_schema"]);

  model.judge = () => ({ status: 200, code: 429, text: "the provider is busy", headers: { "retry-after": "3600" } });
  assert.match((await check("--no-cache")).stderr, /answered 429: the provider is busy; the rate limit outlasts/);
});

test("a 400 is sent again only where another format could cure it", async (t) => {
  const { model, check } = await setUp(t);
  for (const [text, accepted, formats, advice] of [
    ["This model's maximum context length is 4096 tokens", "nothing", ["json_schema"], /set `contextTokens`/],
    ["small is not a valid model ID", "nothing", ["json_schema"], /check `endpoint` and `model`/],
    ["Bad request", "nothing", ["json_schema", "text"], /answered 400: Bad request/],
    ["Bad request", "text", ["json_schema", "text"]],
    ["Structured outputs are not supported", "json_object", ["json_schema", "json_object"]],
  ]) {
    model.judgeRequests = [];
    model.judge = (prompt) => (formatsAsked(model).at(-1) === accepted ? byWording(prompt) : { status: 400, text });
    const { status, stderr } = await check("--no-cache");
    assert.deepEqual([status, formatsAsked(model)], [advice ? 2 : 1, formats], text);
    if (advice) assert.match(stderr, advice);
  }
});

test("an empty answer is asked for again in plain text, and a 402 again with an output limit", async (t) => {
  const { model, check } = await setUp(t);
  const onlyReasoning = { choices: [{ message: { content: "", reasoning_content: "{}" }, finish_reason: "stop" }] };
  model.judge = (prompt, { body }) => (body.response_format ? { body: onlyReasoning } : byWording(prompt));
  assert.deepEqual([(await check("--no-cache")).status, formatsAsked(model)], [1, ["json_schema", "text"]]);

  model.judge = (prompt, { body }) => (body.max_tokens ? byWording(prompt) : { status: 402, text: "Add credits" });
  assert.deepEqual((await check("--no-cache")).actions, ["remove", "remove"]);
});

test("an account without credit is not asked again, and an error in a list is read", async (t) => {
  const { model, check } = await setUp(t);
  const error = { message: "Invalid model" };
  for (const [answer, message, requests] of [
    [{ status: 429, code: "insufficient_quota", text: "Over quota" }, /429: Over quota; add credit/, 1],
    [{ status: 402, text: "No credit" }, /402: No credit; add credit/, 2],
    [{ status: 400, body: [{ error }] }, /400: Invalid model;/, 1],
    [{ status: 400, body: { errors: [error] } }, /400: Invalid model;/, 1],
  ]) {
    Object.assign(model, { judge: () => answer, judgeRequests: [] });
    assert.match((await check()).stderr, message);
    assert.equal(model.judgeRequests.length, requests);
  }
});

test("a server is trusted if the system's certificate store vouches for it", async (t) => {
  const { scratch, check } = await setUp(t);
  const [key, cert] = [scratch.path("../key.pem"), scratch.write({ "../store/README": "" }).path("../store/cert.pem")];
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE".split(" ");
  await scratch.start("openssl", [
    "req",
    "-x509",
    "-newkey",
    "ed25519",
    "-nodes",
    ...subject,
    "-keyout",
    key,
    "-out",
    cert,
  ]);
  const server = https.createServer({ key: scratch.read(key), cert: scratch.read(cert) }, (request, response) =>
    request.resume().on("end", () => response.writeHead(401).end("Reached")),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  scratch.env.COMMENT_JUDGE_ENDPOINT = `https://127.0.0.1:${server.address().port}/v1`;

  assert.match((await check()).stderr, /cannot be reached: .*certificate/);
  scratch.env.SSL_CERT_DIR = scratch.path("../store");
  assert.match((await check()).stderr, /answered 401: Reached/);
});

test("no command runs the program that a repository names as its file monitor", () => {
  const scratch = new Scratch({ "a/a.js": "a();\n", "b/b.js": "b();\n" });
  scratch.git("sparse-checkout", "set", "--sparse-index", "a");
  scratch.git("config", "core.fsmonitor", `touch ${scratch.base}/ran #`);
  scratch.write({ "a/a.js": `// See \`removedHelper()\` in b/gone.js.\n${CODE}` });
  for (const args of [["check"], ["check", "--staged"], ["audit", "--all"]])
    assert.notEqual(scratch.run(args).status, 2);
  assert.equal(scratch.read("../ran"), undefined);
});

test("a strict endpoint is given a schema that requires every field", async (t) => {
  const { model, check } = await setUp(t);
  await check();
  const { properties, required } =
    model.judgeRequests[0].body.response_format.json_schema.schema.properties.verdicts.items;
  assert.deepEqual(required, Object.keys(properties));
});

test("contextTokens sizes the batches, maxCalls counts them, and a prompt that would be cut is not sent", async (t) => {
  const { scratch, model, check } = await setUp(t);
  const content = Array.from({ length: 12 }, (_, n) => `// Set the value ${n}\nlet a${n} = ${n};\n`).join("");
  scratch.write({ "a.js": content }).env.COMMENT_JUDGE_CONTEXT_TOKENS = "1500";
  assert.deepEqual((await check("--no-cache")).actions, Array(12).fill("remove"));
  assert.ok(model.judgeRequests.length >= 3);

  model.judgeRequests = [];
  const event = { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path: "b.js", content } };
  await scratch.hook("claude", event, { COMMENT_JUDGE_MAX_CALLS: "2" });
  assert.equal(model.judgeRequests.length, 2);

  scratch.env.COMMENT_JUDGE_CONTEXT_TOKENS = "300";
  assert.match((await check("--no-cache")).stderr, /does not fit the context .* set `contextTokens`/);
  assert.equal(model.judgeRequests.length, 2);
});

test("each back end has its own model, which the variable and the flag beat and a project cannot choose", async (t) => {
  const { scratch, model, check } = await setUp(t);
  const config = "../home/.config/comment-judge/config.toml";
  const asked = async (files, ...flags) => {
    scratch.write(files);
    await check("--no-cache", ...flags);
    return model.judgeRequests.pop().body.model;
  };
  assert.equal(await asked({ [config]: 'models.openai = "own"\nmodel = "shared"' }), "small");
  delete scratch.env.COMMENT_JUDGE_MODEL;
  assert.equal(await asked({}), "own");
  assert.equal(await asked({}, "--model", "flag"), "flag");
  assert.equal(await asked({ [config]: 'model = "shared"\n[models]\ncodex = "other"' }), "shared");
  const cloned =
    'model = "cloned"\n[models]\nopenai = "cloned"\n[[override]]\npaths = ["**"]\nmodels.openai = "cloned"';
  assert.equal(await asked({ ".comment-judge.toml": cloned }), "shared");

  const { status, stderr } = scratch.write({ [config]: '[models]\ncodx = "other"' }).run(["check"]);
  assert.equal(status, 2);
  assert.match(stderr, /`models` .* under claude, codex, gemini, opencode, pi or openai/);
});

test("doctor's advice for one host leaves the other's model alone", () => {
  const scratch = new Scratch();
  scratch.env.PATH = scratch.tmp;
  for (const host of ["claude", "codex"]) scratch.run(["init", host]);
  const doctor = (config) =>
    scratch.write({ "../home/.config/comment-judge/config.toml": config }).run(["doctor"]).stdout;
  assert.match(doctor(""), /session's own model .* set `codex` under `\[models\]`/);
  const advised = doctor('[models]\ncodex = "gpt-5-mini"');
  assert.match(advised, /the judge is claude haiku[\s\S]*the judge is codex gpt-5-mini/);
  assert.doesNotMatch(advised, /session's own model/);
  assert.match(doctor('model = "gpt-5-mini"'), /warning: `model` applies to every back end, so Claude Code is asked/);
});

test("doctor gives the way out when a client fails, and does not send the reader to doctor", () => {
  const scratch = new Scratch();
  scratch.env.PATH = scratch.tmp;
  for (const client of ["claude", "codex", "gemini"]) {
    fs.writeFileSync(`${scratch.tmp}/${client}`, "#!/bin/sh\necho 'Not logged in' >&2\nexit 1\n", { mode: 0o755 });
    const { stdout } = scratch.run(["doctor", "--backend", client]);
    assert.match(stdout, new RegExp(`error: ${client} failed: Not logged in .*; check that .${client}. is logged in`));
    assert.doesNotMatch(stdout, /comment-judge doctor/);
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
