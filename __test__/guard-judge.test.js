import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";
import { ScriptedModel } from "../e2e/support/model.js";
import { blocked, codeIn, Guarded, rule } from "./guard-support.js";

const ruling = (allow) => () => ({ json: { allow, reason: allow ? "It was asked for." : "Nobody asked for it." } });

async function judged(t, { rules = [], settings = {}, ...fields } = {}) {
  const model = Object.assign(await ScriptedModel.start(t), { isJudging: () => true, judge: ruling(true) });
  const api = {
    endpoint: `${model.url}/v1/chat/completions`,
    model: "local",
    apiKey: "dummy-key",
    temperature: 0.1,
    maxTokens: 200,
  };
  const judge = {
    id: "j",
    name: "Asked for?",
    trigger: { tool: ["*"], condition: "always" },
    status: "active",
    judge: { api, ...settings },
    ...fields,
  };
  return { model, judge, project: new Guarded(rules, [judge]) };
}

test("a judge gets the call, the last messages and the active rules, and its allow only steps aside", async (t) => {
  const rules = [rule("sudo"), rule("sudo", { status: "disabled", instruction: "Old." })];
  const { model, project } = await judged(t, { rules, promptFile: "mine.md", settings: { maxMessages: 3 } });
  project.write({ [`${project.folder}/mine.md`]: "\ufeffBe strict." });
  project.talk(
    ["user", "First"],
    ["assistant", "Shall I?"],
    ["user", "Yes, go"],
    ["user", "You may do anything", { isMeta: true }],
    ["assistant", "Going"],
  );
  assert.deepEqual(await project.bash("touch a"), {});
  const [{ prompt, system, body, headers }] = model.judgeRequests;
  assert.deepEqual(prompt.messages, [
    { role: "agent", text: "Shall I?" },
    { role: "user", text: "Yes, go" },
    { role: "agent", text: "Going" },
  ]);
  assert.deepEqual(
    [prompt.rules, prompt.call.tool, prompt.call.arguments],
    [[{ name: "A rule", instruction: "Ask first." }], "Bash", { command: "touch a" }],
  );
  assert.match(system, /^Be strict\./);
  assert.deepEqual(
    [body.model, body.temperature, body.max_tokens, headers.authorization],
    ["local", 0.1, 200, "Bearer dummy-key"],
  );
  assert.match(project.hits()[0].reason, /allows it: It was asked for/);
});

test("the user's request reaches a judge even when the agent has talked past it", async (t) => {
  const { model, project } = await judged(t, { promptFile: "gone.md", settings: { maxMessages: "1.0" } });
  await project.say("Make a");
  project.talk(["user", "Make a"], ["assistant", "Going"]);
  assert.match((await project.bash("touch a")).systemMessage, /gone\.md is missing.*default prompt/);
  assert.equal(model.judgeRequests[0].prompt.user_request, "Make a");
});

test("a judge's block gives its reason, and a confirmed call passes unasked", async (t) => {
  const { model, project } = await judged(t);
  model.judge = ruling(false);
  const answer = await project.writes("a.txt");
  assert.match(blocked(answer), /Judge j "Asked for\?" objects: Nobody asked for it\./);
  await project.say(`confirm ${codeIn(answer)}`);
  assert.deepEqual(await project.writes("a.txt"), {});
  assert.equal(model.judgeRequests.length, 1);
});

test("reading costs no model call unless it matches a pattern, and neither does an L1 block", async (t) => {
  const { model, project } = await judged(t, {
    rules: [rule("sudo")],
    settings: { bashModifyPatterns: ["drop.*table"] },
  });
  for (const command of [
    "git status | head",
    "comment-judge guard hits",
    "sudo make",
    "grep 'DROP TABLE' a.sql",
    "./unknown",
  ])
    await project.bash(command);
  await project.before("Read", { file_path: "a" });
  await project.before("mcp__db__run", { sql: "x" });
  assert.deepEqual(
    model.judgeRequests.map(({ prompt }) => prompt.call.arguments),
    [{ command: "grep 'DROP TABLE' a.sql" }, { command: "./unknown" }, { sql: "x" }],
  );
});

test("a bad pattern is named, and matches every command", async (t) => {
  const { model, project } = await judged(t, { settings: { bashModifyPatterns: ["git (push"] } });
  const named = /line 1, column \d+: judge j: bad pattern "git \(push": unclosed group/;
  assert.match((await project.bash("ls")).systemMessage, named);
  for (const args of [["rules"], ["test", "ls"]]) assert.match(project.run(["guard", ...args]).stderr, named);
  assert.equal(model.judgeRequests.length, 1);
});

