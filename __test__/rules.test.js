import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedModel } from "../e2e/support/model.js";
import { judgeBranch } from "../index.js";
import { command, Scratch } from "./support/scratch.js";

const LOCK = "// The sweeper reads this map from another thread.\nlock();\n";
const BY_STYLE = {
  restatement: ["error", "error", "error"],
  "doc-restatement": [undefined, "error", "error"],
  banner: [undefined, "error", "error"],
  "test-label": [undefined, undefined, "error"],
  "dead-code": ["warn", "warn", "error"],
  history: ["error", "error", "error"],
  chatter: ["error", "error", "error"],
  reference: [undefined, "warn", "error"],
  "too-long": [undefined, "warn", "error"],
};

/** A project whose model gives every comment `verdict`. */
async function judgedAs(t, verdict) {
  const [project, model] = [new Scratch(), await ScriptedModel.start(t)];
  model.judge = ({ comments }) => ({
    json: { verdicts: comments.map(({ id }) => ({ id, reason: "Why.", ...verdict })) },
  });
  Object.assign(project.env, { COMMENT_JUDGE_BACKEND: "openai", COMMENT_JUDGE_ENDPOINT: `${model.url}/v1` });
  project.check = (...flags) => project.start(command, ["check", ...flags]);
  project.edit = async (content) => {
    const call = { tool_name: "Write", tool_use_id: "call", tool_input: { file_path: project.path("a.js"), content } };
    const before = (await project.hook("claude", { hook_event_name: "PreToolUse", ...call })).hookSpecificOutput;
    if (before?.permissionDecision === "deny") return { rejection: before.permissionDecisionReason };
    project.write({ "a.js": (before?.updatedInput ?? call.tool_input).content });
    const after = await project.hook("claude", { hook_event_name: "PostToolUse", ...call });
    return { note: after.hookSpecificOutput?.additionalContext };
  };
  return [project, model];
}

async function firstVerdict(content, verdict, options = {}) {
  const { dir } = new Scratch().write({ "a.js": content });
  let request;
  const { comments } = await judgeBranch({ cwd: dir, ...options }, async (sent) => {
    request = JSON.parse(sent.prompt);
    return { verdicts: [{ id: "c1", ...verdict }] };
  });
  return { ...comments[0], request };
}

test("each style gives each rule its severity, and a verdict under a rule that is off is dropped", async () => {
  const rules = Object.keys(BY_STYLE);
  const { dir } = new Scratch().write({
    "a.js": rules.map((rule) => `// Breaks ${rule}.\nrun();\n`).join(""),
  });
  for (const [column, style] of ["relaxed", "standard", "strict"].entries()) {
    let told;
    const { comments } = await judgeBranch({ cwd: dir, style }, async ({ prompt }) => {
      told = JSON.parse(prompt);
      return { verdicts: rules.map((rule, index) => ({ id: `c${index + 1}`, action: "remove", rule })) };
    });
    const severities = rules.map((rule) => BY_STYLE[rule][column]);
    assert.deepEqual(
      comments.map(({ action, rule, severity }) => [action, rule, severity]),
      severities.map((severity, index) =>
        severity ? ["remove", rules[index], severity] : ["keep", undefined, undefined],
      ),
    );
    assert.deepEqual(
      [told.style, told.maxWords, told.off],
      [style, [undefined, 60, 25][column], rules.filter((_, index) => !severities[index])],
    );
  }
});

test("a verdict that names no rule, or an unknown one, is an error under the likeliest rule", async () => {
  for (const [content, verdict, rule] of [
    ["// Take the lock\nlock();\n", { action: "remove" }, "restatement"],
    [LOCK, { action: "rewrite", rule: "house-style" }, "chatter"],
    ["// console.log(items);\nrun();\n", { action: "remove", rule: "none" }, "dead-code"],
  ]) {
    const found = await firstVerdict(content, verdict, { rules: { "dead-code": "error" } });
    assert.deepEqual([found.action, found.rule, found.severity], [verdict.action, rule, "error"]);
  }
});

test("a warning is advice: it removes nothing, rejects nothing and fails no check", async (t) => {
  for (const action of ["remove", "rewrite"]) {
    const [project] = await judgedAs(t, { action, rule: "reference" });
    assert.match((await project.edit(LOCK)).note, /:\n- a\.js:1 .*\[reference\]/);
    const { status, stdout } = await project.check("--fix");
    assert.deepEqual([status, project.read("a.js")], [0, LOCK]);
    assert.match(stdout, /warning: .*\[reference\]/);
    assert.equal((await project.check("--style", "strict")).status, 1);
  }
});

