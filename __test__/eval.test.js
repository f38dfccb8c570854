import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { command, Scratch } from "./support/scratch.js";

const jsonLines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");
const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const labelled = (id, comment, accept) => ({ id, path: "a.py", code: `# ${comment}\ncount += 1\n`, line: 1, accept });

const REASON = "The vendor counts from one, so zero is never sent";
const CASES = [
  labelled("reason", REASON, ["keep"]),
  labelled("noise", "Increment the count", ["remove"]),
  labelled("story", "I added this after the review, because the vendor counts from one", ["rewrite"]),
];

const withCases = (cases = CASES) => new Scratch({ "cases.jsonl": jsonLines(cases) }, { git: false });

function evaluate(scratch, ...flags) {
  const { status, stdout, stderr } = scratch.run(["eval", "cases.jsonl", "--format", "json", ...flags]);
  return { status, stderr, ...JSON.parse(stdout || "{}") };
}

function answerAll(prompt, action) {
  return { verdicts: JSON.parse(prompt).comments.map(({ id }) => ({ id, action, reason: "scripted", rewrite: "" })) };
}

function requestsFor(scratch) {
  assert.equal(scratch.run(["eval", "cases.jsonl", "--requests", "ask.jsonl"]).status, 0);
  return parseLines(scratch.read("ask.jsonl"));
}

test("right verdicts fill the matrix and exit 0", () => {
  const score = evaluate(withCases());
  assert.equal(score.status, 0);
  assert.deepEqual([score.reasons, score.reasonsLost, score.noise, score.noiseCaught], [2, 0, 2, 2]);
  assert.deepEqual(score.matrix.rewrite, { keep: 0, remove: 0, rewrite: 1, unjudged: 0 });
});

test("a lost reason is listed and exits 1", () => {
  const { status, stdout } = withCases([labelled("mine", "Increment the count", ["keep"])]).run([
    "eval",
    "cases.jsonl",
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /reason lost: mine: remove, not keep\n {2}# Increment the count/);
  assert.match(stdout, /reasons lost {2}1 of 1/);
});

test("the built-in cases need no checkout, and say that they were tuned on", () => {
  const { status, stdout, stderr } = withCases().run(["eval", "--format", "json"]);
  assert.equal(status, 0);
  assert.ok(JSON.parse(stdout).cases > 500);
  assert.match(stderr, /tuned on these cases/);
});

test("requests hold no labels, and replies to them are scored", () => {
  const scratch = withCases();
  const requests = requestsFor(scratch);
  assert.doesNotMatch(requests[0].prompt, /accept|noise|story/);
  const fenced = (prompt) => `\`\`\`json\n${JSON.stringify(answerAll(prompt, "remove"))}\n\`\`\``;
  scratch.write({
    "answers.jsonl": jsonLines(requests.map(({ id, prompt }) => ({ id, reply: fenced(prompt), cost: 0.5 }))),
  });
  const score = evaluate(scratch, "--replies", "answers.jsonl");
  assert.deepEqual([score.status, score.reasonsLost, score.noiseCaught, score.cost], [1, 2, 2, 0.5]);
});

test("a request with no reply leaves its cases unjudged, outside both rates", () => {
  const scratch = withCases(Array.from({ length: 25 }, (_, n) => labelled(`n${n}`, `${REASON} ${n}`, ["keep"])));
  const [{ id, prompt }] = requestsFor(scratch);
  scratch.write({ "answers.jsonl": jsonLines([{ id, reply: answerAll(prompt, "keep") }]) });
  const score = evaluate(scratch, "--replies", "answers.jsonl");
  assert.deepEqual([score.status, score.reasons, score.unjudged, score.meetsBar], [2, 20, 5, false]);
});

test("replies to other cases are refused", () => {
  const scratch = withCases();
  const [{ id, prompt }] = requestsFor(scratch);
  scratch.write({
    "answers.jsonl": jsonLines([{ id, reply: answerAll(prompt, "keep") }]),
    "cases.jsonl": jsonLines(CASES.slice(1)),
  });
  const { status, stderr } = evaluate(scratch, "--replies", "answers.jsonl");
  assert.equal(status, 2);
  assert.match(stderr, /answers.jsonl:1 answers no request/);
});

test("requests never overwrite the cases", () => {
  const scratch = withCases();
  assert.equal(scratch.run(["eval", "cases.jsonl", "--requests", "./cases.jsonl"]).status, 2);
  assert.equal(scratch.read("cases.jsonl"), jsonLines(CASES));
});

test("each trial asks the model again, with the prompt that --requests writes", async (t) => {
  const prompts = [];
  const server = http.createServer(async (request, response) => {
    const prompt = JSON.parse(Buffer.concat(await request.toArray())).messages.at(-1).content;
    const content = JSON.stringify(answerAll(prompt, prompts.push(prompt) === 1 ? "keep" : "remove"));
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const scratch = withCases();
  const model = [
    "--backend",
    "openai",
    "--model",
    "scripted",
    "--endpoint",
    `http://127.0.0.1:${server.address().port}/v1`,
  ];
  const { stdout } = await scratch.start(command, [
    "eval",
    "cases.jsonl",
    "--trials",
    "2",
    "--format",
    "json",
    ...model,
  ]);
  const score = JSON.parse(stdout);
  assert.deepEqual([score.modelCalls, score.unstable], [2, ["reason", "noise", "story"]]);
  assert.deepEqual(prompts, Array(2).fill(requestsFor(scratch)[0].prompt));
});

test("a bad case is named by its line and its fault", () => {
  for (const [fault, message] of [
    [{ accept: ["burn"] }, /unknown variant `burn`/],
    [{ accept: [] }, /names no verdict/],
    [{ line: 2 }, /no comment on line 2/],
    [{ path: "a.unknown" }, /a.unknown cannot be judged/],
  ]) {
    const { status, stderr } = evaluate(withCases([CASES[0], { ...CASES[1], ...fault }]));
    assert.equal(status, 2);
    assert.match(stderr, /cases.jsonl:2 /);
    assert.match(stderr, message);
  }
});

test("a change in the journal becomes a case that replays, once", () => {
  const scratch = new Scratch().write({
    "a.py":
      'def f(count):\n    """One.\n\n    Two is never sent.\n    """\n    # Increment the count\n    count += 1\n',
  });
  scratch.run(["check", "--fix"]);
  const [{ id }] = JSON.parse(scratch.run(["last", "--json"]).stdout);
  assert.match(scratch.run(["eval", "add", id, "--to", "cases.jsonl"]).stdout, /Added 1 new case/);
  assert.match(scratch.run(["eval", "add", id, "--to", "cases.jsonl"]).stdout, /Added 0 new cases/);
  assert.equal(scratch.run(["eval", "add", id]).stdout, scratch.read("cases.jsonl"));
  assert.deepEqual(
    evaluate(scratch).misses.map((miss) => [miss.id, miss.comment]),
    [[id, "# Increment the count"]],
  );
});

test("a case's task and rules reach the judge, and no other case's", () => {
  const noise = labelled("noise", "Increment the count", ["remove"]);
  const asked = { ...noise, id: "asked", accept: ["keep"], task: "Comment each line", rules: "Be brief." };
  const scratch = withCases([asked, noise]);
  assert.deepEqual(evaluate(scratch).misses, []);
  const prompts = requestsFor(scratch).map(({ prompt }) => JSON.parse(prompt));
  assert.deepEqual(
    prompts.map(({ task, rules }) => [task, rules]),
    [
      [undefined, undefined],
      ["Comment each line", "Be brief."],
    ],
  );
});