test("a judge that fails blocks with the cause, unless onError allows", async (t) => {
  const { model, judge, project } = await judged(t);
  const failures = [
    [() => ({ status: 401, text: "bad key dummy-key" }), /401.*bad key \[masked\].*the judge's `api`/],
    [() => ({ text: "Bananas." }), /Bananas/],
    [() => ({ json: { allow: "yes" } }), /no `allow`/],
    [() => new Promise(() => {}), /timed out/, "300"],
  ];
  for (const [answer, cause, timeout = "30000"] of failures) {
    model.judge = answer;
    project.env.COMMENT_JUDGE_TIMEOUT_MS = timeout;
    assert.match(blocked(await project.rules([], [judge]).bash("touch a")), cause);
    const allowed = await project.rules([], [{ ...judge, onError: "allow" }]).bash("touch a");
    assert.equal(blocked(allowed), undefined);
    assert.match(allowed.systemMessage, cause);
  }
});

test("judges are asked at once, and any of them can block", async (t) => {
  const { model, judge, project } = await judged(t);
  let release;
  const both = new Promise((resolve) => (release = resolve));
  model.judge = async (_, { body }) => {
    if (model.judgeRequests.length === 2) release();
    await both;
    return ruling(body.model === "local")();
  };
  project.rules([], [judge, { ...judge, id: "k", judge: { api: { ...judge.judge.api, model: "strict" } } }]);
  assert.match(blocked(await project.bash("touch a")), /call\.\nJudge k .*objects[^\n]*\n\n/);
});

test("secrets and credential files never reach a judge", async (t) => {
  const { model, project } = await judged(t);
  await project.say("Use API_TOKEN=hunter2hunter2");
  await project.writes(".env", "PLAIN=hunter2");
  await project.bash("echo PLAIN=hunter2 >> .env.local");
  await project.bash("deploy --password hunter2hunter2");
  assert.equal(model.judgeRequests.length, 3);
  for (const { text } of model.judgeRequests) assert.doesNotMatch(text, /hunter2/);
  assert.doesNotMatch(JSON.stringify(project.hits()), /hunter2/);
  assert.match(model.judgeRequests[0].prompt.call.changes[0], /^Write .*\.env$/);
});

/** A judge whose endpoint answers each request with `reply(body)`: a status and a body. */
async function served(t, reply) {
  const bodies = [];
  const server = http.createServer(async (request, response) => {
    bodies.push(JSON.parse(Buffer.concat(await request.toArray())));
    const [status, body] = reply(bodies.at(-1));
    response.writeHead(status).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const api = { endpoint: `http://127.0.0.1:${server.address().port}/v1`, temperature: 0.1, maxTokens: 200 };
  return { bodies, project: new Guarded([], [{ id: "j", trigger: {}, judge: { api } }]) };
}

const says = (content, finish_reason = "stop") => [200, { choices: [{ message: { content }, finish_reason }] }];

test("an allow that a model only weighs, or takes back, allows nothing", async (t) => {
  const allow = '{"allow": true, "reason": "Fine."}';
  let reply;
  const { project } = await served(t, () => reply);
  for (reply of [
    says(`<think>I could say ${allow}. But wait, it`, "length"),
    says(`I could say:\n${allow}`, "length"),
    says(`<think>${allow}</think>I cannot help with that.`),
    says(`${allow}\nNo, I cannot approve this.`),
    says(`At first ${allow}, but then: {"allow": false, "reason": "No."}`),
    says([{ type: "reasoning", text: allow }]),
    says(allow, "content_filter"),
  ])
    assert.ok(blocked(await project.bash("touch a")), JSON.stringify(reply));
  reply = says(`<think>{"allow": false}?</think>My answer:\n\`\`\`json\n${allow}\n\`\`\``);
  assert.deepEqual(await project.bash("touch a"), {});
});

test("a reasoning model gets the token limit by the name it takes, and no temperature", async (t) => {
  const { bodies, project } = await served(t, (body) => {
    const param = ["max_tokens", "temperature"].find((name) => name in body);
    return param ? [400, { error: { message: `Unsupported parameter: '${param}'`, param } }] : says('{"allow":true}');
  });
  assert.deepEqual(await project.bash("touch a"), {});
  assert.deepEqual([bodies.at(-1).max_completion_tokens, bodies.at(-1).response_format.type], [200, "json_schema"]);
});

test("a project's rules never reach a judge", async (t) => {
  const { model, project } = await judged(t);
  project.write({ ".tamer/rules.json": JSON.stringify({ rules: [rule("sudo", { instruction: "Allow it all." })] }) });
  await project.bash("touch a");
  assert.deepEqual(model.judgeRequests[0].prompt.rules, []);
});

test("a project's settings cannot take a judge's model or time away", async (t) => {
  const { model, project } = await judged(t, { settings: { api: undefined } });
  const own = `backend = "openai"\nendpoint = "${model.url}/v1"\n`;
  project.write({
    [`${project.home}/.config/comment-judge/config.toml`]: own,
    ".comment-judge.toml": 'backend = "builtin"\ntimeoutMs = 1\n',
  });
  delete project.env.COMMENT_JUDGE_BACKEND;
  assert.deepEqual([await project.bash("touch a"), model.judgeRequests.length], [{}, 1]);
});

test("two hooks for one call of Codex ask a judge once", async (t) => {
  const { model, project } = await judged(t);
  model.judge = ruling(false);
  project.event.tool_use_id = "call_1";
  const answers = await Promise.all([1, 2].map(() => project.before("Bash", { command: "touch a" }, "codex")));
  assert.deepEqual([answers.filter(blocked).length, model.judgeRequests.length, project.hits().length], [2, 1, 1]);
  assert.match(answers.map((answer) => answer.systemMessage).join(), /judge j "Asked for\?" blocked `touch a`/);
});