test("a warning's wording is written, and an error without wording rejects the edit once", async (t) => {
  const [warned] = await judgedAs(t, { action: "rewrite", rule: "too-long", rewrite: "The sweeper reads this map." });
  await warned.edit(LOCK);
  assert.equal(warned.read("a.js"), "// The sweeper reads this map.\nlock();\n");

  const [strict] = await judgedAs(t, { action: "rewrite", rule: "too-long" });
  strict.write({ ".comment-judge.toml": 'style = "strict"\n' });
  assert.match((await strict.edit(LOCK)).rejection, /\[too-long\]/);
  assert.equal((await strict.edit(LOCK)).rejection, undefined);
});

test("every format and the log name the rule", () => {
  const project = new Scratch().write({ "a.js": "// console.log(items);\nrun();\n" });
  project.env.COMMENT_JUDGE_STYLE = "strict";
  const printed = (format) => project.run(["check", "--format", format, "--log", "../log"]).stdout;
  for (const format of ["text", "github"]) assert.match(printed(format), /rule: dead-code \(error\)/);
  const [{ results, tool }] = JSON.parse(printed("sarif")).runs;
  assert.deepEqual(
    [results[0].ruleId, results[0].level, results[0].properties.action, tool.driver.rules[0].id],
    ["dead-code", "error", "remove", "dead-code"],
  );
  for (const report of [printed("json"), project.read("../log").split("\n")[0]]) {
    const [{ rule, severity }] = JSON.parse(report).comments;
    assert.deepEqual([rule, severity], ["dead-code", "error"]);
  }
});

test("the style and limits come from each place in turn, and doctor shows them", () => {
  const project = new Scratch({ ".comment-judge.toml": "maxWords = 40\nmaxLines = 3\n" });
  project.write({ [`${project.home}/.config/comment-judge/config.toml`]: 'style = "strict"\nmaxWords = 10\n' });
  const { stdout } = project.run(["doctor"], { env: { COMMENT_JUDGE_MAX_LINES: "2" } });
  assert.match(stdout, /style +strict \(.*config\.toml\)\n +maxWords +40 \(.*\.comment-judge\.toml\)/);
  assert.match(stdout, /maxLines +2 \(COMMENT_JUDGE_MAX_LINES\)[\s\S]*error +.*test-label/);
  for (const [text, message] of [
    ['style = "harsh"', /`style` in .* must be one of relaxed, standard, strict, minimal, not "harsh"/],
    ["maxWords = 0", /`maxWords` in .* must be a whole number above 0/],
  ]) {
    const { status, stderr } = project.write({ ".comment-judge.toml": text }).run(["check"]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a rewrite that drops a constraint is a finding with an unsafe fix", async () => {
  const content = "// We send the rows in groups here. Never send over 50 rows: the bank rejects them.\nsend();\n";
  const shortened = (rewrite, options) =>
    firstVerdict(content, { action: "rewrite", rule: "too-long", rewrite }, options);
  assert.equal((await shortened("Never send over 50 rows: the bank rejects them.")).fix.safe, true);
  const { action, fix, request } = await shortened("Rows go in groups.", { maxWords: 10 });
  assert.deepEqual([action, fix.safe, request.comments[0].overLimit], ["rewrite", false, true]);
  assert.match(fix.why, /leaves out "Never send over 50 rows"/);
});

test("a model gets an essay whole, and one beyond its reach is sent back rather than exempt", async () => {
  const essay = (lines) => `${"// The sweeper reads this map from another thread.\n".repeat(lines)}lock();\n`;
  const whole = await firstVerdict(essay(200), { action: "remove" });
  assert.deepEqual([whole.action, whole.request.comments[0].comment], ["remove", whole.text]);
  const beyond = await firstVerdict(essay(500), { action: "remove" });
  assert.deepEqual([beyond.action, beyond.rule, beyond.rewrite], ["rewrite", "too-long", undefined]);
});

test("what the user asked for stays whatever a model says, but only that kind", async (t) => {
  const [project, model] = await judgedAs(t, { action: "remove" });
  for (const prompt of ["Add JSDoc to a.js", "yes, go on"]) {
    await project.hook("claude", { hook_event_name: "UserPromptSubmit", prompt });
  }
  const code = (remark) => `/** Gets the user. */\nfunction getUser() {\n${remark}  return user;\n}\n`;
  await project.edit(code("  // Return the user\n"));
  assert.equal(project.read("a.js"), code(""));
  assert.equal(model.judgeRequests[0].prompt.task, "Add JSDoc to a.js.\nyes, go on");
});
